"""A scriptable Chat Completions server on 127.0.0.1, for testing a chat judge over real HTTP.

with Loopback({"kafka": "unfulfilled"}) as server:      # every other criterion is fully_fulfilled
    server.script(build_error_reply(429), build_chat_reply("{}"))  # the first two replies; the rest use labels
    judge = server.judge()                                # or, for the command line, *server.options
    ...
    assert [request.ids for request in server.requests] == [...]
"""

import json
import re
import ssl
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

EXPLANATION = "The cited passage says so."


@dataclass
class ReceivedRequest:
    """One request, as it arrived."""

    path: str
    headers: dict
    raw: bytes
    client_port: int
    method: str = "POST"

    @property
    def body(self):
        return json.loads(self.raw)

    @property
    def schema(self):
        return self.body["response_format"]["json_schema"]["schema"]

    @property
    def ids(self):
        """The keys that the reply must have."""
        return list(self.schema["properties"])

    @property
    def instructions(self):
        """The system message: the labels and the criteria."""
        content = self.body["messages"][0]["content"]
        return content if isinstance(content, str) else content[0]["text"]  # a list when marked for caching

    @property
    def text(self):
        """The user message: the background and the numbered passages."""
        return self.body["messages"][-1]["content"]

    @property
    def passages(self):
        """The first line of each passage, by number. A heading starts with "# "."""
        return {int(number): line for number, line in re.findall(r"^\[(\d+)\] (.*)$", self.text, re.MULTILINE)}

    def criterion(self, id):
        """The first line of the text of a criterion."""
        return re.findall(rf"^{re.escape(id)}: (.*)$", self.instructions, re.MULTILINE)[-1]


@dataclass
class Reply:
    body: dict | str | bytes
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0  # seconds; cut short when the server closes


def build_verdict(label, evidence=(1,), explanation=EXPLANATION):
    return {"evidence": list(evidence), "explanation": explanation, "label": label}


def build_chat_reply(content, *, finish="stop", model=None, prompt_tokens=None, **message):
    """A completion whose text is `content`, or `content` as JSON. Tokens are counted at four characters each."""
    text = content if content is None or isinstance(content, str) else json.dumps(content)

    def build_reply(request):
        input_tokens = len(request.raw) // 4 if prompt_tokens is None else prompt_tokens
        output_tokens = len(text or "") // 4
        choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": text, **message}}
        usage = {
            "prompt_tokens": input_tokens,
            "completion_tokens": output_tokens,
            "total_tokens": input_tokens + output_tokens,
        }
        head = {"id": "1", "object": "chat.completion", "created": 1, "model": model or request.body["model"]}
        return Reply(head | {"choices": [choice], "usage": usage, "provider": "Loopback"})  # OpenRouter adds the last

    return build_reply


def build_error_reply(status, message="Something went wrong.", *, code=None, retry_after=None):
    headers = {} if retry_after is None else {"retry-after": str(retry_after)}
    return Reply({"error": {"message": message, "code": code}}, status, headers)


def build_stalled_reply():
    """Return a reply that is delayed until the server closes."""
    return Reply({}, delay=3600)


def create_tls_context(bundle_path):
    """Return a server context for `Loopback(tls=)`, and write the certificate of its new CA to `bundle_path`."""
    import trustme

    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(bundle_path)
    return context


class Loopback(ThreadingHTTPServer):
    """Answers each criterion of a request from `labels`, unless a scripted reply or `respond` comes first.

    `labels` is one label for all, a dict by criterion id, or a function of (request, id). It returns a label, a whole
    `build_verdict()`, or None to omit the criterion. `respond` is a reply for every request, or a function of the
    request that returns one, or None to use the labels. A reply is a `Reply` or comes from a `build_*_reply`.
    """

    request_queue_size = 256

    def __init__(self, labels="fully_fulfilled", *, respond=None, delay=0, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.labels, self.respond, self.delay = labels, respond, delay
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/v1"
        self.options = ["--judge", "openai-compatible:loopback", "--base-url", self.url]
        self.requests = []
        self.max_concurrent_requests = 0
        self._in_flight = 0
        self._scripted = deque()
        self._lock = threading.Lock()
        self._closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self.shutdown()
        self.server_close()

    def judge(self, name="openai-compatible:loopback", **options):
        from steadyscore.judges.chat import ChatJudge

        return ChatJudge(name, base_url=self.url, **options)

    def script(self, *replies):
        """Queue these replies for the next requests, one each."""
        self._scripted.extend(replies)

    def verdicts(self, request):
        labels = {id: self._get_label(request, id) for id in request.ids}
        return {id: build_verdict(label) if isinstance(label, str) else label for id, label in labels.items() if label}

    def get_reply(self, request):
        with self._lock:  # scripts may count calls without a lock of their own
            self.requests.append(request)
            reply = self._scripted.popleft() if self._scripted else self.respond
            while not isinstance(reply, Reply):
                reply = reply(request) if reply else build_chat_reply(self.verdicts(request))
            self._in_flight += 1
            self.max_concurrent_requests = max(self.max_concurrent_requests, self._in_flight)
        self._closing.wait(reply.delay or self.delay)
        with self._lock:
            self._in_flight -= 1
        return reply

    def _get_label(self, request, id):
        if isinstance(self.labels, dict):
            return self.labels.get(id, "fully_fulfilled")
        return self.labels(request, id) if callable(self.labels) else self.labels


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # a client that timed out has disconnected
            super().handle()

    def do_POST(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        raw = self.rfile.read(int(headers.get("content-length", 0)))
        reply = self.server.get_reply(ReceivedRequest(self.path, headers, raw, self.client_address[1], self.command))
        body = reply.body if isinstance(reply.body, str | bytes) else json.dumps(reply.body)
        data = body.encode() if isinstance(body, str) else body
        self.send_response(reply.status)
        for name, value in ({"content-type": "application/json", "content-length": len(data)} | reply.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    do_GET = do_HEAD = do_DELETE = do_POST

    def log_message(self, *_):
        pass
