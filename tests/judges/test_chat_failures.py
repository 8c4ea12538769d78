"""Classification of failures as retryable, specific to one document, or fatal to the run."""

import asyncio
import socket
import sys
from unittest.mock import Mock

import pytest
from loopback import (
    Loopback,
    Reply,
    build_chat_reply,
    build_error_reply,
    build_stalled_reply,
    build_verdict,
    create_tls_context,
)

from steadyscore.core.errors import (
    JudgeBusy,
    JudgeFailed,
    JudgeRateLimited,
    JudgeRejected,
    JudgeTimeout,
    JudgeUnusable,
    SettingRejected,
    SteadyscoreError,
)
from steadyscore.core.passages import split_passages
from steadyscore.core.scale import DEFAULT_SCALE
from steadyscore.core.verdict import Question, Request
from steadyscore.judges.chat import ChatJudge

PASSING_VERDICTS = {"kafka": build_verdict("fully_fulfilled")}


def send_request(judge, text="Ran Kafka."):
    return asyncio.run(
        judge.judge(Request((Question("kafka", "Has run Kafka."),), DEFAULT_SCALE, split_passages(text)))
    )


def capture_error(judge, text="Ran Kafka."):
    with pytest.raises(SteadyscoreError) as caught:
        send_request(judge, text)
    assert "\n" not in str(caught.value)
    return caught.value


@pytest.mark.parametrize(
    ("reply", "error_type", "message"),
    [
        (
            build_error_reply(401, "Bad key."),
            JudgeUnusable,
            "refused the key in STEADYSCORE_API_KEY: HTTP 401, Bad key.",
        ),
        (build_error_reply(404, "No such model."), JudgeUnusable, "was not found at http://127.0.0.1:"),
        (build_error_reply(400, code="model_not_found"), JudgeUnusable, "was not found"),
        (
            build_error_reply(429, code="insufficient_quota"),
            JudgeUnusable,
            "has no quota left: HTTP 429 insufficient_quota",
        ),
        (build_error_reply(402), JudgeUnusable, "has no quota left"),
        (
            build_error_reply(400, "Unsupported: 'temperature'.", code="unsupported_value"),
            JudgeUnusable,
            "does not accept a setting",
        ),
        (Reply({"error": {"message": "No.", "param": "response_format"}}, 400), JudgeUnusable, "not accept a setting"),
        (build_error_reply(400, "This response_format is unavailable."), SettingRejected, "rejected the request"),
        (build_error_reply(400, "No."), JudgeRejected, "rejected the request: HTTP 400, No."),
        (build_error_reply(500, "Cannot load the schema: too many open files."), JudgeBusy, "HTTP 500"),
        (build_error_reply(405), JudgeUnusable, "does not take requests at"),
        (build_error_reply(400, code="context_length_exceeded"), JudgeFailed, "the document is too long"),
        (
            build_error_reply(400, "The request exceeds the available context size."),
            JudgeFailed,
            "the document is too long",
        ),
        (build_error_reply(400, "Blocked.", code="content_filter"), JudgeFailed, "Blocked."),
        (build_error_reply(413, "Too large."), JudgeFailed, "HTTP 413, Too large."),
        (Reply({}, 500, {"x-should-retry": "false"}), JudgeFailed, "failed: HTTP 500"),
        (build_error_reply(408), JudgeTimeout, "timed out"),
        (build_error_reply(409), JudgeBusy, "HTTP 409"),
        (build_error_reply(429, "Slow\ndown."), JudgeRateLimited, "is rate limited: HTTP 429, Slow down."),
        (build_error_reply(429, "Too many tokens a minute."), JudgeRateLimited, "is rate limited"),
        (build_error_reply(500), JudgeBusy, "HTTP 500"),
        (Reply("<html>\nBad gateway" + "." * 9000, 502), JudgeBusy, "HTTP 502, <html> Bad gateway"),
        (Reply({"error": {"message": "Upstream is down.", "code": 502}}), JudgeBusy, "Upstream is down."),
        (Reply("{"), JudgeBusy, "failed"),
        (Reply({"choices": []}), JudgeBusy, "failed"),
        (Reply("[]"), JudgeBusy, "failed"),
    ],
)
def test_http_error_is_classified_without_retry(reply, error_type, message):
    with Loopback(respond=reply) as server:
        raised = capture_error(server.judge())
    assert type(raised) is error_type
    assert message in str(raised)
    assert len(str(raised)) < 450
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("headers", "expected_seconds"), [({"retry-after": 2}, 2), ({"retry-after-ms": 250}, 0.25), ({}, None)]
)
def test_retry_after_header_is_propagated(headers, expected_seconds):
    with Loopback(respond=Reply({}, 429, headers)) as server:
        assert capture_error(server.judge()).retry_after == expected_seconds


def test_unresponsive_server_raises_timeout():
    with Loopback(respond=build_stalled_reply()) as server:
        raised = capture_error(server.judge(timeout=0.05))
    assert (type(raised), str(raised)) == (JudgeTimeout, "openai-compatible:loopback did not answer within 0.05 s")


