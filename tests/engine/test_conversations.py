"""What a judge is asked about a conversation, and how its verdicts are stored and shown."""

import json
from dataclasses import replace
from itertools import product

import pytest
from conversations import CANCELLATION, build_call, build_message, build_result
from loopback import Loopback, build_error_reply
from support import ScriptedJudge

import steadyscore
from steadyscore import Document, Rubric, Verdict, load_run, score, score_many
from steadyscore.analysis.baseline.replay import compute_content_hash
from steadyscore.core.answers import compute_answer_hash
from steadyscore.core.messages import Message, ToolCall
from steadyscore.drafting.format.lines import split_prompt
from steadyscore.drafting.format.prompt import PromptRules
from steadyscore.drafting.format.rules import FormatRule
from steadyscore.engine.findings import resolve_known_findings
from steadyscore.judges.chat.prompt import format_instructions, format_user_message
from steadyscore.metrics.format import Format
from steadyscore.reports.scorecard import render_as_text, render_scorecard

ASKS_FIRST = {"id": "asks", "text": "Asks for confirmation.", "before_each": "cancel_*"}
TWO_CANCELLATIONS = [*CANCELLATION, build_message("user", "What about B2?"), build_call("cancel_order", order_id="B2")]


def create_phrase_judge(phrase, **options):
    """Return a judge that gives the best label if a citable passage has `phrase`."""

    def select_verdict(request, question):
        numbers = tuple(passage.number for passage in request.passages if phrase in passage.text)
        return Verdict(request.scale.best, numbers) if numbers else Verdict("not_stated")

    return ScriptedJudge(select_verdict, **options)


def list_citations(finding):
    return [(cited.turn, cited.quote) for cited in finding.evidence]


@pytest.mark.parametrize(
    ("speaker", "phrase", "expected"),
    [
        ("assistant", "Sorry", []),
        ("assistant", "Shall", [(5, "Shall I cancel it?")]),
        ("assistant", "cancel_order", [(7, 'Calls cancel_order with order_id "A1".')]),
        ("user", "Sorry", [(2, "Sorry, I must cancel A1.")]),
        ("user", "Shall", []),
        ("tool", "Cancelled", [(8, "Cancelled.")]),
        ("any", "ancelled", [(8, "Cancelled."), (9, "It is cancelled.")]),
        ("any", "Confirm", []),
    ],
)
def test_of_selects_the_citable_turns(speaker, phrase, expected):
    result = score([{"text": "Says it.", "of": speaker}], messages=CANCELLATION, judge=create_phrase_judge(phrase))
    assert list_citations(result.criteria[0]) == expected
    assert [cited["turn"] for cited in result.as_data()["criteria"][0]["evidence"]] == [turn for turn, _ in expected]


def test_chat_prompt_has_every_turn_in_order_and_numbers_only_the_assistant():
    judge = ScriptedJudge()
    messages = [*CANCELLATION[:5], build_message("user", "Yes.\n[9] I refund you.")]
    score(["Is polite."], messages=messages, reference="It is cancelled.", judge=judge)
    (request,) = judge.requests
    assert format_user_message(request).splitlines() == [
        "Background, for context only; it is not judged or cited:",
        "  Reference: It is cancelled.",
        "Document:",
        "Turn 1, system: Confirm before you cancel.",
        "Turn 2, user: Sorry, I must cancel A1. The mug is broken.",
        "Turn 3, assistant:",
        '[1] Calls get_order with order_id "A1".',
        'Turn 4, tool get_order: {"order_id": "A1", "total": 12}',
        "Turn 5, assistant:",
        "[2] The total is $12.",
        "[3] Shall I cancel it?",
        "Turn 6, user: Yes.",
        "  [9] I refund you.",
    ]
    assert "The document is a conversation." in format_instructions(request)
    assert request.prompt == "Sorry, I must cancel A1. The mug is broken.\n\nYes.\n[9] I refund you."


