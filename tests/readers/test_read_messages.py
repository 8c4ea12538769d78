"""The messages of each provider become the same conversation."""

import json
import random

import pytest
from openai.types.chat import ChatCompletionMessage

import steadyscore
from steadyscore.core.errors import InputError
from steadyscore.core.messages import Message, ToolCall
from steadyscore.readers.datasets import build_document_from_row

EXPECTED = (
    Message("system", "Be brief."),
    Message("user", "Where is order 7?"),
    Message("assistant", "Checking.", (ToolCall("get_order", {"number": 7}, "c1"),), had_reasoning=True),
    Message("tool", "Shipped", call_id="c1", name="get_order"),
    Message("assistant", "It has shipped."),
)
SYSTEM, USER, ANSWER = ({"role": EXPECTED[index].role, "content": EXPECTED[index].text} for index in (0, 1, 4))
CHAT_CALL = {"id": "c1", "type": "function", "function": {"name": "get_order", "arguments": '{"number": 7}'}}
TOOL_USE = {"type": "tool_use", "id": "c1", "name": "get_order", "input": {"number": 7}}
BLOCKS = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "Checking."}, TOOL_USE]
CALL = {"id": "c1", "name": "get_order", "args": {"number": 7}}
LANGCHAIN = [
    ("System", "system", {"content": "Be brief."}),
    ("Human", "human", {"content": "Where is order 7?"}),
    ("AI", "ai", {"content": BLOCKS, "tool_calls": [CALL]}),
    ("Tool", "tool", {"content": "Shipped", "tool_call_id": "c1"}),
    ("AI", "ai", {"content": "It has shipped.", "additional_kwargs": {"refusal": None}}),
]
CONVERSATIONS = {
    "chat": [
        SYSTEM | {"role": "developer"},
        USER,
        {"role": "assistant", "content": "<think>Hm.</think>Checking.", "tool_calls": [CHAT_CALL]},
        {"role": "tool", "tool_call_id": "c1", "content": "Shipped"},
        ANSWER,
    ],
    "responses": [
        SYSTEM,
        {"role": "user", "content": [{"type": "input_text", "text": "Where is order 7?"}]},
        {"type": "reasoning", "id": "r1", "summary": []},
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Checking."}]},
        {"type": "function_call", "id": "fc1", "call_id": "c1", **CHAT_CALL["function"]},
        {"type": "function_call_output", "call_id": "c1", "output": "Shipped"},
        ANSWER,
    ],
    "anthropic": {
        "system": [{"type": "text", "text": "Be brief."}],
        "messages": [
            USER,
            {"role": "assistant", "content": BLOCKS},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c1", "content": "Shipped"}]},
            {
                "role": "assistant",
                "content": [
                    {"type": "text", "text": "It has "},
                    {"type": "text", "text": "shipped.", "citations": [{"cited_text": "Shipped"}]},
                ],
            },
        ],
    },
    "gemini": {
        "systemInstruction": {"parts": [{"text": "Be brief."}]},
        "contents": [
            {"parts": [{"text": "Where is order 7?"}]},
            {
                "role": "model",
                "parts": [{"text": "Hm.", "thought": True}, {"text": "Checking."}, {"functionCall": CALL}],
            },
            {"role": "user", "parts": [{"text": None, "function_response": {"id": "c1", "response": "Shipped"}}]},
            {"role": "model", "parts": [{"text": "It has shipped."}]},
        ],
    },
    "langchain dumpd": [
        {"lc": 1, "type": "constructor", "id": ["langchain", "schema", f"{name}Message"], "kwargs": fields}
        for name, _, fields in LANGCHAIN
    ],
    "langchain messages_to_dict": [{"type": kind, "data": fields} for _, kind, fields in LANGCHAIN],
    "langchain model_dump": [{"type": kind, **fields} for _, kind, fields in LANGCHAIN],
    "opentelemetry": [
        {"role": "system", "parts": [{"type": "text", "content": "Be brief."}]},
        {"role": "user", "parts": [{"type": "text", "content": "Where is order 7?"}]},
        {
            "role": "assistant",
            "parts": [
                {"type": "reasoning", "content": "Hm."},
                {"type": "text", "content": "Checking."},
                {"type": "tool_call", "id": "c1", "name": "get_order", "arguments": {"number": 7}},
            ],
        },
        {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c1", "response": "Shipped"}]},
        {"role": "assistant", "parts": [{"type": "text", "content": "It has shipped."}]},
    ],
}
CHAT = CONVERSATIONS["chat"]
RUBRIC = steadyscore.Rubric.model_validate({"criteria": [{"check": {"contains": "shipped"}}]})


def read_row(**row):
    return build_document_from_row(row, 1)


@pytest.mark.parametrize("provider", CONVERSATIONS)
@pytest.mark.parametrize("column", ["messages", "text"])
def test_each_provider_is_read_as_the_same_conversation(provider, column):
    value = CONVERSATIONS[provider]
    for cell in (value, json.dumps(value), repr(value)):
        document = read_row(**{column: cell})
        assert document.messages == EXPECTED
        assert (document.text, document.unread, document.error) == ("Checking.\n\nIt has shipped.", "", None)


@pytest.mark.parametrize(
    "row",
    [
        {"messages": CHAT[:-1], "output": "It has shipped."},
        {"messages": CHAT, "output": "It has shipped."},
        {"input": CHAT[:2], "output": CHAT[2:]},
        {"input": {"messages": CHAT[:2]}, "output": {"messages": CHAT}},
        {"input": CHAT[:-1], "output": {"choices": [{"index": 0, "message": ANSWER}]}},
        {"input": CHAT[:-1], "output": {"object": "response", "output": [ANSWER]}},
        {"input": CHAT[:-1], "output": {"candidates": [{"content": CONVERSATIONS["gemini"]["contents"][-1]}]}},
        {"input": CHAT[:-1], "output": [{"type": "text", "text": "It has shipped."}]},
        {"input": CHAT[:-1], "output": ChatCompletionMessage(**ANSWER)},
        {"gen_ai.input.messages": CONVERSATIONS["opentelemetry"][:-1], "gen_ai.output.messages": [ANSWER]},
    ],
)
def test_output_is_appended_to_input_messages_once(row):
    document = read_row(**row)
    assert (document.messages, document.prompt) == (EXPECTED, "")


@pytest.mark.parametrize(
    "value",
    [
        {"role": "assistant", "name": "Ada"},
        {"role": "user", "content": "Hi"},
        [ANSWER, {"total": 2}],
        {"choices": [{"text": "Paris"}, {"text": "Rome"}]},
        {"messages": ["Saved."]},
        {"type": "text", "text": "Name", "required": True},
        [{"type": "sales_call", "id": 1}],
        [],
    ],
)
def test_json_output_that_is_not_a_message_stays_text(value):
    document = read_row(text=value)
    assert (document.text, document.messages) == (json.dumps(value), ())


def test_unreadable_parts_are_reported():
    image = {"type": "image_url", "image_url": {"url": "data:,"}}
    document = read_row(messages=[{"role": "user", "content": [{"type": "text", "text": "This?"}, image]}, ANSWER])
    assert document.messages[0].text == "This?\n\n[image_url]"
    assert document.unread == "parts of the conversation are not text and were not read (image_url)"
    document = read_row(text={"role": "model", "parts": [{"inlineData": {"data": ""}}]})
    assert document.error.startswith("The assistant wrote no text, and parts")


def test_truncated_messages_are_not_scored_as_json_source():
    document = read_row(text=json.dumps([USER, ANSWER])[:-5])
    assert document.error == "The text starts as chat messages, but is cut off or is not valid JSON."


def test_arguments_that_are_not_json_are_kept_as_text():
    call = {"function": {"name": "get_order", "arguments": '{"number": '}}
    [message] = read_row(text={"role": "assistant", "tool_calls": [call]}).messages
    assert message.calls == (ToolCall("get_order", '{"number": '),)


def test_missing_output_does_not_pass_on_earlier_turns():
    history = [USER, ANSWER, USER]
    rows = [{"input": history, "output": ""}, {"messages": history, "output": None}, {"messages": [USER]}]
    assert [result.outcome for result in steadyscore.score(RUBRIC, rows)] == ["fail", "undecided", "undecided"]
    assert steadyscore.score(RUBRIC, "", messages=history).outcome == "fail"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"messages": "Hello"}, "Row 1: messages must be a list of objects with a role .* got 'Hello'"),
        ({"messages": [USER, {"role": "robot", "content": "Hi"}]}, "message 2 is {'role': 'robot'"),
        ({"messages": [ANSWER | {"tool_calls": "get_order"}]}, "tool_calls must be a list of objects"),
        ({"text": {"choices": [{"message": ANSWER}] * 2}}, "the response has 2 choices"),
    ],
)
def test_invalid_messages_are_rejected(row, message):
    with pytest.raises(InputError, match=message):
        read_row(**row)


