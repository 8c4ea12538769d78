"""Normalizes an answer, and compares answers that are each a single number."""

import re
from fractions import Fraction
from typing import NamedTuple

# Each pattern must match the whole text, so no word that could negate or qualify the answer is ever dropped.
_WRAPPERS = tuple(
    re.compile(pattern)
    for pattern in (
        r"(.*[^.])\.",
        r"\*\*([^*]+)\*\*",
        r"`([^`]+)`",
        r'["“]([^"“”]+)["”]',
        r"\$([^$]+)\$",
        r"\\boxed\{([^{}]+)\}",
        r"(?i)(?:\*\*)?(?:the )?(?:final |correct )?answer(?: is:?|:)(?:\*\*)? (.+)",
    )
)
_MAX_WRAPPER_DEPTH = 6
_CAPITALIZED_WORD = re.compile(r"[A-Z][a-z]{2,}\b")  # case is significant in a symbol, such as Co or MW
_NUMBER = re.compile(
    r"(?P<sign>[-−+]?)(?P<currency>[$€£¥]?)"
    r"(?P<integer>0|[1-9][0-9]{0,29}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,9})"
    r"(?:\.(?P<decimals>[0-9]{1,30})|/(?P<denominator>[1-9][0-9]{0,29}))? ?(?P<percent>%?)"
)
_UNIT_RATIOS = frozenset({100, 10**3, 10**6, 10**9})
"""An implied unit explains these: a percentage, millions, or 1.000 in a locale where that is a thousand."""


class _Number(NamedTuple):
    value: Fraction
    unit: str
    decimals: str
    is_fraction: bool


def unwrap_answer(text: str) -> str:
    """Return `text` on one line, without a final full stop, enclosing markup or a leading "Answer:"."""
    text = " ".join(text.split())
    for _ in range(_MAX_WRAPPER_DEPTH):
        if not (match := next(filter(None, (wrapper.fullmatch(text) for wrapper in _WRAPPERS)), None)):
            break
        text = match[1].strip()
    return text


def normalize_answer(text: str) -> str:
    """Return a key that is equal only for answers that say the same."""
    text = unwrap_answer(text)
    return text[0].lower() + text[1:] if _CAPITALIZED_WORD.match(text) else text


def compare_numbers(first_answer: str, second_answer: str) -> bool | None:
    """Return whether two normalized answers are the same number, or None unless that is certain."""
    first, second = _parse_number(first_answer), _parse_number(second_answer)
    if first is None or second is None or first.unit != second.unit:
        return None
    if first.value == second.value:
        may_be_versions = not first.unit and first.value > 1 and first.value.denominator > 1
        has_other_decimals = first.decimals and second.decimals and first.decimals != second.decimals
        return None if may_be_versions and has_other_decimals else True  # 3.10 is not 3.1
    smaller, larger = sorted((abs(first.value), abs(second.value)))
    if smaller and larger / smaller in _UNIT_RATIOS:
        return None
    return None if _may_be_rounded(first, second) or _may_be_rounded(second, first) else False


def _parse_number(answer: str) -> _Number | None:
    if not (match := _NUMBER.fullmatch(answer)):
        return None
    decimals, denominator = match["decimals"] or "", int(match["denominator"] or 1)
    value = Fraction(f"{match['integer'].replace(',', '')}.{decimals}0") / denominator
    if match["denominator"] and value.denominator != denominator:
        return None  # 2/4 may be a date or a fraction that was to be reduced
    sign = -1 if match["sign"] in ("-", "−") else 1
    return _Number(sign * value, match["currency"] + match["percent"], decimals, denominator > 1)


def _may_be_rounded(rounded: _Number, precise: _Number) -> bool:
    """Whether `rounded` is `precise` to fewer decimal places, whether by rounding or by truncation."""
    is_shorter = not rounded.is_fraction and (precise.is_fraction or len(rounded.decimals) < len(precise.decimals))
    return is_shorter and abs(rounded.value - precise.value) < Fraction(1, 10 ** len(rounded.decimals))
