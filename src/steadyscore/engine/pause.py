"""One pause for all of a judge's requests, while its provider is rate limiting."""

import logging
from asyncio import Lock, sleep
from collections.abc import Awaitable, Callable

from steadyscore.core.errors import JudgeBusy, JudgeFailed, JudgeRateLimited
from steadyscore.core.option_names import format_option

_FIRST_DELAY_SECONDS = 1
_MAX_DELAY_SECONDS = 30
_MIN_COUNTED_SECONDS = 1  # so that `Retry-After: 0` uses up `max_wait` too
_MAX_PAUSES_PER_REQUEST = 12

log = logging.getLogger("steadyscore")


class SharedPause:
    """During a pause one request at a time waits and probes. Any reply but another rate limit ends the pause."""

    def __init__(self, max_wait: float, on_timeout: Callable[[str], None]) -> None:
        self._max_wait, self._on_timeout = max_wait, on_timeout
        self._probe_lock = Lock()
        self._cause: JudgeBusy | None = None
        self._pause_number = self._probe_count = 0
        self._waited_seconds = 0.0

    async def send_request[T](self, send: Callable[[], Awaitable[T]]) -> T:
        """Call `send` until it is not rate limited. Raise JudgeFailed if a pause would outlast `max_wait`."""
        probed_pauses: set[int] = set()
        while True:
            pause_number = self._pause_number
            try:
                if self._cause:
                    async with self._probe_lock:
                        pause_number = self._pause_number
                        if self._cause:
                            probed_pauses.add(pause_number)
                            return await self._probe(send, self._cause)
                return await send()
            except JudgeBusy as error:
                if not _needs_pause(error):
                    raise
                if len(probed_pauses) >= _MAX_PAUSES_PER_REQUEST:  # other requests keep getting through
                    raise JudgeFailed(str(error)) from error
                if pause_number == self._pause_number and not self._cause:  # else it was sent before the last pause
                    self._cause, self._probe_count, self._waited_seconds = error, 0, 0
                    self._pause_number += 1

    async def _probe[T](self, send: Callable[[], Awaitable[T]], cause: JudgeBusy) -> T:
        backoff = min(_FIRST_DELAY_SECONDS * 2 ** min(self._probe_count, 10), _MAX_DELAY_SECONDS)
        delay = backoff if cause.retry_after is None else cause.retry_after
        if self._waited_seconds + max(delay, _MIN_COUNTED_SECONDS) > self._max_wait:
            limit = format_option("max_wait", self._max_wait).removesuffix(".0")
            reason = f"{cause} (a wait of {self._waited_seconds + delay:,.0f} s is more than {limit})"
            self._on_timeout(reason)
            raise JudgeFailed(reason)
        log.warning("Waiting %s s to ask again: %s (all requests are paused)", f"{round(delay, 1):g}", cause)
        await sleep(delay)
        self._waited_seconds += max(delay, _MIN_COUNTED_SECONDS)
        self._probe_count += 1
        next_cause = None
        try:
            return await send()
        except JudgeBusy as error:
            next_cause = error if _needs_pause(error) else None
            raise
        finally:
            self._cause = next_cause


def _needs_pause(error: JudgeBusy) -> bool:
    return isinstance(error, JudgeRateLimited) or bool(error.retry_after)
