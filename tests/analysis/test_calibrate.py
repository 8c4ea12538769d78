"""`calibrate`, and runs with its calibration."""

import json
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from support import ScriptedJudge, run_cli

from steadyscore import InputError, Rubric, Verdict, calibrate, check, fit, report, score
from steadyscore.analysis.calibrate.noise import estimate_noise
from steadyscore.analysis.calibrate.pass_rate import correct_pass_rate
from steadyscore.analysis.calibrate.promise import compute_required_count
from steadyscore.core.statistics import compute_binomial_upper_bound
from steadyscore.storage.calibrations import load_calibration

CRITERION = {"id": "polite", "text": "Is polite."}
RUBRIC = Rubric.model_validate({"criteria": [CRITERION]})


def build_verdict(request, question):
    """The first word of the document is the judge's probability."""
    probability = float(request.passages[0].text.split()[0])
    return Verdict("fully_fulfilled" if probability >= 0.5 else "unfulfilled", (1,), probability=probability)


def build_sample(*groups):
    """Return rows and labels for `groups` of a count, the judge's probability and the true outcome."""
    pairs = [(probability, outcome) for count, probability, outcome in groups for _ in range(count)]
    rows = [{"id": str(index), "text": f"{pair[0]} in secret reply {index}"} for index, pair in enumerate(pairs)]
    return rows, [{"id": str(index), "label": outcome} for index, (_, outcome) in enumerate(pairs)]


