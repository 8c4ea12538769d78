"""What the Python calls accept as documents, answers and judges."""

import json
from pathlib import Path

import pytest
from support import ScriptedJudge

import steadyscore
from steadyscore import Case, Document, InputError, KeywordList, Metric, Observer, Rubric, Verdict

CRITERIA = [{"id": "kind", "text": "Is kind."}]


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_rows(name, *texts):
    Path(name).write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return Path(name)


def list_ids(documents, rubric=CRITERIA, **options):
    return [result.id for result in steadyscore.score_many(rubric, documents, judge=ScriptedJudge(), **options)]


def test_rubric_and_option_files_in_a_directory_are_not_scored():
    Path("rubric.yaml").write_text("criteria: [Is kind.]")
    Path("prompt.txt").write_text("Say hello.")
    Path("answers.yaml").write_text("{}")
    Path("reply.md").write_text("Hello.")
    assert list_ids(Path(), Path("rubric.yaml"), prompt=Path("prompt.txt"), answers="answers.yaml") == ["reply.md"]


@pytest.mark.parametrize("collect", [list, iter])
def test_rows_without_ids_get_distinct_ids(collect):
    first, second = write_rows("a.jsonl", "One."), write_rows("b.jsonl", "Two.")
    assert list_ids(collect([first, second])) == ["a.jsonl:1", "b.jsonl:1"]
    assert list_ids(collect(["Text.", first, "Text.", second])) == ["1", "a.jsonl:1", "3", "b.jsonl:1"]


def test_dataset_given_as_one_text_is_rejected():
    with pytest.raises(InputError, match=r"a\.jsonl holds several documents"):
        steadyscore.score(CRITERIA, write_rows("a.jsonl", "One.", "Two."), judge=ScriptedJudge())


def test_keywords_fill_in_a_document():
    judge, document = ScriptedJudge(), Document("d", "Hello.", context="Own.", columns={"a": "1"})
    result = steadyscore.score(CRITERIA, document, prompt="Why?", context="Other.", cells={"b": 2}, judge=judge)
    assert (result.id, result.document.columns) == ("d", {"a": "1", "b": "2"})
    assert judge.requests[0].background == "Prompt: Why?\n\nContext: Own."


@pytest.mark.parametrize("answers", [Path("answers.yaml"), {"2": {"kind": "no"}}])
def test_answers_apply_to_a_dataset(answers):
    Path("answers.yaml").write_text("'2': {kind: no}")
    results = steadyscore.score_many(CRITERIA, iter(["One.", "Two."]), answers=answers, judge=ScriptedJudge())
    assert [(each.outcome, each.criteria[0].decided_by) for each in results] == [
        ("pass", "scripted"),
        ("fail", "person"),
    ]


@pytest.mark.parametrize(
    ("text", "options", "error", "message"),
    [
        (["One."], {"answers": {"kind": "no"}}, InputError, "answers must map document ids"),
        (["One."], {"id": "a"}, InputError, "id= is for one text only"),
        ("One.", {"sheet": "A"}, InputError, "sheet= is for a list of documents only"),
        ("One.", {"count_quotations": True}, InputError, "count_quotations= is for the bias rubric"),
        ("One.", {"as_of": "May"}, InputError, "as_of must be a date written as YYYY-MM-DD"),
        ("One.", {"jugde": "local"}, TypeError, "unexpected keyword argument 'jugde'"),
    ],
)
def test_invalid_keyword_is_rejected(text, options, error, message):
    with pytest.raises(error, match=message):
        steadyscore.score(CRITERIA, text, judge=ScriptedJudge(), **options)


def test_fit_accepts_a_keyword_list():
    keywords = KeywordList(keywords=["Kafka", "Rust"])
    result = steadyscore.fit(keywords, "Ran Kafka consumers.", judge=ScriptedJudge())
    assert result.notes[0] == "Covers 1 of 2 keywords. Gaps: Rust."


def test_compare_accepts_an_escalation_judge_object():
    unsure = ScriptedJudge(default=Verdict("fully_fulfilled", (1,), contenders=("unfulfilled",)), identity="unsure")
    escalation_judge = ScriptedJudge(identity="strong")
    [statistics] = steadyscore.compare(CRITERIA, ["One."], [unsure], escalate=escalation_judge).judges
    assert (statistics.undecided, escalation_judge.asked) == (0, [["kind"]])


def test_saved_run_keeps_answers():
    steadyscore.score(CRITERIA, "One.", answers={"kind": "no"}, out="run.jsonl", judge=ScriptedJudge())
    [result] = steadyscore.load_run("run.jsonl")
    assert result.document.answers["kind"].label is False


def test_custom_metric_builds_each_case():
    class NamesTopic(Metric):
        name, required_columns = "names-topic", ("topic",)

        def build_case(self, document, draft):
            check = {"contains": [document.columns["topic"]]}
            return Case.from_document(Rubric(criteria=[{"check": check}]), document)

    rows = [{"text": "About Kafka.", "topic": topic} for topic in ("Kafka", "Rust")]
    assert [result.outcome for result in steadyscore.score(NamesTopic(), rows, judge=ScriptedJudge())] == [
        "pass",
        "fail",
    ]


def test_callbacks_get_every_result_and_the_summary_needs_no_kept_results():
    events = []

    class EventRecorder(Observer):
        def on_start(self, document_count):
            events.append(("start", document_count))

        def on_finish(self, usage, stop_reason):
            events.append(("finish", stop_reason))

    options = {"observer": EventRecorder(), "on_result": lambda result: events.append(result.id)}
    results = steadyscore.score(CRITERIA, ["One.", ""], keep_results=False, judge=ScriptedJudge(), **options)
    assert events == [("start", 2), "1", "2", ("finish", None)]
    assert (results, results.summary.outcomes, results.outcome) == ([], {"pass": 1, "fail": 1}, "fail")
