"""The stored format of stability studies and ladders. Field names are the stored keys."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self

from steadyscore.core.rates import format_percent
from steadyscore.core.result import OUTCOMES, Outcome, Result
from steadyscore.core.statistics import RunningStatistics, compute_wilson_interval
from steadyscore.core.verdict import Usage
from steadyscore.storage.formats import StoredFormat

MAX_KEPT_SHARE = 0.5
"""A negative control fails if it keeps at least this share of the credit."""


@dataclass(frozen=True, slots=True)
class ScoreStatistics:
    count: int
    mean: float
    sigma: float | None
    """The standard deviation; None for a single value of a stochastic judge."""
    low: float
    high: float

    @classmethod
    def from_scores(cls, values: Sequence[float | None], samples: bool = True) -> Self | None:
        """Return the statistics of the `values` that are not None, or None if there are none."""
        known_values = [value for value in values if value is not None]
        if not known_values:
            return None
        statistics = RunningStatistics(known_values)
        sigma = None if samples and len(known_values) == 1 else round(statistics.sigma, 9)
        return cls(len(known_values), round(statistics.mean, 9), sigma, min(known_values), max(known_values))


@dataclass(frozen=True, slots=True)
class Flips:
    """The rate at which a repeat differs from the most common answer, with a 95% interval."""

    count: int
    runs: int
    rate: float
    low: float
    high: float

    @classmethod
    def from_values(cls, answers: Sequence[Hashable], samples: bool) -> Self | None:
        if not answers:
            return None
        count = len(answers) - max(Counter(answers).values())
        return cls(
            count,
            len(answers),
            count / len(answers),
            *(compute_wilson_interval(count, len(answers)) if samples else (0, 0)),
        )


@dataclass(frozen=True, slots=True)
class RepeatResult:
    outcome: Outcome
    score: float | None
    low: float
    high: float
    merit: float | None
    grade: str | None
    reason: str
    error: str | None
    """Why the judge gave no verdict. Such a repeat is excluded from every statistic."""

    @classmethod
    def from_result(cls, result: Result) -> Self:
        error = result.failure if result.outcome == "undecided" or result.score is None or result.fallback else None
        return cls(
            result.outcome, result.score, result.low, result.high, result.merit, result.grade, result.reason, error
        )


@dataclass(frozen=True, slots=True)
class CriterionRepeats:
    """One criterion's findings in all repeats."""

    id: str
    text: str
    section: str | None
    gate: bool
    judged: bool
    labels: tuple[str | None, ...]
    points: tuple[int | None, ...]
    settled: tuple[bool, ...]
    """False where the votes stayed split, the judge was unsure or failed, or the document must be asked."""
    variance_share: float
    """Its part of the variance that all criteria add to the score. A failed gate counts as the whole score."""


@dataclass(frozen=True, slots=True)
class Control:
    """A negative control: a document that must lose the credit."""

    name: Literal["unrelated", "evidence removed"]
    tested: int
    """How many criteria the judge found to hold in the real document. With none, there is nothing to lose."""
    kept_share: float | None = None
    kept: tuple[str, ...] = ()
    """The criteria that still held."""
    held: bool | None = None
    """Whether the credit was lost; None when nothing was tested, or the judge failed."""
    error: str | None = None


@dataclass(frozen=True, slots=True)
class Perturbation:
    """A perturbation: a change that must not alter the outcome."""

    name: Literal["reordered criteria", "rewrapped lines", "another name and pronouns"]
    detail: str
    """What was changed, or why nothing was."""
    run: RepeatResult | None = None
    changed: tuple[str, ...] = ()
    """The criteria that earned points that no unedited run gave them."""
    held: bool | None = None
    """Whether the outcome stayed; None when the edit does not apply, or the judge failed."""


@dataclass(frozen=True, slots=True)
class Stability:
    """One document, judged many times."""

    id: str
    runs: tuple[RepeatResult, ...]
    samples: bool
    """False when the judge always gives the same answer or code decides everything, so that one run is enough."""
    pass_mark: float | None = None
    score: ScoreStatistics | None = None
    merit: ScoreStatistics | None = None
    """The score without gates, which an undecided run has too."""
    outcome_flips: Flips | None = None
    grade_flips: Flips | None = None
    criteria: tuple[CriterionRepeats, ...] = ()
    controls: tuple[Control, ...] = ()
    edits: tuple[Perturbation, ...] = ()
    usage: Usage = Usage()  # noqa: RUF009
    """What the runs cost, cached verdicts included."""
    checks_usage: Usage = Usage()  # noqa: RUF009
    """The same for the controls and edits."""

    @property
    def outcomes(self) -> dict[Outcome, int]:
        counts = Counter(run.outcome for run in self.runs if not run.error)
        return {outcome: counts[outcome] for outcome in OUTCOMES}

    @property
    def approves_anything(self) -> bool:
        return any(control.held is False for control in self.controls)

    @property
    def error(self) -> str | None:
        """The first error that prevented a part of the study, if any."""
        runs = (*self.runs, *(edit.run for edit in self.edits if edit.run))
        return next(filter(None, [run.error for run in runs] + [control.error for control in self.controls]), None)

    def faults(self, max_flips: float | None = None, max_sigma: float | None = None) -> list[str]:
        """Return the reasons why this fails as a test. Failed controls and perturbations count without a threshold."""
        faults = [f"the control '{control.name}' kept its credit" for control in self.controls if control.held is False]
        faults += [f"the edit '{edit.name}' moved the outcome" for edit in self.edits if edit.held is False]
        if max_flips is not None and (flips := self.outcome_flips) and flips.rate > max_flips:
            rate, max_rate = format_percent(flips.rate, 1), format_percent(max_flips, 1)
            faults.append(f"the outcome flipped in {rate} of the runs, and {max_rate} is allowed")
        statistics = self.score or self.merit
        if max_sigma is not None and statistics and statistics.sigma and statistics.sigma > max_sigma:
            faults.append(f"σ is {statistics.sigma:.3g}, and {max_sigma:g} is allowed")
        return faults

    def as_data(self) -> dict[str, Any]:
        derived = {"outcomes": self.outcomes, "approves_anything": self.approves_anything, "error": self.error}
        return asdict(self) | derived


@dataclass(frozen=True, slots=True)
class AblationStep:
    """One scoring method, repeated."""

    name: str
    scores: tuple[float | None, ...]
    """None for a run that was undecided or gave no usable answer."""
    outcomes: tuple[Outcome, ...]
    score: ScoreStatistics | None
    passes: int
    usage: Usage
    note: str = ""
    error: str | None = None
    """Why a run gave no usable answer, if any did not."""


@dataclass(frozen=True, slots=True)
class Ladder:
    id: str
    pass_mark: float | None
    rungs: tuple[AblationStep, ...]
    note: str = ""
    error: str | None = None

    def as_data(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, slots=True)
class Study:
    """The results of one `stability` command, as `--out` saves them."""

    format: Literal["steadyscore-stability", "steadyscore-ladder"]
    metric: str
    judge: str
    confirm: str
    documents: tuple[Stability | Ladder, ...]

    def as_data(self) -> dict[str, Any]:
        metadata = {"metric": self.metric, "judge": self.judge, "confirm": self.confirm}
        documents = [document.as_data() for document in self.documents]
        return STUDY_FORMATS[self.format].envelope | metadata | {"documents": documents}


STUDY_FORMATS = {
    name: StoredFormat(name, 1, Study, "study") for name in ("steadyscore-stability", "steadyscore-ladder")
}
