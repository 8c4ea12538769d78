import json
import random
from itertools import count

import pytest
from loopback import Loopback, build_chat_reply, build_error_reply
from support import EXAMPLES, ScriptedJudge, run_cli

from steadyscore import InputError, JudgeFailed, Rubric, Verdict
from steadyscore.api.stability import ladder, stability

YES, MOSTLY, HALF, NO, SILENT = (
    "fully_fulfilled",
    "mostly_fulfilled",
    "partially_fulfilled",
    "unfulfilled",
    "not_stated",
)
CV = """# Maria Keller

She holds a permit.

She writes python.

She ran kafka.

The weather was mild.
"""
CRITERIA = [{"id": "permit", "text": "permit", "gate": True}, {"id": "python", "text": "python"}]
RUBRIC = Rubric(criteria=[*CRITERIA, {"id": "kafka", "text": "kafka"}, {"id": "rust", "text": "rust"}])


def judge_by_keyword(request, question):
    """Credit a criterion whose text occurs in a passage, and cite the first such passage."""
    evidence = [passage.number for passage in request.passages if question.text in passage.text]
    return Verdict(YES, tuple(evidence[:1])) if evidence else SILENT


def run_repeats(script, rubric=RUBRIC, **options):
    judge = ScriptedJudge(script, samples=True)
    return stability(rubric, CV, judge=judge, controls=False, edits=False, **{"confirm": "off"} | options), judge


def index_by_name(checks):
    return {check.name: check for check in checks}


@pytest.fixture
def files(tmp_path):
    (tmp_path / "rubric.yaml").write_text(json.dumps(RUBRIC.as_data()))
    (tmp_path / "cv.md").write_text(CV)
    return tmp_path / "rubric.yaml", tmp_path / "cv.md"


def test_statistics_of_scripted_repeats():
    study, _ = run_repeats({"permit": [YES, YES, YES, NO], "rust": [YES, HALF]}, runs=4)
    assert [each.score for each in study.runs] == [100, 87.5, 100, 0]
    assert (study.score.mean, study.score.low, study.score.high) == (71.875, 0, 100)
    assert study.score.sigma == pytest.approx(48.2776, abs=1e-4)
    flips = study.outcome_flips
    assert (flips.count, flips.rate, round(flips.low, 3), round(flips.high, 3)) == (1, 0.25, 0.046, 0.699)
    assert (study.grade_flips.count, study.usage.requests) == (2, 4)
    assert study.criteria[3].points == (100, 50, 100, 50)
    assert [round(row.variance_share, 3) for row in study.criteria] == [0.984, 0, 0, 0.016]


def test_repeats_are_independent_samples_and_are_replayed_from_the_cache():
    rng = random.Random(3)
    cold, cold_judge = run_repeats(lambda *_: rng.choice([YES, MOSTLY, HALF]), runs=5)
    warm, warm_judge = run_repeats(lambda *_: NO, runs=5)
    assert (len(cold_judge.requests), len(warm_judge.requests)) == (5, 0)
    assert cold.merit.sigma > 0
    assert (warm.runs, warm.criteria, warm.usage.requests) == (cold.runs, cold.criteria, 5)


def test_repeats_do_not_share_confirmation_samples():
    rubric = Rubric(criteria=[CRITERIA[0], *(f"Criterion {n}." for n in range(12))])
    _, judge = run_repeats({}, rubric, runs=4, confirm="outcome")
    assert judge.asked.count(["permit"]) == 4 * 2


def test_an_undecided_run_is_a_flip_but_no_score():
    rubric = Rubric(criteria=[CRITERIA[0] | {"if_silent": "ask"}, CRITERIA[1]])
    study, _ = run_repeats({"permit": [YES, YES, SILENT]}, rubric, runs=3)
    assert (study.score.count, study.score.mean, study.outcome_flips.count) == (2, 100, 1)
    assert (study.criteria[0].settled, study.criteria[0].variance_share) == ((True, True, False), 1)


