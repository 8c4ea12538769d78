"""Parse the structured values that other tools store in a cell: lists and objects."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

from steadyscore.core.errors import InputError

_STRING = r"""(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")"""
_NUMPY_ARRAY = re.compile(rf"\[{_STRING}(?:\s+(?:{_STRING}|\.\.\.))++\]")
_STRUCTURE_START = re.compile(r"""\s*[\[{]\s*["'{(\[\]}]""")


def parse_list(cell: str, location: str) -> list[Any] | None:
    """Parse a list in JSON, Python or NumPy notation. Return None if `cell` is not a list."""
    cell = cell.strip()
    if not (cell.endswith("]") and re.match(r"""\[\s*["'{\]]""", cell)):
        return None
    if _NUMPY_ARRAY.fullmatch(cell):
        # Without commas, Python would concatenate the adjacent string literals.
        items = re.findall(rf"{_STRING}|\.\.\.", cell)
        if "..." in items:
            raise InputError(
                f"{location}: NumPy shortened this list with '...'. Convert it with tolist() before saving."
            )
        cell = f"[{','.join(items)}]"
    value = _parse_literal(cell)
    return value if isinstance(value, list) else None


def parse_structure(cell: str) -> Any:
    """Parse a list or an object in JSON or Python notation. Return None if `cell` is neither."""
    return _parse_literal(cell.strip()) if _STRUCTURE_START.match(cell) else None


def decode_json_string(value: Any) -> Any:
    """Decode a value that an export stores as a JSON string, at times twice over. Any other text is unchanged."""
    if value in ("", "null"):
        return None
    for opening in ('"', "[{"):
        if isinstance(value, str) and value.startswith(tuple(opening)):
            with suppress(ValueError, RecursionError):
                value = json.loads(value)
    return value


def _parse_literal(cell: str) -> Any:
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return parse(cell)
    return None