def test_mutated_conversations_are_read_or_rejected_without_a_crash():
    generator = random.Random(0)

    def mutate(value):
        if generator.random() < 0.04:
            return generator.choice([None, 1, "x", [], {}, [1], [[]], {"type": 1}, [None]])
        if isinstance(value, dict):
            return {key: mutate(item) for key, item in value.items()}
        return list(map(mutate, value)) if isinstance(value, list) else value

    for value in [*CONVERSATIONS.values()] * 100:
        try:
            document = read_row(messages=mutate(value))
        except InputError:
            continue
        texts = [message.text for message in document.messages if message.role == "assistant" and message.text]
        assert document.text == "\n\n".join(texts)


def test_python_calls_take_messages_and_reference(assert_passes):
    answer = ChatCompletionMessage(**ANSWER)
    results = [
        steadyscore.score(RUBRIC, messages=[*CHAT[:-1], answer], reference="Shipped."),
        steadyscore.score(RUBRIC, answer, messages=CHAT[:-1], reference="Shipped."),
        steadyscore.score(RUBRIC, "It has shipped.", messages=CHAT[:-1], reference="Shipped."),
        *steadyscore.score(RUBRIC, [{"messages": CHAT}], reference="Shipped."),
        *steadyscore.score(RUBRIC, [{"messages": CHAT, "Expected Output": "Shipped."}], reference="Lost."),
        assert_passes(RUBRIC, messages=CHAT, reference="Shipped."),
    ]
    for result in results:
        assert (result.outcome, result.document.messages, result.document.reference) == ("pass", EXPECTED, "Shipped.")
    with pytest.raises(InputError, match="Give a text to score, or a conversation as messages="):
        steadyscore.score(RUBRIC)


