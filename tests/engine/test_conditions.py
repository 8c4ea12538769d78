"""`when` and `inapplicable`, from the judge's requests to each stored file and report."""

import json

import pytest
from loopback import Loopback, build_verdict
from support import ScriptedJudge, run_cli

import steadyscore
from steadyscore import Verdict

DAMAGE = "The customer reports a damaged item."
GREETS = {"id": "greets", "text": "Greets the customer."}
REPLACES = {"id": "replaces", "text": "Offers a replacement.", "when": DAMAGE, "gate": True}
STEPS = {"id": "steps", "check": {"numbered_items": {"min": 1}}, "when": "The reply has several steps."}
RUBRIC = {"criteria": [GREETS, REPLACES]}
CONDITION_ID = steadyscore.Criterion(**REPLACES).condition.id
HOLDS, DOES_NOT_HOLD = Verdict("holds"), Verdict("not_stated", explanation="It asks about a bill.")
UNSURE = Verdict("not_stated", contenders=("holds",))


def create_judge(condition, replaces="unfulfilled", **options):
    return ScriptedJudge({CONDITION_ID: condition, "replaces": replaces}, **options)


def score(judge, rubric=RUBRIC, text="Hello.", **options):
    return steadyscore.score(rubric, text, prompt="My bill is wrong.", judge=judge, **options)


def summarize_result(result):
    return result.outcome, result.low, result.high, result.criteria[-1].label, result.criteria[-1].contenders


