import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import run_cli

import steadyscore
from steadyscore.readers.rubrics import build_rubric
from steadyscore.storage.rubrics import format_rubric_yaml

FULL_RUBRIC = """\
version: 1
name: backend
sections:
  constraints: {weight: 5}
  skills: {weight: 2.50}
criteria:
  - {id: 007, text: Can work here., section: constraints, gate: true, if_silent: ask}
  - {text: 2020-01-01, section: skills, weight: 2}
  - {check: {headers: [Summary]}, section: skills}
rules:
  - {share: 0.5, at_least: Mostly_Fulfilled}
"""


@pytest.fixture
def load_rubric_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load_rubric_text(text, encoding="utf-8"):
        (tmp_path / "r.yaml").write_bytes(text.encode(encoding))
        return steadyscore.load_rubric("r.yaml")

    return load_rubric_text


def test_yaml_values_keep_their_source_text(load_rubric_text):
    rubric = load_rubric_text(FULL_RUBRIC)
    assert [rubric.criteria[0].id, rubric.criteria[1].text, rubric.rules[0].at_least] == [
        "007",
        "2020-01-01",
        "mostly_fulfilled",
    ]
    assert rubric.weights == (30, 10, 5)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_encoding_and_newlines_load_same_rubric(load_rubric_text, encoding):
    assert load_rubric_text(FULL_RUBRIC.replace("\n", "\r\n"), encoding) == load_rubric_text(FULL_RUBRIC)


def test_criterion_ids_depend_on_text_not_index(load_rubric_text):
    first, second = (
        load_rubric_text("criteria: [Is polite., 礼儀正しい]"),
        load_rubric_text("criteria: [New., 礼儀正しい, Is polite.]"),
    )
    assert first.criteria[0].id.startswith("is-polite-")
    assert [criterion.id for criterion in first.criteria] == [second.criteria[2].id, second.criteria[1].id]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("criteria:\n  - text: A.\n    gaet: true", "r.yaml:3: unknown key 'gaet': did you mean 'gate'?"),
        ("name: x", "r.yaml:1: 'criteria' is missing: add it."),
        ("name: x\ncriteria: []", "r.yaml:2: 'criteria' is empty: add at least one."),
        ("", "r.yaml:1: this is not a rubric: it needs a `criteria:` list."),
        ("criteria:\n  - A.\n  - A.", "r.yaml:3: criterion 'a-"),
        ("criteria:\n  - id: a", "r.yaml:2: a criterion needs `text` or `check`."),
        ("criteria:\n  - text: A.\n    text: B.", "r.yaml:3: 'text' appears twice: remove one."),
        (
            "sections:\n  a:\n    weight: -1\ncriteria: [{text: A., section: a}]",
            "r.yaml:3: weight: should be greater than or equal to 0, not '-1'.",
        ),
        ("criteria:\n  - text: A.\n    weight: .nan", "r.yaml:3: weight: should be a valid number"),
        ("criteria:\n  - {text: A., weight: 0}", "r.yaml:1: every weight is 0"),
        (
            "sections: {x: {}}\ncriteria:\n  - text: A.\n    section: y",
            "r.yaml:4: there is no section 'y': use one of x.",
        ),
        ("criteria: [A.]\nrules:\n  - {share: 1, at_least: good}", "r.yaml:3: there is no label 'good': use one of"),
        ("criteria: [A.]\nscale:\n  ok: {points: 50, description: x}", "r.yaml:2: a scale needs a label with 0 points"),
        ("version: 2\ncriteria: [A.]", "r.yaml:1: rubric version 2 is newer than this steadyscore reads: upgrade it."),
        ("criteria:\n\t- A.", "r.yaml:2: not valid YAML"),
        ("criteria: [A.]\nbase_url: http://127.0.0.1", "r.yaml:2: unknown key 'base_url'"),
        ("criteria: [!!python/name:os.getcwd '']", "r.yaml:1: not valid YAML"),
        ("criteria: &a [*a]", "r.yaml:1: past the limit of 50 levels"),
        ("criteria: " + "[" * 5000, "r.yaml"),
    ],
)
def test_errors_name_the_file_the_line_and_a_remedy(load_rubric_text, text, message):
    with pytest.raises(steadyscore.InputError) as raised:
        load_rubric_text(text)
    assert str(raised.value).startswith(message)
    assert "\n" not in str(raised.value)


def test_criteria_count_above_limit_is_rejected():
    with pytest.raises(steadyscore.InputError, match="more than 10,000 entries"):
        build_rubric([f"Criterion {number}." for number in range(10_001)])


def test_json_schema_accepts_rubrics_and_rejects_unknown_keys():
    validator = jsonschema.Draft202012Validator(json.loads(run_cli("schema").out))
    assert validator.is_valid({"criteria": ["Is polite.", {"text": "A.", "gate": True}, {"check": {"headers": ["A"]}}]})
    assert not validator.is_valid({"criteria": [{"text": "A.", "gaet": True}]})


texts = st.text(st.characters(exclude_categories=["Cs"]), min_size=1) | st.sampled_from(["no", "1.10", "a: b", "true"])


@given(
    texts=st.lists(
        texts.filter(lambda text: text.strip()), min_size=1, max_size=4, unique_by=lambda text: tuple(text.split())
    )
)
def test_rubric_round_trips_through_yaml(tmp_path, texts):
    rubric = build_rubric(texts)
    (tmp_path / "r.yaml").write_text(format_rubric_yaml(rubric), encoding="utf-8")
    assert steadyscore.load_rubric(tmp_path / "r.yaml") == rubric


def test_non_breaking_spaces_load_same_rubric(load_rubric_text):
    pasted = FULL_RUBRIC.replace("  ", "\xa0\xa0").replace("name: ", "name:\xa0").replace("version: 1", "version: '1'")
    assert load_rubric_text(pasted) == load_rubric_text(FULL_RUBRIC)
