"""The budget and rate limits of a run. Every request to a judge passes through here."""

import logging
from asyncio import Event, Lock, sleep
from collections.abc import Awaitable, Callable
from dataclasses import replace
from time import monotonic
from typing import TYPE_CHECKING

from steadyscore.core.errors import InputError, JudgeFailed, JudgeTimeout
from steadyscore.core.option_names import format_option
from steadyscore.core.verdict import Reply, Usage
from steadyscore.engine.settings import Settings
from steadyscore.judges import DEFAULT_JUDGE
from steadyscore.judges.base import Completion, Judge, get_judge_name

if TYPE_CHECKING:
    from steadyscore.engine.batching.scheduler import BatchScheduler

BATCH_PRICE_RATIO = 0.5
RESERVATION_FACTOR = 2
_MIN_LOGGED_WAIT_SECONDS = 2

log = logging.getLogger("steadyscore")


class RequestLimiter:
    """The engines of one run share it."""

    def __init__(self, settings: Settings, *, is_dry_run: bool = False) -> None:
        self.is_dry_run = is_dry_run
        """If set, requests are withheld, and their estimated usage is summed."""
        self.usage = Usage()
        self._withheld = Usage()
        self.scheduler = _create_scheduler(settings)
        self._prices = settings.input_price, settings.output_price
        self._hosted_judges: set[str] = set()
        self._stop_reason: str | None = None
        self._budget = _Budget(settings.budget) if settings.budget else None
        self._needs_pilot = self._budget is not None
        self._request_rate = _RateLimiter(settings.requests_per_minute, "requests", lambda usage: usage.requests)
        self._token_rate = _RateLimiter(settings.tokens_per_minute, "tokens", _count_tokens)
        self._lock = Lock()
        self._is_limited = bool(settings.budget or settings.requests_per_minute or settings.tokens_per_minute)

    @property
    def stopped(self) -> str | None:
        """Why no more requests are sent."""
        return (self._budget and self._budget.stopped) or self._stop_reason

    def record_stop(self, reason: str) -> None:
        self._stop_reason = reason

    def register_judge(self, judge: Judge) -> None:
        if get_judge_name(judge).partition(":")[0] != DEFAULT_JUDGE:
            self._hosted_judges.add(get_judge_name(judge))

    def claim_pilot(self) -> bool:
        """Return True once in a run with a budget: for the request whose reply shows what a request costs."""
        needs_pilot, self._needs_pilot = self._needs_pilot, False
        return needs_pilot and not self.is_dry_run

    async def send_request[R: (Reply, Completion)](
        self, send: Callable[[], Awaitable[R]], estimate: Callable[[], Usage], *, batch: bool = False
    ) -> R:
        """Send one request, once the limits allow it. The rate limits do not apply to a batch."""
        if self.is_dry_run:
            self._withheld += self.price_estimate(estimate(), batch)
            raise JudgeFailed("a dry run asks nothing")
        if not (self._budget if batch else self._is_limited):
            return await self._send_and_count(send, estimate, batch)
        async with self._lock:
            if self._budget and self._budget.stopped:
                raise JudgeFailed(self._budget.stopped)
            expected = self.price_estimate(estimate(), batch)
            rate_limiters = () if batch else (self._request_rate, self._token_rate)
            for rate_limiter in rate_limiters:
                await rate_limiter.wait_until_available()
            reserved = await self._budget.reserve_cost(expected) if self._budget else 0
            for rate_limiter in rate_limiters:
                rate_limiter.consume(expected)
        used, is_free = None, False
        try:
            reply = await self._send_and_count(send, estimate, batch)
            used = reply.usage
            return reply
        except JudgeFailed as error:
            used = error.usage
            is_free = not isinstance(error, JudgeTimeout)  # a lost reply may be billed
            raise
        finally:
            if used:
                for rate_limiter in rate_limiters:
                    rate_limiter.consume(used, expected)
            if self._budget:
                if used and used.requests:
                    self._budget.record_reply(expected, used)
                self._budget.release_reservation(reserved, used.cost if used else 0.0 if is_free else None)

    def take_withheld(self) -> Usage:
        """Return the estimated usage of the requests that a dry run withheld since the last call."""
        withheld, self._withheld = self._withheld, Usage()
        return withheld

    def price_estimate(self, usage: Usage, batch: bool) -> Usage:
        """`usage` is a judge's estimate, which is at the price of a direct request."""
        if batch and usage.cost is not None:
            savings = usage.cache_savings * BATCH_PRICE_RATIO
            usage = replace(usage, cost=usage.cost * BATCH_PRICE_RATIO, cache_savings=savings)
        return self._apply_user_prices(usage, batch)

    def _apply_user_prices(self, usage: Usage, batch: bool) -> Usage:
        """One pair of prices cannot be right for two hosted judges, so there it only fills in an unknown cost."""
        input_price, output_price = self._prices
        if input_price is None or output_price is None or (usage.cost is not None and len(self._hosted_judges) > 1):
            return usage
        if not (_count_tokens(usage) or usage.cached_tokens):
            return usage
        cost = (usage.input_tokens * input_price + usage.output_tokens * output_price) / 1e6
        return replace(usage, cost=cost * (BATCH_PRICE_RATIO if batch else 1), cache_savings=0.0)

    async def _send_and_count[R: (Reply, Completion)](
        self, send: Callable[[], Awaitable[R]], estimate: Callable[[], Usage], batch: bool
    ) -> R:
        try:
            reply = await send()
        except JudgeFailed as error:
            if error.usage:
                error.usage = self._apply_user_prices(error.usage, batch)
                self.usage += error.usage
            elif isinstance(error, JudgeTimeout) and not batch:  # providers bill a request whose reply is lost
                self.usage += self.price_estimate(estimate(), batch)
            raise
        usage = self._apply_user_prices(reply.usage, batch)
        self.usage += usage
        return reply if usage is reply.usage else replace(reply, usage=usage)


