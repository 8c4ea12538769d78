"""The input loader: texts, rows, `Document`s, files, directories, datasets and saved runs become documents."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from itertools import chain, groupby
from operator import length_hint
from os import PathLike
from pathlib import Path
from typing import Any, TypeIs

from steadyscore.api.common import TextOrFile, resolve_text
from steadyscore.api.options import InputOptions
from steadyscore.core.document import Document
from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.engine.inputs import open_inputs
from steadyscore.metrics.base import Metric
from steadyscore.readers.cells import format_cell
from steadyscore.readers.conversations import attach_conversation, parse_output_cell, require_conversation
from steadyscore.readers.datasets import DatasetOptions, build_document_from_row, is_dataset
from steadyscore.readers.documents import load_document
from steadyscore.storage.answers import AnsweredDocuments, parse_answers
from steadyscore.storage.runs import SavedDocument, SavedRun, is_saved_run
from steadyscore.storage.targets import Target, validate_outputs

type SingleInput = TextOrFile | Document
type Item = SingleInput | Mapping[str, Any]
type Items = Iterable[Item] | SavedRun

_BACKGROUND_OPTIONS = ("prompt", "instructions", "context", "reference")
_SINGLE_TEXT_OPTIONS = ("id", "messages", "criteria", "cells")
_DATASET_OPTIONS = ("columns", "sheet", "rows")


def is_collection(source: SingleInput | Items | None) -> TypeIs[Items]:
    is_message = isinstance(source, Mapping) or hasattr(source, "model_dump")
    return isinstance(source, Iterable) and not isinstance(source, str | bytes) and not is_message


def to_collection(source: Items | PathLike[str], *, repeatable: bool = False) -> Items:
    """Wrap a single path in a list. With `repeatable`, read an iterator into one."""
    if isinstance(source, PathLike):
        return [source]
    if not is_collection(source):
        raise InputError(f"Give a list of texts or rows, or a file as a Path, not one {type(source).__name__}.")
    return list(source) if repeatable and not isinstance(source, Sized) else source


def load_documents(
    source: SingleInput | Items | None,
    metric: Metric | None,
    options: InputOptions,
    *,
    outputs: Sequence[Target] = (),
    other_inputs: Iterable[object] = (),
) -> Iterable[Document]:
    """Return the documents of `source`. Unless it is an iterator, they are validated now and can be read repeatedly.

    The paths among `other_inputs`, such as the rubric, are skipped in a directory. No path in `outputs` may overwrite
    an input. If `metric` is None because it is yet to be drafted, call `attach_answers` afterwards.
    """
    values: Mapping[str, Any] = options
    is_many = is_collection(source)
    for name in _SINGLE_TEXT_OPTIONS if is_many else _DATASET_OPTIONS:
        if values.get(name):
            raise InputError(f"{format_option(name)} is for {'one text' if is_many else 'a list of documents'} only.")
    other_files = _select_paths([*other_inputs, *map(values.get, (*_BACKGROUND_OPTIONS, "criteria"))])
    if isinstance(answers := options.get("answers"), str | PathLike):
        other_files.append(Path(answers))
    documents: Iterable[Document]
    if is_collection(source):
        documents = _CollectionLoader(metric, options, outputs, other_files).load(source)
    else:
        validate_outputs(outputs, [*other_files, *_select_paths([source])])
        documents = [_validate_columns(_load_single(source, options), metric)]
    return attach_answers(documents, metric, options, by_document=is_many) if metric else documents


def attach_answers(
    documents: Iterable[Document], metric: Metric, options: InputOptions, *, by_document: bool
) -> Iterable[Document]:
    """`by_document` says that a mapping of answers has document ids as its keys, as an answers file always has."""
    if not (answers := options.get("answers")):
        return documents
    documents = documents if isinstance(documents, Sized) else list(documents)
    if not isinstance(answers, Mapping):
        return AnsweredDocuments(documents, Path(answers), metric.rubric)
    if not by_document:
        return [replace(document, answers=parse_answers(answers, metric.rubric)) for document in documents]
    ids = {document.id for document in documents}
    for name, value in answers.items():
        if name not in ids or not isinstance(value, Mapping):
            raise InputError(f"answers must map document ids to {{CRITERION: ANSWER}}; got {name!r}: {value!r}.")
    parsed = {name: parse_answers(value, metric.rubric) for name, value in answers.items()}
    return [replace(document, answers=parsed.get(document.id, document.answers)) for document in documents]


def _select_paths(values: Iterable[object]) -> list[Path]:
    return [Path(value) for value in values if isinstance(value, PathLike)]


def _validate_columns(document: Document, metric: Metric | None) -> Document:
    for column in metric.required_columns if metric else ():
        if not any(getattr(document, name, None) or name in document.columns for name in column.split("|")):
            assert metric
            raise InputError(f"{metric.name} needs {column.replace('|', ' or ')}.")
    return document


def _load_single(source: SingleInput | None, options: InputOptions) -> Document:
    """`id` and `criteria` replace those of a `Document`. The background options fill in what it lacks."""
    document = _load_conversation(source, options.get("messages"))
    values: Mapping[str, Any] = options
    row = {name: values[name] for name in ("id", "criteria", *_BACKGROUND_OPTIONS) if values.get(name) is not None}
    if row:
        row = {name: resolve_text(value) if isinstance(value, PathLike) else value for name, value in row.items()}
        parsed = build_document_from_row(row | {"text": ""}, 1)  # the text itself is not a cell, so it is never parsed
        document = replace(
            document.with_defaults({name: getattr(parsed, name) for name in _BACKGROUND_OPTIONS}),
            id=parsed.id if parsed.named else document.id,
            criteria=parsed.criteria or document.criteria,
            chunk_count=document.chunk_count if document.context.strip() else parsed.chunk_count,
        )
    if cells := options.get("cells"):
        document = replace(document, columns={**document.columns, **{name: str(cells[name]) for name in cells}})
    return document


def _load_conversation(source: SingleInput | None, messages: object) -> Document:
    """Return the document of `source`, which follows `messages` if there are any."""
    history = None if messages is None else require_conversation(format_cell(messages))
    if source is None:
        if not history:
            raise InputError(f"Give a text to score, or a conversation as {format_option('messages')}.")
        return attach_conversation(Document("text", ""), history, None)
    if not isinstance(source, str | PathLike | Document) and (output := parse_output_cell(format_cell(source))):
        return attach_conversation(Document("text", ""), history, output)
    document = source if isinstance(source, Document) else _read_single(source)
    if history and document.messages:
        raise InputError(f"The document has messages of its own: leave out {format_option('messages')}.")
    if not history or not document.text.strip():  # an empty output must not pass on the assistant's earlier turns
        return document
    return attach_conversation(document, history, None)


def _read_single(source: TextOrFile) -> Document:
    if not isinstance(source, PathLike):
        return Document("text", format_cell(resolve_text(source)))
    path = Path(source)
    if path.is_dir() or is_saved_run(path) or is_dataset(path):
        raise InputError(
            f"{path} holds several documents: give it in a list, as [path]. To score it as one text, give a str."
        )
    document = load_document(path)
    return replace(document, text=format_cell(document.text))


@dataclass(frozen=True)
class _Documents:
    """Each iteration reads the files among `parts` again, so memory does not grow with their size."""

    parts: Sequence[Iterable[Document]]

    def __len__(self) -> int:
        return sum(map(length_hint, self.parts))

    def __iter__(self) -> Iterator[Document]:
        return chain.from_iterable(self.parts)


@dataclass(frozen=True)
class _FileDocuments:
    documents: Iterable[Document]
    background: Mapping[str, str]
    id_prefix: str
    """For the rows that have no id, and would otherwise be numbered like the items around their dataset."""

    def __len__(self) -> int:
        return length_hint(self.documents)

    def __iter__(self) -> Iterator[Document]:
        for document in self.documents:
            if self.id_prefix and not document.named and not isinstance(document, SavedDocument):
                document = replace(document, id=self.id_prefix + document.id)
            yield document.with_defaults(self.background) if self.background else document


class _CollectionLoader:
    def __init__(
        self, metric: Metric | None, options: InputOptions, outputs: Sequence[Target], other_files: list[Path]
    ) -> None:
        values: Mapping[str, Any] = options
        self._metric, self._outputs, self._other_files = metric, outputs, other_files
        self._columns, self._sheet = options.get("columns"), options.get("sheet")
        self._rows = options.get("rows")
        self._background = {name: resolve_text(values[name]) for name in _BACKGROUND_OPTIONS if values.get(name)}
        required = metric.required_columns if metric else ()
        self._required_columns = [name for name in required if self._background.keys().isdisjoint(name.split("|"))]

    def load(self, items: Items) -> Iterable[Document]:
        if isinstance(items, SavedRun):
            items = [items.path]
        if hasattr(items, "columns"):  # iterating over it would yield its column names
            raise InputError(f"Give the rows of a {type(items).__name__} as a list of dicts.")
        if not isinstance(items, Sized):
            validate_outputs(self._outputs, self._other_files)
            return chain.from_iterable(self._open_parts(items, 0))
        validate_outputs(self._outputs, [*self._other_files, *_select_paths(items)])
        return _Documents(list(self._open_parts(items, len(items))))

    def _open_parts(self, items: Iterable[Item], item_count: int) -> Iterator[Iterable[Document]]:
        """Consecutive paths are opened together. `item_count` is 0 for an iterator, which is consumed lazily."""
        for is_path, group in groupby(enumerate(items, 1), lambda pair: isinstance(pair[1], PathLike)):
            if is_path:
                paths = _select_paths(item for _, item in group)
                if not item_count:
                    validate_outputs(self._outputs, paths)
                yield self._open_paths(paths, is_whole_input=len(paths) == item_count)
            else:
                documents = (self._convert_item(item, number) for number, item in group)
                yield list(documents) if item_count else documents

    def _convert_item(self, item: Item, number: int) -> Document:
        if self._rows:
            raise InputError(f"{format_option('rows')} is for files only, and item {number} is not a Path.")
        if isinstance(item, Mapping):
            item = build_document_from_row(item, number, self._columns, self._required_columns)
        elif not isinstance(item, Document):
            item = build_document_from_row(
                {"text": item if hasattr(item, "model_dump") else resolve_text(item)}, number
            )
        return _validate_columns(item.with_defaults(self._background), self._metric)

    def _open_paths(self, paths: list[Path], *, is_whole_input: bool) -> Iterable[Document]:
        """An unreadable file is an error if it is the whole input, and otherwise an undecided document."""
        path, is_alone_among_items = paths[0], len(paths) == 1 and not is_whole_input
        try:
            inputs = open_inputs(
                paths,
                columns=self._columns,
                sheet=self._sheet,
                rows=self._rows,
                required_columns=self._required_columns,
                excluded_paths=self._other_files,
            )
        except InputError as error:
            options = DatasetOptions(self._columns, rows=self._rows)
            is_document = path.is_file() and not is_saved_run(path) and not is_dataset(path, options)
            if is_alone_among_items and is_document and not self._required_columns:
                return [Document(path.as_posix(), "", error=str(error))]
            raise
        needs_prefix = len(inputs.files) == 1 and not is_whole_input  # `open_inputs` adds one among several files
        return _FileDocuments(inputs, self._background, f"{inputs.files[0].as_posix()}:" if needs_prefix else "")
