"""The keywords and formats that a JSON Schema may use. The standard ignores the others, which would pass anything."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from functools import cache
from typing import Any

from steadyscore.core.checks.messages import quote_text

_ANNOTATIONS = {
    *("$anchor", "$comment", "$defs", "$dynamicAnchor", "$id", "$recursiveAnchor", "$schema", "$vocabulary"),
    *("contentEncoding", "contentMediaType", "contentSchema", "default", "definitions", "deprecated", "description"),
    *("examples", "id", "readOnly", "title", "writeOnly"),
    *("discriminator", "example", "propertyOrdering"),  # from OpenAPI and Gemini
}
# The validator reads these while it applies other keywords. A draft has one if it has the keyword that it maps to.
_MODIFIERS = {
    "then": "if",
    "else": "if",
    "minContains": "unevaluatedItems",
    "maxContains": "unevaluatedItems",
    "exclusiveMinimum": "minimum",
    "exclusiveMaximum": "maximum",
}
_OPENAPI_FORMATS = ("binary", "double", "float", "int32", "int64", "password")  # they name a storage type
_EMAIL = re.compile(r'(?:[^\s@".,;:<>()]++(?:\.[^\s@".,;:<>()]++)*+|"[^"]*+")@(?:[\w-]++(?:\.[\w-]++)*+|\[[^\]]++\])')


@cache
def get_format_checker() -> Any:
    from jsonschema import Draft202012Validator, FormatChecker

    checker = FormatChecker(formats=())
    checker.checkers.update(Draft202012Validator.FORMAT_CHECKER.checkers)
    for name in ("email", "idn-email"):  # the library only looks for an @
        checker.checks(name)(lambda value: not isinstance(value, str) or _EMAIL.fullmatch(value) is not None)
    return checker


def validate_vocabulary(schema: dict[str, Any], draft: Any) -> None:
    """Raise ValueError if the top level of `schema` has a keyword or a format that `draft` would ignore."""
    modifiers = (name for name, keyword in _MODIFIERS.items() if keyword in draft.VALIDATORS)
    keywords = {*draft.VALIDATORS, *modifiers, *_ANNOTATIONS}
    for name in schema:
        if name not in keywords and not name.startswith("x-"):
            remedy = _suggest_spelling(name, keywords) or "remove it, or prefix it with x-"
            raise ValueError(f"{quote_text(name)} is not a keyword of this JSON Schema draft: {remedy}")
    formats = {*get_format_checker().checkers, *_OPENAPI_FORMATS}
    if "format" in schema and schema["format"] not in formats:
        remedy = _suggest_spelling(schema["format"], formats) or "remove it, or use `pattern`"
        raise ValueError(f"the JSON Schema format {quote_text(schema['format'])} cannot be enforced: {remedy}")


def _suggest_spelling(name: str, known: Collection[str]) -> str:
    matches = get_close_matches(name, known, n=1, cutoff=0.7)
    return f"did you mean {quote_text(matches[0])}?" if matches else ""
