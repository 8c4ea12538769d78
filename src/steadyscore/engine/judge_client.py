"""Fetches one valid verdict for each criterion from one judge: from the cache, or else with a request."""

import asyncio
import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import batched
from typing import Any
from weakref import WeakValueDictionary

from steadyscore.core.errors import InputError, JudgeFailed, ReplyTruncated, SchemaTooLarge
from steadyscore.core.option_names import format_option
from steadyscore.core.verdict import CRITERION, Question, Request, Usage, Verdict, validate_verdict
from steadyscore.engine.concurrency import gather_results
from steadyscore.engine.dispatcher import CacheAddress, Dispatcher
from steadyscore.engine.limits import RequestLimiter
from steadyscore.engine.repeat import Repeat
from steadyscore.engine.settings import Settings
from steadyscore.judges.base import Completer, Completion, Judge, get_judge_name
from steadyscore.storage.cache import CompletionRecord, VerdictCache, VerdictRecord, build_usage_record, compute_hash

MAX_ATTEMPTS_FOR_VALID_VERDICT = 3

log = logging.getLogger("steadyscore")


@dataclass
class UsageTracker:
    """The usage of one evaluation, and the models that answered."""

    spent: Usage = field(default_factory=Usage)
    replayed: Usage = field(default_factory=Usage)
    models: set[str] = field(default_factory=set)


