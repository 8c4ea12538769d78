"""Loopback servers that speak the wire formats of OpenAI, Anthropic and Gemini, with batches and a prompt cache.

with AnthropicServer(decide=lambda call: ...) as server:    # a `Fault`, labels by criterion id, or None
    run("score", ..., *server.options, "--batch")
    assert [call.ids for call in server.billed] == [...]
"""

import json
import re
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import count
from urllib.parse import urlsplit

from loopback import Loopback, Reply, build_verdict

MIN_CACHED_TOKENS = 1024


@dataclass
class Call:
    """One model request, in any wire format."""

    instructions: str
    text: str
    schema: dict
    marks: tuple[bool, bool]
    """Whether the instructions and the document are marked for the prompt cache."""
    max_tokens: int | None
    batch_id: str | None = None

    @property
    def ids(self):
        return list(self.schema["properties"])


@dataclass
class Fault:
    """An HTTP error, or with status 200 a reply that ends in `code`: "length", "refusal" or, in a batch, "expired"."""

    status: int
    code: str = ""
    message: str = "No."
    headers: dict = field(default_factory=dict)


@dataclass
class TokenCounts:
    total: int
    read: int
    written: int
    output: int


@dataclass
class Batch:
    id: str
    requests: dict
    details: dict
    created_at: float = field(default_factory=time.time)
    results: list | None = None
    """The result lines, once the batch has ended."""


