"""The table of export formats: where each tool keeps its rows, and each field in a row."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from steadyscore.readers.cells import normalize_column_name
from steadyscore.readers.columns import COLUMN_ALIASES
from steadyscore.readers.exports import evaluations, traces
from steadyscore.readers.row_lists import LocatedObjects
from steadyscore.readers.value_paths import MISSING, find_value, get_path


@dataclass(frozen=True, kw_only=True)
class ExportFormat:
    name: str
    row_paths: tuple[str, ...] = ()
    """The lists of rows in a file that is one JSON object."""
    file_markers: tuple[str, ...] = ()
    """Paths that identify such a file even if it has no rows."""
    file_values: Mapping[str, str] = field(default_factory=dict)
    """The paths of values in such a file that are copied to each row, by their key there."""
    row_markers: tuple[str, ...]
    """Each lists the paths, separated by spaces, that together identify a row. `a|b` means either."""
    prepare: Callable[[LocatedObjects], LocatedObjects] = iter
    """Groups rows, and adds under `derived` the values that no path leads to."""
    fields: Mapping[str, tuple[str, ...]]
    """The paths of each document field, and of `error`, `note` and `calls`. The first with a value is used."""
    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The paths of other columns."""
    metadata: tuple[str, ...] = ()
    """The paths of objects whose scalar values become columns too."""


def _prefix_aliases(prefix: str, name: str) -> tuple[str, ...]:
    return tuple(f"{prefix}.{alias}" for alias in (name, *COLUMN_ALIASES[name]))


_TRACE_FIELDS = {
    name: (f"derived.{name}",) for name in ("id", "text", "prompt", "context", "reference", "calls", "error")
}

FORMATS = (
    ExportFormat(
        name="promptfoo",
        row_paths=("results.results", "results"),
        file_markers=("evalId results.results",),
        row_markers=("vars|testCase testIdx|prompt.raw|success response|error|success",),
        prepare=evaluations.prepare_promptfoo,
        fields={
            "id": ("derived.id",),
            "text": ("response.output",),
            "prompt": ("prompt.raw", *_prefix_aliases("vars", "prompt")),
            "context": _prefix_aliases("vars", "context"),
            "reference": (*_prefix_aliases("vars", "reference"), "vars.expected"),
            "error": ("response.error", "derived.error"),
        },
        columns={
            "case": ("derived.case",),
            "provider": ("provider.label", "provider.id"),
            "prompt_label": ("prompt.label",),
            "description": ("testCase.description", "description"),
            "success": ("success",),
        },
        metadata=("vars", "testCase.vars", "testCase.metadata"),
    ),
    ExportFormat(
        name="Inspect",
        row_paths=("samples",),
        file_markers=("eval.task version status",),
        file_values={"log_status": "status"},
        row_markers=("id epoch target output|messages",),
        prepare=evaluations.prepare_inspect,
        fields={
            "id": ("derived.id",),
            "messages": ("derived.messages",),
            "text": ("output.completion", "output.choices.0.message"),
            "prompt": ("input",),
            "context": _prefix_aliases("metadata", "context"),
            "reference": ("derived.reference",),
            "error": ("error.message", "error", "output.error"),
            "note": ("derived.note",),
        },
        columns={"case": ("id",), "epoch": ("epoch",), "model": ("output.model",)},
        metadata=("metadata",),
    ),
    ExportFormat(
        name="deepeval",
        row_paths=tuple(
            f"{prefix}{key}" for prefix in ("", "testRunData.") for key in ("testCases", "conversationalTestCases")
        ),
        file_markers=("testCases|testRunData.testCases conversationalTestCases|testRunData.conversationalTestCases",),
        row_markers=(
            "name input|turns metricsData|metricsMetadata",
            "name success|runDuration actualOutput|turns",
            "input actual_output retrieval_context source_file",
            "input actual_output retrieval_context expected_output context",
        ),
        prepare=evaluations.prepare_deepeval,
        fields={
            "id": ("id", *COLUMN_ALIASES["id"], "name"),
            "messages": ("derived.messages",),
            "text": ("actualOutput",),
            "prompt": ("input",),
            "context": ("derived.context",),
            "reference": ("expectedOutput", "expectedOutcome"),
            "calls": ("derived.calls",),
        },
        metadata=("", "additionalMetadata", "metadata"),
    ),
    ExportFormat(
        name="Langfuse",
        row_paths=("data", "traces"),
        row_markers=(
            "trace.id observations",
            "traceId type startTime|parentObservationId",
            "id input output timestamp projectId|bookmarked|htmlPath|release",
            "id input output observations",
            "id input output sessionId userId",
        ),
        prepare=traces.prepare_langfuse,
        fields=_TRACE_FIELDS,
        columns={
            "name": ("traceName", "name"),
            "model": ("derived.model",),
            "session_id": ("sessionId",),
            "user_id": ("userId",),
            **{name: (name,) for name in ("environment", "release", "version", "tags")},
        },
        metadata=("metadata",),
    ),
    ExportFormat(
        name="LangSmith",
        row_paths=("runs",),
        row_markers=("inputs outputs|run_type",),
        prepare=traces.prepare_langsmith,
        fields=_TRACE_FIELDS,
        columns={
            "case": ("reference_example_id", "example_id"),
            "model": ("derived.model",),
            **{name: (name,) for name in ("name", "session_name", "tags")},
        },
        metadata=("extra.metadata", "metadata"),
    ),
    ExportFormat(
        name="OpenTelemetry",
        row_markers=("attributes.gen_ai.input.messages|attributes.gen_ai.output.messages",),
        fields={
            "id": ("span_id", "context.span_id"),
            "text": ("attributes.gen_ai.output.messages",),
            "prompt": ("attributes.gen_ai.input.messages",),
            "instructions": ("attributes.gen_ai.system_instructions",),
            "error": ("attributes.error.type",),
        },
        columns={"model": ("attributes.gen_ai.response.model", "attributes.gen_ai.request.model")},
    ),
)

EXPORT_KEYS = frozenset(
    ("results", "eval", "samples", "testcases", "observations", "traces", "traceid", "inputs", "attributes")
)
"""Normalized keys. A JSON file without one of them, or of a text column, need not be parsed to rule out an export."""
_OWN_TEXT_COLUMNS = frozenset(map(normalize_column_name, ("text", *COLUMN_ALIASES["text"]))) - {
    "output",
    "actualoutput",
    "response",
}
"""No export has these keys, so a row with one of them is an ordinary row."""


def identify_format(row: Any) -> ExportFormat | None:
    if not isinstance(row, Mapping) or not _OWN_TEXT_COLUMNS.isdisjoint(map(normalize_column_name, map(str, row))):
        return None
    return next((export for export in FORMATS if _has_markers(row, export.row_markers)), None)


def find_export_rows(value: Any) -> list[Any] | None:
    """Return the rows of a file whose only value is `value`, or None if it is not an export."""
    if not isinstance(value, dict):
        return None
    for export in FORMATS:
        row_lists = [rows for path in export.row_paths if isinstance(rows := get_path(value, path), list)]
        rows = [row for rows in row_lists for row in rows]
        if identify_format(rows[0]) is export if rows else _has_markers(value, export.file_markers):
            shared = {key: find_value(value, path) for key, path in export.file_values.items()}
            return [row | shared if isinstance(row, dict) else row for row in rows]
    return [value] if identify_format(value) else None


def _has_markers(value: Mapping[str, Any], markers: tuple[str, ...]) -> bool:
    return any(
        all(any(get_path(value, path) is not MISSING for path in paths.split("|")) for paths in marker.split())
        for marker in markers
    )
