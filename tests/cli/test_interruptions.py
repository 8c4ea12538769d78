"""Real processes that wait, are stopped or are killed."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from loopback import Loopback, build_error_reply, build_stalled_reply
from support import run_cli

from steadyscore.storage.cache import VerdictCache

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")

TIMEOUT_SECONDS = 120

WRITER = """
import os, signal, sys
from steadyscore.storage.cache import VerdictCache

name, cache = sys.argv[1], VerdictCache()
print("ready", flush=True)
sys.stdin.read()
for number in range(60):
    if name == "victim" and number == 30:
        inserts = []

        def kill_before_commit(statement):
            inserts.append(statement)
            if len(inserts) == 14:
                os.kill(os.getpid(), signal.SIGKILL)

        cache._connection.execute("PRAGMA cache_size = 1")  # so that the unfinished pages reach the disk
        cache._connection.set_trace_callback(kill_before_commit)
    cache.put(f"{name}-{number}".encode(), {bytes([slot]): {"label": name * 200} for slot in range(16)})
"""


@pytest.fixture
def command(tmp_path):
    (tmp_path / "rubric.yaml").write_text("criteria: [Is polite.]")
    (tmp_path / "rows.jsonl").write_text("".join(json.dumps({"text": f"Reply {n}."}) + "\n" for n in range(20)))
    return ["score", tmp_path / "rubric.yaml", tmp_path / "rows.jsonl", "--json", "--confirm", "off"]


def start_process(*arguments):
    return subprocess.Popen(
        [sys.executable, "-m", "steadyscore", *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it as ignored
    )


def get_row_number(request):
    return int(request.passages[1].removeprefix("Reply ").removesuffix("."))


def test_eight_writers_keep_every_finished_verdict_when_one_is_killed_mid_write():
    names = ["victim", *"abcdefg"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, name], **pipes) for name in names]
    for writer in writers:
        with writer.stdout:
            writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait(TIMEOUT_SECONDS) for writer in writers] == [-signal.SIGKILL] + [0] * 7
    cache = VerdictCache()
    for name in names:
        for number in range(60):
            expected = [] if name == "victim" and number >= 30 else [{"label": name * 200}] * 16
            assert list(cache.get(f"{name}-{number}".encode(), dict, dict).values()) == expected
    cache.close()


def test_run_honours_retry_after_and_times_out_on_a_server_that_never_answers(command):
    request_times = []

    def respond(request):
        if get_row_number(request) == 0:
            request_times.append(time.monotonic())
            return build_error_reply(429, retry_after=2) if len(request_times) == 1 else None
        return build_stalled_reply() if get_row_number(request) == 19 else None

    with Loopback(respond=respond) as server:
        process = start_process(*command, *server.options, "--timeout", 3)
        out, err = process.communicate(timeout=TIMEOUT_SECONDS)
    rows = [json.loads(line) for line in out.splitlines()]
    assert (process.returncode, [row["outcome"] for row in rows]) == (3, ["pass"] * 19 + ["undecided"])
    assert request_times[1] - request_times[0] >= 2
    assert "Waiting 2 s to ask again" in err
    assert "did not answer within 3 s" in rows[-1]["reason"]


@pytest.mark.parametrize(("signal_number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_stopped_run_loses_only_the_requests_in_flight(command, tmp_path, signal_number, status):
    out = tmp_path / "run.jsonl"
    earlier = (Path(__file__).parents[1] / "samples/run-v1.jsonl").read_bytes()
    out.write_bytes(earlier)
    blocked = threading.Event()

    def respond(request):
        if len(server.requests) == 12:
            blocked.set()
        return build_stalled_reply() if len(server.requests) > 10 else None

    with Loopback(respond=respond) as server:
        command += [*server.options, "--concurrency", 2, "--out", out]
        process = start_process(*command)
        assert blocked.wait(TIMEOUT_SECONDS)
        process.send_signal(signal_number)
        _, err = process.communicate(timeout=TIMEOUT_SECONDS)
        assert process.returncode == status
        if signal_number == signal.SIGINT:
            assert err.startswith("Stopped.")
            assert len(err.splitlines()) == 1
        assert out.read_bytes() == earlier
        assert sorted(path.name for path in tmp_path.iterdir()) == ["rows.jsonl", "rubric.yaml", "run.jsonl"]
        finished = {get_row_number(request) for request in server.requests[:10]}
        server.respond, server.requests = None, []
        resumed = run_cli(*command)
    assert (resumed.status, len(resumed.rows)) == (0, 20)
    assert sorted(map(get_row_number, server.requests)) == sorted(set(range(20)) - finished)


def test_fatal_error_stops_at_once_and_keeps_finished_verdicts(command):
    def respond(request):
        if get_row_number(request) == 5:
            return build_stalled_reply()  # an earlier row that still waits must not delay the exit
        return (
            build_error_reply(429, "You exceeded your current quota.", code="insufficient_quota")
            if get_row_number(request) > 5
            else None
        )

    with Loopback(respond=respond) as server:
        command += [*server.options, "--concurrency", 2, "--timeout", 10 * TIMEOUT_SECONDS]
        process = start_process(*command)
        try:
            _, err = process.communicate(timeout=TIMEOUT_SECONDS / 4)
        finally:
            process.kill()
        assert (process.returncode, len(server.requests), len(err.splitlines())) == (2, 7, 1)
        assert "no quota left" in err
        server.respond, server.requests = None, []
        assert run_cli(*command).status == 0
    assert sorted(map(get_row_number, server.requests)) == list(range(5, 20))
