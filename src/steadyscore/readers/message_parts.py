"""Convert the parts of one message: text, reasoning, tool calls, tool results and media."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from steadyscore.core.messages import Message, Role, ToolCall
from steadyscore.readers.cell_values import parse_structure
from steadyscore.readers.cells import format_cell

_TEXT_TYPES = ("text", "input_text", "output_text", "refusal", "text-plain")
_REASONING_TYPES = ("thinking", "redacted_thinking", "reasoning", "reasoning_content")
_CALL_SUFFIXES = ("tool_use", "_call", "tool-call")
_RESULT_SUFFIXES = ("tool_result", "_call_output", "_call_response", "tool-result")
_TOOL_PREFIXES = (
    *("tool_", "function_", "custom_tool_", "server_tool_", "mcp_", "web_", "file_search_", "code_", "computer_"),
    *("image_generation_", "shell_", "local_shell_", "apply_patch_", "bash_", "text_editor_"),
)
_METADATA_TYPES = ("mcp_list_tools", "mcp_approval_request", "mcp_approval_response", "step-start")
_ITEM_METADATA = ("type", "id", "call_id", "status", "result", "results", "output", "outputs")


@dataclass(frozen=True, slots=True)
class UnreadPart:
    role: Role
    kind: str
    """The part's type in the log, such as `image_url`."""


type Part = Message | UnreadPart


def get_first(value: Mapping[str, Any], *keys: str) -> Any:
    """Return the value of the first of `keys` that is not missing or null."""
    return next((value[key] for key in keys if value.get(key) is not None), None)


def is_assistant_part(value: Any) -> bool:
    """Whether `value` is unmistakably a block of a model's output, even with no message around it."""
    match value:
        case {"type": "text" | "output_text", "text": str(), **rest}:
            return rest.keys() <= {"citations", "annotations", "logprobs", "cache_control", "parsed_output", "id"}
        case {"type": "text", "content": str(), **rest}:
            return not rest
        case {"type": "thinking", "thinking": str()} | {"type": "redacted_thinking", "data": str()}:
            return True
        case {"type": "reasoning", "summary": list()} | {"type": "function", "function": {"name": _, "arguments": _}}:
            return True
        case {"type": str(kind)} if kind.endswith(_CALL_SUFFIXES + _RESULT_SUFFIXES):
            return kind.startswith(_TOOL_PREFIXES) and not value.keys().isdisjoint(("id", "call_id", "tool_use_id"))
        case {"type": str(kind)}:
            return kind in _METADATA_TYPES
    return False


def parse_content(content: Any, role: Role) -> Iterator[Part]:
    """Yield the parts of `content`, which is a string, a list of blocks, or any other JSON value."""
    if role == "assistant":
        content = _decode_call_blocks(content)
    if (
        not isinstance(content, list)
        or not all(isinstance(block, str | dict) for block in content)
        or (role == "tool" and not all(map(_is_result_block, content)))
    ):
        yield Message(role, format_cell(content))
    elif any(isinstance(block, dict) and block.get("citations") for block in content):
        yield from parse_blocks(_join_cited_text(content), role)
    else:
        yield from parse_blocks(content, role)


def parse_blocks(blocks: list[Any], role: Role) -> Iterator[Part]:
    for block in blocks:
        if isinstance(block, str):
            yield Message(role, format_cell(block))
        elif isinstance(block.get("type"), str):
            yield from _parse_typed_block(block, role)
        else:
            yield from _parse_untyped_block(block, role)


def parse_call(call: Mapping[str, Any]) -> ToolCall:
    nested = get_first(call, "function", "custom")
    fields = nested if isinstance(nested, dict) else call
    name = get_first(fields, "name", "toolName", "function")
    arguments = get_first(fields, "arguments", "args", "input", "inputParameters", "input_parameters")
    if name is None:  # a provider's own tool is named by its type, as in web_search_call
        name = format_cell(call.get("type")).removesuffix("_call")
        arguments = {key: value for key, value in call.items() if key not in _ITEM_METADATA and value is not None}
    if isinstance(arguments, str) and isinstance(parsed := parse_structure(arguments), dict):
        arguments = parsed
    return ToolCall(
        format_cell(name),
        arguments if isinstance(arguments, dict) else format_cell(arguments) or {},
        format_cell(get_first(call, "call_id", "toolCallId", "toolUseId", "id")),
    )


