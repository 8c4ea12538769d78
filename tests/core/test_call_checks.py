"""Code checks on the tool calls and the turns of a conversation."""

import re

import pytest
from conversations import CANCELLATION, build_call, build_message
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ScriptedJudge

from steadyscore import Check, InputError, score
from steadyscore.core.messages import Message, ToolCall


def run_check(check, messages=CANCELLATION, **criterion):
    return score([{"check": check, **criterion}], messages=messages, judge=ScriptedJudge()).criteria[0]


@pytest.mark.parametrize(
    ("check", "description", "explanation", "turns"),
    [
        ({"calls": ["get_order", "cancel_*"]}, "Calls get_order, then cancel_*.", "", [3, 7]),
        (
            {"calls": ["cancel_*", "get_order"]},
            "Calls cancel_*, then get_order.",
            "Does not call get_order after cancel_order in turn 7.",
            [3],
        ),
        (
            {"calls": {"name": "get_order", "arguments": {"order_id": "B2"}}},
            'Calls get_order with order_id "B2".',
            'Does not call get_order with order_id "B2".',
            [3],
        ),
        ({"never_calls": "delete_*"}, "Never calls delete_*.", "", []),
        ({"never_calls": ["cancel_*", "x"]}, "Never calls cancel_* or x.", "Calls cancel_order in turn 7.", [7]),
        ({"max_calls": 1}, "Makes at most 1 tool call.", "Makes 2 tool calls.", [7]),
        ({"max_calls": {"get_*": 1}}, "Makes at most 1 call of get_*.", "", []),
        ({"calls": "get_user", "before_each": "refund"}, "Calls get_user before each refund.", "", []),
        (
            {"calls": "get_user", "before_each": "cancel_*"},
            "Calls get_user before each cancel_*.",
            "Calls cancel_order in turn 7 without first calling get_user.",
            [7],
        ),
        ({"forbids": "sorry"}, 'Does not contain "sorry".', "", []),
        ({"words": {"max": 3}, "turn": "last"}, "The last turn has at most 3 words.", "", []),
        ({"words": {"max": 3}, "turn": "each"}, "Every turn has at most 3 words.", "Turn 5: has 8 words.", []),
        (
            {"words": {"max": 8}},
            "Has at most 8 words.",
            "Has 11 words. Its 2 turns were joined: set `turn` to check them apart.",
            [],
        ),
    ],
)
def test_check_describes_itself_and_cites_calls(check, description, explanation, turns):
    finding = run_check(check)
    assert (finding.text, finding.explanation) == (description, explanation)
    assert finding.label == ("unfulfilled" if explanation else "fully_fulfilled")
    assert [cited.turn for cited in finding.evidence] == turns


def test_of_selects_the_turns_of_a_text_check():
    assert run_check({"contains": "sorry"}, of="user").label == "fully_fulfilled"
    assert run_check({"contains": "sorry"}).label == "unfulfilled"


def test_same_arguments_requires_an_earlier_call_about_the_same_order():
    check = {"calls": "get_order", "before_each": "cancel_*", "same_arguments": ["order_id"]}
    assert run_check(check).label == "fully_fulfilled"
    finding = run_check(
        check, [*CANCELLATION, build_message("user", "And B2."), build_call("cancel_order", order_id="B2")]
    )
    assert (
        finding.explanation == "Calls cancel_order in turn 11 without first calling get_order with the same order_id."
    )
    assert run_check(check, [build_call("cancel_all")]).error == "cancel_all in turn 1 has no argument order_id"


def test_parallel_call_does_not_come_before_another():
    messages = [Message("assistant", calls=(ToolCall("get_order"), ToolCall("cancel_order")))]
    assert Check(calls="get_order", before_each="cancel_*").run("", messages).holds is False


@pytest.mark.parametrize(
    ("expected", "holds"),
    [
        ({"count": 1.0, "to": {"city": "Oslo"}}, True),
        ({"items": [{"id": 7}]}, True),
        ({"count": True}, False),
        ({"count": "1"}, False),
        ({"items": []}, False),
        ({"note": None}, False),
    ],
)
def test_arguments_match_by_value_and_type(expected, holds):
    call = ToolCall("ship", {"count": 1, "to": {"city": "Oslo", "zip": "0150"}, "items": [{"id": 7, "size": "M"}]})
    check = Check(calls={"name": "ship", "arguments": expected})
    assert check.run("", [Message("assistant", calls=(call,))]).holds is holds


def test_unparsed_arguments_leave_a_prohibition_unknown():
    messages = [Message("assistant", calls=(ToolCall("refund", '{"amount": 5'),))]
    checked = Check(never_calls={"name": "refund", "arguments": {"amount": 5}}).run("", messages)
    assert (checked.holds, checked.detail) == (None, "the arguments of refund in turn 1 are not a JSON object")


@pytest.mark.parametrize(
    "criterion",
    [
        {"check": {"never_calls": "x"}},
        {"check": {"calls": "x"}},
        {"text": "Thanks the assistant.", "of": "user"},
        {"text": "Asks first.", "before_each": "x"},
    ],
)
def test_document_without_messages_is_undecided(criterion):
    result = score([{"id": "c", **criterion}], "Hello.", judge=ScriptedJudge())
    assert result.outcome == "undecided"
    assert result.reason == "Settle c: this needs a conversation, and the document has no `messages`."


def test_conversation_with_calls_and_no_text_is_scored():
    messages = [build_message("user", "Where is A1?"), build_call("get_order")]
    assert score([{"check": {"calls": "get_order"}}], messages=messages, judge=ScriptedJudge()).outcome == "pass"


@pytest.mark.parametrize(
    ("criterion", "message"),
    [
        ({"check": {"before_each": "x"}}, "`before_each` requires `calls`"),
        ({"check": {"calls": "x", "same_arguments": ["id"]}}, "`same_arguments` requires `before_each`"),
        ({"check": {"calls": "x", "turn": "last"}}, "this check is only about tool calls"),
        ({"check": {"calls": "x"}, "before_each": "y"}, "`before_each` goes inside `check`"),
        ({"check": {"max_calls": -1}}, "max_calls"),
    ],
)
def test_invalid_options_are_refused(criterion, message):
    with pytest.raises(InputError, match=re.escape(message)):
        score([criterion], messages=CANCELLATION, judge=ScriptedJudge())


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text("abc", max_size=8), st.text("abc", min_size=1, max_size=3))
def test_call_checks_agree_with_regular_expressions(called, expected):
    messages = [Message("user"), *(Message("assistant", calls=(ToolCall(name),)) for name in called)]
    pattern = ".*".join(expected)
    has_precedence = all(re.search(pattern, called[:index]) for index, name in enumerate(called) if name == "c")
    assert Check(calls=list(expected)).run("", messages).holds is bool(re.search(pattern, called))
    assert Check(calls=list(expected), before_each="c").run("", messages).holds is has_precedence
    assert Check(never_calls=list(expected)).run("", messages).holds is set(called).isdisjoint(expected)
    assert Check(max_calls={"[ab]": 3}).run("", messages).holds is (len(called.replace("c", "")) <= 3)
