"""Measures the variation between repeats of one document."""

from collections.abc import Sequence
from dataclasses import replace

from steadyscore.analysis.stability.controls import run_controls
from steadyscore.analysis.stability.perturbations import run_perturbations
from steadyscore.analysis.stability.repeats import (
    DEFAULT_REPEAT_COUNT,
    evaluate_repeats,
    is_case_stochastic,
    list_judged_criteria,
    sum_usage,
)
from steadyscore.core.document import Document
from steadyscore.core.errors import InputError
from steadyscore.core.passages import split_passages
from steadyscore.core.result import Case, Result
from steadyscore.core.statistics import RunningStatistics
from steadyscore.core.totals import GATE_POINTS, PointBounds, compute_point_bounds
from steadyscore.engine.engine import Engine
from steadyscore.engine.judge_client import UsageTracker
from steadyscore.metrics.base import Metric
from steadyscore.storage.studies import CriterionRepeats, Flips, RepeatResult, ScoreStatistics, Stability


async def measure_stability(
    engine: Engine,
    metric: Metric,
    document: Document,
    repeat_count: int = DEFAULT_REPEAT_COUNT,
    *,
    controls: bool = True,
    edits: bool = True,
    unrelated: str | None = None,
) -> Stability:
    """`unrelated` is a text that meets none of the criteria, in place of the built-in one."""
    if unrelated is not None and not split_passages(unrelated):
        raise InputError("The unrelated text is empty: give one that meets none of the criteria, or leave it out.")
    case = await engine.prepare(metric, document)
    if not isinstance(case, Case):
        run = RepeatResult.from_result(case)
        return Stability(
            document.id, (replace(run, error=run.reason) if run.score is None else run,), engine.is_stochastic
        )
    results, is_stochastic = await evaluate_repeats(engine, case, repeat_count), is_case_stochastic(engine, case)
    runs = tuple(map(RepeatResult.from_result, results))
    valid_runs = [run for run in runs if not run.error]
    valid_results = [result for result, run in zip(results, runs, strict=True) if not run.error]
    tracker = UsageTracker()
    if not (valid_results and list_judged_criteria(case)):
        controls = edits = False
    return Stability(
        id=document.id,
        runs=runs,
        samples=is_stochastic,
        pass_mark=case.rubric.pass_mark,
        score=ScoreStatistics.from_scores([run.score for run in valid_runs], is_stochastic),
        merit=ScoreStatistics.from_scores([run.merit for run in valid_runs], is_stochastic),
        outcome_flips=Flips.from_values([run.outcome for run in valid_runs], is_stochastic),
        grade_flips=Flips.from_values([run.grade for run in valid_runs], is_stochastic),
        criteria=_build_rows(case, results),
        controls=await run_controls(engine, case, valid_results, unrelated, tracker) if controls else (),
        edits=await run_perturbations(engine, metric, case, valid_results, tracker) if edits else (),
        usage=sum_usage(results),
        checks_usage=tracker.spent + tracker.replayed,
    )


def _build_rows(case: Case, results: Sequence[Result]) -> tuple[CriterionRepeats, ...]:
    rows = _compute_rows(case, results, "")
    for name, part in case.included.items():
        if isinstance(part, Case):
            rows += _compute_rows(part, [result.included[name] for result in results], f"{name}/")
    total_variance = sum(row.variance_share for row in rows)
    return tuple(
        replace(row, variance_share=row.variance_share / total_variance) if total_variance else row for row in rows
    )


def _compute_rows(case: Case, results: Sequence[Result], prefix: str) -> list[CriterionRepeats]:
    """Each row's `variance_share` is its variance, not yet divided by the total."""
    rubric = case.rubric
    merit = RunningStatistics(result.merit for result in results if result.merit is not None).mean
    total_weight, rows = rubric.total_weight, []
    for index, (criterion, weight) in enumerate(zip(rubric.criteria, rubric.weights, strict=True)):
        findings = [result.criteria[index] for result in results]
        labels = tuple(finding.label for finding in findings)
        bounds = [compute_point_bounds(rubric, finding) for finding in findings]
        points = tuple(each.lead if label else None for each, label in zip(bounds, labels, strict=True))
        settled = tuple(each.low == each.high for each in bounds)
        known = (each for each, label in zip(bounds, labels, strict=True) if label)
        variance = RunningStatistics(
            _compute_contribution(each, weight / total_weight, merit if criterion.gate else 0) for each in known
        ).variance
        fields = (prefix + criterion.id, criterion.text, criterion.section, criterion.gate, findings[0].judged)
        rows.append(CriterionRepeats(*fields, labels, points, settled, variance))
    return rows


def _compute_contribution(points: PointBounds, share: float, gated_score: float) -> float:
    """Return what a criterion adds to the score, midway between its bounds. A missed gate subtracts `gated_score`."""
    return sum(share * end - (gated_score if end < GATE_POINTS else 0) for end in (points.low, points.high)) / 2
