"""Convert a grid of cells, from delimited text or a spreadsheet, to rows keyed by the header."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from steadyscore.core.errors import InputError
from steadyscore.readers.cells import Row, normalize_column_name, resolve_column_names

HEADER_SEARCH_ROWS = 30

_MAX_NAME_LENGTH = 200


class Record(NamedTuple):
    number: int
    """The line number in the file, or the row number in the sheet."""
    cells: list[str]
    """Empty for a blank line, and `[""]` for a line that holds one quoted empty cell."""

    @property
    def filled_count(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)

    def count_known_columns(self, known_columns: Collection[str]) -> int:
        names = {normalize_column_name(cell) for cell in self.cells if len(cell) < _MAX_NAME_LENGTH}
        return len(names.intersection(map(normalize_column_name, known_columns)))


def find_header(records: list[Record], known_columns: Collection[str]) -> Record:
    """Return the header among the first `records` of a table, or the widest record if none has a known column.

    A data row can contain "question" or "answer", so a later record wins only if the rows above look like a title.
    """
    filled_indexes = [index for index, record in enumerate(records) if record.filled_count]
    if not filled_indexes:
        return Record(0, [])
    header = records[filled_indexes[0]]
    max_width = header.filled_count
    for position, index in enumerate(filled_indexes[1:], 1):
        record = records[index]
        known_count = record.count_known_columns(known_columns)
        header_known_count = header.count_known_columns(known_columns)
        follows_blank = index - 1 not in filled_indexes
        starts_block = follows_blank and index + 1 in filled_indexes
        follows_title = position == 1 and not header_known_count and known_count == record.filled_count
        is_wider = record.filled_count > max_width
        if known_count > header_known_count and (is_wider or starts_block or follows_title):
            header = record
        elif known_count and is_wider and max_width == 1 and len(filled_indexes) > position + 1 and follows_blank:
            header = record  # under a title such as "Output"
        max_width = max(max_width, record.filled_count)
    return header if header.count_known_columns(known_columns) else max(records, key=lambda record: record.filled_count)


def build_rows(
    records: Iterable[Record], header: Record, known_columns: Collection[str], location: str
) -> Iterator[Row]:
    """Yield the rows of `records`, which follow `header`. `location` precedes a record's number in messages."""
    names = resolve_column_names(header.cells, known_columns, f"{location} {header.number}")
    while names and not names[-1]:
        names.pop()
    for number, cells in records:
        is_blank = not any(map(str.strip, cells)) and not (cells == [""] and len(names) == 1)
        if is_blank or (len(cells) > 1 and cells == header.cells):
            continue
        if len(cells) > len(names) and any(map(str.strip, cells[len(names) :])):
            cell_count = max(index for index, cell in enumerate(cells, 1) if cell.strip())
            raise InputError(
                f"{location} {number}: the header has {len(names)} cells and this row has {cell_count}. "
                "Name the extra column in the header, or put quotes around any cell that holds a separator."
            )
        if len(cells) == 1 and header.filled_count > 1:
            raise InputError(
                f"{location} {number}: the header has {len(names)} cells and this row has 1. "
                "Put quotes around any cell that holds a line break."
            )
        cells += [""] * (len(names) - len(cells))
        yield Row(f"{location} {number}", {name: cell for name, cell in zip(names, cells, strict=False) if name})