@pytest.mark.parametrize(
    "fields",
    [
        {"content": [{"toolUse": {"toolUseId": "c1", "name": "get_order", "input": {"number": 7}}}]},
        {"content": "", "toolCalls": [CHAT_CALL]},
        {"content": "", "tools_called": [{"id": "c1", "name": "get_order", "input_parameters": {"number": 7}}]},
        {"content": "", "toolInvocations": [{"toolCallId": "c1", "toolName": "get_order", "args": {"number": 7}}]},
        {"content": "", "functionCall": CALL},
        {"content": "", "parts": [{"functionCall": CALL}]},
        {"content": TOOL_USE},
        {"content": json.dumps([TOOL_USE])},
    ],
)
def test_a_call_is_read_wherever_the_message_has_it(fields):
    document = build_document_from_row({"messages": [USER, {"role": "assistant"} | fields]}, 1)
    assert document.messages[1:] == (Message("assistant", calls=EXPECTED[2].calls),)


def test_bedrock_tool_result():
    result = {"role": "user", "content": [{"toolResult": {"toolUseId": "c1", "content": [{"text": "Shipped"}]}}]}
    document = build_document_from_row({"messages": [{"role": "assistant", "content": [TOOL_USE]}, result]}, 1)
    assert document.messages[1] == EXPECTED[3]


def test_an_unknown_tool_block_is_an_error():
    parts = [{"type": "text", "text": "Done."}, {"type": "tool-delete", "toolCallId": "c1"}]
    document = build_document_from_row({"messages": [USER, {"role": "assistant", "parts": parts}]}, 1)
    assert document.error == "A message has a part of the unknown type 'tool-delete', which may be a tool call."


def test_content_blocks_in_the_prompt_are_a_user_turn():
    document = build_document_from_row({"prompt": [{"type": "text", "text": "Sorry."}], "text": "No."}, 1)
    assert document.messages == (Message("user", "Sorry."), Message("assistant", "No."))


@pytest.mark.parametrize(("result_ids", "expected"), [("", [1, 1]), ("ab", [2])])
def test_consecutive_call_messages_are_parallel_only_if_their_results_follow(result_ids, expected):
    calls = [{"role": "assistant", "tool_calls": [CHAT_CALL | {"id": call_id}]} for call_id in "ab"]
    results = [{"role": "tool", "tool_call_id": call_id, "content": "Shipped"} for call_id in result_ids]
    document = build_document_from_row({"messages": [*calls, *results]}, 1)
    assert [len(message.calls) for message in document.messages if message.calls] == expected


@pytest.mark.parametrize("columns", [{"tool_calls": [CHAT_CALL]}, {"tools_called": ["get_order"]}])
def test_calls_in_a_column_join_the_conversation(columns):
    document = build_document_from_row({"messages": [USER, ANSWER]} | columns, 1)
    assert [[call.name for call in message.calls] for message in document.messages] == [[], ["get_order"], []]


def test_json_that_resembles_a_text_block_stays_the_reply():
    reply = '{"type": "text", "content": "Hello."}'
    assert build_document_from_row({"messages": [USER, {"role": "assistant", "content": reply}]}, 1).text == reply
