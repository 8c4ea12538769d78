"""A saved run reduced to what pairing needs. No text is kept, so memory does not depend on the size of documents."""

import sys
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple

from steadyscore.analysis.slices import format_columns, get_score_bounds, get_slice_value, validate_slice_count
from steadyscore.core.document import CASE_COLUMN, Document
from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.core.result import Outcome, Result
from steadyscore.core.statistics import Interval, average_bounds
from steadyscore.core.turns import select_texts
from steadyscore.storage.runs import SavedRun


class Row(NamedTuple):
    id: str
    position: int
    outcome: Outcome
    bounds: Interval
    slice_value: str
    case: str
    """The cell of `CASE_COLUMN`, or ""."""
    input_hash: int
    """Of the prompt or the user's turns, the context, the reference and the criteria; 0 without the first."""
    task_hash: int
    """Of the prompt, instructions and reference."""
    criteria_hash: int


@dataclass(slots=True)
class RunIndex:
    rows: dict[Hashable, Row] = field(default_factory=dict)
    """By id, and for an id that occurred before, by the id and the number of its occurrence."""
    models: set[str] = field(default_factory=set)
    has_unnamed_rows: bool = False


def compute_row_bounds(result: Result) -> Interval:
    """The score of a rubric with criteria leaves out its included metrics, so `diff` averages them in."""
    if not (result.included and result.criteria):
        return get_score_bounds(result)
    return average_bounds([get_score_bounds(part) for _, part in result.iter_parts()])


def index_run(run: SavedRun, column: str | None) -> RunIndex:
    index, repeat_counts = RunIndex(), Counter[str]()
    column_names: set[str] = set()
    slice_values: set[str] = set()
    shared_bounds: dict[Interval, Interval] = {}  # a run has few distinct scores
    for position, result in enumerate(run):
        document, bounds, slice_value = result.document, compute_row_bounds(result), ""
        if column is not None:
            column_names.update(document.columns)
            slice_values.add(slice_value := sys.intern(get_slice_value(document, column)))
            validate_slice_count(slice_values, column)
        key: Hashable = result.id
        if key in index.rows:
            repeat_counts[result.id] += 1
            key = result.id, repeat_counts[result.id]
        index.rows[key] = Row(
            id=result.id,
            position=position,
            outcome=result.outcome,
            bounds=shared_bounds.setdefault(bounds, bounds),
            slice_value=slice_value,
            case=get_slice_value(document, CASE_COLUMN),
            input_hash=_hash_input(document),
            task_hash=_hash_texts(document.prompt, document.instructions, document.reference),
            criteria_hash=_hash_texts(*sorted(document.criteria)),
        )
        index.models.update(result.models)
        index.has_unnamed_rows |= not document.named
    if column is not None and column not in column_names:
        available = format_columns(column_names)
        raise InputError(
            f"{run.path} has no column {column!r}; it has {available}. Score its dataset again with "
            f"{format_option('by', column)} and {format_option('out')} to save the column. Cached verdicts are reused."
        )
    return index


def assign_cases(*runs: Sequence[Row]) -> list[int]:
    """Return a case number for each position in `runs`, whose rows are aligned.

    Rows are one case if, in any run, they share an id, a `case`, or an input when they have no `case`.
    """
    parents = list(range(len(runs[0])))

    def find_root(position: int) -> int:
        while parents[position] != position:
            parents[position] = parents[parents[position]]
            position = parents[position]
        return position

    for rows in runs:
        # If every row has the same input, the rows are independent samples for it, or the prompt is a template.
        has_several_inputs = any(row.input_hash != rows[0].input_hash for row in rows)
        case_keys = (row.case or (row.input_hash if has_several_inputs else None) for row in rows)
        for keys in (row.id for row in rows), case_keys:
            first_positions: dict[Hashable, int] = {}
            for position, key in enumerate(keys):
                if key:
                    parents[find_root(position)] = find_root(first_positions.setdefault(key, position))
    return [find_root(position) for position in range(len(parents))]


def _hash_input(document: Document) -> int:
    prompt = "".join([document.prompt, *select_texts(document.messages, "user").values()])
    if not prompt.strip():
        return 0
    return _hash_texts(prompt, document.context, document.reference, *document.criteria)


def _hash_texts(*texts: str) -> int:
    """Return 0 if every text is empty."""
    return int.from_bytes(blake2b(ascii(texts).encode(), digest_size=8).digest()) if any(texts) else 0
