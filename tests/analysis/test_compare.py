import json
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from loopback import Loopback, build_error_reply
from sklearn.metrics import balanced_accuracy_score, cohen_kappa_score
from support import ScriptedJudge, run_cli

import steadyscore
from steadyscore import Reply, Usage, Verdict
from steadyscore.analysis.compare.agreement import compute_balanced_accuracy, compute_kappa
from steadyscore.core.errors import JudgeFailed
from steadyscore.core.rubric import PinnedJudge
from steadyscore.storage.pin import write_pin

LABELS = ["unfulfilled", "mostly_unfulfilled", "partially_fulfilled", "mostly_fulfilled", "fully_fulfilled"]
CRITERIA = [{"id": f"c{number}", "text": f"Does thing {number}."} for number in range(4)]


def make_simulated_judge(name, harsh_on=(), error_rate=0.0, seed=0):
    """True labels are mid-scale. `harsh_on` criteria get one label less; random errors are one label either way."""
    rng = random.Random(f"{name}{seed}")

    def get_label(request, question):
        true_index = random.Random(request.passages[0].text + question.id).choice([2, 3])
        offset = rng.choice([-1, 1]) if rng.random() < error_rate else 0
        return LABELS[true_index - (question.id in harsh_on) + offset]

    return ScriptedJudge(get_label, samples=True, identity=name)


def compare(judges, documents=60, **options):
    texts = [f"Document {number}." for number in range(documents)]
    return steadyscore.compare(CRITERIA, texts, judges, **{"cache": False} | options)


def test_bias_and_standard_deviation_are_estimated_separately():
    noisy, harsh = compare(
        [make_simulated_judge("noisy", error_rate=0.64), make_simulated_judge("harsh", ["c0", "c1"], error_rate=0.04)],
        runs=4,
    ).judges
    # One label is 6.25 points of the score, so σ is 12.5 √error_rate.
    assert (noisy.sigma, harsh.sigma) == (pytest.approx(10, rel=0.12), pytest.approx(2.5, rel=0.2))
    assert harsh.leaning.interval.low < -12.5 < harsh.leaning.interval.high < -10
    assert (noisy.leans, harsh.leans) == ("milder", "harsher")


@pytest.mark.parametrize("documents", [1, 30])
def test_identical_judges_are_not_significantly_different(documents):
    for seed in range(5):
        judge = make_simulated_judge("twin", error_rate=0.3, seed=seed)
        comparison = compare([judge, judge], documents, runs=4, cache=True)
        assert [(each.name, each.leans) for each in comparison.judges] == [("twin", None), ("twin #2", None)]
        assert not comparison.pairs[0].different
        if seed == 0:
            assert len(judge.requests) == 2 * 4 * documents
        run_cli("cache", "clear")


def test_one_harsh_judge_does_not_make_the_others_mild():
    judges = [
        make_simulated_judge("a", error_rate=0.1),
        make_simulated_judge("b", error_rate=0.1),
        make_simulated_judge("harsh", ["c0", "c1"]),
    ]
    assert [judge.leans for judge in compare(judges, 20, runs=2).judges] == [None, None, "harsher"]


def test_bias_is_detected_on_one_document_with_enough_repeats():
    judges = [
        make_simulated_judge("a", error_rate=0.2),
        make_simulated_judge("harsh", ["c0", "c1", "c2"], error_rate=0.2),
    ]
    assert [judge.leans for judge in compare(judges, 1, runs=12).judges] == ["milder", "harsher"]


def test_flip_rate_is_the_probability_that_two_repeats_disagree():
    stochastic_judge = ScriptedJudge(default=["fully_fulfilled", "fully_fulfilled", "unfulfilled"], samples=True)
    [judge] = compare([stochastic_judge], 1, runs=3).judges
    assert (judge.flips, judge.leaning) == (pytest.approx(2 / 3), None)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 2)), max_size=30))
def test_the_formulas_agree_with_scikit_learn(extra_pairs):
    pairs = [(True, 0), (False, 2), *extra_pairs]
    matrix = np.zeros((2, 3))
    for passes, outcome in pairs:
        matrix[int(not passes), outcome] += 1
    human_labels, judge = [passes for passes, _ in pairs], [outcome == 0 for _, outcome in pairs]
    assert compute_balanced_accuracy(matrix) == pytest.approx(balanced_accuracy_score(human_labels, judge))
    assert compute_kappa(matrix) == pytest.approx(cohen_kappa_score(human_labels, judge))


