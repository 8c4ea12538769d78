"""The stored format of a comparison of judges. Field names are the stored keys."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from steadyscore.core.result import Evidence, Outcome
from steadyscore.core.statistics import Interval
from steadyscore.storage.formats import StoredFormat


@dataclass(frozen=True, slots=True)
class PointEstimate:
    value: float
    interval: Interval | None

    @property
    def differs_from_zero(self) -> bool:
        return self.interval is not None and (self.interval.low > 1e-9 or self.interval.high < -1e-9)


@dataclass(frozen=True, slots=True)
class Agreement:
    """Agreement with human labels. An undecided result counts as not a pass, except in `on_decided`."""

    balanced_accuracy: PointEstimate | None
    kappa: PointEstimate | None
    undecided: float
    on_decided: float | None
    confusion: dict[str, dict[str, int]]
    """Counts by the human label, then by the judge's outcome. Every run of a judge counts once."""


@dataclass(frozen=True, slots=True)
class JudgeStatistics:
    """Scores here are ungated, so that one failed gate does not dominate the statistics."""

    name: str
    samples: bool
    models: tuple[str, ...]
    mean: float | None
    sigma: float | None
    """The standard deviation of one document's score between repeats; None if a stochastic judge ran once."""
    flips: float | None
    """The probability that two repeats have different outcomes for one document."""
    leaning: PointEstimate | None
    """The judge's bias: its score minus the mean of the other judges, with a 99% interval."""
    leans: Literal["harsher", "milder"] | None
    undecided: float
    failed: int
    """The number of results that lack a verdict. They are excluded from `mean`, `sigma` and `leaning`."""
    error: str | None
    cost: float | None
    tokens: float
    """Cost and tokens are for one run of one document, cached or not."""
    seconds: float | None
    """The median latency of a request. The first requests include the time to load a library or a model."""
    agreement: Agreement | None = None


@dataclass(frozen=True, slots=True)
class Pair:
    first: str
    second: str
    difference: PointEstimate
    different: bool


@dataclass(frozen=True, slots=True)
class Opinion:
    judge: str
    label: str
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, slots=True)
class Dispute:
    """A criterion on which the judges' median labels differ by 50 points or more, with the largest difference."""

    criterion: str
    text: str
    documents: int
    example: str
    opinions: tuple[Opinion, ...]


@dataclass(frozen=True, slots=True)
class Disagreement:
    """A human label that a judge contradicted, or left undecided, in at least one run."""

    judge: str
    document: str
    criterion: str | None
    """None if the label is for the document's outcome."""
    label: Literal["pass", "fail"]
    outcome: Outcome
    """The opposite of `label` if any run had that outcome, and otherwise undecided."""
    runs: int
    """The number of runs with that `outcome`."""
    reason: str


@dataclass(frozen=True, slots=True)
class Recommendation:
    judge: str | None
    reason: str
    too_few_labels: bool


@dataclass(frozen=True, slots=True)
class Comparison:
    rubric: str
    pass_mark: float | None
    documents: int
    runs: int
    labelled: int
    """The number of documents with a human label."""
    judges: tuple[JudgeStatistics, ...]
    pairs: tuple[Pair, ...]
    disputes: tuple[Dispute, ...]
    recommendation: Recommendation | None
    disagreements: tuple[Disagreement, ...] = ()
    """Wrong decisions come first, and then the undecided."""

    def as_data(self) -> dict[str, Any]:
        return COMPARISON_FORMAT.envelope | asdict(self)


COMPARISON_FORMAT = StoredFormat("steadyscore-comparison", 1, Comparison, "comparison")
