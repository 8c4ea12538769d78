"""Each provider's wire format, against loopback replies in its shape."""

import asyncio
import json
import os

import pytest
from loopback import Loopback, Reply, build_chat_reply, build_stalled_reply, build_verdict

from steadyscore.core.errors import (
    JudgeBusy,
    JudgeFailed,
    JudgeRateLimited,
    JudgeTimeout,
    JudgeUnusable,
    ReplyTruncated,
    SchemaTooLarge,
    SteadyscoreError,
)
from steadyscore.core.passages import split_passages
from steadyscore.core.scale import DEFAULT_SCALE
from steadyscore.core.verdict import Question, Request, Verdict
from steadyscore.judges.chat import ChatJudge

REQUEST = Request((Question("a", "Runs Kafka."), Question("b", "Leads.")), DEFAULT_SCALE, split_passages("Ran Kafka."))
ANSWER = json.dumps({"a": build_verdict("fully_fulfilled", [1], "Yes."), "b": build_verdict("not_stated", [], "No.")})
DRAFT = json.dumps({"a": build_verdict("unfulfilled")})
SAMPLING_PARAMETERS = {"temperature", "top_p", "topP", "n", "stop", "seed", "logprobs"}


@pytest.fixture(autouse=True)
def cloud_credentials(monkeypatch, provider_keys, tmp_path):
    """With these, no SDK looks for credentials in a file or at a metadata service."""
    for name in list(os.environ):
        if name.startswith(("AWS_", "GOOGLE_APPLICATION_", "GOOGLE_CLOUD_", "OPENAI_API_VERSION")):
            monkeypatch.delenv(name)
    aws = {"ACCESS_KEY_ID": "id", "SECRET_ACCESS_KEY": "secret", "DEFAULT_REGION": "us-east-1"}
    for name, value in (aws | {"EC2_METADATA_DISABLED": "true", "CONFIG_FILE": tmp_path / "absent"}).items():
        monkeypatch.setenv(f"AWS_{name}", str(value))


def send_request(name, reply):
    """Return the only request that the server received, and the judge's reply or error."""
    with Loopback(respond=reply) as server:
        try:
            outcome = asyncio.run(server.judge(name).judge(REQUEST))
        except SteadyscoreError as error:
            outcome = error
    (received,) = server.requests
    return received, outcome


def assert_verdicts_parsed(reply, model):
    assert reply.verdicts == {
        "a": Verdict("fully_fulfilled", (1,), "Yes.", model=model),
        "b": Verdict("not_stated", (), "No.", model=model),
    }


def build_responses_reply(**fields):
    content = [{"type": "output_text", "text": ANSWER, "annotations": []}]
    output = [{"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": content}]
    usage = {"input_tokens": 300, "output_tokens": 50, "total_tokens": 350}
    head = {"id": "r", "object": "response", "created_at": 1, "model": "gpt-5.6-luna", "status": "completed"}
    return Reply(head | {"output": output, "usage": usage} | fields)


def build_anthropic_reply(stop_reason="end_turn"):
    content = [{"type": "thinking", "thinking": DRAFT, "signature": "s"}, {"type": "text", "text": ANSWER}]
    usage = {"input_tokens": 100, "cache_read_input_tokens": 200, "output_tokens": 50}
    head = {"id": "m", "type": "message", "role": "assistant", "model": "claude-sonnet-5-6"}
    return Reply(head | {"content": content, "stop_reason": stop_reason, "usage": usage})


def build_anthropic_error(status, error_type, message):
    return Reply({"type": "error", "error": {"type": error_type, "message": message}}, status)


def build_gemini_reply(finish="STOP"):
    content = {"role": "model", "parts": [{"text": DRAFT, "thought": True}, {"text": ANSWER}]}
    usage = {"promptTokenCount": 300, "candidatesTokenCount": 30, "thoughtsTokenCount": 20}
    candidates = [{"content": content, "finishReason": finish}]
    return Reply({"candidates": candidates, "usageMetadata": usage, "modelVersion": "gemini-3.8-flash"})


def build_gemini_error(status, name, error_type, **detail):
    details = [{"@type": f"type.googleapis.com/google.rpc.{error_type}", **detail}]
    return Reply({"error": {"code": status, "status": name, "message": "No.", "details": details}}, status)


