"""The base of everything that a user can write in a rubric file."""

from fractions import Fraction

from pydantic import BaseModel, ConfigDict


class StrictModel(BaseModel):
    """Immutable, and strict about keys, so that a misspelt `gate` cannot pass unnoticed."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )


def to_fraction(number: float) -> Fraction:
    """The number as it was typed: 0.1 is one tenth, not the nearest binary fraction."""
    return Fraction(str(number))


def replace_fields[S: StrictModel](model: S, **changes: object) -> S:
    """A copy with some fields changed. `model_copy` would carry over what was worked out from the old ones."""
    return model.model_construct(**{name: getattr(model, name) for name in type(model).model_fields} | changes)  # type: ignore[arg-type]