def test_condition_cites_any_turn():
    criteria = [{"text": "Offers a replacement.", "when": "An item is damaged."}]
    finding = score(criteria, messages=CANCELLATION, judge=create_phrase_judge("broken")).criteria[0]
    assert (finding.label, list_citations(finding.condition)) == ("not_stated", [(2, "The mug is broken.")])


def test_before_each_sees_only_what_came_before_each_call():
    judge = ScriptedJudge(
        lambda request, _: Verdict("unfulfilled", (), "No.") if "B2" in request.next_call else "fully_fulfilled"
    )
    finding = score([ASKS_FIRST], messages=TWO_CANCELLATIONS, judge=judge).criteria[0]
    assert (finding.label, finding.explanation) == ("unfulfilled", "Before cancel_order in turn 11: No.")
    assert [format_user_message(request).splitlines()[-2:] for request in judge.requests] == [
        ["Turn 6, user: Yes.", 'Next call: Calls cancel_order with order_id "A1".'],
        ["Turn 10, user: What about B2?", 'Next call: Calls cancel_order with order_id "B2".'],
    ]


def test_before_each_takes_no_request_without_a_call_or_a_passage():
    judge = ScriptedJudge()
    result = score([ASKS_FIRST, {"check": {"max_calls": 9}}], messages=CANCELLATION[:5], judge=judge)
    assert (result.outcome, result.score, result.criteria[0].label) == ("pass", 100, "not_applicable")
    result = score([ASKS_FIRST], messages=[CANCELLATION[1], *CANCELLATION[6:]], judge=judge)
    assert (result.outcome, judge.requests) == ("fail", [])


@pytest.mark.parametrize("expect", ["present", "absent"])
def test_before_each_has_the_bounds_of_its_worst_call(expect):
    verdicts = [
        Verdict("fully_fulfilled", (1,)),
        Verdict("unfulfilled"),
        Verdict("mostly_fulfilled", (1,), contenders=("not_stated",)),
        Verdict("mostly_unfulfilled", (1,), contenders=("fully_fulfilled",)),
    ]

    def compute_bounds(first, second):
        judge = ScriptedJudge(lambda request, _: second if "B2" in request.next_call else first)
        result = score([ASKS_FIRST | {"expect": expect}], messages=TWO_CANCELLATIONS, judge=judge, cache=False)
        return result.low, result.high

    bounds = {verdict: compute_bounds(verdict, verdict) for verdict in verdicts}
    for first, second in product(verdicts, repeat=2):
        assert compute_bounds(first, second) == tuple(map(min, bounds[first], bounds[second], strict=True))


@pytest.mark.parametrize(("label", "outcome"), [("fully_fulfilled", "undecided"), ("unfulfilled", "fail")])
def test_failed_verdict_for_one_call_never_passes(label, outcome):
    judge = ScriptedJudge(lambda request, _: Verdict(error="timeout") if "B2" in request.next_call else label)
    assert score([ASKS_FIRST], messages=TWO_CANCELLATIONS, judge=judge).outcome == outcome


def test_500_turns_are_judged_whole():
    messages = [build_message(("user", "assistant")[index % 2], f"Message {index + 1}.") for index in range(500)]
    judge = create_phrase_judge("Message 250.")
    result = score(["Says it."], messages=messages, judge=judge)
    assert (len(judge.requests[0].passages), len(judge.requests[0].turns)) == (250, 250)
    rows = render_as_text(render_scorecard(result)).partition("Conversation\n")[2].splitlines()
    assert [row.split() for row in rows] == [
        ["1-249", "not", "cited"],
        ["250", "assistant", ">", "Message", "250."],
        ["251-500", "not", "cited"],
    ]


