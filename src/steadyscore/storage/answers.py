"""People's answers to criteria: `--answers FILE`, which is YAML by document id and then by criterion id."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import StrictBool, ValidationError

from steadyscore.core.base_model import StrictModel
from steadyscore.core.booleans import parse_boolean
from steadyscore.core.document import Answer, Document
from steadyscore.core.errors import InputError
from steadyscore.core.rubric import Rubric
from steadyscore.readers.yaml import YamlFile

_SYNTAX_HINT = "write `CRITERION: yes`, or `CRITERION: {answer: no, note: TEXT, hash: HASH}`"


class AnswerRecord(StrictModel):
    """One answer. A bare value is short for a record that has only `answer`."""

    answer: StrictBool | str
    """Yes, no or a label."""
    note: str | None = None
    hash: str | None = None
    blind: StrictBool = False
    """Given for a random sample, without sight of the judge's verdict."""

    def to_answer(self, rubric: Rubric | None) -> Answer:
        """Raise InputError if `rubric` has no such label. Without a rubric, any label is accepted."""
        label = str(self.answer).strip().lower().replace(" ", "_")
        holds = None if rubric and label in rubric.scale.points else parse_boolean(label)
        if rubric and holds is None and label not in (*rubric.scale.points, *rubric.inapplicable_labels):
            raise InputError(f"{self.answer!r} is not yes, no or a label: {_SYNTAX_HINT}")
        return Answer(label if holds is None else holds, self.note or "", self.hash or None, self.blind)


def parse_answer(value: Any, rubric: Rubric | None = None) -> Answer:
    """Convert `yes`, `no`, a label, or a mapping with the keys of `AnswerRecord`."""
    if isinstance(value, Answer):
        return value
    try:
        record = AnswerRecord.model_validate(value if isinstance(value, Mapping) else {"answer": value})
    except ValidationError:
        raise InputError(_SYNTAX_HINT) from None
    return record.to_answer(rubric)


def parse_answers(answers: Mapping[str, Any], rubric: Rubric | None) -> dict[str, Answer]:
    """Convert one document's `answers`, which are keyed by criterion id."""
    # An included metric has its own scale, and may have other criteria for each document.
    prefixes = tuple(f"{name}/" for name in rubric.include) if rubric else ()
    for name in answers:
        if rubric and not name.startswith(prefixes) and all(criterion.id != name for criterion in rubric.criteria):
            ids = [criterion.id for criterion in sorted(rubric.criteria, key=lambda criterion: not criterion.gate)]
            ids += [f"{prefix}ID" for prefix in prefixes]
            raise InputError(f"there is no criterion {name!r}: use an id such as {', '.join(ids[:3])}")
    return {name: parse_answer(value, None if name.startswith(prefixes) else rubric) for name, value in answers.items()}


def load_answers(path: Path, document_ids: Sequence[str], rubric: Rubric | None) -> dict[str, dict[str, Answer]]:
    """Return answers by document id and criterion id. Raise InputError for an answer that would be unused."""
    loaded: dict[str, dict[str, Answer]] = {}
    for _, document_id, answers in iter_answer_entries(path, document_ids, rubric):
        if answers:
            loaded.setdefault(document_id, {}).update(answers)
    return loaded


def iter_answer_entries(
    path: Path, document_ids: Sequence[str], rubric: Rubric | None
) -> Iterator[tuple[str, str, dict[str, Answer]]]:
    """Yield each top-level key of the file, the id of the document that it names, and its answers."""
    file = YamlFile(path)
    if file.data is None:  # every answer was undone
        return
    if not isinstance(file.data, dict):
        raise file.build_error("answers go under each document's name, as `cv.pdf: {work-rights: yes}`")
    ids_by_name = _index_ids(document_ids)
    for name, values in file.data.items():
        lookup_name = name if name in ids_by_name else name.replace("\\", "/").removeprefix("./")
        matches = sorted(ids_by_name.get(lookup_name, ()))
        if len(matches) != 1:
            problem = f"could be {' or '.join(matches[:2])}" if matches else "is not among the documents"
            example_id = (matches or document_ids)[0]
            raise file.build_error(f"{name!r} {problem}: use a document's id, such as {example_id}", [name])
        if not isinstance(values, dict):
            raise file.build_error(_SYNTAX_HINT, [name])
        answers = {}
        for criterion_id, value in values.items():
            try:
                answer = parse_answers({criterion_id: value}, rubric)[criterion_id]
            except InputError as error:
                raise file.build_error(str(error), [name, criterion_id]) from None
            answers[criterion_id] = replace(answer, hash=answer.hash or "")
        yield name, matches[0], answers


def _index_ids(document_ids: Sequence[str]) -> dict[str, set[str]]:
    """Map each id, and each file name in an id, to the ids that it can mean."""
    ids_by_name: dict[str, set[str]] = {}
    for document_id in document_ids:
        ids_by_name.setdefault(PurePosixPath(document_id).name, set()).add(document_id)
    return ids_by_name | {document_id: {document_id} for document_id in document_ids}


class AnsweredDocuments:
    """A view of `documents` in which each has its answers from the file at `path`."""

    def __init__(self, documents: Iterable[Document], path: Path, rubric: Rubric | None) -> None:
        document_ids = [document.id for document in documents]
        self._documents = documents
        self._document_count = len(document_ids)
        self._answers = load_answers(path, document_ids, rubric)

    def __len__(self) -> int:
        return self._document_count

    def __iter__(self) -> Iterator[Document]:
        return (replace(document, answers=self._answers.get(document.id, {})) for document in self._documents)
