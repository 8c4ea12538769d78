"""Converts a result to its baseline record, and a record back to a result."""

import json
from collections.abc import Collection
from dataclasses import replace

from steadyscore.core.conditions import find_pending, merge_findings, split_findings
from steadyscore.core.document import Document
from steadyscore.core.inclusion import compute_result
from steadyscore.core.result import Case, Finding, Result
from steadyscore.core.rubric import Criterion
from steadyscore.core.totals import get_grade
from steadyscore.core.turns import serialize_turns
from steadyscore.engine.findings import resolve_known_findings
from steadyscore.metrics.base import Metric
from steadyscore.metrics.faithfulness import Faithfulness
from steadyscore.storage.baseline_records import CriterionRecord, DocumentRecord, redact_id
from steadyscore.storage.cache import compute_hash

BY_BASELINE = "baseline"


def build_record(result: Result, content_hash: str, metric: Metric) -> DocumentRecord:
    criteria = {(f.id if metric.rubric else redact_id(f.id)): _build_criterion_record(f) for f in result.criteria}
    included = {name: build_record(part, content_hash, metric.included[name]) for name, part in result.included.items()}
    test_hash = _compute_test_hash(result.case, metric)
    return DocumentRecord(
        content_hash, result.outcome, result.low, result.high, result.merit, criteria, included, test=test_hash
    )


def restore_result(record: DocumentRecord, case: Case | Result) -> Result | None:
    """Return the recorded result with its findings and quotes, or None if `case` no longer has those criteria."""
    if isinstance(case, Result):  # if there was nothing to judge then either, this has the reason
        return case if not record.criteria and not record.included and case.outcome == record.outcome else None
    if record.included.keys() != case.included.keys() or (findings := _restore_findings(record, case)) is None:
        return None
    included = {name: restore_result(record.included[name], part) for name, part in case.included.items()}
    restored = {name: result for name, result in included.items() if result}
    return compute_result(case, findings, restored) if len(restored) == len(included) else None


def restore_outcome(record: DocumentRecord, document: Document) -> Result:
    """Return the recorded outcome and bounds as a result with no findings."""
    score = record.low if record.low == record.high and record.outcome != "undecided" else None
    grade = None if score is None else get_grade(score)
    reason = f"Recorded as {record.outcome} in the baseline."
    return Result(
        document.id, record.outcome, score, record.low, record.high, record.merit, grade, reason, document=document
    )


def compute_content_hash(document: Document, case: Case | None, stale_answers: Collection[str] = ()) -> str:
    """Return a hash of all in a row that can change its result. Other cells, such as a timestamp, are ignored."""
    answers = sorted((name, answer.label) for name, answer in document.answers.items() if name not in stale_answers)
    signals = [reading.value for reading in case.lock.readings] if case and case.lock else None
    texts = (document.text, document.prompt, document.instructions, document.context)
    extras = (
        (document.reference, *serialize_turns(document.messages)) if document.reference or document.messages else ()
    )
    normalized = (text.replace("\r\n", "\n") for text in (*texts, *extras))
    return compute_hash(*normalized, document.criteria, answers, signals).hex()


def _compute_test_hash(case: Case | None, metric: Metric) -> str | None:
    """A fixed rubric is stored once, and claims are the output under test: they change with it."""
    if case is None or metric.rubric or metric.name == Faithfulness.name:
        return None
    criteria = (each.model_dump(mode="json", exclude_defaults=True, exclude={"id"}) for each in case.rubric.criteria)
    return compute_hash(sorted(json.dumps(each, sort_keys=True) for each in criteria)).hex()[:16]


def _build_criterion_record(finding: Finding) -> CriterionRecord:
    votes, passages = dict(sorted(finding.votes.items())), tuple(cited.passage for cited in finding.evidence)
    condition = finding.condition
    condition_record = replace(_build_criterion_record(condition), remote=condition.remote) if condition else None
    return CriterionRecord(finding.label, votes, passages, finding.contenders, condition_record)


def _restore_findings(record: DocumentRecord, case: Case) -> list[Finding] | None:
    """Checks run again. Return None if `record` does not match `case`, or lacks a condition that a check needs."""
    recorded = [
        _restore_finding(criterion_record, case, criterion)
        for criterion in case.rubric.criteria
        if (criterion_record := record.get_criterion(criterion.id)) and _is_valid(criterion_record, case, criterion)
    ]
    if not len(recorded) == len(record.criteria) == len(case.rubric.criteria):
        return None
    findings = split_findings(recorded) | resolve_known_findings(case)
    return None if find_pending(case.rubric, findings) else merge_findings(case.rubric, findings)


def _restore_finding(record: CriterionRecord, case: Case, criterion: Criterion) -> Finding:
    evidence = case.quote(record.passages)
    finding = Finding(
        criterion, record.label, BY_BASELINE, record.votes, record.contenders, evidence, remote=record.remote
    )
    if record.condition and criterion.condition:
        return replace(finding, condition=_restore_finding(record.condition, case, criterion.condition))
    return finding


def _is_valid(record: CriterionRecord, case: Case, criterion: Criterion) -> bool:
    if record.condition and not (criterion.condition and _is_valid(record.condition, case, criterion.condition)):
        return False
    has_known_labels = {record.label, *record.contenders} <= {None, *case.rubric.get_labels(criterion)}
    return has_known_labels and all(0 < number <= len(case.passages) for number in record.passages)