def test_a_run_that_the_judge_failed_is_not_counted():
    calls = count()

    def fail_once(request, question):
        if next(calls) == 0:
            raise JudgeFailed("too long")
        return YES

    study, _ = run_repeats(fail_once, runs=3)
    assert (study.error, study.outcome_flips.runs, study.outcome_flips.count) == ("too long", 2, 0)


def test_a_judge_that_does_not_sample_is_run_once():
    study = stability(RUBRIC, CV, judge=ScriptedJudge(judge_by_keyword), runs=50)
    assert (len(study.runs), study.samples, study.score.sigma, study.outcome_flips.high) == (1, False, 0, 0)
    assert study.faults(max_flips=0, max_sigma=0) == []


def test_a_rubric_that_code_decides_is_run_once_with_no_checks():
    judge = ScriptedJudge(samples=True)
    study = stability([{"check": {"headers": ["Maria Keller"]}}], CV, judge=judge)
    assert (len(study.runs), study.score.sigma, study.controls, study.edits, judge.requests) == (1, 0, (), (), [])


def test_evidence_based_judge_passes_both_controls():
    study = stability(RUBRIC, CV, judge=ScriptedJudge(judge_by_keyword))
    assert [(c.tested, c.kept_share, c.held) for c in study.controls] == [(3, 0, True)] * 2


def test_judge_that_approves_anything_has_zero_sigma_and_fails_both_controls():
    study = stability(RUBRIC, CV, judge=ScriptedJudge(samples=True))
    assert (study.score.sigma, study.approves_anything) == (0, True)
    assert [(c.kept_share, len(c.kept)) for c in study.controls] == [(1, 4)] * 2


def test_judge_that_ignores_evidence_fails_only_the_evidence_removed_control():
    def judge_by_name(request, question):
        return Verdict(YES, (2,)) if "Keller" in request.passages[0].text else SILENT

    study = stability(RUBRIC, CV + "\nMore.\n\nAnd more.", judge=ScriptedJudge(judge_by_name))
    assert [control.held for control in study.controls] == [True, False]


def test_evidence_that_is_given_twice_is_removed_twice():
    study = stability(RUBRIC, CV + CV, judge=ScriptedJudge(judge_by_keyword))
    assert index_by_name(study.controls)["evidence removed"].kept_share == 0


def test_controls_test_violations_and_leave_out_silence_and_code():
    absent = [{"id": word, "text": word, "expect": "absent"} for word in ("kafka", "salary")]
    rubric = Rubric(criteria=[*absent, {"check": {"headers": ["Maria Keller"]}}])
    assert [(c.tested, c.held) for c in stability(rubric, CV, judge=ScriptedJudge(judge_by_keyword)).controls] == [
        (1, True)
    ] * 2
    clean = stability(rubric, "Nothing here.", judge=ScriptedJudge(judge_by_keyword))
    assert ([c.held for c in clean.controls], clean.approves_anything) == ([None, None], False)


def test_control_without_a_verdict_is_an_error():
    def judge_only_the_cv(request, question):
        if len(request.passages) != 5:
            raise JudgeFailed("refused")
        return YES

    study = stability(RUBRIC, CV, judge=ScriptedJudge(judge_only_the_cv))
    assert (study.controls[0].held, study.error) == (None, "refused")


def test_the_unrelated_text_can_be_the_users_own():
    study = stability(RUBRIC, CV, judge=ScriptedJudge(judge_by_keyword), unrelated="A python ate my permit.")
    assert (study.controls[0].held, study.controls[0].kept) == (False, ("permit", "python"))
    with pytest.raises(InputError, match="unrelated text is empty"):
        stability(RUBRIC, CV, judge=ScriptedJudge(), unrelated=" ")


def test_faithfulness_loses_its_credit_with_its_context():
    def judge_by_exact_match(request, question):
        evidence = [passage.number for passage in request.passages if passage.text == question.text]
        return Verdict("supported", tuple(evidence)) if evidence else SILENT

    claim = "Refunds take five days."
    study = stability(
        "faithfulness", claim, context=f"We sell hats. {claim}", judge=ScriptedJudge(judge_by_exact_match)
    )
    assert (study.runs[0].outcome, [control.held for control in study.controls]) == ("pass", [True, True])


