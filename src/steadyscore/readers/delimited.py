"""Stream the rows of a CSV or TSV file."""

import csv
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Literal, TextIO

from steadyscore.core.errors import InputError
from steadyscore.readers.cells import MAX_ROW_BYTES, Row, build_row_size_error
from steadyscore.readers.grid import HEADER_SEARCH_ROWS, Record, build_rows, find_header
from steadyscore.readers.text import open_text, reject_code_fence

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"
_HEAD_CHARACTERS = 1 << 20

type _Quoting = Literal[3, 5]
"""`csv.QUOTE_NONE`, or `csv.QUOTE_NOTNULL`, which distinguishes a quoted empty cell from a blank line."""


class _QuotingError(InputError):
    pass


def read_delimited_rows(path: Path, known_columns: Collection[str]) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))
    with open_text(path) as stream:
        head = stream.read(_HEAD_CHARACTERS)
        reject_code_fence(head, path)
        delimiter, header = _choose_delimiter(head, known_columns)
        # A one-column file has nothing to separate, so its commas are part of the text.
        delimiter = delimiter if len(header.cells) > 1 else _NO_DELIMITER
        quoting: _Quoting = csv.QUOTE_NOTNULL
        if delimiter == "\t":
            # Spreadsheets quote TSV cells, but most other programs write quotation marks unescaped.
            try:
                deque(_read_records(stream, path, delimiter, quoting, header.number), maxlen=0)
            except _QuotingError:
                quoting = csv.QUOTE_NONE
        records = _read_records(stream, path, delimiter, quoting, header.number)
        yield from build_rows(records, header, known_columns, f"{path}, line")


def is_tab_separated(head: str, text_columns: Collection[str]) -> bool:
    """Whether `head` starts a tab-separated table with one of `text_columns`, as in Excel's "Unicode Text"."""
    records = [record for record in _parse_head(head, "\t") if record.filled_count]
    header = find_header(records, text_columns)
    widths = {len(record.cells) for record in records if record.number > header.number}
    return header.filled_count > 1 and header.count_known_columns(text_columns) > 0 and widths == {len(header.cells)}


def _choose_delimiter(head: str, known_columns: Collection[str]) -> tuple[str, Record]:
    """Return the delimiter and its header. The earliest header wins, because a later cell can contain any delimiter."""

    def rank_choice(choice: tuple[str, Record]) -> tuple[int, ...]:
        header = choice[1]
        known_count = header.count_known_columns(known_columns)
        is_table = known_count > 0 and header.filled_count > 1
        return is_table, -header.number if is_table else 0, known_count, header.filled_count

    choices = ((delimiter, find_header(_parse_head(head, delimiter), known_columns)) for delimiter in _DELIMITERS)
    return max(choices, key=rank_choice)


def _parse_head(head: str, delimiter: str) -> list[Record]:
    lines = [f"{line}\n" for line in head.split("\n", HEADER_SEARCH_ROWS)[:HEADER_SEARCH_ROWS]]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    records: list[Record] = []
    with suppress(csv.Error):
        records.extend(Record(reader.line_num, cells) for cells in reader)
    return records


def _read_records(
    stream: TextIO, path: Path, delimiter: str, quoting: _Quoting, skipped_line_count: int
) -> Iterator[Record]:
    line_number, row_bytes = skipped_line_count + 1, 0

    def read_lines() -> Iterator[str]:
        """Raise at MAX_ROW_BYTES, so that an oversized row is never held in memory."""
        nonlocal row_bytes
        while line := stream.readline(MAX_ROW_BYTES + 1 - row_bytes):
            row_bytes += len(line) if line.isascii() else len(line.encode(errors="replace"))
            if row_bytes > MAX_ROW_BYTES:
                raise build_row_size_error(f"{path}, line {line_number}")
            yield line

    stream.seek(0)
    lines = islice(read_lines(), skipped_line_count, None)
    reader = csv.reader(lines, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield Record(line_number, [cell or "" for cell in cells] if any(cells) or cells == [""] else [])
            line_number, row_bytes = skipped_line_count + reader.line_num + 1, 0
    except csv.Error as error:
        raise _QuotingError(
            f"{path}, line {line_number}: a quoted cell is broken ({error}). Close it, and double any quote inside it."
        ) from None
