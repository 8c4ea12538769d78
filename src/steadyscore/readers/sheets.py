"""Read the rows of a spreadsheet."""

import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.readers.cells import Row, format_cell
from steadyscore.readers.grid import HEADER_SEARCH_ROWS, Record, build_rows, find_header
from steadyscore.readers.text import open_binary, validate_unpacked_size

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MAX_WORKBOOK_BYTES = 1_000_000_000
MAX_EMPTY_CELLS = 2_000_000

_MIN_DENSITY = 0.05
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,7})"[^<>]*+(?<!/)>(?!</)')
_CHUNK_BYTES = 1 << 22


def read_sheet_rows(path: Path, known_columns: Collection[str], sheet_name: str | None) -> Iterator[Row]:
    heads = {
        sheet: list(islice(_read_records(sheet), HEADER_SEARCH_ROWS))
        for sheet in _load_sheets(path, sheet_name)
        if sheet.height
    }
    headers = {sheet: find_header(head, known_columns) for sheet, head in heads.items()}
    # This excludes sheets of notes, which have one column or one row.
    data_sheets = [
        sheet
        for sheet, header in headers.items()
        if (header.filled_count > 1 or header.count_known_columns(known_columns))
        and sheet.total_height >= header.number
    ]
    if len(data_sheets) > 1:
        names = ", ".join(repr(sheet.name) for sheet in data_sheets)
        raise InputError(
            f"{path} has rows on several sheets ({names}). "
            f"Choose a dataset's sheet with {format_option('sheet', 'NAME')}, or hide the others."
        )
    for sheet in (data_sheets or list(headers))[:1]:
        records = islice(_read_records(sheet), headers[sheet].number, None)
        yield from build_rows(records, headers[sheet], known_columns, f"{path}, row")


def _load_sheets(path: Path, sheet_name: str | None) -> list[CalamineSheet]:
    """Return the named sheet, or else every visible one."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        with open_binary(path) as stream:
            if zipfile.is_zipfile(stream):
                validate_unpacked_size(stream, path, MAX_WORKBOOK_BYTES)
                _reject_stray_cells(stream, path)
            stream.seek(0)
            workbook = CalamineWorkbook.from_filelike(stream)
        sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if sheet_name is None:
            names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        elif not (names := [sheet.name for sheet in sheets if sheet.name.casefold() == sheet_name.casefold()]):
            available_names = ", ".join(repr(sheet.name) for sheet in sheets)
            raise InputError(f"{path} has no sheet {sheet_name!r}, only {available_names}.")
        return [workbook.get_sheet_by_name(name, load_merged_cells=path.suffix.lower() != ".ods") for name in names]
    except CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError:
        raise InputError(f"{path} is damaged, too large, locked by a password, or not a spreadsheet.") from None


def _reject_stray_cells(stream: io.BufferedReader, path: Path) -> None:
    """Calamine allocates every cell up to the last filled one, so a stray cell far below the data takes gigabytes."""
    with zipfile.ZipFile(stream) as archive:
        for name in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                continue
            filled_count, last_row, letters = 0, 1, {b"A"}
            with archive.open(name) as member:
                # A reference that spans two chunks is missed, which is negligible at these cell counts.
                while chunk := member.read(_CHUNK_BYTES):
                    if cells := _FILLED_CELL.findall(chunk):
                        filled_count, last_row = filled_count + len(cells), int(cells[-1][1])
                        letters.update(column for column, _ in cells)
            last_column = max(letters, key=lambda column: (len(column), column))
            area = last_row * _parse_column_letters(last_column)
            if area - filled_count > MAX_EMPTY_CELLS and filled_count < _MIN_DENSITY * area:
                raise InputError(
                    f"{path} has a sheet with {filled_count:,} filled cells that reaches column {last_column.decode()} "
                    f"and row {last_row:,}. Delete the stray cell far from the data, or save the sheet as CSV."
                )


def _parse_column_letters(letters: bytes) -> int:
    """Return the 1-based number of a column: 1 for A, 27 for AA."""
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def _read_records(sheet: CalamineSheet) -> Iterator[Record]:
    """Yield a sheet's rows. A cell that is merged over several rows, such as a shared prompt, is repeated in each."""
    first_column = sheet.start[1] if sheet.start else 0
    continuation_cells = {
        (row + 1, column - first_column)
        for (top, column), (bottom, _) in sheet.merged_cell_ranges or ()
        for row in range(top + 1, min(bottom, sheet.total_height) + 1)
    }
    previous_cells: list[str] = []
    for number, values in enumerate(sheet.iter_rows(), 1):
        if values.count("") == len(values):
            previous_cells = previous_cells or [""] * len(values)
            yield Record(number, [])
            continue
        # A spreadsheet stores every number as a float.
        cells = [
            format_cell(int(value) if isinstance(value, float) and value.is_integer() else value) for value in values
        ]
        if continuation_cells:
            cells = [
                previous_cells[index] if (number, index) in continuation_cells else cell
                for index, cell in enumerate(cells)
            ]
        previous_cells = cells
        yield Record(number, cells)
