"""`diff`: whether one saved run is better than another."""

from pathlib import Path

from steadyscore.analysis.diff.pairing import compute_diff
from steadyscore.analysis.diff.results import Diff
from steadyscore.api.common import FilePath, to_path
from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.core.scale import FULL_POINTS
from steadyscore.storage.files import write_file, write_markdown
from steadyscore.storage.runs import SavedRun, read_run
from steadyscore.storage.targets import validate_outputs

DEFAULT_LIMIT = 100


def diff(
    before: FilePath | SavedRun,
    after: FilePath | SavedRun,
    *,
    by: str | None = None,
    tolerance: float = 0,
    limit: int = DEFAULT_LIMIT,
    markdown: FilePath | None = None,
    html: FilePath | None = None,
) -> Diff:
    """Pair the rows of two saved runs by id, and say whether `after` is better, worse or unclear.

    `by` names a column to slice on. `tolerance` is the fall in the mean score that `Diff.outcome` accepts. `limit` is
    the maximum number of flipped rows of each kind to return. `markdown` and `html` are reports to write.
    """
    if not 0 <= tolerance <= FULL_POINTS:
        raise InputError(f"{format_option('tolerance')} must be from 0 to {FULL_POINTS} points; got {tolerance:g}.")
    if limit < 0:
        raise InputError(f"{format_option('limit')} must be 0 or more; got {limit}.")
    first, second = (run if isinstance(run, SavedRun) else read_run(Path(run)) for run in (before, after))
    markdown_path, html_path = to_path(markdown), to_path(html)
    validate_outputs([(markdown_path, "Markdown summary"), (html_path, "page")], [first.path, second.path])
    result = compute_diff(first, second, by=by, tolerance=tolerance, limit=limit)
    if markdown_path:
        from steadyscore.reports.diff import format_diff_markdown

        write_markdown(markdown_path, format_diff_markdown(result))
    if html_path:
        from steadyscore.reports.html.diff import render_diff_page

        write_file(html_path, "".join(render_diff_page(result)), private=True)
    return result
