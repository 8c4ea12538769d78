import json

import pytest
from support import ScriptedJudge, run_cli

import steadyscore
from steadyscore.core.reasoning import REASONING_NOTE, split_reasoning

REPLY = "<think>\nI could offer a refund.\n</think>\n\nWe cannot help."


@pytest.mark.parametrize(
    ("reasoning", "answer"),
    [
        ("<think>\nRefund?\n</think>", "No."),
        ("<Thinking>One.</Thinking>\n<think>Two.</think>", "No."),
        ("<think>End with `</think>`. Refund?</think>", "No."),
        ("<think>\n```\nunclosed\n</think>", "No."),
        ("<think>Refund?</think>", "Close it with\n</think>\nand go on."),
        ("<think>Refund? I am cut o", ""),
        ("Refund?\n</think>", "No."),
        ("Refund.</thinking>", "no."),
        ("so no refund</think>", "No."),
    ],
)
def test_leading_reasoning_is_split_from_the_answer(reasoning, answer):
    assert split_reasoning(f"{reasoning}\n{answer}") == (reasoning, answer)


@pytest.mark.parametrize(
    "text",
    [
        "Yes. <think>An aside.</think>\nDone.",
        "```xml\n<think>Example.\n</think>\n```\nLike that.",
        "`<think>` opens it, and `</think>` closes it.",
        "The block ends at </think>\nand the answer follows.",
        "</think> is the closing tag.",
        '{"tag": "</think>"}',
        "<thinker>Plato</thinker>",
    ],
)
def test_tags_in_code_or_inside_the_answer_are_text(text):
    assert split_reasoning(text) == ("", text)


def test_neither_checks_nor_the_judge_see_the_reasoning():
    judge = ScriptedJudge()
    result = steadyscore.score(["Is polite.", {"check": {"forbids": "refund", "words": 3}}], REPLY, judge=judge)
    assert (result.score, result.as_data()["notes"]) == (100, [REASONING_NOTE])
    assert [passage.text for passage in judge.requests[0].passages] == ["We cannot help."]


def test_a_reply_that_is_only_reasoning_fails():
    result = steadyscore.score([{"check": {"forbids": "sorry"}}], "<think>Let me see", judge=ScriptedJudge())
    assert (result.outcome, result.reason) == ("fail", f"The text is empty. {REASONING_NOTE}")


def test_a_saved_run_keeps_the_reasoning_and_its_note(tmp_path):
    path = tmp_path / "run.jsonl"
    steadyscore.score_many([{"check": {"words": 3}}], [REPLY], out=path)
    (result,) = steadyscore.score_many([{"check": {"words": {"max": 3}}}], path)
    assert (result.outcome, result.case.notes) == ("pass", (REASONING_NOTE,))
    assert result.document.reasoning == "<think>\nI could offer a refund.\n</think>"


def test_a_baseline_replays_when_only_the_reasoning_changes(tmp_path):
    (tmp_path / "rubric.yaml").write_text("criteria: [{check: {words: 3}}]")
    arguments = ("check", tmp_path / "rubric.yaml", tmp_path / "rows.jsonl", "--baseline", tmp_path / "base.json")
    (tmp_path / "rows.jsonl").write_text(json.dumps({"id": "a", "text": REPLY}))
    run_cli(*arguments, "--update")
    (tmp_path / "rows.jsonl").write_text(json.dumps({"id": "a", "text": REPLY.replace("could", "might")}))
    assert "1 replayed, 0 judged" in run_cli(*arguments).out
