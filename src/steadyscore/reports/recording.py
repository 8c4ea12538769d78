"""What `check --update` recorded, and how that differs from the previous baseline."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean

from steadyscore.analysis.baseline.drift import compute_drift
from steadyscore.analysis.baseline.record import Recording
from steadyscore.core.result import OUTCOMES
from steadyscore.reports.baseline import MAX_LISTED_ROWS, MAX_NAMED_IDS, describe_drift
from steadyscore.reports.formatting import format_count, format_id_list
from steadyscore.storage.baseline import Baseline


def describe_recording(recording: Recording) -> Iterator[str]:
    records = recording.baseline.documents
    outcomes = Counter(record.outcome for record in records.values())
    counts = ", ".join(f"{outcomes[outcome]:,} {outcome}" for outcome in OUTCOMES)
    yield f"Recorded {format_count(len(records), 'document')}: {counts}."
    if not outcomes["pass"]:
        yield "No document passes, and `check` accepts every recorded failure from now on."
    if undecided_ids := [name for name, record in records.items() if record.critical and record.outcome == "undecided"]:
        yield f"`check` exits 3 until these critical rows are settled: {_format_ids(undecided_ids)}."
    yield from recording.stale_answers[:MAX_LISTED_ROWS]
    if recording.previous:
        yield from _describe_changes(recording.previous, recording.baseline)


def _describe_changes(old: Baseline, new: Baseline) -> Iterator[str]:
    if mismatch := old.describe_mismatch(new):
        yield f"Since the last baseline, {mismatch}."
    elif old.models and old.models != new.models:
        yield f"The provider's model was {', '.join(old.models)} and is now {', '.join(new.models)}."
    pairs = [(name, old.documents[name], record) for name, record in new.documents.items() if name in old.documents]
    merits = [(a.merit, b.merit) for _, a, b in pairs if a.merit is not None and b.merit is not None]
    if merits:
        before, after = (fmean(column) for column in zip(*merits, strict=True))
        changes = f"{sum(b > a for a, b in merits):,} rose, {sum(b < a for a, b in merits):,} fell"
        yield f"The mean score without gates went from {before:.1f} to {after:.1f} ({after - before:+.1f}); {changes}."
    if drift := compute_drift(new.documents.values()):
        yield describe_drift(drift)
    flips = [
        f"{name}: {old_record.outcome} to {new_record.outcome}"
        for name, old_record, new_record in pairs
        if old_record.outcome != new_record.outcome
    ]
    yield from flips[:MAX_LISTED_ROWS]
    if len(flips) > MAX_LISTED_ROWS:
        yield f"and {len(flips) - MAX_LISTED_ROWS:,} more changed outcome"
    groups = {
        "New": [name for name in new.documents if name not in old.documents],
        "Removed": [name for name in old.documents if name not in new.documents],
        "Changed tests": [name for name, old_record, new_record in pairs if old_record.has_changed_test(new_record)],
        "No longer critical": [
            name for name, old_record, new_record in pairs if old_record.critical and not new_record.critical
        ],
    }
    yield from (f"{heading}: {_format_ids(ids)}." for heading, ids in groups.items() if ids)


def _format_ids(ids: list[str]) -> str:
    return format_id_list(ids[:MAX_NAMED_IDS], len(ids))
