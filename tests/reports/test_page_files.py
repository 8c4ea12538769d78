"""What `steadyscore report` reads, rejects and writes."""

import json
import re
import shutil
from pathlib import Path

import pytest
from support import run_cli

from steadyscore import InputError
from steadyscore.api.report import report

SAMPLES = Path(__file__).parents[1] / "samples"
SAMPLE_NAMES = ["run-v1.jsonl", "stability-v1.json", "ladder-v1.json", "comparison-v1.json"]


@pytest.fixture(autouse=True)
def sample_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in SAMPLE_NAMES:
        shutil.copy(SAMPLES / name, name)


def get_report_error(*arguments):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    completed = run_cli("report", *arguments)
    assert (completed.status, completed.out) == (2, "")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    [line] = completed.err.splitlines()
    return line.removeprefix("error: ")


def replace_in_file(name, old, new):
    text = Path(name).read_text()
    assert re.search(old, text)
    Path(name).write_text(re.sub(old, new, text, count=1))


@pytest.mark.parametrize(
    ("name", "kind"), list(zip(SAMPLE_NAMES, ["run", "stability study", "ladder", "comparison of judges"], strict=True))
)
def test_version_1_of_each_format_is_rendered_next_to_its_file(name, kind):
    page = Path(name).with_suffix(".html")
    completed = run_cli("report", name)
    assert (completed.status, completed.out, completed.err) == (0, "", f"Wrote {page}.\n")
    assert f"<title>support: {kind}</title>" in page.read_text(encoding="utf-8")
    assert report(name, "again.html").read_bytes() == page.read_bytes()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_reformatted_study_renders_the_same_page(encoding):
    data = json.loads(Path("comparison-v1.json").read_text())
    Path("saved.txt").write_text(json.dumps(data, indent=2, sort_keys=True), encoding, newline="\r\n")
    assert report("saved.txt").read_bytes() == report("comparison-v1.json").read_bytes()


@pytest.mark.parametrize("name", SAMPLE_NAMES)
def test_newer_version_is_rejected_with_advice_to_upgrade(name):
    replace_in_file(name, r'"version": ?1', '"version":2')
    assert re.fullmatch(rf"{name} .*version 2, newer .* up to version 1: upgrade steadyscore\.", get_report_error(name))


@pytest.mark.parametrize("name", SAMPLE_NAMES)
def test_truncated_file_leaves_the_existing_page_unchanged(name):
    report(name)
    Path(name).write_bytes(Path(name).read_bytes()[:-40])
    assert re.fullmatch(
        rf"{name}, line \d: the .* is damaged or cut off \(invalid JSON.*\)\. Save it again\.", get_report_error(name)
    )


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("ladder-v1.json", '"pass_mark": 55', '"pass_mark": NaN', "NaN is not a finite number"),
        ("comparison-v1.json", '"judges"', '"judge"', "judges: Field required"),
    ],
)
def test_error_for_a_damaged_file_names_the_cause(name, old, new, cause):
    replace_in_file(name, old, new)
    assert get_report_error(name).endswith(f"is damaged or cut off ({cause}). Save it again.")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("run-v1.jsonl", '"created":"2', '"created":"x'),
        ("stability-v1.json", r'"settled": \[true, ', '"settled": ['),
        ("stability-v1.json", r'(?s)"documents": .*', '"documents": []}'),
        ("comparison-v1.json", '"judge": "', '"judge": "x'),
    ],
)
def test_rendering_error_names_the_exception(name, old, new):
    replace_in_file(name, old, new)
    assert re.fullmatch(
        rf"No page can be made from {name} \(\w+Error: .+\)\. .* a bug in steadyscore\.", get_report_error(name)
    )


@pytest.mark.parametrize("text", ["", "id,outcome\na,pass\n", "[]", '{"format": "steadyscore-baseline", "version": 1}'])
def test_files_of_other_formats_are_rejected(text):
    Path("other.json").write_text(text)
    assert get_report_error("other.json").startswith(
        "other.json is not a run, study or comparison that was saved with --out"
    )


def test_the_page_never_replaces_its_input_or_other_data():
    shutil.copy("run-v1.jsonl", "run.html")
    assert (
        get_report_error("run.html") == "run.html is one of the inputs, and is never overwritten: choose another name."
    )
    assert get_report_error("run-v1.jsonl", "-o", "ladder-v1.json").endswith("give a name that ends in .html.")
    assert (
        get_report_error("run-v1.jsonl", "-o", "no/page.html") == "Cannot write no/page.html: there is no directory no."
    )
    with pytest.raises(InputError, match=r"^gone\.json does not exist\.$"):
        report("gone.json")
