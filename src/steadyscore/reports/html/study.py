"""A stability study or a ladder."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from steadyscore.reports import stability as wording
from steadyscore.reports.html.listing import Listing
from steadyscore.reports.html.rendering import render_macro, render_page
from steadyscore.storage.studies import CriterionRepeats, Ladder, Stability, Study

_MAX_HEATMAP_RUNS = 20


class HeatmapCell(NamedTuple):
    points: int | None
    """None when the verdict is not settled."""
    label: str | None
    is_outlier: bool
    """Whether `points` differs from the criterion's most common value."""


def render_study_page(study: Study) -> Iterator[str]:
    if not study.documents:
        raise ValueError("no documents")
    stabilities = [document for document in study.documents if isinstance(document, Stability)]
    listing = Listing()
    for number, document in enumerate(study.documents, 1):
        if isinstance(document, Ladder):
            cells, article = (
                render_macro("ladder.html", macro, number, document, wording)
                for macro in ("render_cells", "render_article")
            )
            listing.add_row((), cells, article, document.id, {})
        else:
            cells = render_macro("stability.html", "render_cells", number, document, wording)
            article = render_macro(
                "stability.html", "render_article", number, document, wording, _iter_heatmaps(document)
            )
            rank = tuple(-measure for measure in wording.compute_instability(document))
            listing.add_row(
                rank, cells, article, " ".join([document.id, *document.faults()]), {"Show": _list_problems(document)}
            )
    pass_marks = {document.pass_mark for document in study.documents} - {None}
    pass_mark = pass_marks.pop() if len(pass_marks) == 1 else None
    return render_page(
        "study.html", study=study, stabilities=stabilities, listing=listing, pass_mark=pass_mark, wording=wording
    )


def _iter_heatmaps(document: Stability) -> Iterator[tuple[range, list[tuple[CriterionRepeats, list[HeatmapCell]]]]]:
    """Split the runs into several heatmaps, so that each fits a printed page."""
    rows = [(row, _build_cells(row)) for row in wording.sort_by_variance(document)]
    for start in range(0, len(document.runs), _MAX_HEATMAP_RUNS):
        runs = range(len(document.runs))[start : start + _MAX_HEATMAP_RUNS]
        yield runs, [(row, [cells[run] for run in runs]) for row, cells in rows]


def _build_cells(row: CriterionRepeats) -> list[HeatmapCell]:
    settled_points = [points if settled else None for points, settled in zip(row.points, row.settled, strict=True)]
    [(mode, _)] = Counter(settled_points).most_common(1)
    return [
        HeatmapCell(points, label, points != mode) for points, label in zip(settled_points, row.labels, strict=True)
    ]


def _list_problems(document: Stability) -> list[str]:
    problems = {
        "a control failed": document.approves_anything,
        "an edit moved the outcome": any(edit.held is False for edit in document.edits),
        "the outcome flipped": document.outcome_flips and document.outcome_flips.count,
        "error": document.error,
    }
    return [name for name, is_present in problems.items() if is_present] or ["steady outcome"]