def write_rows(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return name


# The judge is right when it is sure, and otherwise wrong half of the time.
ROWS, LABELS = build_sample((30, 0.99, "pass"), (30, 0.01, "fail"), (10, 0.6, "pass"), (10, 0.6, "fail"))
NEW_ROWS, _ = build_sample((1, 0.99, "pass"), (1, 0.6, "pass"), (1, 0.01, "fail"))


@pytest.fixture(autouse=True)
def judge(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rubric.yaml").write_text(json.dumps({"criteria": [CRITERION]}))
    judge = ScriptedJudge(build_verdict)
    monkeypatch.setattr("steadyscore.engine.settings.make_judge", lambda *_, **__: judge)
    return judge


@pytest.fixture
def calibration():
    return calibrate(RUBRIC, ROWS, labels=LABELS, cache=False)


def list_outcomes(results):
    return [result.outcome for result in results]


def test_binomial_bound_and_required_counts_match_their_closed_forms():
    assert compute_binomial_upper_bound(0, 60, 0.9) == pytest.approx(1 - 0.1 ** (1 / 60))
    assert compute_binomial_upper_bound(9, 10, 0.9) == pytest.approx(0.9**0.1)
    assert compute_binomial_upper_bound(0, 0, 0.9) == 1
    assert [compute_required_count(rate) for rate in (0.01, 0.05, 0.08)] == [230, 45, 28]


def test_verdicts_below_the_certified_confidence_are_undecided_or_escalated(calibration):
    assert [(point.decided_count, point.error_count) for point in calibration.accuracy.curve] == [(60, 0), (80, 10)]
    assert calibration.promise == calibration.accuracy.curve[0]
    assert list_outcomes(score(RUBRIC, NEW_ROWS)) == ["pass", "pass", "fail"]
    results = score(RUBRIC, NEW_ROWS, calibration=calibration)
    assert list_outcomes(results) == ["pass", "undecided", "fail"]

    stronger = ScriptedJudge(default="unfulfilled", identity="stronger")
    escalated = score(RUBRIC, NEW_ROWS, calibration=calibration, escalate=stronger)
    assert (list_outcomes(escalated), len(stronger.requests)) == (["pass", "fail", "fail"], 1)
    assert escalated.summary.corrected_pass_rate == results.summary.corrected_pass_rate


@pytest.mark.parametrize("samples", [False, True])
def test_runs_decide_exactly_as_the_certified_point(samples):
    def draw_verdict(request, question):
        probability = random.Random(request.passages[0].text + question.id).betavariate(0.5, 0.2)
        holds = probability > (rng.uniform(0.2, 0.8) if samples else 0.5)
        label = request.scale.best if holds != (question.id == "rude") else request.scale.worst
        probability = 1 - probability if question.id == "rude" else probability
        return Verdict(label, (1,), probability=None if samples else probability)

    criteria = [
        CRITERION | {"gate": True},
        {"id": "rude", "text": "Is rude.", "expect": "absent"},
        {"id": "sorry", "text": "Apologizes.", "when": "The customer complains."},
    ]
    rng, rubric = random.Random(0), Rubric.model_validate({"criteria": criteria})
    judge = ScriptedJudge(draw_verdict, samples=samples)
    labels = [{"id": each.id, "label": each.passed} for each in score(rubric, ROWS[:40], judge=judge)]
    calibration = calibrate(rubric, ROWS[:40], labels=labels, max_error=0.3, runs=2, judge=judge)
    assert len({point.decided_count for point in calibration.accuracy.curve}) > 1
    for point in calibration.accuracy.curve[::8]:
        applied = replace(calibration, accuracy=replace(calibration.accuracy, promise=point))
        outcomes = score(rubric, ROWS[:40], judge=judge, calibration=applied).summary.outcomes
        assert outcomes["pass"] + outcomes["fail"] == point.decided_count


def test_fit_takes_the_calibration_of_a_job_rubric():
    Path("job.yaml").write_text(json.dumps({"kind": "requirement", "criteria": [CRITERION]}))
    calibration = calibrate(Path("job.yaml"), ROWS, labels=LABELS)
    assert list_outcomes(fit(Path("job.yaml"), NEW_ROWS, calibration=calibration)) == ["pass", "undecided", "fail"]


def test_dry_run_counts_the_repeats_and_the_labelled_documents():
    judge = ScriptedJudge(samples=True)
    estimate = calibrate(RUBRIC, ROWS[:4], labels=LABELS[:2], runs=3, judge=judge, dry_run=True)
    assert (estimate.documents, estimate.least.requests, judge.requests) == (4, 4 * 3 + 2, [])


def test_too_few_labels_promise_nothing_and_say_how_many_are_needed():
    rows, labels = build_sample((5, 0.99, "pass"), (5, 0.01, "fail"))
    files = (write_rows("rows.jsonl", rows), "--labels", write_rows("labels.jsonl", labels))
    output = run_cli("calibrate", "rubric.yaml", *files, "-o", "calibration.json")
    assert output.status == 3
    assert "None: 5% needs about 45 labelled documents, and there are 10" in " ".join(output.out.split())
    assert list_outcomes(score(RUBRIC, NEW_ROWS, calibration="calibration.json")) == ["pass", "pass", "fail"]


def test_only_a_blind_sample_or_the_whole_input_backs_a_promise():
    def calibrate_with_answers(blind):
        answers = {each["id"]: {"polite": {"answer": each["label"] == "pass", "blind": blind}} for each in LABELS[:60]}
        Path("answers.yaml").write_text(json.dumps(answers))
        return calibrate(RUBRIC, ROWS, labels="answers.yaml")

    assert calibrate(RUBRIC, ROWS, labels=LABELS[:60]).accuracy is None
    assert calibrate_with_answers(blind=False).accuracy is None
    assert calibrate_with_answers(blind=True).promise.decided_count == 60


def test_a_decision_that_the_labels_do_not_settle_counts_as_wrong():
    rubric = Rubric.model_validate({"criteria": [CRITERION | {"gate": True}, {"id": "short", "text": "Is short."}]})
    labels = [label | {"criterion": "polite"} for label in LABELS[:60]]
    accuracy = calibrate(rubric, ROWS[:60], labels=labels).accuracy
    assert (accuracy.unsettled_count, accuracy.curve[-1].error_count, accuracy.promise) == (30, 30, None)


def test_thresholds_are_learnt_from_other_rows_than_those_that_certify():
    rows, labels = build_sample((60, 0.99, "pass"), (60, 0.55, "fail"))
    calibration = calibrate(RUBRIC, rows, labels=labels, max_error=0.1)
    gain = calibration.threshold_gain
    assert 0.55 < calibration.thresholds["Is polite."] < 0.99
    assert (calibration.accuracy.label_count, gain.verdict_count, gain.errors_after) == (80, 80, 0)
    assert gain.errors_before == calibration.accuracy.failing_outcomes["fail"]
    assert list_outcomes(score(RUBRIC, [rows[0], rows[-1]], calibration=calibration)) == ["pass", "fail"]


def test_a_threshold_gives_no_credit_without_evidence(calibration, judge):
    judge.script = {"polite": Verdict("not_stated", probability=0.49)}
    lowered = replace(calibration, thresholds={"Is polite.": 0.001})
    assert score(RUBRIC, "Hello.", calibration=lowered).outcome == "undecided"


def test_measured_noise_sets_the_number_of_draws():
    def count_requests(judge):
        calibration = calibrate(rubric, ROWS[:60], judge=judge, cache=False)
        steady = ScriptedJudge(samples=True)
        return score(rubric, "Hello.", judge=steady, calibration=calibration, cache=False).usage.requests

    rubric = Rubric.model_validate({"criteria": [CRITERION | {"gate": True}, *(f"Has skill {n}." for n in range(9))]})
    rng = random.Random(0)
    noisy = ScriptedJudge(lambda *_: "unfulfilled" if rng.random() < 0.7 else "fully_fulfilled", samples=True)
    steady_count, noisy_count = count_requests(ScriptedJudge(samples=True)), count_requests(noisy)
    assert steady_count == 1
    assert noisy_count > 5


@pytest.mark.parametrize("rate", [0, 0.1, 0.3])
def test_noise_estimate_recovers_the_error_rate(rate):
    rng, patterns = random.Random(0), {}
    for _ in range(2000):
        count = rng.binomialvariate(5, rate)
        pattern = max(count, 5 - count), min(count, 5 - count)
        patterns[pattern] = patterns.get(pattern, 0) + 1
    assert sum(weight * rate for weight, rate in estimate_noise(patterns, 1, 5).prior) == pytest.approx(rate, abs=0.04)


def test_corrected_pass_rate_inverts_the_judges_errors(calibration):
    errors = {"passing_outcomes": {"pass": 90, "fail": 10}, "failing_outcomes": {"pass": 30, "fail": 70}}
    accuracy = replace(calibration.accuracy, **errors)
    bounds, interval = correct_pass_rate(accuracy, {"pass": 450, "fail": 550})
    assert bounds == pytest.approx((0.25, 0.25))
    assert interval == pytest.approx((0.1, 0.37), abs=0.02)
    assert correct_pass_rate(accuracy, {"pass": 450, "fail": 490}, 60)[0] == pytest.approx((0.25, 0.35))
    assert correct_pass_rate(accuracy, {"fail": 1000}) is None
    assert correct_pass_rate(replace(accuracy, failing_outcomes={}), {"pass": 1}) is None


def test_another_judge_model_or_rubric_is_an_error(calibration, judge):
    with pytest.raises(InputError, match="measured with the judge 'scripted', not 'other'"):
        score(RUBRIC, NEW_ROWS, calibration=calibration, judge=ScriptedJudge(identity="other"))
    with pytest.raises(InputError, match="another version of the rubric"):
        score(RUBRIC, NEW_ROWS, calibration=calibration, pass_mark=99)
    judge.script = {"polite": Verdict("unfulfilled", model="new")}
    with pytest.raises(InputError, match="the model old, not new"):
        score(RUBRIC, NEW_ROWS, calibration=replace(calibration, models=("old",)))


def test_a_baseline_is_bound_to_its_calibration(calibration):
    check(RUBRIC, NEW_ROWS, baseline="baseline.json", update=True, calibration=calibration)
    changes = []
    check(RUBRIC, NEW_ROWS, baseline="baseline.json", calibration=calibration, on_result=changes.append)
    assert [(each.result.outcome, each.replayed) for each in changes][1] == ("undecided", True)
    with pytest.raises(InputError, match=r"the judge was scripted, calibration \w+ and is now scripted\."):
        check(RUBRIC, NEW_ROWS, baseline="baseline.json")


def test_rescoring_a_saved_run_follows_the_current_calibration(calibration, judge):
    score(RUBRIC, NEW_ROWS, out="plain.jsonl")
    judge.requests.clear()
    calibrated = score(RUBRIC, [Path("plain.jsonl")], calibration=calibration, out="calibrated.jsonl")
    assert list_outcomes(calibrated) == ["pass", "undecided", "fail"]
    assert list_outcomes(score(RUBRIC, [Path("calibrated.jsonl")])) == ["pass", "pass", "fail"]
    assert judge.requests == []


def test_command_writes_a_file_without_document_text_and_runs_report_it(calibration):
    files = (write_rows("rows.jsonl", ROWS), "--labels", write_rows("labels.jsonl", LABELS))
    output = run_cli("calibrate", "rubric.yaml", *files, "-o", "calibration.json")
    assert output.status == 0
    assert output.out.splitlines()[-2].split() == ["0.990", "75%", "0", "of", "60", "0%", "3.8%", "<-", "promised"]
    assert load_calibration(Path("calibration.json")).accuracy == calibration.accuracy
    assert "secret" not in Path("calibration.json").read_text()

    scored = run_cli("score", "rubric.yaml", "rows.jsonl", "--calibration", "calibration.json", "-o", "run.jsonl")
    assert "Corrected    50% (95% interval" in scored.out
    assert "At most 5% of the outcomes" in scored.out
    assert "50% (95% interval" in report("run.jsonl").read_text().partition("Corrected")[2]
    page = report("calibration.json").read_text()
    assert re.findall(r'<circle[^>]* cx="([\d.]+)%" cy="([\d.]+)%"', page) == [("75.0", "100.0"), ("100.0", "16.67")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["calibrate"], "scripted is deterministic, so it has no noise to measure: add --labels"),
        (["calibrate", "--max-error", 5], "--max-error must be at least 0.0001 and below 1"),
        (["calibrate", "--max-error", 0.1], "--max-error needs --labels"),
        (["calibrate", "--runs", 1], "--runs must be a whole number of 2 or more"),
        (["calibrate", "--answers", "answers.yaml"], "give it as --labels"),
        (["calibrate", "--escalate", "other"], "A calibration is for one judge"),
        (["score", "--calibration", "rubric.yaml"], "rubric.yaml is not a calibration"),
    ],
)
def test_bad_options_are_refused_before_any_request(arguments, message, judge):
    output = run_cli(arguments[0], "rubric.yaml", write_rows("rows.jsonl", NEW_ROWS), *arguments[1:])
    assert (output.status, judge.requests) == (2, [])
    assert message in output.err
