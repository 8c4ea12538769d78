"""Combine a document's input messages and its output into one conversation."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from steadyscore.core.document import Document
from steadyscore.core.errors import InputError
from steadyscore.core.messages import Message, Role, ToolCall
from steadyscore.readers.cell_values import parse_structure
from steadyscore.readers.messages import Conversation, build_assistant_turn, name_tool_results, parse_conversation

_MESSAGE_START = re.compile(r"""\s*(?:\{\s*.messages.:)?[\s\[]*\{\s*.role.:\s*["'](?:system|user|assistant)["']""")


def is_broken_conversation(cell: str) -> bool:
    """Whether `cell` starts as messages and cannot be parsed, as when a spreadsheet or an export has truncated it."""
    return _MESSAGE_START.match(cell) is not None and parse_structure(cell) is None


def parse_conversation_cell(cell: str, block_role: Role = "assistant") -> Conversation | None:
    value = cell and parse_structure(cell)
    return parse_conversation(value, block_role) if value else None


def parse_output_cell(cell: str) -> Conversation | None:
    """Return the messages in `cell` if the assistant wrote one of them. Any other JSON is an ordinary output."""
    conversation = parse_conversation_cell(cell)
    return conversation if conversation and conversation.has_assistant_turn else None


def require_conversation(cell: str) -> Conversation:
    value = parse_structure(cell)
    if conversation := parse_conversation(value):
        return conversation
    items = value if isinstance(value, list) else []
    invalid = next(((number, item) for number, item in enumerate(items, 1) if not parse_conversation([item])), None)
    found = f"message {invalid[0]} is {repr(invalid[1])[:80]}" if invalid else f"got {cell[:80]!r}"
    raise InputError(
        f"messages must be a list of objects with a role (system, user, assistant or tool) and content; {found}."
    )


def attach_conversation(document: Document, history: Conversation | None, output: Conversation | None) -> Document:
    """Return `document` as the conversation of `history` and then `output`, which by default is its text."""
    if not (history or output):
        return document
    if not output and document.text.strip():
        output = build_assistant_turn(document.text)
    parts = [part for part in (history, output) if part]
    messages = _append_output(history, output) if history and output else parts[0].messages
    conversation = Conversation(messages)
    unread_kinds = ", ".join(dict.fromkeys(kind[:40] for part in parts for kind in part.unread_kinds))
    unread = f"parts of the conversation are not text and were not read ({unread_kinds})" if unread_kinds else ""
    error = document.error
    if not conversation.has_assistant_turn:
        error = error or "The conversation has no assistant turn."
    elif tool_kind := next((kind for part in parts for kind in part.unread_kinds if "tool" in kind.lower()), None):
        error = error or f"A message has a part of the unknown type {tool_kind[:40]!r}, which may be a tool call."
    elif unread and not conversation.assistant_text and not any(message.calls for message in messages):
        error = error or f"The assistant wrote no text, and {unread}."
    return replace(
        document, text=conversation.assistant_text, messages=messages, unread=unread or document.unread, error=error
    )


def prepend_system_message(conversation: Conversation, cell: str) -> Conversation:
    blocks = parse_conversation_cell(cell)
    system = Message("system", blocks.assistant_text if blocks else cell)
    has_system = conversation.messages[0].role == "system"
    return conversation if has_system else conversation._replace(messages=(system, *conversation.messages))


def build_call_messages(calls: Iterable[Any]) -> list[dict[str, Any]]:
    """Convert logged calls, each with its name, input and output, to one message each."""
    return [
        {"role": "assistant", "content": [{"name": "", **call, "type": "function_call", "call_id": f"call_{number}"}]}
        for number, call in enumerate(calls, 1)
        if isinstance(call, dict)
    ]


def insert_tool_calls(document: Document, calls: Sequence[Any]) -> Document:
    """Insert calls that were logged apart from the messages before the last turn, except those in the messages."""
    inserted = parse_conversation(build_call_messages(calls)) if calls else None
    if not inserted or document.error:
        return document
    if not (messages := document.messages):
        document = attach_conversation(document, None, build_assistant_turn(document.text))
        messages = document.messages
    if document.prompt and not any(message.role == "user" for message in messages):
        document, messages = replace(document, prompt=""), (Message("user", document.prompt), *messages)
    unmatched = [call for message in messages for call in message.calls]
    duplicate_ids: set[str] = set()
    for call in (call for message in inserted.messages for call in message.calls):
        if duplicate := next((each for each in unmatched if _is_same_call(each, call)), None):
            unmatched.remove(duplicate)
            duplicate_ids.add(call.id)
    new = (each for each in inserted.messages if (each.call_id or each.calls[0].id) not in duplicate_ids)
    return replace(document, messages=(*messages[:-1], *new, messages[-1]))


def _is_same_call(first: ToolCall, second: ToolCall) -> bool:
    """A span may add default arguments or use other names, so only the arguments that both calls have are compared."""
    first_arguments, second_arguments = (
        {} if isinstance(call.arguments, str) else call.arguments for call in (first, second)
    )
    shared_names = first_arguments.keys() & second_arguments.keys()
    return first.name == second.name and all(first_arguments[name] == second_arguments[name] for name in shared_names)


def _append_output(history: Conversation, output: Conversation) -> tuple[Message, ...]:
    """Logs often repeat the input at the start of the output, or the output at the end of the input."""
    before, after = history.messages, output.messages
    if len(after) > len(before) and after[: len(before)] == before:
        return after
    last, first = before[-1], after[0]
    is_same_text = first.text.strip() in (last.text.strip(), history.assistant_text.strip())
    if len(after) == 1 and last.role == "assistant" and is_same_text and first.calls in ((), last.calls):
        return before
    return name_tool_results((*before, *after))
