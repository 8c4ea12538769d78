"""Checks the spelling and order of headers, line labels and table columns."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from steadyscore.core.checks.messages import format_list, quote_text
from steadyscore.core.checks.outline import Header, Outline
from steadyscore.core.checks.phrases import normalize_text, starts_with_label

_MIN_SPELLING_SIMILARITY = 0.7


def split_header_level(header: str) -> tuple[int | None, str]:
    """Split "## Risks" into (2, "Risks"). The level is None if `header` has no # prefix."""
    prefix = re.match(r"(#{1,6})\s+(?=\S)", header)
    return (len(prefix[1]), header[prefix.end() :]) if prefix else (None, header)


def find_header_problems(outline: Outline, expected: Sequence[str], allow_other_headers: bool) -> Iterator[str]:
    """Headers on other levels than the `expected` ones, such as a title or sub-headers, are allowed."""
    names = [normalize_text(split_header_level(header)[1], match_case=True) for header in expected]
    actual_headers = [header._replace(text=normalize_text(header.text, match_case=True)) for header in outline.headers]
    matched = _select_outermost_headers([header for header in actual_headers if header.text in names], Counter(names))
    unmatched = [header for header in actual_headers if header.text not in names]
    levels = {header.level for header in matched}
    for name in dict.fromkeys(names):
        if all(header.text != name for header in matched):
            yield _describe_missing_header(name, outline, unmatched)
    for specification, name in zip(expected, names, strict=True):
        level = split_header_level(specification)[0]
        if level and (actual := {h.level for h in matched if h.text == name}) and level not in actual:
            yield f"The header {quote_text(name)} has {'#' * min(actual)}, not {'#' * level}."
    order = [header.text for header in matched]
    if repeated := Counter(order) - Counter(names):
        yield f"Repeated: {format_list(repeated)}."
    elif order != (expected_order := [name for name in names if name in order]):
        yield _describe_order_mismatch(order, expected_order)
    unexpected = [header for header in unmatched if header.level in levels]
    if unexpected and not allow_other_headers:
        yield f"Not asked for: {format_list(header.text for header in unexpected)}."


def _select_outermost_headers(headers: list[Header], expected_counts: Counter[str]) -> list[Header]:
    """Drop sub-headers that share an expected header's name, so that they do not count as duplicates."""
    min_levels = {header.text: header.level for header in sorted(headers, key=lambda header: -header.level)}
    return [header for header in headers if expected_counts[header.text] > 1 or header.level == min_levels[header.text]]


def _describe_missing_header(name: str, outline: Outline, unmatched: list[Header]) -> str:
    """If a header in `unmatched` is a misspelling of `name`, report that and remove it from `unmatched`."""
    spellings = {header.text.casefold(): header for header in unmatched}
    if close_matches := get_close_matches(name.casefold(), spellings, 1, _MIN_SPELLING_SIMILARITY):
        unmatched.remove(spellings[close_matches[0]])
        return f"The header {quote_text(name)} is spelt {quote_text(spellings[close_matches[0]].text)}."
    if any(normalize_text(line).strip("#*_: ") == name.casefold() for line in outline.prose_lines):
        return f"{quote_text(name)} is there, but not as a Markdown header."
    return f"The header {quote_text(name)} is missing."


def _describe_order_mismatch(actual_order: Sequence[str], expected_order: Sequence[str]) -> str:
    for actual, expected in zip(actual_order, expected_order, strict=False):
        if actual != expected:
            return f"{quote_text(actual)} comes before {quote_text(expected)}, and should come after it."
    return f"The header {quote_text(expected_order[len(actual_order)])} should come once more."


def find_label_problems(outline: Outline, labels: Sequence[str], match_case: bool) -> Iterator[str]:
    lines = [normalize_text(line, match_case) for line in outline.prose_lines]
    previous_index, previous_label = -1, ""
    for label in labels:
        expected = normalize_text(label, match_case)
        indices = [index for index, line in enumerate(lines) if starts_with_label(line, expected)]
        if not indices:
            yield f"No line starts with {quote_text(label)}."
        elif indices[-1] > previous_index:
            previous_index, previous_label = next(index for index in indices if index > previous_index), label
        elif label == previous_label:
            yield f"{quote_text(label)} should come again."
        else:
            yield _describe_order_mismatch([label], [previous_label])


def find_column_problems(outline: Outline, expected: Sequence[str]) -> Iterator[str]:
    tables = outline.table_columns
    if not tables:
        yield "Has no Markdown table."
    elif all(list(map(normalize_text, columns)) != list(map(normalize_text, expected)) for columns in tables):
        yield f"The columns are {format_list(tables[0])}."
