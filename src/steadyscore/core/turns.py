"""The turns and tool calls of a conversation, as text and as passages. Turn numbers count every message, from 1."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from steadyscore.core.messages import Message, Role, ToolCall
from steadyscore.core.passages import Passage, split_passages, split_verbatim

type Speaker = Literal["assistant", "user", "tool", "any"]


class Turn(NamedTuple):
    """A whole message as text. For the assistant, its calls follow what it said."""

    number: int
    role: Role
    text: str
    tool_name: str = ""

    @property
    def speaker(self) -> str:
        return f"{self.role} {self.tool_name}".rstrip()

    def format_text(self) -> str:
        return f"Turn {self.number}, {self.speaker}: {self.text}"


class NumberedCall(NamedTuple):
    turn: int
    number: int
    """Its position among the calls of its turn, from 1."""
    call: ToolCall

    def format_location(self) -> str:
        return f"{self.call.name} in turn {self.turn}"


def list_calls(messages: Sequence[Message]) -> list[NumberedCall]:
    return [
        NumberedCall(turn, number, call)
        for turn, message in enumerate(messages, 1)
        for number, call in enumerate(message.calls, 1)
    ]


def list_turns(messages: Sequence[Message]) -> list[Turn]:
    turns = []
    name_by_call_id: dict[str, str] = {}
    for number, message in enumerate(messages, 1):
        name_by_call_id |= {call.id: call.name for call in message.calls if call.id}
        text = "\n".join(filter(None, [message.text, *map(describe_call, message.calls)]))
        name = (message.name or name_by_call_id.get(message.call_id, "")) if message.role == "tool" else ""
        turns.append(Turn(number, message.role, text, name))
    return turns


def select_texts(messages: Sequence[Message], speaker: Speaker) -> dict[int, str]:
    """Return the text of each turn of `speaker` that is not blank, by turn number."""
    return {
        turn: message.text
        for turn, message in enumerate(messages, 1)
        if speaker in (message.role, "any") and message.role != "system" and message.text.strip()
    }


def describe_call(call: ToolCall) -> str:
    """Return `call` as a sentence, such as: Calls get_order with order_id "A1"."""
    if isinstance(call.arguments, str):
        arguments = call.arguments.strip()
    else:
        arguments = ", ".join(f"{name} {format_value(value)}" for name, value in call.arguments.items())
    return f"Calls {call.name} with {arguments}." if arguments else f"Calls {call.name}."


def format_value(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def split_conversation(messages: Sequence[Message]) -> tuple[Passage, ...]:
    """Number the passages of every turn but the system's. Each criterion may cite only those of its speaker."""
    passages: list[Passage] = []
    for turn, message in enumerate(messages, 1):
        for text, is_heading, call_number in _split_message(message):
            passages.append(Passage(len(passages) + 1, text, is_heading, turn, message.role, call_number))
    return tuple(passages)


def _split_message(message: Message) -> Iterator[tuple[str, bool, int]]:
    if message.role == "tool":
        yield from ((text, False, 0) for text in split_verbatim(message.text))
    elif message.role != "system":
        yield from ((passage.text, passage.heading, 0) for passage in split_passages(message.text))
    for number, call in enumerate(message.calls, 1):
        yield from ((text, False, number) for text in split_verbatim(describe_call(call)))


def serialize_turns(messages: Sequence[Message]) -> list[str]:
    """Return the content of `messages` for a hash. Call ids are left out, since providers draw them at random."""
    return [turn.format_text() for turn in list_turns(messages)]
