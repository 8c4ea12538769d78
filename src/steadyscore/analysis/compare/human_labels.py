"""Pairing human labels with a judge's results."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import Literal

from steadyscore.core.answers import compute_answer_hash
from steadyscore.core.booleans import parse_boolean
from steadyscore.core.document import Document
from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.core.result import BY_PERSON, Case, Finding, Outcome, Result
from steadyscore.core.rubric import Criterion, Rubric
from steadyscore.core.sanitizing import sanitize_text
from steadyscore.core.totals import GATE_POINTS, compute_point_bounds
from steadyscore.readers.labels import HumanLabel
from steadyscore.storage.comparisons import Disagreement

_PASSES_BY_WORD = dict.fromkeys(("pass", "passed", "met"), True) | dict.fromkeys(
    ("fail", "failed", "missed", "not_met"), False
)

log = logging.getLogger("steadyscore")


def group_labels_by_document(
    labels: Sequence[HumanLabel], documents: Iterable[Document], rubric: Rubric | None
) -> dict[str, list[HumanLabel]]:
    """Return `labels` by document id, after all the validation that needs no judge."""
    included_prefixes = tuple(f"{name}/" for name in rubric.include) if rubric else ()
    for label in labels:
        if (label.criterion is None) != (labels[0].criterion is None):
            raise InputError(f"{label.location}: give a `criterion` on every row or on none.")
        if label.criterion is None:
            _parse_document_label(label)
        elif rubric and not label.criterion.startswith(included_prefixes):
            criterion = next((each for each in rubric.criteria if label.criterion in (each.id, each.text)), None)
            if criterion is None:
                raise _build_unknown_criterion_error(label)
            _parse_criterion_label(label, rubric, criterion)
    id_counts = Counter(document.id for document in documents)
    ids_by_file_name: dict[str, list[str]] = {}
    for document_id in id_counts:
        ids_by_file_name.setdefault(PurePosixPath(document_id).name, []).append(document_id)
    grouped: dict[str, list[HumanLabel]] = {}
    for label in labels:
        may_be_file_name = label.is_answer and label.document not in id_counts
        document_id, *others = (may_be_file_name and ids_by_file_name.get(label.document)) or [label.document]
        if others:
            raise InputError(f"{label.location}: this could be {document_id} or {others[0]}: use a document's id.")
        if id_counts[document_id] > 1:
            raise InputError(f"The id {document_id!r} is repeated, so its label could be for either row.")
        grouped.setdefault(document_id, []).append(label)
    if id_counts and id_counts.keys().isdisjoint(grouped):
        raise InputError(
            f"{labels[0].location}: no label is for these documents, which have ids such as {min(id_counts)!r}."
        )
    return grouped


def pair_with_outcome(label: HumanLabel, result: Result) -> tuple[bool, Outcome] | None:
    """Return whether `label` is a pass, and the judge's outcome.

    Return None if there was nothing to judge, if `label` is stale, or if an answer took the place of the verdict.
    """
    if label.criterion is None:
        return _parse_document_label(label), result.outcome
    if (match := find_labelled_finding(label, result)) is None:
        return None
    case, finding = match
    if finding.decided_by == BY_PERSON:
        return None
    return _parse_criterion_label(label, case.rubric, finding.criterion), compute_finding_outcome(case.rubric, finding)


def find_labelled_finding(label: HumanLabel, result: Result) -> tuple[Case, Finding] | None:
    """Return the finding that `label` is for, after its case; or None if there is none, or if `label` is stale."""
    for prefix, part in result.iter_parts():
        if part.case is None:
            if (label.criterion or "").startswith(prefix):
                return None
            continue
        for finding in part.criteria:
            if label.criterion in (prefix + finding.id, finding.text):
                is_stale = label.hash and label.hash != compute_answer_hash(part.case.document, finding.criterion)
                return None if is_stale else (part.case, finding)
    if label.criterion is None or label.hash:  # a criterion that was drafted from the text can change with it
        return None
    raise _build_unknown_criterion_error(label)


def find_disagreement(label: HumanLabel, judge: str, runs: Sequence[Result]) -> Disagreement | None:
    """Return how `runs`, which are one judge's results for one document, differ from `label`."""
    paired = [(*pair, result) for result in runs if (pair := pair_with_outcome(label, result))]
    expected: Literal["pass", "fail"] = "pass" if any(should_pass for should_pass, _, _ in paired) else "fail"
    if not (differing := [(outcome, result) for _, outcome, result in paired if outcome != expected]):
        return None
    outcome, result = min(differing, key=lambda each: each[0] == "undecided")
    criterion, reason = None, result.reason
    if label.criterion and (match := find_labelled_finding(label, result)):
        criterion, reason = label.criterion, match[1].error or match[1].explanation
    run_count = sum(other == outcome for other, _ in differing)
    return Disagreement(judge, result.id, criterion, expected, outcome, run_count, reason)


def warn_of_unused_labels(labels: Sequence[HumanLabel]) -> None:
    """`labels` are those for which `pair_with_outcome` returned None."""
    if labels:
        log.warning(
            "warning: labels that are not used: %d, such as the one for %s at %s. A label is not used if it was "
            "written for another text or criterion, if there is nothing to judge, or if %s replaces the verdict.",
            len(labels),
            sanitize_text(labels[0].criterion or ""),
            sanitize_text(labels[0].location, 200),
            format_option("answers"),
        )


def compute_finding_outcome(rubric: Rubric, finding: Finding) -> Outcome:
    """Return the outcome that `finding` would have if its criterion were a gate."""
    low, _, high = compute_point_bounds(rubric, finding)
    return "pass" if low >= GATE_POINTS else "undecided" if high >= GATE_POINTS else "fail"


def _parse_document_label(label: HumanLabel) -> bool:
    if (passes := _PASSES_BY_WORD.get(label.value, parse_boolean(label.value))) is None:
        raise InputError(f"{label.location}: the label {label.value!r} is not pass or fail.")
    return passes


def _build_unknown_criterion_error(label: HumanLabel) -> InputError:
    return InputError(f"{label.location}: there is no criterion {label.criterion!r}: give its id or its exact text.")


def _parse_criterion_label(label: HumanLabel, rubric: Rubric, criterion: Criterion) -> bool:
    """Return whether `criterion` is met. Yes, no and scale labels refer to its text, so `expect` can invert them."""
    if label.value in rubric.scale.points or label.value in rubric.inapplicable_labels:
        return rubric.points(criterion, label.value) >= GATE_POINTS
    if label.value in _PASSES_BY_WORD:
        return _PASSES_BY_WORD[label.value]
    if (holds := parse_boolean(label.value)) is not None:
        return holds != (criterion.expect == "absent")
    raise InputError(
        f"{label.location}: {label.value!r} is not pass, fail, yes, no or one of {', '.join(rubric.scale.points)}."
    )
