"""The statistics of paired scores. The unit is the case: its repeats are averaged, and every case has equal weight."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from steadyscore.core.scale import FULL_POINTS
from steadyscore.core.statistics import CONFIDENCE, BoundedMean, Interval, adjust_confidence, average_bounds

type DiffVerdict = Literal["better", "worse", "unclear"]

POWER = 0.8
SLICED_CONFIDENCE = adjust_confidence(2)
"""For the whole, if there are slices. It gets half of the error rate, and they share the other half."""


class Pair(NamedTuple):
    case: Hashable
    before: Interval
    after: Interval
    slice_value: str = ""


@dataclass(frozen=True, slots=True)
class Difference:
    """The second run less the first, in points."""

    pairs: int
    cases: int
    before: Interval
    """The bounds of the first run's mean. They are equal unless a score is unknown."""
    after: Interval
    bounds: Interval
    """The bounds of the mean difference in these rows."""
    interval: Interval
    """The confidence interval. It covers both sampling error and unknown scores."""

    @property
    def mean_difference(self) -> float:
        """The midpoint of `bounds`. The verdict does not depend on it."""
        return (self.bounds.low + self.bounds.high) / 2

    @property
    def verdict(self) -> DiffVerdict:
        return "better" if self.interval.low > 0 else "worse" if self.interval.high < 0 else "unclear"

    def as_data(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "pairs": self.pairs,
            "cases": self.cases,
            "mean_difference": self.mean_difference,
            **{name: list(getattr(self, name)) for name in ("interval", "bounds", "before", "after")},
        }


def estimate_difference(pairs: Sequence[Pair], confidence: float = CONFIDENCE) -> Difference:
    cases = _average_repeats(pairs)
    differences = _accumulate_differences(cases)
    return Difference(
        pairs=len(pairs),
        cases=len(cases),
        before=average_bounds([case.before for case in cases]),
        after=average_bounds([case.after for case in cases]),
        bounds=differences.bounds,
        interval=differences.compute_interval(confidence),
    )


def estimate_slices(pairs: Iterable[Pair]) -> dict[str, Difference]:
    """Return the difference for each `slice_value`, with intervals that hold together at `SLICED_CONFIDENCE`."""
    slices: dict[str, list[Pair]] = defaultdict(list)
    for pair in pairs:
        slices[pair.slice_value].append(pair)
    confidence = adjust_confidence(2 * len(slices))
    return {value: estimate_difference(slices[value], confidence) for value in sorted(slices)}


def estimate_additional_cases(pairs: Sequence[Pair], confidence: float = CONFIDENCE) -> int | None:
    """Return how many more cases like these give a verdict with probability `POWER`, or None if no number does."""
    differences = _accumulate_differences(_average_repeats(pairs))
    sample_size = differences.estimate_sample_size(POWER, confidence)
    return None if sample_size is None else sample_size - differences.count


def _average_repeats(pairs: Iterable[Pair]) -> list[Pair]:
    cases: dict[Hashable, list[Pair]] = defaultdict(list)
    for pair in pairs:
        cases[pair.case].append(pair)
    return [
        Pair(case, average_bounds([p.before for p in repeats]), average_bounds([p.after for p in repeats]))
        if len(repeats) > 1
        else repeats[0]
        for case, repeats in cases.items()
    ]


def _accumulate_differences(cases: Iterable[Pair]) -> BoundedMean:
    differences = (Interval(case.after.low - case.before.high, case.after.high - case.before.low) for case in cases)
    return BoundedMean(Interval(-FULL_POINTS, FULL_POINTS), differences)
