import asyncio
import json

import pytest
from loopback import Loopback, build_chat_reply
from support import ScriptedJudge, run_cli

from steadyscore.api.datasets import load_run, score_many
from steadyscore.core.errors import InputError, JudgeBusy, JudgeTimeout
from steadyscore.core.verdict import Reply, Usage
from steadyscore.engine import limits as limits_module
from steadyscore.engine.limits import RequestLimiter
from steadyscore.engine.settings import Settings

CRITERIA = ["Is polite."]
TEXTS = [f"Reply number {number}." for number in range(40)]


class PricedFakeJudge(ScriptedJudge):
    """Each request is estimated at $1, and costs `cost`."""

    def __init__(self, cost=1.0, estimated=1.0, errors=(), **options):
        super().__init__(**options)
        self.cost, self.estimated, self.errors = cost, estimated, list(errors)
        self.in_flight = self.max_concurrent_requests = 0

    def estimate(self, request):
        return Usage(1, 1000, 100, self.estimated)

    async def judge(self, request):
        self.in_flight += 1
        self.max_concurrent_requests = max(self.max_concurrent_requests, self.in_flight)
        for _ in range(50):
            await asyncio.sleep(0)
        self.in_flight -= 1
        reply = await super().judge(request)
        if self.errors:
            raise self.errors.pop()
        return Reply(reply.verdicts, Usage(1, 1000, 100, self.cost))


@pytest.mark.parametrize(("cost", "request_count"), [(1, 19), (0.5, 37), (4, 4), (15, 1)])
def test_requests_in_flight_never_exceed_the_budget(cost, request_count):
    judge = PricedFakeJudge(cost)
    results = score_many(CRITERIA, TEXTS, judge=judge, budget=20, concurrency=32)
    assert len(judge.requests) == request_count
    assert [result.outcome for result in results] == ["pass"] * request_count + ["undecided"] * (40 - request_count)
    assert "the budget of $20 does not cover another request" in results[-1].reason


def test_budget_above_total_cost_does_not_reduce_concurrency():
    judge = PricedFakeJudge()
    score_many(CRITERIA, TEXTS, judge=judge, budget=1000, concurrency=8)
    assert (len(judge.requests), judge.max_concurrent_requests) == (40, 8)


def test_judge_with_no_estimate_is_limited_by_what_its_replies_cost():
    judge = PricedFakeJudge(cost=1, estimated=0)
    score_many(CRITERIA, TEXTS, judge=judge, budget=5, concurrency=32)
    assert len(judge.requests) == 4


@pytest.mark.parametrize(("error", "passes"), [(JudgeBusy("Busy.", 0), 5), (JudgeTimeout("Slow.", 0), 3)])
def test_lost_reply_counts_against_the_budget_and_a_refusal_does_not(error, passes):
    results = score_many(CRITERIA, TEXTS, judge=PricedFakeJudge(errors=[error]), budget=6)
    assert sum(result.passed for result in results) == passes


def test_budget_needs_a_price():
    judge = PricedFakeJudge(cost=None, estimated=None)
    with pytest.raises(InputError, match="input_price= and output_price="):
        score_many(CRITERIA, TEXTS, judge=judge, budget=5)
    assert judge.requests == []
    results = score_many(CRITERIA, TEXTS, judge=judge, budget=5, input_price=500, output_price=5000)
    assert [result.usage.cost for result in results[:5]] == [1, 1, 1, 1, 0]


