"""What the batch APIs share, on top of pydantic-ai's primitives."""

import json
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager
from datetime import UTC, datetime
from typing import Any

import httpx2
from pydantic_ai.exceptions import ModelAPIError, ModelConnectionError, ModelHTTPError
from pydantic_ai.models import Model
from pydantic_ai.models.batch import Batch, BatchResult, EncodedBatchRequest

from steadyscore.core.errors import JudgeBusy, JudgeUnusable
from steadyscore.judges.base import BatchJob, BatchOutcome, Completion, Prompt
from steadyscore.judges.chat.client import build_request, parse_response
from steadyscore.judges.chat.connection import Connection
from steadyscore.judges.network import iter_causes

type ErrorTranslator = Callable[[], AbstractContextManager[None]]

CLOCK_SKEW_SECONDS = 3600
"""How far before a job's own timestamp the provider's list of batches is searched."""


class ProviderBatchApi(ABC):
    """Implements `BatchApi`. Subclasses add what pydantic-ai lacks: finding a batch again, and deleting it."""

    def __init__(self, connection: Connection, translate_errors: ErrorTranslator) -> None:
        self._connection, self._endpoint = connection, connection.endpoint
        self._translate_result_errors = translate_errors

    async def encode(self, prompts: Mapping[str, Prompt], max_requests: int) -> list[list[EncodedBatchRequest]]:
        async with self._open_model() as model:
            max_requests, max_bytes = min(max_requests, model.batch_max_requests or 1), model.batch_max_bytes or 0
            chunks: defaultdict[str, list[list[EncodedBatchRequest]]] = defaultdict(list)
            free_bytes: dict[str, int] = {}
            for custom_id, prompt in prompts.items():
                request = await model.batch_encode(build_request(self._endpoint, model, prompt, custom_id))
                size, group = model.batch_request_size(request), request.group
                if size > free_bytes.get(group, 0) or len(chunks[group][-1]) == max_requests:
                    chunks[group].append([])
                    free_bytes[group] = max_bytes
                chunks[group][-1].append(request)
                free_bytes[group] -= size
            return [chunk for group in chunks.values() for chunk in group]

    async def create(self, job: BatchJob, requests: Sequence[EncodedBatchRequest]) -> str:
        async with self._open_model() as model:
            return await self._create(model, job, requests)

    async def find(self, job: BatchJob, custom_ids: Collection[str]) -> tuple[str | None, bool]:
        async with self._open_model() as model:
            return await self._find(model, job, custom_ids)

    async def fetch_outcomes(self, job: BatchJob) -> dict[str, BatchOutcome] | None:
        async with self._open_model() as model:
            assert job.id
            batch = await model.batch_status(self._build_handle(model, job, job.id))
            if batch.status != "ended":
                return None
            return await self._fetch_outcomes(model, batch)

    async def delete(self, job: BatchJob) -> None:
        async with self._open_model() as model:
            await self._delete(model, job)

    async def decode(self, prompt: Prompt, outcome: BatchOutcome) -> Completion:
        if outcome.status == "canceled":
            raise JudgeUnusable(f"A batch of {self._endpoint.name} was cancelled. The same command submits it again.")
        if outcome.status == "expired":
            raise JudgeBusy(f"the batch expired before {self._endpoint.name} ran the request")
        with self._translate_result_errors():
            async with self._connection.open_model(batch=True) as model:
                result = BatchResult(
                    custom_id="", status="succeeded" if outcome.status == "succeeded" else "errored", body=outcome.body
                )
                response = model.batch_decode(result, build_request(self._endpoint, model, prompt))
        return parse_response(self._endpoint, prompt, response, batch=True)

    @abstractmethod
    async def _create(self, model: Model[Any], job: BatchJob, requests: Sequence[EncodedBatchRequest]) -> str: ...

    @abstractmethod
    async def _find(self, model: Model[Any], job: BatchJob, custom_ids: Collection[str]) -> tuple[str | None, bool]: ...

    @abstractmethod
    async def _delete(self, model: Model[Any], job: BatchJob) -> None: ...

    async def _fetch_outcomes(self, model: Model[Any], batch: Batch) -> dict[str, BatchOutcome]:
        return {each.custom_id: BatchOutcome(each.status, each.body) for each in await model.batch_results(batch)}

    def _build_handle(self, model: Model[Any], job: BatchJob, batch_id: str) -> Batch:
        return Batch(
            id=batch_id,
            model_name=model.model_name,
            provider_name=model.system,
            group=job.group,
            status="ended",
            created_at=datetime.fromtimestamp(job.created_at, UTC),
            request_count=job.request_count,
        )

    @asynccontextmanager
    async def _open_model(self) -> AsyncIterator[Model[Any]]:
        """Direct calls to an SDK raise its own errors, which `classify_error` does not know."""
        with self._connection.translate_errors():
            try:
                async with self._connection.open_model(batch=True) as model:
                    yield model
            except ModelAPIError:
                raise
            except Exception as error:
                if status := _get_status(error):
                    body = getattr(error, "body", None) or getattr(error, "details", None)
                    raise ModelHTTPError(status, self._endpoint.model, body) from error
                if any(isinstance(cause, httpx2.TransportError) for cause in iter_causes(error)):
                    raise ModelConnectionError(self._endpoint.model, str(error)) from error
                raise


def encode_lines(requests: Sequence[EncodedBatchRequest], id_key: str, body_key: str, **fields: str) -> bytes:
    """Return the JSON Lines file for `requests`, as compact as `batch_request_size` assumes."""
    heads = (json.dumps({id_key: each.custom_id, **fields}, separators=(",", ":"))[:-1] for each in requests)
    return "\n".join(f'{head},"{body_key}":{each.body}}}' for head, each in zip(heads, requests, strict=True)).encode()


@contextmanager
def ignore_statuses(*statuses: int) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if _get_status(error) not in statuses:
            raise


def _get_status(error: Exception) -> int | None:
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    return status if isinstance(status, int) else None
