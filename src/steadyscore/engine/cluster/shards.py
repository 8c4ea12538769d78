"""Groups calls to a judge into shards, because one Dask task costs about as much CPU as one request."""
# mypy: allow-untyped-calls

import asyncio
import logging
import pickle
import time
from collections.abc import Sequence
from concurrent.futures import CancelledError
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, Self
from uuid import uuid4

from steadyscore.core.errors import JudgeFailed, JudgeTimeout, JudgeUnusable, SteadyscoreError
from steadyscore.judges.base import Judge

if TYPE_CHECKING:
    from distributed import Client

_SHARD_FILL_SECONDS = 0.01
_SCALING_INTERVAL_SECONDS = 1
_SCHEDULER_GONE = "The cluster's scheduler has gone. Run the same command again to go on."

log = logging.getLogger("steadyscore")


class JudgeCall(NamedTuple):
    factory: bytes
    """A pickled function that returns the judge."""
    identity: str
    method: str
    arguments: tuple[Any, ...]


class ShardDispatcher:
    """Keeps one shard in flight for each worker thread, as workers join and leave."""

    def __init__(self, client: Client, timeout: float) -> None:
        self.shard_size = 1
        self._client, self._timeout = client, timeout
        self._queue: asyncio.Queue[tuple[JudgeCall, asyncio.Future[Any]]] = asyncio.Queue()
        self._senders: list[asyncio.Task[None]] = []

    @property
    def sender_count(self) -> int:
        return len(self._senders)

    async def __aenter__(self) -> Self:
        await self._scale_senders()
        self._scaling_task = asyncio.create_task(self._scale_periodically())
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in (self._scaling_task, *self._senders):
            task.cancel()
        await asyncio.gather(self._scaling_task, *self._senders, return_exceptions=True)

    async def call_judge(self, factory: bytes, identity: str, method: str, *arguments: Any) -> Any:
        future = asyncio.get_running_loop().create_future()
        self._queue.put_nowait((JudgeCall(factory, identity, method, arguments), future))
        await asyncio.wait([future, self._scaling_task], return_when=asyncio.FIRST_COMPLETED)
        outcome = future.result() if future.done() else self._scaling_task.result()
        if isinstance(outcome, SteadyscoreError):
            raise outcome
        return outcome

    async def _scale_periodically(self) -> None:
        while True:
            await asyncio.sleep(_SCALING_INTERVAL_SECONDS)
            await self._scale_senders()

    async def _scale_senders(self) -> None:
        deadline = None
        while not (thread_count := await self._count_threads()):
            if deadline is None:
                deadline = time.monotonic() + self._timeout
                log.warning("Waiting up to %g s for a worker to join the cluster.", self._timeout)
            elif time.monotonic() > deadline:
                raise JudgeUnusable(f"The cluster has had no worker for {self._timeout:g} s.")
            await asyncio.sleep(_SCALING_INTERVAL_SECONDS)
        self._senders += [asyncio.create_task(self._send_shards()) for _ in range(thread_count - self.sender_count)]

    async def _count_threads(self) -> int:
        try:
            return sum((await asyncio.wait_for(self._client.nthreads(), self._timeout)).values())
        except Exception as error:  # which one depends on how far the client has got in closing
            raise JudgeUnusable(_SCHEDULER_GONE) from error

    async def _send_shards(self) -> None:
        while True:
            shard = [await self._queue.get()]
            await asyncio.sleep(_SHARD_FILL_SECONDS)
            shard += [self._queue.get_nowait() for _ in range(min(self.shard_size - 1, self._queue.qsize()))]
            for (_, future), outcome in zip(shard, await self._submit_shard([call for call, _ in shard]), strict=True):
                future.set_result(outcome)

    async def _submit_shard(self, calls: Sequence[JudgeCall]) -> Sequence[Any]:
        from distributed import Event, KilledWorker

        name = f"steadyscore-{uuid4().hex}"
        try:
            outcomes = await self._client.submit(run_shard, name, pickle.dumps(calls), key=name)
            await Event(name, self._client).clear()
        except KilledWorker:
            outcomes = None
        except CancelledError, OSError:
            return [JudgeUnusable(_SCHEDULER_GONE)] * len(calls)
        except Exception as error:
            cause = f"{type(error).__name__}: {error}".splitlines()[0]
            return [JudgeUnusable(f"The cluster cannot judge ({cause}). Do its workers have steadyscore?")] * len(calls)
        return pickle.loads(outcomes) if outcomes else [JudgeTimeout("a worker was lost", 0) for _ in calls]


async def run_shard(name: str, calls: bytes) -> bytes | None:
    """Runs on a worker. Return a reply or an error for each call, or None if another worker died with this shard.

    Dask would silently send a dead worker's requests again. They go back to the engine, so that its limits count them.
    """
    from distributed import get_worker

    scheduler = get_worker().scheduler
    if await scheduler.event_is_set(name=name):
        return None
    await scheduler.event_set(name=name)
    return pickle.dumps(await asyncio.gather(*map(_execute_call, pickle.loads(calls))))


async def _execute_call(call: JudgeCall) -> Any:
    try:
        judge = _load_judge(call.factory)
        if judge.identity != call.identity:
            raise JudgeUnusable(
                f"A worker's judge is {judge.identity}, not {call.identity}: "
                "give the workers the same version of steadyscore and the same server address."
            )
        return await getattr(judge, call.method)(*call.arguments)
    except SteadyscoreError as error:
        error.__cause__ = error.__context__ = None  # Dask pickles these too, and a provider's error holds its request
        return error.with_traceback(None)
    except Exception as error:
        return JudgeFailed(f"the judge raised {type(error).__name__}: {error}")


@lru_cache(maxsize=8)
def _load_judge(factory: bytes) -> Judge:
    """The judge is cached between shards, with its connections or its model."""
    judge: Judge = pickle.loads(factory)()
    return judge
