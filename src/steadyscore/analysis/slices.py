"""What `diff` and the summary of a run share: the bounds that a result counts with, and the slices of `by`."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from copy import deepcopy
from typing import NamedTuple

from steadyscore.core.document import CASE_COLUMN, Document
from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.core.result import Outcome, Result
from steadyscore.core.scale import FULL_POINTS
from steadyscore.core.statistics import BoundedMean, Interval, adjust_confidence, average_bounds

MAX_SLICES = 50
PASS_BOUNDS: dict[Outcome, Interval] = {"pass": Interval(1, 1), "undecided": Interval(0, 1), "fail": Interval(0, 0)}


def get_score_bounds(result: Result) -> Interval:
    if result.score is None or result.fallback:
        return Interval(result.low, result.high)
    return Interval(result.score, result.score)


def get_slice_value(document: Document, column: str) -> str:
    """Return "" for a document whose cell is blank or missing."""
    return str(document.columns.get(column, "")).strip()


def validate_slice_count(values: Collection[str], column: str) -> None:
    if len(values) > MAX_SLICES:
        raise InputError(
            f"{format_option('by', column)} gives more than {MAX_SLICES} slices: choose a column with fewer values."
        )


def validate_slice_column(documents: Iterable[Document], column: str) -> None:
    """Raise InputError unless some document has `column`, and it has at most `MAX_SLICES` values."""
    column_names: set[str] = set()
    values: set[str] = set()
    for document in documents:
        column_names.update(document.columns)
        values.add(get_slice_value(document, column))
        validate_slice_count(values, column)
    if column not in column_names:
        raise InputError(
            f"{format_option('by', column)} names no column of the input, which has {format_columns(column_names)}. "
            "A saved run has only the columns that were kept, so score its dataset instead."
        )


def format_columns(names: Collection[str]) -> str:
    return ", ".join(repr(name[:40]) for name in sorted(names)[:12]) or "no other column"


class SliceSummary(NamedTuple):
    """`pass_rate` and `mean` are each the bounds in this run, and an interval for the population."""

    document_count: int
    pass_rate: tuple[Interval, Interval]
    mean: tuple[Interval, Interval]


class _CaseMean:
    """A mean in which the repeats of a case are averaged first. Only values that have a case are kept in memory."""

    def __init__(self, maximum: float) -> None:
        self.value_count = 0
        self._unrepeated = BoundedMean(Interval(0, maximum))
        self._repeats: dict[str, list[Interval]] = defaultdict(list)

    def add(self, value: Interval, case: str) -> None:
        self.value_count += 1
        if case:
            self._repeats[case].append(value)
        else:
            self._unrepeated.add(value)

    def estimate(self, confidence: float) -> tuple[Interval, Interval]:
        mean = deepcopy(self._unrepeated)
        for values in self._repeats.values():
            mean.add(average_bounds(values))
        return mean.bounds, mean.compute_interval(confidence)


class SliceAccumulator:
    """The pass rate and the mean score for each value of `column`."""

    def __init__(self, column: str) -> None:
        self._column = column
        self._passes: dict[str, _CaseMean] = defaultdict(lambda: _CaseMean(1))
        self._scores: dict[str, _CaseMean] = defaultdict(lambda: _CaseMean(FULL_POINTS))

    def add(self, result: Result) -> None:
        value, case = (get_slice_value(result.document, column) for column in (self._column, CASE_COLUMN))
        self._passes[value].add(PASS_BOUNDS[result.outcome], case)
        self._scores[value].add(get_score_bounds(result), case)
        validate_slice_count(self._scores, self._column)

    def summarize(self) -> dict[str, SliceSummary]:
        """The intervals of each statistic hold together at `CONFIDENCE`."""
        confidence = adjust_confidence(len(self._scores))
        return {
            value: SliceSummary(mean.value_count, self._passes[value].estimate(confidence), mean.estimate(confidence))
            for value, mean in sorted(self._scores.items())
        }