def test_openai_chat_wire_format():
    received, reply = send_request("openai:gpt-5.6-luna@none", build_chat_reply(ANSWER, model="gpt-5.6-luna-next"))
    assert (received.path, received.headers["authorization"]) == ("/v1/chat/completions", "Bearer openai-key")
    assert (received.body["store"], received.body["reasoning_effort"], received.ids) == (False, "none", ["a", "b"])
    system, user = received.body["messages"]
    assert "prompt_cache_breakpoint" in system["content"][0]
    assert user == {"role": "user", "content": "Document:\n[1] Ran Kafka."}
    assert not SAMPLING_PARAMETERS & set(received.body)
    assert_verdicts_parsed(reply, "gpt-5.6-luna-next")


@pytest.mark.parametrize(("provider", "effort"), [("openai-responses", "low"), ("openai", "max")])
def test_openai_responses_wire_format(provider, effort):
    received, reply = send_request(f"{provider}:gpt-5.6-luna@{effort}", build_responses_reply())
    body = received.body
    assert (received.path, body["store"], body["reasoning"]["effort"]) == ("/v1/responses", False, effort)
    assert (body["text"]["format"]["strict"], body["text"]["format"]["schema"]["required"]) == (True, ["a", "b"])
    assert not SAMPLING_PARAMETERS & set(body)
    assert_verdicts_parsed(reply, "gpt-5.6-luna")
    assert (reply.usage.input_tokens, reply.usage.output_tokens) == (300, 50)


def test_responses_api_disables_storage_for_any_provider():
    received, _ = send_request("meta:muse", build_responses_reply())
    assert (received.path, received.body["store"]) == ("/v1/responses", False)


def test_azure_with_a_deployment_name():
    received, reply = send_request("azure:prod-judge@low", build_chat_reply(ANSWER, model="gpt-5.6-luna"))
    assert [received.body[key] for key in ("model", "reasoning_effort", "store")] == ["prod-judge", "low", False]
    assert_verdicts_parsed(reply, "gpt-5.6-luna")
    assert reply.usage.cost > 0


def test_anthropic_wire_format():
    received, reply = send_request("anthropic:claude-sonnet-5-6@low", build_anthropic_reply())
    body = received.body
    path = received.path.removesuffix("?beta=true")  # older SDKs add it
    assert (path, received.headers["authorization"]) == ("/v1/messages", "Bearer anthropic-key")
    assert body["output_config"]["effort"] == "low"
    assert body["output_config"]["format"]["schema"]["required"] == ["a", "b"]
    assert body["system"][0]["cache_control"]["type"] == "ephemeral"
    assert "cache_control" not in json.dumps(body["messages"])
    assert not (SAMPLING_PARAMETERS | {"tools", "cache_control"}) & set(body)
    assert_verdicts_parsed(reply, "claude-sonnet-5-6")
    assert (reply.usage.input_tokens, reply.usage.output_tokens) == (300, 50)
    assert reply.usage.cost > 0


def test_google_wire_format():
    received, reply = send_request("google:gemini-3.8-flash@low", build_gemini_reply())
    config = received.body["generationConfig"]
    assert received.path == "/v1beta/models/gemini-3.8-flash:generateContent"
    assert received.headers["x-goog-api-key"] == "google-key"
    assert (config["responseMimeType"], config["responseJsonSchema"]["required"]) == ("application/json", ["a", "b"])
    assert config["thinkingConfig"]["thinking_level"] == "LOW"
    assert not SAMPLING_PARAMETERS & set(config)
    assert_verdicts_parsed(reply, "gemini-3.8-flash")
    assert (reply.usage.input_tokens, reply.usage.output_tokens) == (300, 50)
    assert reply.usage.cost > 0


def test_an_unknown_model_name_still_gets_the_schema_and_the_effort():
    body = send_request("anthropic:prod-judge@high", build_anthropic_reply())[0].body
    assert (body["output_config"]["format"]["type"], body["output_config"]["effort"]) == ("json_schema", "high")
    config = send_request("google:prod-judge@high", build_gemini_reply())[0].body["generationConfig"]
    assert (config["responseJsonSchema"]["type"], config["thinkingConfig"]["thinking_level"]) == ("object", "HIGH")