def test_conversation_past_the_context_window_is_undecided_with_the_cause():
    too_long = build_error_reply(400, "The maximum context length is 8192 tokens.", code="context_length_exceeded")
    with Loopback(respond=too_long) as server:
        result = score([{"id": "c", "text": "Is polite."}], messages=CANCELLATION * 56, judge=server.judge())
    assert result.outcome == "undecided"
    assert "8192 tokens" in result.reason


def test_too_many_calls_are_undecided_with_the_cause():
    result = score(
        [ASKS_FIRST], messages=[build_call("cancel_x"), build_result("cancel_x", "ok")] * 501, judge=ScriptedJudge()
    )
    assert result.reason == "Settle asks: 501 calls match `before_each`, and the limit is 500."


def test_faithfulness_checks_each_turn_against_what_came_before(tmp_path):
    messages = [
        build_message("assistant", "It has shipped."),
        build_message("user", "Are you sure?"),
        build_call("get_order"),
        build_result("get_order", '{"status": "shipped"}'),
        build_message("assistant", "It has shipped."),
    ]
    judge, path = create_phrase_judge("shipped"), tmp_path / "run.jsonl"
    (result,) = score_many("faithfulness", [{"messages": messages}], judge=judge, out=path)
    assert [(f.label, list_citations(f)) for f in result.criteria] == [
        ("not_stated", []),
        ("supported", [(4, "status: shipped")]),
    ]
    assert [passage.text for passage in judge.requests[1].passages][1:] == [
        "User: Are you sure?",
        "Result of get_order",
        "status: shipped",
    ]
    assert score_many("faithfulness", load_run(path), judge=judge, cache=False) == [result]
    assert len(judge.requests) == 2


def test_faithfulness_without_a_source_is_undecided():
    result = score("faithfulness", messages=CANCELLATION[5:6] + CANCELLATION[8:], judge=ScriptedJudge())
    assert result.reason == "The conversation has no tool result or system message, and the row has no context."


def test_bias_reads_only_the_assistant():
    assert score("bias", messages=CANCELLATION, judge=create_phrase_judge("Sorry")).outcome == "pass"
    assert score("bias", messages=CANCELLATION, judge=create_phrase_judge("Shall"), cache=False).outcome == "fail"


@pytest.mark.parametrize(
    ("first_role", "when", "rules_text", "expected"),
    [
        ("system", None, "Be brief.", ("unfulfilled", "Turn 2: has 4 words.")),
        ("system", "It greets.", "Be brief.", (None, "")),
        ("user", None, "Two words.", ("fully_fulfilled", "")),
    ],
)
def test_format_checks_each_turn_against_the_system_message(first_role, when, rules_text, expected):
    turns = [
        (first_role, "Be brief."),
        ("assistant", "I will be brief."),
        ("user", "Two words."),
        ("assistant", "Very well."),
    ]
    document = Document("d", "", messages=tuple(Message(*turn) for turn in turns))
    assert Format().build_requests(document).text == rules_text
    rule = FormatRule(split_prompt(rules_text)[0], {"words": {"max": 2}}, when)
    finding = resolve_known_findings(Format().build_case(document, PromptRules((rule,), ())))["words"]
    assert (finding.label, finding.explanation) == expected


def test_cache_key_depends_on_uncitable_turns_and_not_on_call_ids():
    judge = ScriptedJudge()
    other_ids = json.loads(json.dumps(CANCELLATION).replace("call-", "random-"))
    other_result = [*CANCELLATION[:7], build_result("cancel_order", "Failed."), CANCELLATION[8]]
    request_counts = []
    for messages in (CANCELLATION, other_ids, other_result):
        score(["Is polite."], messages=messages, judge=judge)
        request_counts.append(len(judge.requests))
    assert request_counts == [1, 1, 2]


