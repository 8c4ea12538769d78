"""Reduce each trace of Langfuse or LangSmith, a tree of spans, to one row."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from steadyscore.core.errors import InputError
from steadyscore.readers.cell_values import decode_json_string, parse_structure
from steadyscore.readers.cells import format_cell
from steadyscore.readers.columns import COLUMN_ALIASES
from steadyscore.readers.messages import parse_conversation
from steadyscore.readers.row_lists import LocatedObjects
from steadyscore.readers.value_paths import find_value

_INPUT_KEYS = ("prompt", *COLUMN_ALIASES["prompt"])
_OUTPUT_KEYS = (*COLUMN_ALIASES["text"], "result", "text", "generations.text")
_CONTEXT_KEYS = ("context", *COLUMN_ALIASES["context"], "source_documents", "documents")
_CHUNK_KEYS = ("page_content", "kwargs.page_content", "text", "content", "node.text", "document.content")


@dataclass(frozen=True, slots=True)
class _Span:
    location: str
    row: dict[str, Any]
    id: str
    parent_id: str
    row_id: str
    """The id of the document, if this span is a root."""
    kind: str
    input: Any
    output: Any
    error: Any

    @property
    def start_time(self) -> str:
        return format_cell(find_value(self.row, "start_time"))


def prepare_langfuse(rows: LocatedObjects) -> LocatedObjects:
    def convert_row(location: str, row: dict[str, Any], trace_id: str = "") -> _Span:
        span_id, parent_id = format_cell(row.get("id")), format_cell(find_value(row, "parentObservationId"))
        row_id = span_id if parent_id else format_cell(find_value(row, "traceId", "id"))
        kind = format_cell(find_value(row, "metadata.attributes.openinference.span.kind", "type")).lower()
        kind = "llm" if row.get("type") == "GENERATION" else kind
        error = (find_value(row, "statusMessage") or "ERROR") if row.get("level") == "ERROR" else None
        values = (decode_json_string(row.get(key)) for key in ("input", "output"))
        return _Span(location, row, span_id, parent_id or trace_id, row_id, kind, next(values), next(values), error)

    flat_spans = []
    for location, row in rows:
        if find_value(row, "traceId") and find_value(row, "type"):
            flat_spans.append(convert_row(location, row))
            continue
        trace = row["trace"] if isinstance(row.get("trace"), dict) else row
        root, observations = convert_row(location, trace), find_value(row, "observations", "trace.observations")
        yield _reduce_trace(root, [convert_row(location, each, root.id) for each in _select_objects(observations)])
    yield from _reduce_flat_spans(flat_spans)


def prepare_langsmith(rows: LocatedObjects) -> LocatedObjects:
    def convert_row(location: str, row: dict[str, Any]) -> _Span:
        return _Span(
            location,
            row,
            id=format_cell(row.get("id")),
            parent_id=format_cell(row.get("parent_run_id")),
            row_id=format_cell(find_value(row, "reference_example_id", "example_id", "id")),
            kind=format_cell(row.get("run_type")),
            input=decode_json_string(find_value(row, "inputs")),
            output=decode_json_string(find_value(row, "outputs")),
            error=row.get("error"),
        )

    def iter_descendants(location: str, row: dict[str, Any]) -> Iterator[_Span]:
        for child in _select_objects(row.get("child_runs")):
            yield convert_row(location, child)
            yield from iter_descendants(location, child)

    flat_spans = []
    for location, row in rows:
        if "run_type" in row and not row.get("child_runs"):
            flat_spans.append(convert_row(location, row))
        else:
            yield _reduce_trace(convert_row(location, row), iter_descendants(location, row))
    yield from _reduce_flat_spans(flat_spans)


def _reduce_flat_spans(spans: list[_Span]) -> LocatedObjects:
    """A span whose parent is not in the file is a root, so an export of generations alone has one row for each."""
    ids, children = {span.id for span in spans if span.id}, defaultdict(list)
    for span in spans:
        if span.parent_id in ids:
            children[span.parent_id].append(span)
    for root in (span for span in spans if span.parent_id not in ids):
        tree = [root]
        for span in tree:
            tree += children.pop(span.id, [])
        yield _reduce_trace(root, tree[1:])
    for cycle in children.values():
        raise InputError(f"{cycle[0].location}: the parents of the span {cycle[0].id!r} form a cycle.")


def _reduce_trace(root: _Span, descendants: Iterable[_Span]) -> tuple[str, dict[str, Any]]:
    """The output is that of the root, or else of its only top-level span, or else of the last generation."""
    spans = sorted(descendants, key=lambda span: span.start_time)
    top_spans = [span for span in spans if span.parent_id == root.id]
    is_trace_record = root.row.keys().isdisjoint(("type", "run_type"))
    outer = [root, *top_spans] if is_trace_record and len(top_spans) == 1 else [root]
    generations = [span for span in (root, *spans) if span.kind == "llm"]
    candidates = [*outer, *generations[-1:]]
    source = next((span for span in candidates if span.output is not None), candidates[-1])
    chunks = [chunk for span in spans if span.kind == "retriever" for chunk in _extract_chunks(span.output)]
    contexts = (find_value(value, *_CONTEXT_KEYS) for value in (source.output, source.input) if isinstance(value, dict))
    reference = decode_json_string(find_value(root.row, "reference_outputs", "reference", "expected_output"))
    is_model_output = source.kind not in ("retriever", "tool", "embedding")
    derived = {
        "id": root.row_id,
        "text": _unwrap_value(source.output, _OUTPUT_KEYS) if is_model_output else None,
        "prompt": _unwrap_input(root.input if source.input is None else source.input),
        "context": list(dict.fromkeys(chunks)) or _extract_chunks(next(filter(None, contexts), None)),
        "reference": _unwrap_value(reference, _OUTPUT_KEYS),
        "calls": [
            {"name": span.row.get("name"), "input": _unwrap_arguments(span.input), "output": span.error or span.output}
            for span in spans
            if span.kind == "tool"
        ],
        "error": next(filter(None, (span.error for span in (*outer, source))), None),
        "model": find_value(candidates[-1].row, "model", "providedModelName", "extra.metadata.ls_model_name"),
    }
    return root.location, root.row | {"derived": derived}


def _select_objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _unwrap_arguments(value: Any) -> Any:
    """Return a tool's arguments by name. Positional ones become text, so a check that needs them has no verdict."""
    match value:
        case {"args": list(args), "kwargs": dict(kwargs), **rest} if not rest:
            return format_cell([*args, kwargs]) if args else kwargs
        case {"input": str(text), **rest} if not rest and isinstance(arguments := parse_structure(text), dict):
            return arguments
    return value


