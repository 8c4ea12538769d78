import csv
import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from loopback import Loopback, build_error_reply
from support import ScriptedJudge, run_cli

from steadyscore import Answer, Document, Finding, InputError, JudgeUnusable, Verdict
from steadyscore.api.datasets import load_run, score_many
from steadyscore.core.document import Background
from steadyscore.core.locked import Lock
from steadyscore.core.messages import Message, ToolCall
from steadyscore.core.result import Case
from steadyscore.core.rubric import Rubric
from steadyscore.core.scale import DEFAULT_SCALE
from steadyscore.core.scoring import build_unscored_result
from steadyscore.core.signals import Reading
from steadyscore.metrics.base import Metric
from steadyscore.storage.csv_export import build_csv_row
from steadyscore.storage.run_records import FindingRecord

SAMPLE = Path(__file__).parents[1] / "samples" / "run-v1.jsonl"
REFUND = {"id": "refund", "text": "Offers a refund."}
SORRY = {"id": "sorry", "text": "Apologises."}
TEXT = "# Your order\nWe are sorry. It ships today."


@pytest.fixture
def run_path(tmp_path):
    return tmp_path / "run.jsonl"


def save_run(run_path, script=None, criteria=(REFUND, SORRY), documents=(TEXT,)):
    judge = ScriptedJudge({"refund": "unfulfilled"} | (script or {}))
    results = score_many(list(criteria), documents, judge=judge, out=run_path, cache=False)
    judge.requests.clear()
    return judge, results


class LockedMetric(Metric):
    name = "measured"
    build_count = 0

    def build_case(self, document, draft):
        self.build_count += 1
        rubric = Rubric(criteria=[f"Describes {document.id}."])
        lock = Lock("B", 70, 84, (Reading("merges", 3, ("abc123",), 2),))
        return Case(
            document,
            rubric,
            Case.from_document(rubric, document).passages,
            Background(prompt="Other background."),
            lock,
            notes=("A note.",),
        )


@pytest.mark.parametrize("metric", [[REFUND, SORRY], LockedMetric()])
def test_loaded_results_equal_saved_results(run_path, metric):
    documents = [
        Document("00042", f"{TEXT}\u2028第一句。\x1b[31m", prompt="Why?", critical=True, columns={"team": "None"}),
        Document("2", "", named=False),
        Document("broken.pdf", "", error="broken.pdf has no text."),
    ]
    script = {"refund": Verdict(error="No reply."), "sorry": Verdict("mostly_fulfilled", (2,), "Yes.", model="m-1")}
    results = score_many(metric, documents, judge=ScriptedJudge(script), out=run_path, keep_columns=["team"])
    for _ in range(2):
        for loaded, result in zip(load_run(run_path), results, strict=True):
            assert loaded == result
            for name in ("document", "case", "usage", "models"):
                assert getattr(loaded, name) == getattr(result, name)


def test_every_field_of_a_document_is_saved(run_path):
    document = Document(
        "caf\udce9.md",  # a file name that is not UTF-8
        TEXT,
        prompt="Why?",
        instructions="Be brief.",
        context="It was late.",
        chunk_count=2,
        reference="Sorry.",
        messages=(
            Message(
                "assistant", TEXT, (ToolCall("get", {"ids": [1, None]}, "c1"), ToolCall("put", "{")), had_reasoning=True
            ),
            Message("tool", "Late.", call_id="c1", name="get"),
        ),
        criteria=("Is brief.",),
        critical=True,
        columns={"team": "Core"},
        named=False,
        error="Unreadable.",
        answers={"refund": Answer(True, "By phone."), "sorry": Answer("unfulfilled", hash="v1-0")},
        unread="Page 2.",
        notes=("Hidden text.",),
        reasoning="Thinking.",
    )
    empty = Document("", "")
    assert [name for name in Document.__slots__ if getattr(document, name) == getattr(empty, name)] == []
    score_many([REFUND, SORRY], [document], judge=ScriptedJudge(), out=run_path, keep_columns=["team"])
    assert [result.document for result in load_run(run_path)] == [document]


def test_every_field_of_a_finding_has_a_stored_key():
    # Only a calibration reads `probability`, and then it takes the verdicts from the cache.
    assert {*FindingRecord.__slots__} - {"id"} == {*Finding.__slots__} - {"criterion", "probability"}


