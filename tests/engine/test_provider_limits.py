"""Whole runs against servers that rate limit, reject, truncate and cache, each in its provider's wire format."""

import asyncio
import json

import pytest
from loopback import Loopback, Reply, build_chat_reply, build_error_reply, build_stalled_reply
from providers import SERVERS, AnthropicServer, Fault, GoogleServer, OpenAIServer
from support import ScriptedJudge, run_cli, write_workload

import steadyscore
from steadyscore.core.errors import JudgeRateLimited
from steadyscore.core.passages import split_passages
from steadyscore.core.scale import DEFAULT_SCALE
from steadyscore.core.verdict import Question, Request
from steadyscore.engine.runner import Runner

pytestmark = pytest.mark.usefixtures("provider_keys", "delays")

GRAMMAR_TOO_LARGE = Fault(400, message="The compiled grammar is too large, which would cause performance issues.")
FLAGGED = "Invalid prompt: it was flagged. See https://example.com/docs/guides/reasoning#advice-on-prompting"


def run_score(server, tmp_path, document_count, criterion_count=2, *options):
    workload = write_workload(tmp_path, document_count, criterion_count)
    return run_cli("score", *workload, *server.options, "--json", "--confirm", "off", *options)


def get_outcomes(output):
    return [row["outcome"] for row in output.rows]


def test_run_survives_a_schema_limit_a_flagged_document_and_25_seconds_of_rate_limits(tmp_path, delays):
    def decide(call):
        if len(server.billed) >= 10 and sum(delays) < 25:
            return Fault(429)
        if len(call.ids) > 12:
            return GRAMMAR_TOO_LARGE
        return Fault(400, message=FLAGGED) if "Reply 7." in call.text else None

    with AnthropicServer(decide) as server:
        output = run_score(server, tmp_path, 40, 16)
    assert (output.status, get_outcomes(output)) == (3, ["pass"] * 7 + ["undecided"] + ["pass"] * 32)
    assert delays == [1, 2, 4, 8, 16]
    assert "Waiting 1 s to ask again: anthropic:claude-sonnet-5-6 is rate limited: HTTP 429" in output.err
    assert "(all requests are paused)" in output.err


@pytest.mark.parametrize("server_class", SERVERS)
def test_rate_limit_pauses_all_requests_and_only_one_probes(server_class, tmp_path, delays):
    with server_class(lambda call: Fault(429) if sum(delays) < 100 else None) as server:
        output = run_score(server, tmp_path, 30, 2, "--concurrency", 1)
        assert (output.status, len(server.calls), delays) == (0, 30 + 8, [1, 2, 4, 8, 16, 30, 30, 30])


def test_concurrent_requests_share_one_pause_with_the_servers_own_delay(delays):
    class LimitedJudge(ScriptedJudge):
        attempt_count = 0

        async def judge(self, request):
            self.attempt_count += 1
            is_limited = sum(delays) < 600
            await asyncio.sleep(0)
            if is_limited:
                raise JudgeRateLimited("Slow down.", 300)
            return await super().judge(request)

    judge = LimitedJudge()
    results = steadyscore.score_many(["Greets."], [f"Hello {n}." for n in range(50)], judge=judge, concurrency=8)
    assert all(result.passed for result in results)
    assert (delays, judge.attempt_count) == ([300, 300], 8 + 1 + 50)


def test_retry_after_300_is_waited_once(tmp_path, delays):
    with OpenAIServer(lambda call: None if delays else Fault(429, headers={"retry-after": 300})) as server:
        assert (run_score(server, tmp_path, 20).status, delays) == (0, [300])


@pytest.mark.parametrize(
    ("headers", "expected_delays"), [({}, [1, 2, 4]), ({"retry-after": 0}, [0] * 10), ({"retry-after": 3600}, [])]
)
def test_rate_limit_that_outlasts_max_wait_stops_all_requests(headers, expected_delays, tmp_path, delays):
    with OpenAIServer(lambda call: Fault(429, headers=headers)) as server:
        output = run_score(server, tmp_path, 50, 2, "--max-wait", 10, "--concurrency", 1)
    assert (output.status, set(get_outcomes(output))) == (3, {"undecided"})
    assert (delays, len(server.calls)) == (expected_delays, 1 + len(expected_delays))
    assert "is more than --max-wait 10). Run the same command to go on." in output.err


def test_request_that_alone_is_always_rate_limited_does_not_stop_the_rest():
    def decide(request, question):
        if request.passages[0].text == "Hello 0.":
            raise JudgeRateLimited("Too many tokens.")
        return "fully_fulfilled"

    results = steadyscore.score_many(["Greets."], [f"Hello {n}." for n in range(200)], judge=ScriptedJudge(decide))
    assert [result.outcome for result in results] == ["undecided"] + ["pass"] * 199


