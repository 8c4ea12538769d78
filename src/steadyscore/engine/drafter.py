"""Answers the requests that drafting yields."""

import asyncio
from dataclasses import dataclass, field
from typing import Any

from steadyscore.core.verdict import Request, Verdict
from steadyscore.drafting.steps import CompletionRequest, DraftPlan, Steps
from steadyscore.engine.concurrency import gather_results
from steadyscore.engine.findings import needs_another_draw, reduce_by_majority
from steadyscore.engine.judge_client import JudgeClient, UsageTracker
from steadyscore.engine.repeat import FIRST_REPEAT
from steadyscore.judges.base import Completer, Completion

_MAX_CACHED_DRAFTS = 4096


@dataclass
class _Slot:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    draft: Any = None


class Drafter:
    def __init__(self, client: JudgeClient, *, confirms: bool) -> None:
        self.client, self.confirms = client, confirms
        self._slots: dict[DraftPlan, _Slot] = {}

    async def get_draft(self, plan: DraftPlan) -> Any:
        """Return the result of `plan`. With the verdict cache off too, equal plans get one draft."""
        slot = self._slots[plan] = self._slots.pop(plan, _Slot())  # the least recently used comes first
        if len(self._slots) > _MAX_CACHED_DRAFTS:
            del self._slots[next(iter(self._slots))]
        async with slot.lock:
            if slot.draft is None:
                slot.draft = await self.run_steps(plan.read(plan.text))
        return slot.draft

    async def run_steps[T](self, steps: Steps[T]) -> T:
        reply: object = None
        while True:
            try:
                request = steps.send(reply)
            except StopIteration as stop:
                draft: T = stop.value
                return draft
            if isinstance(request, Request):
                reply = await self.fetch_verdicts(request)
            else:
                reply = await self.fetch_completion(request) if isinstance(self.client.judge, Completer) else None

    async def fetch_verdicts(self, request: Request) -> dict[str, Verdict]:
        """Return one verdict for each question of `request`.

        A sampling judge is asked twice, and a third time where it disagrees with itself. The labels that lose the vote
        are the verdict's `remote` labels, or its `contenders` if no label has a majority. The draws are cached.
        """
        drawn: dict[str, list[Verdict]] = {question.id: [] for question in request.criteria}

        async def fetch_draw(draw: int) -> dict[str, Verdict]:
            return await self.client.fetch_verdicts(request, dict.fromkeys(drawn, draw), FIRST_REPEAT, UsageTracker())

        draw_count = 3 if self.client.judge.samples and self.confirms else 1
        if draw_count > 1 and self.client.dispatcher.queue:  # the first two draws share a batch, and are then cached
            await gather_results(map(fetch_draw, range(2)))
        for draw in range(draw_count):
            if draw:
                request = request.with_criteria(
                    [each for each in request.criteria if needs_another_draw(drawn[each.id])]
                )
            if not request.criteria:
                break
            for name, verdict in (await fetch_draw(draw)).items():
                drawn[name].append(verdict)
        return {name: reduce_by_majority(verdicts) for name, verdicts in drawn.items()}

    async def fetch_completion(self, request: CompletionRequest) -> Completion:
        return await self.client.complete(request.instructions, request.text, request.schema)
