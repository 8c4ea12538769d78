"""Build a document from the fields of one row."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from steadyscore.core.booleans import parse_boolean
from steadyscore.core.document import Document
from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.core.passages import BULLETS
from steadyscore.readers.cell_values import parse_list
from steadyscore.readers.cells import format_cell
from steadyscore.readers.conversations import (
    attach_conversation,
    insert_tool_calls,
    is_broken_conversation,
    parse_conversation_cell,
    parse_output_cell,
    prepend_system_message,
    require_conversation,
)
from steadyscore.readers.markdown import MAX_CHARACTERS

_CRITICAL_MARKS = dict.fromkeys(("x", "critical"), True) | dict.fromkeys(("", "-", "none", "null"), False)
"""What a spreadsheet's `critical` column may hold in addition to the words for yes and no."""
_LIST_MARKER = re.compile(rf"^(?:[-*] |\d{{1,3}}[.)] |[{BULLETS}] ?)")


@dataclass(frozen=True, slots=True)
class Fields:
    location: str
    values: Mapping[str, str]
    """The cell of each field in `COLUMN_ALIASES`, or ""."""
    columns: Mapping[str, str]
    """The other cells."""
    names: Collection[str]
    """The columns and paths that the row has."""
    has_text_column: bool = False
    error: str | None = None
    """Why the row has no output to score."""
    calls: Sequence[Any] = ()
    """Tool calls that were logged apart from the messages."""
    notes: tuple[str, ...] = ()


def build_document(fields: Fields, default_id: str) -> Document:
    values, location = fields.values, fields.location
    for name, cell in values.items():
        if len(cell) > MAX_CHARACTERS:
            raise InputError(f"{location}: {name!r} is longer than the limit of {MAX_CHARACTERS:,} characters.")
    is_critical = _CRITICAL_MARKS.get(values["critical"].strip().lower(), parse_boolean(values["critical"]))
    if is_critical is None:
        raise InputError(f"{location}: critical must be yes or no, not {values['critical'][:40]!r}.")
    context = parse_list(values["context"], location)
    document = Document(
        id=values["id"].strip() or default_id,
        text=values["text"],
        prompt=values["prompt"],
        instructions=values["instructions"],
        context=values["context"] if context is None else "\n\n".join(map(format_cell, context)),
        chunk_count=len(context or ()),
        reference=values["reference"],
        criteria=_parse_criteria(values["criteria"], location),
        critical=is_critical,
        columns=fields.columns,
        error=fields.error,
        notes=fields.notes,
        named=bool(values["id"].strip()),
    )
    try:
        document = _read_messages(document, fields)
        return insert_tool_calls(document, fields.calls or (_parse_call_column(fields) if document.messages else ()))
    except InputError as error:
        raise InputError(f"{location}: {error}") from None


def _read_messages(document: Document, fields: Fields) -> Document:
    """Convert the messages in the `messages` cell, and those in the document's other fields."""
    for field in ("instructions", "reference"):
        if conversation := parse_conversation_cell(getattr(document, field)):
            texts: dict[str, Any] = {field: "\n\n".join(message.text for message in conversation.messages)}
            document = replace(document, **texts)
    history, cell = None, fields.values["messages"]
    if cell.strip() not in ("", "[]"):
        history = require_conversation(cell)
        if system := fields.columns.get("system"):  # Anthropic's API takes it beside the messages
            history = prepend_system_message(history, system)
        if fields.has_text_column and not document.text.strip() and history.messages[-1].role == "user":
            option = format_option("columns", {"text": ""})
            error = f"The last message is the user's, and the text is empty. To score the messages alone, use {option}."
            document = replace(document, error=document.error or error)
    elif document.text.strip() and (history := parse_conversation_cell(document.prompt, "user")):
        document = replace(document, prompt="")
    output = parse_output_cell(document.text)
    if not output and not document.error and is_broken_conversation(document.text):
        return replace(document, error="The text starts as chat messages, but is cut off or is not valid JSON.")
    return attach_conversation(document, history, output)


def _parse_call_column(fields: Fields) -> list[Any]:
    """Return the calls in a column beside a conversation. Each is an object, or a tool's name."""
    cell = fields.columns.get("tool_calls") or fields.columns.get("tools_called", "")
    return [{"name": call} if isinstance(call, str) else call for call in parse_list(cell, fields.location) or ()]


def _parse_criteria(cell: str, location: str) -> tuple[str, ...]:
    if not cell:
        return ()
    items = parse_list(cell, location)
    if items is None:
        items = [_LIST_MARKER.sub("", line.strip()) for line in cell.splitlines()]
    if not all(isinstance(item, str) for item in items):
        raise InputError(f"{location}: criteria must be a list of sentences, or one sentence a line.")
    return tuple(text for item in items if (text := format_cell(item).strip()))
