"""Decides when a run's queues submit and poll."""

import asyncio
import logging
from asyncio import sleep
from collections.abc import Iterator
from contextlib import contextmanager

from steadyscore.core.errors import BatchPending, InputError, JudgeBusy, JudgeUnusable
from steadyscore.core.option_names import format_option
from steadyscore.engine.batching.queue import BatchQueue
from steadyscore.engine.settings import Settings
from steadyscore.judges.base import Batchable, Judge, get_judge_name

_FIRST_POLL_SECONDS = 1.0
_MAX_POLL_SECONDS = 60
_STATUS_INTERVAL_SECONDS = 600
_IDLE_ITERATIONS = 200  # of the event loop; a document needs far fewer to get from one request to its next

log = logging.getLogger("steadyscore")


class BatchScheduler:
    """The engines of one run share it, so that `--no-wait` exits only when every judge has its batch."""

    def __init__(self, settings: Settings) -> None:
        self._wait, self._max_wait = settings.wait, settings.max_wait
        self._queues: list[BatchQueue] = []
        self._task: asyncio.Task[None] | None = None
        self._activity_count = self._direct_count = 0

    def create_queue(self, judge: Judge) -> BatchQueue | None:
        """Return None for a judge with no batch API, which is asked directly."""
        if not isinstance(judge, Batchable) or (api := judge.create_batch_api()) is None:
            return None
        self._queues.append(BatchQueue(api, get_judge_name(judge), judge.identity, self._start_polling))
        return self._queues[-1]

    async def close_queue(self, queue: BatchQueue, error: BaseException | None, is_dry_run: bool) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        queue.waiters.clear()  # their documents were cancelled
        try:
            if (
                error is None and not is_dry_run and queue.journal.list_jobs()
            ):  # a killed run may have left files to delete
                await queue.poll_batches()
        finally:
            queue.close(error)

    def record_activity(self) -> None:
        self._activity_count += 1

    @contextmanager
    def track_direct_request(self, judge_name: str) -> Iterator[None]:
        """Its reply may lead to batched requests, so submission waits for it."""
        if not self._queues:
            option = format_option("batch", True)
            raise InputError(f"{option} needs an openai, anthropic or google judge, and {judge_name} is none of these.")
        self._direct_count += 1
        try:
            yield
        finally:
            self._direct_count -= 1
            self.record_activity()

    def _start_polling(self) -> None:
        self.record_activity()
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._run_polling())

    async def _run_polling(self) -> None:
        try:
            await self._poll_until_answered()
        except Exception as error:
            for queue in self._queues:
                while queue.waiters:
                    if not (future := queue.waiters.popitem()[1].future).done():
                        future.set_exception(error)

    async def _poll_until_answered(self) -> None:
        delay, waited_seconds, failing_seconds = _FIRST_POLL_SECONDS, 0.0, 0.0
        while any(queue.waiters for queue in self._queues):
            await self._wait_until_idle()
            try:
                delivered = [await queue.poll_batches() for queue in self._queues if queue.waiters]
            except JudgeBusy as error:
                if (failing_seconds := failing_seconds + delay) > self._max_wait:
                    raise JudgeUnusable(f"{str(error).rstrip('.')}. Run the same command to go on.") from error
                log.warning("Waiting %.0f s to ask again: %s", delay, error)
            else:
                failing_seconds = 0
                if any(delivered):
                    delay = _FIRST_POLL_SECONDS
                    continue
                if not self._wait:
                    raise BatchPending(f"{self._describe_pending()} Run the same command again to collect them.")
                if (waited_seconds := waited_seconds + delay) > _STATUS_INTERVAL_SECONDS:
                    waited_seconds = 0
                    log.info("%s", self._describe_pending())
            await sleep(delay)
            delay = min(1.5 * delay, _MAX_POLL_SECONDS)

    async def _wait_until_idle(self) -> None:
        """Return when every document waits for a batch. Returning early would only make the batches smaller."""
        iteration_count = 0
        while iteration_count < _IDLE_ITERATIONS:
            activity_count = self._activity_count
            await asyncio.sleep(0.05 if self._direct_count else 0)
            is_idle = activity_count == self._activity_count and not self._direct_count
            iteration_count = iteration_count + 1 if is_idle else 0

    def _describe_pending(self) -> str:
        counts = (f"{len(queue.waiters):,} at {queue.name}" for queue in self._queues if queue.waiters)
        return f"Batched requests are pending: {', '.join(counts)}."
