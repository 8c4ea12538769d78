"""Convert the rows of an export to document fields, by its format's paths and the user's."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from steadyscore.core.sanitizing import sanitize_text
from steadyscore.readers.cell_values import parse_structure
from steadyscore.readers.cells import format_cell, normalize_column_name
from steadyscore.readers.columns import COLUMN_ALIASES, ColumnMapping, get_known_columns
from steadyscore.readers.exports.formats import ExportFormat
from steadyscore.readers.fields import Fields
from steadyscore.readers.row_lists import LocatedObjects
from steadyscore.readers.value_paths import MISSING, find_value, get_path

_FIELD_NAMES = frozenset(map(normalize_column_name, get_known_columns(())))


def convert_export(export: ExportFormat, rows: LocatedObjects, mapping: ColumnMapping) -> Iterator[Fields]:
    """Yield the fields of each row. The second row with an id gets `#2` after it, and so on."""
    paths = {name: export.fields.get(name, (name, *aliases)) for name, aliases in COLUMN_ALIASES.items()}
    paths["messages"] = () if "text" in dict(mapping) else export.fields.get("messages", ())
    paths |= {name: (path,) if path else () for name, path in mapping}
    id_counts = Counter[str]()
    for location, row in export.prepare(rows):
        columns = _collect_columns(export, row)
        source = columns | row
        values = {name: format_cell(find_value(source, *field_paths)) for name, field_paths in paths.items()}
        if values["messages"] and "messages" not in dict(mapping):  # the conversation includes the input and output
            values |= {name: "" for name in ("text", "prompt") if name not in dict(mapping)}
        if row_id := values["id"]:
            id_counts[row_id] += 1
            if "id" in dict(mapping):
                columns["case"] = row_id
            if id_counts[row_id] > 1:
                values["id"] = f"{row_id}#{id_counts[row_id]}"
        error = None
        if cause := find_value(row, *export.fields.get("error", ())):
            error = f"{export.name} recorded an error: {sanitize_text(format_cell(cause), 300)}"
        elif not (values["text"].strip() or values["messages"]):
            error = f"{export.name} recorded no output."
        names = [
            *(name for name in row if name != "derived"),
            *(name for name, value in values.items() if value),
            *columns,
            *(path for _, path in mapping if path and get_path(source, path) is not MISSING),
        ]
        calls = find_value(row, *export.fields.get("calls", ())) or []
        note = find_value(row, *export.fields.get("note", ()))
        yield Fields(location, values, columns, names, error=error, calls=calls, notes=(note,) if note else ())


def _collect_columns(export: ExportFormat, row: dict[str, Any]) -> dict[str, str]:
    columns = {}
    for path in export.metadata:
        value = get_path(row, path)
        value = parse_structure(value) if isinstance(value, str) else value
        for name, item in value.items() if isinstance(value, dict) else ():
            if isinstance(item, str | int | float) and (path or normalize_column_name(name) not in _FIELD_NAMES):
                columns[format_cell(name)] = format_cell(item)
    named = {name: format_cell(find_value(row, *paths)) for name, paths in export.columns.items()}
    return columns | {name: cell for name, cell in named.items() if cell}