@pytest.mark.parametrize(
    ("server_class", "message"),
    [
        (AnthropicServer, GRAMMAR_TOO_LARGE.message),
        (GoogleServer, "The specified schema produces a constraint that has too many states for serving."),
        (OpenAIServer, "Invalid schema for response_format 'reply': 101 parameters exceeds limit of 100."),
    ],
)
def test_schema_that_is_too_large_is_split_and_the_size_is_remembered(server_class, message, tmp_path):
    with server_class(lambda call: Fault(400, message=message) if len(call.ids) > 5 else None) as server:
        output = run_score(server, tmp_path, 6, 16, "--concurrency", 1)
    assert (output.status, [len(call.ids) for call in server.calls]) == (0, [16, 8] + [4] * 24)


@pytest.mark.parametrize("batch", [False, True])
def test_100_questions_outside_a_rubric_fit_a_schema_limit(batch):
    questions = tuple(Question(f"line{index}", f"Line {index}.") for index in range(100))

    async def fetch_verdicts():
        async with Runner(**server.keywords, batch=batch) as runner, runner.open_engine() as engine:
            return await engine.drafter.fetch_verdicts(Request(questions, DEFAULT_SCALE, split_passages("An advert.")))

    with AnthropicServer(lambda call: GRAMMAR_TOO_LARGE if len(call.ids) > 12 else None) as server:
        assert [verdict.label for verdict in asyncio.run(fetch_verdicts()).values()] == ["fully_fulfilled"] * 100
    assert sum(len(call.ids) for call in server.billed) == 200
    assert len(server.batch_sizes) == (3 if batch else 0)  # for 25, 13 and 7 questions a request


@pytest.mark.parametrize(
    ("name", "reply", "cause"),
    [
        ("openai:m", build_error_reply(400, FLAGGED, code="invalid_prompt"), "refused to judge this document"),
        ("openai:m", build_error_reply(400, FLAGGED), "rejected the request"),
        ("openai-compatible:m", Reply("<html>Blocked by the firewall", 403), "HTTP 403, <html>Blocked"),
        (
            "openrouter:a/b",
            Reply({"error": {"code": 403, "message": "Flagged.", "metadata": {"reasons": ["violence"]}}}, 403),
            "refused to judge this document",
        ),
    ],
)
def test_flagged_documents_are_undecided_however_many_are_consecutive(name, reply, cause, tmp_path):
    with Loopback() as server:
        server.respond = lambda request: reply if b"Reply 1" in request.raw else None
        server.options[1] = name
        for _ in range(2):  # the second run asks only about the flagged documents
            output = run_score(server, tmp_path, 21)
            assert (output.status, get_outcomes(output).count("undecided")) == (3, 11)
    assert cause in output.rows[1]["reason"]


@pytest.mark.parametrize("server_class", SERVERS)
def test_server_that_rejects_everything_stops_the_run_after_a_few_requests(server_class, tmp_path):
    with server_class(lambda call: Fault(400, message="Bad request.")) as server:
        output = run_score(server, tmp_path, 500, 2, "--concurrency", 1)
    assert output.status == 2
    assert [call.text for call in server.calls if "Reply" not in call.text] == ["Document:\n[1] This is a test."]
    assert len(server.calls) <= 8
    assert "error: Every request is rejected, whatever the document" in output.err
    assert output.err.endswith("Bad request.\n")


def test_rejection_that_names_a_setting_is_confirmed_at_once(tmp_path):
    with Loopback(respond=build_error_reply(400, "This model takes no temperature.")) as server:
        output = run_score(server, tmp_path, 1)
    assert (output.status, len(server.requests)) == (2, 2)


@pytest.mark.parametrize("server_class", SERVERS)
def test_truncated_reply_splits_the_criteria(server_class, tmp_path):
    with server_class(lambda call: Fault(200, "length") if len(call.ids) > 4 else None) as server:
        output = run_score(server, tmp_path, 1, 16)
    assert (output.status, [len(call.ids) for call in server.calls]) == (0, [16, 8, 4, 4, 8, 4, 4])
    assert server.calls[0].max_tokens == (20_480 if server_class is AnthropicServer else 8192 + 16 * 200)


def test_splitting_stops_when_it_does_not_help(tmp_path):
    with OpenAIServer(lambda call: Fault(200, "length")) as server:
        output = run_score(server, tmp_path, 1, 16, "--max-output-tokens", 50)
    assert [(len(call.ids), call.max_tokens) for call in server.calls] == [(n, 50) for n in (16, 8, 4, 2, 1, 1)]
    assert (output.status, "cut off at the token limit" in output.rows[0]["reason"]) == (3, True)


