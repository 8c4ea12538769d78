import json
import re
import shutil
from itertools import cycle
from pathlib import Path
from xml.etree import ElementTree

import pytest
from loopback import Loopback, build_chat_reply, build_error_reply, build_verdict
from support import run_cli

from steadyscore.metrics.faithfulness import SUPPORT_SCALE

RUBRIC = """\
criteria:
  - {id: permit, text: Can work here., gate: true, if_silent: ask}
  - {id: python, text: Knows Python.}
  - {id: kafka, text: Knows Kafka.}
"""
PASSING_TEXT, FAILING_TEXT = (
    "Holds a permit. Writes secret things.",
    "Has no permit <b>*at all*</b>. Writes secret things.",
)


def select_verdict(request, criterion):
    if criterion == "permit":
        if "permit" not in request.text:
            return build_verdict("not_stated", [])
        return "unfulfilled" if "no permit" in request.text else "fully_fulfilled"
    return "partially_fulfilled" if "Rusty" in request.text else "fully_fulfilled"


class Project:
    def __init__(self, server):
        self.server = server

    def check(self, texts, *options, critical=(), cache=False):
        rows = [{"id": name, "text": text, "critical": name in critical} for name, text in texts.items()]
        Path("rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        self.server.requests.clear()
        judge = [] if "--judge" in options else self.server.options
        return run_cli(
            "check",
            "rubric.yaml",
            "rows.jsonl",
            "--baseline",
            "base.json",
            *judge,
            *([] if cache else ["--no-cache"]),
            *options,
        )

    def record(self, texts, *options):
        output = self.check(texts, "--update", *options)
        assert output.status == 0, output.err
        return output

    def get_changes(self, texts, *options):
        output = self.check(texts, "--json", *options)
        return output.status, {row["id"]: row["change"] for row in output.rows}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rubric.yaml").write_text(RUBRIC)
    with Loopback(select_verdict) as server:
        yield Project(server)


def test_baseline_holds_verdicts_and_no_text(project):
    assert (
        project.record({"b": PASSING_TEXT, "a": FAILING_TEXT}).out
        == "Recorded 2 documents: 1 pass, 0 undecided, 1 fail.\n"
    )
    text = Path("base.json").read_text()
    documents = json.loads(text)["documents"]
    assert list(documents) == ["a", "b"]
    permit = documents["a"]["criteria"]["permit"]
    assert (permit["label"], permit["passages"], list(permit["votes"])) == ("unfulfilled", [1], ["unfulfilled"])
    assert permit["votes"]["unfulfilled"] >= 4
    assert "secret" not in text
    assert "cited passage" not in text


def test_unchanged_documents_replay_with_no_request_and_update_rewrites_nothing(project):
    texts = {"a": PASSING_TEXT, "b": FAILING_TEXT}
    project.record(texts)
    recorded = Path("base.json").read_bytes()
    assert project.get_changes(texts) == (0, {"a": "held", "b": "known failure"})
    assert project.server.requests == []
    project.record(texts)
    assert (project.server.requests, Path("base.json").read_bytes()) == ([], recorded)


def test_regression_is_named_with_its_criterion_and_quote(project):
    project.record({"a": PASSING_TEXT, "b": PASSING_TEXT, "gone": PASSING_TEXT})
    output = project.check(
        {"a": FAILING_TEXT, "b": PASSING_TEXT}, "--junit", "j.xml", "--markdown", "s.md", "--tolerance", "50"
    )
    assert output.status == 1
    assert output.out.splitlines() == [
        "FAIL  1 regression, 1 removed document",
        "2 documents: 1 replayed, 1 judged. The mean score moved by -16.7.",
        "To accept removed documents and changed tests, run with --update.",
        "",
        "Regressions (1)",
        "  a (pass to fail) Missed gate permit.",
        "    Gate permit (was fully fulfilled, now unfulfilled): Can work here.",
        '      [1] "Has no permit <b>*at all*</b>."',
        "",
        "Removed (1)",
        "  gone (pass)",
    ]
    assert r'    - \[1\] "Has no permit \<b\>\*at all\*\</b\>."' in Path("s.md").read_text().splitlines()
    suite = ElementTree.parse("j.xml").find("testsuite")
    assert [suite.get(total) for total in ("tests", "failures", "errors", "skipped")] == ["4", "2", "0", "0"]
    assert suite.find("testcase/failure").text.endswith('[1] "Has no permit <b>*at all*</b>."')


def test_gate_that_is_no_longer_stated_is_a_regression(project):
    project.record({"a": PASSING_TEXT})
    assert project.get_changes({"a": "Writes things."}, "--tolerance", "50") == (1, {"a": "regression"})


def test_improvements_new_failures_and_known_failures_pass_the_check(project):
    project.record({"up": FAILING_TEXT, "known": FAILING_TEXT})
    assert project.get_changes({"up": PASSING_TEXT, "known": FAILING_TEXT + " More.", "fresh": FAILING_TEXT}) == (
        0,
        {"up": "improvement", "known": "known failure", "fresh": "new"},
    )


def test_renamed_row_fails_until_update_accepts_it(project):
    project.record({"a": PASSING_TEXT, "old": PASSING_TEXT + " Bye."})
    texts = {"a": PASSING_TEXT, "new": PASSING_TEXT + " Bye."}
    output = project.check(texts, "--regenerated")
    assert (output.status, "  old (pass) Its content now has the id new." in output.out.splitlines()) == (1, True)
    assert project.record(texts).out.splitlines()[-2:] == ["New: new.", "Removed: old."]
    assert project.check(texts).status == 0


def test_row_that_is_no_longer_critical_is_a_changed_test(project):
    texts = {"a": PASSING_TEXT, "b": PASSING_TEXT}
    project.check(texts, "--update", critical=["a"])
    output = project.check(texts, "--regenerated")
    assert (output.status, output.out.splitlines()[-1]) == (1, "  a (pass, critical) It is no longer critical.")
    assert project.record(texts).out.splitlines()[-1] == "No longer critical: a."
    assert project.check(texts).status == 0


def test_update_says_what_it_recorded_and_writes_the_reports(project):
    output = project.record({"a": FAILING_TEXT}, "--junit", "j.xml", "--markdown", "s.md")
    assert output.out.splitlines() == [
        "Recorded 1 document: 0 pass, 0 undecided, 1 fail.",
        "No document passes, and `check` accepts every recorded failure from now on.",
    ]
    assert ElementTree.parse("j.xml").find("testsuite/testcase/skipped").get("message") == "recorded as fail"
    assert Path("s.md").read_text().startswith("## steadyscore: Baseline recorded\n\nRecorded 1 document: 0 pass")
    assert project.check({"a": FAILING_TEXT}).out.splitlines()[0] == "PASS  No regressions, but no document passes"


def test_small_accepted_drops_add_up_to_a_total_drift(project):
    def build_texts(rusty_count):
        return {str(n): f"{PASSING_TEXT} Rusty." if n < rusty_count else PASSING_TEXT for n in range(20)}

    project.record(build_texts(0))
    for rusty_count in (1, 2, 3):
        assert project.check(build_texts(rusty_count)).status == 0
        output = project.record(build_texts(rusty_count))
    drift = "Total drift: -5.0. The mean score without gates was 100.0 at its best, and is 95.0."
    assert output.out.splitlines()[-1] == drift
    assert "Total drift: -6.7." in project.check(build_texts(4)).out
    assert "drift" not in project.record(build_texts(0)).out
    assert '"best"' not in Path("base.json").read_text()


def test_baseline_of_another_built_in_metric_is_refused(project):
    row = {"id": "a", "text": "It is blue.", "prompt": "Use at most 9 words.", "context": "It is blue."}
    Path("rows.jsonl").write_text(json.dumps(row))
    options = ["rows.jsonl", "--baseline", "base.json", *project.server.options]
    project.server.labels = SUPPORT_SCALE.best
    assert run_cli("check", "faithfulness", *options, "--update").status == 0
    output = run_cli("check", "format", *options)
    assert (output.status, "the metric was faithfulness and is now format" in output.err) == (2, True)


def test_two_models_in_one_recording_write_no_baseline_and_do_not_affect_the_next_recording(project):
    def respond(request):
        return build_chat_reply(project.server.verdicts(request), model="next" if "Bye" in request.text else "first")

    texts = {"a": PASSING_TEXT, "b": PASSING_TEXT + " Bye."}
    project.server.respond = respond
    output = project.check(texts, "--update", cache=True)
    assert (output.status, Path("base.json").exists()) == (3, False)
    assert "answered with different models (first, next)" in output.err
    project.server.respond = lambda request: build_chat_reply(project.server.verdicts(request), model="next")
    output = project.check(texts, "--update", "--json", cache=True)
    assert [row["id"] for row in output.rows] == ["a", "b"]
    assert json.loads(Path("base.json").read_text())["models"] == ["next"]


def test_answer_decides_only_for_the_text_that_it_was_recorded_with(project):
    silent, options = "Writes things.", ("--answers", "answers.yaml")
    Path("answers.yaml").write_text("a: {permit: yes}")
    project.record({"a": silent}, *options)
    assert project.get_changes({"a": silent}, *options) == (0, {"a": "held"})
    output = project.check({"a": FAILING_TEXT}, *options)
    assert (output.status, "The answer for permit in a was written for another text" in output.out) == (1, True)
    output = project.record({"a": FAILING_TEXT}, *options)
    assert project.get_changes({"a": FAILING_TEXT}, *options) == (0, {"a": "known failure"})
    Path("answers.yaml").write_text(f"a: {{permit: {{answer: yes, {re.search('`(hash: .*)`', output.out)[1]}}}}}")
    assert project.get_changes({"a": FAILING_TEXT}, *options) == (0, {"a": "improvement"})


def test_updating_after_a_criterion_was_reworded_does_not_reuse_its_answer(project):
    Path("answers.yaml").write_text("a: {permit: yes}")
    project.record({"a": "Writes things."}, "--answers", "answers.yaml")
    Path("rubric.yaml").write_text(RUBRIC.replace("Can work here.", "Can work in Japan."))
    output = project.record({"a": "Writes things."}, "--answers", "answers.yaml")
    assert output.out.splitlines()[0] == "Recorded 1 document: 0 pass, 1 undecided, 0 fail."


def test_answer_is_stale_even_if_the_baseline_has_no_record_of_its_text(project):
    Path("answers.yaml").write_text("a: {permit: yes}")
    project.record({"a": "Writes things."}, "--answers", "answers.yaml")
    data = json.loads(Path("base.json").read_text())
    del data["documents"]["a"]["answers"]
    Path("base.json").write_text(json.dumps(data, sort_keys=True))
    assert project.get_changes({"a": "Writes things."}, "--answers", "answers.yaml") == (0, {"a": "held"})
    assert project.get_changes({"a": FAILING_TEXT}, "--answers", "answers.yaml") == (1, {"a": "regression"})
    project.record({"a": FAILING_TEXT})


def test_confirmation_corrects_a_few_sampling_errors_on_a_gate(project):
    project.record({"a": PASSING_TEXT})
    errors = iter(["unfulfilled"] * 4)
    project.server.labels = lambda request, name: (
        next(errors, "fully_fulfilled") if name == "permit" else "fully_fulfilled"
    )
    assert project.get_changes({"a": PASSING_TEXT + " More."}) == (0, {"a": "held"})


def test_split_votes_are_listed_and_pass_the_check(project):
    project.record({"a": PASSING_TEXT})
    alternating = cycle(["unfulfilled", "fully_fulfilled"])
    project.server.labels = lambda request, name: next(alternating) if name == "permit" else "fully_fulfilled"
    assert project.get_changes({"a": PASSING_TEXT + " More."}) == (0, {"a": "undecided"})


def test_scores_that_fall_beyond_the_tolerance_fail_the_check_though_all_rows_pass(project):
    project.record({"a": PASSING_TEXT, "b": PASSING_TEXT})
    output = project.check({"a": PASSING_TEXT + " Rusty.", "b": PASSING_TEXT})
    assert (output.status, output.out.splitlines()[0]) == (1, "FAIL  The set as a whole got worse")
    assert "The mean score fell by 16.7" in output.out
    assert project.check({"a": PASSING_TEXT + " Rusty.", "b": PASSING_TEXT}, "--tolerance", "17").status == 0


def test_fall_that_the_judges_noise_explains_passes(project):
    project.record({"a": PASSING_TEXT})
    alternating = cycle(["unfulfilled", "fully_fulfilled"])
    project.server.labels = lambda request, name: next(alternating) if name == "kafka" else "fully_fulfilled"
    output = project.check({"a": PASSING_TEXT + " More."}, "--confirm", "off")
    assert (output.status, "moved by -33.3" in output.out) == (0, True)


def test_judge_outage_never_passes_and_writes_no_baseline(project):
    project.record({"a": FAILING_TEXT})
    recorded = Path("base.json").read_bytes()
    project.server.respond = build_error_reply(500, retry_after=0)
    assert project.get_changes({"a": FAILING_TEXT + " More."}) == (3, {"a": "error"})
    output = project.check({"a": PASSING_TEXT}, "--update")
    assert (output.status, Path("base.json").read_bytes()) == (3, recorded)
    assert "The baseline was not written" in output.err


def test_regenerated_outputs_are_tested_as_a_set_and_critical_rows_one_by_one(project):
    def build_outputs(*failing):
        return {str(number): FAILING_TEXT if number in failing else PASSING_TEXT for number in range(20)}

    project.record(build_outputs(0, 1))
    output = project.check(build_outputs(2, 3))
    assert (output.status, "--regenerated" in output.out) == (1, True)
    assert project.check(build_outputs(2, 3), "--regenerated").status == 0
    assert project.check(build_outputs(2, 3), "--regenerated", critical=["3"]).status == 1
    output = project.check(build_outputs(*range(14)), "--regenerated")
    assert (output.status, "12 documents regressed and 0 improved" in output.out) == (1, True)


def test_another_judge_or_rubric_is_refused_until_update_shows_the_shift(project):
    texts = {"a": PASSING_TEXT + " Rusty."}
    project.record(texts)
    output = project.check(texts, "--judge", "openai-compatible:loopback@high", "--base-url", project.server.url)
    assert (output.status, project.server.requests) == (2, [])
    assert "the judge was openai-compatible:loopback and is now openai-compatible:loopback@high" in output.err
    Path("rubric.yaml").write_text("pass_mark: 70\n" + RUBRIC)
    assert "the rubric has changed (pass_mark)" in project.check(texts).err
    assert project.record(texts).out.splitlines()[1:] == [
        "No document passes, and `check` accepts every recorded failure from now on.",
        "Since the last baseline, the rubric has changed (pass_mark).",
        "The mean score without gates went from 66.7 to 66.7 (+0.0); 0 rose, 0 fell.",
        "a: pass to fail",
    ]


def test_reordering_criteria_changes_nothing(project):
    project.record({"a": PASSING_TEXT})
    head, *criteria = RUBRIC.splitlines()
    Path("rubric.yaml").write_text("\n".join([head, *reversed(criteria)]))
    assert project.get_changes({"a": PASSING_TEXT}) == (0, {"a": "held"})


def test_new_model_behind_the_same_name_is_noticed(project):
    project.record({"a": PASSING_TEXT, "b": PASSING_TEXT + " Bye."})
    project.server.respond = lambda request: build_chat_reply(project.server.verdicts(request), model="next")
    texts = {"a": PASSING_TEXT + " More.", "b": PASSING_TEXT + " Bye."}
    output = project.check(texts)
    assert (output.status, "now reports the model next, not loopback" in output.err) == (2, True)
    assert "The provider's model was loopback and is now next." in project.record(texts).out
    assert any("Bye" in request.text for request in project.server.requests)


@pytest.mark.parametrize(
    ("rows", "message"),
    [('{"text": "A."}', "Row 1 has no id"), ('{"id": 1, "text": "A."}\n{"id": 1, "text": "B."}', "'1' is repeated")],
)
def test_missing_and_repeated_ids_are_errors(project, rows, message):
    Path("rows.jsonl").write_text(rows)
    output = run_cli(
        "check", "rubric.yaml", "rows.jsonl", "--baseline", "base.json", "--update", *project.server.options
    )
    assert (output.status, message in output.err, project.server.requests) == (2, True, [])


def test_baseline_that_is_missing_foreign_damaged_newer_or_unrelated_is_refused(project):
    assert "record one with --update" in project.check({"a": PASSING_TEXT}).err
    project.record({"a": PASSING_TEXT})
    assert "none of these ids is in it" in project.check({"z": PASSING_TEXT}).err
    good = Path("base.json").read_text()
    for text, message in [
        ('{"mine": 1}', "is not a steadyscore baseline"),
        (good[:-20], "the baseline is damaged"),
        (good.replace('"version": 1', '"version": 2', 1), "version 2, newer than this steadyscore"),
    ]:
        Path("base.json").write_text(text)
        output = project.check({"a": PASSING_TEXT}, "--update")
        assert (output.status, message in output.err, Path("base.json").read_text()) == (2, True, text)


def test_baseline_of_format_version_1_replays_with_no_key(project):
    shutil.copy(Path(__file__).parents[1] / "samples/baseline-1.json", "base.json")
    output = project.check({"a": PASSING_TEXT, "b": FAILING_TEXT}, "--json", "--judge", "openai:gpt-5.6-luna")
    assert [(row["outcome"], row["score"], row["replayed"]) for row in output.rows] == [
        ("pass", 100, True),
        ("fail", 0, True),
    ]
    assert (output.status, output.rows[1]["criteria"][0]["evidence"][0]["quote"]) == (
        0,
        "Has no permit <b>*at all*</b>.",
    )


def test_json_lists_removed_documents(project):
    project.record({"a": PASSING_TEXT, "gone": PASSING_TEXT})
    assert project.get_changes({"a": PASSING_TEXT}) == (1, {"a": "held", "gone": "removed"})


def test_outage_is_named_once(project):
    project.record({"a": PASSING_TEXT, "b": PASSING_TEXT, "c": PASSING_TEXT})
    project.server.respond = build_error_reply(400, "No.")
    assert project.check(
        {"a": PASSING_TEXT + " A.", "b": PASSING_TEXT + " B.", "c": PASSING_TEXT}
    ).out.splitlines() == [
        "UNDECIDED  2 documents could not be checked",
        "3 documents: 1 replayed, 0 judged, 2 not checked. The mean score moved by +0.0.",
        "",
        "Could not be checked (2)",
        "  a, b: openai-compatible:loopback rejected the request: HTTP 400, No.",
    ]


def test_judge_that_fails_while_its_noise_is_measured_leaves_the_check_undecided(project):
    project.record({"a": PASSING_TEXT})
    project.server.script(lambda request: build_chat_reply(project.server.verdicts(request)))
    project.server.respond = build_error_reply(400, "No.", code="content_filter")
    output = project.check({"a": PASSING_TEXT + " Rusty."}, "--confirm", "off", "--junit", "j.xml")
    assert (output.status, output.out.splitlines()[0]) == (
        3,
        "UNDECIDED  The fall in the mean score could not be checked",
    )
    assert ElementTree.parse("j.xml").find("testsuite").get("errors") == "1"


def test_dry_run_counts_only_what_changed_and_asks_and_writes_nothing(project):
    def get_estimate(texts, *options):
        output = project.check(texts, "--dry-run", "--json", *options)
        assert (output.status, project.server.requests) == (0, [])
        return output.rows[0]["documents"], output.rows[0]["ready"], output.rows[0]["before_confirming"]["requests"]

    texts = {"a": PASSING_TEXT, "b": FAILING_TEXT}
    assert (get_estimate(texts, "--update"), Path("base.json").exists()) == ((2, 0, 2), False)
    project.record(texts)
    assert get_estimate(texts | {"b": PASSING_TEXT + " More."}) == (2, 1, 1)
    Path("rubric.yaml").write_text("pass_mark: 70\n" + RUBRIC)
    assert project.check(texts, "--dry-run").status == 2
    assert get_estimate(texts, "--update") == (2, 0, 2)


def test_rubric_and_the_baseline_may_be_in_the_input_directory(project):
    Path("a.md").write_text(PASSING_TEXT)
    command = ["check", "rubric.yaml", ".", "--baseline", "base.json", "--json", *project.server.options]
    for options in (["--update"], [], ["--update"]):
        output = run_cli(*command, *options)
        assert (output.status, [row["id"] for row in output.rows]) == (0, ["a.md"])


def test_replayed_empty_text_still_says_why_it_fails(project):
    project.record({"a": ""})
    assert "  a (fail) The text is empty." in project.check({"a": ""}).out.splitlines()


def test_no_other_output_replaces_a_baseline(project):
    project.record({"a": PASSING_TEXT})
    recorded = Path("base.json").read_bytes()
    output = run_cli("compare", "rubric.yaml", "rows.jsonl", "--out", "base.json", *project.server.options)
    assert (output.status, "is a baseline" in output.err, Path("base.json").read_bytes()) == (2, True, recorded)