def parse_result(content: Any, call_id: Any, name: Any) -> Iterator[Part]:
    """Yield a tool's result as one message, and the parts of it that cannot be read."""
    parts = list(parse_content(content, "tool"))
    texts = (part.text if isinstance(part, Message) else f"[{part.kind}]" for part in parts)
    yield Message("tool", "\n\n".join(texts), call_id=format_cell(call_id), name=format_cell(name))
    yield from (UnreadPart("tool", part.kind) for part in parts if isinstance(part, UnreadPart))


def _decode_call_blocks(content: Any) -> Any:
    """A log may store blocks as a JSON string, or one block without a list. With no call, that is the model's JSON."""
    value = parse_structure(content) if isinstance(content, str) else content
    blocks = value if isinstance(value, list) else [value]
    has_call = all(map(is_assistant_part, blocks)) and any(block["type"].endswith(_CALL_SUFFIXES) for block in blocks)
    return blocks if has_call else content


def _is_result_block(block: Any) -> bool:
    """A tool may also return a list of its own objects, which is read as JSON."""
    match block:
        case {"type": "text" | "input_text" | "output_text", "text": str()}:
            return True
        case {"text": str()} if len(block) == 1:
            return True
        case {"type": "image" | "image_url" | "input_image" | "audio" | "document" | "file" | "input_file"}:
            return not block.keys().isdisjoint(("source", "data", "base64", "image_url", "file_id", block["type"]))
    return False


def _join_cited_text(blocks: list[Any]) -> list[Any]:
    """Anthropic splits a sentence into blocks at each citation."""
    joined: list[Any] = []
    for block in blocks:
        is_text = isinstance(block, dict) and block.get("type") == "text" and isinstance(block.get("text"), str)
        if is_text and joined and isinstance(joined[-1], str):
            joined[-1] += block["text"]
        else:
            joined.append(block["text"] if is_text else block)
    return joined


def _parse_typed_block(block: dict[str, Any], role: Role) -> Iterator[Part]:
    kind = block["type"]
    if kind in _TEXT_TYPES and (text := get_first(block, "text", "content", "refusal")) is not None:
        yield Message(role, format_cell(text))
    elif kind in _REASONING_TYPES:
        yield Message(role, had_reasoning=True)
    elif kind.endswith(_RESULT_SUFFIXES):
        call_id = get_first(block, "tool_use_id", "call_id", "tool_call_id", "toolCallId", "id")
        yield from parse_result(get_first(block, "content", "output", "response", "result"), call_id, None)
    elif kind.endswith(_CALL_SUFFIXES) or kind == "function":
        call = parse_call(block)
        yield Message("assistant", calls=(call,))
        if kind == "image_generation_call":
            yield UnreadPart("assistant", "image")
        elif (result := get_first(block, "output", "outputs", "result", "results")) is not None:
            yield from parse_result(result, call.id, call.name)
    elif isinstance(source := block.get("source"), dict) and source.get("type") == "text":
        yield Message(role, format_cell(source.get("data")))
    elif kind not in _METADATA_TYPES:
        yield UnreadPart(role, format_cell(block.get("modality") or kind))


def _parse_untyped_block(part: dict[str, Any], role: Role) -> Iterator[Part]:
    """Gemini and Bedrock identify a block by its key."""
    if part.get("thought") or part.get("reasoningContent"):
        yield Message(role, had_reasoning=True)
    elif part.get("text") is not None:
        yield Message(role, format_cell(part["text"]))
    elif isinstance(call := get_first(part, "functionCall", "function_call", "toolUse"), dict):
        yield Message("assistant", calls=(parse_call(call),))
    elif isinstance(result := part.get("toolResult"), dict):
        yield from parse_result(result.get("content"), result.get("toolUseId"), None)
    elif isinstance(result := get_first(part, "functionResponse", "function_response"), dict):
        yield from parse_result(result.get("response"), result.get("id"), result.get("name"))
    elif isinstance(code := get_first(part, "executableCode", "executable_code"), dict):
        yield Message("assistant", calls=(ToolCall("code_execution", code),))
    elif isinstance(result := get_first(part, "codeExecutionResult", "code_execution_result"), dict):
        yield from parse_result(result.get("output"), None, "code_execution")
    else:
        keys = [key for key in part if part[key] is not None and key not in ("thoughtSignature", "thought_signature")]
        yield from (UnreadPart(role, format_cell(key)) for key in keys[:1])
