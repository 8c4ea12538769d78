"""The `Judge` protocol, which users can implement, and its optional extensions."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, runtime_checkable

from steadyscore.core.errors import InputError
from steadyscore.core.examples import Example
from steadyscore.core.verdict import Reply, Request, Usage


class Judge(Protocol):
    """Makes one attempt at one request. Retries, caching, validation and concurrency belong to the engine.

    A judge may also have `name` (its display name), `max_criteria` (the maximum per request),
    `estimate(request) -> Usage` and `async aclose()`.
    """

    @property
    def identity(self) -> str:
        """Every setting that affects verdicts (model, effort, endpoint, prompt version), without credentials."""

    @property
    def samples(self) -> bool:
        """Whether the judge is stochastic: repeating a request can return different verdicts."""

    async def judge(self, request: Request) -> Reply:
        """Raise JudgeBusy, JudgeFailed or JudgeUnusable when there is no reply."""


@dataclass(frozen=True, slots=True)
class Completion:
    data: dict[str, Any] | None
    usage: Usage
    error: str | None = None
    """Why `data` is None: the reply was billed, but could not be parsed."""
    model: str | None = None


@runtime_checkable
class Completer(Protocol):
    """A judge that can also generate an object for any JSON Schema."""

    async def complete(self, instructions: str, text: str, schema: dict[str, Any]) -> Completion: ...


@runtime_checkable
class FewShotJudge(Judge, Protocol):
    """A judge that can be shown labelled examples."""

    @property
    def examples(self) -> Sequence[Example]: ...

    def with_examples(self, examples: Sequence[Example]) -> Judge:
        """Return a judge whose `identity` depends on `examples`."""


@dataclass(frozen=True, slots=True)
class Prompt:
    """The content and settings of one request to a chat model."""

    instructions: str
    text: str
    schema: dict[str, Any]
    temperature: float | None
    max_output_tokens: int | None
    allows_refs: bool
    is_repeat: bool


@dataclass(frozen=True, slots=True)
class BatchJob:
    """The intent to create a batch. It is recorded first, and gets its `id` from the provider."""

    tag: str
    group: str
    request_count: int
    created_at: float
    id: str | None = None


@dataclass(frozen=True, slots=True)
class BatchOutcome:
    status: Literal["succeeded", "errored", "expired", "canceled", "oversized"]
    """`oversized` means that the batch exceeds the account's queue limit."""
    body: str | None = None


class BatchApi(Protocol):
    """Each method raises JudgeBusy, JudgeFailed or JudgeUnusable instead of the provider's errors."""

    async def encode(self, prompts: Mapping[str, Prompt], max_requests: int) -> list[list[Any]]:
        """Return the encoded requests of each batch that `prompts` need. Each has a `custom_id` and a `group`."""

    async def create(self, job: BatchJob, requests: Sequence[Any]) -> str:
        """Return the id of the new batch."""

    async def find(self, job: BatchJob, custom_ids: Collection[str]) -> tuple[str | None, bool]:
        """Return the id of the batch that `create` made for `job`, if it made one, and whether that is known yet."""

    async def fetch_outcomes(self, job: BatchJob) -> dict[str, BatchOutcome] | None:
        """Return the outcomes by `custom_id`, or None until the batch ends. The key "" stands for unlisted requests."""

    async def delete(self, job: BatchJob) -> None:
        """Delete what the provider stores for `job`. It is idempotent."""

    async def decode(self, prompt: Prompt, outcome: BatchOutcome) -> Completion: ...


@runtime_checkable
class Batchable(Protocol):
    """A chat judge whose steps, building a prompt and parsing the reply, can be called separately."""

    def create_batch_api(self) -> BatchApi | None: ...
    def build_prompt(self, request: Request) -> Prompt: ...
    def build_free_prompt(self, instructions: str, text: str, schema: dict[str, Any]) -> Prompt: ...
    def read_reply(self, request: Request, completion: Completion) -> Reply: ...


def get_judge_name(judge: Judge) -> str:
    return str(getattr(judge, "name", judge.identity))


def validate_judge(judge: object) -> None:
    """Raise InputError unless `judge` implements `Judge`."""
    if isinstance(judge, type):
        raise InputError(f"A judge must be an instance, not a class: give {judge.__name__}().")
    if missing := [name for name in ("identity", "samples", "judge") if not hasattr(judge, name)]:
        raise InputError(
            "A judge must be a name, or an object with `identity`, `samples` and `judge`; "
            f"this {type(judge).__name__} has no `{missing[0]}`."
        )
