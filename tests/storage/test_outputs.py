"""No output destroys a file or leaks personal data."""

import json
import os
from pathlib import Path

import pytest
from loopback import Loopback, build_error_reply
from support import ScriptedJudge, run_cli

import steadyscore
from steadyscore import InputError, Verdict
from steadyscore.storage.files import atomic_writer, write_file

CHECK = ["check", "rubric.yaml", "cvs", "--baseline", "base.json"]
COMMANDS = {
    "run.jsonl": ["score", "rubric.yaml", "cvs", "-o"],
    "run.csv": ["score", "rubric.yaml", "cvs", "-o"],
    "study.json": ["stability", "rubric.yaml", "cvs", "--runs", "2", "--no-controls", "--no-edits", "-o"],
    "comparison.json": ["compare", "rubric.yaml", "cvs", "-o"],
    "summary.md": [*CHECK, "--markdown"],
    "junit.xml": [*CHECK, "--junit"],
}
PRIVATE = ["run.jsonl", "run.csv", "study.json", "comparison.json"]
LOCKED = {"signals": [{"name": "years", "column": "years"}], "grades": {"A": 1, "D": 0}}


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rubric.yaml").write_text("criteria: [Knows Python.]")
    Path("cvs").mkdir()
    for name in ("ada", "bo", "cy"):
        Path(f"cvs/{name}.md").write_text(f"{name} writes Python.")
    with Loopback() as server:
        assert run_cli(*CHECK, "--update", "--no-cache", *server.options).status == 0
        server.requests.clear()
        yield server


def write_output(server, name, *options, directory="."):
    return run_cli(*COMMANDS[name], Path(directory, name), "--no-cache", *server.options, *options)


@pytest.mark.parametrize("name", COMMANDS)
def test_only_an_earlier_output_of_the_same_kind_is_replaced(server, name):
    Path(name).write_text("My own notes.")
    completed = write_output(server, name)
    assert (completed.status, server.requests, Path(name).read_text()) == (2, [], "My own notes.")
    assert "that steadyscore wrote, and is never overwritten" in completed.err
    Path(name).write_text("")
    assert [write_output(server, name).status for _ in range(2)] == [0, 0]


def test_a_page_never_replaces_the_html_file_that_was_scored(server):
    Path("ada.html").write_text("<!doctype html><p>Ada writes Python.</p>")
    assert run_cli("score", "rubric.yaml", "ada.html", "-o", "ada.jsonl", *server.options).status == 0
    assert run_cli("report", "ada.jsonl").status == 2
    with pytest.raises(InputError, match=r"^ada\.html is not a page that steadyscore wrote"):
        steadyscore.report("ada.jsonl")
    assert Path("ada.html").read_text() == "<!doctype html><p>Ada writes Python.</p>"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--junit", "out", "--markdown", "cvs/../out"], "both the JUnit report and the Markdown summary"),
        (["--markdown", "out", "-o", "out"], "both the Markdown summary and the saved run"),
        (["--update", "--junit", "base.json"], "both the JUnit report and the baseline"),
        (["--junit", "base.json"], "base.json is one of the inputs"),
        (["--markdown", "cvs/ada.md"], "is not a Markdown summary that steadyscore wrote"),
    ],
)
def test_conflicting_paths_are_rejected(server, options, message):
    completed = run_cli(*CHECK, *options, *server.options)
    assert (completed.status, message in completed.err, Path("out").exists()) == (2, True, False)


def test_the_summary_of_a_github_step_is_appended_to(server, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(Path("summary.md").resolve()))
    Path("summary.md").write_text("Built in 3 s.\n")
    assert write_output(server, "summary.md").status == 0
    assert Path("summary.md").read_text().startswith("Built in 3 s.\n\n## steadyscore: No regressions\n")


def test_outputs_in_an_input_directory_are_not_scored(server):
    for name in COMMANDS:
        assert write_output(server, name, directory="cvs").status == 0
    page = steadyscore.report("cvs/run.jsonl")
    Path("base.json").copy("cvs/base.json")
    results = steadyscore.score_many(["Knows Python."], Path("cvs"), judge=ScriptedJudge())
    assert [result.id for result in results] == ["cvs/ada.md", "cvs/bo.md", "cvs/cy.md"]
    completed = run_cli("score", "rubric.yaml", "cvs/ada.md", page, *server.options)
    assert (completed.status, "run.html is a page that steadyscore wrote" in completed.err) == (2, True)