@pytest.fixture
def dataset(tmp_path):
    (tmp_path / "rubric.yaml").write_text("criteria: [Is polite.]")
    (tmp_path / "rows.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in TEXTS[:12]))
    return tmp_path / "rubric.yaml", tmp_path / "rows.jsonl"


def test_stop_on_budget_is_reported_and_saved_and_the_same_command_resumes(dataset, tmp_path):
    out = tmp_path / "run.jsonl"
    with Loopback() as server:
        server.respond = lambda request: build_chat_reply(server.verdicts(request), prompt_tokens=1000)
        prices = ["--input-price", 1000, "--output-price", 0, "--budget", 8.5, "--confirm", "off"]
        command = ["score", *dataset, *server.options, *prices, "--out", out, "--json"]
        first = run_cli(*command)
        assert (first.status, len(server.requests)) == (3, 7)
        assert [row["outcome"] for row in first.rows] == ["pass"] * 7 + ["undecided"] * 5
        assert "Stopped asking: the budget of $8.5 does not cover another request. Run the same command" in first.err
        saved = load_run(out)
        assert (len(saved), saved.usage.requests, saved.usage.cost) == (12, 7, 7)
        assert "budget" in saved.stopped
        assert run_cli(*command).status == 0
        assert len(server.requests) == 12


@pytest.mark.parametrize(
    ("rate_limits", "used", "expected"),
    [
        ({"requests_per_minute": 30}, 100, [0, 2, 4, 6]),
        ({"tokens_per_minute": 600}, 100, [0, 10, 20, 30]),
        ({"tokens_per_minute": 600}, 300, [0, 30, 60, 90]),
        ({"tokens_per_minute": 6000, "requests_per_minute": 20}, 100, [0, 3, 6, 9]),
    ],
)
def test_rate_limits_space_requests_evenly(monkeypatch, rate_limits, used, expected):
    now, send_times = [0.0], []

    async def sleep(seconds):
        now[0] += seconds

    async def send():
        send_times.append(now[0])
        return Reply({}, Usage(1, used))

    async def send_requests():
        limits = RequestLimiter(Settings(**rate_limits))
        await asyncio.gather(*(limits.send_request(send, lambda: Usage(1, 100)) for _ in range(4)))

    monkeypatch.setattr(limits_module, "monotonic", lambda: now[0])
    monkeypatch.setattr(limits_module, "sleep", sleep)
    asyncio.run(send_requests())
    assert send_times == pytest.approx(expected)


def test_dry_run_makes_no_call_and_counts_only_what_is_not_cached(dataset, tmp_path):
    rubric, rows = dataset
    (tmp_path / "some.jsonl").write_text("".join(rows.read_text().splitlines(keepends=True)[:5]))
    with Loopback() as server:
        options = [*server.options, "--input-price", 1, "--output-price", 5]
        run_cli("score", rubric, tmp_path / "some.jsonl", *options)
        request_count = len(server.requests)
        dry = ["score", *dataset, *options, "--dry-run", "--out", tmp_path / "run.jsonl"]
        [confirmed] = run_cli(*dry, "--json").rows
        [unconfirmed] = run_cli(*dry, "--json", "--confirm", "off").rows
        text_output = run_cli(*dry)
        assert len(server.requests) == request_count
        run_cli("score", *dataset, *options, "--confirm", "off", "--out", tmp_path / "real.jsonl")
    assert not (tmp_path / "run.jsonl").exists()
    assert (text_output.status, text_output.out.splitlines()[0]) == (0, "Documents    12, of which 5 need no request")
    assert (unconfirmed["ready"], unconfirmed["requests"], confirmed["before_confirming"]["requests"]) == (5, 7, 7)
    assert confirmed["requests"] > 7
    assert confirmed["cost"] > unconfirmed["cost"]
    assert unconfirmed["cost"] == pytest.approx(load_run(tmp_path / "real.jsonl").usage.cost, rel=0.25)


def test_dry_run_does_not_draft_with_the_judge(tmp_path):
    (tmp_path / "job.md").write_text("# Baker\n\n## Requirements\n\n- Likes early mornings.\n- Tidy at all times.\n")
    (tmp_path / "cv.md").write_text("I bake bread.")
    with Loopback() as server:
        judge = ["--judge", "openai-decisions:any", "--base-url", server.url]  # it does not sample, so it helps draft
        output = run_cli("fit", tmp_path / "job.md", tmp_path / "cv.md", *judge, "--dry-run", "--json")
    assert (output.status, server.requests) == (0, [])
    assert output.rows[0]["before_confirming"]["requests"] > 1
