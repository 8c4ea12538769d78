"""Gemini's Batch Mode. The input file and the batch are both named after the job's tag."""

import io
import json
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, cast

from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.models import Model
from pydantic_ai.models.batch import Batch, EncodedBatchRequest

from steadyscore.judges.base import BatchJob, BatchOutcome
from steadyscore.judges.chat.batch.base import ProviderBatchApi, encode_lines, ignore_statuses

if TYPE_CHECKING:
    from google.genai.client import AsyncClient

_NOT_FOUND_STATUSES = (403, 404)  # the Files API answers 403 for a file that does not exist


class GoogleBatchApi(ProviderBatchApi):
    async def _create(self, model: Model[Any], job: BatchJob, requests: Sequence[EncodedBatchRequest]) -> str:
        client = _get_client(model)
        content = io.BytesIO(encode_lines(requests, "key", "request"))
        file = await client.files.upload(file=content, config={"name": job.tag, "mime_type": "application/jsonl"})
        batch = await client.batches.create(
            model=model.model_name, src=str(file.name), config={"display_name": job.tag}
        )
        return str(batch.name)

    async def _find(self, model: Model[Any], job: BatchJob, custom_ids: Collection[str]) -> tuple[str | None, bool]:
        async for batch in await _get_client(model).batches.list(config={"page_size": 100}):  # in no stated order
            if batch.display_name == job.tag:
                return batch.name, True
        return None, True

    async def _fetch_outcomes(self, model: Model[Any], batch: Batch) -> dict[str, BatchOutcome]:
        is_cancelled = (batch.provider_details or {}).get("state") == "JOB_STATE_CANCELLED"
        unlisted = {"": BatchOutcome("canceled")} if is_cancelled else {}
        try:
            return unlisted | await super()._fetch_outcomes(model, batch)
        except ModelHTTPError as error:
            if error.__cause__:  # an HTTP error; otherwise the batch ended without a results file
                raise
            return unlisted or {"": BatchOutcome("errored", json.dumps(cast(Any, error.body)["error"]))}

    async def _delete(self, model: Model[Any], job: BatchJob) -> None:
        client = _get_client(model)
        with ignore_statuses(*_NOT_FOUND_STATUSES):
            await client.files.delete(name=job.tag)
        if job.id:
            with ignore_statuses(*_NOT_FOUND_STATUSES):
                destination = (await client.batches.get(name=job.id)).dest
                if destination and destination.file_name:
                    with ignore_statuses(
                        400, *_NOT_FOUND_STATUSES
                    ):  # a results file's name can be too long for the Files API
                        await client.files.delete(name=destination.file_name)
                await client.batches.delete(name=job.id)


def _get_client(model: Any) -> AsyncClient:
    return cast("AsyncClient", model.client.aio)
