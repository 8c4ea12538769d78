"""People's answers in a baseline. One that has no hash is bound to the text with which it was first recorded."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from steadyscore.core.answers import compute_answer_hash
from steadyscore.core.document import Answer, Document
from steadyscore.core.result import Case, Result
from steadyscore.core.scale import NOT_STATED
from steadyscore.engine.findings import resolve_known_findings
from steadyscore.storage.baseline_records import AnswerBinding, DocumentRecord, redact_id
from steadyscore.storage.cache import compute_hash

_UNKNOWN_HASH = "unknown"


def apply_bindings(document: Document, bindings: Mapping[str, AnswerBinding]) -> Document:
    """Return `document` with the recorded hash on each answer that has none and was not edited since."""
    answers = dict(document.answers)
    for name, answer in document.answers.items():
        binding = bindings.get(redact_id(name))
        if binding and not answer.hash and binding.answer == _hash_answer(answer):
            answers[name] = replace(answer, hash=binding.hash)
    return replace(document, answers=answers) if answers else document


def collect_bindings(document: Document, prepared: Case | Result) -> dict[str, AnswerBinding]:
    """Return the bindings to record. `document` has its answers as `apply_bindings` left them."""
    hashes = {name: answer.hash for name, answer in document.answers.items() if answer.hash}
    for prefix, case in _iter_cases(prepared):
        answered = (criterion for criterion in case.rubric.criteria if criterion.id in case.document.answers)
        hashes |= {prefix + criterion.id: compute_answer_hash(case.document, criterion) for criterion in answered}
    return {
        redact_id(name): AnswerBinding(_hash_answer(document.answers[name]), hashes[name]) for name in sorted(hashes)
    }


def infer_bindings(document: Document, prepared: Case | Result, before: DocumentRecord) -> dict[str, AnswerBinding]:
    """Return bindings for a row that changed since a record that has answers but no bindings for them."""
    if not document.answers or before.answers or not isinstance(prepared, Case):
        return {}
    return {
        redact_id(name): AnswerBinding(_hash_answer(document.answers[name]), _UNKNOWN_HASH)
        for name, finding in resolve_known_findings(prepared).items()
        if name in document.answers and not finding.criterion.check and finding.label != NOT_STATED
        if (criterion_record := before.get_criterion(name))
        and criterion_record.label == finding.label
        and not (criterion_record.votes or criterion_record.condition)
    }


def find_stale_answers(prepared: Case | Result, document: Document) -> set[str]:
    """Return the ids of the answers of `document` that were dropped when it was prepared."""
    return {
        prefix + criterion.id
        for prefix, case in _iter_cases(prepared)
        for criterion in case.rubric.criteria
        if prefix + criterion.id in document.answers and criterion.id not in case.document.answers
    }


def _iter_cases(prepared: Case | Result) -> Iterator[tuple[str, Case]]:
    if isinstance(prepared, Case):
        yield "", prepared
        yield from ((f"{name}/", part) for name, part in prepared.included.items() if isinstance(part, Case))


def _hash_answer(answer: Answer) -> str:
    return compute_hash(answer.label, answer.note).hex()[:12]
