"""Real Dask clusters on loopback."""

import asyncio
import json
import os
import pickle
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from loopback import Loopback, build_error_reply, build_verdict
from support import ScriptedJudge, run_cli

from steadyscore import InputError, JudgeUnusable
from steadyscore.api.datasets import ascore_many, load_run, score_many
from steadyscore.core.examples import Example

distributed = pytest.importorskip("distributed")
psutil = pytest.importorskip("psutil")

CRITERIA = [{"id": "polite", "text": "Is polite.", "gate": True}]
TEXTS = [f"Reply {number}." for number in range(24)]


def select_by_number(request, id):
    return build_verdict("unfulfilled" if request.passages[1][-2] in "147" else "fully_fulfilled")


@asynccontextmanager
async def start_threaded_cluster(workers=2):
    """Workers on threads start quickly, and still speak to their scheduler over TCP."""
    async with distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        asynchronous=True,
    ) as cluster:
        yield cluster


def score_on_threads(workers=2, **options):
    async def score():
        async with start_threaded_cluster(workers) as cluster:
            return await ascore_many(CRITERIA, TEXTS, cluster=cluster.scheduler_address, **options)

    return asyncio.run(score())


def test_killed_worker_loses_nothing_and_a_rerun_needs_no_cluster(tmp_path):
    (tmp_path / "rubric.yaml").write_text(json.dumps({"criteria": CRITERIA}))
    (tmp_path / "rows.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in TEXTS))
    environment, listening, killed = dict(os.environ), set(), []

    def kill_a_worker(request):
        if len(server.requests) != 20:
            return
        for process in [psutil.Process(), *psutil.Process().children()]:
            connections = process.net_connections()
            listening.update(each.laddr.ip for each in connections if each.status == "LISTEN")
            # The worker that waits for this reply: the other may be idle, and then no request would be lost.
            if any(
                each.raddr and (each.laddr.port, each.raddr.port) == (request.client_port, port) for each in connections
            ):
                killed.append(process)
        killed[0].kill()

    with Loopback(select_by_number, respond=kill_a_worker) as server:
        port = server.server_port
        command = ["score", tmp_path / "rubric.yaml", tmp_path / "rows.jsonl", *server.options, "--json"]
        clustered = run_cli(*command, "--cluster", "local:2", "--out", tmp_path / "run.jsonl")
        request_count = len(server.requests)
        assert run_cli(*command).rows == clustered.rows
        assert len(server.requests) == request_count
        local = run_cli(*command, "--no-cache")
    assert killed
    assert "a worker was lost" in clustered.err
    assert (clustered.status, clustered.rows) == (1, local.rows)
    assert (
        load_run(tmp_path / "run.jsonl").usage.requests >= request_count > len(server.requests) - request_count
    )  # lost ones count
    assert listening == {"127.0.0.1"}
    assert dict(os.environ) == environment


def test_tasks_are_shards_and_hold_no_key(monkeypatch):
    monkeypatch.setenv("STEADYSCORE_API_KEY", "sk-very-secret")
    submit, submitted = distributed.Client.submit, []

    def record(client, function, name, calls, **options):
        submitted.append(calls)
        return submit(client, function, name, calls, **options)

    monkeypatch.setattr(distributed.Client, "submit", record)
    with Loopback(delay=0.01) as server:
        score_on_threads(judge="openai-compatible:loopback", base_url=server.url, confirm="off")
    assert {request.headers["authorization"] for request in server.requests} == {"Bearer sk-very-secret"}
    assert not any(b"very-secret" in calls for calls in submitted)
    assert sum(len(pickle.loads(calls)) for calls in submitted) == 24
    assert max(len(pickle.loads(calls)) for calls in submitted) == 4
    assert server.max_concurrent_requests <= 8


def test_workers_put_examples_in_the_prompt():
    example = Example("Is polite.", "unfulfilled", "Go away.", "0")
    with Loopback() as server:
        score_on_threads(judge=server.judge().with_examples([example]), base_url=server.url, confirm="off")
    assert ['"excerpt": "Go away."' in request.instructions for request in server.requests] == [True] * 24


def test_budget_holds_for_the_whole_run():
    with Loopback() as server:
        judge_options = {"judge": "openai-compatible:loopback", "base_url": server.url, "confirm": "off"}
        results = score_on_threads(**judge_options, budget=3, input_price=1000, output_price=1000)
    assert 2 < sum(result.usage.cost for result in results) <= 3
    assert sum(result.passed for result in results) == len(server.requests) < 24


def test_fatal_error_on_a_worker_stops_the_run():
    with Loopback(respond=build_error_reply(401)) as server, pytest.raises(JudgeUnusable, match="refused the key"):
        score_on_threads(judge="openai-compatible:loopback", base_url=server.url)
    assert len(server.requests) <= 8


def test_judge_of_your_own_is_sent_to_the_workers():
    judge = ScriptedJudge({"polite": "mostly_fulfilled"})
    assert {result.score for result in score_on_threads(judge=judge)} == {75}
    assert judge.requests == []


def test_cluster_without_workers_times_out(caplog):
    with pytest.raises(JudgeUnusable, match=r"no worker for 0\.9 s"):
        score_on_threads(workers=0, judge=ScriptedJudge(), timeout=0.9)
    assert "Waiting up to 0.9 s for a worker" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cluster": "local:0"}, "ask for 1 to"),
        ({"cluster": "locla"}, "takes local, local:N or an address"),
        ({"cluster": "local", "base_url": "http://me:secret@judge.invalid/v1"}, "never sent to a cluster"),
    ],
)
def test_wrong_cluster_or_a_key_in_the_address_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        score_many(CRITERIA, TEXTS, judge=ScriptedJudge(), **options)


def test_check_records_the_same_baseline_on_a_cluster(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rubric.json").write_text(json.dumps({"criteria": CRITERIA}))
    Path("rows.jsonl").write_text("".join(json.dumps({"id": text, "text": text}) + "\n" for text in TEXTS[:3]))

    async def record(server):
        command = ["check", "rubric.json", "rows.jsonl", "--update", "--no-cache", *server.options, "--baseline"]
        await asyncio.to_thread(run_cli, *command, "here.json")
        async with start_threaded_cluster() as cluster:
            await asyncio.to_thread(run_cli, *command, "there.json", "--cluster", cluster.scheduler_address)
            return cluster.scheduler.n_tasks

    with Loopback(select_by_number) as server:
        assert asyncio.run(record(server)) > 0
    assert Path("there.json").read_text() == Path("here.json").read_text()
