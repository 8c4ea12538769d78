"""The lowest and highest weighted means, where some terms may be left out."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple


class Term(NamedTuple):
    value: Fraction | int
    weight: Fraction | int
    optional: bool


def compute_extreme_mean(terms: Iterable[Term], highest: bool, deduction: int = 0) -> Term | None:
    """Return the extreme weighted mean over every non-empty choice of the optional `terms`, or None without weight.

    The result is optional if all of `terms` are. Its weight is that of the terms that were chosen.
    `deduction` is subtracted from the weighted sum, down to 0. It requires a term that is not optional.
    """
    sign = -1 if highest else 1
    ordered = sorted((term for term in terms if term.weight), key=lambda term: (term.optional, sign * term.value))
    weighted_sum: Fraction | int = -deduction
    weight: Fraction | int = 0
    for term in ordered:
        # Optional terms come most extreme first, so the first one that does not move the mean further ends the search.
        if term.optional and weight and sign * term.value * weight >= sign * weighted_sum:
            break
        weighted_sum += term.value * term.weight
        weight += term.weight
    return Term(Fraction(max(weighted_sum, 0)) / weight, weight, ordered[0].optional) if ordered else None