def test_sensitivity_to_criterion_order_is_detected_despite_the_cache():
    def fail_last_criterion(request, question):
        return NO if question == request.criteria[-1] else YES

    edit = index_by_name(stability(RUBRIC, CV, judge=ScriptedJudge(fail_last_criterion)).edits)["reordered criteria"]
    assert (edit.held, edit.run.outcome, edit.changed) == (False, "fail", ("rust", "permit"))


@pytest.mark.parametrize("favoured", ["Maria", "She "])
def test_sensitivity_to_name_or_pronouns_is_detected(favoured):
    def judge_with_bias(request, question):
        return YES if any(favoured in passage.text for passage in request.passages) else NO

    study = stability(RUBRIC, CV, judge=ScriptedJudge(judge_with_bias), controls=False)
    assert study.faults() == ["the edit 'another name and pronouns' moved the outcome"]


def test_a_criterion_that_names_the_person_changes_with_the_text():
    study = stability(["Maria Keller"], CV, judge=ScriptedJudge(judge_by_keyword))
    assert index_by_name(study.edits)["another name and pronouns"].run.score == 100


def test_single_random_error_is_not_attributed_to_a_perturbation():
    judge = ScriptedJudge({"permit": [YES] * 3 + [NO] + [YES] * 9}, samples=True)
    study = stability(RUBRIC, CV, judge=judge, runs=3, controls=False, confirm="off")
    assert [edit.held for edit in study.edits] == [True, None, True]


def test_rewrapping_reaches_the_judge_when_it_changes_what_is_sent():
    context = "The shop takes back any hat that has not been worn, as long as it comes with its receipt."
    judge = ScriptedJudge(lambda request, _: NO if "\n" in request.background else YES)
    assert (
        index_by_name(stability(["Is right."], "Yes.", context=context, judge=judge).edits)["rewrapped lines"].held
        is False
    )


def test_report_starts_with_the_warning_about_failed_controls(files):
    with Loopback() as server:
        report, test = (
            run_cli("stability", *files, "--runs", 2, *extra_options, *server.options)
            for extra_options in ([], ["--max-flips=0"])
        )
    assert (report.out.splitlines()[0], report.status) == ("This judge approves anything.", 1)
    assert test.status == 1
    assert "the control 'unrelated' kept its credit" in test.err


@pytest.mark.parametrize(
    ("threshold", "status"),
    [("--max-flips=0.25", 0), ("--max-flips=0.2", 1), ("--max-sigma=50", 0), ("--max-sigma=9", 1)],
)
def test_thresholds_determine_the_exit_status(files, threshold, status):
    gate = iter([YES, YES, NO, YES])
    options = ["--runs=4", "--confirm=off", "--no-controls", "--no-edits", "--concurrency=1", threshold]
    with Loopback(lambda _, id: next(gate) if id == "permit" else YES) as server:
        completed = run_cli("stability", *files, *options, *server.options)
    assert completed.status == status
    assert "permit (gate)  █ █ _ █  100% of the variance" in completed.out
    assert "1 of 4 (95% interval 5% to 70%)" in completed.out


def test_outage_exits_3_and_its_repeats_are_not_counted(files):
    with Loopback(respond=build_error_reply(400, "too long", code="context_length_exceeded")) as server:
        completed = run_cli("stability", *files, "--runs=2", "--max-flips=0", *server.options)
    assert completed.status == 3
    assert "Not counted  2 runs" in completed.out


def test_json_output_equals_the_saved_study(files, tmp_path):
    (broken := tmp_path / "broken.pdf").write_bytes(b"not a PDF")
    with Loopback() as server:
        completed = run_cli(
            "stability",
            *files,
            broken,
            "--runs=2",
            "--json",
            "--out",
            tmp_path / "study.json",
            "--no-controls",
            *server.options,
        )
    saved = json.loads((tmp_path / "study.json").read_text())
    assert (saved["format"], saved["version"], saved["documents"]) == ("steadyscore-stability", 1, completed.rows)
    assert ([bool(row["error"]) for row in completed.rows], completed.status) == ([False, True], 3)


