"""`include` and `--pass-mark`."""

import csv
import json
from pathlib import Path

import pytest
from support import ScriptedJudge, run_cli

import steadyscore
from steadyscore import InputError, Verdict

OWN = [{"id": "polite", "text": "Is polite."}, {"id": "short", "check": {"words": {"max": 3}}}]
RUBRIC = {"include": ["checklist", "faithfulness"], "criteria": OWN}
ROW = {
    "id": "a",
    "text": "Refunds take five days. Shipping is always free.",
    "context": "Our policy follows. Refunds take five days.",
    "criteria": ["Mentions refunds."],
}


def make_judge(shipping="supported", checklist="fully_fulfilled", **options):
    def script(request, question):
        if "supported" in request.scale.points:
            return shipping if question.text.startswith("Shipping") else Verdict("supported", (2,))
        return "fully_fulfilled" if question.id == "polite" else checklist

    return ScriptedJudge(script, **options)


def score(judge, rubric=RUBRIC, row=ROW, **options):
    return steadyscore.score(rubric, judge=judge, **row, **options)


@pytest.fixture
def use_judge(monkeypatch, tmp_path):
    """Write the rubric and a dataset to the working directory, and return a function that sets the CLI's judge."""
    monkeypatch.chdir(tmp_path)
    Path("rubric.json").write_text(json.dumps(RUBRIC | {"pass_mark": 50}))
    Path("rows.jsonl").write_text(json.dumps(ROW))

    def set_judge(judge):
        monkeypatch.setattr("steadyscore.engine.settings.make_judge", lambda *_, **__: judge)
        return judge

    return set_judge


@pytest.mark.parametrize(
    ("shipping", "pass_mark", "expected"),
    [
        ("supported", 50, ("pass", 50, "Scores 50 against a pass mark of 50.")),
        ("supported", 55, ("fail", 50, "Scores 50, below the pass mark of 55.")),
        ("not_stated", 50, ("fail", 50, "faithfulness: Broken rule: every criterion must be met, and claim-2 is not.")),
        (Verdict(error="it timed out"), 50, ("undecided", None, "faithfulness: Settle claim-2: it timed out.")),
        (Verdict(error="it timed out"), 55, ("fail", 50, "Scores 50, below the pass mark of 55.")),
    ],
)
def test_the_outcome_is_the_worst_of_the_parts_and_the_score_is_the_rubrics_own(shipping, pass_mark, expected):
    result = score(make_judge(shipping), pass_mark=pass_mark)
    assert (result.outcome, result.score, result.reason) == expected
    assert result.failure == getattr(shipping, "error", None)


def test_an_included_metric_gives_the_result_that_it_gives_alone():
    result = score(make_judge("not_stated"), cache=False)
    assert result.included == {name: score(make_judge("not_stated"), name, cache=False) for name in RUBRIC["include"]}
    assert result.usage.requests == 3


@pytest.mark.parametrize(("pass_mark", "outcome"), [(None, "pass"), (90, "fail")])
def test_a_rubric_with_no_criteria_scores_the_mean_of_its_metrics(pass_mark, outcome):
    judge = make_judge(checklist="mostly_fulfilled", samples=True)
    result = score(judge, {"include": RUBRIC["include"]}, pass_mark=pass_mark)
    assert (result.outcome, result.score, result.grade, result.criteria) == (outcome, 87.5, "A", ())


def test_a_metric_with_nothing_to_judge_leaves_the_document_undecided():
    result = score(make_judge(), row=ROW | {"context": "---"}, pass_mark=50)
    assert (result.outcome, result.reason.startswith("faithfulness: The context is empty")) == ("undecided", True)


@pytest.mark.parametrize(
    ("rubric", "options", "message"),
    [
        ({"include": ["fromat"]}, {}, "includes 'fromat': use one of"),
        ({"include": ["faithfulness"]}, {}, "needs context"),
        ({"include": []}, {}, "'criteria' is missing"),
        ({"include": ["bias"], "criteria": [{"id": "bias/age", "text": "A."}]}, {}, "is reserved"),
        (["Is polite."], {"pass_mark": 101}, "from 0 to 100, not 101"),
        (["Is polite."], {"pass_mark": "80"}, "from 0 to 100, not '80'"),
    ],
)
def test_invalid_input_is_rejected(rubric, options, message):
    with pytest.raises(InputError, match=message):
        steadyscore.score(rubric, "Hello.", judge=ScriptedJudge(), **options)


def test_the_suggested_answer_settles_an_included_criterion(use_judge):
    use_judge(make_judge(Verdict("not_stated", contenders=("supported",))))
    suggestion = '"a": {"faithfulness/claim-2": yes}'
    assert suggestion in run_cli("score", "rubric.json", "rows.jsonl").out
    Path("answers.yaml").write_text(suggestion)
    assert run_cli("score", "rubric.json", "rows.jsonl", "--answers", "answers.yaml").status == 0