def test_saved_answer_does_not_decide_another_criterion_with_the_same_id(run_path):
    judge, _ = save_run(run_path, documents=[Document("a", TEXT, answers={"refund": Answer(True)})])
    assert [result.document.answers for result in load_run(run_path)] == [{"refund": Answer(True)}]
    [result] = score_many([REFUND | {"text": "Offers a voucher."}], run_path, judge=judge, cache=False)
    assert [(f.label, f.decided_by) for f in result.criteria] == [("unfulfilled", "scripted")]


def test_a_fixed_rubric_is_saved_once(run_path):
    save_run(run_path, documents=["One.", "Two."])
    assert run_path.read_text().startswith('{"format":"steadyscore-run","version":1,')
    assert run_path.read_text().count("Offers a refund.") == 1


def test_version_1_sample_is_loaded_and_rescored():
    saved = load_run(SAMPLE)
    assert (saved.metric, len(saved), list(saved.judges.values())) == ("support", 3, ["scripted"])
    assert [(r.id, r.outcome, r.score) for r in saved] == [("a", "pass", 100), ("b", "fail", 50), ("c", "fail", 0)]
    assert next(iter(saved)).criteria[0].evidence[0].quote == "We will refund you."
    assert [result.score for result in score_many([REFUND, SORRY | {"weight": 3}], SAMPLE)] == [100, 75, 0]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text.replace('"version":1', '"version":2', 1), "format version 2.*upgrade steadyscore"),
        (lambda text: text[:-30], r"run.jsonl, line 4: the saved run is damaged or cut off \(invalid JSON"),
        (lambda text: text.rsplit("\n", 2)[0], "it has 2 of its 3 results"),
        (lambda text: text.replace('"evidence":[2]', '"evidence":[0]'), "line 2.*cites passage 0"),
        (lambda text: text.replace('"evidence":[2]', '"evidence":[3]'), "line 2.*cites passage 3"),
        (lambda text: text.replace('"low":100', '"low":"<b>"'), "line 2.*low.*valid integer"),
        (lambda text: text.replace('"votes"', '"vote"'), "line 2.*criteria.0.vote"),
        (lambda text: text.replace('"id":"refund","label"', '"id":"other","label"'), "line 2.*'other' does not match"),
        (lambda text: text.replace('"confirm":"outcome",', ""), "confirm: Field required"),
        (lambda text: text.replace('"label":"unfulfilled"', '"label":"great"'), "line 3.*unknown label 'great'"),
    ],
)
def test_newer_or_damaged_run_is_rejected_with_a_one_line_error(tmp_path, run_path, damage, message):
    run_path.write_text(damage(SAMPLE.read_text()))
    (tmp_path / "rubric.yaml").write_text("criteria: [Apologises.]")
    completed = run_cli("score", tmp_path / "rubric.yaml", run_path)
    assert (completed.status, completed.out, len(completed.err.splitlines())) == (2, "", 1)
    assert re.search(message, completed.err)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_reformatted_and_reencoded_run_loads_the_same_results(run_path, encoding):
    lines = (json.dumps(json.loads(line), sort_keys=True) for line in SAMPLE.read_text().splitlines())
    run_path.write_text("\r\n".join(lines) + "\r\n\r\n", encoding, newline="")
    assert list(load_run(run_path)) == list(load_run(SAMPLE))


def test_dataset_is_rejected_as_a_saved_run(run_path):
    run_path.write_text('{"text": "Hello."}\n')
    with pytest.raises(InputError, match="is not a saved run"):
        load_run(run_path)


def test_failed_run_leaves_the_existing_file_unchanged(tmp_path, run_path):
    save_run(run_path)
    earlier = run_path.read_bytes()

    def fail_on_second_document(request, question):
        if "Two" in request.passages[0].text:
            raise JudgeUnusable("No quota.")
        return "fully_fulfilled"

    with pytest.raises(JudgeUnusable):
        score_many([SORRY], ["One.", "Two."], judge=ScriptedJudge(fail_on_second_document), out=run_path)
    score_many([SORRY], ["Three."], judge=ScriptedJudge(default=Verdict(error="HTTP 500")), out=run_path)
    assert run_path.read_bytes() == earlier
    assert list(tmp_path.iterdir()) == [run_path]


