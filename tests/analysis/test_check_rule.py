"""A check passes only if every row of the baseline was compared under the same test, and none got worse."""

import json
import random
from dataclasses import replace
from itertools import cycle

import pytest
from support import ScriptedJudge

import steadyscore
from steadyscore import Document, InputError, JudgeUnusable, Rubric, Usage, Verdict
from steadyscore.core.result import Case
from steadyscore.drafting.steps import CompletionRequest, DraftPlan, Task
from steadyscore.judges.base import Completion
from steadyscore.metrics.base import Metric, RubricMetric

RUBRIC = [
    {"id": "refund", "text": "Offers a refund.", "gate": True, "if_silent": "ask"},
    {"id": "sorry", "text": "Apologises.", "gate": True},
    {"id": "tidy", "check": {"forbids": ["TODO"]}, "weight": 0.01},
]
PASSES, SILENT, UNSURE, FAILS = "refund sorry", "sorry", "refund maybe-sorry", "no-refund sorry"


def select_by_words(request, question):
    """A criterion is met if the text has its id, or the last word of a criterion without one."""
    words = " ".join(passage.text for passage in request.passages).split()
    word = question.id if "-" not in question.id else question.text.split()[-1]
    if f"maybe-{word}" in words:
        return Verdict("fully_fulfilled", (1,), contenders=("unfulfilled",))
    return "fully_fulfilled" if word in words else "unfulfilled" if f"no-{word}" in words else "not_stated"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "baseline.json"


def check_change(path, rubric, before, after, judge=None, **options):
    options |= {"judge": judge or ScriptedJudge(select_by_words), "baseline": path, "cache": False}
    steadyscore.check(rubric, before, update=True, **options)
    return steadyscore.check(rubric, after, **options)


@pytest.mark.parametrize(
    ("before", "after", "kind", "ordinary", "regenerated", "critical"),
    [
        (PASSES, UNSURE, "undecided", "undecided", "pass", "undecided"),
        (PASSES, SILENT, "regression", "fail", "pass", "fail"),
        (PASSES, f"{PASSES} TODO", "regression", "fail", "pass", "fail"),
        (SILENT, FAILS, "regression", "fail", "pass", "fail"),
        (UNSURE, "refund", "regression", "fail", "pass", "fail"),
        (SILENT, SILENT, "undecided", "pass", "pass", "undecided"),
        (SILENT, PASSES, "undecided", "pass", "pass", "pass"),
        (FAILS, "no-refund", "regression", "fail", "pass", "fail"),
        (FAILS, f"{FAILS} TODO", "regression", "fail", "pass", "fail"),
        ("refund", "hello", "regression", "fail", "pass", "fail"),
        (FAILS, "", "regression", "fail", "pass", "fail"),
        (FAILS, f"{FAILS} again", "known failure", "pass", "pass", "pass"),
        ("no-refund", FAILS, "known failure", "pass", "pass", "pass"),
    ],
)
def test_change_of_one_row_sets_its_kind_and_the_outcome(path, before, after, kind, ordinary, regenerated, critical):
    def get_outcome(is_critical, is_regenerated):
        old, new = ([Document("a", text, critical=is_critical)] for text in (before, after))
        report = check_change(path, RUBRIC, old, new, regenerated=is_regenerated, tolerance=100)
        assert report.rows[0].kind == kind
        return report.outcome

    assert [get_outcome(False, False), get_outcome(False, True), get_outcome(True, True)] == [
        ordinary,
        regenerated,
        critical,
    ]


@pytest.mark.parametrize(("before", "after"), [(PASSES, UNSURE), (FAILS, "no-refund")])
def test_regenerated_rows_that_all_get_worse_fail_the_check(path, before, after):
    old, new = ([Document(str(n), text) for n in range(12)] for text in (before, after))
    report = check_change(path, RUBRIC, old, new, regenerated=True, tolerance=100)
    assert (report.outcome, report.alarms[0].partition(":")[0]) == ("fail", "12 documents got worse and 0 improved")


def test_split_votes_on_a_critical_row_do_not_pass(path):
    alternating = cycle(["unfulfilled", "fully_fulfilled"])
    judge = ScriptedJudge(
        lambda r, q: next(alternating) if "now" in r.passages[0].text else "fully_fulfilled", samples=True
    )
    old, new = ([Document("a", text, critical=True)] for text in ("then", "now"))
    assert check_change(path, RUBRIC[:1], old, new, judge, tolerance=100).outcome == "undecided"


def test_confirmation_corrects_errors_on_a_second_gate_of_a_known_failure(path):
    errors = iter(["unfulfilled"] * 3)

    def select_with_errors(request, question):
        is_exposed = question.id == "sorry" and "again" in request.passages[0].text
        return (is_exposed and next(errors, None)) or select_by_words(request, question)

    old, new = ([Document("a", text)] for text in (FAILS, f"{FAILS} again"))
    report = check_change(path, RUBRIC, old, new, ScriptedJudge(select_with_errors, samples=True))
    assert (report.outcome, report.rows[0].kind) == ("pass", "known failure")


