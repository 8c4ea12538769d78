"""Negative controls: documents that must lose the credit. A judge that approves anything has no variance."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from statistics import fmean, median_low

from steadyscore.core.passages import Passage, split_passages
from steadyscore.core.result import Case, Result
from steadyscore.core.rubric import Criterion, Rubric
from steadyscore.core.verdict import Verdict
from steadyscore.engine.concurrency import gather_results
from steadyscore.engine.engine import Engine, fetch_replies
from steadyscore.engine.excerpts import build_excerpts, merge_replies
from steadyscore.engine.findings import resolve_known_findings
from steadyscore.engine.judge_client import UsageTracker
from steadyscore.engine.repeat import Repeat
from steadyscore.storage.studies import MAX_KEPT_SHARE, Control

UNRELATED_TEXT = """\
Lichen on the north face of the quarry wall was grey in some places and also grey in other places.
Low water came at about twenty past four, or thereabouts, more or less.
Item 7: gravel, two sacks, damp.
The heron, which had been standing there, went on standing there, and then it was a Tuesday.
"""

_MIN_HOLDING_POINTS = 50
_MIN_VERDICT_COUNT = 6  # with fewer, one sampling error could fail a good judge
_MAX_REMOVAL_ROUNDS = 3


async def run_controls(
    engine: Engine, case: Case, results: Sequence[Result], unrelated: str | None, tracker: UsageTracker
) -> tuple[Control, ...]:
    """Test the criteria whose text the judge found to hold: for `expect: absent`, those are the violations."""
    rubric, known = case.rubric, resolve_known_findings(case)
    credit: dict[str, int] = {}
    cited: set[int] = set()
    for index, criterion in enumerate(rubric.criteria):
        findings = [] if criterion.id in known else [result.criteria[index] for result in results]
        points = [_get_points(rubric, finding.label) for finding in findings if finding.label]
        if points and median_low(points) >= _MIN_HOLDING_POINTS:
            credit[criterion.id] = median_low(points)
            cited.update(evidence.passage for finding in findings for evidence in finding.evidence)
    if not credit:
        return Control("unrelated", 0), Control("evidence removed", 0)
    controls = _NegativeControls(engine, case, credit, tracker)
    unrelated_passages = split_passages(unrelated or UNRELATED_TEXT)
    return tuple(
        await gather_results(
            [
                controls.run_unrelated_text_control(unrelated_passages),
                controls.run_removed_evidence_control(cited, unrelated_passages),
            ]
        )
    )


def _get_points(rubric: Rubric, label: str) -> int:
    """Return how far a criterion's text holds, before `expect` inverts it."""
    return 0 if label in rubric.excused or label in rubric.inapplicable_labels else rubric.scale.points[label]


class _NegativeControls:
    def __init__(self, engine: Engine, case: Case, credit: dict[str, int], tracker: UsageTracker) -> None:
        self.client, self.case, self.credit, self.tracker = engine.client, case, credit, tracker
        self.criteria = [criterion for criterion in case.rubric.criteria if criterion.id in credit]
        self.draw_count = math.ceil(_MIN_VERDICT_COUNT / len(credit)) if engine.judge.samples else 1

    async def run_unrelated_text_control(self, passages: tuple[Passage, ...]) -> Control:
        return self._evaluate_control(
            Control("unrelated", len(self.credit)),
            await self._fetch_verdicts(replace(self.case, passages=passages), self.criteria),
        )

    async def run_removed_evidence_control(self, cited: set[int], unrelated_passages: tuple[Passage, ...]) -> Control:
        """A document may state a fact twice, so the passages that the judge cites next are removed too."""
        case, criteria, excluded = self.case, self.criteria, set(cited)
        verdicts: dict[str, list[Verdict]] = {}
        for _ in range(_MAX_REMOVAL_ROUNDS):
            if is_empty := len(excluded) == len(case.passages):
                case, excluded = replace(case, passages=unrelated_passages), set()
            verdicts |= await self._fetch_verdicts(case, criteria, excluded)
            control = self._evaluate_control(Control("evidence removed", len(self.credit)), verdicts)
            if control.held is not False or is_empty:
                break
            criteria = [criterion for criterion in criteria if criterion.id in control.kept] or criteria
            excluded |= {number for c in criteria for verdict in verdicts[c.id] for number in verdict.evidence}
        return control

    async def _fetch_verdicts(
        self, case: Case, criteria: Sequence[Criterion], excluded: Collection[int] = ()
    ) -> dict[str, list[Verdict]]:
        excerpts, by_id = build_excerpts(case, criteria, excluded), {each.id: each for each in criteria}
        draws = await gather_results(
            fetch_replies(self.client, excerpts, {}, Repeat(number), self.tracker) for number in range(self.draw_count)
        )
        replies = [merge_replies(case.rubric, by_id, draw) for draw in draws]
        return {criterion.id: [reply[criterion.id] for reply in replies] for criterion in criteria}

    def _evaluate_control(self, control: Control, verdicts: dict[str, list[Verdict]]) -> Control:
        """An unknown verdict is neither kept nor lost, so the control is decided only if it could not matter."""
        remaining, unknown, error = {}, 0, None
        for name, drawn in verdicts.items():
            points = [min(_get_points(self.case.rubric, v.label), self.credit[name]) for v in drawn if v.label]
            remaining[name] = fmean(points) if points else 0
            if not points:
                unknown, error = unknown + self.credit[name], drawn[0].error
        total = sum(self.credit.values())
        share = sum(remaining.values()) / total
        if share < MAX_KEPT_SHARE <= share + unknown / total:
            return replace(control, error=error)
        kept = tuple(name for name, mean_points in remaining.items() if mean_points >= _MIN_HOLDING_POINTS)
        return replace(control, kept_share=share, kept=kept, held=share < MAX_KEPT_SHARE)