class PricedJudge:
    """Documents with even numbers should pass. The verdict is inverted where `is_wrong(number)` is true."""

    samples = False

    def __init__(self, identity, cost, is_wrong):
        self.identity, self.cost, self.is_wrong = identity, cost, is_wrong

    async def judge(self, request):
        number = int(request.passages[0].text.strip("Document ."))
        label = "fully_fulfilled" if (number % 2 == 0) != self.is_wrong(number) else "unfulfilled"
        return Reply({q.id: Verdict(label, (1,)) for q in request.criteria}, Usage(1, 10, 10, self.cost))


def get_recommendation(documents, **error_predicates):
    judges = [PricedJudge(name, cost, wrong) for cost, (name, wrong) in enumerate(error_predicates.items(), 1)]
    labels = [{"id": number + 1, "label": "fail" if number % 2 else "pass"} for number in range(documents)]
    return compare(judges, documents, labels=labels).recommendation


def test_the_cheapest_judge_that_is_not_measurably_worse_is_recommended():
    recommendation = get_recommendation(
        200, poor=lambda n: n % 3 == 0, fair=lambda n: n == 7, expensive=lambda n: False
    )
    assert (recommendation.judge, recommendation.too_few_labels) == ("fair", False)


def test_outage_does_not_lower_a_judges_cost_and_makes_the_recommendation_provisional():
    class FailingJudge(PricedJudge):
        async def judge(self, request):
            if int(request.passages[0].text.strip("Document .")) >= 10:
                raise JudgeFailed("the server is down")
            return await super().judge(request)

    labels = [{"id": n + 1, "label": None if n == 39 else "fail" if n % 2 else "pass"} for n in range(40)]
    comparison = compare(
        [FailingJudge("down", 1, lambda n: False), PricedJudge("up", 2, lambda n: False)], 40, labels=labels
    )
    assert [judge.cost for judge in comparison.judges] == [1, 2]
    assert comparison.recommendation.reason == (
        "Balanced accuracy 1.00 on 39 labelled documents; down refused or left undecided documents that should fail. "
        "This is provisional: missing verdicts count against down."
    )


@pytest.mark.parametrize(
    ("verdict", "period"),
    [
        (Verdict(error="refused"), 2),
        (Verdict(error="refused"), 40),
        (Verdict("unfulfilled", (1,), "", None, LABELS), 2),
    ],
    ids=["refuses all", "refuses one", "unsure of all"],
)
def test_a_judge_that_does_not_decide_the_documents_that_should_fail_is_never_recommended(verdict, period):
    class AbstainingJudge(PricedJudge):
        async def judge(self, request):
            reply = await super().judge(request)
            abstains = int(request.passages[0].text.strip("Document .")) % period == 1
            return Reply(dict.fromkeys(reply.verdicts, verdict), reply.usage) if abstains else reply

    labels = [{"id": n + 1, "label": "fail" if n % 2 else "pass"} for n in range(40)]
    abstaining, deciding = (
        AbstainingJudge("abstaining", 1, lambda n: False),
        PricedJudge("deciding", 2, lambda n: n < 4),
    )
    assert compare([abstaining, deciding], 40, labels=labels).recommendation.judge == "deciding"
    assert compare([abstaining], 40, labels=labels).recommendation.judge is None


def test_recommendation_reports_a_small_sample_and_requires_accuracy_above_chance():
    inconclusive = get_recommendation(24, cheap=lambda n: n < 2, expensive=lambda n: False)
    assert (inconclusive.judge, inconclusive.too_few_labels) == ("cheap", True)
    too_small = get_recommendation(6, cheap=lambda n: False)
    assert (too_small.judge, too_small.too_few_labels) == (None, True)
    assert get_recommendation(40, lenient=lambda n: n % 2 == 1).judge is None


def test_labels_for_criteria_follow_the_rubrics_scale_and_direction():
    rubric = [{"id": "rude", "text": "Is rude.", "expect": "absent"}, {"id": "kind", "text": "Is kind."}]
    judge = ScriptedJudge({"rude": "not_stated", "kind": Verdict("fully_fulfilled", (1,), contenders=("unfulfilled",))})
    labels = [
        {"id": 1, "criterion": "rude", "label": "no"},
        {"id": 2, "criterion": "Is rude.", "label": "Fully fulfilled"},
        {"id": 2, "criterion": "kind", "label": "pass"},
    ]
    agreement = steadyscore.compare(rubric, ["A.", "B."], [judge], labels=labels).judges[0].agreement
    assert agreement.confusion == {
        "pass": {"pass": 1, "undecided": 1, "fail": 0},
        "fail": {"pass": 1, "undecided": 0, "fail": 0},
    }
    assert (agreement.balanced_accuracy.value, agreement.undecided) == (0.25, pytest.approx(1 / 3))


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("r.yaml").write_text("# Ours.\nname: ours  # keep\ncriteria:\n- {id: kind, text: Is kind.}  # too\n")
    Path("rows.csv").write_text("id,text\n" + "".join(f"{n},{'Kind' if n % 2 else 'Cold'} {n}.\n" for n in range(24)))
    Path("labels.csv").write_text("ID;Label\n" + "".join(f"{n};{'Pass' if n % 2 else 'FAIL'}\n" for n in range(24)))

    def get_label(request, criterion):
        is_reasoning = request.body.get("reasoning_effort") == "high"
        return "unfulfilled" if is_reasoning and "Cold" in request.text else "fully_fulfilled"

    with Loopback(get_label) as server:
        judges = [f"--judge=openai-compatible:m@{effort}" for effort in ("none", "high")]
        server.command = ["compare", "r.yaml", "rows.csv", *judges, "--base-url", server.url, "--runs", "2"]
        yield server


