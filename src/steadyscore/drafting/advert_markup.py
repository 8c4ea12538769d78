"""Take from an advert the markup that its readers never see."""

import html
import re
import unicodedata
from itertools import pairwise

from steadyscore.core.passages import PICTOGRAPH_RANGES
from steadyscore.drafting.function_words import FUNCTION_WORDS
from steadyscore.readers.markdown import strip_front_matter

RESTORED_MARKER = "‣ "
"""The bullet of an item whose line break a scraper lost."""

_COMMENT = re.compile(r"<!--(?s:.*?)(?:-->|\Z)|\{%-? *comment(?s:.*?)(?:endcomment[^}]*\}|\Z)")
_TAG = re.compile(
    r"\{%[^{}]*%\}|!\[[^\[\]]*\]\([^()]*\)"
    r"|</?(?:a|b|i|u|p|br|em|ul|ol|li|hr|div|img|span|small|strong|iframe)(?: [^<>]*|/)?>"
)
_TABLE_ROW = re.compile(r"^\|.*", re.MULTILINE)
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_OTHER_BULLET = re.compile(
    rf"^([ \t]*)(?:[{PICTOGRAPH_RANGES}]+ *|o\t|o  +|\(?[a-h]\) +|— +|\\[-*] +|[-*](?=[^\W\d]{{2}}[^*\n]*$))", re.M
)
_INVISIBLE = re.compile("[\u00ad\u200b\u200d\u2060\ufe0f\ufeff]")
_DECORATION = re.compile(rf"\*\*|`|(?<!\w)__|__(?!\w)|[{PICTOGRAPH_RANGES}]|^\[[ xX]\] |\\(?=[-*_#+.()])")
_ITALIC = re.compile(r"(?<![\w*])([*_])(?=\S)([^*_]+)\1(?!\w)")
_INLINE_BULLET = re.compile(r"(?<=\S)\s*[•●▪·]\s+(?=[A-Z\d])|(?<=\S)[•●▪]\s*")
_LOST_BREAK = re.compile(
    r"(?:\b[a-z]{3,}|[a-z)%]{2}[.!?:;…*]|\d\.(?=[A-Z][a-z])|\)|\b[A-Z]{2,}[.:!])"
    r"(?=[A-Z](?:[a-z]|[A-Z]{3}| [a-z]|[./][A-Z])|\d\+? ?(?:-\d+ )?years?\b)"
)
_UNSPACED_SENTENCE_END = re.compile(
    r"(?:(?<![\w./@])[a-z]{4,}|\))[.!?](?=[A-Z][a-z]+\b(?![./(])|(?!NET|JS)[A-Z][A-Z\d]{1,3} [a-z])"
    r"|\d%(?=[A-Z]{2,} [a-z])"
)
_INLINE_ASTERISK = re.compile(r"(?<=[^\s*]) ?\* (?=[A-Z\d])")
# After a capitalized word, only long words are split: "JavaScript" and "PowerPoint" are names.
_PROBABLE_LOST_BREAK = re.compile(
    r"\b[A-Z][a-z]{5,}(?=[A-Z](?:[a-z]{2}| [a-z])|\d(?:\+|-\d+)? )|\b[A-Z][a-z]{2,}(?=[A-Z][a-z]{6})"
    r"|[A-Z]{3}(?=[A-Z][a-z]{2,} [A-Za-z])|\d(?=[A-Z][a-z]+ )"
)
_LEFTOVER_SEPARATOR = re.compile(
    r"(?<=[a-z])\s?\xa0\s?(?=[A-Z][a-z]+ [a-z])|(?<=[.!…:])-(?=[A-Z\d])|(?<=[a-z]{4})-(?=[A-Z][a-z]+ [a-z]+ [a-z])"
)
_BREAK_TURNED_SPACE = re.compile(r"(?:\b([a-z]+)|\)) (?=([A-Z][a-z]+) [a-z])")
_MIN_BREAKS_TURNED_SPACES = 3
"""In one sentence of a scraped line, each before a capitalized word that is no name."""
_MIN_LOST_BREAKS = 2
_LOST_BREAKS_OF_A_SCRAPED_LINE = 3
"""In an advert with such a line, a single lost break in another line counts too."""
_MAX_RUN_IN_HEADING_WORDS = 5


def get_visible_text(advert: str) -> str:
    """Return `advert` without front matter, comments, tags and link targets, and with every bullet a dash."""
    text = "\n".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", advert)).splitlines())
    text = _COMMENT.sub("", strip_front_matter(text))
    text = _LINK.sub(r"\1", _TAG.sub("", _TABLE_ROW.sub(_keep_cell_breaks, text)))
    lines = text.split("\n")
    min_break_count = 1 if max(map(_count_lost_breaks, lines)) >= _LOST_BREAKS_OF_A_SCRAPED_LINE else _MIN_LOST_BREAKS
    text = "\n".join(_restore_line_breaks(line, min_break_count) for line in lines)
    return _OTHER_BULLET.sub(r"\1- ", re.sub(r"&#?\w{2,8};", lambda entity: html.unescape(entity[0]), text))


def _keep_cell_breaks(row: re.Match[str]) -> str:
    return re.sub(r"<br ?/?>", "; ", row[0])


def _count_lost_breaks(line: str) -> int:
    """An item that has its own bullet kept its line break, so "useState" there is one word."""
    return 0 if re.fullmatch(r"\s*[-*+•] [^\n]{0,200}", line) else len(_LOST_BREAK.findall(line))


def _restore_line_breaks(line: str, min_break_count: int) -> str:
    """Split a list whose items were run together by a scraper, as in "of experienceStrong SQL"."""
    if line.startswith("|"):
        return line
    line = _INLINE_BULLET.sub("\n- ", line)
    if len(_INLINE_ASTERISK.findall(line)) >= _MIN_LOST_BREAKS and not _ITALIC.search(line):
        line = _INLINE_ASTERISK.sub("\n- ", line)
    if _count_lost_breaks(line) < min_break_count:
        return _UNSPACED_SENTENCE_END.sub(r"\g<0> ", line)
    for pattern in (_LOST_BREAK, _PROBABLE_LOST_BREAK, _UNSPACED_SENTENCE_END):
        line = pattern.sub(rf"\g<0>\n{RESTORED_MARKER}", line)
    common_words = FUNCTION_WORDS.union(re.findall(r"\b[a-z]+", line))
    line = re.sub(r"(?:[^.\n]|\.(?! ))+", lambda sentence: _split_spaced_items(sentence[0], common_words), line)
    first, *others = _LEFTOVER_SEPARATOR.sub("\n- ", line).split("\n")
    is_first_item = len(first.split()) > _MAX_RUN_IN_HEADING_WORDS and first[0].isupper() and first[-1].isalnum()
    return "\n".join([f"- {first}" if is_first_item else first, *others, ""])  # the next line is no wrapped part


def _split_spaced_items(sentence: str, common_words: frozenset[str]) -> str:
    """Split a list whose line breaks became spaces, as in "Must have a car Two years of sales Must lift"."""
    matches = _BREAK_TURNED_SPACE.finditer(sentence)
    ends = [each.end() for each in matches if each[1] not in FUNCTION_WORDS and each[2].lower() in common_words]
    if len(ends) < _MIN_BREAKS_TURNED_SPACES:
        return sentence
    return f"\n{RESTORED_MARKER}".join(sentence[start:stop] for start, stop in pairwise([0, *ends, None]))


def strip_emphasis(line: str) -> str:
    """Return `line` without emphasis marks and emoji."""
    return " ".join(_ITALIC.sub(r"\2", _DECORATION.sub("", line)).split())
