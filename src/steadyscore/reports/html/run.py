"""A saved run: its summary, its ranking, and each document beside its verdicts."""

from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime

from markupsafe import Markup

from steadyscore.analysis.compare.human_labels import compute_finding_outcome
from steadyscore.analysis.summary import Summary
from steadyscore.core.result import Result
from steadyscore.core.scale import FULL_POINTS
from steadyscore.metrics.context_recall import ContextRecall
from steadyscore.metrics.faithfulness import Faithfulness
from steadyscore.reports import scorecard, signals, turns
from steadyscore.reports.html.listing import Listing
from steadyscore.reports.html.rendering import render_macro, render_page
from steadyscore.reports.summary import iter_summary_entries
from steadyscore.storage.runs import SavedRun

_BAR_WIDTH = 5
_MIN_HISTOGRAM_SCORES = 12


def render_run_page(run: SavedRun) -> Iterator[str]:
    summary, listing = Summary(run.accuracy, next(iter(run.judges.values()))), Listing()
    histogram: Counter[int] = Counter()
    pass_marks: set[float] = set()
    models: set[str] = set()
    for number, result in enumerate(run, 1):
        summary.add(result)
        models.update(result.models)
        if result.score is not None and not result.fallback:
            histogram[int(min(result.score, FULL_POINTS - 1) // _BAR_WIDTH * _BAR_WIDTH)] += 1
        if result.case:
            pass_marks.add(result.case.rubric.pass_mark)
        cells = render_macro("result.html", "render_cells", number, result)
        article = render_article(run, number, result)
        listing.add_row(result.rank, cells, article, f"{result.id} {result.reason}", _build_facets(result, run))
    return render_page(
        "run.html",
        run=run,
        created=f"{datetime.fromisoformat(run.created):%Y-%m-%d %H:%M %Z}",
        summary=summary,
        entries=dict(iter_summary_entries(summary)) if summary.count > 1 else {},
        histogram=histogram if histogram.total() >= _MIN_HISTOGRAM_SCORES else None,
        bar_width=_BAR_WIDTH,
        pass_mark=pass_marks.pop() if len(pass_marks) == 1 else None,
        listing=listing,
        mixed_models=sorted(models) if len(models) > len(run.judges) else [],
    )


def render_article(
    run: SavedRun, number: int, result: Result, render_controls: Callable[[str], Markup] | None = None
) -> Markup:
    macro_arguments = (scorecard, signals, turns, cites_context(run), len(run.judges) > 1, render_controls)
    return render_macro("result.html", "render_article", number, result, *macro_arguments)


def cites_context(run: SavedRun) -> bool:
    """Whether the passages of `run` come from each row's context, and not from its output."""
    return run.rubric is None and run.metric in (Faithfulness.name, ContextRecall.name)


def _build_facets(result: Result, run: SavedRun) -> dict[str, list[str]]:
    facets: dict[str, list[str]] = {"Outcome": [result.outcome], "Grade": [result.grade] if result.grade else []}
    if run.rubric:
        missed = (finding for finding in result.criteria if compute_finding_outcome(run.rubric, finding) == "fail")
        facets["Missed"] = [": ".join([*scorecard.get_tags(finding), finding.text]) for finding in missed]
        facets["Missed"] += [name for name, included in result.included.items() if included.outcome == "fail"]
    return facets
