"""The words of a PDF page, in the order of its content stream, each with its position and font."""

import ctypes
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]

LINE_END_HYPHEN = "\ufffe"  # PDFium joins a hyphenated word and leaves this mark in it

_MAX_FORM_DEPTH = 64
_BOLD_FONT = re.compile(r"(?i)bold|black|heavy|cmbx|sfbx")
_UNPAINTED_MODES = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_TOKEN = re.compile(rf"\n|[^\s{LINE_END_HYPHEN}]+{LINE_END_HYPHEN}?|{LINE_END_HYPHEN}")
# The same function as in `raw`, but it returns a hashable address and not a pointer object.
_get_text_object = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int)(
    ctypes.cast(raw.FPDFText_GetTextObject, ctypes.c_void_p).value or 0
)

type Handle = Any
"""A ctypes pointer to a page object."""


class Box(NamedTuple):
    """A rectangle in points, from the top left corner of the page as it is displayed."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)


class TextStyle(NamedTuple):
    size: float
    font: str = ""
    color: tuple[int, ...] | None = None
    """Red, green and blue, if the text is only filled."""
    alpha: float = 1
    """Zero for text that is not painted."""
    is_horizontal: bool = True

    @property
    def is_bold(self) -> bool:
        return _BOLD_FONT.search(self.font) is not None


@dataclass(slots=True)
class Word:
    text: str
    box: Box
    baseline: float
    style: TextStyle
    is_attached: bool = False
    """No space precedes it: it continues the previous word in another style."""
    is_field: bool = False


type Line = list[Word]


class PageContent:
    """The objects of one page, and the conversion of their coordinates."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.page, self.text_page = page, page.get_textpage()
        self.width: float = page.get_width()
        self.height: float = page.get_height()
        self._crop_box, self._rotation = page.get_bbox(), page.get_rotation()
        self.text_objects: list[Handle] = []
        self._spaced_pairs: set[frozenset[int]] = set()
        """The address pairs of text objects that have a space object between them."""
        self._drawings: list[tuple[int, Box]] = []
        self._scan_objects()

    def get_boxes(self, object_type: int) -> list[Box]:
        """Return the bounds of the page's top-level paths, images or forms."""
        return [box for drawing_type, box in self._drawings if drawing_type == object_type]

    def to_box(self, left: float, bottom: float, right: float, top: float) -> Box:
        (x1, y1), (x2, y2) = self._to_point(left, bottom), self._to_point(right, top)
        return Box(min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2))

    def read_lines(self) -> list[Line]:
        # One code unit is one index of the text page, so surrogate pairs are joined only within a word.
        units = memoryview(self.text_page.get_text_range(errors="surrogatepass").encode("utf-16", "surrogatepass"))
        text = "".join(map(chr, units.cast("H")[1:]))
        lines: list[Line] = [[]]
        styles = _StyleReader(self.text_page, is_page_sideways=self._rotation in (90, 270))
        for token in _TOKEN.finditer(text):
            if token[0] != "\n":
                lines[-1] += self._split_token(token, styles)
            if token[0][-1] in ("\n", LINE_END_HYPHEN):
                lines.append([])
        return [line for line in lines if line]

    def _split_token(self, token: re.Match[str], styles: _StyleReader) -> Line:
        """Split a run of characters where its style changes or PDFium dropped a space."""
        text_page = self.text_page
        first = max(0, raw.FPDFText_GetCharIndexFromTextIndex(text_page.raw, token.start()))
        indexes = range(first, first + len(token[0]))
        segments: list[tuple[int, TextStyle, bool]] = []
        previous_address = 0
        for index in indexes:
            if (address := _get_text_object(text_page.raw, index)) in (None, previous_address):
                continue
            style = styles.get_style(address, index)
            has_space = not segments or frozenset((previous_address, address)) in self._spaced_pairs
            previous_address = address
            if has_space or style != segments[-1][1]:
                segments.append((index if segments else first, style, not has_space))
        ends = [*(start for start, _, _ in segments[1:]), indexes.stop]
        return [
            Word(
                token[0][start - first : end - first].encode("utf-16", "surrogatepass").decode("utf-16", "replace"),
                *self._get_box_and_baseline(text_page, start, end - 1),
                style,
                is_attached,
            )
            for (start, style, is_attached), end in zip(segments, ends, strict=False)
        ]

    def _get_box_and_baseline(self, text_page: pdfium.PdfTextPage, first: int, last: int) -> tuple[Box, float]:
        start, end, x, y = raw.FS_RECTF(), raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetLooseCharBox(text_page.raw, first, start)
        raw.FPDFText_GetLooseCharBox(text_page.raw, last, end)
        raw.FPDFText_GetCharOrigin(text_page.raw, first, x, y)
        box = self.to_box(
            min(start.left, end.left),
            min(start.bottom, end.bottom),
            max(start.right, end.right),
            max(start.top, end.top),
        )
        return box, self._to_point(x.value, y.value)[1]

    def _to_point(self, x: float, y: float) -> tuple[float, float]:
        left, bottom, right, top = self._crop_box
        match self._rotation:
            case 90:
                return y - bottom, x - left
            case 180:
                return right - x, y - bottom
            case 270:
                return top - y, right - x
        return x - left, top - y

    def _scan_objects(self) -> None:
        """PDFium drops a text object that is only a space, and some programs write one object for each glyph."""
        left, bottom, right, top = (ctypes.c_float() for _ in range(4))
        previous, after_space = 0, False
        for handle, object_type, depth in _iter_objects(self.page.raw, 0):
            raw.FPDFPageObj_GetBounds(handle, left, bottom, right, top)
            if object_type == raw.FPDF_PAGEOBJ_TEXT:
                self.text_objects.append(handle)
                address, is_space = ctypes.addressof(handle.contents), right.value - left.value < 0.01
                if after_space and not is_space:
                    self._spaced_pairs.add(frozenset((previous, address)))
                previous, after_space = previous if is_space else address, is_space
            elif depth == 0:
                self._drawings.append((object_type, self.to_box(left.value, bottom.value, right.value, top.value)))