class JudgeClient:
    def __init__(self, judge: Judge, settings: Settings, limits: RequestLimiter, cache: VerdictCache | None) -> None:
        self.judge, self.name = judge, get_judge_name(judge)
        self.dispatcher = Dispatcher(judge, settings, limits)
        self._scheduler = limits.scheduler
        self.models: set[str] = set()
        """The model names on the verdicts that `fetch_verdicts` returned, cached ones included."""
        self.live_models: set[str] = set()
        """The model names that the provider reported in this run."""
        self.last_error: str | None = None
        """The most recent error that left a question without a verdict."""
        self._cache = cache
        self._locks: WeakValueDictionary[bytes, asyncio.Lock] = WeakValueDictionary()

    async def fetch_verdicts(
        self, request: Request, draws: Mapping[str, int], repeat: Repeat, tracker: UsageTracker
    ) -> dict[str, Verdict]:
        """Return a verdict for every criterion. `draws` holds the number of earlier draws of each in `repeat`."""
        key, slots = self._compute_keys(request, draws, repeat)
        # A batch holds its lock for hours, so there only identical requests share one.
        async with self._get_lock(key + b"".join(slots.values()) if self.dispatcher.queue else key):
            if self._scheduler:
                self._scheduler.record_activity()
            verdicts = self._read_cache(request, key, slots, tracker)
            missing = request.with_criteria([question for question in request.criteria if question.id not in verdicts])
            verdicts |= await self._fetch_in_parts(missing, CacheAddress(key, slots), tracker)
        # Criteria with one text share a slot, so they must share a verdict now as they will on a rerun.
        by_slot = {slots[criterion]: verdicts[criterion] for criterion in reversed(slots)}
        verdicts = {criterion: by_slot[slot] for criterion, slot in slots.items()}
        models = {verdict.model for verdict in verdicts.values() if verdict.model}
        tracker.models.update(models)
        self._add_models(models)
        self.last_error = next((verdict.error for verdict in verdicts.values() if verdict.error), self.last_error)
        return verdicts

    def _add_models(self, models: set[str]) -> None:
        if not models <= self.models:
            self.models |= models
            if len(self.models) > 1:
                message = "warning: the verdicts of %s come from different models (%s), so scores are not comparable."
                log.warning(message, self.name, ", ".join(sorted(self.models)))

    def needs_batch(self, request: Request, draws: Mapping[str, int], repeat: Repeat) -> bool:
        """Whether `fetch_verdicts` would wait for a batch, or did so in the interrupted run that this one resumes."""
        if not self.dispatcher.queue:
            return False
        key, slots = self._compute_keys(request, draws, repeat)
        if self.dispatcher.queue.journal.list_slots(key):
            return True
        return len(self._read_cache(request, key, slots, UsageTracker())) < len(slots)

    async def complete(
        self, instructions: str, text: str, schema: dict[str, Any], repeat_number: int = 0
    ) -> Completion:
        """Return JSON that matches `schema` from a chat judge. It is cached by its input and `repeat_number`."""
        if not isinstance(self.judge, Completer):
            option = format_option("judge")
            raise InputError(f"This needs a chat judge, and {self.name} only picks labels: choose one with {option}.")
        key = compute_hash(self.judge.identity, instructions, text, schema, repeat_number)
        async with self._get_lock(key):
            records = self._cache.get(key, CompletionRecord, partial(_to_completion, schema)) if self._cache else {}
            if cached := records.get(b""):
                return cached
            try:
                completion = await self.dispatcher.complete(instructions, text, schema, key)
            except JudgeFailed as error:
                completion = Completion(None, error.usage or Usage(), str(error))
            self.last_error = completion.error or self.last_error
            if self._cache and completion.data is not None and _matches_schema(completion.data, schema):
                self._cache.put(key, {b"": CompletionRecord(completion.data, build_usage_record(completion.usage))})
            return completion

    def _get_lock(self, key: bytes) -> asyncio.Lock:
        """Identical documents share a lock, so that the second gets the first one's verdicts, as a rerun would."""
        return self._locks.setdefault(key, asyncio.Lock()) if self._cache else asyncio.Lock()

    def _compute_keys(
        self, request: Request, draws: Mapping[str, int], repeat: Repeat
    ) -> tuple[bytes, dict[str, bytes]]:
        scale = request.scale
        passages = [(passage.text, passage.heading) for passage in request.passages]
        repeat_key = repeat.get_cache_key(self.judge.samples)
        # Fields at their defaults are left out of the hashes, so that version 1 of the cache still hits.
        extras: list[object] = [str(value) for value in (request.kind, request.as_of) if value not in (CRITERION, None)]
        if request.is_conversation:
            extras += [request.prompt, [(passage.turn, passage.role) for passage in request.passages]]
        key = compute_hash(
            self.judge.identity, scale.points, scale.descriptions, passages, request.background, repeat_key, *extras
        )
        return key, {q.id: _compute_slot(q, draws.get(q.id, 0)) for q in request.criteria}

    def _read_cache(
        self, request: Request, key: bytes, slots: Mapping[str, bytes], tracker: UsageTracker
    ) -> dict[str, Verdict]:
        records = self._cache.get(key, VerdictRecord, partial(_to_verdict, request)) if self._cache else {}
        usages = (records[slot][1] for slot in set(slots.values()) & records.keys())
        tracker.replayed = sum(filter(None, usages), tracker.replayed)
        return {criterion: records[slot][0] for criterion, slot in slots.items() if slot in records}

    async def _fetch_in_parts(
        self, request: Request, address: CacheAddress, tracker: UsageTracker
    ) -> dict[str, Verdict]:
        replies = await gather_results(
            self._fetch_until_valid(part, address, tracker) for part in self._split_request(request, address)
        )
        return {name: verdict for reply in replies for name, verdict in reply.items()}

    def _split_request(self, request: Request, address: CacheAddress) -> list[Request]:
        """Return requests of a size that the judge takes. Those already in a batch keep their criteria."""
        questions = {question.id: question for question in request.criteria}
        parts: list[Sequence[Question]] = []
        if questions and (queue := self.dispatcher.queue) and not address.attempt_counts:
            expected = address.get_hex_slots(request)
            for slots in queue.journal.list_slots(address.key):
                if slots.items() <= expected.items() and slots.keys() <= questions.keys():
                    parts.append([questions.pop(name) for name in slots])
        parts += batched(questions.values(), self.dispatcher.max_criteria or len(questions) or 1, strict=False)
        return [request.with_criteria(tuple(part)) for part in parts]

    async def _fetch_in_halves(
        self, request: Request, address: CacheAddress, tracker: UsageTracker, failure: Verdict
    ) -> dict[str, Verdict]:
        """Truncated replies are billed, so the second half is not asked if splitting did not help the first."""
        middle = math.ceil(len(request.criteria) / 2)
        first, second = request.criteria[:middle], request.criteria[middle:]
        verdicts = await self._fetch_until_valid(request.with_criteria(first), address, tracker)
        if middle > 1 and all(verdict.error for verdict in verdicts.values()):
            return verdicts | {question.id: failure for question in second}
        return verdicts | await self._fetch_until_valid(request.with_criteria(second), address, tracker)

    async def _fetch_until_valid(
        self, request: Request, address: CacheAddress, tracker: UsageTracker
    ) -> dict[str, Verdict]:
        key, slots = address.key, address.slots
        verdicts: dict[str, Verdict] = {}
        for _ in range(MAX_ATTEMPTS_FOR_VALID_VERDICT if self.judge.samples else 1):
            try:
                reply = await self.dispatcher.send(request, address)
            except JudgeFailed as error:
                tracker.spent += error.usage or Usage()
                failure = Verdict(error=str(error))
                if len(request.criteria) > 1 and isinstance(error, SchemaTooLarge):
                    return verdicts | await self._fetch_in_parts(request, address, tracker)
                if len(request.criteria) > 1 and isinstance(error, ReplyTruncated):
                    return verdicts | await self._fetch_in_halves(request, address, tracker, failure)
                return verdicts | {question.id: failure for question in request.criteria}
            tracker.spent += reply.usage
            validated = {q.id: validate_verdict(reply.verdicts.get(q.id), request) for q in request.criteria}
            self.live_models.update(verdict.model for verdict in validated.values() if verdict.model)
            self._write_cache(key, {slots[name]: v for name, v in reversed(validated.items()) if v.label}, reply.usage)
            verdicts |= validated
            if not (invalid := [question for question in request.criteria if validated[question.id].error]):
                break
            request = request.with_criteria(invalid)
        return verdicts

    def _write_cache(self, key: bytes, verdicts: Mapping[bytes, Verdict], usage: Usage) -> None:
        if not self._cache or not verdicts:
            return
        records = {
            slot: VerdictRecord.from_verdict(verdict, usage if index == 0 else None)
            for index, (slot, verdict) in enumerate(verdicts.items())
        }
        self._cache.put(key, records)


@lru_cache(maxsize=4096)
def _compute_slot(question: Question, draw: int) -> bytes:
    return compute_hash(question.text, question.each_passage, draw, *filter(None, [question.context]))


def _to_verdict(request: Request, record: VerdictRecord) -> tuple[Verdict, Usage | None]:
    verdict = validate_verdict(record, request)
    if verdict.error:
        raise ValueError(verdict.error)
    return verdict, Usage(*record.usage) if record.usage else None


def _to_completion(schema: dict[str, Any], record: CompletionRecord) -> Completion:
    if not _matches_schema(record.data, schema):
        raise ValueError("the cached data does not match the schema")
    return Completion(record.data, Usage(*record.usage))


def _matches_schema(data: object, schema: dict[str, Any]) -> bool:
    """Not every server enforces a schema, and a reply that ignores it is a failure, which is never cached."""
    from jsonschema import Draft202012Validator

    return bool(Draft202012Validator(schema).is_valid(data))
