"""The result of reading a document, and the thresholds below which every format treats text as hidden."""

from collections.abc import Sequence
from dataclasses import dataclass

MIN_FONT_POINTS = 3
MIN_CONTRAST = 24  # the largest difference of one colour channel, of 255: #eee on white is hidden, and #ddd is not

type Color = tuple[float, ...]
"""Red, green and blue, each from 0 to 255."""

WHITE: Color = (255, 255, 255)


@dataclass(frozen=True, slots=True)
class Extraction:
    text: str
    hidden: Sequence[str] = ()
    """Text that is in the file but not visible to a reader. It is not in `text`."""
    unread: str = ""
    """Which visible part of the file is missing from `text`, and why."""


def has_contrast(color: Color, background: Color) -> bool:
    return max(abs(first - second) for first, second in zip(color, background, strict=True)) >= MIN_CONTRAST
