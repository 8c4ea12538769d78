"""The statistics of a run, accumulated one result at a time in bounded memory."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from steadyscore.analysis.calibrate.pass_rate import correct_pass_rate
from steadyscore.analysis.slices import get_score_bounds
from steadyscore.core.locked import NO_POSITION
from steadyscore.core.result import BY_CODE, BY_PERSON, Outcome, Result
from steadyscore.core.scale import FULL_POINTS
from steadyscore.core.statistics import Interval, RunningStatistics, compute_wilson_interval
from steadyscore.core.totals import GATE_POINTS, compute_point_bounds, get_applicability
from steadyscore.storage.calibrations import Accuracy

_MAX_TRACKED_CRITERIA = 10_000
_MAX_TRACKED_REASONS = 100
_MAX_EXAMPLE_IDS = 3


@dataclass(slots=True)
class CriterionCounts:
    """How often documents certainly missed one criterion."""

    text: str
    gate: bool
    missed: int = 0
    asked: int = 0


@dataclass(slots=True)
class UndecidedReason:
    """One reason for which documents are undecided, and the first few of them."""

    reason: str
    ids: list[str]
    count: int = 0


class Summary:
    """An undecided document never leaves a denominator: it counts once at each of its bounds."""

    def __init__(self, accuracy: Accuracy | None = None, judge_name: str | None = None) -> None:
        self.accuracy, self.judge_name = accuracy, judge_name
        """What the run's calibration measured against labels, and the judge that it is for."""
        self._outcomes_by_source: Counter[tuple[Outcome, frozenset[str]]] = Counter()
        self.outcomes: Counter[Outcome] = Counter()
        self.included: dict[str, Counter[Outcome]] = defaultdict(Counter)
        """The outcomes of each included metric, by name."""
        self.fallbacks = self.abstention_count = 0
        self.no_verdict_count = 0
        """How many documents the judge gave no verdict on."""
        self.notes: Counter[str] = Counter()
        self._lows, self._highs = RunningStatistics(), RunningStatistics()
        self._criteria: dict[tuple[str, str], CriterionCounts] = {}
        self._reasons: dict[str, UndecidedReason] = {}

    def add(self, result: Result) -> None:
        self.outcomes[result.outcome] += 1
        sources = frozenset(finding.decided_by for _, part in result.iter_parts() for finding in part.criteria)
        self._outcomes_by_source[result.outcome, sources] += 1
        self.fallbacks += result.fallback
        self.abstention_count += result.abstains
        self.no_verdict_count += result.has_no_verdict
        bounds = get_score_bounds(result)
        self._lows.add(bounds.low)
        self._highs.add(bounds.high)
        if result.outcome == "undecided" and (
            result.reason in self._reasons or len(self._reasons) < _MAX_TRACKED_REASONS
        ):
            cause = self._reasons.setdefault(result.reason, UndecidedReason(result.reason, []))
            cause.count += 1
            if cause.count <= _MAX_EXAMPLE_IDS:
                cause.ids.append(result.id)
        if not result.case:
            return
        per_document_notes = set(result.case.lock.notes if result.case.lock else ()) - {NO_POSITION}
        for name, part in result.included.items():
            self.included[name][part.outcome] += 1
        for note in dict.fromkeys(note for _, part in result.iter_parts() if part.case for note in part.case.notes):
            if note not in per_document_notes and (note in self.notes or len(self.notes) < _MAX_TRACKED_REASONS):
                self.notes[note] += 1
        for rubric, finding in result.iter_findings():
            key = finding.id, finding.text
            if key not in self._criteria and len(self._criteria) < _MAX_TRACKED_CRITERIA:
                prefix = "Should not: " if finding.criterion.expect == "absent" else ""
                self._criteria[key] = CriterionCounts(prefix + finding.text[:200], finding.gate)
            if (counts := self._criteria.get(key)) and get_applicability(rubric, finding) != "no":
                counts.asked += 1
                counts.missed += compute_point_bounds(rubric, finding).high < GATE_POINTS

    @property
    def count(self) -> int:
        return self.outcomes.total()

    @property
    def pass_rate(self) -> tuple[Interval, Interval]:
        """Its bounds in this run, and a 95% Wilson interval for the population."""
        min_passes = self.outcomes["pass"]
        max_passes = min_passes + self.outcomes["undecided"]
        bounds = Interval(min_passes / self.count, max_passes / self.count)
        return bounds, Interval(
            compute_wilson_interval(min_passes, self.count).low, compute_wilson_interval(max_passes, self.count).high
        )

    @property
    def corrected_pass_rate(self) -> tuple[Interval, Interval] | None:
        """As `pass_rate`, corrected for the judge's errors. None unless a calibration's labels determine it."""
        if self.accuracy is None:
            return None
        outcomes, answered_count = Counter[Outcome](), 0
        for (outcome, sources), count in self._outcomes_by_source.items():
            if BY_PERSON in sources:
                answered_count += count
            else:  # the calibrated judge left an escalated document undecided
                outcomes[outcome if sources <= {BY_CODE, self.judge_name} else "undecided"] += count
        return correct_pass_rate(self.accuracy, outcomes, answered_count)

    @property
    def mean(self) -> tuple[Interval, Interval]:
        """The bounds of the mean score in this run, and a 95% interval for the population."""
        full_range = Interval(0, FULL_POINTS)
        low, high = (
            (self._lows.compute_interval() or full_range).low,
            (self._highs.compute_interval() or full_range).high,
        )
        return Interval(self._lows.mean, self._highs.mean), Interval(max(low, 0), min(high, FULL_POINTS))

    def list_most_missed(self, limit: int) -> list[CriterionCounts]:
        shared = (counts for counts in self._criteria.values() if counts.missed and counts.asked > 1)
        return sorted(shared, key=lambda counts: (-counts.missed, not counts.gate))[:limit]

    def list_causes(self, limit: int) -> list[UndecidedReason]:
        return sorted(self._reasons.values(), key=lambda cause: -cause.count)[:limit]
