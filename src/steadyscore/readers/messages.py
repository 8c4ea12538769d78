"""Recognise the messages of OpenAI, Anthropic, Gemini, LangChain and OpenTelemetry, and convert them to one shape."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from steadyscore.core.errors import InputError
from steadyscore.core.messages import Message, Role
from steadyscore.core.reasoning import split_reasoning
from steadyscore.readers.cells import format_cell
from steadyscore.readers.message_parts import (
    Part,
    UnreadPart,
    get_first,
    is_assistant_part,
    parse_blocks,
    parse_call,
    parse_content,
    parse_result,
)

_ROLES: dict[str, Role] = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "model"), "assistant"),
    **dict.fromkeys(("tool", "function"), "tool"),
}
_CALL_LIST_KEYS = ("tool_calls", "invalid_tool_calls", "toolCalls", "tools_called", "toolInvocations")
_BODY_KEYS = ("content", "parts", "function_call", "functionCall", "refusal", *_CALL_LIST_KEYS)
_REASONING_KEYS = ("reasoning", "reasoning_content", "reasoning_details", "thinking")


class Conversation(NamedTuple):
    messages: tuple[Message, ...]
    unread_kinds: tuple[str, ...] = ()
    """The types of the parts that are not text, such as images."""

    @property
    def assistant_text(self) -> str:
        return "\n\n".join(message.text for message in self.messages if message.role == "assistant" and message.text)

    @property
    def has_assistant_turn(self) -> bool:
        return any(message.role == "assistant" for message in self.messages)


def parse_conversation(value: Any, block_role: Role = "assistant") -> Conversation | None:
    """Convert a message, a list of them, or an API request or response. Return None for any other JSON value.

    `block_role` is the role of content blocks that have no message around them.
    """
    items = _unwrap_items(value)
    if not items or not all(_normalize_message(item) or is_assistant_part(item) for item in items):
        return None
    if all(map(is_assistant_part, items)):
        items = [{"role": block_role, "content": items}]
    turns: list[tuple[Message, bool]] = []
    unread_kinds: list[str] = []
    for item in items:
        message = _normalize_message(item)
        parts = list(_parse_message(message) if message else parse_blocks([item], "assistant"))
        unread_kinds += (part.kind for part in parts if isinstance(part, UnreadPart))
        turns += ((_remove_reasoning(turn), message is not None) for turn in _join_parts(parts))
    messages = _merge_assistant_turns(turns)
    return Conversation(name_tool_results(messages), tuple(dict.fromkeys(unread_kinds))) if messages else None


def build_assistant_turn(text: str) -> Conversation:
    return Conversation((_remove_reasoning(Message("assistant", text)),))


def name_tool_results(messages: Iterable[Message]) -> tuple[Message, ...]:
    """Give each tool result that has no name the name of the call that it answers."""
    name_by_id: dict[str, str] = {}
    named = []
    for message in messages:
        name_by_id.update((call.id, call.name) for call in message.calls if call.id)
        name = None if message.name else name_by_id.get(message.call_id)
        named.append(replace(message, name=name) if name else message)
    return tuple(named)


def _unwrap_items(value: Any) -> list[Any]:
    """Return the messages inside a request or a response."""
    match value:
        case [list() as batch] if all(isinstance(item, dict) for item in batch):  # LangChain's batch of one
            return batch
        case list():
            return value
        case dict() if _normalize_message(value):
            return [value]
        case {"choices": [{"message": dict()}, *_] as choices} | {
            "generations": [[{"message": dict()}, *_] as choices]
        }:
            return _select_only_choice([choice.get("message") for choice in choices if isinstance(choice, dict)])
        case {"generations": [{"message": dict() as message}]} | {"message": dict() as message}:
            return [message]
        case {"candidates": [{"content": {"parts": list()}}, *_] as choices}:
            return _select_only_choice([choice.get("content") for choice in choices if isinstance(choice, dict)])
        case {"object": "response", "output": list() as items} | {"messages": list() as items}:
            return _prepend_system(get_first(value, "system", "instructions"), _unwrap_items(items))
        case {"contents": list() as items}:
            system = get_first(value, "systemInstruction", "system_instruction")
            return _prepend_system(system.get("parts") if isinstance(system, dict) else system, items)
    return [value]


def _select_only_choice(choices: list[Any]) -> list[Any]:
    if len(choices) > 1 and all(map(_normalize_message, choices)):
        raise InputError(f"the response has {len(choices)} choices. Save each one as a row of its own.")
    return choices


def _prepend_system(content: Any, items: list[Any]) -> list[Any]:
    return [{"role": "system", "content": content}, *items] if content and items else items


def _normalize_message(item: Any) -> dict[str, Any] | None:
    """Return the fields of a message, with one of our roles. Return None if `item` is not a message."""
    match item:
        case {"role": str(role)}:
            fields = item
        case {"lc": _, "id": [*_, str(role)], "kwargs": dict() as fields}:
            role = format_cell(fields.get("role")) or role
        case {"type": str(role), "data": {"content": _} as fields}:
            role = format_cell(fields.get("role")) or role
        case {"type": "human" | "ai" | "system" | "tool" | "AIMessageChunk" as role, "content": _}:
            fields = item
        case {"parts": [{"text": str()}, *_], **rest} if not any(rest.values()):  # Gemini's role is optional
            role, fields = "user", item
        case [str(role), str(content)]:
            fields = {"content": content}
        case _:
            return None
    known_role = _ROLES.get(role.removesuffix("Chunk").removesuffix("Message").lower())
    return {**fields, "role": known_role} if known_role and not fields.keys().isdisjoint(_BODY_KEYS) else None


def _parse_message(message: dict[str, Any]) -> Iterator[Part]:
    role, content = message["role"], message.get("content") or get_first(message, "parts", "content")
    if role == "tool" and isinstance(content, dict) and content.keys() == {"type", "function"}:
        return  # Langfuse logs the definition of each tool as a message
    if role == "tool" and not isinstance(message.get("parts"), list) and not _contains_results(content):
        content = content or get_first(message, "error", "content")
        yield from parse_result(content, message.get("tool_call_id"), get_first(message, "name", "function"))
        return
    if isinstance(extra := message.get("additional_kwargs"), dict):
        message = extra | {key: value for key, value in message.items() if value}
    if any(map(message.get, _REASONING_KEYS)):
        yield Message(role, had_reasoning=True)
    parts = list(parse_content(content, "user" if role == "tool" else role))
    yield from parts or [Message(role)]
    if isinstance(refusal := message.get("refusal"), str):
        yield Message(role, format_cell(refusal))
    if isinstance(audio := message.get("audio"), dict):
        yield Message(role, format_cell(audio["transcript"])) if audio.get("transcript") else UnreadPart(role, "audio")
    # LangChain lists a call both as a block and in `tool_calls`.
    block_ids = {call.id for part in parts if isinstance(part, Message) for call in part.calls}
    if calls := tuple(call for call in map(parse_call, _list_calls(message)) if call.id not in block_ids):
        yield Message(role, calls=calls)


def _contains_results(content: Any) -> bool:
    match content:
        case [{"type": "tool_result" | "tool-result" | "tool_call_response"}, *_]:
            return True
    return False


def _list_calls(message: dict[str, Any]) -> list[dict[str, Any]]:
    calls = []
    for key in _CALL_LIST_KEYS:
        value = message.get(key) or []
        if not isinstance(value, list) or not all(isinstance(call, dict) for call in value):
            raise InputError(f"a message's {key} must be a list of objects; got {format_cell(value)[:60]!r}.")
        calls += value
    single_call = get_first(message, "function_call", "functionCall")
    return calls or ([single_call] if isinstance(single_call, dict) else [])


def _join_parts(parts: Iterable[Part]) -> list[Message]:
    """Join the parts of one message. A tool result, or text that follows a call, starts a new turn."""
    turns: list[Message] = []
    for part in parts:
        if isinstance(part, UnreadPart):
            if part.role == "tool":
                continue
            # A placeholder in the assistant's text would be counted and cited as its words.
            part = Message(part.role, "" if part.role == "assistant" else f"[{part.kind}]")
        if turns and turns[-1].role == part.role != "tool" and not (turns[-1].calls and part.text):
            turns[-1] = _merge_turns(turns[-1], part)
        else:
            turns.append(part)
    return turns


def _merge_assistant_turns(turns: list[tuple[Message, bool]]) -> list[Message]:
    """The Responses API logs the reasoning, the text and each call of one turn as separate items.

    Each turn comes with whether it was logged as a whole message. Such a message follows the calls before it, unless
    their results arrive later: a log without tool results does not make the calls parallel.
    """
    result_ids = {turn.call_id for turn, _ in turns if turn.role == "tool"}
    messages: list[Message] = []
    for turn, is_whole_message in turns:
        if messages and (previous := messages[-1]).role == turn.role == "assistant":
            follows_calls = is_whole_message and previous.calls and previous.calls[-1].id not in result_ids
            if not (follows_calls or (turn.text and (previous.text or previous.calls))):
                messages[-1] = _merge_turns(previous, turn)
                continue
        messages.append(turn)
    return messages


def _merge_turns(first: Message, second: Message) -> Message:
    text = "\n\n".join(filter(None, (first.text, second.text)))
    return Message(
        first.role, text, first.calls + second.calls, had_reasoning=first.had_reasoning or second.had_reasoning
    )


def _remove_reasoning(message: Message) -> Message:
    reasoning, text = split_reasoning(message.text) if message.role == "assistant" else ("", "")
    return replace(message, text=text, had_reasoning=True) if reasoning else message
