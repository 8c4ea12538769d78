import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from loopback import Loopback, build_chat_reply, build_verdict
from sample_files import draw_text, write_pdf
from support import EXAMPLES, run_cli

import steadyscore

RUBRIC = """\
sections: {constraints: {weight: 5}, skills: {weight: 3}}
criteria:
  - {id: permit, text: Can work here., section: constraints, gate: true, if_silent: ask}
  - {id: kafka, text: Has run Kafka., section: skills}
not_scored: [Team player]
"""
SILENT = {"permit": build_verdict("not_stated", [])}


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rubric.yaml").write_text(RUBRIC)
    Path("rows.jsonl").write_text('{"text": "Hello."}')
    Path("cv.md").write_text("Ran Kafka for years. A permit is pending.")


def run_score(labels, *arguments):
    with Loopback(labels) as server:
        return run_cli("score", *(arguments or ("rubric.yaml", "cv.md")), "--confirm", "off", *server.options)


def test_scorecard_shows_a_missed_gate():
    output = run_score({"permit": build_verdict("unfulfilled", [2], "It is only pending.")})
    assert output.status == 1
    assert output.out.splitlines() == [
        "FAIL  cv.md  score 0, grade D, 37.5 without gates",
        "Missed gate permit.",
        "",
        "constraints  0  (weight 5)",
        "  unfulfilled      GATE: Can work here.",
        '                   [2] "A permit is pending."',
        "                   It is only pending.",
        "",
        "skills  100  (weight 3)",
        "  fully fulfilled  Has run Kafka.",
        '                   [1] "Ran Kafka for years."',
        "",
        "Not scored",
        "  Team player",
    ]


def test_json_line_has_the_result_and_its_findings():
    [row] = run_score({"permit": build_verdict("unfulfilled", [2], "Pending.")}, "rubric.yaml", "cv.md", "--json").rows
    assert [row[key] for key in ("id", "outcome", "score", "low", "high", "merit", "grade")] == [
        *("cv.md", "fail", 0, 0, 0, 37.5, "D")
    ]
    assert row["criteria"][0] == {
        "id": "permit",
        "text": "Can work here.",
        "section": "constraints",
        "gate": True,
        "label": "unfulfilled",
        "votes": {"unfulfilled": 1},
        "contenders": [],
        "decided_by": "openai-compatible:loopback",
        "explanation": "Pending.",
        "error": None,
        "evidence": [{"passage": 2, "quote": "A permit is pending."}],
    }


def test_answer_that_an_undecided_scorecard_suggests_settles_it():
    output = run_score(SILENT)
    assert (output.status, output.out.splitlines()[1]) == (3, "Settle gate permit: the document does not say.")
    Path("answers.yaml").write_text(next(line for line in output.out.splitlines() if line.endswith("yes}")))
    assert run_score(SILENT, "rubric.yaml", "cv.md", "--answers", "answers.yaml").status == 0
    Path("answers.yaml").write_text("cv.md:\n  permit: {answer: no, note: It was refused.}")
    output = run_score(SILENT, "rubric.yaml", "cv.md", "--answers", "answers.yaml")
    assert (output.status, "Answered by a person: It was refused." in output.out) == (1, True)


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ("other.md: {permit: yes}", "a.yaml:1: 'other.md' is not among the documents"),
        ("cv.md:\n  visa: yes", "a.yaml:2: there is no criterion 'visa'"),
        ("cv.md:\n  permit: perhaps", "a.yaml:2: 'perhaps' is not yes, no or a label"),
    ],
)
def test_answer_that_would_go_unused_is_an_error(answers, message):
    Path("a.yaml").write_text(answers)
    output = run_score(SILENT, "rubric.yaml", "cv.md", "--answers", "a.yaml")
    assert (output.status, output.err[: 7 + len(message)]) == (2, f"error: {message}")


def test_users_text_stays_text_and_fits_80_columns():
    Path("cv.md").write_text("[red]{x}\\n <b> :smile: \x1b[2J\u202e " + "long " * 30 + "x" * 100)
    output = run_score("fully_fulfilled")
    assert r'"[red]{x}\n <b> :smile: \x1b[2J\u202e long' in output.out
    assert max(map(len, output.out.splitlines())) <= 80


def test_checklist_takes_each_rows_criteria():
    rows = [
        {"id": "a", "output": "Yes.", "criteria": ["Agrees.", "Is long."]},
        {"id": "b", "output": "Yes.", "criteria": "Agrees.\n"},
        {"id": "c", "output": "Yes.", "criteria": []},
        {"id": "d", "output": "", "criteria": ["Agrees."]},
    ]
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))

    def labels(request, name):
        return "unfulfilled" if "long" in name else "fully_fulfilled"

    output = run_score(labels, "checklist", "rows.jsonl", "--json")
    assert [(row["outcome"], row["score"]) for row in output.rows] == [
        *[("fail", 50), ("pass", 100), ("undecided", None), ("fail", 0)]
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rubric.yaml"], "Name at least one file"),
        (["nothing.yaml", "cv.md"], "nothing.yaml: no such rubric file"),
        (["rubric.yaml", "nothing.md"], "nothing.md"),
        (["cv.md", "rubric.yaml"], "cv.md is not a rubric, which comes first"),
        (["checklist", "cv.md"], "criteria"),
        (["rubric.yaml", "cv.md", "--concurrency", "0"], "concurrency must be more than 0"),
        (["rubric.yaml", "cv.md", "--jsno"], "--jsno"),
        (["rubric.yaml", "rows.jsonl", "--out", "rows.jsonl"], "rows.jsonl is one of the inputs"),
        (["rubric.yaml", "cv.md", "--out", "no/run.jsonl"], "there is no directory no"),
    ],
)
def test_bad_input_gets_one_line_before_any_call(arguments, message):
    with Loopback() as server:
        output = run_cli("score", *arguments, *server.options)
    assert (output.status, output.out, server.requests, len(output.err.splitlines())) == (2, "", [], 1)
    assert message in output.err


