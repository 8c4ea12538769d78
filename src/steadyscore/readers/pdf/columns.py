"""Restore the reading order of columns that a PDF stores row by row, across the gutter.

Most programs write one column after the other, and those lines keep their order.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from steadyscore.core.wrapping import continues_sentence
from steadyscore.readers import markdown
from steadyscore.readers.pdf.words import LINE_END_HYPHEN, Line

_MIN_GUTTER = 1.0  # times the font size
_MIN_COLUMN_LINES = 3
_MAX_GUTTERS_TRIED = 8
_MAX_DATE_WORDS = 6
YEAR = re.compile(r"\b(?:19|20)\d\d\b")

type _Row = tuple[Line, Line]
"""The words left and right of a gutter."""


def order_columns(lines: list[Line]) -> list[Line]:
    lines = _attach_floated_dates(lines)
    for gutter in _find_gutters(lines):
        lines = [line for run in _split_runs(lines, gutter) for line in run]
    return lines


def _attach_floated_dates(lines: list[Line]) -> list[Line]:
    """Move each date to the line of its title. A browser writes all floated elements before the surrounding text."""
    is_date = [len(line) <= _MAX_DATE_WORDS and YEAR.search(_join_words(line)) is not None for line in lines]
    titles = sorted(
        (index for index in range(len(lines)) if not is_date[index]), key=lambda index: lines[index][0].baseline
    )
    title_lines = [lines[index] for index in titles]
    merged = list(lines)
    for index, line in enumerate(lines):
        neighbors = [lines[other] for other in (index - 1, index + 1) if 0 <= other < len(lines) and not is_date[other]]
        if not is_date[index] or any(_is_same_column(line, other) for other in neighbors):
            continue
        if adjacent_titles := [other for other in titles[_find_same_baseline(line, title_lines)] if other > index]:
            title = min(adjacent_titles, key=lambda other: abs(lines[other][0].box.left - line[0].box.left))
            is_after = line[0].box.left > lines[title][0].box.left
            merged[title] = merged[title] + line if is_after else line + merged[title]
            merged[index] = []
    return [line for line in merged if line]


def _is_same_column(line: Line, other: Line) -> bool:
    size = line[0].style.size
    is_aligned = (
        abs(line[0].box.left - other[0].box.left) < 3 * size or abs(line[-1].box.right - other[-1].box.right) < 2
    )
    return is_aligned and abs(line[0].baseline - other[0].baseline) < 4 * size


def _find_gutters(lines: list[Line]) -> list[float]:
    """Return the x positions, from the left, at which several lines have text that starts after a wide gap."""
    starts: Counter[int] = Counter()
    for previous, word in pairwise(word for line in lines for word in line):
        if word.box.left - previous.box.right > _MIN_GUTTER * word.style.size:
            starts[int(word.box.left)] += 1
    for previous_line, line in pairwise(lines):
        if line[0].box.left > previous_line[-1].box.right:
            starts[int(line[0].box.left)] += 1
    return sorted(x for x, count in starts.most_common(_MAX_GUTTERS_TRIED) if count >= 2)


def _split_runs(lines: list[Line], gutter: float) -> Iterator[list[Line]]:
    """Yield each run of lines that goes down the page without crossing `gutter`, in reading order."""
    run: list[Line] = []
    for line in lines:
        crosses_gutter = _split_line(line, gutter) is None
        if run and (crosses_gutter or line[0].baseline < run[-1][0].baseline - 0.5 * line[0].style.size):
            yield _order_run(run, gutter)
            run = []
        if crosses_gutter:
            yield [line]
        else:
            run.append(line)
    yield _order_run(run, gutter)


def _split_line(line: Line, gutter: float) -> _Row | None:
    left = [word for word in line if word.box.left < gutter - 1]
    right = [word for word in line if word.box.left >= gutter - 1]
    if not left:
        return left, right
    limit = min((word.box.left for word in right), default=gutter) - _MIN_GUTTER * left[-1].style.size
    is_list_marker = right and len(left) == 1 and (len(left[0].text) == 1 or re.fullmatch(r"\d+[.)]", left[0].text))
    return None if is_list_marker or max(word.box.right for word in left) > min(limit, gutter) else (left, right)


def _order_run(lines: list[Line], gutter: float) -> list[Line]:
    rows = [row for line in lines if (row := _split_line(line, gutter))]
    left, right = ([row[side] for row in rows if row[side]] for side in (0, 1))
    if not (left and right):
        return lines
    if _are_independent_columns(left, right):
        return [*left, *right]
    return [line for table_row in _group_table_rows(rows) for line in _order_cells(table_row)]


def _are_independent_columns(left: list[Line], right: list[Line]) -> bool:
    """Whether two columns are separate flows of text, and not a table such as dates beside jobs."""
    if min(len(left), len(right)) < 2:
        return False
    if all(sum(markdown.split_bullet(_join_words(line))[0] for line in side) >= 2 for side in (left, right)):
        return True
    if min(len(left), len(right)) < _MIN_COLUMN_LINES:
        return False
    body_size = Counter(word.style.size for line in (*left, *right) for word in line).most_common(1)[0][0]
    headings = [[line for line in side if _is_heading(line, body_size)] for side in (left, right)]
    wrapped = [
        [line for previous, line in pairwise(side) if _continues_sentence(previous, line)] for side in (left, right)
    ]
    # A table never has a heading beside the middle of a sentence.
    if any(_shares_baseline(heading, wrapped[1 - side]) for side in (0, 1) for heading in headings[side]):
        return True
    narrower = min(left, right, key=_count_characters)
    if 4 * sum(bool(YEAR.search(_join_words(line))) for line in narrower) > len(narrower):
        return False
    shared_styles = {line[0].style for line in headings[0]} & {line[0].style for line in headings[1]}
    has_own_sections = any(
        heading[0].style in shared_styles and not _shares_baseline(heading, headings[1 - side])
        for side in (0, 1)
        for heading in headings[side]
    )
    shorter, longer = sorted((left, right), key=len)
    is_unaligned = len(shorter) >= 5 and 2 * sum(_shares_baseline(line, longer) for line in shorter) < len(shorter)
    is_prose = all(2 * len(lines) > len(side) for lines, side in zip(wrapped, (left, right), strict=True))
    return has_own_sections or is_unaligned or is_prose


def _group_table_rows(rows: list[_Row]) -> Iterator[list[_Row]]:
    """Group printed rows into table rows: a printed row in which a sentence continues belongs to the one above."""
    group: list[_Row] = []
    for row in rows:
        if group and not any(
            above and current and _continues_sentence(above, current)
            for above, current in zip(group[-1], row, strict=True)
        ):
            yield group
            group = []
        group.append(row)
    yield group


def _order_cells(rows: list[_Row]) -> list[Line]:
    """Read a table row cell by cell if its wrapped lines would otherwise interleave."""
    left, right = ([row[side] for row in rows if row[side]] for side in (0, 1))
    return [*left, *right] if len(left) > 1 and right else [[*row[0], *row[1]] for row in rows]


def _is_heading(line: Line, body_size: float) -> bool:
    style = line[0].style
    return len(line) <= 5 and (style.size > 1.1 * body_size or (style.is_bold and _join_words(line).isupper()))


def _shares_baseline(line: Line, others: list[Line]) -> bool:
    return bool(others[_find_same_baseline(line, others)])


def _find_same_baseline(line: Line, others: list[Line]) -> slice:
    """Return the slice of `others`, which are sorted by baseline, that shares the baseline of `line`."""
    baseline, tolerance = line[0].baseline, 0.25 * line[0].style.size
    edges = (baseline - tolerance, baseline + tolerance)
    return slice(*(bisect_left(others, edge, key=lambda other: other[0].baseline) for edge in edges))


def _continues_sentence(previous: Line, line: Line) -> bool:
    text = _join_words(previous)
    is_next = 0 < line[0].baseline - previous[0].baseline < 2.1 * line[0].style.size
    return is_next and (text.endswith(LINE_END_HYPHEN) or continues_sentence(text, _join_words(line)))


def _count_characters(lines: list[Line]) -> int:
    return sum(len(word.text) for line in lines for word in line)


def _join_words(line: Line) -> str:
    return " ".join(word.text for word in line)
