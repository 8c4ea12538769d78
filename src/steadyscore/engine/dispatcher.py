"""Sends one request to one judge, directly or in a batch, and infers the judge's limits from its errors."""

import logging
import math
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, cast

from steadyscore.core.errors import (
    JudgeFailed,
    JudgeRejected,
    JudgeUnusable,
    SchemaTooLarge,
    SettingRejected,
    SteadyscoreError,
)
from steadyscore.core.passages import Passage
from steadyscore.core.scale import DEFAULT_SCALE
from steadyscore.core.verdict import Question, Reply, Request, Usage
from steadyscore.engine.limits import RequestLimiter
from steadyscore.engine.retry import RetryExecutor
from steadyscore.engine.settings import Settings
from steadyscore.judges.base import Batchable, Completer, Completion, Judge, Prompt, get_judge_name
from steadyscore.storage.cache import compute_hash

if TYPE_CHECKING:
    from steadyscore.engine.batching.journal import Slots

REJECTIONS_BEFORE_PROBE = 5
_PROBE_PASSAGES = (Passage(1, "This is a test."),)

log = logging.getLogger("steadyscore")


@dataclass(frozen=True, slots=True)
class CacheAddress:
    """The cache location for one `JudgeClient.fetch_verdicts` call. It also identifies a batched request."""

    key: bytes
    slots: Mapping[str, bytes]
    attempt_counts: Counter[bytes] = field(default_factory=Counter)

    def get_hex_slots(self, request: Request) -> Slots:
        return {question.id: self.slots[question.id].hex() for question in request.criteria}


