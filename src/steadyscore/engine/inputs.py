"""Combine the files, directories and datasets to score into one stream of documents."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from steadyscore.core.document import Document
from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.readers.cells import format_cell
from steadyscore.readers.datasets import (
    DatasetOptions,
    build_document_from_row,
    is_dataset,
    read_dataset,
    validate_dataset,
)
from steadyscore.readers.documents import load_document
from steadyscore.readers.standard_input import STANDARD_INPUT, spool_standard_input
from steadyscore.storage.outputs import identify_output
from steadyscore.storage.runs import SavedRun, is_saved_run, read_run

__all__ = ["Inputs", "build_document_from_row", "open_inputs"]

_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx", "__pycache__")


@dataclass(frozen=True, slots=True)
class _Source:
    path: Path
    row_count: int = 0
    """Zero unless the file is a dataset or a saved run."""
    document: Document | None = None
    """Set if `open_inputs` has already read the file, or failed to read it."""
    run: SavedRun | None = None


@dataclass(frozen=True, slots=True)
class Inputs:
    """Documents in input order. Each iteration rereads the files, so memory does not grow with the document count."""

    _sources: Sequence[_Source]
    _options: DatasetOptions

    @property
    def files(self) -> list[Path]:
        """The paths of all input files, which no output may overwrite."""
        return [source.path for source in self._sources]

    def __len__(self) -> int:
        return sum(source.row_count or 1 for source in self._sources)

    def __iter__(self) -> Iterator[Document]:
        for source in self._sources:
            if source.run is not None:
                yield from source.run.iter_documents()
            elif source.row_count:
                prefix = f"{_get_document_id(source.path)}:" if len(self._sources) > 1 else ""
                yield from read_dataset(source.path, self._options, id_prefix=prefix)
            else:
                try:
                    document = source.document or _load_nonempty_document(source.path)
                except InputError as error:
                    document = _build_error_document(source.path, error)
                yield document


def open_inputs(
    paths: Sequence[Path],
    *,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    rows: str | None = None,
    required_columns: Collection[str] = (),
    excluded_paths: Iterable[Path] = (),
) -> Inputs:
    """Validate the files, directories and datasets in `paths`, and return their documents.

    The path `-` is standard input. `DatasetOptions` describes `columns`, `sheet`, `rows` and `required_columns`.
    `excluded_paths` lists files with another role, such as the job advert, which are skipped inside a directory.
    """
    if not paths:
        raise InputError("Nothing to score. Give a file, a directory or a dataset.")
    sources: list[_Source] = []
    excluded_files = {path.resolve() for path in excluded_paths}
    options = DatasetOptions(columns, required_columns, sheet, rows)
    for path in paths:
        if path == STANDARD_INPUT:
            path = spool_standard_input()
        if path.is_dir():
            files = (
                file
                for file in _walk_directory(path, {path.resolve()})
                if Path(os.path.realpath(file)) not in excluded_files
            )
            directory_sources = [source for file in files if (source := _open_directory_entry(file, options))]
            if not directory_sources:
                raise InputError(f"The directory {path} has no files to score.")
            sources += directory_sources
        elif not path.exists():
            raise InputError(f"{path} does not exist.")
        elif is_saved_run(path):
            if rows:
                raise InputError(f"{path} is a saved run, so {format_option('rows', rows)} matches nothing.")
            run = read_run(path)
            if not (row_count := sum(1 for _ in run)):
                raise InputError(f"{path} has no rows.")
            sources.append(_Source(path, row_count, run=run))
        elif kind := identify_output(path):
            raise InputError(f"{path} is a {kind} that steadyscore wrote, not a document: leave it out.")
        elif is_dataset(path, options):
            sources.append(_Source(path, validate_dataset(path, options)))
        elif rows:
            raise InputError(f"{path} is one document, so {format_option('rows', rows)} matches nothing.")
        else:
            sources.append(_Source(path, document=_load_nonempty_document(path) if len(paths) == 1 else None))
    for source in sources:
        if required_columns and not source.row_count:
            expected = " and ".join(column.replace("|", " or ") for column in required_columns)
            cause = source.document and source.document.error
            raise InputError(
                cause or f"{source.path} is one document, and this needs a dataset with {expected} columns."
            )
    return Inputs(sources, options)


def _walk_directory(directory: Path, visited: set[Path]) -> Iterator[Path]:
    try:
        entries = sorted(directory.iterdir(), key=lambda entry: entry.name)
    except OSError as error:
        raise InputError(f"The directory {directory} cannot be read: {error.strerror}.") from None
    for entry in entries:
        if entry.name.startswith((".", "~$")) or entry.name.lower() in _SYSTEM_FILES:
            continue
        if not entry.is_dir():
            yield entry
        elif entry.resolve() not in visited:
            visited.add(entry.resolve())
            yield from _walk_directory(entry, visited)


def _open_directory_entry(path: Path, options: DatasetOptions) -> _Source | None:
    """Open a file that was found in a directory. An error becomes that document's result, and does not stop the run."""
    try:
        if not path.is_file():
            raise InputError(f"{path} is a broken link or not a regular file.")
        if identify_output(path):
            return None
        is_table = is_dataset(path, options, in_directory=True)
        return _Source(path, validate_dataset(path, options) if is_table else 0)
    except InputError as error:
        return _Source(path, document=_build_error_document(path, error))


def _get_document_id(path: Path) -> str:
    return format_cell(path.as_posix())


def _load_nonempty_document(path: Path) -> Document:
    document = load_document(path)
    if not (document.text.strip() or document.messages):
        raise InputError(f"{path} has no visible text." if document.notes else f"{path} is empty.")
    return document


def _build_error_document(path: Path, error: InputError) -> Document:
    return Document(_get_document_id(path), "", error=format_cell(str(error)))
