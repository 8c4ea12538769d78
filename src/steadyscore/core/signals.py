"""Signals: what code measures in a document, and the points that each measurement earns."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from numbers import Real
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator
from pydantic.json_schema import SkipJsonSchema

from steadyscore.core.base_model import StrictModel
from steadyscore.core.booleans import parse_boolean
from steadyscore.core.checks import Check
from steadyscore.core.document import Document
from steadyscore.core.errors import FieldValidationError, InputError, UnscorableDocumentError

_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?")
_THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_MAX_NUMBER_LENGTH = 40


@dataclass(frozen=True, slots=True)
class Reading:
    """A signal's value for one document, and what stands behind it."""

    name: str
    value: float
    sources: tuple[str, ...] = ()
    points: float = 0


class Signal(StrictModel):
    """Something measured. With no column, check or function, Python code must supply its value."""

    name: str = Field(min_length=1)
    column: str | None = Field(default=None, min_length=1)
    """The dataset column that holds the value."""
    check: Check | None = None
    """A code check: the value is 1 when it holds, and otherwise 0."""
    function: SkipJsonSchema[Callable[[Document], float] | None] = Field(default=None, exclude=True)
    steps: tuple[float, ...] = ()
    """One point for each step that the value reaches. Without steps, the value itself counts."""
    better: Literal["higher", "lower"] = "higher"
    """With `lower`, a step is reached by a value at or below it."""

    @field_validator("function", mode="before")
    @classmethod
    def _validate_callable(cls, function: Any) -> Any:
        if function is not None and not callable(function):
            raise ValueError("a rubric cannot name code: remove `function`, and attach it in Python with with_signals")
        return function

    @model_validator(mode="after")
    def _validate_fields(self) -> Self:
        if sum(source is not None for source in (self.column, self.check, self.function)) > 1:
            raise FieldValidationError(
                f"signal {self.name!r} has more than one of `column`, `check` and `function`: keep one"
            )
        if self.better == "lower" and not self.steps:
            raise FieldValidationError("`better: lower` needs `steps`", "better")
        if self.check and self.steps:
            raise FieldValidationError("a check earns one point when it holds: remove `steps`", "steps")
        if any(self._reaches_step(easier, harder) for easier, harder in pairwise(self.steps)):
            order = "rise (or fall, with `better: lower`)" if self.better == "higher" else "fall, as lower is better"
            raise FieldValidationError(f"the steps of {self.name!r} must {order}", "steps")
        return self

    def read(self, document: Document, measured: Reading | None = None) -> Reading:
        """The value and its points. Raises UnscorableDocumentError when this document has no usable value."""
        reading = measured or self._measure_document(document)
        points = sum(self._reaches_step(reading.value, step) for step in self.steps) if self.steps else reading.value
        return replace(reading, name=self.name, points=points)

    def get_unreached_steps(self, value: float) -> tuple[float, ...]:
        return tuple(step for step in self.steps if not self._reaches_step(value, step))

    def _reaches_step(self, value: float, step: float) -> bool:
        return value >= step if self.better == "higher" else value <= step

    def _measure_document(self, document: Document) -> Reading:
        if self.column:
            return Reading(self.name, self._parse_cell(document.columns.get(self.column, "").strip()))
        if self.check:
            checked = self.check.run(document.text, document.messages)
            if checked.holds is None:
                raise self._build_error(checked.detail)
            return Reading(self.name, int(checked.holds), (checked.detail,) if checked.detail else ())
        if self.function:
            return Reading(self.name, self._call_function(self.function, document))
        raise InputError(
            f"The signal {self.name!r} has nothing to measure: "
            "give it a `column` or a `check`, or attach a function in Python with with_signals."
        )

    def _parse_cell(self, cell: str) -> float:
        if not cell:
            raise self._build_error(f"its cell in the column {self.column!r} is empty")
        text = cell.lower().replace("−", "-")
        if (boolean := parse_boolean(text)) is not None:
            return int(boolean)
        holds = f"the column {self.column!r} holds {cell[:_MAX_NUMBER_LENGTH]!r}"
        if _THOUSANDS_OR_DECIMALS.fullmatch(text):
            raise self._build_error(f"{holds}, where the comma may mark thousands or decimals")
        value = (
            float(text.replace(",", ".")) if len(text) <= _MAX_NUMBER_LENGTH and _NUMBER.fullmatch(text) else math.nan
        )
        if not math.isfinite(value):
            raise self._build_error(f"{holds}, which is not a plain number")
        return simplify_number(value)

    def _call_function(self, function: Callable[[Document], float], document: Document) -> float:
        try:
            answer = function(document)
            value = float(answer) if isinstance(answer, Real | Decimal) else math.nan
        except Exception as error:  # the user's own code; its fault on one row must not cost the others
            raise self._build_error(f"its function raised {type(error).__name__}: {error}") from error
        if not math.isfinite(value):
            raise self._build_error(
                f"its function gave {repr(answer)[:_MAX_NUMBER_LENGTH]}, which is not a finite number"
            )
        return simplify_number(value)

    def _build_error(self, cause: str) -> UnscorableDocumentError:
        return UnscorableDocumentError(
            f"The signal {self.name!r} has no value, so there is no grade: {cause.rstrip('.')}."
        )


def simplify_number(value: float) -> float:
    return int(value) if value == int(value) else value
