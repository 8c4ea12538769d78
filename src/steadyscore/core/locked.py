"""Locked bands: measured signals choose the grade before any model is asked."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from numbers import Real
from typing import Any, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from steadyscore.core.base_model import StrictModel, to_fraction
from steadyscore.core.document import Document
from steadyscore.core.errors import FieldValidationError, InputError
from steadyscore.core.signals import Reading, Signal, simplify_number

__all__ = ["BANDS", "Clamped", "Lock", "Locked", "Reading", "Signal", "clamp", "format_measurement"]

BANDS: dict[str, tuple[float, float]] = {"S": (96, 100), "A": (85, 95), "B": (70, 84), "C": (55, 69), "D": (0, 54)}

NO_POSITION = "The grade describes this evidence only, and is no position among other people."


@dataclass(frozen=True, slots=True)
class Lock:
    """The grade that the signals chose, and the band that the score cannot leave."""

    grade: str
    low: float
    high: float
    readings: tuple[Reading, ...] = ()
    notes: tuple[str, ...] = ()
    """What the next grade would take, and what a grade does not mean."""

    def scale_into_band(self, score: Fraction) -> Fraction:
        return to_fraction(self.low) + (to_fraction(self.high) - to_fraction(self.low)) * score / 100


class Locked(StrictModel):
    """Signals choose the grade, and the criteria only set the score within its band."""

    signals: tuple[Signal, ...] = Field(min_length=1)
    grades: dict[str, float] = Field(min_length=1)
    """The minimum total of signal points for each grade. The lowest grade also takes any total below its own."""
    bands: dict[str, tuple[float, float]] = BANDS
    """The lowest and highest score of each grade."""

    @field_validator("bands", mode="before")
    @classmethod
    def _validate_band_shapes(cls, bands: Any) -> Any:
        for grade, band in bands.items() if isinstance(bands, dict) else ():
            if not isinstance(band, list | tuple) or len(band) != 2:
                raise FieldValidationError(
                    f"write the band of {grade} as its lowest and highest score, like [70, 84]", grade
                )
        return bands

    @model_validator(mode="after")
    def _validate_fields(self) -> Self:
        names = [signal.name for signal in self.signals]
        for index, name in enumerate(names):
            if name in names[:index]:
                raise FieldValidationError(f"signal {name!r} appears twice: rename one", "signals", index)
        for grade in self.grades:
            if grade not in self.bands:
                raise FieldValidationError(
                    f"grade {grade} has no band: add `{grade}: [LOW, HIGH]` under `bands`", "grades", grade
                )
        for grade, (low, high) in self.bands.items():
            if grade not in self.grades and self.bands != BANDS:
                raise FieldValidationError(
                    f"band {grade} has no grade: add its least total under `grades`", "bands", grade
                )
            if not 0 <= low <= high <= 100:
                raise FieldValidationError(f"band {grade} must run from low to high, within 0 to 100", "bands", grade)
        for better, worse in pairwise(self.ranked_grades):
            self._validate_order(better, worse)
        return self

    def _validate_order(self, better: str, worse: str) -> None:
        if self.grades[better] == self.grades[worse]:
            raise FieldValidationError(f"grades {better} and {worse} take the same total: change one", "grades", worse)
        if self.bands[better][1] < self.bands[worse][0]:
            problem = f"bands are out of order: {better} takes more points than {worse}, so its band must be higher"
            raise FieldValidationError(problem, "grades" if self.bands == BANDS else "bands", better)
        if self.bands[better][0] <= self.bands[worse][1]:
            remedy = f"end {worse} below {format_measurement(self.bands[better][0])}"
            raise FieldValidationError(f"bands {better} and {worse} overlap: {remedy}", "bands", worse)

    @cached_property
    def ranked_grades(self) -> list[str]:
        return sorted(self.grades, key=self.grades.__getitem__, reverse=True)

    @property
    def columns(self) -> tuple[str, ...]:
        """The dataset columns that the signals read."""
        return tuple(signal.column for signal in self.signals if signal.column)

    def with_functions(self, functions: Mapping[str, Callable[[Document], float]]) -> Self:
        """A copy whose signals of these names are measured by Python functions."""
        signals = {signal.name: signal for signal in self.signals}
        for name, function in functions.items():
            if name not in signals:
                raise InputError(f"The rubric has no signal {name!r}, only {', '.join(map(repr, signals))}.")
            if not callable(function):
                raise InputError(f"The signal {name!r} needs a function of the document, not {function!r}.")
            signals[name] = signals[name].model_copy(update={"function": function, "column": None, "check": None})
        return self.model_copy(update={"signals": tuple(signals.values())})

    def lock(self, document: Document, measured: Mapping[str, Reading] | None = None) -> Lock:
        """The document's grade. `measured` holds readings that a metric has already taken, by signal name."""
        readings = tuple(signal.read(document, (measured or {}).get(signal.name)) for signal in self.signals)
        total = sum((to_fraction(reading.points) for reading in readings), Fraction())
        unreached = [grade for grade in self.ranked_grades[:-1] if total < to_fraction(self.grades[grade])]
        grade = self.ranked_grades[len(unreached)]
        next_grade = [self._describe_next_grade(unreached[-1], total, readings)] if unreached else []
        return Lock(grade, *self.bands[grade], readings, (*next_grade, NO_POSITION))

    def _describe_next_grade(self, grade: str, total: Fraction, readings: Sequence[Reading]) -> str:
        first, minimum = self.signals[0], self.grades[grade]
        if len(self.signals) == 1 and not first.steps and not first.check:
            required, current = format_measurement(minimum), format_measurement(total)
            return f"Grade {grade} would take {first.name} of {required} (now {current})."
        deficit = to_fraction(minimum) - total
        improvements = "; ".join(self._describe_improvements(readings, deficit))
        needed = f"Grade {grade} would take {format_measurement(deficit)} more {'point' if deficit == 1 else 'points'}"
        return f"{needed}, from: {improvements}." if improvements else f"{needed}, which these signals cannot give."

    def _describe_improvements(self, readings: Sequence[Reading], deficit: Fraction) -> Iterator[str]:
        for signal, reading in zip(self.signals, readings, strict=True):
            now = f"(now {format_measurement(reading.value)})"
            if steps := [
                format_measurement(step)
                for gained, step in enumerate(signal.get_unreached_steps(reading.value))
                if gained < deficit
            ]:
                yield f"{signal.name} at {' and again at '.join(steps)} {now}"
            elif signal.check and not reading.value:
                yield f"meeting {signal.name}"
            elif not signal.check and not signal.steps:
                yield f"more {signal.name} {now}"


