import asyncio
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from loopback import Loopback, build_chat_reply, build_error_reply, build_verdict
from support import ScriptedJudge, run_cli

import steadyscore
from steadyscore import Verdict
from steadyscore.engine.concurrency import map_ordered
from steadyscore.storage.cache import get_cache_path

TEXT = "We are sorry. You will get a refund of forty pounds."
CRITERIA = [{"id": "sorry", "text": "Apologises."}, {"id": "refund", "text": "Offers a refund."}]


def score(judge, rubric=CRITERIA, text=TEXT, **options):
    return steadyscore.score(rubric, text, judge=judge, **{"confirm": "off"} | options)


def test_code_prints_the_quotes_that_the_judge_cites():
    result = score(ScriptedJudge({"refund": Verdict("Mostly_Fulfilled", (2, 2), "It does.")}))
    assert (result.outcome, result.score) == ("pass", 87.5)
    assert result.criteria[1].evidence == (steadyscore.Evidence(2, "You will get a refund of forty pounds."),)


@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        (None, "the judge gave no verdict"),
        (Verdict("Yes, it does.", (1,)), "the judge gave the unknown label 'Yes, it does.'"),
        (Verdict("fully_fulfilled"), "the judge said fully_fulfilled and cited no passage"),
        (Verdict("fully_fulfilled", (3,)), "the judge cited passage 3, which does not exist"),
        (Verdict("fully_fulfilled", (0,)), "the judge cited passage 0, which does not exist"),
        (Verdict("fully_fulfilled", (True,)), "the judge cited passage True, which does not exist"),
    ],
)
def test_invalid_verdict_is_asked_for_again_and_then_left_unknown(answer, problem):
    judge = ScriptedJudge({"refund": answer}, samples=True)
    result = score(judge)
    assert judge.asked == [["sorry", "refund"], ["refund"], ["refund"]]
    assert (result.outcome, result.score, result.low, result.high) == ("undecided", None, 50, 100)
    assert (result.criteria[1].label, result.criteria[1].error) == (None, problem)


def test_exception_in_a_users_judge_leaves_the_document_undecided():
    result = score(ScriptedJudge(lambda request, question: 1 / 0))
    assert result.reason == "Settle refund, sorry: the judge raised ZeroDivisionError: division by zero."


def test_code_checks_and_empty_texts_need_no_judge():
    judge = ScriptedJudge()
    assert score(judge, [{"check": {"contains": ["refund"]}}]).score == 100
    assert (score(judge, text=" \n").outcome, judge.requests) == ("fail", [])


def test_prompt_and_context_are_background_and_not_passages():
    judge = ScriptedJudge()
    score(judge, prompt="Where is my order?", context="It was lost.")
    assert judge.requests[0].background == "Prompt: Where is my order?\n\nContext: It was lost."
    assert [passage.text for passage in judge.requests[0].passages] == ["We are sorry.", TEXT[14:]]


def test_remote_labels_affect_gates_only():
    judge = ScriptedJudge(default=Verdict("fully_fulfilled", (1,), remote=("unfulfilled",)))
    assert score(judge).outcome == "pass"
    assert score(judge, [CRITERIA[0] | {"gate": True}]).outcome == "undecided"


def test_persons_answer_settles_a_criterion_without_the_judge():
    judge = ScriptedJudge(default="not_stated")
    result = score(judge, answers={"refund": {"answer": "yes", "note": "Checked."}, "sorry": "mostly fulfilled"})
    assert (result.score, judge.requests) == (87.5, [])
    assert (result.criteria[1].decided_by, result.criteria[1].explanation) == ("person", "Checked.")


def test_weights_and_gates_repeat_no_call_and_an_edited_criterion_is_asked_alone():
    judge = ScriptedJudge({"refund": "partially_fulfilled"})
    assert score(judge).score == 75
    assert score(judge, [CRITERIA[1] | {"weight": 3, "id": "renamed"}, CRITERIA[0] | {"gate": True}]).score == 62.5
    score(judge, [CRITERIA[0], {"id": "refund", "text": "Offers a full refund."}])
    assert judge.asked == [["sorry", "refund"], ["refund"]]


