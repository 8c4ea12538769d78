"""Every field of a version 1 file is read. The samples were written by the first release."""

import json
from dataclasses import asdict
from pathlib import Path

import pytest
from ruamel.yaml import YAML
from support import EXAMPLES, ScriptedJudge, run_cli

import steadyscore
from steadyscore import Answer, InputError
from steadyscore.storage.answers import load_answers
from steadyscore.storage.baseline import load_baseline
from steadyscore.storage.comparisons import COMPARISON_FORMAT
from steadyscore.storage.formats import dump_json, load_file
from steadyscore.storage.run_records import DocumentRecord, ResultRecord
from steadyscore.storage.studies import STUDY_FORMATS

SAMPLES = Path(__file__).parents[1] / "samples"
RUN_SAMPLES = [
    "run-v1.jsonl",
    *(f"run-{name}-v1.jsonl" for name in ("bias", "faithfulness", "fit", "format", "locked")),
]


def assert_contains(actual, expected, path=""):
    """Assert that `actual` equals `expected`, except that its objects may have more keys."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert key in actual, f"{path}/{key}"
            assert_contains(actual[key], value, f"{path}/{key}")
    elif isinstance(expected, list):
        for index, pair in enumerate(zip(actual, expected, strict=True)):
            assert_contains(*pair, f"{path}/{index}")
    else:
        assert actual == expected, path


def read_json_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("name", ["fit", "format", "locked"])
def test_rubric_keeps_every_criterion(name):
    path = SAMPLES / f"rubric-{name}-v1.yaml"
    rubric = steadyscore.load_rubric(path)
    assert len(rubric.criteria) == len(YAML().load(path)["criteria"])
    assert steadyscore.Rubric.model_validate(rubric.as_data()) == rubric


@pytest.mark.parametrize("name", RUN_SAMPLES)
def test_saved_run_keeps_every_header_field(name):
    header = read_json_lines(SAMPLES / name)[0]
    saved = steadyscore.load_run(SAMPLES / name)
    actual = {
        "format": "steadyscore-run",
        "version": 1,
        "created": saved.created,
        "metric": saved.metric,
        "judges": [{"identity": key, "name": value, "samples": saved.samples} for key, value in saved.judges.items()],
        "confirm": saved.confirm,
        "results": len(saved),
        "usage": asdict(saved.usage),
        "stopped": saved.stopped,
        "rubric": saved.rubric and saved.rubric.as_data(),
        "definition": saved.definition,
    }
    assert_contains(actual, header)


@pytest.mark.parametrize("name", RUN_SAMPLES)
def test_saved_run_keeps_every_result_field(name):
    saved = steadyscore.load_run(SAMPLES / name)
    for result, expected in zip(saved, read_json_lines(SAMPLES / name)[1:], strict=True):
        if "background" in expected.get("case", {}):
            assert result.case.background.format_text() == expected["case"].pop("background")
        document = DocumentRecord.from_document(result.document, result.document.columns)
        assert_contains(json.loads(dump_json(ResultRecord.from_result(result, saved.rubric, document))), expected)


def test_saved_run_restores_answers_from_findings_decided_by_a_person():
    answers = {result.id: result.document.answers for result in steadyscore.load_run(SAMPLES / "run-fit-v1.jsonl")}
    assert answers.pop("cv-silent.md") == {
        "work-rights": Answer("fully_fulfilled", "Has a permanent residence permit.")
    }
    assert list(answers.values()) == [{}]


def test_saved_run_keeps_integers_as_integers():
    data = next(iter(steadyscore.load_run(SAMPLES / "run-locked-v1.jsonl"))).as_data()
    numbers = [data["score"], data["low"], *((signal["value"], signal["points"]) for signal in data["signals"])]
    assert json.dumps(numbers) == "[84, 84, [0.97, 2], [2, 1], [1, 1]]"


@pytest.mark.parametrize("name", ["stability", "ladder", "comparison"])
def test_study_keeps_every_field(name):
    path = SAMPLES / f"{name}-v1.json"
    study = load_file(path, COMPARISON_FORMAT, *STUDY_FORMATS.values())
    assert_contains(study.as_data(), json.loads(path.read_text(encoding="utf-8")))


def test_baseline_is_written_back_unchanged():
    path = SAMPLES / "baseline-1.json"
    assert "".join(load_baseline(path).iter_json()) == path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('  "run": 0,', "<<<<<<< HEAD", r", line 31: the baseline is damaged or cut off \(invalid JSON: Expecting"),
        ('"outcome": "pass"', '"outcome": "ok"', r": the baseline is damaged or cut off \(documents.a.outcome: Input"),
        ('"version": 1,', "", r": the baseline is damaged or cut off \(version: Field required\)\. Restore it"),
    ],
)
def test_error_for_a_damaged_baseline_names_the_file_and_the_cause(tmp_path, old, new, expected):
    path = tmp_path / "base.json"
    path.write_text((SAMPLES / "baseline-1.json").read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=rf"base\.json{expected}"):
        load_baseline(path)


def test_answers_file_decides_its_criterion(monkeypatch):
    monkeypatch.setattr("steadyscore.engine.settings.make_judge", lambda *_, **__: ScriptedJudge())
    arguments = (EXAMPLES / "fit/cv-silent.md", "--answers", SAMPLES / "answers-v1.yaml", "--json")
    (row,) = run_cli("score", SAMPLES / "rubric-fit-v1.yaml", *arguments).rows
    gate = row["criteria"][0]
    assert (gate["decided_by"], gate["explanation"]) == ("person", "Has a permanent residence permit.")


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("Yes", Answer(True, "", "")),
        ("false", Answer(False, "", "")),
        ("Mostly fulfilled", Answer("mostly_fulfilled", "", "")),
        ("{answer: missed, note: 2024, hash: v1-abc}", Answer(False, "2024", "v1-abc")),
    ],
)
def test_answers_file_accepts_a_word_a_label_or_a_record(tmp_path, value, expected):
    path = tmp_path / "answers.yaml"
    path.write_text(f"cv.md:\n  permit: {value}\n")
    rubric = steadyscore.Rubric(criteria=[{"id": "permit", "text": "Has a permit."}])
    assert load_answers(path, ["cvs/cv.md"], rubric) == {"cvs/cv.md": {"permit": expected}}


@pytest.mark.parametrize(
    ("value", "expected"),
    [("maybe", "'maybe' is not yes, no or a label"), ("{answer: yes, notes: x}", "write `CRITERION"), ("", "write `")],
)
def test_error_for_an_invalid_answer_names_its_line(tmp_path, value, expected):
    path = tmp_path / "answers.yaml"
    path.write_text(f"cv.md:\n  permit: {value}\n")
    with pytest.raises(InputError, match=rf"answers\.yaml:2: {expected}"):
        load_answers(path, ["cv.md"], steadyscore.Rubric(criteria=[{"id": "permit", "text": "Has a permit."}]))
