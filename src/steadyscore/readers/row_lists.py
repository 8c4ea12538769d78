"""Find the rows inside a JSON or YAML value, under any key."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.readers.cells import normalize_column_name

_MAX_DEPTH = 4

type LocatedObjects = Iterator[tuple[str, dict[str, Any]]]
"""Pairs of a row's location and its values by key."""


def find_row_lists(value: Any, columns: Collection[str]) -> dict[str, list[dict[str, Any]]]:
    """Return each collection of rows in `value` that has one of `columns`, by its path of keys."""
    return dict(_search_rows(value, set(map(normalize_column_name, columns)), ()))


def has_top_level_text(value: Any, text_columns: Collection[str]) -> bool:
    """Whether `value` is a single output, such as {"answer": "Paris", "citations": [{"text": "..."}]}."""
    keys = set(map(normalize_column_name, text_columns))
    return isinstance(value, dict) and any(
        isinstance(item, str) and normalize_column_name(key) in keys for key, item in value.items()
    )


def extract_objects(value: Any, known_columns: Collection[str], path: Path, location: str) -> LocatedObjects:
    """Yield the rows of a file whose only value is `value`. A mapping that contains no rows is itself a row."""
    row_lists = {"": value} if isinstance(value, list) else find_row_lists(value, known_columns)
    if len(row_lists) > 1:
        keys = ", ".join(map(repr, row_lists))
        option = format_option("rows", next(iter(row_lists)))
        raise InputError(f"{path} has rows under several keys ({keys}). Choose one, as in {option}.")
    for rows in row_lists.values():
        yield from locate_rows(str(path), rows)
    if not row_lists:
        yield require_object(location, value)


def locate_rows(location: str, rows: list[Any]) -> LocatedObjects:
    return (require_object(f"{location}, row {number}", row) for number, row in enumerate(rows, 1))


def require_object(location: str, value: Any) -> tuple[str, dict[str, Any]]:
    if not isinstance(value, dict):
        raise InputError(f'{location}: a row must be an object, such as {{"id": "1", "text": "..."}}.')
    return location, value


def _search_rows(
    value: Any, column_keys: set[str], key_path: tuple[str, ...]
) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    def has_column(row: Any) -> bool:
        """A mapping under a column's name is a nested value, as in {"output": {"rows": [...]}}."""
        return isinstance(row, dict) and any(
            normalize_column_name(key) in column_keys and (not isinstance(cell, dict) or "role" in cell)
            for key, cell in row.items()
        )

    def is_row_list(rows: Collection[Any]) -> bool:
        return all(isinstance(row, dict) for row in rows) and any(map(has_column, rows))

    if isinstance(value, list):
        if is_row_list(value):
            yield ".".join(key_path), value
    elif not isinstance(value, dict) or len(key_path) >= _MAX_DEPTH:
        return
    elif (frame_rows := _convert_data_frame(value)) and is_row_list(frame_rows):
        yield ".".join(key_path), frame_rows
    elif len(value) > 1 and all(map(has_column, value.values())):
        yield ".".join(key_path), [{"id": key, **row} for key, row in value.items()]
    else:
        for key, item in value.items():
            yield from _search_rows(item, column_keys, (*key_path, key))


def _convert_data_frame(value: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the rows of a data frame in pandas' default column-oriented JSON, or [] for any other value."""
    columns = list(value.values())
    if not all(isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns):
        return []
    indexes = columns[0] if columns and all(map(str.isdigit, columns[0])) else ()
    return [{name: column[index] for name, column in value.items()} for index in indexes]