def test_all_that_affects_a_verdict_is_in_its_key():
    scale = {"no": {"points": 0, "description": "No."}, "fully_fulfilled": {"points": 100, "description": "Yes."}}
    reworded = scale | {"no": {"points": 0, "description": "Not at all."}}
    judge = ScriptedJudge()
    for rubric in (CRITERIA, {"criteria": CRITERIA, "scale": scale}, {"criteria": CRITERIA, "scale": reworded}):
        score(judge, rubric)
    score(judge, text=TEXT + " Bye.")
    score(judge, prompt="Why?")
    score(judge, cache=False)
    judge.identity = "another"
    score(judge)
    assert len(judge.requests) == 7


def test_failures_are_never_cached():
    judge = ScriptedJudge({"refund": [Verdict(error="it broke"), "fully_fulfilled"]})
    assert [score(judge).outcome, score(judge).outcome] == ["undecided", "pass"]
    assert judge.asked == [["sorry", "refund"], ["refund"]]


def test_cached_result_equals_the_first_and_costs_nothing():
    with Loopback({"refund": build_verdict("mostly_fulfilled", [2], "Café ☕")}) as server:
        first, second = score(server.judge()), score(server.judge())
    assert first == second
    assert (first.usage.requests, second.usage.requests) == (1, 0)
    assert (second.replayed.input_tokens, second.models) == (first.usage.input_tokens, ("loopback",))


def test_cache_is_private_and_holds_no_document(monkeypatch, tmp_path):
    monkeypatch.setenv("STEADYSCORE_CACHE_DIR", str(tmp_path / "new"))
    score(ScriptedJudge())
    assert b"forty" not in get_cache_path().read_bytes()
    if os.name == "posix":
        assert [path.stat().st_mode & 0o777 for path in (get_cache_path().parent, get_cache_path())] == [0o700, 0o600]


def test_cache_command_counts_and_clears_verdicts():
    judge = ScriptedJudge()
    score(judge)
    assert run_cli("cache", "info", "--json").rows[0]["verdicts"] == 2
    assert run_cli("cache", "clear").status == 0
    assert list(get_cache_path().parent.iterdir()) == []
    score(judge)
    assert len(judge.requests) == 2


def test_damaged_or_newer_cache_is_named():
    get_cache_path().write_bytes(b"not a database" * 100)
    with pytest.raises(steadyscore.InputError, match="Run `steadyscore cache clear`"):
        score(ScriptedJudge())
    run_cli("cache", "clear")
    sqlite3.connect(get_cache_path()).execute("PRAGMA user_version = 2").connection.close()
    with pytest.raises(steadyscore.InputError, match="written by a newer steadyscore"):
        score(ScriptedJudge())


def test_cache_of_format_version_1_still_hits():
    with sqlite3.connect(get_cache_path()) as database:
        database.executescript((Path(__file__).parents[1] / "samples/cache-1.sql").read_text())
    database.close()
    judge = ScriptedJudge()
    assert (score(judge).score, judge.requests) == (75, [])


def test_busy_server_is_asked_again_and_the_delay_is_logged(caplog):
    with Loopback() as server:
        server.script(build_error_reply(429, retry_after=0), build_error_reply(503, retry_after=0))
        assert score(server.judge()).score == 100
    assert [message[:25] for message in caplog.messages] == ["Waiting 0 s to ask again:"] * 2


def test_only_what_is_missing_from_a_reply_is_asked_again():
    with Loopback() as server:
        server.script(build_chat_reply({"sorry": build_verdict("unfulfilled")}))
        assert score(server.judge()).score == 50
    assert [request.ids for request in server.requests] == [["sorry", "refund"], ["refund"]]