def _iter_objects(parent: Handle, depth: int) -> Iterator[tuple[Handle, int, int]]:
    count = raw.FPDFFormObj_CountObjects(parent) if depth else raw.FPDFPage_CountObjects(parent)
    get_object = raw.FPDFFormObj_GetObject if depth else raw.FPDFPage_GetObject
    for index in range(count):
        handle = get_object(parent, index)
        object_type = raw.FPDFPageObj_GetType(handle)
        yield handle, object_type, depth
        if object_type == raw.FPDF_PAGEOBJ_FORM and depth < _MAX_FORM_DEPTH:
            yield from _iter_objects(handle, depth + 1)


class _StyleReader:
    """Reuses its buffers, because a page can have one text object for each glyph."""

    def __init__(self, text_page: pdfium.PdfTextPage, is_page_sideways: bool) -> None:
        self._text_page, self._is_page_sideways = text_page.raw, is_page_sideways
        self._matrix, self._font = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
        self._channels = [ctypes.c_uint() for _ in range(4)]
        self._styles: dict[int, TextStyle] = {}

    def get_style(self, address: int, index: int) -> TextStyle:
        """Return the style of the text object at `address`, which holds the character at `index`."""
        if address not in self._styles:
            self._styles[address] = self._read_style(index)
        return self._styles[address]

    def _read_style(self, index: int) -> TextStyle:
        text_page, matrix, (red, green, blue, alpha) = self._text_page, self._matrix, self._channels
        raw.FPDFText_GetMatrix(text_page, index, matrix)
        raw.FPDFText_GetFontInfo(text_page, index, self._font, len(self._font), None)
        size = round(abs(raw.FPDFText_GetFontSize(text_page, index)) * math.hypot(matrix.c, matrix.d), 1)
        font = self._font.value.decode("latin-1")
        is_horizontal = (abs(matrix.b) > 0.1 * abs(matrix.a)) == self._is_page_sideways
        mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(text_page, index))
        if mode == raw.FPDF_TEXTRENDERMODE_FILL and raw.FPDFText_GetFillColor(text_page, index, *self._channels):
            return TextStyle(size, font, (red.value, green.value, blue.value), alpha.value / 255, is_horizontal)
        return TextStyle(size, font, None, mode not in _UNPAINTED_MODES, is_horizontal)
