"""The range that a rule's bound and numbers allow."""

from collections.abc import Sequence

from steadyscore.drafting.format.spans import Amount

_APPROXIMATE_TOLERANCE = 0.2


def build_range(bound: str | None, amounts: Sequence[Amount]) -> dict[str, int] | None:
    """Return None if the numbers do not fit `bound`, which means that one of the two was misread."""
    match bound, [(amount.low, amount.high) for amount in amounts]:
        case "none", [] | [(0 | 1, None)]:
            return {"max": 0}
        case "some", []:
            return {"min": 1}
        case "exactly", [(number, None)]:
            return {"min": number, "max": number}
        case "at_most", [(low, high)]:
            return {"max": high or low}
        case "fewer_than", [(number, None)]:
            return {"max": number - 1}
        case "at_least", [(low, _)]:
            return {"min": low}
        case "more_than", [(number, None)]:
            return {"min": number + 1}
        case "range", [(low, int(high))]:
            return {"min": low, "max": high}
        case "about", [(low, high)]:
            margin = max(1, round(low * _APPROXIMATE_TOLERANCE))
            return {"min": max(1, low - margin), "max": (high or low) + margin}
        case _:
            return None
