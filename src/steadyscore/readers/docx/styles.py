"""Resolve the formatting of a Word file, to determine whether a run of text is visible."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from xml.etree.ElementTree import Element

from steadyscore.readers.extraction import MIN_FONT_POINTS, WHITE, Color, has_contrast

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_OFF_VALUES = ("0", "false", "off")
_TOGGLES = ("vanish", "strike", "dstrike")
_VALUE_ATTRIBUTES = {"rFonts": "ascii", "shd": "fill"}
_WHITE_FILLS = ("ffffff", "bg1", "lt1", "white")


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in root.iter(f"{W}style")}
        self._defaults = list(root.iter(f"{W}rPrDefault"))
        self._default_paragraph_id = next(
            (
                style_id
                for style_id, style in self._styles.items()
                if style.get(f"{W}type") == "paragraph" and style.get(f"{W}default", "0") not in _OFF_VALUES
            ),
            None,
        )
        self._resolve_inherited = cache(self._merge_styles)

    def resolve_paragraph(self, paragraph: Element) -> tuple[Element, ...]:
        """Return the paragraph's style, then the styles that it is based on."""
        return self._get_style_chain(get_value("pPr/pStyle", paragraph) or self._default_paragraph_id)

    def resolve_run(self, run: Element, paragraph_styles: tuple[Element, ...]) -> Mapping[str, str]:
        """Return the run's effective properties by name. A toggle such as `vanish` is present only if it is on."""
        direct_properties = _read_properties(run)
        properties = self._resolve_inherited(direct_properties.get("rStyle"), paragraph_styles) | direct_properties
        return {name: value for name, value in properties.items() if not (name in _TOGGLES and value in _OFF_VALUES)}

    def has_table_shading(self, table: Element) -> bool:
        shadings = (
            shading
            for style in self._get_style_chain(get_value("tblPr/tblStyle", table))
            for shading in style.iter(f"{W}shd")
        )
        return any(_parse_color(shading.get(f"{W}fill")) not in (None, WHITE) for shading in shadings)

    def _merge_styles(self, run_style_id: str | None, paragraph_styles: tuple[Element, ...]) -> dict[str, str]:
        styles = (*self._get_style_chain(run_style_id), *paragraph_styles, *self._defaults)
        return {name: value for style in reversed(styles) for name, value in _read_properties(style).items()}

    def _get_style_chain(self, style_id: str | None) -> tuple[Element, ...]:
        style_chain: dict[Element, None] = {}
        while style_id and (style := self._styles.get(style_id)) is not None and style not in style_chain:
            style_chain[style] = None
            style_id = get_value("basedOn", style)
        return tuple(style_chain)


def is_hidden(properties: Mapping[str, str], background: Color | None) -> bool:
    """Whether a run is marked as hidden, too small to read, or in the colour of a known `background`."""
    half_points = properties.get("sz", "")
    if "vanish" in properties or (half_points.isdecimal() and int(half_points) < 2 * MIN_FONT_POINTS):
        return True
    background = _parse_color(properties.get("shd")) or background
    if (highlight := properties.get("highlight", "none")) != "none":
        background = {"white": WHITE, "black": (0, 0, 0)}.get(highlight)
    color = _parse_color(properties.get("color"))
    return color is not None and background is not None and not has_contrast(color, background)


def get_page_backgrounds(document: Element, parts: Iterable[Element]) -> tuple[Color | None, Color | None]:
    """Return the backgrounds of body text and of text boxes.

    Only a layout engine knows what a floating shape lies behind, so a filled one makes the background None (unknown).
    """
    background = document.find(f"{W}background")
    page_color = WHITE if background is None else _parse_color(background.get(f"{W}color")) or WHITE
    behind_text = [
        shape.get("behindDoc", "0") not in _OFF_VALUES or "z-index:-" in shape.get("style", "")
        for part in (document, *parts)
        for container in (*part.iter(f"{W}drawing"), *part.iter(f"{W}pict"))
        for shape in container
        if _is_filled(shape)
    ]
    return None if any(behind_text) else page_color, None if behind_text else page_color


def get_fill(path: str, elements: Sequence[Element], inherited: Color | None) -> Color | None:
    """Return the colour of the first shading at `path` in `elements`, or else `inherited`."""
    if (shading := _find_first(path, elements)) is None:
        return inherited
    if shading.get(f"{W}val", "clear") not in ("clear", "nil"):  # a pattern mixes two colours
        return None
    return _parse_color(shading.get(f"{W}fill")) or inherited


def get_value(path: str, *elements: Element) -> str | None:
    """Return a setting from the first of `elements` that has it."""
    return None if (descendant := _find_first(path, elements)) is None else descendant.get(f"{W}val", "1")


def is_enabled(path: str, element: Element) -> bool:
    return get_value(path, element) not in (None, *_OFF_VALUES)


def get_local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _find_first(path: str, elements: Sequence[Element]) -> Element | None:
    for element in elements:
        descendant: Element | None = element
        for name in path.split("/"):
            descendant = None if descendant is None else descendant.find(W + name)
        if descendant is not None:
            return descendant
    return None


def _read_properties(element: Element) -> dict[str, str]:
    properties = element.find(f"{W}rPr")
    return {
        (name := get_local_name(child)): child.get(W + _VALUE_ATTRIBUTES.get(name, "val"), "1")
        for child in (() if properties is None else properties)
    }


def _is_filled(shape: Element) -> bool:
    """Whether a DrawingML or VML shape has a picture, or a fill other than white."""
    for element in shape.iter():
        name = get_local_name(element)
        if name in ("blip", "imagedata") or element.get("fillcolor", "white").partition(" ")[0] != "white":
            return True
        if name == "spPr":
            fills = [child for child in element if get_local_name(child).endswith("Fill")]
            colors = [color.get("val", "").lower() for fill in fills for color in fill]
            # With no fill of its own, a shape takes the theme's.
            if not fills or any(color not in _WHITE_FILLS for color in colors):
                return True
    return False


def _parse_color(value: str | None) -> Color | None:
    return tuple(bytes.fromhex(value)) if value and re.fullmatch(r"[0-9A-Fa-f]{6}", value) else None
