"""Tests whether a set of documents got worse than its baseline."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Self

from steadyscore.analysis.baseline.changes import Change, Kind
from steadyscore.analysis.baseline.comparator import BaselineComparator, StaleBaselineError, validate_baseline
from steadyscore.analysis.baseline.drift import Drift, compute_drift, get_best_merit
from steadyscore.core.document import Document
from steadyscore.core.errors import InputError, JudgeFailed
from steadyscore.core.option_names import format_option
from steadyscore.core.result import OUTCOMES, Case, Outcome
from steadyscore.core.statistics import RunningStatistics, compute_sign_test_p_value, compute_t_survival
from steadyscore.engine.concurrency import gather_results
from steadyscore.engine.engine import Engine
from steadyscore.engine.repeat import Repeat
from steadyscore.engine.runner import Runner
from steadyscore.metrics.base import Metric
from steadyscore.storage.baseline import Baseline
from steadyscore.storage.baseline_records import DocumentRecord

_MAX_NOISE_REPEATS = 8

_BROAD_TEST_SHARE = 0.04
_MAX_NOISE_CASES = 20
_NOISE_EVALUATION_COUNT = 24
_MIN_BALANCED_P_VALUE = 0.1


@dataclass(frozen=True, kw_only=True)
class RegressionThresholds:
    regenerated: bool = False
    """The outputs are sampled anew for each run: test the whole set, and only `critical` rows one by one."""
    tolerance: float = 2
    """The points by which the mean score may fall."""
    error_rate: float = 0.05
    """The highest probability that the tests on the whole set fail a build when nothing changed."""

    def __post_init__(self) -> None:
        if not self.tolerance >= 0:
            raise InputError(f"tolerance must be 0 or more, not {self.tolerance}.")
        if not 0 < self.error_rate < 1:
            raise InputError(f"{format_option('error_rate')} must lie between 0 and 1, not {self.error_rate}.")


@dataclass(frozen=True, slots=True)
class RegressionRow:
    id: str
    kind: Kind
    before: Outcome | None
    now: Outcome | None
    effect: Outcome
    """The best outcome that the check can have with this row."""
    reason: str = ""
    critical: bool = False
    direction: int = 0
    change: Change | None = None
    """Kept for regressions only, to bound the memory of a large set."""

    @classmethod
    def from_change(cls, change: Change, regenerated: bool) -> Self:
        result, kind = change.result, change.kind
        reason = (result.failure if kind == "error" else None) or ("" if result.passed else result.reason)
        if kind == "changed test":
            reason = change.describe_test_change()
        before, effect = change.before.outcome if change.before else None, change.get_effect(regenerated)
        kept_change = change if kind == "regression" else None
        return cls(
            result.id, kind, before, result.outcome, effect, reason, change.is_critical, change.direction, kept_change
        )


@dataclass
class RegressionReport:
    thresholds: RegressionThresholds
    rows: list[RegressionRow] = field(default_factory=list)
    replayed: int = 0
    shifts: RunningStatistics = field(default_factory=RunningStatistics)
    """Each document's merit now, less its merit in the baseline."""
    drift: Drift | None = None
    """Set if the baseline had already accepted a drop from its highest mean."""
    alarms: list[str] = field(default_factory=list)
    """What the tests on the whole set found."""
    untested: str = ""
    """Why a fall in the mean score could not be tested."""
    stale_answers: list[str] = field(default_factory=list)

    def select_rows(self, kind: Kind) -> list[RegressionRow]:
        return [row for row in self.rows if row.kind == kind]

    @property
    def outcome(self) -> Outcome:
        set_outcome: Outcome = "fail" if self.alarms else "undecided" if self.untested else "pass"
        return max([set_outcome, *(row.effect for row in self.rows)], key=OUTCOMES.index)

    def count_flips(self) -> tuple[int, int]:
        """Return how many documents regressed from a pass, and how many improved from a fail to a pass."""
        regressed = sum(row.before == "pass" != row.now for row in self.select_rows("regression"))
        return regressed, len(self.select_rows("improvement"))

    @property
    def looks_regenerated(self) -> bool:
        """About as many rows improved as regressed, as they do when outputs fail by chance."""
        worse_count, better_count = self.count_flips()
        if self.thresholds.regenerated or not (worse_count and better_count):
            return False
        return compute_sign_test_p_value(worse_count, better_count) > _MIN_BALANCED_P_VALUE


