"""The visible lines of a PDF in reading order, each with its position and font size."""

import re
import threading
from bisect import bisect_left, insort
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]

from steadyscore.core.errors import InputError
from steadyscore.readers import markdown
from steadyscore.readers.pdf.columns import order_columns
from steadyscore.readers.pdf.fields import merge_fields, read_fields
from steadyscore.readers.pdf.visibility import Rendering
from steadyscore.readers.pdf.words import Line, PageContent, Word

MAX_PAGES = 1000

_PDFIUM_LOCK = threading.Lock()  # PDFium is not thread-safe
_MIN_TEXT_PAGE_CHARACTERS = 80
_SYMBOL_FONT = re.compile(r"(?i)awesome|dingbat|wingding|icon|marvosym")
_HYPHENATING_PRODUCER = re.compile(r"TeX|xdvipdf|Typst|InDesign|Scribus")


@dataclass(frozen=True, slots=True)
class PrintedLine:
    text: str
    page: int
    left: float
    right: float
    baseline: float
    """In points from the top of the page."""
    size: float
    is_bold: bool
    has_bullet: bool
    is_tabular: bool
    """Whether it has a wide gap, as between a job title and its dates, or is a row of a form."""
    in_margin: bool


@dataclass(frozen=True, slots=True)
class PrintedDocument:
    is_hyphenated: bool
    """Whether the producing program hyphenates words at line ends."""
    lines: list[PrintedLine] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)
    image_pages: list[int] = field(default_factory=list)


def read_printed_document(data: bytes, path: Path) -> PrintedDocument:
    try:
        with _PDFIUM_LOCK, closing(pdfium.PdfDocument(data)) as document:
            if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
                raise InputError(f"{path} is an XFA form, which cannot be read. Print it to a new PDF.")
            document.init_forms()
            if len(document) > MAX_PAGES:
                raise InputError(f"{path} has {len(document):,} pages, and the limit is {MAX_PAGES:,}.")
            producer = document.get_metadata_value("Producer") + document.get_metadata_value("Creator")
            printed = PrintedDocument(is_hyphenated=bool(_HYPHENATING_PRODUCER.search(producer)))
            character_count = 0
            for number in range(1, len(document) + 1):
                with closing(document[number - 1]) as page:
                    content = PageContent(page)
                    character_count += content.text_page.count_chars()
                    if character_count > markdown.MAX_CHARACTERS:
                        raise markdown.build_length_error(path)
                    lines = list(_build_lines(_read_visible_words(content, printed.hidden), content, number))
                    if _is_image_page(content, lines):
                        printed.image_pages.append(number)
                    else:
                        printed.lines.extend(lines)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(f"{path} needs a password. Save a copy without one.") from None
        raise InputError(f"{path} is damaged, or is not a PDF.") from None
    return printed


def _read_visible_words(content: PageContent, hidden: list[str]) -> list[Line]:
    """Return the page's visible words in reading order, and append the text of the others to `hidden`."""
    all_lines, all_fields = content.read_lines(), list(read_fields(content))
    if not (all_lines or all_fields):
        return []
    rendering = Rendering(content)
    lines, fields = [], []
    for line in all_lines:
        visible_words, hidden_words = rendering.split_line(line)
        if visible_words:
            lines.append(visible_words)
        if hidden_words:
            hidden.append(_join_words(hidden_words))
    for value in all_fields:
        is_checkbox = value.text in markdown.CHECKBOXES
        is_visible = value.box.right > value.box.left if is_checkbox else rendering.is_field_visible(value.box)
        if is_visible:
            fields.append(value)
        else:
            hidden.append(value.text)
    lines = _join_superscripts([row for line in lines for row in _split_baselines(line)])
    _translate_checkboxes([word for line in lines for word in line])
    return merge_fields(lines, fields) if fields else order_columns(lines)


def _split_baselines(line: Line) -> list[Line]:
    """PDFium chains two lines of one column into one when a line of the next column overlaps both."""
    rows = [line[:1]]
    for word in line[1:]:
        first = rows[-1][0]
        is_below = abs(word.baseline - first.baseline) > 0.8 * max(word.style.size, first.style.size)
        if is_below and word.style.is_horizontal:
            rows.append([])
        rows[-1].append(word)
    return sorted(rows, key=lambda row: row[0].baseline)