def test_known_failure_that_now_fails_an_included_metric_is_a_regression(path):
    def select_label(request, question):
        if question.id == "refund":
            return "unfulfilled"
        return request.scale.worst if "red" in question.text else request.scale.best

    rubric = {"criteria": RUBRIC[:1], "include": ["faithfulness"]}
    old, new = ([Document("a", f"The mug is {colour}.", context="The mug is blue.")] for colour in ("blue", "red"))
    assert check_change(path, rubric, old, new, ScriptedJudge(select_label)).rows[0].kind == "regression"


def test_criterion_deleted_from_a_checklist_is_a_changed_test_and_keys_hold_no_words(path):
    row = {"id": "a", "text": "refund", "criteria": ["Grants Ada a refund", "Tells Ada sorry"]}
    report = check_change(path, "checklist", [row], [row | {"criteria": row["criteria"][:1]}], regenerated=True)
    [changed] = report.rows
    assert (report.outcome, changed.kind, changed.reason) == (
        "fail",
        "changed test",
        "Its criteria changed, from 2 to 1.",
    )
    assert "ada" not in path.read_text().lower()
    assert check_change(path, "checklist", [row], [row | {"criteria": row["criteria"][::-1]}]).outcome == "pass"


def test_output_with_fewer_claims_is_no_changed_test(path):
    judge = ScriptedJudge(lambda request, question: request.scale.best)
    old, new = ([Document("a", "The mug is blue. " + more, context="Mugs.")] for more in ("The mug is large.", ""))
    assert check_change(path, "faithfulness", old, new, judge).rows[0].kind == "held"


def test_answer_with_a_hash_is_bound_to_its_text_and_criterion():
    def score(text, answer, criterion=RUBRIC[0]):
        return steadyscore.score([criterion], text, answers={"refund": answer}, judge=ScriptedJudge(select_by_words))

    stale = score(SILENT, {"answer": "yes", "hash": "other"})
    answer = {"answer": "yes", "hash": stale.case.notes[0].split("`")[1].removeprefix("hash: ")}
    assert [stale.outcome, score(f" {SILENT}\n", answer).outcome, score(FAILS, answer).outcome] == [
        "undecided",
        "pass",
        "fail",
    ]
    assert score(SILENT, answer, RUBRIC[0] | {"text": "Offers a full refund."}).outcome == "undecided"


def test_recorded_date_is_reused_until_update_accepts_another(path):
    def check(suffix="", **options):
        judge = ScriptedJudge()
        rows = [Document("a", f"Engineer, March 2015 to present.{suffix}")]
        steadyscore.check(["Is an engineer."], rows, baseline=path, judge=judge, cache=False, **options)
        return [str(request.as_of) for request in judge.requests]

    check(update=True, as_of="2020-06-15")
    assert check() == check(as_of="2020-06-15") == []
    assert check(" Edited.") == check(" Edited.", update=True) == ["2020-06-01"]
    assert json.loads(path.read_text())["as_of"] == "2020-06-15"
    with pytest.raises(InputError, match="the date was 2020-06-15 and is now 2024-02-29"):
        check(" Edited.", as_of="2024-02-29")
    assert check(" Edited.", as_of="2024-02-29", update=True) == ["2024-02-01"]


def draft_check(prompt):
    roles = yield from Task("role", {"rule": "A rule.", "other": "No rule."}).classify([("", prompt)])
    completion = yield CompletionRequest("Write a check.", prompt, {"type": "object"})
    return completion.data if roles[0].label == "rule" else None


class Drafted(Metric):
    """The judge labels the prompt, and then writes a check for it."""

    name = "drafted"

    def build_requests(self, document):
        return DraftPlan(draft_check, document.prompt)

    def build_case(self, document, check):
        return Case.from_document(
            Rubric(criteria=[{"id": "rule", "text": "Follows the rule.", "check": check}]), document
        )


class DraftingJudge(ScriptedJudge):
    def __init__(self, error=None):
        super().__init__(lambda request, _: Verdict("rule") if request.kind == "role" else "fully_fulfilled")
        self.error = error

    async def judge(self, request):
        if self.error:
            raise self.error
        return await super().judge(request)

    async def complete(self, instructions, text, schema):
        if self.error:
            raise self.error
        return Completion({"contains": [text.split()[-1]]}, Usage(1))