@pytest.fixture
def use_judge(monkeypatch, tmp_path):
    """Write the rubric and a dataset to the working directory, and return a function that sets the CLI's judge."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rubric.json").write_text(json.dumps(RUBRIC))
    (tmp_path / "rows.jsonl").write_text(json.dumps({"id": "a", "text": "Hello.", "prompt": "My bill is wrong."}))

    def set_judge(judge):
        monkeypatch.setattr("steadyscore.engine.settings.make_judge", lambda *_, **__: judge)
        return judge

    return set_judge


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        (HOLDS, ("fail", 0, 0, "unfulfilled", ())),
        (DOES_NOT_HOLD, ("pass", 100, 100, "not_applicable", ())),
        (UNSURE, ("undecided", 0, 100, "not_applicable", ("unfulfilled",))),
        (Verdict("not_stated", remote=("holds",)), ("undecided", 0, 100, "not_applicable", ("unfulfilled",))),
        (Verdict("holds", contenders=("not_stated",)), ("undecided", 0, 100, "unfulfilled", ("not_applicable",))),
        (Verdict(error="it timed out"), ("undecided", 0, 100, "unfulfilled", ("not_applicable",))),
    ],
)
def test_condition_decides_whether_a_missed_gate_counts(condition, expected):
    result = score(create_judge(condition))
    assert (summarize_result(result), result.failure) == (expected, condition.error)


def test_chat_judge_may_find_a_condition_in_the_prompt_and_cite_nothing():
    with Loopback({CONDITION_ID: build_verdict("holds", ()), "replaces": "unfulfilled"}) as server:
        result = score(server.judge(), confirm="off")
    first, _ = server.requests
    assert (first.criterion(CONDITION_ID), "Prompt: My bill is wrong." in first.text) == (DAMAGE, True)
    assert result.reason == "Missed gate replaces."


def test_shared_condition_is_asked_once_and_its_inapplicable_criteria_are_not_asked():
    judge = create_judge(DOES_NOT_HOLD)
    score(judge, [GREETS, REPLACES, {"text": "Apologises.", "when": DAMAGE}])
    first = judge.requests[0]
    assert judge.asked == [[CONDITION_ID], ["greets"]]
    assert (first.kind, first.criteria[0].text, first.prompt) == ("condition", DAMAGE, "My bill is wrong.")
    assert first.scale.points == {"holds": 100, "not_stated": 0}


@pytest.mark.parametrize(
    ("settings", "text", "request_count", "expected"),
    [
        ({"pass_mark": 100, "if_none_applies": "pass"}, "1. Go.", 0, ("pass", "fully_fulfilled")),
        (
            {"rules": [{"share": 1, "at_least": "fully_fulfilled"}], "if_none_applies": "pass"},
            "1. Go.",
            0,
            ("pass", "fully_fulfilled"),
        ),
        ({"pass_mark": 100, "if_none_applies": "pass"}, "Go.", 1, ("pass", "not_applicable")),
        ({"pass_mark": 100}, "1. Go.", 1, ("undecided", "not_applicable")),
        ({"if_none_applies": "pass"}, "1. Go.", 1, ("pass", "not_applicable")),
    ],
)
def test_met_check_skips_its_condition_only_if_every_criterion_must_be_met(settings, text, request_count, expected):
    judge = ScriptedJudge(default=DOES_NOT_HOLD)
    result = score(judge, {"criteria": [STEPS]} | settings, text)
    assert (len(judge.requests), (result.outcome, result.criteria[0].label)) == (request_count, expected)


@pytest.mark.parametrize(
    ("first", "usual", "outcome"), [(DOES_NOT_HOLD, HOLDS, "fail"), (HOLDS, DOES_NOT_HOLD, "pass")]
)
def test_confirmation_corrects_one_wrong_draw_of_a_decisive_condition(first, usual, outcome):
    assert score(create_judge([first] + [usual] * 30, samples=True)).outcome == outcome


def test_condition_whose_votes_stay_split_leaves_the_outcome_undecided():
    result = score(create_judge([DOES_NOT_HOLD, HOLDS], samples=True))
    assert result.reason == "Settle gate replaces: the judge is unsure whether the condition holds."


def test_condition_that_cannot_change_the_outcome_is_not_confirmed():
    result = score(create_judge(HOLDS, "fully_fulfilled", samples=True))
    assert (result.outcome, result.criteria[1].condition.votes) == ("pass", {"holds": 1})


def test_only_the_unsure_condition_is_escalated():
    escalation_judge = create_judge(HOLDS, identity="escalation")
    result = score(create_judge(UNSURE), escalate=escalation_judge)
    assert (result.outcome, escalation_judge.asked) == ("fail", [[CONDITION_ID]])


@pytest.mark.parametrize(("answer", "outcome"), [("not applicable", "pass"), ("no", "fail")])
def test_answer_settles_the_condition_too(answer, outcome):
    judge = create_judge(UNSURE)
    assert (score(judge, answers={"replaces": answer}).outcome, judge.asked) == (outcome, [["greets"]])


def test_criterion_without_a_condition_cannot_be_answered_not_applicable():
    with pytest.raises(steadyscore.InputError, match="'not_applicable' for greets"):
        score(create_judge(HOLDS), answers={"greets": "not_applicable"})


CLAIMS = {
    "scale": {
        "no_claim": {"points": 0, "description": "No claim."},
        "wrong": {"points": 0, "description": "Wrong."},
        "right": {"points": 100, "description": "Right."},
    },
    "inapplicable": ["no_claim"],
    "if_none_applies": "pass",
    "pass_mark": 100,
    "criteria": [{"id": name, "text": name} for name in "abc"],
}


@pytest.mark.parametrize(
    ("script", "expected"),
    [({}, ("pass", 100)), ({"a": "right"}, ("pass", 100)), ({"a": "right", "b": "wrong"}, ("fail", 50))],
)
def test_inapplicable_label_needs_no_citation_and_is_kept(script, expected):
    result = score(ScriptedJudge(script, Verdict("no_claim")), CLAIMS)
    assert ((result.outcome, result.score), result.criteria[2].label) == (expected, "no_claim")


def test_inapplicable_label_that_replaces_a_miss_is_confirmed():
    judge = ScriptedJudge({"a": ["no_claim"] + ["wrong"] * 30}, "right", samples=True)
    assert score(judge, CLAIMS).outcome == "fail"


def test_answer_no_is_never_an_inapplicable_label():
    assert score(ScriptedJudge(default="right"), CLAIMS, answers={"a": "no"}).criteria[0].label == "wrong"


@pytest.mark.parametrize("condition", [HOLDS, DOES_NOT_HOLD, UNSURE, Verdict("not_stated", remote=("holds",))])
def test_saved_runs_and_baselines_restore_the_result_with_no_request(use_judge, condition):
    use_judge(create_judge(condition))
    (original,) = run_cli("score", "rubric.json", "rows.jsonl", "--json", "--no-cache", "-o", "run.jsonl").rows
    run_cli("check", "rubric.json", "rows.jsonl", "--baseline", "base.json", "--update", "--no-cache")
    judge = use_judge(create_judge(condition))
    assert [result.as_data() for result in steadyscore.load_run("run.jsonl")] == [original]
    assert run_cli("score", "rubric.json", "run.jsonl", "--json", "--no-cache").rows == [original]
    (replayed,) = run_cli("check", "rubric.json", "rows.jsonl", "--baseline", "base.json", "--json", "--no-cache").rows
    assert (replayed["outcome"], replayed["reason"], judge.requests) == (original["outcome"], original["reason"], [])


def test_rescoring_asks_only_for_a_condition_that_was_added(tmp_path):
    path = tmp_path / "run.jsonl"
    steadyscore.score_many(
        [GREETS, REPLACES | {"when": None}], ["Hello."], judge=create_judge(HOLDS), out=path, cache=False
    )
    judge = create_judge(DOES_NOT_HOLD)
    (result,) = steadyscore.score_many(RUBRIC, path, judge=judge, cache=False)
    assert (result.outcome, judge.asked) == ("pass", [[CONDITION_ID]])


def test_regression_names_the_criterion_that_began_to_apply(use_judge, tmp_path):
    use_judge(create_judge(DOES_NOT_HOLD))
    run_cli("check", "rubric.json", "rows.jsonl", "--baseline", "base.json", "--update")
    (tmp_path / "rows.jsonl").write_text(json.dumps({"id": "a", "text": "Hello.", "prompt": "It is broken."}))
    use_judge(create_judge(HOLDS))
    output = run_cli("check", "rubric.json", "rows.jsonl", "--baseline", "base.json")
    assert (output.status, "Gate replaces (was not applicable, now unfulfilled)" in output.out) == (1, True)


def test_dry_run_counts_the_condition_and_the_criteria(use_judge):
    judge = use_judge(create_judge(HOLDS))
    (estimate,) = run_cli("score", "rubric.json", "rows.jsonl", "--dry-run", "--json").rows
    assert (estimate["requests"], judge.requests) == (2, [])


def test_reports_say_why_a_criterion_does_not_apply(use_judge, tmp_path):
    use_judge(create_judge(DOES_NOT_HOLD))
    expected = f"Applies when: {DAMAGE} Judge: It asks about a bill."
    assert expected in " ".join(run_cli("score", "rubric.json", "rows.jsonl", "-o", "run.jsonl").out.split())
    run_cli("report", "run.jsonl", "-o", "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert (expected in page, '<span class="badge inapplicable">not applicable</span>' in page) == (True, True)


def test_stability_repeats_a_check_whose_condition_is_sampled():
    judge = ScriptedJudge(default=[HOLDS, DOES_NOT_HOLD], samples=True)
    rubric = {"criteria": [STEPS], "if_none_applies": "pass"}
    study = steadyscore.stability(rubric, "Go.", runs=4, judge=judge, confirm="off", edits=False)
    assert sorted(study.criteria[0].labels) == ["not_applicable"] * 2 + ["unfulfilled"] * 2
