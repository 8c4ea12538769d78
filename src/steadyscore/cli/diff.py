from pathlib import Path

from steadyscore.api import diff as api
from steadyscore.cli.terminal import EXIT_STATUS, print_json, print_report


def diff(
    before: Path,
    after: Path,
    /,
    *,
    by: str | None = None,
    tolerance: float = 0,
    limit: int = api.DEFAULT_LIMIT,
    json: bool = False,
    markdown: Path | None = None,
    html: Path | None = None,
) -> int:
    """Say whether one saved run is better than another, beyond noise.

    Exit status: 0 better, 1 worse as a whole or in a slice, 3 unclear, 2 wrong usage or input.

    Args:
        before: A run that was saved with --out.
        after: A run of the same cases, with the same rubric and judge.
        by: Also compare the rows for each value of this column. Both runs must have saved it.
        tolerance: The fall in the mean score to accept, in points. The status is 0 if a larger one is ruled out.
        limit: The maximum number of flipped rows of each kind in the JSON and on the page.
        json: Print one JSON object.
        markdown: Write a Markdown summary to this file.
        html: Write a page with a plot of the intervals to this file.
    """
    result = api.diff(before, after, by=by, tolerance=tolerance, limit=limit, markdown=markdown, html=html)
    if json:
        print_json(result.as_data())
    else:
        from steadyscore.reports.diff import render_diff  # it imports rich

        print_report(render_diff(result))
    return EXIT_STATUS[result.outcome]
