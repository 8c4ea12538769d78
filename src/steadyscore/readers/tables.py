"""One reader for JSON Lines, JSON, YAML, CSV, TSV, spreadsheets and Inspect's archives."""

from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.readers.cell_values import parse_structure
from steadyscore.readers.cells import Row, format_cell, resolve_column_names
from steadyscore.readers.delimited import read_delimited_rows
from steadyscore.readers.exports.formats import find_export_rows
from steadyscore.readers.json_rows import read_json_values
from steadyscore.readers.messages import parse_conversation
from steadyscore.readers.row_lists import LocatedObjects, extract_objects, locate_rows, require_object
from steadyscore.readers.sheets import read_sheet_rows
from steadyscore.readers.value_paths import MISSING, get_path

JSON_LINES_SUFFIXES = (".jsonl", ".ndjson", ".jl", ".jsonlines")
YAML_SUFFIXES = (".yaml", ".yml")
SHEET_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (*JSON_LINES_SUFFIXES, ".csv", ".tsv", ".tab", ".eval", *SHEET_SUFFIXES)
"""The suffixes of files that are always tables. JSON, YAML and text files may also be one document."""


def read_table(path: Path, known_columns: Collection[str], sheet: str | None = None) -> Iterator[Row]:
    """Stream a table's rows, skipping blank rows and any title above the header.

    A column that matches one of `known_columns`, ignoring case and spacing, is renamed to it.
    The caller validates that its required columns are present.
    """
    for location, row in read_objects(path, known_columns, sheet):
        yield Row(location, convert_object(location, row, known_columns))


def read_objects(
    path: Path, known_columns: Collection[str], sheet: str | None = None, row_path: str | None = None
) -> LocatedObjects:
    """Stream a table's rows with their values as parsed. `row_path` is applied to each top-level value."""
    for location, value, is_whole_file in _read_values(path, known_columns, sheet):
        if row_path:
            rows = locate_rows(str(path) if is_whole_file else location, _select_rows(value, row_path, location))
        elif not is_whole_file or is_conversation_row(value):
            rows = iter([require_object(location, value)])
        elif (export_rows := find_export_rows(value)) is not None:
            rows = locate_rows(str(path), export_rows)
        else:
            rows = extract_objects(value, known_columns, path, location)
        yield from (row for row in rows if row[1])


def is_conversation_row(value: Any) -> bool:
    return isinstance(value, dict) and "messages" in value and parse_conversation(value["messages"]) is not None


def convert_object(location: str, row: Mapping[Any, Any], known_columns: Collection[str]) -> dict[str, str]:
    """Return the cells of `row` as strings, under their canonical column names."""
    try:
        names = _resolve_names(tuple(row), tuple(known_columns))
    except InputError as error:
        raise InputError(f"{location}{error}") from None
    return dict(zip(names, map(format_cell, row.values()), strict=True))


@lru_cache(maxsize=64)
def _resolve_names(names: tuple[object, ...], known_columns: tuple[str, ...]) -> list[str]:
    return resolve_column_names(names, known_columns, "")


def _read_values(path: Path, known_columns: Collection[str], sheet: str | None) -> Iterator[tuple[str, Any, bool]]:
    """Yield each top-level value with its location, and whether it is the whole of a JSON or YAML file."""
    suffix = path.suffix.lower()
    if suffix in (*JSON_LINES_SUFFIXES, ".json"):
        yield from read_json_values(path)
    elif suffix in YAML_SUFFIXES:
        from steadyscore.readers.yaml import YamlFile

        yield str(path), YamlFile(path).data, True
    elif suffix == ".eval":
        from steadyscore.readers.exports.eval_archive import read_eval_samples

        yield from ((location, sample, False) for location, sample in read_eval_samples(path))
    else:
        is_sheet = suffix in SHEET_SUFFIXES
        rows = read_sheet_rows(path, known_columns, sheet) if is_sheet else read_delimited_rows(path, known_columns)
        yield from ((row.location, row.cells, False) for row in rows)


def _select_rows(value: Any, row_path: str, location: str) -> list[Any]:
    rows = get_path(value, row_path)
    rows = parse_structure(rows) if isinstance(rows, str) else rows
    if isinstance(rows, list):
        return rows
    if isinstance(rows, dict) and rows and all(isinstance(row, dict) for row in rows.values()):
        return [{"id": key, **row} for key, row in rows.items()]
    problem = "matches nothing" if rows is MISSING else "is not a list of rows"
    parent_path = row_path.rpartition(".")[0] if rows is MISSING else row_path
    while (parent := get_path(value, parent_path)) is MISSING:
        parent_path = parent_path.rpartition(".")[0]
    keys = ", ".join(repr(str(key)[:40]) for key in list(parent)[:12]) if isinstance(parent, dict) else ""
    hint = f" The keys {f'under {parent_path}' if parent_path else 'at the top'} are {keys}." if keys else ""
    raise InputError(f"{location}: {format_option('rows', row_path)} {problem}.{hint}")