def test_ollama_wire_format():
    received, reply = send_request("ollama:qwen3:8b@none", build_chat_reply(ANSWER, reasoning=DRAFT))
    assert (received.body["model"], received.body["reasoning_effort"], received.ids) == ("qwen3:8b", "none", ["a", "b"])
    assert received.headers["authorization"] == "Bearer ollama-key"
    assert "store" not in received.body
    assert_verdicts_parsed(reply, "qwen3:8b")


def test_openrouter_requires_schema_support_and_denies_data_collection():
    received, _ = send_request("openrouter:some/model", build_chat_reply(ANSWER))
    assert received.body["provider"] == {"require_parameters": True, "data_collection": "deny"}


def test_schema_is_put_in_the_prompt_without_native_support():
    received, reply = send_request("deepseek:deepseek-chat", build_chat_reply(ANSWER))
    assert received.body["response_format"] == {"type": "json_object"}
    assert '"required": ["a", "b"]' in "".join(message["content"] for message in received.body["messages"])
    assert_verdicts_parsed(reply, "deepseek-chat")


@pytest.mark.parametrize(
    ("name", "reply", "cause"),
    [
        (
            "openai-responses:m",
            build_responses_reply(status="incomplete", incomplete_details={"reason": "max_output_tokens"}),
            "token limit",
        ),
        ("anthropic:m", build_anthropic_reply("max_tokens"), "token limit"),
        ("anthropic:m", build_anthropic_reply("schema_enforcement_failed"), "schema_enforcement_failed"),
        ("google:m", build_gemini_reply("MAX_TOKENS"), "token limit"),
        ("google:m", build_gemini_reply("OTHER"), "OTHER"),
    ],
)
def test_incomplete_reply_is_discarded(name, reply, cause):
    outcome = send_request(name, reply)[1]
    if cause == "token limit":
        assert (type(outcome), outcome.usage.output_tokens) == (ReplyTruncated, 50)
    else:
        assert [(each.label, cause in each.error) for each in outcome.verdicts.values()] == [(None, True)] * 2


@pytest.mark.parametrize(
    ("name", "reply", "error_type"),
    [
        ("azure:m", Reply({"error": {"code": "content_filter", "message": "Filtered."}}, 400), JudgeFailed),
        ("openrouter:a/b", Reply({"error": {"code": 402, "message": "No credit."}}), JudgeUnusable),
        ("anthropic:m", build_anthropic_reply("refusal"), JudgeFailed),
        ("anthropic:m", build_anthropic_error(529, "overloaded_error", "Overloaded"), JudgeRateLimited),
        (
            "anthropic:m",
            build_anthropic_error(400, "invalid_request_error", "temperature: not supported"),
            JudgeUnusable,
        ),
        ("anthropic:m", build_anthropic_error(403, "permission_error", "No."), JudgeUnusable),
        ("anthropic:m", build_anthropic_error(401, "authentication_error", "invalid x-api-key"), JudgeUnusable),
        (
            "anthropic:m",
            build_anthropic_error(400, "invalid_request_error", "Your credit balance is too low"),
            JudgeUnusable,
        ),
        (
            "anthropic:m",
            build_anthropic_error(400, "invalid_request_error", "prompt is too long: 300000 tokens"),
            JudgeFailed,
        ),
        ("google:m", build_gemini_reply("SAFETY"), JudgeFailed),
        ("google:m", Reply({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}), JudgeFailed),
        ("google:m", build_gemini_error(400, "INVALID_ARGUMENT", "ErrorInfo", reason="API_KEY_INVALID"), JudgeUnusable),
        (
            "google:m",
            build_gemini_error(429, "RESOURCE_EXHAUSTED", "QuotaFailure", violations=[{"quotaId": "RequestsPerDay"}]),
            JudgeUnusable,
        ),
    ],
)
def test_provider_error_is_classified_without_retry(name, reply, error_type):
    assert type(send_request(name, reply)[1]) is error_type


def test_google_retry_delay_is_parsed_from_the_body():
    _, error = send_request("google:m", build_gemini_error(429, "RESOURCE_EXHAUSTED", "RetryInfo", retryDelay="14s"))
    assert (type(error), error.retry_after) == (JudgeRateLimited, 14)


