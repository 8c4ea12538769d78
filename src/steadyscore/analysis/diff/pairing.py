"""Pairing the rows of two saved runs by id."""

from collections.abc import Iterator, Sequence

from steadyscore.analysis.diff.compatibility import validate_headers, validate_models, validate_row_criteria
from steadyscore.analysis.diff.estimate import (
    SLICED_CONFIDENCE,
    Pair,
    estimate_additional_cases,
    estimate_difference,
    estimate_slices,
)
from steadyscore.analysis.diff.flips import FLIP_KINDS, Flip, FlipKind, classify_flip
from steadyscore.analysis.diff.results import Diff
from steadyscore.analysis.diff.rows import Row, assign_cases, index_run
from steadyscore.analysis.slices import PASS_BOUNDS
from steadyscore.core.errors import InputError
from steadyscore.core.result import Result
from steadyscore.core.statistics import CONFIDENCE, Interval
from steadyscore.storage.runs import SavedRun

type RowPair = tuple[Row, Row]

_PASS_PERCENT = {outcome: Interval(100 * low, 100 * high) for outcome, (low, high) in PASS_BOUNDS.items()}


def compute_diff(before: SavedRun, after: SavedRun, *, by: str | None, tolerance: float, limit: int) -> Diff:
    validate_headers(before, after)
    first, second = index_run(before, by), index_run(after, by)
    validate_models(first, second)
    rows = [(row, second.rows[key]) for key, row in first.rows.items() if key in second.rows]
    if not rows:
        examples = [next((repr(row.id[:60]) for row in index.rows.values()), "none") for index in (first, second)]
        raise InputError(
            f"The runs have no id in common: {before.path} starts with {examples[0]}, and {after.path} with "
            f"{examples[1]}. Give each case the same id in both datasets."
        )
    if before.rubric is None:  # a shared rubric does not read a row's criteria
        validate_row_criteria(rows)
    cases = assign_cases([a for a, _ in rows], [b for _, b in rows])
    confidence = CONFIDENCE if by is None else SLICED_CONFIDENCE
    scores, passes = [], []
    for case, (a, b) in zip(cases, rows, strict=True):
        scores.append(Pair(case, a.bounds, b.bounds, a.slice_value))
        passes.append(Pair(case, _PASS_PERCENT[a.outcome], _PASS_PERCENT[b.outcome]))
    overall = estimate_difference(scores, confidence)
    flipped: dict[FlipKind, list[RowPair]] = {kind: [] for kind in FLIP_KINDS}
    for pair in rows:
        if kind := classify_flip(pair[0].outcome, pair[1].outcome):
            flipped[kind].append(pair)
    notes = [f"{run.path} stopped early: {run.stopped}." for run in (before, after) if run.stopped]
    if after.rubric and after.rubric.criteria and after.rubric.include:
        notes.append(f"Each score is the mean of the rubric's own and those of {', '.join(after.rubric.include)}.")
    if first.has_unnamed_rows or second.has_unnamed_rows:
        notes.append("Rows without an id are paired by position. Add an id column unless the order is fixed.")
    return Diff(
        pairs=overall.pairs,
        cases=overall.cases,
        before=overall.before,
        after=overall.after,
        bounds=overall.bounds,
        interval=overall.interval,
        metric=after.metric,
        paths=(str(before.path), str(after.path)),
        pass_rate=estimate_difference(passes, confidence),
        undecided_pairs=sum(any(row.bounds.low < row.bounds.high for row in pair) for pair in rows),
        additional_cases=estimate_additional_cases(scores, confidence) if overall.verdict == "unclear" else None,
        by=by,
        slices={} if by is None else estimate_slices(scores),
        flip_counts={kind: len(pairs) for kind, pairs in flipped.items()},
        flips=_load_flips(before, after, [(kind, pair) for kind in FLIP_KINDS for pair in flipped[kind][:limit]]),
        only_before=tuple(row.id for key, row in first.rows.items() if key not in second.rows),
        only_after=tuple(row.id for key, row in second.rows.items() if key not in first.rows),
        tolerance=tolerance,
        notes=(*notes, *_describe_changed_rows(rows, by)),
    )


def _describe_changed_rows(rows: Sequence[RowPair], by: str | None) -> Iterator[str]:
    if count := sum(a.task_hash != b.task_hash for a, b in rows):
        yield f"The prompt, instructions or reference changed in {count:,} of the pairs."
    if count := sum(a.slice_value != b.slice_value for a, b in rows):
        yield f"The column {by!r} changed in {count:,} of the pairs. Slices use its value in the first run."


def _load_flips(before: SavedRun, after: SavedRun, pairs: Sequence[tuple[FlipKind, RowPair]]) -> tuple[Flip, ...]:
    first = _load_results(before, {a.position for _, (a, _) in pairs})
    second = _load_results(after, {b.position for _, (_, b) in pairs})
    return tuple(Flip.from_results(kind, first[a.position], second[b.position]) for kind, (a, b) in pairs)


def _load_results(run: SavedRun, positions: set[int]) -> dict[int, Result]:
    """Read `run` as far as the last of `positions`."""
    numbered = zip(range(max(positions, default=-1) + 1), run, strict=False)
    return {position: result for position, result in numbered if position in positions}
