"""The pass rate corrected for a judge's errors (Rogan and Gladen, 1978). Pure.

An undecided outcome counts as half a pass, in the calibration as in the run. The correction assumes that the judge
treats documents that truly pass, and those that truly fail, as it did in the calibration. Their shares may differ.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

from steadyscore.core.result import Outcome
from steadyscore.core.statistics import Interval, compute_wilson_interval
from steadyscore.storage.calibrations import Accuracy

_GRID_STEPS = 1000


class _Rate(NamedTuple):
    value: float
    below: float
    """The distance to the lower end of its 95% interval."""
    above: float


def correct_pass_rate(
    accuracy: Accuracy, outcomes: Mapping[Outcome, int], unknown_count: int = 0
) -> tuple[Interval, Interval] | None:
    """Return its bounds and a 95% interval, or None if the labels do not determine it.

    `outcomes` are the judge's. For `unknown_count` other documents it could have given any outcome.
    """
    if not (accuracy.passing_outcomes and accuracy.failing_outcomes):
        return None
    passing, failing = _measure_rate(accuracy.passing_outcomes), _measure_rate(accuracy.failing_outcomes)
    if passing.value <= failing.value:
        return None
    low = _measure_rate({**outcomes, "fail": outcomes.get("fail", 0) + unknown_count})
    high = _measure_rate({**outcomes, "pass": outcomes.get("pass", 0) + unknown_count})

    def is_plausible(rate: float) -> bool:
        """Test the observed rate against the one that `rate` predicts, with margins combined by MOVER (Zou, 2008)."""
        expected = rate * passing.value + (1 - rate) * failing.value
        max_excess = math.hypot(low.below, rate * passing.above, (1 - rate) * failing.above)
        max_deficit = math.hypot(high.above, rate * passing.below, (1 - rate) * failing.below)
        return low.value - max_excess <= expected <= high.value + max_deficit

    if not (rates := list(filter(is_plausible, (step / _GRID_STEPS for step in range(_GRID_STEPS + 1))))):
        return None
    estimates = ((each.value - failing.value) / (passing.value - failing.value) for each in (low, high))
    return Interval(*(min(max(value, rates[0]), rates[-1]) for value in estimates)), Interval(rates[0], rates[-1])


def _measure_rate(outcomes: Mapping[Outcome, int]) -> _Rate:
    count, pass_count = sum(outcomes.values()), outcomes.get("pass", 0) + outcomes.get("undecided", 0) / 2
    rate, interval = pass_count / count, compute_wilson_interval(pass_count, count)
    return _Rate(rate, rate - interval.low, interval.high - rate)