@pytest.mark.skipif(os.name != "posix", reason="reads POSIX permissions")
def test_files_with_personal_data_are_owner_only_even_where_they_replace_a_readable_file(server):
    for name in [*PRIVATE, "run.html"]:
        Path(name).touch(mode=0o644)
        assert (write_output(server, name) if name in COMMANDS else run_cli("report", "run.jsonl")).status == 0
        assert Path(name).stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", PRIVATE)
def test_outage_during_a_run_keeps_the_complete_output(server, name, caplog):
    write_output(server, name)
    complete = Path(name).read_bytes()
    server.respond = lambda request: None if "ada" in request.text else build_error_reply(500, retry_after=0)
    completed = write_output(server, name)
    assert (completed.status, Path(name).read_bytes(), f"the earlier {name} is kept" in caplog.text) == (
        3,
        complete,
        True,
    )


def test_exhausted_budget_keeps_the_complete_run(server):
    write_output(server, "run.jsonl")
    complete = Path("run.jsonl").read_bytes()
    completed = write_output(server, "run.jsonl", "--budget", "0.002", "--input-price", "1", "--output-price", "1")
    assert (completed.status, "Stopped asking" in completed.err, Path("run.jsonl").read_bytes()) == (3, True, complete)


def test_an_incomplete_run_replaces_a_less_complete_one(tmp_path):
    def save_run(answered):
        def get_label(request, question):
            return "fully_fulfilled" if request.passages[0].text in answered else Verdict(error="HTTP 500")

        steadyscore.score_many(["Is kind."], ["a", "b", "c"], judge=ScriptedJudge(get_label), out=path, cache=False)
        return sum(result.passed for result in steadyscore.load_run(path))

    path = tmp_path / "run.jsonl"
    assert [save_run(answered) for answered in ("a", "ab", "c")] == [1, 2, 2]


def test_atomic_write_uses_an_unnamed_file_and_removes_abandoned_copies(tmp_path):
    with atomic_writer(tmp_path / "page.html") as file:
        file.write("Personal data." * 10_000)
        assert list(tmp_path.iterdir()) == []
    abandoned = tmp_path / ".page.html.4711.partial"
    abandoned.touch()
    os.utime(abandoned, (0, 0))
    write_file(tmp_path / "page.html", "New.")
    assert [path.name for path in tmp_path.iterdir()] == ["page.html"]


def test_run_stores_only_required_and_kept_columns(server):
    row = {"id": "a", "text": "Writes Python.", "years": "3", "team": "Core", "email": "ada@example.com"}
    Path("rows.jsonl").write_text(json.dumps(row))
    Path("locked.yaml").write_text(json.dumps({"criteria": ["Knows Python."], "locked": LOCKED}))

    def save_run(rubric, *options):
        assert run_cli("score", rubric, "rows.jsonl", "-o", "run.jsonl", *server.options, *options).status == 0
        assert "example.com" not in Path("run.jsonl").read_text()
        return next(iter(steadyscore.load_run("run.jsonl"))).document.columns

    assert save_run("locked.yaml", "--keep-column", "team") == {"years": "3", "team": "Core"}
    assert save_run("rubric.yaml") == {}
    [result] = steadyscore.score_many(Path("locked.yaml"), Path("run.jsonl"))
    assert (result.outcome, result.reason.partition(":")[0]) == ("undecided", "The saved run has no column 'years'")
    with pytest.raises(InputError, match="The column 'taem' cannot be kept"):
        steadyscore.score_many(["Is kind."], [row], out="run.jsonl", keep_columns=["taem"])


def test_a_locked_band_with_no_verdict_keeps_its_midpoint_and_exits_3(server):
    Path("rows.jsonl").write_text(json.dumps({"text": "Writes Python.", "years": 3}))
    Path("locked.yaml").write_text(json.dumps({"criteria": ["Knows Python."], "locked": LOCKED}))
    server.respond = build_error_reply(500, retry_after=0)
    completed = run_cli("score", "locked.yaml", "rows.jsonl", "--json", *server.options)
    assert (completed.status, *(completed.rows[0][key] for key in ("outcome", "score", "fallback"))) == (
        3,
        "pass",
        90,
        True,
    )
