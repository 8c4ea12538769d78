"""Detect, validate and read datasets: tables whose rows are documents."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from steadyscore.core.document import Document
from steadyscore.core.errors import InputError
from steadyscore.readers.cells import Row, format_cell, normalize_column_name
from steadyscore.readers.columns import (
    ColumnMapping,
    describe_missing_column,
    get_candidate_columns,
    get_known_columns,
    parse_column_mapping,
    reject_misspelled_columns,
    resolve_source_columns,
)
from steadyscore.readers.delimited import is_tab_separated
from steadyscore.readers.exports.formats import EXPORT_KEYS, find_export_rows, identify_format
from steadyscore.readers.exports.rows import convert_export
from steadyscore.readers.fields import Fields, build_document
from steadyscore.readers.messages import parse_conversation
from steadyscore.readers.resume import has_resume_keys
from steadyscore.readers.row_lists import find_row_lists, has_top_level_text
from steadyscore.readers.tables import TABLE_SUFFIXES, YAML_SUFFIXES, convert_object, is_conversation_row, read_objects
from steadyscore.readers.text import open_text, read_text
from steadyscore.readers.value_paths import MISSING, get_path, is_path

_MAPPING_KEY = re.compile(r"""(?:["']([^"'\\\n]{1,100})["']|(?<![^\s{,])(\w[\w-]{0,100}))\s*:""")
_JSON_ROWS_AT_START = re.compile(r"\s*\[\s*[{\]]|\s*\{.*\}[ \t]*\n\s*\{")
_YAML_ROWS_AT_START = re.compile(r"(?:\s|#.*|---)*+- +[\w\"' -]+:\s")
_NESTED_ROWS = re.compile(r'(?:^|"\s*:\s*)\[\s*\{|^ *- +\S+:', re.MULTILINE)
_HEAD_CHARACTERS = 1 << 20


@dataclass(frozen=True, slots=True)
class DatasetOptions:
    columns: Mapping[str, str] | None = None
    """The column or path of each document field."""
    required_columns: Collection[str] = ()
    """The required columns other than the text; `prompt|instructions` accepts either one."""
    sheet: str | None = None
    rows: str | None = None
    """The path of the list of rows."""


def is_dataset(path: Path, options: DatasetOptions | None = None, *, in_directory: bool = False) -> bool:
    """Whether `path` holds rows. JSON, YAML and text may instead be one document, such as a CV or a model output."""
    suffix, options = path.suffix.lower(), options or DatasetOptions()
    if suffix not in (".json", *YAML_SUFFIXES, ".txt"):
        return suffix in TABLE_SUFFIXES
    try:
        with open_text(path) as stream:
            head = stream.read(_HEAD_CHARACTERS)
    except InputError:
        return False  # reading it as a document reports the cause
    mapping = parse_column_mapping(options.columns)
    text_columns = [*get_candidate_columns("text", mapping), *get_candidate_columns("messages", mapping)]
    if suffix == ".txt":
        return "\t" in head and is_tab_separated(head, text_columns)
    if options.rows or any(is_path(name) for _, name in mapping):
        return True  # so that a path that matches nothing is an error
    keys = {normalize_column_name(quoted or bare) for quoted, bare in _MAPPING_KEY.findall(head)}
    has_text = not keys.isdisjoint(map(normalize_column_name, text_columns))
    if (_JSON_ROWS_AT_START if suffix == ".json" else _YAML_ROWS_AT_START).match(head):
        first_row = _parse_first_element(head)
        if not mapping and _opens_conversation(first_row):
            return False  # the file is one conversation
        return has_text or not in_directory or identify_format(first_row) is not None
    may_have_rows = has_text or not keys.isdisjoint(EXPORT_KEYS)
    return may_have_rows and not has_resume_keys(head) and _contains_rows(path, head, text_columns)


def _opens_conversation(row: Any) -> bool:
    """A row such as {"role": "user", "content": ..., "output": ...} belongs to a dataset."""
    if not isinstance(row, dict) or not parse_conversation([row]):
        return False
    return "type" in row or row.keys().isdisjoint(get_candidate_columns("text", ()))


def _parse_first_element(head: str) -> Any:
    with suppress(ValueError, RecursionError):
        if head.lstrip().startswith("["):
            return json.JSONDecoder(strict=False).raw_decode(head[head.find("{") :])[0]
    return None


def _contains_rows(path: Path, head: str, text_columns: list[str]) -> bool:
    from steadyscore.readers.yaml import YamlFile

    try:
        value = json.loads(read_text(path), strict=False) if path.suffix.lower() == ".json" else YamlFile(path).data
    except ValueError, RecursionError:
        return _NESTED_ROWS.search(head) is not None  # report an invalid dataset; do not score it as one document
    if find_export_rows(value) is not None or is_conversation_row(value):
        return True
    if has_top_level_text(value, text_columns) or parse_conversation(value):
        return False
    return bool(find_row_lists(value, text_columns))


def read_dataset(path: Path, options: DatasetOptions, *, id_prefix: str = "") -> Iterator[Document]:
    """Stream a dataset's rows as documents. A row without an id gets `id_prefix` and its row number."""
    for number, fields in enumerate(_read_fields(path, options), 1):
        yield build_document(fields, f"{id_prefix}{number}")


def validate_dataset(path: Path, options: DatasetOptions) -> int:
    """Read the whole dataset, so that errors are raised before any judge request, and return its row count."""
    mapping = parse_column_mapping(options.columns)
    row_count, has_messages = 0, False
    seen_names: dict[str, None] = {}
    for fields in _read_fields(path, options):
        seen_names.update(dict.fromkeys(fields.names))
        has_messages |= bool(build_document(fields, "").messages)
        row_count += 1
    if not row_count:
        raise InputError(f"{path} has no rows.")
    unmet = [each for each in options.required_columns if not (has_messages and "messages" in each.split("|"))]
    for requirement in (*(field for field, name in mapping if name), *unmet):
        names = requirement.split("|")
        if not any(name in seen_names for field in names for name in get_candidate_columns(field, mapping)):
            raise InputError(f"{path}: {describe_missing_column(names, seen_names, mapping)}")
    return row_count


def build_document_from_row(
    row: Mapping[Any, Any],
    number: int,
    columns: Mapping[str, str] | None = None,
    required_columns: Collection[str] = (),
) -> Document:
    """Convert a mapping of column names to values to a document, by the rules for a row of a file."""
    mapping = parse_column_mapping(columns)
    fields = _select_fields(f"Row {number}", row, mapping, tuple(required_columns))
    for field, name in mapping:
        if name and name not in fields.names:
            raise InputError(f"{fields.location}: {describe_missing_column([field], fields.names, mapping)}")
    return build_document(fields, str(number))


def _read_fields(path: Path, options: DatasetOptions) -> Iterator[Fields]:
    mapping, required_columns = parse_column_mapping(options.columns), tuple(options.required_columns)
    objects = read_objects(path, (*get_known_columns(mapping), *required_columns), options.sheet, options.rows)
    if not (first := next(objects, None)):
        return
    objects = chain([first], objects)
    if export := identify_format(first[1]):
        yield from convert_export(export, objects, mapping)
    else:
        yield from (_select_fields(location, row, mapping, required_columns) for location, row in objects)


def _select_fields(
    location: str, row: Mapping[Any, Any], mapping: ColumnMapping, required_columns: tuple[str, ...]
) -> Fields:
    cells = convert_object(location, row, (*get_known_columns(mapping), *required_columns))
    names, error = list(cells), None
    reject_misspelled_columns(Row(location, cells), mapping, required_columns)
    for field, path in mapping:
        if is_path(path) and path not in cells:
            value = get_path(row, path)
            cells[path] = "" if value is MISSING else format_cell(value)
            if value is not MISSING:
                names.append(path)
            elif field in ("text", "messages"):
                error = f"The row has no value at {path}."
    try:
        sources = resolve_source_columns(tuple(cells), mapping)
    except InputError as cause:
        raise InputError(f"{location}: {cause}") from None
    columns, values = dict(cells), dict.fromkeys(sources, "")
    for field, candidates in sources.items():
        if candidates:
            name = next((name for name in candidates if cells[name] not in ("", "[]")), candidates[0])
            values[field] = cells[name]
            columns.pop(name, None)
    return Fields(location, values, columns, names, has_text_column=bool(sources["text"]), error=error)
