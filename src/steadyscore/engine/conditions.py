"""Confirmation and escalation for a case whose criteria may have conditions. Pure."""

from collections.abc import Mapping
from dataclasses import replace

from steadyscore.core.conditions import merge_findings
from steadyscore.core.result import Case, Finding
from steadyscore.core.rubric import Criterion
from steadyscore.core.scale import CONDITION_SCALE
from steadyscore.core.scoring import compute_case_result, find_decisive_findings
from steadyscore.core.totals import compute_point_bounds, get_applicability
from steadyscore.engine.confirm import ConfirmationStep, ConfirmationTarget, ErrorPrior, plan_binary_step, plan_step


def plan_confirmation(
    case: Case,
    findings: Mapping[str, Finding],
    target: ConfirmationTarget,
    sampled_ids: frozenset[str],
    prior: ErrorPrior | None = None,
) -> ConfirmationStep:
    """Return the criteria and conditions to sample again. Only those in `sampled_ids` can be resampled."""
    merged = merge_findings(case.rubric, findings)
    if not case.rubric.conditions:
        return plan_step(case, merged, target, sampled_ids, prior)
    # A criterion that certainly does not apply has no votes.
    step = plan_step(case, merged, target, frozenset(f.id for f in merged if f.id in sampled_ids and f.votes), prior)
    conditions = [findings[name] for name in case.rubric.conditions if name in sampled_ids]
    decisive_ids = _find_decisive_conditions(case, findings, conditions, target)
    condition_step = plan_binary_step(conditions, decisive_ids, target, prior)
    if resample_ids := condition_step.resample_ids + step.resample_ids:
        return ConfirmationStep(resample_ids)
    return ConfirmationStep(split_labels={**step.split_labels, **condition_step.split_labels})


def find_escalations(case: Case, findings: Mapping[str, Finding]) -> list[Criterion]:
    """Return the judged criteria and conditions that leave the outcome undecided."""
    merged = merge_findings(case.rubric, findings)
    if compute_case_result(case, merged).outcome != "undecided":
        return []
    uncertain: dict[str, Finding] = {}
    for finding in find_decisive_findings(case, merged):
        if (condition := finding.condition) is None:
            uncertain[finding.id] = finding
            continue
        if get_applicability(case.rubric, finding) == "maybe":
            uncertain[condition.id] = condition
        low, _, high = compute_point_bounds(case.rubric, unconditional := findings[finding.id])
        if low < high:
            uncertain[unconditional.id] = unconditional
    return [finding.criterion for finding in uncertain.values() if finding.judged]


def _find_decisive_conditions(
    case: Case, findings: Mapping[str, Finding], conditions: list[Finding], target: ConfirmationTarget
) -> frozenset[str]:
    """Return the ids of the `conditions` on which the result would depend if the judge were unsure of them all."""
    uncertain = {condition.id: replace(condition, contenders=tuple(CONDITION_SCALE.points)) for condition in conditions}
    merged = merge_findings(case.rubric, {**findings, **uncertain})
    result = compute_case_result(case, merged)
    if target == "grade" and result.grade is None:
        return frozenset(uncertain)
    decisive = find_decisive_findings(case, merged) if result.outcome == "undecided" else []
    if target == "strict":  # a baseline compares every gate and check, whatever the outcome
        decisive += [finding for finding in merged if finding.gate or finding.criterion.check]
    return frozenset(finding.condition.id for finding in decisive if finding.condition)
