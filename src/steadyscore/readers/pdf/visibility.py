"""Distinguish visible words from hidden ones by rendering a page with and without its text.

One comparison detects hiding by colour, transparency, clipping, layers, and shapes drawn on top.
"""

import math

import numpy as np
import pypdfium2.raw as raw  # type: ignore[import-untyped]
from numpy.typing import NDArray

from steadyscore.readers.extraction import MIN_CONTRAST, MIN_FONT_POINTS
from steadyscore.readers.pdf.words import Box, Line, PageContent, Word

_MAX_PIXELS = 4_000_000
_MIN_PIXEL_CHANGE = 10  # below MIN_CONTRAST, because a thin stroke covers only part of a pixel
_MIN_EDGE_FRACTION = 0.15

type _Pixels = NDArray[np.uint8]


class Rendering:
    def __init__(self, content: PageContent) -> None:
        self._content = content
        page_area = max(1, content.width * content.height)
        self._scale = min(1, math.sqrt(_MAX_PIXELS / page_area))
        self._with_text = self._render_page()
        for handle in content.text_objects:
            raw.FPDFPageObj_SetIsActive(handle, False)
        self._background = self._render_page()
        self._difference = np.maximum(self._with_text, self._background) - np.minimum(self._with_text, self._background)
        images = (*content.get_boxes(raw.FPDF_PAGEOBJ_IMAGE), *content.get_boxes(raw.FPDF_PAGEOBJ_FORM))
        self._may_be_scan = sum(box.area for box in images) > page_area / 2

    def split_line(self, line: Line) -> tuple[Line, Line]:
        """Return the visible words and the hidden words of `line`."""
        unpainted = [word for word in line if not self._is_painted(word)]
        # The text layer of a scan is not painted, or lies under the image. Either way the image shows its words.
        ocr_words = [word for word in unpainted if (self._may_be_scan or not word.style.alpha) and _is_legible(word)]
        if 2 * sum(self._has_scanned_text(word.box) for word in ocr_words) <= len(ocr_words):
            ocr_words = []
        hidden_ids = set(map(id, unpainted)) - set(map(id, ocr_words))
        return [word for word in line if id(word) not in hidden_ids], [word for word in line if id(word) in hidden_ids]

    def is_field_visible(self, box: Box) -> bool:
        """Whether anything is drawn inside the border of a form field."""
        pixels = self._crop_image(self._with_text, Box(box.left + 2, box.top + 2, box.right - 2, box.bottom - 2))
        return bool(pixels.size and np.ptp(pixels, axis=1).max() >= MIN_CONTRAST)

    def _is_painted(self, word: Word) -> bool:
        difference = self._crop_image(self._difference, word.box)
        if not (difference.size and difference.max() >= _MIN_PIXEL_CHANGE and word.style.alpha and _is_legible(word)):
            return False
        if word.style.color is None:
            return True
        # Other text in the same box also changes pixels, so the word's own colour must differ from the background.
        background = self._crop_image(self._background, word.box)
        return any(
            abs(channel - background_channel) * word.style.alpha >= MIN_CONTRAST
            for pixel in background[len(background) // 2, :: max(1, background.shape[1] // 4)].tolist()
            for channel, background_channel in zip(word.style.color, pixel, strict=True)
        )

    def _has_scanned_text(self, box: Box) -> bool:
        """Whether the background in `box` varies along its longer side, as letters do and a flat fill does not."""
        pixels = self._crop_image(self._background, box).astype(np.int16)
        if pixels.shape[0] > pixels.shape[1]:
            pixels = pixels.swapaxes(0, 1)
        if pixels.shape[1] < 2 or not pixels.size:
            return False
        return bool((np.abs(np.diff(pixels, axis=1)).max(axis=(0, 2)) >= MIN_CONTRAST).mean() >= _MIN_EDGE_FRACTION)

    def _crop_image(self, image: _Pixels, box: Box) -> _Pixels:
        left, top, right, bottom = [value * self._scale if value > 0 else 0 for value in box]
        return image[int(top) : math.ceil(bottom), int(left) : math.ceil(right)]

    def _render_page(self) -> _Pixels:
        bitmap = self._content.page.render(self._scale, rev_byteorder=True, force_bitmap_format=raw.FPDFBitmap_BGR)
        pixels: _Pixels = bitmap.to_numpy().copy()
        bitmap.close()
        return pixels


def _is_legible(word: Word) -> bool:
    """The size of a Type 3 font is in arbitrary units, so the height of its box counts too."""
    return max(word.style.size, (word.box.bottom - word.box.top) / 1.4) >= MIN_FONT_POINTS