def _create_scheduler(settings: Settings) -> BatchScheduler | None:
    if not settings.batch:
        return None
    from steadyscore.engine.batching.scheduler import BatchScheduler

    return BatchScheduler(settings)


class _Budget:
    """Reserves an amount for each request in flight, since its cost is known only from its reply."""

    def __init__(self, limit: float) -> None:
        self.stopped: str | None = None
        self._limit = self._remaining = limit
        self._reserved, self._reservation_count = 0.0, 0
        self._has_reply = self._has_billed_reply = False
        self._max_overrun = 0.0
        """The largest excess of a reply's cost over its estimate, as reasoning tokens cause."""
        self._released = Event()

    async def reserve_cost(self, expected: Usage) -> float:
        if expected.cost is None:
            raise InputError(
                f"{format_option('budget')} needs the judge's prices, which are not known: give "
                f"{format_option('input_price')} and {format_option('output_price')}, in US dollars a million tokens."
            )
        while True:
            amount = RESERVATION_FACTOR * (expected.cost + self._max_overrun)
            # Until one reply has shown what this model really costs, requests go one at a time.
            is_predictable = self._has_billed_reply if amount else self._has_reply
            if amount + self._reserved <= self._remaining and (is_predictable or not self._reservation_count):
                self._reserved += amount
                self._reservation_count += 1
                return amount
            if not self._reservation_count:
                self.stopped = f"the budget of ${self._limit:g} does not cover another request"
                raise JudgeFailed(self.stopped)
            self._released.clear()
            await self._released.wait()

    def record_reply(self, expected: Usage, used: Usage) -> None:
        self._has_reply = True
        self._has_billed_reply |= bool(used.cost or expected.cost)
        self._max_overrun = max(self._max_overrun, (used.cost or 0) - (expected.cost or 0))

    def release_reservation(self, reserved: float, cost: float | None) -> None:
        """A request of unknown cost consumes its whole reservation."""
        self._reservation_count -= 1
        self._reserved = self._reserved - reserved if self._reservation_count else 0.0
        self._remaining -= reserved if cost is None else cost
        self._released.set()


class _RateLimiter:
    """A leaky bucket with no bursts, because providers enforce a per-minute limit over shorter intervals too."""

    def __init__(self, per_minute: float | None, unit: str, measure: Callable[[Usage], int]) -> None:
        self._measure = measure
        self._seconds_per_unit = 60 / per_minute if per_minute else 0
        self._description = f"{per_minute or 0:,g} {unit} a minute"
        self._available_at = 0.0
        self._has_logged = False

    async def wait_until_available(self) -> None:
        while (seconds := self._available_at - monotonic()) > 0:
            if seconds > _MIN_LOGGED_WAIT_SECONDS and not self._has_logged:
                self._has_logged = True
                log.info("Waiting %.0f s or so between requests, to stay under %s.", seconds, self._description)
            await sleep(seconds)

    def consume(self, usage: Usage, prepaid: Usage | None = None) -> None:
        """With `prepaid`, consume only what a reply used beyond that estimate."""
        if (amount := self._measure(usage) - self._measure(prepaid or Usage())) > 0:
            self._available_at = max(self._available_at, monotonic()) + amount * self._seconds_per_unit


def _count_tokens(usage: Usage) -> int:
    return usage.input_tokens + usage.output_tokens
