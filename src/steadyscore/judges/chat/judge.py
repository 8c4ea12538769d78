"""A chat model as a judge: one request for all of a document's criteria."""

import json
import math
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import astuple
from functools import partial
from typing import Any, Self

from steadyscore.core.errors import InputError
from steadyscore.core.examples import Example
from steadyscore.core.passages import replace_surrogates
from steadyscore.core.verdict import Reply, Request, Usage, Verdict
from steadyscore.judges.base import BatchApi, Completion, Prompt
from steadyscore.judges.chat import prompt, usage
from steadyscore.judges.chat.connection import Connection
from steadyscore.judges.chat.endpoint import KEY_VARIABLES_BY_SERVER, Endpoint
from steadyscore.judges.chat.features import OUTPUT_LIMIT, SCHEMA_REFS, FeatureRejected
from steadyscore.judges.chat.reply import parse_verdict
from steadyscore.storage.cache import compute_hash

_DEFAULT_MAX_CRITERIA = 25  # Azure takes 100 properties, and a verdict has four; most providers publish no limit
_LARGE_SCHEMA_MAX_CRITERIA = 100
_TOKENS_PER_VERDICT = 40
_MAX_TOKENS_PER_VERDICT = 200
_MAX_REASONING_TOKENS = {"none": 512, "minimal": 4096, "low": 4096, None: 8192, "medium": 12_288, "high": 20_480}
_ANTHROPIC_MAX_TOKENS = 20_480  # it requires a limit; this one allows for reasoning and needs no streaming
_BATCH_PROVIDERS = ("openai", "openai-chat", "openai-responses", "anthropic", "google")


class ChatJudge:
    """`name` is `PROVIDER:MODEL`, with an optional reasoning effort, as in `openai:gpt-5.6-luna@none`."""

    samples = True
    examples: tuple[Example, ...] = ()

    def __init__(
        self,
        name: str,
        *,
        base_url: str | None = None,
        timeout: float = 120,
        temperature: float | None = None,
        criteria_per_request: int | None = None,
        max_output_tokens: int | None = None,
    ) -> None:
        if temperature is not None and not 0 <= temperature < math.inf:
            raise InputError(f"The temperature must be 0 or more, not {temperature}.")
        if criteria_per_request is not None and criteria_per_request < 1:
            raise InputError(f"A request must hold at least 1 criterion, not {criteria_per_request}.")
        self._endpoint = Endpoint.parse(name, base_url)
        self._connection = Connection(self._endpoint, timeout)
        self._temperature, self._max_output_tokens = temperature, max_output_tokens
        # Azure also serves other vendors' models, some of which reject $ref, and a deployment's name may hide which.
        allows_refs = self._endpoint.vendor != "azure" or bool(re.match(r"gpt-\d|o\d", self._endpoint.model))
        is_enabled = {SCHEMA_REFS: allows_refs, OUTPUT_LIMIT: max_output_tokens is None}
        self._features = frozenset(feature for feature in is_enabled if is_enabled[feature])
        allows_large_schema = self._endpoint.vendor in ("openai", *KEY_VARIABLES_BY_SERVER)
        self.max_criteria = criteria_per_request or (
            _LARGE_SCHEMA_MAX_CRITERIA if allows_large_schema else _DEFAULT_MAX_CRITERIA
        )
        self.name = self._endpoint.name
        sampling = "" if temperature is None else f", temperature {temperature:g}"
        batching = "" if criteria_per_request is None else f", {criteria_per_request} a request"
        self.identity = f"{self._endpoint.identity}{sampling}{batching}, prompt {prompt.VERSION}"

    def with_examples(self, examples: Sequence[Example]) -> Self:
        """Return a judge that has `examples` in its prompt, and their hash in its identity."""
        judge = copy(self)
        judge.examples = (*self.examples, *examples)
        if examples:
            judge.identity = f"{self.identity}, examples {compute_hash(*map(astuple, examples)).hex()[:12]}"
        return judge

    async def judge(self, request: Request) -> Reply:
        return self.read_reply(request, await self._send_prompt(self.build_prompt(request)))

    async def complete(self, instructions: str, text: str, schema: dict[str, Any]) -> Completion:
        """Generate an object for `schema`. Not every server enforces it, so the caller must validate the result."""
        return await self._send_prompt(self.build_free_prompt(instructions, text, schema))

    def build_prompt(self, request: Request) -> Prompt:
        parts = (
            prompt.format_instructions(request, self.examples),
            prompt.format_user_message(request),
            prompt.build_reply_schema(request),
        )
        return self._create_prompt(*parts, len(request.criteria), request.is_repeat)

    def build_free_prompt(self, instructions: str, text: str, schema: dict[str, Any]) -> Prompt:
        return self._create_prompt(
            replace_surrogates(instructions), replace_surrogates(text), schema, _DEFAULT_MAX_CRITERIA
        )

    def read_reply(self, request: Request, completion: Completion) -> Reply:
        ids = [question.id for question in request.criteria]
        if (answers := completion.data) is None:
            return Reply(dict.fromkeys(ids, Verdict(error=completion.error)), completion.usage)
        return Reply(
            {id: parse_verdict(answers[id], completion.model) for id in ids if id in answers}, completion.usage
        )

    def create_batch_api(self) -> BatchApi | None:
        if self._endpoint.provider not in _BATCH_PROVIDERS:
            return None
        from steadyscore.judges.chat.batch import create_batch_api

        return create_batch_api(self._connection, partial(self._translate_errors, self._features))

    def estimate(self, request: Request) -> Usage:
        """Return the approximate usage of `judge(request)`, excluding reasoning tokens."""
        chat_prompt = self.build_prompt(request)
        request_text = chat_prompt.instructions + chat_prompt.text + json.dumps(chat_prompt.schema, ensure_ascii=False)
        return usage.estimate_usage(self._endpoint, request_text, _TOKENS_PER_VERDICT * len(request.criteria))

    def estimate_caching(self, token_count: int, hit_rate: float) -> Usage:
        return usage.estimate_caching(self._endpoint, token_count, hit_rate)

    async def aclose(self) -> None:
        await self._connection.aclose()

    def _create_prompt(
        self, instructions: str, text: str, schema: dict[str, Any], verdict_count: int, is_repeat: bool = False
    ) -> Prompt:
        limit = self._max_output_tokens
        if OUTPUT_LIMIT in self._features and (reasoning := _MAX_REASONING_TOKENS.get(self._endpoint.effort)):
            is_anthropic = self._endpoint.vendor == "anthropic"
            limit = _ANTHROPIC_MAX_TOKENS if is_anthropic else reasoning + _MAX_TOKENS_PER_VERDICT * verdict_count
        return Prompt(instructions, text, schema, self._temperature, limit, SCHEMA_REFS in self._features, is_repeat)

    async def _send_prompt(self, chat_prompt: Prompt) -> Completion:
        from steadyscore.judges.chat.client import parse_response, send_prompt

        with self._translate_errors(self._features):
            response = await self._connection.call(partial(send_prompt, self._endpoint, chat_prompt))
        return parse_response(self._endpoint, chat_prompt, response)

    @contextmanager
    def _translate_errors(self, features: Collection[str]) -> Iterator[None]:
        try:
            with self._connection.translate_errors(features):
                yield
        except FeatureRejected as error:
            self._features -= {error.feature}
            raise