class ProviderServer(Loopback):
    """A batch runs when it is first polled, unless `is_holding`. `intercept` sees each HTTP request and its reply."""

    def __init__(self, decide=lambda call: None, *, has_prompt_cache=True):
        super().__init__(respond=self._respond)
        self.decide, self.has_prompt_cache = decide, has_prompt_cache
        self.options = ["--judge", self.name, "--base-url", self.url]
        self.keywords = {"judge": self.name, "base_url": self.url}
        self.calls, self.billed, self.files, self.batches, self.batch_sizes = [], [], {}, {}, []
        self.is_holding = False
        self.intercept = lambda request, reply: reply
        self._cached_prefixes = set()
        self._numbers = count(1)

    @property
    def stored(self):
        """The names of whatever holds documents or replies on the server."""
        return [*self.files, *self.batches]

    def _respond(self, request):
        if "transfer-encoding" in request.headers:
            return Reply({}, 411)
        try:
            reply = self._route(request, request.method, urlsplit(request.path).path.strip("/").split("/"))
        except KeyError:
            reply = Reply(self._format_error(Fault(404, message="Not found.")), 404)
        return self.intercept(request, reply if isinstance(reply, Reply) else Reply(reply))

    def _call_directly(self, body):
        status, reply, headers = self._call_model(body, None)
        return Reply(reply, status, headers)

    def _call_model(self, body, batch_id):
        """Return the status, the body and the headers. The status is None for an expired request."""
        call = self._parse_call(body)
        call.batch_id = batch_id
        self.calls.append(call)
        decision = self.decide(call) or {}
        if isinstance(decision, Fault) and decision.status != 200:
            return decision.status, self._format_error(decision), decision.headers
        finish = decision.code if isinstance(decision, Fault) else "stop"
        if finish == "expired":
            return None, None, {}
        labels = {} if isinstance(decision, Fault) else decision
        answers = {name: labels.get(name, "fully_fulfilled") for name in call.ids}
        text = json.dumps(
            {name: build_verdict(each) if isinstance(each, str) else each for name, each in answers.items()}
        )
        self.billed.append(call)
        return 200, self._format_reply(body, text, finish, self._count_tokens(call, text)), {}

    def _count_tokens(self, call, output):
        """A marked prefix is read if the same bytes were marked before. A batch has a cache of its own."""
        prefix = json.dumps(call.schema) + call.instructions
        prefixes = [text for text, is_marked in zip((prefix, prefix + call.text), call.marks, strict=True) if is_marked]
        keys = {(call.batch_id, text): len(text) // 4 for text in prefixes if len(text) // 4 >= MIN_CACHED_TOKENS}
        keys = keys if self.has_prompt_cache else {}
        read = max((size for key, size in keys.items() if key in self._cached_prefixes), default=0)
        self._cached_prefixes.update(keys)
        return TokenCounts(len(prefix + call.text) // 4, read, max(keys.values(), default=0) - read, len(output) // 4)

    def _add_batch(self, prefix, requests, **details):
        assert len(dict(requests)) == len(requests), "each custom_id must be unique"
        batch = Batch(f"{prefix}{next(self._numbers)}", dict(requests), details)
        self.batches[batch.id] = batch
        self.batch_sizes.append(len(requests))
        return batch

    def run_batch(self, batch_id):
        batch = self.batches[batch_id]
        if batch.results is None and not self.is_holding:
            lines = [
                self._format_result(key, *self._call_model(body, batch.id)[:2]) for key, body in batch.requests.items()
            ]
            batch.results = [line for line in reversed(lines) if line]  # results come in any order
            self._store_results(batch)
        return batch

    def _store_results(self, batch):
        pass


def _join_lines(lines):
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def _read_content(content, mark):
    """Return the text of a message, and whether it has `mark`."""
    if isinstance(content, str):
        return content, False
    return "".join(part["text"] for part in content), mark in content[-1]


def _format_time(timestamp):
    return datetime.fromtimestamp(timestamp, UTC).isoformat().replace("+00:00", "Z")


class OpenAIServer(ProviderServer):
    name = "openai:gpt-5.6-luna"
    max_enqueued = float("inf")

    @property
    def stored(self):
        return list(self.files)  # a batch cannot be deleted, and holds no text

    def _route(self, request, method, path):
        match method, path[1:]:
            case "POST", ["chat", "completions"] | ["responses"]:
                return self._call_directly(request.body)
            case "POST", ["files"]:
                upload = re.search(rb'filename="(.*?)".*?\r\n\r\n(.*?)\r\n--', request.raw, re.DOTALL)
                return {"id": self._add_file(upload[1].decode(), upload[2]), "object": "file"}
            case "GET", ["files"]:
                return {
                    "data": [{"id": key, "filename": name} for key, (name, _) in self.files.items()],
                    "has_more": False,
                }
            case "GET", ["files", file_id, "content"]:
                return Reply(self.files[file_id][1], headers={"content-type": "application/octet-stream"})
            case "DELETE", ["files", file_id]:
                del self.files[file_id]
                return {"id": file_id, "deleted": True}
            case "POST", ["batches"]:
                lines = [json.loads(line) for line in self.files[request.body["input_file_id"]][1].splitlines()]
                assert {(line["method"], line["url"]) for line in lines} == {("POST", request.body["endpoint"])}
                batch = self._add_batch("batch_", [(line["custom_id"], line["body"]) for line in lines], **request.body)
                if (
                    sum(len(each.requests) for each in self.batches.values() if each.results is None)
                    > self.max_enqueued
                ):
                    batch.results = []
                    batch.details |= {"status": "failed", "errors": {"data": [{"code": "token_limit_exceeded"}]}}
                return self._format_batch(batch)
            case "GET", ["batches"]:
                return {
                    "data": [self._format_batch(each) for each in reversed(self.batches.values())],
                    "has_more": False,
                }
            case "GET", ["batches", batch_id]:
                return self._format_batch(self.run_batch(batch_id))
        raise KeyError(path)

    def _add_file(self, name, content):
        file_id = f"file-{next(self._numbers)}"
        self.files[file_id] = name, content
        return file_id

    def _format_batch(self, batch):
        status = "in_progress" if batch.results is None else "completed"
        return {
            "id": batch.id,
            "object": "batch",
            "created_at": int(batch.created_at),
            "status": status,
        } | batch.details

    def _store_results(self, batch):
        for key, is_success in (("output_file_id", True), ("error_file_id", False)):
            if lines := [
                each for each in batch.results if ((each["response"] or {}).get("status_code") == 200) == is_success
            ]:
                batch.details[key] = self._add_file("results.jsonl", _join_lines(lines))
        if any(line["error"] for line in batch.results):
            batch.details["status"] = "expired"

    def _parse_call(self, body):
        *system, user = body.get("messages") or body["input"]
        parts = system[0]["content"] if system else body["instructions"], user["content"]
        (instructions, text), marks = zip(
            *(_read_content(part, "prompt_cache_breakpoint") for part in parts), strict=True
        )
        output = body["response_format"]["json_schema"] if "messages" in body else body["text"]["format"]
        return Call(
            instructions,
            text,
            output["schema"],
            marks,
            body.get("max_completion_tokens") or body.get("max_output_tokens"),
        )

    def _format_reply(self, body, text, finish, tokens):
        cached = {"cached_tokens": tokens.read, "cache_write_tokens": tokens.written}
        envelope = {"id": "1", "model": body["model"]}
        if "messages" in body:
            message = {"role": "assistant"} | ({"refusal": "No."} if finish == "refusal" else {"content": text})
            choice = {"index": 0, "finish_reason": "length" if finish == "length" else "stop", "message": message}
            usage = {"prompt_tokens": tokens.total, "completion_tokens": tokens.output, "prompt_tokens_details": cached}
            usage["total_tokens"] = tokens.total + tokens.output
            return envelope | {"object": "chat.completion", "created": 1, "choices": [choice], "usage": usage}
        part = (
            {"type": "refusal", "refusal": "No."}
            if finish == "refusal"
            else {"type": "output_text", "text": text, "annotations": []}
        )
        output = [{"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": [part]}]
        usage = {"input_tokens": tokens.total, "output_tokens": tokens.output, "input_tokens_details": cached}
        truncation = (
            {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
            if finish == "length"
            else {}
        )
        return (
            envelope
            | {"object": "response", "created_at": 1, "status": "completed", "output": output, "usage": usage}
            | truncation
        )

    def _format_error(self, fault):
        return {"error": {"message": fault.message, "type": "invalid_request_error", "code": fault.code or None}}

    def _format_result(self, custom_id, status, body):
        if status is None:
            return {"custom_id": custom_id, "response": None, "error": {"code": "batch_expired"}}
        return {"custom_id": custom_id, "response": {"status_code": status, "body": body}, "error": None}


class AnthropicServer(ProviderServer):
    name = "anthropic:claude-sonnet-5-6"

    def _route(self, request, method, path):
        match method, path[1:]:
            case "POST", ["messages"]:
                return self._call_directly(request.body)
            case "POST", ["messages", "batches"]:
                requests = [(each["custom_id"], each["params"]) for each in request.body["requests"]]
                return self._format_batch(self._add_batch("msgbatch_", requests))
            case "GET", ["messages", "batches"]:
                batches = [self._format_batch(self.run_batch(batch_id)) for batch_id in reversed(self.batches)]
                return {"data": batches, "has_more": False}
            case "GET", ["messages", "batches", batch_id]:
                return self._format_batch(self.run_batch(batch_id))
            case "GET", ["messages", "batches", batch_id, "results"]:
                return Reply(
                    _join_lines(self.batches[batch_id].results), headers={"content-type": "application/binary"}
                )
            case "DELETE", ["messages", "batches", batch_id]:
                del self.batches[batch_id]
                return {"id": batch_id, "type": "message_batch_deleted"}
        raise KeyError(path)

    def _format_batch(self, batch):
        counts = dict.fromkeys(("processing", "succeeded", "errored", "canceled", "expired"), 0)
        counts["processing" if batch.results is None else "succeeded"] = len(batch.requests)
        return {
            **{"id": batch.id, "type": "message_batch", "created_at": _format_time(batch.created_at)},
            **{"processing_status": "in_progress" if batch.results is None else "ended", "request_counts": counts},
            "results_url": f"{self.url}/messages/batches/{batch.id}/results",
        }

    def _parse_call(self, body):
        parts = body["system"], body["messages"][-1]["content"]
        (instructions, text), marks = zip(*(_read_content(part, "cache_control") for part in parts), strict=True)
        return Call(instructions, text, body["output_config"]["format"]["schema"], marks, body["max_tokens"])

    def _format_reply(self, body, text, finish, tokens):
        usage = {"input_tokens": tokens.total - tokens.read - tokens.written, "output_tokens": tokens.output}
        usage |= {"cache_read_input_tokens": tokens.read, "cache_creation_input_tokens": tokens.written}
        stop_reason = {"stop": "end_turn", "length": "max_tokens", "refusal": "refusal"}[finish]
        envelope = {
            "id": "m",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "stop_reason": stop_reason,
        }
        return envelope | {"content": [{"type": "text", "text": text}], "usage": usage}

    def _format_error(self, fault):
        types = {
            400: "invalid_request_error",
            401: "authentication_error",
            402: "billing_error",
            404: "not_found_error",
        }
        types |= {429: "rate_limit_error", 529: "overloaded_error"}
        return {"type": "error", "error": {"type": types.get(fault.status, "api_error"), "message": fault.message}}

    def _format_result(self, custom_id, status, body):
        results = {None: {"type": "expired"}, 200: {"type": "succeeded", "message": body}}
        return {"custom_id": custom_id, "result": results.get(status, {"type": "errored", "error": body})}


class GoogleServer(ProviderServer):
    name = "google:gemini-3.8-flash"
    _STATUSES = (
        (400, 3, "INVALID_ARGUMENT"),
        (401, 16, "UNAUTHENTICATED"),
        (404, 5, "NOT_FOUND"),
        (429, 8, "RESOURCE_EXHAUSTED"),
        (500, 13, "INTERNAL"),
    )

    def _route(self, request, method, path):
        match method, path:
            case "POST", [*_, action] if action.endswith(":generateContent"):
                return self._call_directly(request.body)
            case "POST", ["upload", _, "files"]:
                return Reply({}, headers={"x-goog-upload-url": f"{self.origin}/session/{request.body['file']['name']}"})
            case "POST", ["session", "files", name]:
                self.files[name] = self.files.get(name, b"") + request.raw
                status = "final" if "finalize" in request.headers["x-goog-upload-command"] else "active"
                return Reply({"file": {"name": f"files/{name}"}}, headers={"x-goog-upload-status": status})
            case "GET", [_, "files", action]:
                return Reply("", 307, {"location": f"/download/v1beta/files/{action}"})
            case "GET", ["download", _, "files", action]:
                return Reply(self.files[action.removesuffix(":download")])
            case "DELETE", [_, "files", name]:
                del self.files[name]
                return {}
            case "POST", [_, "models", _]:
                source = request.body["batch"]
                lines = map(
                    json.loads, self.files[source["inputConfig"]["fileName"].removeprefix("files/")].splitlines()
                )
                requests = [(line["key"], line["request"]) for line in lines]
                return self._format_batch(self._add_batch("job", requests, displayName=source["displayName"]))
            case "GET", [_, "batches"]:
                return {"operations": [self._format_batch(batch) for batch in self.batches.values()]}
            case "GET", [_, "batches", batch_id]:
                return self._format_batch(self.run_batch(batch_id))
            case "DELETE", [_, "batches", batch_id]:
                del self.batches[batch_id]
                return {}
        raise KeyError(path)

    def _format_batch(self, batch):
        state = "BATCH_STATE_RUNNING" if batch.results is None else "BATCH_STATE_SUCCEEDED"
        return {"name": f"batches/{batch.id}", "metadata": {"state": state} | batch.details}

    def _store_results(self, batch):
        if len(batch.results) < len(batch.requests):
            batch.details["state"] = "BATCH_STATE_EXPIRED"
        if batch.results:
            self.files[f"batch-{batch.id}"] = _join_lines(batch.results)
            batch.details["output"] = {"responsesFile": f"files/batch-{batch.id}"}

    def _parse_call(self, body):
        instructions, text = (each["parts"][0]["text"] for each in (body["systemInstruction"], body["contents"][-1]))
        config = body["generationConfig"]
        return Call(instructions, text, config["responseJsonSchema"], (False, False), config.get("maxOutputTokens"))

    def _format_reply(self, body, text, finish, tokens):
        reason = {"stop": "STOP", "length": "MAX_TOKENS", "refusal": "SAFETY"}[finish]
        candidates = [{"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": reason}]
        usage = {"promptTokenCount": tokens.total, "candidatesTokenCount": tokens.output}
        return {"candidates": candidates, "usageMetadata": usage, "modelVersion": "gemini-3.8-flash"}

    def _format_error(self, fault):
        name = next(name for status, _, name in self._STATUSES if status == fault.status)
        return {"error": {"code": fault.status, "status": name, "message": fault.message}}

    def _format_result(self, custom_id, status, body):
        if status in (None, 200):
            return status and {"key": custom_id, "response": body}
        code = next(code for each, code, _ in self._STATUSES if each == status)
        return {"key": custom_id, "error": {"code": code, "message": body["error"]["message"]}}


SERVERS = (OpenAIServer, AnthropicServer, GoogleServer)