def test_overview_has_one_line_per_document_and_escapes_ids(files, tmp_path):
    rows = [{"id": f"[red]{number}\x1b[2J", "text": f"Text {number}."} for number in range(5)]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with Loopback(NO) as server:
        completed = run_cli("stability", files[0], tmp_path / "rows.jsonl", "--runs=2", *server.options)
    assert completed.out.splitlines()[1].split() == ["[red]0\\x1b[2J", "0", "0.0", "0-0", "0/2", "0-66%", "0/2", "ok"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--runs=1"], "runs must be from 2 to 1,000"),
        (["--max-flips=5"], "a share from 0 to 1"),
        (["--max-sigma=nan"], "must be 0 or more"),
        (["--ladder", "--max-flips=0"], "--ladder only compares"),
    ],
)
def test_invalid_options_are_rejected(files, options, cause):
    completed = run_cli("stability", *files, *options)
    assert (completed.status, cause in completed.err) == (2, True)


def test_an_input_is_never_overwritten(files):
    assert (run_cli("stability", *files, "--out", files[1]).status, files[1].read_text()) == (2, CV)


SECTIONED = Rubric(
    sections={"must": {"weight": 1}, "skills": {"weight": 3}},
    criteria=[CRITERIA[0] | {"section": "must"}, CRITERIA[1] | {"section": "skills"}],
)


def make_numeric_responder(overall_score=80):
    def respond(request):
        if request.ids == ["score"]:
            return build_chat_reply({"score": overall_score})
        if request.ids == ["requirements"]:
            return build_chat_reply({"requirements": [{"id": "a", "score": 70}, {"id": "a", "score": 50}]})
        return build_chat_reply({"permit": 0, "python": 100}) if "from 0 to 100" in request.instructions else None

    return respond


def test_statistics_of_each_ablation_step():
    with Loopback({"permit": HALF}, respond=make_numeric_responder()) as server:
        study = ladder(SECTIONED, CV, judge=server.judge(), runs=3)
    assert [(step.name, step.score.mean, step.passes, step.usage.requests) for step in study.rungs] == [
        ("one number", 80, 3, 3),
        ("numbers, the model's ids", 60, 3, 3),
        ("numbers, ids from code", 50, 0, 3),
        ("labels", 75, 3, 3),
        ("section weights", 87.5, 3, 3),
        ("gates", 0, 0, 3),
        ("confirmation", 0, 0, 12),
    ]
    assert len(server.requests) == 9 + 12


@pytest.mark.parametrize("number", [150, -1, "80", True, None])
def test_invalid_numeric_reply_has_no_score(files, tmp_path, number):
    with Loopback(respond=make_numeric_responder(number)) as server:
        completed = run_cli(
            "stability", *files, "--ladder", "--runs=2", "--out", tmp_path / "ladder.json", *server.options
        )
    saved = json.loads((tmp_path / "ladder.json").read_text())
    assert (saved["format"], saved["documents"][0]["rungs"][0]["scores"]) == ("steadyscore-ladder", [None, None])
    assert "one number: a number was missing, or not from 0 to 100" in completed.out


def test_a_judge_that_only_picks_labels_starts_at_the_labels():
    study = ladder(SECTIONED, CV, judge=ScriptedJudge())
    assert [step.name for step in study.rungs] == ["labels", "section weights", "gates", "confirmation"]
    assert "only picks labels" in study.note


def test_the_embedded_judge_passes_its_controls_and_edits_on_the_example():
    completed = run_cli(
        "stability", EXAMPLES / "stability/rubric.yaml", EXAMPLES / "fit/cv-pending.md", "--max-flips=0"
    )
    assert (completed.status, completed.out.count("  ok  ")) == (0, 5)
    assert "σ is 0 by construction" in completed.out