def _unwrap_input(value: Any) -> Any:
    if isinstance(value, dict) and value.keys() <= {"args", "kwargs"}:  # the arguments of a traced function
        value = find_value(value, "args.0", "kwargs")
    return _unwrap_value(value, _INPUT_KEYS)


def _unwrap_value(value: Any, keys: tuple[str, ...]) -> Any:
    """Return the messages or the text in an object such as {"question": ..., "answer": ...}."""
    if not isinstance(value, dict):
        return value
    conversation = parse_conversation(value)
    if conversation and (keys is _INPUT_KEYS or conversation.messages[-1].role != "user"):
        return value
    if conversation or any(key in value for key in keys):  # if the key is empty, the rest is still not the output
        return find_value(value, *keys)
    only_value = next(iter(value.values())) if len(value) == 1 else None
    return find_value(value, *keys) or (only_value if isinstance(only_value, str) else value)


def _extract_chunks(value: Any) -> list[str]:
    if isinstance(value, str):
        value = parse_structure(value) or value
    if isinstance(value, dict):
        keys = (*_CONTEXT_KEYS, "output", "results")
        value = value if value.keys().isdisjoint(keys) else find_value(value, *keys)
    items = value if isinstance(value, list) else [value]
    return [format_cell((isinstance(item, dict) and find_value(item, *_CHUNK_KEYS)) or item) for item in items if item]