class Dispatcher:
    def __init__(self, judge: Judge, settings: Settings, limits: RequestLimiter) -> None:
        self.max_criteria: int | None = getattr(judge, "max_criteria", None)
        """Lowered for the rest of the run when the provider says that a schema is too large."""
        self.queue = limits.scheduler.create_queue(judge) if limits.scheduler else None
        self._judge, self._name, self._limits = judge, get_judge_name(judge), limits
        self._executor = RetryExecutor(settings, limits)
        self._rejection_count, self._rejection_limit = 0, REJECTIONS_BEFORE_PROBE
        self._is_probing = self._has_accepted = False
        self._estimated_prefixes: set[bytes] = set()
        limits.register_judge(judge)

    async def send(self, request: Request, address: CacheAddress) -> Reply:
        try:
            reply = await self._send_request(request, address)
        except JudgeRejected as error:
            if not _is_splittable(request, error):
                await self._count_rejection(request, error)
            raise
        except SteadyscoreError:
            raise
        except Exception as error:  # a judge may be the user's own code; its bug must not stop the other rows
            log.debug("The judge raised", exc_info=True)
            raise JudgeFailed(f"the judge raised {type(error).__name__}: {error}") from error
        self._rejection_count, self._has_accepted = 0, True
        return reply

    async def complete(self, instructions: str, text: str, schema: dict[str, Any], key: bytes) -> Completion:
        def estimate_usage() -> Usage:
            return self._estimate_usage(
                Request((Question("", instructions),), DEFAULT_SCALE, (), context=f"{text}{schema}")
            )

        if self._should_batch(key):
            judge, address = cast(Batchable, self._judge), CacheAddress(key, {})
            return await self._executor.send_batched(
                lambda: self._enqueue(judge.build_free_prompt(instructions, text, schema), address, {}), estimate_usage
            )
        return await self._send_directly(
            lambda: cast(Completer, self._judge).complete(instructions, text, schema), estimate_usage
        )

    def estimate_caching(self, token_count: int, hit_rate: float) -> Usage:
        """Return what to add to an estimate when a prefix of `token_count` tokens is marked for the prompt cache."""
        estimate = getattr(self._judge, "estimate_caching", None)
        return estimate(token_count, hit_rate) if estimate else Usage()

    async def aclose(self, error: BaseException | None) -> None:
        if self.queue and self._limits.scheduler:
            await self._limits.scheduler.close_queue(self.queue, error, self._limits.is_dry_run)
        if close := getattr(self._judge, "aclose", None):
            await close()

    async def _send_request(self, request: Request, address: CacheAddress) -> Reply:
        if self._should_batch(address.key):
            return await self._executor.send_batched(
                lambda: self._call_judge(request, address), lambda: self._estimate_usage(request)
            )
        return await self._send_directly(lambda: self._call_judge(request), lambda: self._estimate_usage(request))

    def _should_batch(self, key: bytes) -> bool:
        """A budget must see one reply's cost before it admits more, so that request does not wait for a batch."""
        return self.queue is not None and (bool(self.queue.journal.list_slots(key)) or not self._limits.claim_pilot())

    async def _send_directly[R: (Reply, Completion)](
        self, call: Callable[[], Awaitable[R]], estimate: Callable[[], Usage]
    ) -> R:
        scheduler = self._limits.scheduler
        with scheduler.track_direct_request(self._name) if scheduler else nullcontext():
            return await self._executor.send(call, estimate)

    async def _call_judge(self, request: Request, batch_address: CacheAddress | None = None) -> Reply:
        criterion_count = len(request.criteria)
        try:
            if batch_address:
                judge = cast(Batchable, self._judge)
                slots = batch_address.get_hex_slots(request)
                return judge.read_reply(request, await self._enqueue(judge.build_prompt(request), batch_address, slots))
            if criterion_count > (self.max_criteria or criterion_count):  # it was lowered while this request was queued
                raise SchemaTooLarge(f"{self._name} takes at most {self.max_criteria} criteria a request")
            reply = await self._judge.judge(request)
        except SchemaTooLarge as error:
            if 1 < criterion_count <= (self.max_criteria or criterion_count):
                self.max_criteria = math.ceil(criterion_count / 2)
                log.info("Asking about at most %d criteria a request: %s", self.max_criteria, error)
            raise
        return Reply(dict(reply.verdicts), reply.usage) if isinstance(reply, Reply) else Reply(dict(reply))

    async def _enqueue(self, prompt: Prompt, address: CacheAddress, slots: Slots) -> Completion:
        """A rerun derives the same `custom_id` for the same attempt, and so finds it in the journal."""
        from steadyscore.engine.batching.journal import JournalEntry

        assert self.queue
        request_hash = compute_hash(address.key.hex(), sorted(slots.items()))
        address.attempt_counts[request_hash] += 1
        custom_id = f"{request_hash.hex()}-{address.attempt_counts[request_hash]}"
        return await self.queue.send(JournalEntry(custom_id, address.key, slots), prompt)

    def _estimate_usage(self, request: Request) -> Usage:
        estimate = getattr(self._judge, "estimate", None)
        if estimate is None:
            return Usage(requests=1)
        usage: Usage = estimate(request)
        if self._limits.is_dry_run and hasattr(
            self._judge, "estimate_caching"
        ):  # a budget must not count on cache hits
            prefix = Request(request.criteria, request.scale, (), request.kind)
            prefix_hash = compute_hash(repr(prefix))
            usage += self.estimate_caching(estimate(prefix).input_tokens, prefix_hash in self._estimated_prefixes)
            self._estimated_prefixes.add(prefix_hash)
        return usage

    async def _count_rejection(self, request: Request, rejection: JudgeRejected) -> None:
        """Distinguish consecutive bad documents from a bad setting, by sending the criteria with a trivial document."""
        self._rejection_count += 1
        is_suspect = isinstance(rejection, SettingRejected) and not self._has_accepted
        if self._is_probing or not (is_suspect or self._rejection_count >= self._rejection_limit):
            return
        self._is_probing = True
        probe = Request(request.criteria, request.scale, _PROBE_PASSAGES, request.kind)
        with suppress(JudgeFailed):
            try:
                await self._send_directly(lambda: self._call_judge(probe), lambda: self._estimate_usage(probe))
            except JudgeRejected as error:
                if _is_splittable(probe, error):
                    raise
                self._executor.fatal_error = JudgeUnusable(f"Every request is rejected, whatever the document: {error}")
                raise self._executor.fatal_error from error
        self._rejection_count, self._rejection_limit = 0, 2 * self._rejection_limit
        self._is_probing, self._has_accepted = False, True


def _is_splittable(request: Request, error: JudgeRejected) -> bool:
    return isinstance(error, SchemaTooLarge) and len(request.criteria) > 1
