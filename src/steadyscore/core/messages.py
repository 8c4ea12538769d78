"""A conversation, in one shape whichever provider or framework logged it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

type Role = Literal["system", "user", "assistant", "tool"]


@dataclass(frozen=True, slots=True)
class ToolCall:
    name: str
    arguments: Mapping[str, Any] | str = field(default_factory=dict)
    """A string if the model wrote arguments that are not a JSON object."""
    id: str = ""


@dataclass(frozen=True, slots=True)
class Message:
    role: Role
    text: str = ""
    """Without reasoning blocks. For a tool, its result."""
    calls: tuple[ToolCall, ...] = ()
    call_id: str = ""
    """For a tool: the id of the call that it answers."""
    name: str = ""
    """For a tool: its name."""
    had_reasoning: bool = False
    """A reasoning block was left out of `text`."""
