import json

import pytest
from loopback import Loopback
from support import ScriptedJudge, run_cli

import steadyscore
from steadyscore import Document, InputError, Rubric, Verdict
from steadyscore.core.answers import compute_answer_hash
from steadyscore.reports.comparison import describe_disagreement
from steadyscore.storage.human_labels import load_human_labels

RUBRIC = Rubric.model_validate(
    {
        "name": "replies",
        "criteria": [
            {"id": "apology", "text": "Apologises."},
            {"id": "blame", "text": "Blames the customer.", "expect": "absent"},
        ],
    }
)
DOCUMENTS = [Document("replies/a.txt", "Sorry about that."), Document("replies/b.txt", "That is your fault.")]


def write_answers(tmp_path, answers, name="answers.yaml"):
    path = tmp_path / name
    path.write_text(json.dumps(answers))
    return path


def compare(labels, judge=None, **options):
    judge = judge or ScriptedJudge(lambda request, question: "fully_fulfilled")
    return steadyscore.compare(RUBRIC, DOCUMENTS, [judge], labels=labels, cache=False, **options)


@pytest.mark.parametrize("name", ["answers.yaml", "answers.json"])
def test_an_answers_file_is_read_as_labels(tmp_path, name):
    record = {"answer": "Mostly fulfilled", "note": "Terse.", "hash": "v1-0", "blind": True}
    labels = load_human_labels(write_answers(tmp_path, {"a": {"apology": record, "blame": False}}, name))
    assert [(each.document, each.criterion, each.value, each.note, each.hash, each.blind) for each in labels] == [
        ("a", "apology", "mostly_fulfilled", "Terse.", "v1-0", True),
        ("a", "blame", "no", "", None, False),
    ]


@pytest.mark.parametrize(
    "table",
    [
        [{"id": "a", "label": "pass"}, {"id": "b", "label": "fail"}],
        {"a": {"label": "pass"}, "b": {"label": "fail"}},
        {"id": {"0": "a", "1": "b"}, "label": {"0": "pass", "1": "fail"}},
    ],
)
def test_a_table_in_yaml_is_not_taken_for_answers(tmp_path, table):
    labels = load_human_labels(write_answers(tmp_path, table))
    assert [(each.document, each.criterion, each.value) for each in labels] == [
        ("a", None, "pass"),
        ("b", None, "fail"),
    ]


def test_compare_counts_current_answers_and_skips_stale_ones(tmp_path, caplog):
    current = compute_answer_hash(DOCUMENTS[0], RUBRIC.criteria[0])
    answers = {
        "a.txt": {"apology": {"answer": True, "hash": current}, "blame": False},
        "replies/b.txt": {"apology": {"answer": False, "hash": current}},
    }
    comparison = compare(write_answers(tmp_path, answers))
    assert comparison.judges[0].agreement.confusion == {
        "pass": {"pass": 1, "undecided": 0, "fail": 1},
        "fail": {"pass": 0, "undecided": 0, "fail": 0},
    }
    assert "labels that are not used: 1, such as the one for apology" in caplog.text


def test_an_answer_that_replaces_the_verdict_is_not_agreement(tmp_path):
    path = write_answers(tmp_path, {"a.txt": {"apology": True}})
    assert compare(path, answers=path).labelled == 0


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"a.txt": {"apology": {"note": "No answer."}}}, "answers.yaml:1: write `CRITERION: yes`"),
        ({"a.txt": {"refund": True}}, "there is no criterion 'refund'"),
        ({"a.txt": {"apology": "perhaps"}}, "'perhaps' is not pass, fail, yes, no"),
    ],
)
def test_invalid_answers_are_rejected(tmp_path, answers, message):
    with pytest.raises(InputError, match=message):
        compare(write_answers(tmp_path, answers))


def test_compare_lists_wrong_decisions_before_undecided_ones():
    def select_verdict(request, question):
        if question.id == "blame":
            return "fully_fulfilled"
        return Verdict("fully_fulfilled", (1,), "Unsure.", contenders=("unfulfilled",))

    labels = [
        {"id": "replies/a.txt", "criterion": "apology", "label": "yes"},
        {"id": "replies/a.txt", "criterion": "blame", "label": "no"},
        {"id": "replies/b.txt", "criterion": "blame", "label": "yes"},
    ]
    shared = {"judge": "scripted", "document": "replies/a.txt", "label": "pass", "runs": 1}
    assert compare(labels, ScriptedJudge(select_verdict)).as_data()["disagreements"] == (
        shared | {"criterion": "blame", "outcome": "fail", "reason": "Scripted."},
        shared | {"criterion": "apology", "outcome": "undecided", "reason": "Unsure."},
    )


def test_disagreements_count_the_runs_that_are_wrong():
    judge = ScriptedJudge({"apology": ["fully_fulfilled", "unfulfilled", "unfulfilled"]}, samples=True)
    labels = [{"id": "replies/a.txt", "criterion": "apology", "label": "pass"}]
    comparison = steadyscore.compare(RUBRIC, DOCUMENTS[:1], [judge], labels=labels, cache=False)
    [disagreement] = comparison.disagreements
    assert describe_disagreement(disagreement, comparison) == "labelled pass, judged fail in 2 of 3 runs"


def test_the_terminal_lists_ten_disagreements_and_the_page_lists_all(tmp_path):
    rows = [{"id": f"<i>[red]{number}", "text": f"Reply {number}.", "label": "fail"} for number in range(12)]
    dataset, rubric, saved, page = (tmp_path / name for name in ("rows.json", "rubric.yaml", "c.json", "c.html"))
    dataset.write_text(json.dumps(rows))
    rubric.write_text("criteria: [Apologises.]")
    with Loopback() as server:
        output = run_cli("compare", rubric, dataset, "--labels", dataset, "--runs", 1, "--out", saved, *server.options)
    listed = [f"    <i>[red]{number}: labelled fail, judged pass" for number in range(10)]
    assert [line.rstrip() for line in output.out.splitlines()[-13:]] == [
        "Where a judge and the labels disagree",
        "  A: 12 wrong, 0 undecided",
        *listed,
        "    and 2 more, which the JSON and the HTML report list",
    ]
    assert run_cli("report", saved, "--out", page).status == 0
    assert page.read_text().count("<bdi>&lt;i&gt;[red]") == 12
