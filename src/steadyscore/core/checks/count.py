"""The allowed range of a count."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from steadyscore.core.base_model import StrictModel
from steadyscore.core.checks.messages import format_amount


class Range(StrictModel):
    min: int = Field(default=0, ge=0)
    max: int | None = Field(default=None, ge=0)

    @model_validator(mode="after")
    def _validate_bounds(self) -> Self:
        if self.max is None and not self.min:
            raise ValueError("this allows any number: give `max`, or a `min` above 0")
        if self.max is not None and self.min > self.max:
            raise ValueError(f"min {self.min} is above max {self.max}: swap them")
        return self

    def allows(self, number: int) -> bool:
        return self.min <= number and (self.max is None or number <= self.max)

    def describe_bounds(self) -> str:
        if self.max is None:
            return f"{self.min} or more"
        if not self.min:
            return f"{self.max} or less"
        return str(self.min) if self.min == self.max else f"{self.min} to {self.max}"

    def describe(self, plural: str) -> str:
        if self.max is None:
            return f"at least {format_amount(self.min, plural)}"
        if self.max == 0:
            return f"no {plural}"
        if self.min == self.max:
            return f"exactly {format_amount(self.max, plural)}"
        prefix = f"{self.min:,} to" if self.min else "at most"
        return f"{prefix} {format_amount(self.max, plural)}"


def _coerce_to_range(data: Any) -> Any:
    if isinstance(data, dict | Range):
        return data
    if type(data) is not int:
        raise ValueError(f"a count is a whole number or {{min: 1, max: 5}}, not {str(data)[:40]!r}")
    return {"min": data, "max": data}


Count = Annotated[Range, BeforeValidator(_coerce_to_range, json_schema_input_type=int | Range)]
