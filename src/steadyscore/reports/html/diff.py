"""The difference between two runs."""

import math
from collections.abc import Iterator

from steadyscore.analysis.diff.results import Diff
from steadyscore.reports import diff as wording
from steadyscore.reports.html.rendering import render_page

_AXIS_STEP = 5


def render_diff_page(diff: Diff) -> Iterator[str]:
    rows = wording.list_table_rows(diff)
    extent = max(diff.tolerance, *(abs(value) for row in rows for value in row.difference.interval))
    axis_limit = _AXIS_STEP * math.ceil(extent / _AXIS_STEP)

    def to_percent(points: float) -> float:
        """Return the position of `points` as a percentage of the plot's width."""
        return round(50 + 50 * points / axis_limit, 2)

    return render_page("diff.html", diff=diff, rows=rows, axis_limit=axis_limit, to_percent=to_percent, wording=wording)
