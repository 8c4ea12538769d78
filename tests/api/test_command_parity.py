"""Each command has a Python call with the same name, options and results."""

import inspect
import json
from dataclasses import fields, is_dataclass
from importlib import import_module
from pathlib import Path
from typing import get_args, get_type_hints

import pytest
from support import EXAMPLES, ScriptedJudge, run_cli

import steadyscore
from steadyscore.cli import COMMANDS, build_app, format_flag
from steadyscore.cli.options import PRINTING_OPTIONS
from steadyscore.engine.settings import JudgeOptions, Settings

PYTHON_ONLY_OPTIONS = {"observer", "on_result", "keep_results", "id", "messages", "criteria", "cells"}
RUBRIC, ROWS, JOB = Path("rubric.yaml"), Path("rows.jsonl"), Path("job.md")
HISTORY = EXAMPLES / "rating/fictional-project.json"


def select_label(request, question):
    if request.kind not in ("criterion", "requirement"):  # drafting: every line is a required skill
        return next(label for label in ("job", "required", "skills", "separate") if label in request.scale.points)
    return "fully_fulfilled" if any("Kafka" in passage.text for passage in request.passages) else "not_stated"


@pytest.fixture(autouse=True)
def judge(tmp_path, monkeypatch):
    """Write the inputs to the working directory, and return the judge that every judge name creates."""
    monkeypatch.chdir(tmp_path)
    RUBRIC.write_text("criteria: [{id: kafka, text: Has run Kafka.}]")
    JOB.write_text("## Requirements\n\n- Kafka\n- Python\n")
    rows = [{"id": "a", "said": "Ran Kafka.", "team": "x"}, {"id": "b", "said": "Baked bread.", "team": "y"}]
    ROWS.write_text("".join(json.dumps(row) + "\n" for row in rows))
    monkeypatch.setattr("steadyscore.engine.retry.perf_counter", lambda: 0.0)  # results record their latency
    judge = ScriptedJudge(select_label)
    monkeypatch.setattr("steadyscore.engine.settings.make_judge", lambda *_, **__: judge)
    return judge


def list_keywords(function):
    """Return the keyword-only parameters of `function`, with the keys of its `**options`."""
    names = set()
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD:
            names |= get_args(parameter.annotation)[0].__annotations__.keys()
        elif parameter.kind is parameter.KEYWORD_ONLY:
            names.add(parameter.name)
    return names


def list_options(command):
    """Return the field name of each option of `command`, including those in groups."""
    function = getattr(import_module(f"steadyscore.cli.{command}"), command)
    hints, names = get_type_hints(function), set()
    for name in list_keywords(function):
        names |= {field.name for field in fields(hints[name])} if is_dataclass(hints[name]) else {name}
    return names


@pytest.mark.parametrize("command", COMMANDS)
def test_command_and_call_have_the_same_options(command):
    call = getattr(steadyscore, command)
    positional = {"compare": {"judge"}, "rating": {"author"}, "report": {"out"}}.get(command, set())
    assert list_options(command) - set(PRINTING_OPTIONS) == list_keywords(call) - PYTHON_ONLY_OPTIONS | positional


@pytest.mark.parametrize("command", COMMANDS)
def test_messages_spell_each_option_as_the_command_line_does(command):
    flags = {name for argument in build_app()[command].assemble_argument_collection() for name in argument.names}
    assert {format_flag(name) for name in list_options(command)} <= flags


def test_judge_keywords_have_the_types_of_the_settings():
    keywords, settings = get_type_hints(JudgeOptions), get_type_hints(Settings)
    different = {name for name in keywords if keywords[name] != settings.get(name)}
    assert different == {"judge", "escalate", "as_of", "observer"}


COLUMN_FLAG, COLUMN_KEYWORD = ("--column", "text=said"), {"columns": {"text": "said"}}


@pytest.mark.parametrize(
    ("command", "first", "flags", "keywords"),
    [
        ("score", RUBRIC, ["--pass-mark", 0], {"pass_mark": 0}),
        ("fit", RUBRIC, [], {}),
        ("fit", JOB, [], {}),
        ("fit", JOB, ["--keywords"], {"keywords": True}),
    ],
)
def test_results_exit_status_and_estimate_are_equal(command, first, flags, keywords, judge):
    call, arguments = getattr(steadyscore, command), (command, first, ROWS, *COLUMN_FLAG, *flags, "--json")
    estimate = call(first, [ROWS], dry_run=True, **COLUMN_KEYWORD, **keywords)
    assert (run_cli(*arguments, "--dry-run").rows, judge.requests) == ([estimate.as_data()], [])

    output = run_cli(*arguments, "--no-cache", "--out", "command.jsonl", "--keep-column", "team")
    results = call(first, [ROWS], cache=False, out="call.jsonl", keep_columns=["team"], **COLUMN_KEYWORD, **keywords)
    assert [row["id"] for row in output.rows] == ["a", "b"]
    assert output.rows == [result.as_data() for result in results]
    assert (output.status, results.outcome) == ((0, "pass") if "pass_mark" in keywords else (1, "fail"))
    assert Path("command.jsonl").read_text().splitlines()[1:] == Path("call.jsonl").read_text().splitlines()[1:]