@pytest.mark.parametrize(("name", "message"), [("run.jsonl", "one of the inputs"), ("run.xlsx", "use .jsonl")])
def test_invalid_output_path_is_rejected_before_any_request(tmp_path, run_path, name, message):
    judge, _ = save_run(run_path)
    with pytest.raises(InputError, match=message):
        score_many(["Is new."], run_path, judge=judge, out=tmp_path / name)
    assert judge.requests == []


def test_run_can_be_saved_again_inside_its_input_directory(tmp_path, run_path):
    (tmp_path / "reply.md").write_text(TEXT)
    for _ in range(2):
        assert len(score_many([SORRY], tmp_path, judge=ScriptedJudge(), out=run_path)) == 1


def test_rescoring_with_new_weights_needs_no_request_cache_or_judge(tmp_path, run_path):
    rubric, reply = tmp_path / "rubric.yaml", tmp_path / "reply.md"
    reply.write_text(TEXT)
    rubric.write_text(json.dumps({"criteria": [REFUND, SORRY]}))
    with Loopback({"refund": "unfulfilled"}) as server:
        assert run_cli("score", rubric, reply, *server.options, "--no-cache", "--out", run_path).status == 1
        server.requests.clear()
        server.respond = build_error_reply(401)
        rubric.write_text(json.dumps({"criteria": [SORRY | {"weight": 3, "id": "renamed"}, REFUND]}))
        for options in ([], server.options):
            completed = run_cli(
                "score", rubric, run_path, *options, "--no-cache", "--json", "--out", tmp_path / "again.jsonl"
            )
            assert (completed.status, completed.rows[0]["score"], completed.rows[0]["criteria"][0]["id"]) == (
                0,
                75,
                "renamed",
            )
            assert load_run(tmp_path / "again.jsonl").judges == load_run(run_path).judges
    assert server.requests == []


@pytest.mark.parametrize(
    ("rubric", "options", "expected_requests"),
    [
        ([REFUND, SORRY | {"text": "Apologises twice."}], {}, [["sorry"]]),
        ([REFUND, SORRY | {"each_passage": True}], {}, [["sorry"]]),
        ([REFUND | {"expect": "absent"}, SORRY | {"gate": True}], {}, []),
        ([REFUND, SORRY], {"context": "The order was late."}, [["refund", "sorry"]]),
    ],
)
def test_rescoring_requests_only_criteria_whose_judge_input_changed(run_path, rubric, options, expected_requests):
    judge, _ = save_run(run_path)
    score_many(rubric, run_path, judge=judge, cache=False, **options)
    assert judge.asked == expected_requests


@pytest.mark.parametrize(
    ("change", "expected_requests"), [({"points": 60}, []), ({"description": "Half."}, [["sorry"]])]
)
def test_rescoring_reuses_verdicts_unless_a_label_description_changes(run_path, change, expected_requests):
    judge, _ = save_run(run_path, {"sorry": "partially_fulfilled"})
    scale = DEFAULT_SCALE.model_dump()
    scale["partially_fulfilled"] |= change
    [result] = score_many({"scale": scale, "criteria": [SORRY]}, run_path, judge=judge, cache=False)
    assert (judge.asked, result.score) == (expected_requests, change.get("points", 50))


def test_rescoring_retries_failures_and_requests_everything_from_another_judge(run_path):
    save_run(run_path, {"sorry": Verdict(error="HTTP 500")})
    same, other = ScriptedJudge(), ScriptedJudge(identity="other")
    assert [score_many([REFUND, SORRY], run_path, judge=judge)[0].score for judge in (same, other)] == [50, 100]
    assert (same.asked, other.asked) == ([["sorry"]], [["refund", "sorry"]])


def test_new_criterion_is_undecided_unless_a_judge_is_specified(run_path):
    save_run(run_path)
    [result] = score_many([SORRY, {"id": "new", "text": "Is brief."}], run_path)
    assert (result.outcome, result.low, result.high) == ("undecided", 50, 100)
    assert "add judge='scripted'" in result.reason


def test_remote_labels_are_contenders_only_while_the_criterion_is_a_gate(tmp_path, run_path):
    save_run(run_path, {"sorry": Verdict("fully_fulfilled", (2,), remote=("unfulfilled",))})
    gated = tmp_path / "gated.jsonl"
    assert score_many([SORRY | {"gate": True}], run_path, out=gated)[0].outcome == "undecided"
    assert score_many([SORRY], gated)[0].outcome == "pass"


