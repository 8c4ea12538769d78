"""A row whose outcome differs between two runs, and the criteria that changed in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Self

from steadyscore.analysis.diff.rows import compute_row_bounds
from steadyscore.core.result import Finding, Outcome, Result
from steadyscore.core.rubric import Rubric
from steadyscore.core.scale import FULL_POINTS
from steadyscore.core.statistics import Interval
from steadyscore.core.totals import compute_point_bounds
from steadyscore.core.turns import list_turns

type FlipKind = Literal["regressed", "improved", "undecided"]

FLIP_KINDS: tuple[FlipKind, ...] = ("regressed", "improved", "undecided")


@dataclass(frozen=True, slots=True)
class CriterionChange:
    id: str
    text: str
    gate: bool
    before: str | None
    """The label and any alternatives, or "no_verdict". None if the row does not have this criterion in that run."""
    after: str | None
    explanation: str
    """From the second run, if the row has this criterion there."""


@dataclass(frozen=True, slots=True)
class RowVersion:
    """A row as one run has it."""

    outcome: Outcome
    bounds: Interval
    reason: str
    text: str
    """For a conversation, the assistant's turns with their tool calls."""

    @classmethod
    def from_result(cls, result: Result) -> Self:
        turns = [turn.format_text() for turn in list_turns(result.document.messages) if turn.role == "assistant"]
        return cls(result.outcome, compute_row_bounds(result), result.reason, "\n".join(turns) or result.document.text)


@dataclass(frozen=True, slots=True)
class Flip:
    id: str
    kind: FlipKind
    before: RowVersion
    after: RowVersion
    criteria: tuple[CriterionChange, ...]
    """Gates come first."""

    @classmethod
    def from_results(cls, kind: FlipKind, before: Result, after: Result) -> Self:
        changes = sorted(_iter_criterion_changes(before, after), key=lambda change: not change.gate)
        return cls(after.id, kind, RowVersion.from_result(before), RowVersion.from_result(after), tuple(changes))


def classify_flip(before: Outcome, after: Outcome) -> FlipKind | None:
    if before == after:
        return None
    if "undecided" in (before, after):
        return "undecided"
    return "improved" if after == "pass" else "regressed"


def _iter_criterion_changes(before: Result, after: Result) -> Iterator[CriterionChange]:
    """A criterion that only one result has, such as a claim of its text, is a change only if it loses points."""
    if not (before.case and after.case):
        return
    first, second = _index_findings(before), _index_findings(after)
    for key, (rubric, finding) in (first | second).items():
        labels = [_format_labels(findings[key][1]) if key in findings else None for findings in (first, second)]
        if labels[0] != labels[1] and (all(labels) or compute_point_bounds(rubric, finding).low < FULL_POINTS):
            text = f"Should not: {finding.text}" if finding.criterion.expect == "absent" else finding.text
            explanation = finding.error or finding.explanation
            yield CriterionChange(finding.id, text, finding.gate, labels[0], labels[1], explanation)


def _index_findings(result: Result) -> dict[tuple[str, str], tuple[Rubric, Finding]]:
    return {(finding.id, finding.text): (rubric, finding) for rubric, finding in result.iter_findings()}


def _format_labels(finding: Finding) -> str:
    return " or ".join([finding.label, *sorted(finding.contenders)]) if finding.label else "no_verdict"
