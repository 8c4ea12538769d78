import asyncio
import gc
import json

import pytest
from support import ScriptedJudge, run_cli

from steadyscore import Document, InputError, Result, Verdict
from steadyscore.analysis.summary import Summary
from steadyscore.api.datasets import ascore_each, score_many
from steadyscore.core.scoring import build_unscored_result
from steadyscore.reports.summary import iter_summary_lines

RUBRIC = """
criteria:
  - {id: sorry, text: Says sorry., check: {contains: [sorry]}, weight: 3}
  - {id: refund, text: Says refund., check: {contains: [refund]}}
"""


@pytest.fixture
def rubric(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rubric.yaml").write_text(RUBRIC)
    return tmp_path / "rubric.yaml"


def test_texts_rows_documents_and_files_are_scored_in_order(tmp_path, rubric):
    (tmp_path / "one.md").write_text("A refund.")
    (tmp_path / "broken.pdf").write_text("Not a PDF.")
    (tmp_path / "rows.csv").write_text("id,text\n007,sorry\n")
    files = [(tmp_path / name).relative_to(tmp_path) for name in ("one.md", "broken.pdf", "rows.csv")]
    items = ["sorry, refund", {"ID": "00042", "output": "None"}, Document("d", "sorry"), *files]
    assert [(result.id, result.score) for result in score_many(rubric, items, judge=ScriptedJudge())] == [
        ("1", 100),
        ("00042", 0),
        ("d", 75),
        ("one.md", 25),
        ("broken.pdf", None),
        ("007", 75),
    ]


def test_columns_are_mapped_and_a_shared_prompt_is_the_default():
    judge = ScriptedJudge()
    rows = [{"said": "Yes."}, {"said": "No.", "prompt": "Own?"}]
    score_many(["Answers."], rows, judge=judge, columns={"text": "said"}, prompt="Shared?")
    assert [request.background for request in judge.requests] == ["Prompt: Shared?", "Prompt: Own?"]


@pytest.mark.parametrize(
    ("rubric", "documents", "message"),
    [
        (["Answers."], "One text.", "not one str"),
        (["Answers."], {"text": "One row."}, "not one dict"),
        (["Answers."], [], "no documents"),
        (["Answers."], [{"text": "Fine."}] * 50 + [{"txet": "Misspelt."}], "Row 51: there is no column 'text'"),
        (["Answers."], ["Fine.", None], "not NoneType"),
        ("checklist", ["No criteria."], "checklist needs criteria"),
    ],
)
def test_invalid_input_is_refused_before_any_call(rubric, documents, message):
    judge = ScriptedJudge()
    with pytest.raises(InputError, match=message):
        score_many(rubric, documents, judge=judge)
    assert judge.requests == []


def test_stream_holds_only_a_few_results_however_long_it_is(tmp_path):
    async def count_live_results():
        texts = (f"Text {number}." for number in range(1200))
        before = sum(type(instance) is Result for instance in gc.get_objects())
        async for result in ascore_each(["Is fine."], texts, judge=ScriptedJudge(), out=tmp_path / "run.jsonl"):
            if result.id == "1100":
                live_count = sum(type(instance) is Result for instance in gc.get_objects()) - before
        return live_count

    assert asyncio.run(count_live_results()) < 100


def test_directory_is_ranked_in_full_within_80_columns(tmp_path, rubric):
    (tmp_path / "cvs").mkdir()
    for number in range(60):
        (tmp_path / "cvs" / f"{number:02}.md").write_text(["Nothing.", "sorry", "sorry refund"][number % 3])
    (tmp_path / "cvs" / f"[red]{'long-name-' * 6}.pdf").write_text("Not a PDF.")
    output = run_cli("score", rubric, "cvs")
    lines = output.out.splitlines()
    assert max(map(len, lines)) <= 80
    assert lines[0] == "In cvs/"
    ranked = [line.split() for line in lines if line[:2].strip().isdigit()]
    assert [row[2] for row in ranked] == ["pass"] * 40 + ["undecided"] + ["fail"] * 20
    assert ranked[0] == ["1", "02.md", "pass", "100", "100", "S"]
    assert ranked[40][1].startswith("[red]long-name")
    assert "Documents    61: 40 passed, 1 undecided, 20 failed" in lines


def test_large_dataset_shows_only_its_best_and_worst_rows(tmp_path, rubric):
    texts = {150: "sorry refund", 7: "Nothing."}
    rows = ({"id": number, "text": texts.get(number, "sorry")} for number in range(300))
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    lines = run_cli("score", rubric, "rows.jsonl").out.splitlines()
    rank_columns = [" ".join(line.split()[:2]) for line in lines[1:22]]
    assert rank_columns[:3] + rank_columns[9:12] + rank_columns[-2:] == [
        "1 150",
        "2 0",
        "3 1",
        "10 9",
        "...",
        "291 291",
        "299 299",
        "300 7",
    ]
    assert "280 more are not shown: --json or --out gives them all." in lines
    json_output = run_cli("score", rubric, "rows.jsonl", "--json")
    assert [row["id"] for row in json_output.rows] == [str(number) for number in range(300)]
    assert "Pass rate    99.7% (95% interval 98.1% to 99.9%)" in json_output.err


def test_undecided_document_stays_in_every_denominator():
    labels = {"Good.": "fully_fulfilled", "Bad.": "unfulfilled", "Lost.": Verdict(error="HTTP 500")}
    judge = ScriptedJudge(lambda request, _: labels[request.passages[0].text])
    summary = Summary()
    for result in score_many(
        [{"id": "kind", "text": "Is kind."}], [*["Good."] * 12, *["Bad.", "Lost."] * 4], judge=judge
    ):
        summary.add(result)
    assert list(iter_summary_lines(summary)) == [
        "Documents    20: 12 passed, 4 undecided, 4 failed",
        "Pass rate    60% to 80% (95% interval 38.7% to 91.9%)",
        "Mean score   60 to 80 (95% interval 36.5 to 99.2)",
        "Most missed  4 of 20: Is kind.",
        "Undecided    14, 16, 18 and 1 more: Settle kind: HTTP 500.",
    ]


def test_rare_outcomes_are_not_rounded_away():
    summary = Summary()
    summary.add(Result("a", "pass", 100, 100, 100, 100, "S", "Fine."))
    for _ in range(5000):
        summary.add(build_unscored_result(Document("b", ""), "fail", "Empty."))
    assert list(iter_summary_lines(summary))[1].startswith("Pass rate    0.02% ")
