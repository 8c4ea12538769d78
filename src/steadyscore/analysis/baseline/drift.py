"""Tracks the highest mean that a set has had, so that small accepted drops cannot accumulate unnoticed."""

from collections.abc import Iterable
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from steadyscore.storage.baseline import Baseline
from steadyscore.storage.baseline_records import DocumentRecord


class Drift(NamedTuple):
    """Mean scores without gates."""

    best: float
    now: float


def get_best_merit(record: DocumentRecord) -> float | None:
    return record.merit if record.best is None else record.best


def carry_over_best_merits(previous: Baseline, documents: dict[str, DocumentRecord]) -> dict[str, DocumentRecord]:
    """Return `documents` with their merits at the set's highest mean, unless the set is at that mean now.

    Those merits all come from one recording. Each row's own maximum would rise with the judge's noise alone.
    """
    updated = dict(documents)
    for name, record in documents.items():
        before = previous.documents.get(name)
        if before and not before.has_changed_test(record) and (best := get_best_merit(before)) != record.merit:
            updated[name] = replace(record, best=best)
    return updated if compute_drift(updated.values()) else documents


def compute_drift(records: Iterable[DocumentRecord]) -> Drift | None:
    """Return the highest mean and the current one, or None if the mean has not fallen."""
    merit_pairs = [(get_best_merit(record), record.merit) for record in records if record.merit is not None]
    drift = Drift(*map(fmean, zip(*merit_pairs, strict=True))) if merit_pairs else None
    return drift if drift and round(drift.best - drift.now, 6) > 0 else None
