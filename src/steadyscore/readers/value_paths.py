"""Dotted paths into nested values, such as `response.output` or `choices[0].message`."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Final

from steadyscore.readers.cell_values import decode_json_string, parse_structure
from steadyscore.readers.cells import normalize_column_name

MISSING: Final = object()


def is_path(name: str) -> bool:
    return "." in name or "[" in name


def get_path(value: Any, path: str) -> Any:
    """Return the value at `path`, or MISSING. JSON inside a string is entered, and a key maps over a list."""
    return _follow_keys(value, _split_path(path))


def find_value(value: Any, *paths: str) -> Any:
    """Return the first value at one of `paths` that is not null or empty, or else None."""
    values = (get_path(value, path) for path in paths)
    return next((item for item in values if item is not MISSING and item not in (None, "", "[]", [], {})), None)


@lru_cache(maxsize=1024)
def _split_path(path: str) -> tuple[str, ...]:
    return tuple(key for key in re.split(r"[.\[\]]", path) if key not in ("", "*"))


def _follow_keys(value: Any, keys: tuple[str, ...]) -> Any:
    if not keys:
        return value
    value = decode_json_string(value)
    if isinstance(value, str):
        value = parse_structure(value)
    elif hasattr(value, "model_dump"):
        value = value.model_dump()
    if isinstance(value, list):
        if re.fullmatch(r"-?\d{1,9}", keys[0]):
            index = int(keys[0])
            return _follow_keys(value[index], keys[1:]) if -len(value) <= index < len(value) else MISSING
        items = [item for element in value if (item := _follow_keys(element, keys)) is not MISSING]
        return [each for item in items for each in (item if isinstance(item, list) else [item])] if items else MISSING
    if not isinstance(value, Mapping):
        return MISSING
    if len(keys) == 1 and keys[0] in value:
        return value[keys[0]]
    by_name = {normalize_column_name(str(key)): item for key, item in value.items()}
    for length in range(len(keys), 0, -1):  # a key may contain dots, as gen_ai.input.messages does
        key = ".".join(keys[:length])
        item = value[key] if key in value else by_name.get(normalize_column_name(key), MISSING)
        if item is not MISSING and (found := _follow_keys(item, keys[length:])) is not MISSING:
            return found
    prefix = f"{'.'.join(keys)}."  # a data frame flattens an object into columns such as inputs.question
    return {key.removeprefix(prefix): value[key] for key in value if str(key).startswith(prefix)} or MISSING