def test_only_criteria_that_leave_a_document_undecided_are_escalated():
    rubric = [CRITERIA[0] | {"gate": True}, CRITERIA[1], {"check": {"contains": ["sorry"]}, "weight": 8}]
    unsure = ScriptedJudge(default=Verdict("fully_fulfilled", (1,), contenders=("unfulfilled",)), identity="cheap")
    escalation_judge = ScriptedJudge(identity="strong")
    result = score(unsure, rubric, escalate=escalation_judge)
    assert (result.outcome, escalation_judge.asked) == ("pass", [["sorry"]])
    assert [finding.decided_by for finding in result.criteria] == ["strong", "cheap", "code"]
    score(ScriptedJudge(), rubric, escalate=escalation_judge)
    assert len(escalation_judge.requests) == 1


def test_pinned_hosted_judge_needs_consent(monkeypatch):
    rubric = {"criteria": CRITERIA, "judge": {"name": "openai-compatible:pinned"}}
    with Loopback() as server:
        with pytest.raises(steadyscore.InputError, match="allow_judge='openai-compatible:pinned'"):
            score(None, rubric, base_url=server.url, allow_judge="openai-compatible:other")
        assert server.requests == []
        score(None, rubric, base_url=server.url, allow_judge="openai-compatible:pinned", cache=False)
        monkeypatch.setenv("STEADYSCORE_ALLOW_JUDGE", "openai-compatible:pinned")
        score(None, rubric, base_url=server.url, cache=False)
    assert [request.body["model"] for request in server.requests] == ["pinned", "pinned"]


def test_blocking_call_works_inside_a_running_loop():
    async def score_in_loop():
        return score(ScriptedJudge()).score, (await steadyscore.ascore(CRITERIA, TEXT, judge=ScriptedJudge())).score

    assert asyncio.run(score_in_loop()) == (100, 100)


def test_results_come_in_order_and_work_is_bounded():
    running = max_running = 0

    async def process_item(number):
        nonlocal running, max_running
        running += 1
        max_running = max(max_running, running)
        await asyncio.sleep(0.001 * (number % 3))
        running -= 1
        return number

    async def collect_results():
        return [number async for number in map_ordered(process_item, range(40), concurrency=4)]

    assert (asyncio.run(collect_results()), max_running) == (list(range(40)), 4)


def test_importing_opens_no_socket_and_writes_no_file(tmp_path):
    program = """
import sys
def audit(event, arguments):
    writes = event == "open" and isinstance(arguments[1], str) and set(arguments[1]) & set("wax+")
    assert not writes and not event.startswith(("socket.", "sqlite3.", "os.mkdir")), (event, arguments)
sys.addaudithook(audit)
from steadyscore import *
print(score.__name__, *{"numpy", "onnxruntime", "pydantic_ai", "openai"} & set(sys.modules))
"""
    output = subprocess.run([sys.executable, "-B", "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert (output.stdout, output.stderr) == ("score\n", "")


@pytest.mark.parametrize(
    "record",
    [
        '{"label":',
        b"\xff\xfe\xfd",
        "[]",
        "{}",
        '{"label":"great","evidence":[1]}',
        '{"label":"unfulfilled","evidence":[9]}',
        '{"label":"unfulfilled","colour":"red"}',
        '{"label":"unfulfilled","usage":["one"]}',
    ],
)
def test_damaged_cache_entry_is_a_miss_and_is_replaced(record):
    score(ScriptedJudge())
    with closing(sqlite3.connect(get_cache_path())) as database, database:
        database.execute("UPDATE verdicts SET record = CAST(? AS TEXT)", (record,))
    judge = ScriptedJudge()
    assert [score(judge).score for _ in range(2)] == [100, 100]
    assert judge.asked == [["sorry", "refund"]]


def test_two_models_in_one_run_are_reported_once(caplog):
    def answer(request, question):
        return Verdict("fully_fulfilled", (1,), model=request.passages[0].text)

    steadyscore.score_many(CRITERIA, ["m1", "m1"], judge=ScriptedJudge(answer))
    assert caplog.messages == []
    steadyscore.score_many(CRITERIA, ["m1", "m2", "m2"], judge=ScriptedJudge(answer))
    assert caplog.messages == [
        "warning: the verdicts of scripted come from different models (m1, m2), so scores are not comparable."
    ]