async def compare_with_baseline(
    runner: Runner,
    engine: Engine,
    metric: Metric,
    documents: Iterable[Document],
    baseline: Baseline,
    thresholds: RegressionThresholds,
    on_change: Callable[[Change], None] | None = None,
) -> RegressionReport:
    validate_baseline(baseline, engine, metric)
    if not any(document.id in baseline.documents for document in documents):
        recorded = next(iter(baseline.documents), "")
        raise StaleBaselineError(f"none of these ids is in it (it has ids such as {recorded!r})")
    report, judged_count, sample = RegressionReport(thresholds), 0, list[Case]()
    new_ids: dict[str, str] = {}
    compared: list[DocumentRecord] = []
    comparator = BaselineComparator(engine, metric, baseline)
    async with aclosing(runner.map_documents(comparator.compare_document, documents)) as changes:
        async for change in changes:
            result, before = change.result, change.before
            report.rows.append(RegressionRow.from_change(change, thresholds.regenerated))
            report.replayed += change.replayed and change.kind != "error"
            report.stale_answers += change.stale_answers
            if before is None:
                new_ids.setdefault(change.record.hash, result.id)
            elif before.merit is not None and result.merit is not None and change.is_comparable:
                report.shifts.add(result.merit - before.merit)
                compared.append(replace(before, merit=result.merit, best=get_best_merit(before)))
                judged_count += not change.replayed
                if result.case and not change.replayed and len(sample) < _MAX_NOISE_CASES:
                    sample.append(result.case)
            if on_change:
                on_change(change)
    report.rows += _find_removed_rows(baseline, {row.id for row in report.rows}, new_ids)
    if any(record.best is not None for record in baseline.documents.values()):
        report.drift = compute_drift(compared)
    error_rate = thresholds.error_rate / 2  # outcomes and scores are tested separately: a Bonferroni correction
    _test_outcomes(report, error_rate)
    await _test_mean(report, error_rate, engine, sample, judged_count)
    return report


def _find_removed_rows(baseline: Baseline, ids: set[str], new_ids: dict[str, str]) -> Iterator[RegressionRow]:
    """`new_ids` holds the id of each new row, by its content hash."""
    for name, record in baseline.documents.items():
        if name not in ids:
            reason = f"Its content now has the id {new_ids[record.hash]}." if record.hash in new_ids else ""
            yield RegressionRow(name, "removed", record.outcome, None, "fail", reason, record.critical)


def _test_outcomes(report: RegressionReport, error_rate: float) -> None:
    """The second test covers what fails no single row, such as split votes or worse known failures."""
    broad_rate, directions = _BROAD_TEST_SHARE * error_rate, Counter(row.direction for row in report.rows)
    tests = [("regressed", *report.count_flips(), error_rate - broad_rate)] if report.thresholds.regenerated else []
    tests.append(("got worse", directions[-1], directions[1], broad_rate))
    for verb, worse_count, better_count, rate in tests:
        if (p_value := compute_sign_test_p_value(worse_count, better_count)) <= rate:
            counts = f"{worse_count} documents {verb} and {better_count} improved"
            report.alarms.append(f"{counts}: more than chance explains (p = {p_value:.1g}).")
            return


async def _test_mean(
    report: RegressionReport, error_rate: float, engine: Engine, sample: list[Case], judged_count: int
) -> None:
    """`judged_count` counts the compared documents that were not replayed, and `sample` holds some of their cases."""
    shifts, tolerance = report.shifts, report.thresholds.tolerance
    if (excess := -shifts.mean - tolerance) <= 0:
        return
    degrees_of_freedom: float
    if report.thresholds.regenerated:
        standard_error, degrees_of_freedom = shifts.sigma / math.sqrt(shifts.count), shifts.count - 1
    else:
        try:
            variance, degrees_of_freedom = await _measure_judge_noise(engine, sample)
        except JudgeFailed as failure:
            report.untested = f"The judge's noise could not be measured: {failure}"
            return
        standard_error = math.sqrt(2 * judged_count * variance) / shifts.count  # a shift has the noise of two runs
    if degrees_of_freedom and (
        not standard_error or compute_t_survival(excess / standard_error, degrees_of_freedom) <= error_rate
    ):
        report.alarms.append(
            f"The mean score fell by {-shifts.mean:.1f}: more than noise and the tolerance of {tolerance:g} explain."
        )


async def _measure_judge_noise(engine: Engine, cases: list[Case]) -> tuple[float, float]:
    """Return the variance of one document's ungated score between repeats, and its degrees of freedom."""
    if not cases or not engine.is_stochastic:
        return 0, math.inf
    repeat_count = max(2, min(_MAX_NOISE_REPEATS, _NOISE_EVALUATION_COUNT // len(cases)))
    repeats = [Repeat(number, "noise") for number in range(repeat_count)]
    sum_of_squares, degrees_of_freedom, failure = 0.0, 0, ""
    for results in await gather_results(
        gather_results([engine.evaluate(case, each, "off") for each in repeats]) for case in cases
    ):
        failure = next(filter(None, (result.failure for result in results)), failure)
        merits = RunningStatistics(
            result.merit for result in results if result.merit is not None and not result.failure
        )
        sum_of_squares += merits.variance * max(merits.count - 1, 0)
        degrees_of_freedom += max(merits.count - 1, 0)
    if failure and not degrees_of_freedom:
        raise JudgeFailed(failure)
    return (sum_of_squares / degrees_of_freedom, degrees_of_freedom) if degrees_of_freedom else (0, math.inf)
