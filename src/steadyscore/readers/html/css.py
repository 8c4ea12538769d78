"""Determine from a page's own CSS whether an element's text is visible on a desktop screen."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tinycss2  # type: ignore[import-untyped]
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError
from tinycss2.color4 import parse_color  # type: ignore[import-untyped]

from steadyscore.core.errors import InputError
from steadyscore.readers.extraction import MIN_FONT_POINTS, WHITE, Color, has_contrast

MAX_SELECTOR_TESTS = 50_000_000

_CLASS_OR_ID = re.compile(r"[.#]([\w-]+)")
_PROPERTIES = re.compile(
    r"display|visibility|opacity|color|background(?:-color|-image)?|font-size|position|left|top|text-indent|clip"
    r"|(?:max-)?(?:height|width)|overflow(?:-y)?|transform|text-decoration(?:-line)?|animation(?:-name)?|transition"
    r"|text-shadow"
)
_SCREEN_MEDIA = re.compile(r"(?:only|screen|all|and|\(min-width:[^()]*\)|[\s,])*")
_LENGTH = re.compile(r"(-?\d*\.?\d+)(px|pt|r?em|%|)")
_POINTS_PER_UNIT = {"": 0.75, "px": 0.75, "pt": 1, "rem": 12}
_INLINE_SPECIFICITY = (1 << 30, 0, 0)
_OFF_SCREEN_POINTS = -700
_ATTRIBUTE_PROPERTIES = {"bgcolor": "background", "background": "background-image", "color": "color"}

type _Declarations = Mapping[str, str]
type _Candidate = tuple[tuple[bool, int, int, int], str, str]
"""A priority (`!important`, then the selector's specificity), a property and its value."""


@dataclass(frozen=True, slots=True)
class Style:
    """The inherited state of an element. A colour of None is unknown, and never hides text."""

    color: Color | None = (0, 0, 0)
    background: Color | None = WHITE
    font_points: float = 12
    transparent: bool = False
    visibility_hidden: bool = False
    removed: bool = False
    """The element or an ancestor is not displayed. A descendant cannot undo this."""
    struck_out: bool = False

    @property
    def is_hidden(self) -> bool:
        if self.removed or self.visibility_hidden or self.font_points < MIN_FONT_POINTS:
            return True
        # Transparent text over an image or a gradient is clipped to it, or is the text layer of a scan.
        return self.background is not None and (
            self.transparent or (self.color is not None and not has_contrast(self.color, self.background))
        )


class Cascade:
    """The declarations that apply to each element of a page. Linked style sheets are not fetched."""

    def __init__(self, page: LexborHTMLParser, style_sheets: Iterable[str], path: Path) -> None:
        self._matched: defaultdict[int, list[_Candidate]] = defaultdict(list)
        embedded = [node.text() for node in page.css("style") if _is_screen(node.attributes.get("media") or "")]
        # Each selector costs a pass over the page, and most selectors of a framework name a class that it lacks.
        names = {
            name
            for node in page.css("[class], [id]")
            for name in f"{node.attributes.get('class')} {node.id}".lower().split()
        }
        rules = [
            (selector, declarations)
            for source in (*style_sheets, *embedded)
            for selector, declarations in _parse_rules(source)
            if re.search(r"[(\[\\]", selector) or names.issuperset(_CLASS_OR_ID.findall(selector.lower()))
        ]
        if rules and len(rules) * len(page.css("*")) > MAX_SELECTOR_TESTS:
            raise InputError(f"{path} has more CSS rules times elements than the limit of {MAX_SELECTOR_TESTS:,}.")
        for selector, declarations in rules:
            candidates = _prioritize(declarations, _compute_specificity(selector))
            for node in _select_nodes(page, selector):
                self._matched[node.mem_id] += candidates
        # A linked style sheet can put any background behind the text.
        self.root_style = Style(background=None if page.css_first("link[rel=stylesheet i]") else WHITE)

    def compute_style(self, node: LexborNode, parent: Style) -> Style:
        attributes = node.attributes
        declared = {name: value for key, name in _ATTRIBUTE_PROPERTIES.items() if (value := attributes.get(key))}
        if "hidden" in attributes or (node.tag == "dialog" and "open" not in attributes):
            declared["display"] = "none"
        if node.tag in ("del", "s", "strike"):
            declared["text-decoration"] = "line-through"
        inline = _parse_declarations(style) if (style := attributes.get("style")) else []
        candidates = self._matched.get(node.mem_id, []) + _prioritize(inline, _INLINE_SPECIFICITY)
        declared |= {name: value for _, name, value in sorted(candidates, key=lambda candidate: candidate[0])}
        return _apply_declarations(declared, parent) if declared else parent


def _parse_rules(source: Any) -> Iterator[tuple[str, list[tuple[bool, str, str]]]]:
    """Yield each selector with the declarations that can affect visibility."""
    for rule in tinycss2.parse_stylesheet(source, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule" and (declarations := _parse_declarations(rule.content)):
            for selector in re.split(r",(?![^(]*\))", tinycss2.serialize(rule.prelude)):
                yield selector.strip(), declarations
        elif rule.type == "at-rule" and rule.content:
            keyword = rule.lower_at_keyword
            if keyword == "layer" or (keyword == "media" and _is_screen(tinycss2.serialize(rule.prelude))):
                yield from _parse_rules(rule.content)


def _parse_declarations(source: Any) -> list[tuple[bool, str, str]]:
    """Return (important, property, value) for each. `background` and `background-color` override each other."""
    return [
        (declaration.important, declaration.lower_name.replace("background-color", "background"), value)
        for declaration in tinycss2.parse_blocks_contents(source)
        if declaration.type == "declaration" and _PROPERTIES.fullmatch(declaration.lower_name)
        if (
            value := tinycss2.serialize(token for token in declaration.value if token.type != "comment").strip().lower()
        )
    ]


def _prioritize(declarations: list[tuple[bool, str, str]], specificity: tuple[int, int, int]) -> list[_Candidate]:
    return [((important, *specificity), name, value) for important, name, value in declarations]


def _is_screen(media: str) -> bool:
    return _SCREEN_MEDIA.fullmatch(media.lower()) is not None


def _select_nodes(page: LexborHTMLParser, selector: str) -> list[LexborNode]:
    try:
        return page.css(selector)
    except SelectolaxError:  # a browser also skips a selector that it cannot parse
        return []


def _compute_specificity(selector: str) -> tuple[int, int, int]:
    return selector.count("#"), len(re.findall(r"[.\[:]", selector)), len(re.findall(r"(?:^|[\s>+~])\w", selector))


def _apply_declarations(declared: _Declarations, parent: Style) -> Style:
    color, transparent = parent.color, parent.transparent
    if declared.get("color", "inherit") not in ("inherit", "currentcolor"):
        color, alpha = _parse_color(declared["color"])
        transparent = alpha < 0.1
    font_points = _parse_length(declared.get("font-size", "100%"), parent.font_points)
    visibility = declared.get("visibility", "inherit")
    decoration = declared.get("text-decoration", "") + declared.get("text-decoration-line", "")
    return Style(
        color=color,
        background=_resolve_background(declared, parent.background),
        font_points=12 if font_points is None else font_points,
        transparent=transparent,
        visibility_hidden=parent.visibility_hidden if visibility == "inherit" else visibility in ("hidden", "collapse"),
        removed=parent.removed or _is_removed(declared),
        struck_out=parent.struck_out or "line-through" in decoration,
    )


def _resolve_background(declared: _Declarations, inherited: Color | None) -> Color | None:
    if declared.get("background-image", "none") != "none" or declared.get("text-shadow", "none") != "none":
        return None
    if declared.get("background", "none") not in ("none", "inherit", "initial", "unset"):
        color, alpha = _parse_color(declared["background"])
        if alpha > 0:
            return color if alpha == 1 else None
    # A positioned element can lie over any other element.
    return None if declared.get("position") in ("absolute", "fixed") else inherited


def _is_removed(declared: _Declarations) -> bool:
    def has_length_at_most(limit: float, *names: str) -> bool:
        lengths = (_parse_length(declared[name], 12) for name in names if name in declared)
        return any(length is not None and length <= limit for length in lengths)

    is_clipped = "hidden" in declared.get("overflow", "") + declared.get("overflow-y", "")
    is_positioned = declared.get("position", "static") != "static"
    fades_in = any(name.startswith(("animation", "transition")) for name in declared)
    return (
        declared.get("display") == "none"
        or (has_length_at_most(0.05, "opacity") and not fades_in)
        or (is_clipped and has_length_at_most(1, "height", "max-height", "width", "max-width"))
        or (is_positioned and has_length_at_most(_OFF_SCREEN_POINTS, "left", "top"))
        or has_length_at_most(_OFF_SCREEN_POINTS, "text-indent")
        or re.fullmatch(r"rect\((?:[01](?:px)?[, ]*){4}\)", declared.get("clip", "")) is not None
        or (declared.get("transform") == "scale(0)" and not fades_in)
    )


def _parse_length(value: str, font_points: float) -> float | None:
    """Return a length in points, or None for a keyword or an expression."""
    if not (length := _LENGTH.fullmatch(value)):
        return None
    return float(length[1]) * {**_POINTS_PER_UNIT, "em": font_points, "%": font_points / 100}[length[2]]


def _parse_color(value: str) -> tuple[Color | None, float]:
    """Return a colour and its alpha. A variable, a gradient or an image gives None."""
    color = parse_color(value)
    if getattr(color, "space", None) not in ("srgb", "hsl", "hwb"):
        return None, 1
    return tuple(255 * (channel or 0) for channel in color.to("srgb").coordinates), color.alpha
