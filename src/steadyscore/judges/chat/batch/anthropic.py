"""Anthropic's Message Batches. A batch has no name, so it is recognised by its size and then by its results."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, cast

from pydantic_ai.models import Model
from pydantic_ai.models.batch import EncodedBatchRequest

from steadyscore.judges.base import BatchJob
from steadyscore.judges.chat.batch.base import CLOCK_SKEW_SECONDS, ProviderBatchApi, ignore_statuses

if TYPE_CHECKING:
    from anthropic import AsyncAnthropic


class AnthropicBatchApi(ProviderBatchApi):
    async def _create(self, model: Model[Any], job: BatchJob, requests: Sequence[EncodedBatchRequest]) -> str:
        return (await model.batch_create(requests)).id

    async def _find(self, model: Model[Any], job: BatchJob, custom_ids: Collection[str]) -> tuple[str | None, bool]:
        is_certain = True
        async for batch in _get_client(model).beta.messages.batches.list(limit=100):  # newest first
            age = batch.created_at.timestamp() - job.created_at
            if age < -CLOCK_SKEW_SECONDS:
                break
            if age > CLOCK_SKEW_SECONDS or sum(batch.request_counts.model_dump().values()) != job.request_count:
                continue
            if batch.processing_status != "ended":
                is_certain = False
                continue
            results = await model.batch_results(self._build_handle(model, job, batch.id))
            if {result.custom_id for result in results} == set(custom_ids):
                return batch.id, True
        return None, is_certain

    async def _delete(self, model: Model[Any], job: BatchJob) -> None:
        if job.id:
            with ignore_statuses(404):
                await _get_client(model).beta.messages.batches.delete(job.id)


def _get_client(model: Any) -> AsyncAnthropic:
    return cast("AsyncAnthropic", model.client)