def run_in_subprocess(*arguments, **environment):
    program = """
import sys
from steadyscore.cli import main
main()
print(*{"numpy", "onnxruntime", "tokenizers", "pydantic_ai", "openai"} & set(sys.modules), end="", file=sys.stderr)
"""
    command = [sys.executable, "-c", program, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | environment)


def test_help_and_a_cached_rerun_load_no_model_and_no_provider():
    assert run_in_subprocess("--help").stderr == ""
    with Loopback() as server:
        for judge in (server.options, []):
            first = run_cli("score", "rubric.yaml", "cv.md", "--json", *judge)
            again = run_in_subprocess("score", "rubric.yaml", "cv.md", "--json", *judge)
            assert (again.stdout, again.stderr) == (first.out, "")


def test_locale_that_is_not_utf8_changes_nothing():
    Path("r.yaml").write_text("criteria: [{text: 礼儀, check: {contains: [第二句]}}]", encoding="utf-8")
    Path("t.txt").write_text("第一句。第二句！", encoding="utf-8")
    output = run_in_subprocess("score", "r.yaml", "t.txt", LC_ALL="C", PYTHONCOERCECLOCALE="0", PYTHONUTF8="0")
    assert (output.stdout[:4], "礼儀" in output.stdout, output.stderr) == ("PASS", True, "")


def pick_label(request, _):
    """Label every line of an advert as a required skill, and find every requirement met."""
    labels = ("required", "skills", "separate", "fully_fulfilled")
    return next(label for label in labels if f"\n{label}: " in request.instructions)


def test_advert_in_the_directory_of_cvs_is_not_ranked_among_them():
    with Loopback(pick_label) as server:
        output = run_cli("fit", EXAMPLES / "fit/job.md", EXAMPLES / "fit", "--json", *server.options)
    assert [Path(row["id"]).name for row in output.rows] == ["cv-eligible.md", "cv-pending.md", "cv-silent.md"]


@pytest.mark.parametrize("arguments", [["missing.md"], ["cv.md", "--out", "run.pdf"]])
def test_fit_refuses_bad_input_before_it_drafts(arguments):
    Path("job.md").write_text("We are a friendly company.")  # drafting would refuse this
    output = run_cli("fit", "job.md", *arguments)
    assert (output.status, "no requirements" in output.err, Path(arguments[-1]).suffix in output.err) == (
        2,
        False,
        True,
    )


def test_python_fit_takes_background_like_score():
    with Loopback(pick_label) as server:
        result = steadyscore.fit(EXAMPLES / "fit/job.md", "Ran Kafka.", context="A referral.", judge=server.judge())
    assert (result.score, "Context: A referral." in server.requests[-1].text) == (100, True)


def test_refusal_is_counted_in_usage():
    with Loopback(respond=build_chat_reply(None, refusal="No.", prompt_tokens=500)) as server:
        prices = ["--input-price", "2000", "--output-price", "0"]
        output = run_cli("score", "rubric.yaml", "cv.md", *prices, *server.options)
        result = steadyscore.score(["Is kind."], "Hello.", judge=server.judge())
    assert (output.status, output.err) == (3, "1 request, 500 tokens in and 0 out, $1.00\n")
    assert (result.usage.requests, result.usage.input_tokens) == (1, 500)


def test_silence_is_unknown_when_a_page_could_not_be_read():
    page = [draw_text("Ran Kafka for years.", 700)]
    write_pdf(Path("cv.pdf"), [page, ["q 500 0 0 300 50 300 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"], []])
    write_pdf(Path("whole.pdf"), [page, []])
    cause = "page 2 is a picture, which cannot be read without text recognition (OCR)"
    Path("rubric.yaml").write_text("criteria: [{id: licence, text: Holds a licence., gate: true}]")
    partial, complete = run_score(
        {"licence": build_verdict("not_stated", [])}, "rubric.yaml", "cv.pdf", "whole.pdf", "--json"
    ).rows
    assert (partial["outcome"], partial["reason"]) == ("undecided", f"Settle gate licence: {cause}.")
    assert complete["outcome"] == "fail"
    [row] = run_score({}, "rubric.yaml", "cv.pdf", "--json", "--no-cache").rows
    assert (row["score"], row["notes"]) == (100, [f"In this file, {cause}."])


def test_address_without_a_judge_is_refused_and_not_ignored():
    with Loopback() as server:
        output = run_cli("score", "rubric.yaml", "cv.md", "--base-url", server.url)
    assert (output.status, "--base-url is the address of --judge" in output.err) == (2, True)


def test_rubric_in_json_is_never_overwritten():
    Path("other.json").write_text(kept := '{"name": "other", "criteria": ["Is kind."]}')
    output = run_score({}, "rubric.yaml", "cv.md", "--out", "other.json")
    assert (output.status, "is never overwritten" in output.err, Path("other.json").read_text()) == (2, True, kept)
    assert [run_score({}, "rubric.yaml", "cv.md", "--out", "run.json").status for _ in range(2)] == [0, 0]
