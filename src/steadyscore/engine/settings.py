"""The options that configure the judge and its requests. A new one goes in `Settings` and in `SettingOptions`."""

import os
from dataclasses import dataclass
from datetime import date
from typing import Literal, TypedDict, get_args

from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.core.rubric import PinnedJudge
from steadyscore.engine.observer import Observer
from steadyscore.judges import DEFAULT_JUDGE, make_judge
from steadyscore.judges.base import Judge

Confirm = Literal["outcome", "grade", "off"]

ALLOW_JUDGE_VARIABLE = "STEADYSCORE_ALLOW_JUDGE"
MAX_BATCHED_DOCUMENTS = 20_000  # each takes about 65 kB for each of its requests in a batch

_POSITIVE_FIELDS = (
    "concurrency",
    "timeout",
    "max_wait",
    "criteria_per_request",
    "max_output_tokens",
    "budget",
    "requests_per_minute",
    "tokens_per_minute",
)


class SettingOptions(TypedDict, total=False):
    """The fields of `Settings` as Python keywords, except for those that accept more types in Python."""

    base_url: str | None
    allow_judge: str | None
    escalate_url: str | None
    confirm: Confirm
    cache: bool
    concurrency: int
    timeout: float
    max_wait: float
    batch: bool
    wait: bool
    temperature: float | None
    criteria_per_request: int | None
    max_output_tokens: int | None
    budget: float | None
    input_price: float | None
    output_price: float | None
    requests_per_minute: float | None
    tokens_per_minute: float | None


class RequestOptions(SettingOptions, total=False):
    escalate: str | Judge | None
    """The escalation judge, as a name or an object."""
    as_of: date | str | None
    """What "present" means in a CV, as a date or as YYYY-MM-DD."""
    observer: Observer | None
    """Receives progress events and the run's usage."""


class JudgeOptions(RequestOptions, total=False):
    judge: str | Judge | None
    """The judge, as a name or an object."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    judge: str | None = None
    """local (the default), local:MODEL, or PROVIDER:MODEL with an optional @EFFORT."""
    base_url: str | None = None
    """The address of the judge's server."""
    allow_judge: str | None = None
    """Let a rubric use the judge that it pins, when that judge has this name."""
    escalate: str | None = None
    """An escalation judge, asked only about the criteria that leave a document undecided."""
    escalate_url: str | None = None
    """The address of the escalation judge's server."""
    confirm: Confirm = "outcome"
    """Ask a sampling judge again where the outcome, or the grade too, depends on a verdict."""
    as_of: date | None = None
    """What "present" means in a CV, as YYYY-MM-DD. The default is today."""
    cache: bool = True
    """Read and write the verdict cache."""
    concurrency: int = 8
    """The maximum number of concurrent requests."""
    timeout: float = 120
    """Seconds to wait for one reply."""
    max_wait: float = 600
    """Seconds to wait for a provider's rate limit to end."""
    batch: bool = False
    """Use the provider's batch API: half the price, and up to a day for each round of requests."""
    wait: bool = True
    """With --batch, wait for the results. --no-wait submits and exits; the same command collects them."""
    temperature: float | None = None
    """Sent to a chat judge only when given."""
    criteria_per_request: int | None = None
    """The maximum number of criteria in one request to a chat judge."""
    max_output_tokens: int | None = None
    """A chat judge's limit on one reply, reasoning included. By default it follows the criteria and the effort."""
    budget: float | None = None
    """Stop cleanly before the run costs more than this many US dollars."""
    input_price: float | None = None
    """US dollars a million input tokens, in place of the listed price."""
    output_price: float | None = None
    """US dollars a million output tokens, in place of the listed price."""
    requests_per_minute: float | None = None
    """The rate limit on requests."""
    tokens_per_minute: float | None = None
    """The rate limit on input and output tokens."""

    def __post_init__(self) -> None:
        if self.confirm not in get_args(Confirm):
            raise InputError(f"confirm must be outcome, grade or off, not {self.confirm!r}.")
        for name in _POSITIVE_FIELDS:
            value = getattr(self, name)
            if isinstance(value, str):  # as read from an environment variable
                raise InputError(f"{format_option(name)} must be a number, not the string {value!r}.")
            if value is not None and not value > 0:
                raise InputError(f"{format_option(name)} must be more than 0, not {value}.")
        prices = (self.input_price, self.output_price)
        if prices != (None, None) and not all(price is not None and price >= 0 for price in prices):
            names = f"{format_option('input_price')} and {format_option('output_price')}"
            raise InputError(f"Give both {names}, each 0 or more.")
        if self.batch or not self.wait:
            self._validate_batching()

    def _validate_batching(self) -> None:
        batch, no_wait = format_option("batch", True), format_option("wait", False)
        if not self.batch:
            raise InputError(f"{no_wait} needs {batch}.")
        if not self.cache:
            no_cache = format_option("cache", False)
            raise InputError(f"{batch} keeps its progress in the cache, so it cannot be used with {no_cache}.")
        if self.budget and not self.wait:
            raise InputError(
                f"{format_option('budget')} holds for one command, and {no_wait} needs several: "
                f"use {format_option('dry_run', True)}, or wait."
            )

    @property
    def max_open_documents(self) -> int:
        """How many documents to process concurrently, so that the judge is never idle."""
        return MAX_BATCHED_DOCUMENTS if self.batch else 2 * self.concurrency

    def create_primary_judge(self, pin: PinnedJudge | None) -> Judge:
        """Return `judge`, or else the pinned one. That needs consent: a rubric alone never sends text anywhere."""
        if self.base_url and not self.judge and pin is None:
            raise InputError(
                f"{format_option('base_url')} is the address of {format_option('judge')}, so add one, such as "
                f"{format_option('judge', 'openai-compatible:MODEL')}. "
                f"The judge of {format_option('escalate')} has {format_option('escalate_url')}."
            )
        if self.judge or pin is None:
            return self.create_judge(self.judge or DEFAULT_JUDGE, self.base_url)
        if pin.name not in (DEFAULT_JUDGE, self.allow_judge, os.environ.get(ALLOW_JUDGE_VARIABLE)):
            raise InputError(
                f"This rubric pins the judge {pin.name}. To send it your text, add "
                f"{format_option('allow_judge', pin.name)} or set {ALLOW_JUDGE_VARIABLE}; "
                f"or choose another with {format_option('judge')}."
            )
        return self.create_judge(pin.name, self.base_url)

    def create_escalation_judge(self) -> Judge | None:
        return self.create_judge(self.escalate, self.escalate_url) if self.escalate else None

    def create_judge(self, name: str, base_url: str | None) -> Judge:
        return make_judge(
            name,
            base_url=base_url,
            timeout=self.timeout,
            temperature=self.temperature,
            criteria_per_request=self.criteria_per_request,
            max_output_tokens=self.max_output_tokens,
        )