@pytest.mark.parametrize("http_status", [400, 200])
@pytest.mark.parametrize(
    ("upstream", "error_type"),
    [
        ({"type": "invalid_request_error", "message": "The compiled grammar is too large."}, SchemaTooLarge),
        ({"code": "context_length_exceeded", "message": "Shorten it."}, JudgeFailed),
        ({"param": "temperature", "message": "Only 1 is supported."}, JudgeUnusable),
    ],
)
def test_openrouter_upstream_error_is_reported_and_classified(http_status, upstream, error_type):
    metadata = {"raw": json.dumps({"error": upstream}), "provider_name": "Upstream"}
    reply = Reply({"error": {"code": 400, "message": "Provider returned error", "metadata": metadata}}, http_status)
    _, error = send_request("openrouter:a/b", reply)
    assert (type(error), str(error).endswith(upstream["message"])) == (error_type, True)


def build_bedrock_reply():
    output = {"message": {"role": "assistant", "content": [{"text": ANSWER}]}}
    usage = {"inputTokens": 300, "outputTokens": 50, "totalTokens": 350}
    return Reply({"output": output, "stopReason": "end_turn", "usage": usage})


BEDROCK = "bedrock:us.anthropic.claude-sonnet-5-6"


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("openai-compatible:m", build_chat_reply(ANSWER)),
        ("openai:m", build_chat_reply(ANSWER)),
        ("openrouter:a/b", build_chat_reply(ANSWER)),
        ("anthropic:m", build_anthropic_reply()),
        ("google:m", build_gemini_reply()),
        ("google-cloud:m", build_gemini_reply()),
        (BEDROCK, build_bedrock_reply()),
    ],
)
def test_a_loopback_address_bypasses_the_proxy_and_only_the_engine_retries(name, reply, monkeypatch):
    for variable in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(variable, raising=False)
    with Loopback() as proxy:
        monkeypatch.setenv("http_proxy", proxy.origin)
        assert send_request(name, reply)[1].verdicts["a"].label == "fully_fulfilled"
        assert type(send_request(name, Reply({"message": "Down."}, 500))[1]) is JudgeBusy
    assert proxy.requests == []


def test_bedrock_times_out_once():
    with Loopback(respond=build_stalled_reply()) as server, pytest.raises(JudgeTimeout):
        asyncio.run(server.judge(BEDROCK, timeout=0.5).judge(REQUEST))
    assert len(server.requests) <= 1


def test_a_large_output_limit_needs_no_stream_on_anthropic():
    with Loopback(respond=build_anthropic_reply()) as server:
        reply = asyncio.run(server.judge("anthropic:claude-sonnet-5-6", max_output_tokens=60_000).judge(REQUEST))
    assert (server.requests[0].body["max_tokens"], len(reply.verdicts)) == (60_000, 2)


def test_vertex_is_treated_as_gemini():
    received, reply = send_request("google-cloud:gemini-3.8-flash@low", build_gemini_reply())
    assert received.path == "/v1beta1/publishers/google/models/gemini-3.8-flash:generateContent"
    assert_verdicts_parsed(reply, "gemini-3.8-flash")
    assert reply.usage.cost > 0
    assert send_request("google-cloud:m", build_gemini_reply("OTHER"))[1].verdicts["a"].label is None


@pytest.mark.parametrize(("host", "is_followed"), [("127.0.0.1", True), ("localhost", False)])
def test_googles_redirect_is_followed_only_on_the_same_host(host, is_followed):
    with Loopback(respond=build_gemini_reply()) as target:
        _, outcome = send_request("google:m", Reply({}, 307, {"location": f"http://{host}:{target.server_port}/moved"}))
    assert [b"Ran Kafka." in request.raw for request in target.requests] == ([True] if is_followed else [])
    assert isinstance(outcome, JudgeUnusable) != is_followed


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/openai/deployments/prod/chat/completions?api-version=2025-01-01-preview", None),
        ("/openai/deployments/prod", "/openai/deployments/prod/chat/completions?api-version=2024-10-21"),
        ("/openai/responses?api-version=2025-04-01", "/openai/deployments/m/chat/completions?api-version=2025-04-01"),
        ("/openai/v1/chat/completions", None),
        ("/", "/openai/v1/chat/completions"),
    ],
)
def test_azure_accepts_portal_urls_and_gets_an_inlined_schema(path, expected):
    with Loopback() as server:
        reply = asyncio.run(ChatJudge("azure:m", base_url=server.origin + path).judge(REQUEST))
    assert ([request.path for request in server.requests], len(reply.verdicts)) == ([expected or path], 2)
    assert b"$ref" not in server.requests[0].raw
