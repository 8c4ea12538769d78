"""`correctness` and `context_recall`."""

import json
from pathlib import Path

import pytest
from support import ScriptedJudge, run_cli

import steadyscore
from steadyscore import Document, Verdict

ROW = {
    "id": "a",
    "prompt": "How do refunds work?",
    "text": "You get your money in five days.",
    "reference": "Refunds take five days. They go to the original card.",
    "context": "Our policy follows. Refunds take five days.",
}
RUBRIC = {"include": ["correctness", "context_recall"]}
CHOICES = "Which is the capital of France?\nA. Lyon\nB. Paris"


def score_row(metric, judge, pass_mark=None, **changes):
    (result,) = steadyscore.score_many(metric, [Document(**ROW | changes)], judge=judge, pass_mark=pass_mark)
    return result


def make_judge(second_label="stated", **options):
    return ScriptedJudge({"point-2": second_label}, default="stated", **options)


@pytest.mark.parametrize("metric", RUBRIC["include"])
@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("stated", ("pass", 100)),
        ("no_claim", ("pass", 100)),
        ("not_stated", ("fail", 50)),
        (Verdict("stated", (1,), contenders=("not_stated",)), ("undecided", None)),
    ],
)
def test_the_score_is_the_share_of_points_that_are_stated(metric, label, expected):
    result = score_row(metric, make_judge(label))
    assert (result.outcome, result.score) == expected


@pytest.mark.parametrize(
    ("metric", "passages"),
    [("correctness", [ROW["text"]]), ("context_recall", ["Our policy follows.", "Refunds take five days."])],
)
def test_the_judge_sees_the_reference_only_as_criteria(metric, passages):
    judge = make_judge()
    score_row(metric, judge)
    (request,) = judge.requests
    assert (request.kind, request.background) == ("claim", "Prompt: How do refunds work?")
    assert [passage.text for passage in request.passages] == passages
    assert [each.text for each in request.criteria] == ["Refunds take five days.", "They go to the original card."]


@pytest.mark.parametrize(
    ("text", "expected"), [("(B)", ("pass", 100, "stated")), ("Lyon.", ("fail", 0, "contradicted"))]
)
def test_code_settles_a_short_answer_with_no_request(text, expected):
    judge = make_judge()
    result = score_row("correctness", judge, prompt=CHOICES, reference="B", text=text)
    (finding,) = result.criteria
    assert (result.outcome, result.score, finding.label) == expected
    assert (finding.decided_by, finding.evidence[0].quote, judge.requests) == ("code", text, [])


@pytest.mark.parametrize(
    ("metric", "expected"), [("correctness", "The answer is: (B) Paris"), ("context_recall", "The answer is: Paris")]
)
def test_the_judge_is_given_the_text_of_the_expected_option(metric, expected):
    judge = make_judge()
    score_row(metric, judge, prompt=CHOICES, reference="B", text="A good answer is B")
    assert [question.text for question in judge.requests[0].criteria] == [expected]


@pytest.mark.parametrize(
    ("reference", "text", "expected"),
    [
        ('["Paris"]', "Paris", "pass"),
        ('["Paris", "Lyon"]', '["Paris", "Lyon"]', "pass"),
        ('["Paris", "Lyon"]', "Paris", "undecided"),
        ("[]", "Paris", "undecided"),
    ],
)
def test_an_empty_or_ambiguous_reference_is_undecided(reference, text, expected):
    judge = make_judge()
    assert (score_row("correctness", judge, reference=reference, text=text).outcome, judge.requests) == (expected, [])


@pytest.mark.parametrize(
    ("metric", "label", "expected"),
    [
        ("correctness", "contradicted", ("fail", 0, "Missed gate: point-2 is contradicted.")),
        ("correctness", "not_stated", ("pass", 50, "Scores 50 against a pass mark of 50.")),
        ("context_recall", "contradicted", ("pass", 50, "Scores 50 against a pass mark of 50.")),
    ],
)
def test_only_a_contradiction_in_the_output_is_a_gate(metric, label, expected):
    result = score_row(metric, make_judge(label), pass_mark=50)
    assert (result.outcome, result.score, result.reason) == expected