@pytest.mark.parametrize(
    ("marker", "message"),
    [
        (b'"max_tokens"', "'max_tokens' or 'max_completion_tokens' is too large: 8592."),
        (b'"max_tokens"', "The maximum context length is 4096 tokens (300 in the messages, 8592 in the completion)."),
        (b'"$ref"', "Schemas with $ref are not supported."),
    ],
)
def test_optional_feature_that_a_server_rejects_is_dropped_for_the_run(marker, message, tmp_path):
    with Loopback(respond=lambda request: build_error_reply(400, message) if marker in request.raw else None) as server:
        output = run_score(server, tmp_path, 3, 2, "--concurrency", 1)
    assert (output.status, [marker in request.raw for request in server.requests]) == (0, [True, False, False, False])


def test_request_above_the_limit_on_tokens_a_minute_is_not_waited_for(tmp_path, delays):
    with OpenAIServer(lambda call: Fault(429, "rate_limit_exceeded", "Request too large for m: limit 9000.")) as server:
        output = run_score(server, tmp_path, 1)
    assert ([call.max_tokens for call in server.calls], sum(delays)) == ([8592, None], 0)
    assert "the document is too long" in output.rows[0]["reason"]


def test_output_limit_that_the_user_set_is_never_dropped(tmp_path):
    with Loopback(respond=Reply({"error": {"message": "Too large.", "param": "max_tokens"}}, 400)) as server:
        output = run_score(server, tmp_path, 1, 2, "--max-output-tokens", 99_999)
    assert (output.status, len(server.requests)) == (2, 1)


def test_users_prices_override_the_list_unless_two_hosted_judges_share_them():
    prices = {"input_price": 1000, "output_price": 0, "confirm": "off", "cache": False}
    with Loopback(respond=lambda request: build_chat_reply(server.verdicts(request), prompt_tokens=1000)) as server:
        judge = server.judge("openai:gpt-5.6-luna")
        assert steadyscore.score(["Greets."], "Hello.", judge=judge, **prices).usage.cost == 1
        assert (
            steadyscore.score(["Greets."], "Hello.", judge=judge, escalate=server.judge(), **prices).usage.cost < 0.01
        )


def test_timed_out_requests_are_in_the_totals_and_use_up_the_budget(tmp_path):
    with Loopback(respond=build_stalled_reply()) as server:
        options = ["--input-price", 1000, "--output-price", 0, "--timeout", 0.01, "--out", tmp_path / "run.jsonl"]
        estimate = run_score(server, tmp_path, 1, 2, *options, "--dry-run").rows[0]["cost"]
        output = run_score(server, tmp_path, 9, 2, *options, "--budget", 7 * estimate)
    assert "3 requests, " in output.err
    assert f"${3 * estimate:.2f}" in output.err
    assert "Stopped asking: the budget" in output.err


@pytest.mark.parametrize("server_class", [OpenAIServer, AnthropicServer])
def test_documents_share_a_cached_prefix_and_confirmations_cache_the_document(server_class, tmp_path):
    criteria = [{"id": f"c{n}", "text": f"Has skill {n}{', and more' * 30}.", "gate": not n} for n in range(16)]
    (tmp_path / "rubric.yaml").write_text(json.dumps({"criteria": criteria, "pass_mark": 10}))
    rows = (json.dumps({"text": f"Reply {n}. " + "Built a ledger. " * 300}) for n in range(3))
    (tmp_path / "rows.jsonl").write_text("\n".join(rows))
    command = ["score", tmp_path / "rubric.yaml", tmp_path / "rows.jsonl", "--concurrency", 1]
    with server_class() as server:
        estimate = run_cli(*command, *server.options, "--dry-run", "--json").rows[0]["before_confirming"]
        assert "tokens from the prompt cache, which saved $" in " ".join(
            run_cli(*command, *server.options, "--dry-run").out.split()
        )
        output = run_cli(*command, *server.options, "--out", tmp_path / "run.jsonl")
    first = [call for call in server.calls if len(call.ids) == 16]
    repeats = [call for call in server.calls if call.ids == ["c0"]]
    assert len({(call.instructions, json.dumps(call.schema)) for call in first}) == 1
    assert ([call.marks for call in first], [call.marks for call in repeats]) == (
        [(True, False)] * 3,
        [(True, True)] * 6,
    )
    prefix_tokens = len(json.dumps(first[0].schema) + first[0].instructions) // 4
    repeat_tokens = len(json.dumps(repeats[0].schema) + repeats[0].instructions + repeats[0].text) // 4
    usage = steadyscore.load_run(tmp_path / "run.jsonl").usage
    assert usage.cached_tokens == 2 * prefix_tokens + 3 * repeat_tokens
    assert f"{usage.cached_tokens:,} tokens from the prompt cache, which saved ${usage.cache_savings:.4f}" in output.err
    assert estimate["cached_tokens"] == pytest.approx(2 * prefix_tokens, rel=0.05)
    with server_class(has_prompt_cache=False) as server:
        run_cli(*command, *server.options, "--out", tmp_path / "uncached.jsonl")
    assert steadyscore.load_run(tmp_path / "uncached.jsonl").usage.cost == pytest.approx(
        usage.cost + usage.cache_savings
    )
