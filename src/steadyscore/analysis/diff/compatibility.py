"""Refusing runs whose scores are not on one scale."""

from collections.abc import Iterable
from typing import NoReturn

from steadyscore.analysis.diff.rows import Row, RunIndex
from steadyscore.core.errors import InputError
from steadyscore.storage.baseline import Baseline
from steadyscore.storage.runs import SavedRun

_MAX_NAMED_CRITERIA = 5


def validate_headers(before: SavedRun, after: SavedRun) -> None:
    first, second = (
        Baseline({name: identity for identity, name in run.judges.items()}, dict(run.definition))
        for run in (before, after)
    )
    if mismatch := first.describe_mismatch(second):
        _raise_mismatch(mismatch + _describe_criteria(before, after))


def validate_models(before: RunIndex, after: RunIndex) -> None:
    """One run may lack a model of the other, because not every run escalates."""
    if before.models - after.models and after.models - before.models:
        first, second = (", ".join(sorted(index.models)) for index in (before, after))
        _raise_mismatch(f"the provider's model was {first} and is now {second}")


def validate_row_criteria(pairs: Iterable[tuple[Row, Row]]) -> None:
    for before, after in pairs:
        if before.criteria_hash != after.criteria_hash:
            _raise_mismatch(f"the criteria of the row {before.id[:60]!r} have changed")


def _describe_criteria(before: SavedRun, after: SavedRun) -> str:
    if not (before.rubric and after.rubric):
        return ""
    first, second = ({each.id: each for each in rubric.criteria} for rubric in (before.rubric, after.rubric))
    changes = [
        f"{id!r} was {'added' if id not in first else 'removed' if id not in second else 'edited'}"
        for id in first | second
        if first.get(id) != second.get(id)
    ]
    if len(changes) > _MAX_NAMED_CRITERIA:
        changes[_MAX_NAMED_CRITERIA:] = [f"and {len(changes) - _MAX_NAMED_CRITERIA:,} more"]
    return f"; the criterion {', '.join(changes)}" if changes else ""


def _raise_mismatch(cause: str) -> NoReturn:
    raise InputError(
        f"The runs cannot be compared: {cause}. Score both with one rubric and one judge; "
        "`score` takes a saved run as its input."
    )
