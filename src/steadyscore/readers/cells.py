"""Table rows. Every cell is a string, whatever its type in the file."""

import datetime
import json
import math
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from steadyscore.core.errors import InputError
from steadyscore.core.passages import replace_surrogates

MAX_ROW_BYTES = 50_000_000


@dataclass(frozen=True, slots=True)
class Row:
    location: str
    """The file and line, as the prefix of an error message."""
    cells: Mapping[str, str]


class FloatLiteral(float):
    """A float that keeps its source text, so that the id 1.10 does not become 1.1."""

    def __init__(self, source: str) -> None:
        self.source = source


def build_row_size_error(location: str) -> InputError:
    return InputError(f"{location}: a row is over the limit of {MAX_ROW_BYTES // 10**6} MB.")


@lru_cache(maxsize=1024)
def normalize_column_name(name: str) -> str:
    """Return `name` in lower case, without white space and separators."""
    return re.sub(r"[\s_\ufeff\u200b-]+", "", name).casefold()


def resolve_column_names(names: Iterable[object], known_columns: Collection[str], location: str) -> list[str]:
    """Return the header's `names`, with each match in `known_columns` replaced by its canonical spelling."""
    canonical_names = {normalize_column_name(name): name for name in known_columns}
    resolved_names = [
        canonical_names.get(normalize_column_name(name), name) for name in (str(name).strip() for name in names)
    ]
    for name in known_columns:
        if resolved_names.count(name) > 1:
            raise InputError(f"{location}: more than one column is called {name!r}. Rename or remove one.")
    return resolved_names


def format_cell(value: object) -> str:
    """Convert `value` to a string. Lists and objects become JSON, and a missing value becomes ""."""
    match value:
        case str():
            return replace_surrogates(value)
        case FloatLiteral():
            return value.source
        case None:
            return ""
        case float() if math.isnan(value):  # data frames use NaN for an empty cell
            return ""
        case bool() | list() | tuple() | dict():
            return format_cell(json.dumps(value, ensure_ascii=False, default=_serialize_object))
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
    return format_cell(value.model_dump()) if hasattr(value, "model_dump") else str(value)


def _serialize_object(value: object) -> object:
    """The messages of providers' SDKs are pydantic models."""
    if hasattr(value, "model_dump"):
        return value.model_dump()
    return dict(value) if isinstance(value, Mapping) else str(value)