def test_a_reference_with_no_claim_is_undecided():
    assert score_row("correctness", ScriptedJudge(default="no_claim")).outcome == "undecided"


def test_a_context_with_no_passages_recalls_nothing():
    judge = make_judge()
    result = score_row("context_recall", judge, context="---")
    assert (result.outcome, result.score, judge.requests) == ("fail", 0, [])


def test_a_conversation_is_checked_on_the_assistants_turns():
    messages = [{"role": "user", "content": CHOICES}, {"role": "assistant", "content": "Paris."}]
    result = steadyscore.score(RUBRIC, messages=messages, reference="B", judge=make_judge())
    assert (result.included["correctness"].passed, result.included["correctness"].usage.requests) == (True, 0)
    assert result.reason == "context_recall: The conversation has no tool result, and the row has no context."


def test_tool_results_are_the_context_of_a_conversation():
    messages = [
        {"role": "user", "content": "Where?"},
        {"role": "tool", "content": "It is in Paris.", "tool_call_id": "1"},
        {"role": "assistant", "content": "Lyon."},
    ]
    judge = make_judge()
    steadyscore.score("context_recall", messages=messages, reference="Paris", judge=judge)
    (request,) = judge.requests
    assert (request.prompt, [passage.text for passage in request.passages]) == ("Where?", ["It is in Paris."])


@pytest.fixture
def use_judge(monkeypatch, tmp_path):
    """Write the rubric and a dataset to the working directory, and return a function that sets the CLI's judge."""
    monkeypatch.chdir(tmp_path)
    Path("rubric.json").write_text(json.dumps(RUBRIC))
    Path("rows.jsonl").write_text(json.dumps(ROW))

    def set_judge(judge):
        monkeypatch.setattr("steadyscore.engine.settings.make_judge", lambda *_, **__: judge)
        return judge

    return set_judge


def test_an_answer_settles_an_included_point(use_judge):
    use_judge(make_judge(Verdict("not_stated", contenders=("stated",))))
    assert run_cli("score", "rubric.json", "rows.jsonl").status == 3
    Path("answers.yaml").write_text("a: {correctness/point-2: yes, context_recall/point-2: stated}")
    assert run_cli("score", "rubric.json", "rows.jsonl", "--answers", "answers.yaml").status == 0


@pytest.mark.parametrize("rubric", ["rubric.json", "correctness", "context_recall"])
def test_saved_runs_and_baselines_are_restored_with_no_request(use_judge, rubric):
    use_judge(make_judge("not_stated"))
    (original,) = run_cli("score", rubric, "rows.jsonl", "--json", "--no-cache", "-o", "run.jsonl").rows
    run_cli("check", rubric, "rows.jsonl", "--baseline", "base.json", "--update", "--no-cache")
    judge = use_judge(make_judge())
    assert run_cli("score", rubric, "run.jsonl", "--json", "--no-cache").rows == [original]
    (replayed,) = run_cli("check", rubric, "rows.jsonl", "--baseline", "base.json", "--json", "--no-cache").rows
    assert (replayed["reason"], replayed["change"], judge.requests) == (original["reason"], "known failure", [])


@pytest.mark.parametrize(
    ("changes", "expected"),
    [({"text": "Five days."}, "regression"), ({"reference": "Refunds take a week. They are cash."}, "changed test")],
)
def test_a_baseline_tells_a_changed_output_from_a_changed_reference(use_judge, changes, expected):
    command = ("check", "correctness", "rows.jsonl", "--baseline", "base.json", "--no-cache")
    use_judge(make_judge())
    run_cli(*command, "--update")
    use_judge(make_judge("not_stated"))
    Path("rows.jsonl").write_text(json.dumps(ROW | changes))
    assert [row["change"] for row in run_cli(*command, "--json").rows] == [expected]


def test_context_recall_does_not_depend_on_the_output():
    outcomes = [score_row(metric, make_judge(), text="").outcome for metric in ("context_recall", "correctness")]
    assert outcomes == ["pass", "fail"]
