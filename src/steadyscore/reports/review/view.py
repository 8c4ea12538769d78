"""The markup of the review page, for one selected row."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from steadyscore.core.scale import NOT_APPLICABLE
from steadyscore.reports import scorecard, turns
from steadyscore.reports.formatting import format_label
from steadyscore.reports.html.rendering import render_macro, render_page
from steadyscore.reports.html.run import cites_context, render_article
from steadyscore.reports.review.results import list_decisive_ids
from steadyscore.reports.review.session import Control, ReviewSession

PAGE_SIZE = 10

_TEMPLATE = "review_parts.html"
_MAX_DIGIT_KEY = 9


class Choice(NamedTuple):
    label: str | bool
    text: str
    description: str
    keys: list[str]


@dataclass(frozen=True, slots=True)
class View:
    session: ReviewSession
    index: int
    is_ranked: bool

    @property
    def order(self) -> Sequence[int]:
        return self.session.ranking if self.is_ranked else self.session.queue

    @property
    def position(self) -> int:
        session = self.session
        return session.get_rank_position(self.index) if self.is_ranked else session.queue_positions[self.index]

    @property
    def visible_indices(self) -> Sequence[int]:
        start = self.position // PAGE_SIZE * PAGE_SIZE
        return self.order[start : start + PAGE_SIZE]

    def get_neighbour(self, offset: int) -> int:
        return self.order[min(max(self.position + offset, 0), len(self.order) - 1)]

    def find_row(self, text: str) -> int | None:
        """Return the index of the next row whose id, outcome or reason contains `text`. The search wraps around."""
        start = self.position + 1
        for index in (*self.order[start:], *self.order[:start]):
            result = self.session.results[index]
            fields = (result.id,) if self.session.is_blind else (result.id, result.outcome, result.reason)
            if any(text.casefold() in field.casefold() for field in fields):
                return index
        return None

    def render_regions(self) -> dict[str, Markup]:
        """Return the content of each element that review.js replaces, by element id."""
        return {
            "progress": render_macro(_TEMPLATE, "render_progress", self.session),
            "queue": render_macro(_TEMPLATE, "render_queue", self),
            "selection": render_macro(_TEMPLATE, "render_selection", self),
            "articles": self._render_article(),
        }

    def _render_article(self) -> Markup:
        session, number, result = self.session, self.index + 1, self.session.results[self.index]
        controls = session.get_controls(self.index)
        decisive_ids = [] if session.is_blind else list_decisive_ids(result)

        def render_controls(criterion_id: str) -> Markup:
            control = controls[criterion_id]
            priority = decisive_ids.index(criterion_id) if criterion_id in decisive_ids else None
            return render_macro(_TEMPLATE, "render_controls", control, _list_choices(control), priority, scorecard)

        if session.is_blind:
            arguments = (number, result, scorecard, turns, cites_context(session.run), render_controls)
            return render_macro(_TEMPLATE, "render_blind_article", *arguments)
        return render_article(session.run, number, result, render_controls)


def render_review_page(session: ReviewSession) -> str:
    return "".join(render_page("review.html", is_served=True, session=session, page_size=PAGE_SIZE))


def _list_choices(control: Control) -> list[Choice]:
    """Return the labels by ascending points. A gate also has Yes and No; elsewhere their keys select a label."""
    rubric, criterion = control.case.rubric, control.saved_finding.criterion
    descriptions = {label: rubric.scale.descriptions[label] for label in rubric.scale.points}
    if criterion.is_conditional:
        descriptions[NOT_APPLICABLE] = "The criterion does not apply to this document."
    labels = sorted(descriptions, key=lambda label: (label == NOT_APPLICABLE, rubric.scale.points.get(label)))
    choices = [
        Choice(label, format_label(label), descriptions[label], [str(number)] if number <= _MAX_DIGIT_KEY else [])
        for number, label in enumerate(labels, 1)
    ]
    if criterion.may_be_gate:
        yes = Choice(True, "Yes", "The statement holds.", ["y"])
        return [yes, Choice(False, "No", "The statement does not hold.", ["n"]), *choices]
    for key, holds in (("y", True), ("n", False)):
        choices[labels.index(rubric.get_label(holds))].keys.append(key)
    return choices
