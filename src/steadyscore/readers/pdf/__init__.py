"""Read a PDF: reassemble its printed lines into headings, paragraphs and list items."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise, takewhile
from pathlib import Path

from steadyscore.core.errors import InputError
from steadyscore.core.wrapping import continues_sentence, ends_in_years, ends_sentence, join_lines, starts_field
from steadyscore.readers import markdown
from steadyscore.readers.extraction import Extraction
from steadyscore.readers.pdf.columns import YEAR
from steadyscore.readers.pdf.lines import PrintedLine, read_printed_document
from steadyscore.readers.pdf.words import LINE_END_HYPHEN

_MIN_HEADING_SCALE = 1.12  # times the size of the body text
_MAX_HEADING_LENGTH = 100
_MAX_ENTRY_LINES = 60  # from a job's title to its last bullet
_MAX_ASIDE_LINES = 4
_NUMBERED_ITEM = re.compile(r"\d{1,2}[.)] ")


def read_pdf(data: bytes, path: Path) -> Extraction:
    printed = read_printed_document(data, path)
    if not any(character.isalnum() for line in printed.lines for character in line.text):
        if printed.hidden:
            raise InputError(f"{path} has no visible text: all of its text is hidden.")
        raise InputError(f"{path} has no text in it. If it is a scan, run text recognition (OCR) on it first.")
    running, body = _split_running_lines(printed.lines)
    heading_sizes = _find_heading_sizes(printed.lines)
    body, asides = _split_asides(body)
    blocks = [
        _format_block(group, heading_sizes, asides) for group in (*([line] for line in running), *_group_lines(body))
    ]
    text = _resolve_hyphens(markdown.join_blocks(blocks), printed.is_hyphenated)
    return Extraction(text, printed.hidden, _describe_image_pages(printed.image_pages))


def _describe_image_pages(page_numbers: list[int]) -> str:
    if not page_numbers:
        return ""
    pages = (
        f"page {page_numbers[0]} is a picture"
        if len(page_numbers) == 1
        else f"{len(page_numbers):,} pages are pictures"
    )
    return f"{pages}, which cannot be read without text recognition (OCR)"


def _find_heading_sizes(lines: list[PrintedLine]) -> list[float]:
    """Return the font sizes that are clearly larger than the body text, largest first."""
    character_counts: Counter[float] = Counter()
    for line in lines:
        character_counts[line.size] += len(line.text)
    body_size = max(character_counts, key=character_counts.__getitem__)
    return sorted((size for size in character_counts if size > _MIN_HEADING_SCALE * body_size), reverse=True)


def _split_running_lines(lines: list[PrintedLine]) -> tuple[list[PrintedLine], list[PrintedLine]]:
    """Return one copy of each page header and footer, and the body, in which a sentence can span a page break."""

    def get_repeat_key(line: PrintedLine) -> tuple[str, int]:
        return re.sub(rf"\b{line.page}\b", "#", line.text, count=1), round(line.baseline)

    occurrence_counts = Counter(get_repeat_key(line) for line in lines if line.in_margin)
    running: dict[tuple[str, int], PrintedLine] = {}
    body = []
    for line in lines:
        if line.in_margin and markdown.is_page_number(line.text):
            continue
        if line.in_margin and occurrence_counts[get_repeat_key(line)] > 1 and not line.has_bullet:
            running.setdefault(get_repeat_key(line), line)
        else:
            body.append(line)
    return list(running.values()), body


def _split_asides(lines: list[PrintedLine]) -> tuple[list[PrintedLine], dict[PrintedLine, str]]:
    """Return the main lines, and for each title the location and dates to its right, which may be stored later."""
    main: list[PrintedLine] = []
    asides = {}
    index = 0
    while index < len(lines):
        title, aside = _find_aside(main[-_MAX_ENTRY_LINES:], lines[index : index + _MAX_ASIDE_LINES + 1])
        if title:
            asides[title] = ", ".join(line.text for line in aside)
        else:
            main.append(lines[index])
        index += len(aside) or 1
    return main, asides


def _find_aside(
    preceding: list[PrintedLine], remaining: list[PrintedLine]
) -> tuple[PrintedLine | None, list[PrintedLine]]:
    """Return a title in `preceding` and the dated lines at the start of `remaining` that are printed beside it.

    A column of more than _MAX_ASIDE_LINES is a sidebar, and gives (None, []).
    """
    first = remaining[0]
    if not preceding or preceding[-1].page != first.page or first.baseline > preceding[-1].baseline - 0.5 * first.size:
        return None, []
    same_baseline = (
        line for line in preceding if line.page == first.page and abs(line.baseline - first.baseline) < 0.5 * first.size
    )
    title = next((line for line in same_baseline if line.right < first.left and not line.has_bullet), None)
    if title is None:
        return None, []
    aside = list(takewhile(lambda line: line.page == first.page and line.left > title.right, remaining))
    has_year = any(YEAR.search(line.text) for line in aside)
    return (title, aside) if has_year and len(aside) <= _MAX_ASIDE_LINES else (None, [])


def _group_lines(lines: list[PrintedLine]) -> Iterator[list[PrintedLine]]:
    """Yield the lines of each heading, paragraph or list item."""
    margins: defaultdict[int, float] = defaultdict(float)
    for line in lines:
        margins[round(line.left)] = max(margins[round(line.left)], line.right)
    group = lines[:1]
    for line, following in pairwise(lines):
        if not _continues_block(group[0], line, following, margins[round(line.left)]):
            yield group
            group = []
        group.append(following)
    if group:
        yield group


def _continues_block(first: PrintedLine, line: PrintedLine, following: PrintedLine, margin: float) -> bool:
    """Whether `following` continues the block that starts at `first`, in a column whose right edge is `margin`."""
    if (
        following.has_bullet
        or _NUMBERED_ITEM.match(following.text)
        or abs(line.size - following.size) > 0.1 * line.size
    ):
        return False
    is_next_page = following.page != line.page
    if not (is_next_page or 0.5 * line.size < following.baseline - line.baseline < 2.1 * line.size):
        return False
    if following.is_tabular:
        return False
    if line.text.endswith(LINE_END_HYPHEN) or continues_sentence(line.text, following.text):
        return following.left < line.right
    if line.is_tabular or line.is_bold != following.is_bold or starts_field(following.text) or ends_in_years(line.text):
        return False
    word = following.text.partition(" ")[0] if " " in following.text or following.text.isascii() else " "
    is_full = line.right + 0.55 * line.size * (len(word) + 1) > margin
    indent = following.left - line.left
    if first.has_bullet or _NUMBERED_ITEM.match(first.text):
        # A line that is aligned with a list item's text continues that item.
        return -2 < indent < 3 * line.size and is_full
    is_aligned = abs(indent) < 2 or (line is first and -4 * line.size < indent < 0)
    # In a narrow column of short facts, many lines look full.
    return is_aligned and is_full and margin - line.left > 18 * line.size and not ends_sentence(line.text)


def _format_block(lines: list[PrintedLine], heading_sizes: list[float], asides: dict[PrintedLine, str]) -> str:
    text = ", ".join([join_lines([line.text for line in lines]), *filter(None, map(asides.get, lines))])
    first = lines[0]
    if first.size in heading_sizes and len(text) <= _MAX_HEADING_LENGTH and not text.endswith("."):
        return markdown.format_heading(text, min(heading_sizes.index(first.size) + 1, 3))
    if first.has_bullet:
        return markdown.format_list_item(text)
    return markdown.format_paragraph(text, is_bold=all(line.is_bold for line in lines))


def _resolve_hyphens(text: str, is_hyphenated: bool) -> str:
    """Keep the line-end hyphen of `full-stack` and drop that of `require-ments`, using other occurrences in `text`."""
    if LINE_END_HYPHEN not in text:
        return text
    words = set(re.findall(r"\w+(?:-\w+)*", text.lower()))

    def join_word(match: re.Match[str]) -> str:
        before, after = match.groups()
        is_compound = f"{before}-{after}".lower() in words or after[:1].isupper() or not is_hyphenated
        return f"{before}-{after}" if is_compound and (before + after).lower() not in words else before + after

    return re.sub(rf"\b(\w+){LINE_END_HYPHEN} (\w+)", join_word, text).replace(LINE_END_HYPHEN, "-")