@pytest.mark.parametrize("criteria", [OWN, []])
def test_saved_runs_and_baselines_restore_every_part_with_no_request(use_judge, criteria):
    Path("rubric.json").write_text(json.dumps(RUBRIC | {"criteria": criteria}))
    use_judge(make_judge("not_stated", samples=True))
    (original,) = run_cli("score", "rubric.json", "rows.jsonl", "--json", "--no-cache", "-o", "run.jsonl").rows
    run_cli("check", "rubric.json", "rows.jsonl", "--baseline", "base.json", "--update", "--no-cache")
    judge = use_judge(make_judge(samples=True))
    assert [result.as_data() for result in steadyscore.load_run("run.jsonl")] == [original]
    assert run_cli("score", "rubric.json", "run.jsonl", "--json", "--no-cache").rows == [original]
    (replayed,) = run_cli("check", "rubric.json", "rows.jsonl", "--baseline", "base.json", "--json", "--no-cache").rows
    assert (replayed["reason"], judge.requests) == (original["reason"], [])
    assert replayed["included"]["faithfulness"]["criteria"][0]["evidence"][0]["quote"] == "Refunds take five days."


def test_rescoring_asks_only_for_the_parts_that_the_run_lacks(use_judge):
    use_judge(make_judge())
    run_cli("score", "faithfulness", "rows.jsonl", "--no-cache", "-o", "run.jsonl")
    judge = use_judge(make_judge())
    assert run_cli("score", "rubric.json", "run.jsonl", "--no-cache").status == 0
    assert sorted(q.text for request in judge.requests for q in request.criteria) == ["Is polite.", "Mentions refunds."]


def test_a_regression_names_the_included_criterion(use_judge):
    use_judge(make_judge())
    run_cli("check", "rubric.json", "rows.jsonl", "--baseline", "base.json", "--update")
    Path("rows.jsonl").write_text(json.dumps(ROW).replace("always", "never"))
    use_judge(make_judge("contradicted"))
    ran = run_cli("check", "rubric.json", "rows.jsonl", "--baseline", "base.json")
    assert (ran.status, "faithfulness/claim-2 (was supported, now contradicted)" in ran.out) == (1, True)


def test_every_report_shows_the_included_metrics(use_judge):
    use_judge(make_judge("not_stated"))
    assert "FAIL  faithfulness  score 50" in run_cli("score", "rubric.json", "rows.jsonl", "-o", "run.jsonl").out
    run_cli("report", "run.jsonl", "-o", "page.html")
    assert '<li id="d1-faithfulness-p2" class="cited"' in Path("page.html").read_text(encoding="utf-8")
    Path("rows.jsonl").write_text(f"{json.dumps(ROW)}\n{json.dumps(ROW | {'id': 'b'})}")
    ran = run_cli("score", "rubric.json", "rows.jsonl", "-o", "run.csv")
    assert "faithfulness: 0 passed, 0 undecided, 2 failed" in ran.out
    row, _ = csv.DictReader(Path("run.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["outcome: checklist"], row["outcome: faithfulness"]) == ("pass", "fail")


def test_a_dry_run_counts_the_requests_of_every_part(use_judge):
    use_judge(make_judge())
    assert run_cli("score", "rubric.json", "rows.jsonl", "--dry-run", "--json").rows[0]["requests"] == 3


def test_stability_repeats_the_included_metrics():
    judge = make_judge(["supported", "not_stated"], samples=True)
    study = steadyscore.stability({"include": ["faithfulness"]}, judge=judge, runs=4, confirm="off", **ROW)
    assert sorted(each.outcome for each in study.runs) == ["fail", "fail", "pass", "pass"]
    assert {row.id: row.variance_share for row in study.criteria} == {
        "faithfulness/claim-1": 0,
        "faithfulness/claim-2": 1,
    }


@pytest.mark.parametrize(("pass_mark", "status"), [(50, 0), (51, 1)])
def test_the_pass_mark_replaces_the_rule_of_a_built_in_metric(use_judge, pass_mark, status):
    use_judge(make_judge("not_stated"))
    assert run_cli("score", "faithfulness", "rows.jsonl", "--pass-mark", pass_mark).status == status


def test_the_pass_mark_leaves_the_rules_of_a_rubric():
    rubric = {"criteria": OWN, "pass_mark": 100, "rules": [{"share": 1, "at_least": "fully_fulfilled"}]}
    assert score(make_judge(), rubric, pass_mark=0).reason.startswith("Broken rule")


@pytest.mark.parametrize("rubric", ["rubric.json", "faithfulness"])
def test_a_baseline_does_not_apply_under_another_pass_mark(use_judge, rubric):
    use_judge(make_judge())
    run_cli("check", rubric, "rows.jsonl", "--baseline", "base.json", "--update")
    ran = run_cli("check", rubric, "rows.jsonl", "--baseline", "base.json", "--pass-mark", 10)
    assert (ran.status, "the rubric has changed (pass_mark)" in ran.err) == (2, True)
