"""A job advert as lines, each with its heading and the lead-in of its list. Only layout is read here."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from statistics import median

from steadyscore.core.errors import InputError
from steadyscore.core.passages import split_lines, split_sentences
from steadyscore.core.quantities import MONEY, find_quantities
from steadyscore.core.wrapping import Line, ends_sentence
from steadyscore.drafting.advert_markup import RESTORED_MARKER, get_visible_text, strip_emphasis

MAX_ADVERT_CHARACTERS = 200_000

_MAX_HEADING_WORDS = 8
_MAX_LINE_CHARACTERS = 900
_MAX_UNMARKED_LEAD_IN_CHARACTERS = 120
_SHORT_LIST_LENGTHS = range(3, 13)
_MAX_SHORT_ITEM_WORDS = 4
_PARENTHESIS = re.compile(r"\([^()]*\)\.?")
_BOLD = re.compile(r"(\*\*|__)[^*_]+\1:?")
_OR = "or|oder|ou|oppure"
_ENDS_IN_OR = re.compile(rf"(?:[;,] (?:{_OR})| OR| or|^-?(?i:{_OR})-?)[,:]?$")
_STARTS_WITH_OR = re.compile(rf"-?OR\b|(?i:{_OR})$|or ")
_TRAILING_JOINER = re.compile(r"[;,]? and$|[;,]$")
# Scraped adverts lose all markup, and then only its words tell a heading from a short list item.
_UNMARKED_HEADING = re.compile(
    r"(?:(?:job|key|main|basic|minimum|required|preferred|desired|essential|desirable|additional|and|&) )*"
    r"(?:requirements|qualifications|responsibilities|duties|benefits|skills|experience|education|description"
    r"|essential|desirable|preferred|nice to haves?|bonus points|what we offer|about (?:us|you))"
    r"|(?:\w+ ){0,3}(?:requirements|qualifications|responsibilities|perks)(?: \(.*\))?",
    re.IGNORECASE,
)
_PRIORITY_BY_LETTER = {"E": "Essential", "D": "Desirable"}
_TICK = re.compile(r"[xXyY✓✔☑•*]|[Yy]es")


@dataclass(frozen=True, slots=True)
class AdvertLine:
    """A sentence, a list item or a heading."""

    text: str
    heading: str = ""
    lead_in: AdvertLine | None = None
    """The line that opens the list which this line is in."""
    is_heading: bool = False
    opener: AdvertLine | None = None
    """For a list with no lead-in, the heading or sentence above it, which may still offer a choice."""
    opens_flat_list: bool = False
    """Its items are set like itself, so the layout does not show where they end."""

    @property
    def context(self) -> str:
        return format_context(self.heading, self.lead_in.text if self.lead_in else "")


def format_context(heading: str, lead_in: str) -> str:
    return " > ".join(filter(None, (heading, lead_in)))


def split_advert(advert: str) -> list[AdvertLine]:
    if len(advert) > MAX_ADVERT_CHARACTERS:
        raise InputError(f"The advert is longer than the limit of {MAX_ADVERT_CHARACTERS:,} characters.")
    blocks = _join_alternatives([line for line in split_lines(get_visible_text(advert)) if re.search(r"\w", line.text)])
    lines: list[AdvertLine] = []
    heading = ""
    open_lists: list[tuple[AdvertLine, Line, Line]] = []  # each lead-in, with its block and the list's first block
    table_header: tuple[str, ...] = ()
    opener = None
    for index, block in enumerate(blocks):
        if block.kind != "item":
            opener = None
        elif lines and index and blocks[index - 1].kind != "item":
            opener = lines[-1]
        text, following = strip_emphasis(block.text), blocks[index + 1] if index + 1 < len(blocks) else None
        if len(block.cells) > 1:
            lines += _split_table_row(block.cells, table_header, heading)
            table_header = table_header or block.cells
            continue
        table_header = ()
        if _is_heading(block, text, following):
            lines.append(AdvertLine(text, "" if block.kind == "heading" else heading, is_heading=True))
            heading, open_lists = text.rstrip(":"), []
            continue
        if open_lists and block.marker == RESTORED_MARKER and _ends_short_list(text, open_lists[-1][0], lines):
            open_lists.pop()
        while open_lists and not _continues_list(block, *open_lists[-1][1:]):
            open_lists.pop()
        lead_in = open_lists[-1][0] if open_lists else None
        sentences = [text] if block.marker == "or" else _join_parentheses(split_sentences(text))
        lines += (
            AdvertLine(_TRAILING_JOINER.sub("", sentence), heading, lead_in, opener=None if lead_in else opener)
            for sentence in sentences
            if sentence
        )
        if text and following and _opens_list(block, text, following):
            if open_lists and following.depth <= block.depth:
                open_lists.pop()
                lines[-1] = replace(lines[-1], lead_in=open_lists[-1][0] if open_lists else None)
            if following.kind == block.kind and following.depth <= block.depth:
                lines[-1] = replace(lines[-1], opens_flat_list=True)
            open_lists.append((lines[-1], block, following))
    return [line for line in lines if re.search(r"\w", line.text)]


def _join_parentheses(sentences: Iterator[str]) -> list[str]:
    """A sentence in parentheses, such as "(Preferred)", qualifies the one before it."""
    joined: list[str] = []
    for sentence in sentences:
        if joined and _PARENTHESIS.fullmatch(sentence):
            joined[-1] += f" {sentence}"
        else:
            joined.append(sentence)
    return joined


def _join_alternatives(blocks: list[Line]) -> list[Line]:
    """Items with "or" between them are one requirement, as are the sub-items of such an item."""
    joined: list[Line] = []
    is_open = False
    for block in blocks:
        text = strip_emphasis(block.text)
        can_join = joined and block.kind != "heading" and not (block.cells or joined[-1].cells)
        joins = bool(can_join and (is_open or _STARTS_WITH_OR.match(text)))
        if joins and len(joined[-1].text) + len(text) <= _MAX_LINE_CHARACTERS:
            joined[-1] = replace(joined[-1], text=f"{joined[-1].text.rstrip('.')} {block.text}", marker="or")
            if is_open and not _TRAILING_JOINER.search(text) and not _ENDS_IN_OR.search(text[-10:]):
                _join_series(joined)
        elif text.lower() != "and":
            joined.append(block)
        is_open = bool(_ENDS_IN_OR.search(text[-10:])) or (joins and text.endswith(":"))
    return joined


def _join_series(blocks: list[Line]) -> None:
    """Join to the last of `blocks` the earlier routes of a numbered series, as in "1. A; 2. B; or 3. C"."""
    while len(blocks) > 1:
        previous, last = blocks[-2:]
        is_route = previous.marker[:1].isdigit() and previous.depth == last.depth and previous.text.endswith((";", ","))
        if not is_route or len(previous.text) + len(last.text) > _MAX_LINE_CHARACTERS:
            return
        blocks[-2:] = [replace(previous, text=f"{previous.text} {last.text}", marker="or")]


def _is_heading(block: Line, text: str, following: Line | None) -> bool:
    word_count = len(text.split())
    if block.kind == "heading":
        return word_count <= 2 * _MAX_HEADING_WORDS
    if _UNMARKED_HEADING.fullmatch(text.rstrip(":!")) and (word_count <= 3 or text.istitle() or text[-1] in ":)"):
        return True
    if block.kind != "text" or following is None or word_count > _MAX_HEADING_WORDS or ": " in text:
        return False
    if text.endswith(":"):  # a longer one is a lead-in, which its items may complete
        return word_count <= 4 and (text.isupper() or text.istitle() or bool(_BOLD.fullmatch(block.text)))
    if ends_sentence(text.rstrip("?!")) or any(each.dimension == MONEY for each in find_quantities(text)):
        return False
    in_capitals = text.isupper() and len(text) > 4 and not following.text.isupper()
    stands_apart = block.opens and (following.kind == "item" or len(following.text) > 3 * len(text))
    return bool(_BOLD.fullmatch(block.text)) or in_capitals or stands_apart


def _opens_list(block: Line, text: str, following: Line) -> bool:
    if text.endswith((":", "：", "…", "...")):
        return True
    is_paragraph = following.marker == RESTORED_MARKER and len(block.text) > _MAX_UNMARKED_LEAD_IN_CHARACTERS
    if following.kind != "item" or is_paragraph:
        return False
    return following.depth > block.depth + 1 if block.kind == "item" else not ends_sentence(text)


def _ends_short_list(text: str, lead_in: AdvertLine, lines: Sequence[AdvertLine]) -> bool:
    """A scraped list has no visible end, but a long `text` after several short items is not one of them."""
    items = takewhile(lambda line: line.lead_in is lead_in, reversed(lines[-_SHORT_LIST_LENGTHS.stop :]))
    word_counts = [len(line.text.split()) for line in items]
    if len(word_counts) not in _SHORT_LIST_LENGTHS or median(word_counts) > _MAX_SHORT_ITEM_WORDS:
        return False
    return len(text.split()) >= max(2 * _MAX_SHORT_ITEM_WORDS, 3 * median(word_counts))


def _continues_list(block: Line, lead_in: Line, first_item: Line) -> bool:
    if block is first_item:
        return True
    if first_item.kind == "item":
        same_numbering = block.marker[:1].isdigit() == first_item.marker[:1].isdigit() or block.marker == "or"
        return (
            block.kind == "item" and block.depth >= first_item.depth and (same_numbering or block.depth > lead_in.depth)
        )
    return block.kind == "text" and not block.opens


def _split_table_row(cells: Sequence[str], header: Sequence[str], heading: str) -> Iterator[AdvertLine]:
    """Yield each cell under its column's name, or under the priority that another cell of the row marks."""
    columns = header if len(header) == len(cells) else [""] * len(cells)
    marks = {
        index: column if _TICK.fullmatch(cell) else _PRIORITY_BY_LETTER.get(cell, cell)
        for index, (column, cell) in enumerate(zip(columns, cells, strict=True))
        if _TICK.fullmatch(cell) or cell in _PRIORITY_BY_LETTER or cell.title() in _PRIORITY_BY_LETTER.values()
    }
    for index, (column, cell) in enumerate(zip(columns, cells, strict=True)):
        if index not in marks:
            for item in re.split(r"(?:^|; )- |• |; (?=[A-Z])", cell):
                yield AdvertLine(strip_emphasis(item), strip_emphasis(" ".join(marks.values()) or column) or heading)