def test_refused_connection_is_retryable():
    with socket.socket() as closed_socket:
        closed_socket.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed_socket.getsockname()[1]}/v1"
        raised = capture_error(ChatJudge("ollama:m", base_url=url))
    assert (type(raised), str(raised)) == (JudgeBusy, f"ollama:m cannot be reached at {url}: connection refused")


def test_dns_failure_is_reported_as_offline(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", Mock(side_effect=socket.gaierror(socket.EAI_AGAIN, "Try again")))
    raised = capture_error(ChatJudge("ollama:m", base_url="http://localhost:1"))
    assert str(raised).endswith("the host name does not resolve, so this machine is offline or the name is wrong")


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"])
def test_ca_bundle_variable_is_used(variable, tmp_path, monkeypatch):
    with Loopback(tls=create_tls_context(tmp_path / "ca.pem")) as server:
        raised = capture_error(server.judge())
        assert (type(raised), "set SSL_CERT_FILE to your CA bundle" in str(raised)) == (JudgeUnusable, True)
        monkeypatch.setenv(variable, str(tmp_path / "missing.pem"))
        assert f"{variable}={tmp_path / 'missing.pem'} is not a readable PEM bundle" in str(
            capture_error(server.judge())
        )
        monkeypatch.setenv(variable, str(tmp_path / "ca.pem"))
        assert send_request(server.judge()).verdicts["kafka"].label == "fully_fulfilled"


def test_redirect_is_not_followed():
    with Loopback() as redirect_target:
        redirect = Reply({}, 307, {"location": f"{redirect_target.url}/chat/completions"})
        with Loopback(respond=redirect) as server:
            raised = capture_error(server.judge())
    assert (type(raised), redirect_target.requests) == (JudgeUnusable, [])
    assert "HTTP 307" in str(raised)


def test_echoed_api_key_is_redacted(monkeypatch):
    monkeypatch.setenv("STEADYSCORE_API_KEY", "sk-very-secret")
    with Loopback(respond=build_error_reply(401, "Wrong key sk-very-secret.")) as server:
        assert str(capture_error(server.judge())).endswith("Wrong key $STEADYSCORE_API_KEY.")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("anthropic:m", "anthropic:m needs ANTHROPIC_API_KEY to be set."),
        ("google:m", "google:m needs GOOGLE_API_KEY to be set."),
        ("azure:m", "azure:m needs AZURE_OPENAI_API_KEY to be set."),
        ("openai:m", "OPENAI_API_KEY holds a character that no key has"),
        ("opnai:m", "Unknown provider 'opnai'"),
        ("groq:m", 'pip install "pydantic-ai-slim[groq]"'),
    ],
)
def test_configuration_error_names_the_missing_setting(name, message, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "")
    monkeypatch.setenv("OPENAI_API_KEY", "“sk-pasted”")
    monkeypatch.delenv("AZURE_OPENAI_API_KEY", raising=False)
    with Loopback() as server:
        raised = capture_error(server.judge(name))
    assert (type(raised), server.requests) == (JudgeUnusable, [])
    assert message in str(raised)


@pytest.mark.parametrize(
    ("name", "module", "extra"),
    [
        ("anthropic:m", "anthropic", "anthropic"),
        ("google-cloud:m", "google.genai", "google"),
        ("bedrock:m", "boto3", "bedrock"),
    ],
)
def test_missing_sdk_error_names_the_install_command(name, module, extra, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with Loopback() as server:
        assert (
            str(capture_error(server.judge(name))) == f"{name} needs its SDK: run `pip install 'steadyscore[{extra}]'`."
        )


@pytest.mark.parametrize(
    ("text", "input_tokens"),
    [
        ("Did some other work. " * 5000 + "Ran Kafka.", 2050),
        ("做了别的工作。" * 3000, 3000),
        ("Administered infrastructure. " * 700, 4096),
        ("Built the billing service and ran it for six years. " * 50, 520),
        ('{"orders":[{"id":"A-17","status":"late","items":["mug","tea"]}]} ' * 200, 1900),
        ("我在北京的一家互联网公司，负责支付系统的设计和开发，" * 150, 900),
    ],
    ids=["100 kB", "no spaces", "a little too long", "half of a short prompt", "half of JSON", "Chinese clauses"],
)
def test_silently_truncated_input_raises_judge_failed(text, input_tokens):
    with Loopback(respond=build_chat_reply(PASSING_VERDICTS, prompt_tokens=input_tokens)) as server:
        raised = capture_error(server.judge(), text)
    assert type(raised) is JudgeFailed
    assert f"the server cut the prompt to {input_tokens:,} tokens" in str(raised)


@pytest.mark.parametrize("input_tokens", [None, 0, 27_000])
def test_long_input_is_not_reported_as_truncated(input_tokens):
    with Loopback(respond=build_chat_reply(PASSING_VERDICTS, prompt_tokens=input_tokens)) as server:
        reply = send_request(server.judge(), "Did some other work. " * 5000 + "Ran Kafka.")
    assert server.requests[0].passages[5001] == "Ran Kafka."
    assert reply.verdicts["kafka"].label == "fully_fulfilled"