def test_the_command_estimates_compares_resumes_and_pins(server):
    assert [row["requests"] for row in run_cli(*server.command, "--dry-run", "--json").rows] == [48, 48]
    assert server.requests == []
    completed = run_cli(*server.command, "--labels", "labels.csv", "--pin", "recommended", "--out", "c.json")
    assert (completed.status, len(server.requests)) == (0, 96)
    assert "Choose openai-compatible:m@high. Balanced accuracy 1.00" in completed.out
    assert '    B: unfulfilled [1] "Cold 0."' in completed.out.splitlines()
    assert max(map(len, completed.out.splitlines())) <= 80
    assert Path("r.yaml").read_text().splitlines() == [
        "# Ours.",
        "name: ours  # keep",
        "judge:",
        '  name: "openai-compatible:m@high"',
        '  reason: "Balanced accuracy 1.00 on 24 labelled documents; every other judge is measurably worse."',
        "criteria:",
        "- {id: kind, text: Is kind.}  # too",
    ]
    [again] = run_cli(*server.command, "--json").rows
    first = json.loads(Path("c.json").read_text())
    assert (len(server.requests), again["judges"][0]["tokens"]) == (96, first["judges"][0]["tokens"])


def test_base_url_does_not_redirect_a_hosted_judge_compared_with_a_local_server(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    with Loopback() as hosted:
        monkeypatch.setenv("OPENAI_BASE_URL", hosted.url)
        assert run_cli(*server.command, "--judge", "openai:gpt-5.6-luna").status == 0
    assert (len(hosted.requests), {request.body["model"] for request in server.requests}) == (48, {"m"})


def test_failing_judge_exits_3_and_is_not_pinned(server):
    before = Path("r.yaml").read_text()
    with Loopback(respond=build_error_reply(400, "Too long.", code="context_length_exceeded")) as down:
        completed = run_cli(*server.command, f"--judge=openai-compatible:x={down.url}", "--pin", "openai-compatible:x")
    assert (completed.status, "C lacks verdicts in 48 results" in completed.out, Path("r.yaml").read_text()) == (
        3,
        True,
        before,
    )


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("id,label\n1,good", "line 2: the label 'good' is not pass or fail"),
        ("id,label\n1,pass\n1,fail", "line 3: 1 is also labelled pass"),
        ("id,label\nx,pass", "no label is for these documents"),
        ("id,criterion,label\n1,rude,yes", "line 2: there is no criterion 'rude'"),
        ("id,verdict\n1,pass", "There are no labels"),
    ],
)
def test_invalid_labels_are_rejected_before_any_request(server, labels, message):
    Path("labels.csv").write_text(labels)
    completed = run_cli(*server.command, "--labels", "labels.csv")
    assert (completed.status, message in completed.err, server.requests) == (2, True, [])


@pytest.mark.parametrize(
    "text",
    [
        "criteria: [A.]  # note",
        "# note\r\nname: x\r\ncriteria:\r\n    -   A.\r\n",
        '{"criteria": ["A."]}',
        "judge:\n  name: old  # note\n  reason: >\n    It was\n    cheap.\n# more\ncriteria: [A.]\n",
        "judge: {name: old}  # note\ncriteria: [A.]\n",
        "criteria: [A.]\njudge:  # note\n",
    ],
)
def test_pinning_keeps_comments_and_line_ends(tmp_path, text):
    path, pin = tmp_path / "r.yaml", PinnedJudge(name="openai:m@none", reason='Cheap: "fine" # really')
    path.write_bytes(text.encode())
    write_pin(path, pin)
    pinned = path.read_bytes().decode()
    assert steadyscore.load_rubric(path).judge == pin
    assert [marker in pinned for marker in ("# note", "# more", "\r\n")] == [
        marker in text for marker in ("# note", "# more", "\r\n")
    ]
