"""Criteria with `when`: merging a criterion's own finding with the finding of its condition.

While a case is judged, both are kept in one mapping by id, so a condition that criteria share is asked once.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from steadyscore.core.result import BY_CODE, BY_PERSON, Finding
from steadyscore.core.rubric import Criterion, Rubric
from steadyscore.core.scale import FULL_POINTS, HOLDS, NOT_APPLICABLE


def find_pending(rubric: Rubric, findings: Mapping[str, Finding]) -> list[Criterion]:
    """Return what the judge must be asked next: the unknown conditions, or else the criteria that may apply."""
    unknown = [criterion for criterion in rubric.criteria if criterion.id not in findings]
    if not rubric.conditions:
        return unknown
    required = {c.id: condition for c in rubric.criteria if (condition := _get_condition(rubric, c, findings))}
    if conditions := {each.id: each for each in required.values() if each.id not in findings}:
        return list(conditions.values())
    return [c for c in unknown if c.id not in required or _may_hold(c, findings[required[c.id].id])]


def merge_findings(rubric: Rubric, findings: Mapping[str, Finding]) -> list[Finding]:
    """Return one finding for each criterion, in the rubric's order. `findings` has every required condition."""
    if not rubric.conditions:
        return [findings[criterion.id] for criterion in rubric.criteria]
    return [
        _merge_condition(criterion, findings.get(criterion.id), findings[condition.id])
        if (condition := _get_condition(rubric, criterion, findings))
        else findings[criterion.id]
        for criterion in rubric.criteria
    ]


def split_findings(merged: Iterable[Finding]) -> dict[str, Finding]:
    """Invert `merge_findings`. A criterion that certainly did not apply has no finding of its own."""
    findings = {}
    for finding in merged:
        if finding.condition is None:
            findings[finding.id] = finding
            continue
        findings[finding.condition.id] = finding.condition
        if labels := [label for label in (finding.label, *finding.contenders) if label != NOT_APPLICABLE]:
            contenders = tuple(filter(None, labels[1:]))
            findings[finding.id] = replace(finding, label=labels[0], contenders=contenders, condition=None)
    return findings


def _get_condition(rubric: Rubric, criterion: Criterion, findings: Mapping[str, Finding]) -> Criterion | None:
    """Return the criterion's condition, unless its own finding makes the condition irrelevant."""
    if criterion.condition is None or (own := findings.get(criterion.id)) is None:
        return criterion.condition
    if own.decided_by == BY_PERSON or own.label == NOT_APPLICABLE:
        return None
    is_met_check = criterion.check and own.label and rubric.points(criterion, own.label) == FULL_POINTS
    return None if is_met_check and rubric.passes_unless_missed else criterion.condition


def _is_unsure(criterion: Criterion, condition: Finding) -> bool:
    return condition.label is None or bool(condition.contenders or (criterion.gate and condition.remote))


def _may_hold(criterion: Criterion, condition: Finding) -> bool:
    return condition.label == HOLDS or _is_unsure(criterion, condition)


def _merge_condition(criterion: Criterion, own: Finding | None, condition: Finding) -> Finding:
    if not _may_hold(criterion, condition):
        return Finding(criterion, NOT_APPLICABLE, condition.decided_by, condition=condition)
    own = replace(own or Finding(criterion, None, BY_CODE, error=condition.error), condition=condition)
    if own.label is None or not _is_unsure(criterion, condition):
        return own
    if condition.label in (HOLDS, None):
        return replace(own, contenders=(*own.contenders, NOT_APPLICABLE))
    return replace(own, label=NOT_APPLICABLE, contenders=(own.label, *own.contenders))
