"""The retry policy, and the limit on concurrent requests."""

import asyncio
import logging
import random
from asyncio import sleep
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from itertools import count
from time import perf_counter

from steadyscore.core.errors import JudgeBusy, JudgeFailed, JudgeTimeout, SteadyscoreError
from steadyscore.core.verdict import Reply, Usage
from steadyscore.engine.limits import RequestLimiter
from steadyscore.engine.pause import SharedPause
from steadyscore.engine.settings import Settings
from steadyscore.judges.base import Completion

MAX_ATTEMPTS = 4
MAX_ATTEMPTS_ON_TIMEOUT = 2
MAX_ATTEMPTS_WITHOUT_DELAY = 8
MAX_ATTEMPTS_IN_BATCHES = 3
INITIAL_BACKOFF_SECONDS = 0.5
OUTAGE_FAILURE_COUNT = 8

log = logging.getLogger("steadyscore")


class RetryExecutor:
    def __init__(self, settings: Settings, limits: RequestLimiter) -> None:
        self.fatal_error: SteadyscoreError | None = None
        """Once it is set, every request raises it."""
        self._limits = limits
        self._semaphore = asyncio.Semaphore(settings.concurrency)
        self._pause = SharedPause(settings.max_wait, limits.record_stop)
        self._consecutive_failures = 0

    async def send[R: (Reply, Completion)](self, call: Callable[[], Awaitable[R]], estimate: Callable[[], Usage]) -> R:
        """Return the reply, or raise JudgeFailed after the last attempt. Any other SteadyscoreError is fatal."""
        async with self._semaphore:
            for attempt in count(1):
                try:
                    reply = await self._pause.send_request(
                        lambda: self._send_once(lambda: _measure_time(call), estimate)
                    )
                    break
                except JudgeBusy as error:
                    await self._back_off_or_raise(error, attempt)
        self._consecutive_failures = 0
        return reply

    async def send_batched[R: (Reply, Completion)](
        self, call: Callable[[], Awaitable[R]], estimate: Callable[[], Usage]
    ) -> R:
        """As `send`, but a request that errored or expired joins the next batch with no delay."""
        attempt = partial(self._send_once, call, estimate, batch=True)
        for _ in range(MAX_ATTEMPTS_IN_BATCHES - 1):
            try:
                return await attempt()
            except JudgeBusy as error:
                log.warning("Submitting a request again: %s", error)
        return await attempt()

    async def _send_once[R: (Reply, Completion)](
        self, call: Callable[[], Awaitable[R]], estimate: Callable[[], Usage], *, batch: bool = False
    ) -> R:
        if self.fatal_error:
            raise self.fatal_error
        try:
            return await self._limits.send_request(call, estimate, batch=batch)
        except JudgeFailed:
            raise
        except SteadyscoreError as error:
            self.fatal_error = error
            raise

    async def _back_off_or_raise(self, error: JudgeBusy, attempt: int) -> None:
        if attempt >= self._get_max_attempts(error):
            self._consecutive_failures += 1
            raise error
        delay = (
            INITIAL_BACKOFF_SECONDS * 2 ** (attempt - 1) * random.uniform(0.75, 1.25)
            if error.retry_after is None
            else 0
        )
        log.warning("Waiting %.2g s to ask again: %s", delay, error)
        await sleep(delay)

    def _get_max_attempts(self, error: JudgeBusy) -> int:
        if error.retry_after is not None:  # it is 0, since `SharedPause` handles any longer wait
            return MAX_ATTEMPTS_WITHOUT_DELAY
        if self._consecutive_failures >= OUTAGE_FAILURE_COUNT:
            return 1  # so that a large run does not back off row by row; one success ends this
        return MAX_ATTEMPTS_ON_TIMEOUT if isinstance(error, JudgeTimeout) else MAX_ATTEMPTS


async def _measure_time[R: (Reply, Completion)](call: Callable[[], Awaitable[R]]) -> R:
    started = perf_counter()
    reply = await call()
    return replace(reply, usage=replace(reply.usage, seconds=perf_counter() - started))