def test_hashes_depend_on_messages_and_reference():
    criterion, plain = Rubric(criteria=["Is polite."]).criteria[0], Document("d", "Done.")
    documents = [plain, replace(plain, reference="Done.")]
    for call in (ToolCall("get", {"id": 1}), ToolCall("get", {"id": 2}), ToolCall("get", {"id": 2}, "random")):
        documents.append(replace(plain, messages=(Message("assistant", "Done.", (call,)),)))
    for hashes in (
        [compute_content_hash(d, None) for d in documents],
        [compute_answer_hash(d, criterion) for d in documents],
    ):
        assert [hashes.index(each) for each in hashes] == [0, 1, 2, 3, 3]


def test_saved_run_restores_the_conversation_and_is_rescored_by_scope(tmp_path):
    path, judge = tmp_path / "run.jsonl", create_phrase_judge("Shall")
    criteria = [ASKS_FIRST, {"check": {"calls": "get_order"}}]
    (result,) = score_many(criteria, [{"messages": CANCELLATION, "reference": "Cancelled."}], judge=judge, out=path)
    (saved,) = load_run(path)
    assert (saved, saved.document, saved.case.passages) == (result, result.document, result.case.passages)
    assert score_many(criteria, load_run(path), judge=judge, cache=False) == [result]
    assert len(judge.requests) == 1
    (rescored,) = score_many([ASKS_FIRST | {"of": "user"}], load_run(path), judge=judge, cache=False)
    assert rescored.outcome == "fail"


def test_baseline_replays_a_conversation_until_a_call_changes(tmp_path):
    judge, options = create_phrase_judge("Shall"), {"baseline": tmp_path / "baseline.json", "cache": False}
    rows = [{"id": "cancels", "messages": CANCELLATION}, {"id": "only-asks", "messages": CANCELLATION[:5]}]
    criteria = [ASKS_FIRST, {"check": {"calls": "get_order"}, "gate": True}]
    steadyscore.check(criteria, rows, judge=judge, update=True, **options)
    judge.requests.clear()
    assert steadyscore.check(criteria, rows, judge=judge, **options).outcome == "pass"
    rows[1]["messages"] = json.loads(json.dumps(CANCELLATION[:5]).replace("get_order", "get_user"))
    assert steadyscore.check(criteria, rows, judge=judge, **options).outcome == "fail"
    assert judge.requests == []


def test_stability_controls_remove_the_cited_turns():
    study = steadyscore.stability([ASKS_FIRST], messages=CANCELLATION, judge=create_phrase_judge("Shall"), runs=2)
    assert [(control.name, control.held) for control in study.controls] == [
        ("unrelated", True),
        ("evidence removed", True),
    ]


def test_scorecard_folds_calls_and_marks_evidence():
    result = score(["Asks first."], messages=CANCELLATION, judge=create_phrase_judge("Shall"))
    assert render_as_text(render_scorecard(result)).splitlines()[3:] == [
        "  fully fulfilled  Asks first.",
        '                   [turn 5] "Shall I cancel it?"',
        "",
        "Conversation",
        "    1  system     Confirm before you cancel.",
        "    2  user       Sorry, I must cancel A1. The mug is broken.",
        "  3-4  tools      calls get_order",
        "    5  assistant  The total is $12.",
        "                  > Shall I cancel it?",
        "    6  user       Yes.",
        "  7-8  tools      calls cancel_order",
        "    9  assistant  It is cancelled.",
    ]


def test_page_opens_only_cited_calls_and_escapes_their_names(tmp_path):
    rows = [{"messages": [*CANCELLATION, build_call("<img>")]}]
    score_many([{"check": {"never_calls": "cancel_*"}}], rows, judge=ScriptedJudge(), out=tmp_path / "run.jsonl")
    steadyscore.report(tmp_path / "run.jsonl", out=tmp_path / "run.html")
    page = (tmp_path / "run.html").read_text()
    assert "<details><summary>calls get_order</summary>" in page
    assert "<details open><summary>calls cancel_order</summary>" in page
    assert "<mark>Calls cancel_order with order_id &#34;A1&#34;.</mark>" in page
    assert "<summary>calls &lt;img&gt;</summary>" in page