def test_result_has_a_note_if_new_weights_make_unconfirmed_verdicts_decisive(run_path):
    judge = ScriptedJudge({"refund": "unfulfilled"}, samples=True)
    score_many([REFUND, SORRY], [TEXT], judge=judge, confirm="off", out=run_path)
    [result] = score_many([REFUND, SORRY | {"weight": 3}], run_path, judge=judge, cache=False)
    assert (result.outcome, len(judge.requests), "not confirmed" in result.case.notes[0]) == ("pass", 1, True)


@pytest.mark.parametrize("added", [[], [{"id": "brief", "text": "Is brief."}]])
def test_a_new_gate_with_one_saved_vote_is_confirmed(run_path, added):
    judge = ScriptedJudge({"sorry": ["unfulfilled", *["fully_fulfilled"] * 30]}, samples=True)
    score_many([REFUND, SORRY], [TEXT], judge=judge, confirm="off", out=run_path)
    rubric = [REFUND, SORRY | {"gate": True}, *added]
    [offline] = score_many(rubric, run_path, cache=False)
    assert (offline.outcome, "add judge='scripted'" in offline.reason) == ("undecided", True)
    [result] = score_many(rubric, run_path, judge=judge)
    assert (result.outcome, result.criteria[1].votes["unfulfilled"]) == ("pass", 1)


def test_a_new_gate_with_enough_saved_votes_needs_no_judge(run_path):
    score_many([SORRY], [TEXT], judge=ScriptedJudge(samples=True), confirm="grade", out=run_path)
    [result] = score_many([SORRY | {"gate": True}], run_path, cache=False)
    assert (result.outcome, result.case.notes) == ("pass", ())


def test_rescoring_reruns_checks_and_keeps_human_answers_with_another_judge(run_path):
    short = {"id": "short", "text": "Is short.", "check": {"words": {"max": 50}}}
    save_run(run_path, criteria=[REFUND, short], documents=[Document("a", TEXT, answers={"refund": Answer(True)})])
    rubric = [REFUND, short | {"check": {"words": {"max": 2}}}]
    [result] = score_many(rubric, run_path, judge=ScriptedJudge(default="unfulfilled", identity="other"))
    assert [(f.label, f.decided_by) for f in result.criteria] == [
        ("fully_fulfilled", "person"),
        ("unfulfilled", "code"),
    ]


def test_a_metric_does_not_build_a_saved_case_again(run_path):
    metric = LockedMetric()
    results = score_many(metric, [TEXT], judge=ScriptedJudge(), out=run_path)
    assert (score_many(metric, load_run(run_path), cache=False), metric.build_count) == (results, 1)


def test_locked_grade_is_recomputed_from_saved_readings(run_path):
    def build_rubric(step):
        locked = {"signals": [{"name": "length", "steps": [step]}], "grades": {"A": 1, "D": 0}}
        return Rubric.model_validate({"criteria": [SORRY], "locked": locked})

    [first] = score_many(
        build_rubric(10).with_signals({"length": lambda _: 12}), [TEXT], judge=ScriptedJudge(), out=run_path
    )
    [second] = score_many(build_rubric(20), run_path, cache=False)
    assert [(result.grade, result.score) for result in (first, second)] == [("A", 95), ("D", 54)]


def test_csv_has_a_row_for_each_document_and_a_column_for_each_criterion(tmp_path):
    path = tmp_path / "run.CSV"
    save_run(path, documents=[Document("00042", "Désolé."), Document("=SUM(A1)", "")])
    assert path.read_bytes().startswith(b"\xef\xbb\xbfid,outcome,score,low,high,merit,grade,reason,label: refund,")
    with path.open(encoding="utf-8-sig", newline="") as file:
        first, second = csv.DictReader(file)
    assert (first["id"], first["score"], first["label: refund"]) == ("00042", "50", "unfulfilled")
    assert first["findings"].endswith('Apologises. [fully_fulfilled] "Désolé."')
    assert (second["id"], second["label: sorry"]) == ("'=SUM(A1)", "")


@given(st.text("=+-@＝ \t\r\n;\"'\u200b\x00a1", max_size=8))
def test_csv_cell_cannot_start_a_formula_with_any_delimiter(text):
    cell = build_csv_row(build_unscored_result(Document(text, ""), "undecided", "Why."), None)[0]
    assert not any(part.lstrip(' "\u200b').startswith(tuple("=+-@＝")) for part in re.split("[;\t\r\n]", cell))
