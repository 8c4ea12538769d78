"""Selects the confidence at which to decide, by fixed-sequence testing (Jung et al., 2024). Pure.

Confidence levels are tested from high to low with an exact binomial bound, and testing stops at the first that fails.
So the probability of certifying any level whose error rate is too high is that of one test. The levels and the first
one to test depend on the judge's confidences only, and never on the labels.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import groupby, takewhile

from steadyscore.analysis.calibrate.labelled import LabelledResult
from steadyscore.core.conditions import merge_findings, split_findings
from steadyscore.core.inclusion import compute_result
from steadyscore.core.result import OUTCOMES, Outcome, Result
from steadyscore.core.statistics import compute_binomial_upper_bound
from steadyscore.engine.calibration import DecisionRule
from steadyscore.storage.calibrations import PROMISE_CONFIDENCE, Accuracy, CurvePoint

TOLERATED_ERROR_COUNT = 2
"""The first test takes enough decided documents to pass with this many errors, within these shares of all."""
_MIN_FIRST_SHARE, _MAX_FIRST_SHARE = 1 / 3, 2 / 3
_MAX_LEVEL_COUNT = 30
_MAX_SAMPLE_SIZE = 10**7

type ConfusionMatrix = dict[Outcome, Counter[Outcome]]
"""Document counts by the outcome of the labels, and then by that of the judge."""


def measure_accuracy(sample: Sequence[LabelledResult], rule: DecisionRule, max_error: float) -> Accuracy:
    """`sample` is a random one that `rule.thresholds` were not learnt from."""
    levels = _list_levels(sample, rule)
    outcomes_by_level = zip(*(_list_outcomes(each.result, rule, levels) for each in sample), strict=True)
    curve = [_build_point(level, sample, outcomes) for level, outcomes in zip(levels, outcomes_by_level, strict=True)]
    tested = curve[_find_first_test(curve, max_error) :]
    certified = list(takewhile(lambda point: point.error_bound <= max_error, tested))
    promise = certified[-1] if certified else None
    outcomes = count_outcomes(sample, rule._replace(min_confidence=promise.min_confidence if promise else None))
    return Accuracy(
        max_error=max_error,
        label_count=len(sample),
        unsettled_count=sum(each.outcome == "undecided" for each in sample),
        curve=tuple(curve),
        promise=promise,
        required_label_count=None if promise else _estimate_label_count(tested[0], len(sample), max_error),
        passing_outcomes=outcomes["pass"],
        failing_outcomes=outcomes["fail"],
    )


def count_outcomes(sample: Sequence[LabelledResult], rule: DecisionRule) -> ConfusionMatrix:
    counts: ConfusionMatrix = {outcome: Counter() for outcome in OUTCOMES}
    for each in sample:
        counts[each.outcome][apply_rule(each.result, rule).outcome] += 1
    return counts


def apply_rule(result: Result, rule: DecisionRule) -> Result:
    """Return the result that the engine computes from the same verdicts under `rule`."""
    if (case := result.case) is None:
        return result
    findings = rule.apply_to_findings(case.rubric, split_findings(result.criteria))
    included = {name: apply_rule(part, rule) for name, part in result.included.items()}
    return compute_result(case, merge_findings(case.rubric, findings), included)


def compute_required_count(max_error: float, error_count: int = 0, error_rate: float = 0) -> int:
    """Return the fewest decided documents that certify `max_error` with `error_count` errors, plus `error_rate`."""

    def is_enough(count: int) -> bool:
        return compute_binomial_upper_bound(error_count + error_rate * count, count, PROMISE_CONFIDENCE) <= max_error

    limit = 1
    while limit < _MAX_SAMPLE_SIZE and not is_enough(limit):
        limit *= 2
    return bisect_left(range(limit), True, key=is_enough)


def _list_levels(sample: Sequence[LabelledResult], rule: DecisionRule) -> list[float]:
    """Return quantiles of the verdicts' distinct confidences, from the highest to the lowest."""
    values = sorted({value for each in sample for value in _list_confidences(each.result, rule)} or {1.0})
    indices = {round(step * (len(values) - 1) / _MAX_LEVEL_COUNT) for step in range(_MAX_LEVEL_COUNT + 1)}
    return [values[index] for index in sorted(indices, reverse=True)]


def _list_confidences(result: Result, rule: DecisionRule) -> list[float]:
    return [rule.compute_confidence(each) for _, each in result.iter_findings() if each.judged and each.label]


def _list_outcomes(result: Result, rule: DecisionRule, levels: Sequence[float]) -> list[Outcome]:
    """Levels that the same verdicts reach give the same outcome, so it is computed once for them."""
    confidences = sorted(_list_confidences(result, rule))
    outcomes: list[Outcome] = []
    for _, group in groupby(levels, partial(bisect_left, confidences)):
        equivalent = list(group)
        outcomes += [apply_rule(result, rule._replace(min_confidence=equivalent[0])).outcome] * len(equivalent)
    return outcomes


def _build_point(level: float, sample: Sequence[LabelledResult], outcomes: Sequence[Outcome]) -> CurvePoint:
    errors = [each.outcome != outcome for each, outcome in zip(sample, outcomes, strict=True) if outcome != "undecided"]
    decided_count, error_count = len(errors), sum(errors)
    bound = compute_binomial_upper_bound(error_count, decided_count, PROMISE_CONFIDENCE)
    return CurvePoint(min_confidence=level, decided_count=decided_count, error_count=error_count, error_bound=bound)


def _find_first_test(curve: Sequence[CurvePoint], max_error: float) -> int:
    """A test on few documents fails by chance, and would end the sequence."""
    max_count = max(point.decided_count for point in curve)
    preferred_count = min(compute_required_count(max_error, TOLERATED_ERROR_COUNT), _MAX_FIRST_SHARE * max_count)
    count = max(preferred_count, _MIN_FIRST_SHARE * max_count, compute_required_count(max_error))
    return next(index for index, point in enumerate(curve) if point.decided_count >= min(count, max_count))


def _estimate_label_count(point: CurvePoint, label_count: int, max_error: float) -> int | None:
    """Return the sample size at which the rates of `point` would pass their test."""
    if not point.decided_count or point.error_count >= max_error * point.decided_count:
        return None
    decided_count = compute_required_count(max_error, error_rate=point.error_count / point.decided_count)
    return -(-decided_count * label_count // point.decided_count)
