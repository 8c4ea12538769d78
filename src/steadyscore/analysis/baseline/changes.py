"""Classifies the change of one document since the baseline. Pure."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

from steadyscore.core.inclusion import compute_result
from steadyscore.core.result import OUTCOMES, Finding, Outcome, Result
from steadyscore.core.rubric import Criterion, Rubric
from steadyscore.core.scale import FULL_POINTS
from steadyscore.core.totals import GATE_POINTS, compute_point_bounds, is_unasked
from steadyscore.storage.baseline_records import CriterionRecord, DocumentRecord

Kind = Literal[
    "regression", "changed test", "removed", "error", "undecided", "known failure", "improvement", "new", "held"
]

_MAX_CAUSES = 5


@dataclass(frozen=True)
class Change:
    result: Result
    record: DocumentRecord
    """`result` as a baseline would store it."""
    before: DocumentRecord | None
    replayed: bool
    stale_answers: tuple[str, ...] = ()
    """For each answer that was written for another text, the note that says so."""

    @cached_property
    def kind(self) -> Kind:
        before, now = self.before, self.result
        if before and before.has_changed_test(self.record):
            return "changed test"
        if any(_has_regressed(previous, part, self.is_critical) for previous, part in self._iter_parts()):
            return "regression"
        if before and before.critical and not self.record.critical and not now.document.error:
            return "changed test"
        if now.failure or any(_is_unchecked(previous, part) for previous, part in self._iter_parts()):
            return "error"
        if before is None:
            return "new"
        if now.passed:
            return "held" if before.outcome == "pass" else "improvement" if before.outcome == "fail" else "undecided"
        return "known failure" if now.outcome == before.outcome == "fail" else "undecided"

    @property
    def is_critical(self) -> bool:
        return self.record.critical or bool(self.before and self.before.critical)

    @property
    def is_comparable(self) -> bool:
        return self.kind not in ("new", "error", "changed test")

    @property
    def direction(self) -> int:
        """-1 if the row got worse and 1 if it got better, by its outcome or else by its gates and checks."""
        if self.before is None or not self.is_comparable:
            return 0
        net_improvement = OUTCOMES.index(self.before.outcome) - OUTCOMES.index(self.result.outcome)
        for previous, part in () if net_improvement else self._iter_parts():
            net_improvement += OUTCOMES.index(previous.outcome) - OUTCOMES.index(part.outcome)
            net_improvement += sum(1 if is_met else -1 for _, is_met in _find_flips(previous, part))
        return (net_improvement > 0) - (net_improvement < 0)

    def get_effect(self, regenerated: bool) -> Outcome:
        """Return the best outcome that the whole check can have with this row. `regenerated` defers to the set."""
        is_tested_individually = self.is_critical or not regenerated
        if self.kind == "changed test" or (self.kind == "regression" and is_tested_individually):
            return "fail"
        if self.kind == "error":
            return "undecided"
        if self.is_critical and self.kind != "known failure":
            return self.result.outcome
        stopped_passing = self.before and self.before.outcome == "pass" and not self.result.passed
        return (
            "undecided"
            if is_tested_individually and stopped_passing and not _resolve_splits(self.result).passed
            else "pass"
        )

    def describe_test_change(self) -> str:
        if not self.before or not self.before.has_changed_test(self.record):
            return "It is no longer critical."
        previous_count, count = _count_criteria(self.before), _count_criteria(self.record)
        detail = "" if previous_count == count else f", from {previous_count} to {count}"
        return f"Its criteria changed{detail}."

    def list_causes(self) -> list[tuple[Finding, str | None]]:
        """Return the findings that lost points, each with its previous label: gates, checks, then by loss."""
        return [
            (finding.add_prefix(prefix), label)
            for prefix, part in self.result.iter_parts()
            if self.before and (previous := self.before.get_part(prefix))
            for finding, label in _find_losses(part, previous)
        ]

    def _iter_parts(self) -> Iterator[tuple[DocumentRecord, Result]]:
        """Yield the result and each included one, after its record in the baseline."""
        if self.before and not (
            self.replayed and self.result.case is None
        ):  # a replay with no case is the recorded outcome
            pairs = ((self.before.get_part(prefix), part) for prefix, part in self.result.iter_parts())
            yield from ((previous, part) for previous, part in pairs if previous)


def _count_criteria(record: DocumentRecord) -> int:
    return len(record.criteria) + sum(len(part.criteria) for part in record.included.values())


def _has_regressed(before: DocumentRecord, now: Result, critical: bool) -> bool:
    if any(not is_met for _, is_met in _find_flips(before, now)):
        return True
    if before.outcome == "pass" and now.case:
        rubric = now.case.rubric
        if any(f.gate and is_unasked(rubric, f) and _is_met_now(rubric, f) is False for f in now.criteria):
            return True
    if now.outcome != "fail":
        return False
    if before.outcome == "undecided":
        return critical or not _had_split_votes(before)
    return before.outcome == "pass" or (now.case is None and bool(before.merit))  # an empty text meets nothing


def _is_unchecked(before: DocumentRecord, now: Result) -> bool:
    """Whether something that the baseline decided can no longer be decided at all."""
    if now.case is None:
        return now.outcome == "undecided" and (before.outcome != "undecided" or bool(before.criteria))
    lost_records = [before.get_criterion(finding.id) for finding in now.criteria if finding.label is None]
    return any(
        (criterion_record and criterion_record.label) or (before.outcome == "pass" and not now.passed)
        for criterion_record in lost_records
    )


def _find_flips(before: DocumentRecord, now: Result) -> Iterator[tuple[Finding, bool]]:
    """Yield each gate and code check that went from met to missed or back, and whether it is met now."""
    if now.case is None:
        return
    rubric = now.case.rubric
    for finding in now.criteria:
        if (finding.gate or finding.criterion.check) and (criterion_record := before.get_criterion(finding.id)):
            was_met = _are_met(rubric, finding.criterion, [criterion_record.label, *criterion_record.contenders])
            if (is_met := _is_met_now(rubric, finding)) is not None and was_met == (not is_met):
                yield finding, is_met


def _is_met_now(rubric: Rubric, finding: Finding) -> bool | None:
    """A gate that the document no longer states is missed, unless an actual vote says that it does."""
    is_silent = is_unasked(rubric, finding)
    contenders = (label for label in finding.contenders if not is_silent or label in finding.votes)
    return _are_met(rubric, finding.criterion, [finding.label, *contenders])


def _are_met(rubric: Rubric, criterion: Criterion, labels: list[str | None]) -> bool | None:
    """Return whether `labels` meet `criterion`, or None if they disagree or one is unknown."""
    valid_labels = rubric.get_labels(criterion)
    met = {
        rubric.points(criterion, label) >= GATE_POINTS if label and label in valid_labels else None for label in labels
    }
    return met.pop() if len(met) == 1 else None


def _has_split_votes(record: CriterionRecord | Finding) -> bool:
    is_split = any(label in record.votes for label in record.contenders)
    return is_split or bool(record.condition and _has_split_votes(record.condition))


def _had_split_votes(record: DocumentRecord) -> bool:
    return any(map(_has_split_votes, record.criteria.values())) or any(map(_had_split_votes, record.included.values()))


def _resolve_splits(result: Result) -> Result:
    """Return `result` as it would be if every split vote, which is sampling noise, took its best label."""
    if (case := result.case) is None:
        return result

    def resolve_finding(finding: Finding) -> Finding:
        if finding.label is None or not _has_split_votes(finding):
            return finding
        label = max((finding.label, *finding.contenders), key=partial(case.rubric.points, finding.criterion))
        return replace(finding, label=label, contenders=())

    included = {name: _resolve_splits(part) for name, part in result.included.items()}
    return compute_result(case, [resolve_finding(finding) for finding in result.criteria], included)


def _find_losses(result: Result, before: DocumentRecord) -> list[tuple[Finding, str | None]]:
    if result.case is None:
        return []
    rubric, losses = result.case.rubric, []
    for finding, weight in zip(result.criteria, rubric.weights, strict=True):
        criterion_record = before.get_criterion(finding.id)
        label = (
            criterion_record.label
            if criterion_record and criterion_record.label in rubric.get_labels(finding.criterion)
            else None
        )
        previous_points = rubric.points(finding.criterion, label) if label else FULL_POINTS
        points = compute_point_bounds(rubric, finding).lead
        if points < previous_points:
            is_missed = points < GATE_POINTS
            rank = (
                not (finding.gate and is_missed),
                not (finding.criterion.check and is_missed),
                weight * (points - previous_points),
            )
            losses.append((rank, finding, label))
    return [(finding, label) for _, finding, label in sorted(losses, key=lambda loss: loss[0])[:_MAX_CAUSES]]