def _join_superscripts(lines: list[Line]) -> list[Line]:
    """Write raised digits as superscripts, and rejoin a line that PDFium broke at one."""
    joined: list[Line] = []
    for line in lines:
        if joined and _is_next_on_line(joined[-1][-1], line[0]):
            line[0].is_attached = line[0].box.left - joined[-1][-1].box.right < 0.15 * line[0].style.size
            joined[-1] += line
        else:
            joined.append(line)
    for line in joined:
        for base, word in pairwise(line):
            is_raised = (
                base.baseline - word.baseline > 0.2 * base.style.size and word.style.size < 0.9 * base.style.size
            )
            if is_raised and word.box.left - base.box.right < 0.2 * base.style.size:
                word.text, word.is_attached = markdown.format_superscript(word.text), True
    return joined


def _is_next_on_line(previous: Word, word: Word) -> bool:
    size = max(previous.style.size, word.style.size)
    is_adjacent = -0.2 * size < word.box.left - previous.box.right < 0.6 * size
    return is_adjacent and abs(word.baseline - previous.baseline) < 0.6 * size


def _translate_checkboxes(words: list[Word]) -> None:
    """An empty box in a symbol font is also a common bullet, so it is a checkbox only on a page with a checked one."""
    translated = [markdown.translate_checkboxes(word.text, word.style.font) for word in words]
    if any(markdown.format_checkbox(True) in text for text in translated):
        for word, text in zip(words, translated, strict=True):
            word.text = text


def _build_lines(lines: list[Line], content: PageContent, page_number: int) -> Iterator[PrintedLine]:
    bullet_positions = _find_drawn_bullets(content)
    for words in lines:
        text = _join_words(words)
        has_bullet, line_text = (
            (True, _join_words(words[1:])) if _starts_with_bullet_glyph(words) else markdown.split_bullet(text)
        )
        if not (line_text := markdown.normalize_line(line_text)):
            if has_bullet:  # some programs write the bullets apart from their lines
                insort(bullet_positions, (words[0].baseline - 0.3 * words[0].style.size, words[0].box.left))
            continue
        if has_bullet and len(words[0].text) == 1:
            words = words[1:]
        words = [word for word in words if markdown.normalize_line(word.text)]
        first = words[0]
        full_size = [word for word in words if word is first or not word.is_attached]
        size, left = min(first.style.size, full_size[-1].style.size), first.box.left
        start, end = (bisect_left(bullet_positions, (first.baseline + offset * size,)) for offset in (-0.7, 0.1))
        has_wide_gap = any(word.box.left - previous.box.right > 2.5 * size for previous, word in pairwise(words))
        yield PrintedLine(
            text=line_text,
            page=page_number,
            left=left,
            right=words[-1].box.right,
            baseline=first.baseline,
            size=size,
            is_bold=first.style.is_bold and words[-1].style.is_bold,
            has_bullet=has_bullet or any(0 < left - x < 2.5 * size for _, x in bullet_positions[start:end]),
            is_tabular=has_wide_gap or any(word.is_field for word in words),
            in_margin=not 0.08 * content.height < first.baseline < 0.92 * content.height,
        )


def _join_words(words: Line) -> str:
    return "".join(word.text if word.is_attached else f" {word.text}" for word in words).lstrip()


def _starts_with_bullet_glyph(words: Line) -> bool:
    """Whether the first word is a bullet: a letter in a symbol font, or Word's second-level `o` in its own font."""
    glyph, font = words[0].text, words[0].style.font
    if len(words) < 2 or len(glyph) > 1 or glyph in markdown.CHECKBOXES or font == words[1].style.font:
        return False
    return (glyph == "o" and not words[1].is_attached) or _SYMBOL_FONT.search(font) is not None


def _find_drawn_bullets(content: PageContent) -> list[tuple[float, float]]:
    """Return the vertical centre and left edge of each small dot: browsers draw list bullets as shapes."""
    return sorted(
        ((top + bottom) / 2, left)
        for left, top, right, bottom in content.get_boxes(raw.FPDF_PAGEOBJ_PATH)
        if 1.5 < right - left < 6.5 and abs((right - left) - (bottom - top)) < 0.5
    )


def _is_image_page(content: PageContent, lines: list[PrintedLine]) -> bool:
    """Whether a page is a scan with at most a scanner's stamp, or an image with text only in the margins."""
    if sum(len(line.text) for line in lines) >= _MIN_TEXT_PAGE_CHARACTERS:
        return False
    has_empty_body = all(line.in_margin for line in lines)
    boxes = [*content.get_boxes(raw.FPDF_PAGEOBJ_IMAGE), *(() if lines else content.get_boxes(raw.FPDF_PAGEOBJ_FORM))]
    return sum(box.area for box in boxes) > content.width * content.height * (0.1 if has_empty_body else 0.5)
