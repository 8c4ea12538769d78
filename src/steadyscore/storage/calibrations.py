"""A calibration: what `calibrate` measured about one judge on one rubric. See docs/reference/calibration.md."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from steadyscore.core.errors import InputError
from steadyscore.core.examples import Example
from steadyscore.core.result import Outcome
from steadyscore.storage.files import write_file
from steadyscore.storage.formats import StoredFormat, get_adapter, load_file

PROMISE_CONFIDENCE = 0.9

type Probability = Annotated[float, Field(ge=0, le=1)]
type OpenProbability = Annotated[float, Field(gt=0, lt=1)]
type Count = Annotated[int, Field(ge=0)]
type PriorComponent = tuple[OpenProbability, Annotated[float, Field(ge=0, lt=0.5)]]


@dataclass(frozen=True, kw_only=True)
class Noise:
    """How a sampling judge's verdicts vary between repeats."""

    prior: Annotated[tuple[PriorComponent, ...], Field(min_length=2)]
    """A share of the verdicts, and the probability that one draw of such a verdict differs from its modal label."""
    document_count: Count
    repeat_count: Count
    verdict_count: Count
    varying_count: Count
    """The verdicts that did not have the same label in every repeat."""


@dataclass(frozen=True, kw_only=True)
class CurvePoint:
    """The outcomes of the labelled documents when verdicts below `min_confidence` are left open."""

    min_confidence: Probability
    decided_count: Count
    error_count: Count
    error_bound: Probability
    """The upper bound on the error rate, at `PROMISE_CONFIDENCE`."""


@dataclass(frozen=True, kw_only=True)
class Accuracy:
    """The judge's outcomes beside the labels of a random sample, which no threshold was learnt from."""

    max_error: OpenProbability
    label_count: Count
    unsettled_count: Count = 0
    """Documents whose labels leave the outcome open. Each counts as an error if the judge decides it."""
    curve: tuple[CurvePoint, ...]
    """By falling `min_confidence`."""
    promise: CurvePoint | None
    """The point at which runs decide. None if no point keeps `max_error`."""
    required_label_count: Count | None = None
    """Without a promise, about how many labelled documents would give one. None if the judge errs too often."""
    passing_outcomes: Mapping[Outcome, Count]
    """The judge's outcomes for the documents that pass by their labels."""
    failing_outcomes: Mapping[Outcome, Count]


@dataclass(frozen=True, kw_only=True)
class ThresholdGain:
    """The verdicts on the wrong side of their labels, in documents that no threshold was learnt from."""

    verdict_count: Count
    errors_before: Count
    errors_after: Count


@dataclass(frozen=True, kw_only=True)
class VerdictCounts:
    correct: Count
    wrong: Count
    undecided: Count


@dataclass(frozen=True, kw_only=True)
class ExampleGain:
    """The verdicts without and with the examples, in documents that no example was taken from."""

    example_count: Count
    document_count: Count
    before: VerdictCounts
    after: VerdictCounts


@dataclass(frozen=True, kw_only=True)
class Calibration:
    metric: str
    rubric_hash: str
    judge_name: str
    judge_identity: str
    models: tuple[str, ...] = ()
    """The model names that the provider reported."""
    confirm: str
    document_count: Count
    labelled_count: Count = 0
    """The documents that have a label, whether or not it was drawn at random."""
    noise: Noise | None = None
    """None for a deterministic judge."""
    thresholds: Mapping[str, OpenProbability] = field(default_factory=dict)
    """By a criterion's text, the judge's probability from which it holds."""
    threshold_gain: ThresholdGain | None = None
    examples: tuple[Example, ...] = ()
    """For a chat judge's prompt. They are the only text of documents here, and `judge_identity` has their hash."""
    example_gain: ExampleGain | None = None
    accuracy: Accuracy | None = None
    """None without labels for a random sample."""

    @property
    def promise(self) -> CurvePoint | None:
        return self.accuracy.promise if self.accuracy else None

    def as_data(self) -> dict[str, Any]:
        """The content of the file, and the output of `--json`."""
        data: dict[str, Any] = get_adapter(Calibration).dump_python(self, mode="json")
        return CALIBRATION_FORMAT.envelope | data


CALIBRATION_FORMAT = StoredFormat("steadyscore-calibration", 1, Calibration, "calibration", "Run `calibrate` again.")


def load_calibration(path: Path) -> Calibration:
    if calibration := load_file(path, CALIBRATION_FORMAT):
        return calibration
    raise InputError(f"{path} is not a calibration: write one with `calibrate`.")


def save_calibration(path: Path, calibration: Calibration) -> None:
    text = json.dumps(calibration.as_data(), ensure_ascii=False, indent=2) + "\n"
    write_file(path, text, private=bool(calibration.examples))
