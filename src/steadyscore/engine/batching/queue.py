"""One judge's batched requests, from submission to the deletion of the provider's files."""

import asyncio
import logging
import secrets
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from filelock import AsyncFileLock

from steadyscore.core.errors import BatchPending, JudgeBusy, JudgeFailed, JudgeUnusable, SteadyscoreError
from steadyscore.core.verdict import Usage
from steadyscore.engine.batching.journal import Journal, JournalEntry
from steadyscore.judges.base import BatchApi, BatchJob, BatchOutcome, Completion, Prompt
from steadyscore.storage.cache import compute_hash

log = logging.getLogger("steadyscore")


class _Waiter(NamedTuple):
    entry: JournalEntry
    prompt: Prompt
    future: asyncio.Future[BatchOutcome]


class BatchQueue:
    def __init__(self, api: BatchApi, name: str, identity: str, on_request: Callable[[], None]) -> None:
        self.name, self.journal = name, Journal(identity)
        self.waiters: dict[str, _Waiter] = {}
        self._api, self._on_request = api, on_request
        self._lock_path = self.journal.path.with_name(f"batches-{compute_hash(identity).hex()[:16]}.lock")
        self._submitted: set[str] = set()
        self._consumed: set[str] = set()
        self._max_requests: int | None = None
        """Set once the provider's queue has refused a batch. From then on, one batch is open at a time."""

    async def send(self, entry: JournalEntry, prompt: Prompt) -> Completion:
        outcome = self.journal.get_request(entry.custom_id)[1]
        if outcome is None:
            waiter = _Waiter(entry, prompt, asyncio.get_running_loop().create_future())
            waiter = self.waiters.setdefault(entry.custom_id, waiter)
            self._on_request()
            outcome = await waiter.future
        is_duplicate = entry.custom_id in self._consumed  # identical documents share a request, which is billed once
        self._consumed.add(entry.custom_id)
        try:
            completion = await self._api.decode(prompt, outcome)
        except JudgeFailed as error:
            error.usage = Usage() if is_duplicate else error.usage
            raise
        return replace(completion, usage=Usage()) if is_duplicate else completion

    async def poll_batches(self) -> bool:
        """Collect the batches that have ended and submit what is new. Return whether any waiter got its outcome."""
        async with AsyncFileLock(self._lock_path, run_in_executor=False):  # other processes share the journal
            for job in self.journal.list_jobs():
                await self._collect_if_reachable(job)
            is_delivered, unsubmitted = False, {}
            for custom_id, waiter in list(self.waiters.items()):
                is_known, outcome = self.journal.get_request(custom_id)
                if outcome:
                    is_delivered = True
                    if not self.waiters.pop(custom_id).future.done():
                        waiter.future.set_result(outcome)
                elif is_known:
                    self._submitted.add(custom_id)
                elif custom_id in self._submitted:
                    raise BatchPending("Another run has collected these batches. Run the same command again.")
                else:
                    unsubmitted[custom_id] = waiter
            if unsubmitted and not is_delivered:  # outcomes lead to more requests, which can join the same batch
                await self._submit(unsubmitted)
            return is_delivered

    def close(self, error: BaseException | None) -> None:
        """An interrupted run replays its failures when it is resumed. After any other end they are asked again."""
        has_failed = isinstance(error, SteadyscoreError) and not isinstance(error, BatchPending)
        if has_failed:
            self.journal.remove_failures()
        if has_failed or error is None:
            self.journal.remove_requests(self._consumed)
        self.journal.close()

    async def _submit(self, waiters: dict[str, _Waiter]) -> None:
        if self._max_requests and any(map(self.journal.list_unanswered, self.journal.list_jobs())):
            return
        prompts = {custom_id: waiter.prompt for custom_id, waiter in waiters.items()}
        chunks = await self._api.encode(prompts, self._max_requests or sys.maxsize)
        for chunk in chunks[: 1 if self._max_requests else None]:
            await self._create_batch(chunk, [waiters[request.custom_id].entry for request in chunk])

    async def _create_batch(self, requests: list[Any], entries: list[JournalEntry]) -> None:
        job = BatchJob(f"steadyscore-{secrets.token_hex(8)}", requests[0].group, len(requests), time.time())
        self.journal.add_job(job, entries)  # first, so that a run that is killed now looks for the batch
        try:
            batch_id = await self._api.create(job, requests)
        except JudgeBusy:
            raise  # the batch may exist all the same, and the next poll looks for it
        except SteadyscoreError as error:
            with suppress(SteadyscoreError):
                await self._api.delete(job)
            self.journal.remove_job(job)
            raise JudgeUnusable(f"The batch was not created: {error}") from error
        self.journal.set_batch_id(job, batch_id)
        self._submitted.update(entry.custom_id for entry in entries)
        count = f"{len(requests):,} requests" if len(requests) > 1 else "1 request"
        # Without arguments, so that the terminal does not throttle the line for a second batch.
        log.info(f"Submitted {count} to {self.name} as the batch {batch_id}.")

    async def _collect_if_reachable(self, job: BatchJob) -> None:
        """A job that no waiter needs, such as one of another command, must not stop this run."""
        custom_ids = self.journal.list_unanswered(job)
        try:
            await self._collect(job, custom_ids)
        except SteadyscoreError as error:
            if self.waiters.keys().isdisjoint(self.journal.list_unanswered(job)):
                log.warning("The batch %s could not be collected or deleted: %s", job.id or job.tag, error)
            elif isinstance(error, JudgeBusy):
                raise
            else:
                raise JudgeUnusable(
                    f"The batch {job.id or job.tag} cannot be collected: {str(error).rstrip('.')}. "
                    f"Use the key that created it, or delete {self.journal.path} to submit its requests again."
                ) from error

    async def _collect(self, job: BatchJob, custom_ids: list[str]) -> None:
        if job.id is None:
            batch_id, is_certain = await self._api.find(job, custom_ids)
            if not is_certain:
                return
            if batch_id:
                self.journal.set_batch_id(job, batch_id)
                job = replace(job, id=batch_id)
        is_oversized = False
        if job.id and custom_ids:
            if (outcomes := await self._api.fetch_outcomes(job)) is None:
                return
            default = outcomes.get("", BatchOutcome("expired"))
            if not (is_oversized := default.status == "oversized"):
                self.journal.add_outcomes({each: outcomes.get(each, default) for each in custom_ids})
        await self._api.delete(job)
        self.journal.remove_job(job)
        self._submitted.difference_update(custom_ids if is_oversized or not job.id else ())
        if is_oversized:
            if job.request_count == 1:
                raise JudgeUnusable(f"The batch queue of {self.name} is full. Run the same command again later.")
            self._max_requests = (job.request_count + 1) // 2
            log.warning(
                "The batch queue of %s is too small for %d requests, so they are split.", self.name, job.request_count
            )