def format_measurement(value: float | Fraction) -> str:
    """A measurement to four decimals, rounded down so that a near miss never reads as the step itself."""
    return (
        f"{float((value if isinstance(value, Fraction) else to_fraction(value)) * 10_000 // 1 / Fraction(10_000)):.15g}"
    )


class Clamped(NamedTuple):
    score: float
    fallback: bool
    """The answer was not a number, so the score is the band's midpoint."""


def clamp(answer: object, band: str | tuple[float, float] | Lock) -> Clamped:
    """Hold a numeric grader's answer inside a band: a standard grade, a `(low, high)` pair, or a Lock.

    A wrong type, a boolean, NaN or None gives the band's midpoint, with `fallback` set.
    """
    low, high = _get_band_edges(band)
    if isinstance(answer, Decimal) and not answer.is_nan():
        answer = float(answer)
    if isinstance(answer, bool) or not isinstance(answer, Real) or answer != answer:
        return Clamped(simplify_number(float((to_fraction(low) + to_fraction(high)) / 2)), True)
    return Clamped(simplify_number(low if answer < low else float(answer) if answer <= high else high), False)


def _get_band_edges(band: object) -> tuple[float, float]:
    match band:
        case Lock():
            return band.low, band.high
        case str() if band in BANDS:
            return BANDS[band]
        case [int() | float() as low, int() | float() as high] if 0 <= low <= high <= 100:
            return low, high
    raise InputError(f"A band is one of {', '.join(BANDS)}, or a (low, high) pair within 0 to 100, not {band!r}.")