def test_check_results_and_files_are_equal():
    def run_both(*flags, **keywords):
        files = ("--baseline", "command.json", "--junit", "command.xml")
        output, changes = run_cli("check", RUBRIC, ROWS, *COLUMN_FLAG, *files, "--json", *flags), []
        keywords |= {"baseline": "call.json", "junit": "call.xml", "on_result": changes.append}
        return output, steadyscore.check(RUBRIC, ROWS, **COLUMN_KEYWORD, **keywords), changes

    output, estimate, _ = run_both("--update", "--dry-run", update=True, dry_run=True)
    assert (output.rows, estimate.documents) == ([estimate.as_data()], 2)
    run_both("--update", update=True)
    assert Path("command.json").read_text() == Path("call.json").read_text()
    ROWS.write_text(ROWS.read_text().replace("Kafka", "errands"))
    output, report, changes = run_both()
    assert [row["change"] for row in output.rows] == [each.kind for each in changes] == ["regression", "known failure"]
    assert (output.status, report.outcome) == (1, "fail")
    assert Path("command.xml").read_text() == Path("call.xml").read_text()


@pytest.mark.parametrize("ladder", [False, True])
def test_stability_results_and_files_are_equal(ladder):
    flags = ["--runs", 2, "--json", "--out", "command.json", *(["--ladder"] if ladder else [])]
    output = run_cli("stability", RUBRIC, ROWS, *COLUMN_FLAG, *flags)
    study = steadyscore.stability(RUBRIC, [ROWS], runs=2, ladder=ladder, out="call.json", **COLUMN_KEYWORD)
    assert [row["id"] for row in output.rows] == ["a", "b"]
    assert output.rows == json.loads(json.dumps([each.as_data() for each in study.documents]))
    assert Path("command.json").read_text() == Path("call.json").read_text()


def test_compare_results_and_pinned_judge_are_equal():
    Path("other").mkdir()
    other_rubric = RUBRIC.copy_into("other")
    arguments = ("compare", RUBRIC, ROWS, *COLUMN_FLAG, "--judge", "x:y", "--json")
    estimates = steadyscore.compare(RUBRIC, ROWS, ["x:y"], dry_run=True, **COLUMN_KEYWORD)
    assert run_cli(*arguments, "--dry-run").rows == [{"judge": "scripted"} | estimates["scripted"].as_data()]
    output = run_cli(*arguments, "--pin", "scripted")
    comparison = steadyscore.compare(other_rubric, ROWS, ["x:y"], pin="scripted", out="call.json", **COLUMN_KEYWORD)
    assert output.rows == [json.loads(Path("call.json").read_text())] == [json.loads(json.dumps(comparison.as_data()))]
    assert RUBRIC.read_text() == other_rubric.read_text()
    assert steadyscore.load_rubric(other_rubric).judge.name == "scripted"


@pytest.mark.parametrize("keywords", [False, True])
def test_drafts_are_equal(keywords):
    output = run_cli("draft", JOB, *(["--keywords"] if keywords else []))
    steadyscore.draft(JOB, keywords=keywords, out="call.yaml")
    assert "Kafka" in output.out
    assert output.out == Path("call.yaml").read_text()


def test_ratings_are_equal():
    output = run_cli("rating", HISTORY, "--author", "fictional-helper", "--json")
    assert output.rows == [steadyscore.rating(HISTORY, "fictional-helper").as_data()]


def test_results_of_the_commands_without_a_judge_are_equal():
    Path("prompt.txt").write_text("Summarise the call. Make it engaging.")
    [advice] = steadyscore.lint(Path("prompt.txt"))
    assert run_cli("lint", "prompt.txt", "--json").rows == [{"file": "prompt.txt"} | advice.as_data()]
    assert json.loads(run_cli("schema").out) == steadyscore.schema()
    steadyscore.score(RUBRIC, "Ran Kafka.", out="run.jsonl")
    run_cli("report", "run.jsonl", "-o", "command.html")
    assert steadyscore.report("run.jsonl").read_text() == Path("command.html").read_text()
    assert run_cli("cache", "--json").rows == [steadyscore.cache().as_data()]
    assert (steadyscore.cache().verdicts, steadyscore.cache("clear").verdicts) == (1, 0)


@pytest.mark.parametrize(
    ("flags", "keywords", "command_text", "call_text"),
    [
        (["--no-wait"], {"wait": False}, "--no-wait needs --batch.", "wait=False needs batch=True."),
        (["--max-wait", 0], {"max_wait": 0}, "--max-wait must be more", "max_wait= must be more"),
        ([], {}, "record one with --update.", "record one with update=True."),
        (["--column", "id="], {"columns": {"text": "said", "id": ""}}, "--column id=NAME", "columns={'id': 'NAME'}"),
    ],
)
def test_errors_name_flags_on_the_command_line_and_keywords_in_python(flags, keywords, command_text, call_text):
    assert command_text in run_cli("check", RUBRIC, ROWS, *COLUMN_FLAG, "--baseline", "base.json", *flags).err
    with pytest.raises(steadyscore.InputError) as raised:
        steadyscore.check(RUBRIC, ROWS, baseline="base.json", **COLUMN_KEYWORD | keywords)
    assert call_text in str(raised.value)
    assert "--" not in str(raised.value)
