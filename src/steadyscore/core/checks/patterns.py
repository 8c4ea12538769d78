"""User-supplied regular expressions, with limits on matching time and compiled size."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from steadyscore.core.checks.messages import quote_text

if TYPE_CHECKING:
    import regex

MATCH_TIMEOUT_SECONDS = 1.0
MAX_UNROLLED_LENGTH = 100_000

_PATTERN_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{(\d+)(?:,\d*)?\}|.", re.DOTALL)


class IndeterminateCheckError(Exception):
    """A check cannot determine whether it holds. The message gives the cause."""


@lru_cache(maxsize=512)
def compile_pattern(pattern: str) -> regex.Pattern[str]:
    import regex

    if _compute_unrolled_length(pattern) > MAX_UNROLLED_LENGTH:
        raise ValueError(
            f"the pattern {quote_text(pattern)} repeats more than {MAX_UNROLLED_LENGTH:,} times: lower its counts"
        )
    try:
        return regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError) as error:
        raise ValueError(
            f"{quote_text(pattern)} is not a valid pattern ({error}): put \\ before a literal mark"
        ) from None


def search_pattern(pattern: str, text: str) -> bool:
    try:
        return compile_pattern(pattern).search(text, timeout=MATCH_TIMEOUT_SECONDS) is not None
    except TimeoutError, MemoryError:
        raise IndeterminateCheckError(
            f"the pattern {quote_text(pattern)} was still matching after {MATCH_TIMEOUT_SECONDS:g} s"
        ) from None


def _compute_unrolled_length(pattern: str) -> int:
    """The compiler expands `x{1000}` into 1,000 copies, and nested repeat counts multiply."""
    group_lengths, last_length = [0], 0
    for token in _PATTERN_TOKEN.finditer(pattern):
        if token[0] == "(":
            group_lengths.append(0)
        elif token[1]:
            repeat_count = max(int(token[1][:12]), 1)
            group_lengths[-1] += last_length * (repeat_count - 1)
            last_length *= repeat_count
        else:
            last_length = group_lengths.pop() if token[0] == ")" and len(group_lengths) > 1 else 1
            group_lengths[-1] += last_length
    return sum(group_lengths)
