"""Formatting of labels, counts, scores and usage, shared by all reports."""

from collections.abc import Sequence

from steadyscore.core.reasons import format_score
from steadyscore.core.result import Result
from steadyscore.core.sanitizing import sanitize_text
from steadyscore.core.verdict import Usage

OUTCOME_STYLES = {"pass": "bold green", "undecided": "bold yellow", "fail": "bold red"}


def format_label(label: str) -> str:
    return sanitize_text(label.replace("_", " "))


def format_count(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def format_id_list(ids: Sequence[str], total_count: int) -> str:
    """Join `ids`, which are the first of `total_count`, and append the number of those omitted."""
    listed = ", ".join(sanitize_text(id, 60) for id in ids)
    return f"{listed} and {total_count - len(ids):,} more" if total_count > len(ids) else listed


def format_score_or_bounds(result: Result) -> str:
    if result.score is not None or result.low == result.high:
        return format_score(result.low if result.score is None else result.score)
    return f"{format_score(result.low)} to {format_score(result.high)}"


def format_cost(cost: float | None) -> str:
    return "price unknown" if cost is None else f"${cost:,.{2 if cost >= 1 or not cost else 4}f}"


def format_usage(usage: Usage) -> str:
    tokens = f"{usage.input_tokens:,} tokens in and {usage.output_tokens:,} out"
    line = f"{format_count(usage.requests, 'request')}, {tokens}, {format_cost(usage.cost)}"
    if not usage.cached_tokens:
        return line
    line += f"; {usage.cached_tokens:,} tokens from the prompt cache"
    if usage.cache_savings:
        line += f", which {'saved' if usage.cache_savings > 0 else 'added'} {format_cost(abs(usage.cache_savings))}"
    return line
