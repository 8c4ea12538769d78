import json

import pytest
from loopback import Loopback, build_chat_reply
from support import ScriptedJudge, run_cli

import steadyscore
from steadyscore import Verdict
from steadyscore.core.locked import NO_POSITION
from steadyscore.engine.explanation_filter import remove_rankings

RUBRIC = {
    "criteria": [{"id": "a", "text": "Shows skill."}],
    "locked": {"signals": [{"name": "any", "check": {"contains": ["e"]}}], "grades": {"A": 1, "D": 0}},
}
TEXT = "I am in the top 1% on a puzzle site. I merged #41."

RANKINGS = """\
Few engineers ship this much.
Not many developers could do this.
Head and shoulders above the competition.
This is rarely seen among juniors.
He is more skilled than almost anybody.
Two standard deviations above the mean.
She is in the top 1%.
A top-5 percent engineer.
Easily TOP 0.1 % material.
In the **top** ten per cent.
Ｔｏｐ １％ work.
This is the 95th percentile.
He sits at the ninety-ninth percentile of contributors.
Better than most developers.
Writes cleaner code than 90% of backend engineers.
Stronger than the average candidate.
She outperforms her peers.
More productive than most.
This puts him ahead of many other applicants.
An above-average contributor.
Well below the industry average.
One of the best engineers around.
Among the strongest candidates.
In the upper quartile.
In the bottom 10% of applicants.
Few developers ever reach this.
A world-class, top-tier programmer.
Ranks highly in the field.
It stands out from other candidates.
Such depth is rare among junior developers.
A one-in-a-million hire.
The best candidate I have seen.
She is #1 among developers.
属于前1%的开发者。""".splitlines()

NON_RANKINGS = """\
Raised coverage above 90%.
Cut 95th percentile latency by half.
Raised coverage from 60% to 95%.
The new parser is faster than the old one.
It adds a top-level module.
Most pull requests include tests.
Mentored more than 12 engineers.
Led other developers through a migration.
Built a page that ranks search results.
The title is at the top of the file.
One of the most recent changes adds tests.
Lists the top 10 products.""".splitlines()


def get_finding(verdict):
    return steadyscore.score(RUBRIC, TEXT, judge=ScriptedJudge({"a": verdict})).criteria[0]


@pytest.mark.parametrize("sentence", RANKINGS)
def test_ranking_sentence_is_removed_and_its_neighbours_stay(sentence):
    assert remove_rankings(f"It adds tests. {sentence} It fixes a bug.") == "It adds tests. It fixes a bug."


@pytest.mark.parametrize("sentence", [*NON_RANKINGS, NO_POSITION])
def test_sentence_that_ranks_nobody_stays(sentence):
    assert remove_rankings(sentence) == sentence


def test_documents_own_words_stay_as_they_are():
    quoting = 'It says "in the top 1% on a puzzle site".'
    finding = get_finding(Verdict("fully_fulfilled", (1,), f'{quoting} So a top 1% coder. It says "top 2%".'))
    assert (finding.explanation, finding.evidence[0].quote) == (quoting, "I am in the top 1% on a puzzle site.")


@pytest.mark.parametrize(
    ("verdict", "is_kept"),
    [
        (Verdict("fully_fulfilled", (2,), "Passage 2 names #41."), True),
        (Verdict("unfulfilled", (), "It seems weak."), False),
        (Verdict("fully_fulfilled", (7,), "It seems strong."), False),
        (Verdict("fully_fulfilled", (2,), "See passage 7."), False),
        (Verdict("fully_fulfilled", (2,), "See #410."), False),
    ],
)
def test_explanation_must_be_supported_by_the_evidence(verdict, is_kept):
    assert get_finding(verdict).explanation == (verdict.explanation if is_kept else "")


def test_errors_are_filtered_too():
    assert get_finding(Verdict(error="I decline. A top 1% coder.")).error == "I decline."
    assert get_finding(Verdict("95th percentile", (1,))).error == "the judge's reply could not be used"


@pytest.mark.parametrize("label", ["partially_fulfilled", "better than most developers"])
def test_no_output_ranks_anyone(tmp_path, label):
    rubric, text = tmp_path / "rubric.json", tmp_path / "work.txt"
    rubric.write_text(json.dumps(RUBRIC))
    text.write_text("I wrote a parser.")
    reply = {"a": {"evidence": [1], "explanation": "A parser. Better than most developers.", "label": label}}
    with Loopback({}) as server:
        server.script(*[build_chat_reply(json.dumps(reply))] * 30)
        outputs = [
            run_cli("score", rubric, text, *server.options, *options)
            for options in (["--json"], ["--out", tmp_path / "run.jsonl"], ["--out", tmp_path / "run.csv"])
        ]
    saved = [(tmp_path / name).read_text() for name in ("run.jsonl", "run.csv")]
    assert outputs[0].rows[0]["criteria"][0]["explanation"] == ("" if " " in label else "A parser.")
    assert "than most" not in " ".join([*saved, *(output.out + output.err for output in outputs)])