@pytest.mark.parametrize("metric", [Drafted(), RubricMetric(Rubric(include=["drafted"]), {"drafted": Drafted()})])
def test_drafting_answers_replay_with_no_judge_and_no_cache(path, metric):
    def check(text, prompt="Sign as Lovelace", error=JudgeUnusable("No key."), **options):  # noqa: B008
        rows = [Document("a", text, prompt=prompt)]
        return steadyscore.check(metric, rows, baseline=path, judge=DraftingJudge(error), cache=False, **options)

    check("Yours, Lovelace", error=None, update=True)
    recorded = path.read_text()
    assert "Lovelace" not in recorded
    assert (check("Yours, Lovelace").replayed, check("Yours, Ada").rows[0].kind) == (1, "regression")
    check("Yours, Lovelace", update=True)
    assert path.read_text() == recorded

    assert check("Yours, Lovelace", "Sign as Yours", None).rows[0].kind == "changed test"
    outage = steadyscore.JudgeFailed("HTTP 500")
    assert check("Yours, Lovelace", "Sign as Yours", outage).outcome == "undecided"
    with pytest.raises(steadyscore.JudgeFailed, match="The baseline was not written"):
        check("Yours, Lovelace", "Sign as Yours", outage, update=True)

    data = json.loads(recorded)
    path.write_text(json.dumps(data | {"drafts": dict.fromkeys(data["drafts"], 7)}))
    with pytest.raises(InputError, match="`drafts` are damaged"):
        check("Yours, Lovelace")
    path.write_text(json.dumps(data | {"drafts": {}}))
    assert (check("Yours, Lovelace").outcome, check("Yours, Lovelace").replayed) == ("pass", 1)
    check("Yours, Lovelace", error=None, update=True)
    assert path.read_text() == recorded


def test_line_that_the_judge_cannot_read_is_recorded_as_undecided(path):
    unreadable = Verdict(error="it reads only English", is_unreadable=True)
    judge = ScriptedJudge(lambda *_: unreadable)
    rows = [Document("a", "Hallo.", instructions="Antworte kurz.")]
    steadyscore.check("format", rows, baseline=path, judge=judge, cache=False, update=True)
    judge.requests.clear()
    report = steadyscore.check("format", rows, baseline=path, judge=judge, cache=False)
    assert (report.replayed, report.rows[0].kind, judge.requests) == (1, "undecided", [])


WORDS = ["refund", "no-refund", "sorry", "maybe-sorry", "TODO", "hello"]


def compute_expected_state(row):
    """Return the row's rank (0 passes, 1 is undecided, 2 fails), and which gates and checks it meets and misses."""
    words = row["text"].split()
    sorry = None if "maybe-sorry" in words else "sorry" in words
    met = {"refund": "refund" in words, "sorry": sorry, "tidy": "TODO" not in words}
    fails = sorry is False or (not met["refund"] and "no-refund" in words)
    return 2 if fails else 0 if met["refund"] and sorry else 1, met


def should_pass(before, after):
    now = {row["id"]: row for row in after}
    for old in before:
        if (new := now.get(old["id"])) is None or (old["critical"] and not new.get("critical")):
            return False
        (old_rank, old_met), (rank, met) = compute_expected_state(old), compute_expected_state(new)
        if rank > old_rank or any(old_met[name] and met[name] is False for name in met):
            return False
    ranks = {row["id"]: compute_expected_state(row)[0] for row in before}
    critical = [(compute_expected_state(row)[0], ranks.get(row["id"])) for row in after if row.get("critical")]
    return all(rank == 0 or rank == old_rank == 2 for rank, old_rank in critical)


def mutate_rows(rows, rng):
    index, others = rng.randrange(len(rows)), list(rows)
    row = others.pop(index)
    return rng.choice(
        [
            others,
            [*others, row | {"id": f"renamed-{rng.random()}"}],
            rng.sample(rows, len(rows)),
            [*rows, row | {"id": f"copy-{rng.random()}"}],
            [*others, row | {"text": f"{row['text']} {rng.choice(WORDS)}"}],
            [*others, row | {"text": " ".join(rng.sample(WORDS, 2))}],
            [each | {"timestamp": rng.random()} for each in rows],
            [{k: v for k, v in each.items() if k != "team"} for each in rows],
            [{k: v for k, v in each.items() if k != "critical"} for each in rows],
        ]
    )


def test_mutated_datasets_pass_exactly_when_the_rule_says_so(path):
    outcomes = []
    for seed in range(300):
        rng = random.Random(seed)
        texts = rng.choices([PASSES, SILENT, UNSURE, FAILS, "refund TODO"], [5, 1, 1, 1, 1], k=5)
        before = [
            {"id": str(n), "text": text, "critical": rng.random() < 0.15, "team": "core"}
            for n, text in enumerate(texts)
        ]
        after = before
        for _ in range(rng.randint(1, 3)):
            after = mutate_rows(after, rng)
        path.unlink(missing_ok=True)
        report = check_change(path, RUBRIC, before, after, tolerance=100)
        assert (report.outcome == "pass") == should_pass(before, after), (seed, before, after)
        assert {row.id for row in report.rows} == {row["id"] for row in before + after}
        outcomes.append(report.outcome)
    assert min(map(outcomes.count, ("pass", "undecided", "fail"))) >= 10


def test_repeated_id_is_an_error(path):
    with pytest.raises(InputError, match="'a' is repeated"):
        check_change(path, RUBRIC, [row := Document("a", PASSES)], [row, replace(row, text=FAILS)])
