"""Estimates the usage of a run by executing it with every request withheld."""

import asyncio
import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field

from steadyscore.core.document import Document
from steadyscore.core.result import Case
from steadyscore.core.verdict import Usage
from steadyscore.engine.confirm import ConfirmationTarget
from steadyscore.engine.engine import Engine
from steadyscore.engine.repeat import FIRST_REPEAT, Repeat
from steadyscore.metrics.base import Metric

# The usage of confirmation, as multiples of the first requests, their input and their output. These cover a noisy
# judge: `benchmarks/scale.py --confirmation` measures the first two.
_CONFIRMATION_FACTORS = {
    "outcome": (4.0, 3.2, 0.6),
    "grade": (6.5, 5.2, 1.8),
    "strict": (14.5, 11.4, 2.6),
    "off": (0.0, 0.0, 0.0),
}
_CONFIRMATION_HIT_RATE = 0.6  # a request hits if the one before it had the same criteria; see benchmarks/batch.py
_SHOWN_FIELDS = (
    "id",
    "text",
    "messages",
    "prompt",
    "instructions",
    "context",
    "reference",
    "criteria",
    "columns",
    "error",
)


@dataclass(frozen=True, slots=True)
class Estimate:
    documents: int
    ready: int
    """How many of them need no request."""
    least: Usage
    """The requests that are certain, because their verdicts are not cached."""
    likely: Usage
    """Those, and an allowance for confirmation."""
    first_document: Document | None = field(default=None, compare=False)
    """As it was read, to check that each column went to the right field."""

    def as_data(self) -> dict[str, object]:
        def serialize_usage(usage: Usage) -> dict[str, object]:
            names = ("requests", "input_tokens", "output_tokens", "cost", "cached_tokens", "cache_savings")
            return {name: getattr(usage, name) for name in names}

        counts = {"documents": self.documents, "ready": self.ready}
        first = self.first_document and {
            name: value for name, value in asdict(self.first_document).items() if value and name in _SHOWN_FIELDS
        }
        details = {"before_confirming": serialize_usage(self.least), "first_document": json.loads(json.dumps(first))}
        return counts | serialize_usage(self.likely) | details


async def estimate_usage(
    engine: Engine,
    metric: Metric,
    documents: Iterable[Document],
    on_progress: Callable[[], None] = lambda: None,
    repeats: Iterable[Repeat] = (FIRST_REPEAT,),
    target: ConfirmationTarget | None = None,
) -> Estimate:
    """`engine` must belong to a dry run. Requests that the run withheld earlier, such as for drafting, are included."""
    limits = engine.limits
    assert limits.is_dry_run
    drafting_usage, judging_usage = limits.take_withheld(), Usage()
    repeats = list(repeats)
    if engine.settings.cache and not engine.is_stochastic:  # later repeats would come from the cache
        del repeats[1:]
    document_count = ready_count = 0
    first_document = None
    for document in documents:
        first_document = first_document or document
        case = await engine.prepare(metric, document)
        case_usage = limits.take_withheld()
        if isinstance(case, Case):
            for repeat in repeats:
                await engine.evaluate(case, repeat)
        # Criteria that a judge must first draw from the document are unknown, and cost about as much again to judge.
        is_prepared = isinstance(case, Case) and all(isinstance(part, Case) for part in case.included.values())
        verdict_usage = sum([] if is_prepared else [case_usage] * len(repeats), limits.take_withheld())
        drafting_usage, judging_usage = drafting_usage + case_usage, judging_usage + verdict_usage
        document_count += 1
        ready_count += not (case_usage.requests or verdict_usage.requests)
        on_progress()
        await asyncio.sleep(0)  # so that Ctrl-C can cancel the task
    least = drafting_usage + judging_usage
    confirm = (target or engine.settings.confirm) if engine.is_stochastic else "off"
    confirmation = estimate_confirmation(judging_usage, confirm)
    likely = least + confirmation + _estimate_document_caching(engine, confirmation)
    return Estimate(document_count, ready_count, least, likely, first_document)


def _estimate_document_caching(engine: Engine, confirmation: Usage) -> Usage:
    """Return the change to `confirmation` from marking each document for the provider's prompt cache."""
    count, dispatcher = confirmation.requests, engine.client.dispatcher
    each = dispatcher.estimate_caching(confirmation.input_tokens // (count or 1), _CONFIRMATION_HIT_RATE)
    savings = each.cache_savings * count
    total = Usage(cost=-savings, cached_tokens=each.cached_tokens * count, cache_savings=savings)
    return engine.limits.price_estimate(total, batch=dispatcher.queue is not None)


def estimate_confirmation(first: Usage, confirm: str) -> Usage:
    request_factor, input_factor, output_factor = _CONFIRMATION_FACTORS[confirm]
    input_tokens, output_tokens = round(input_factor * first.input_tokens), round(output_factor * first.output_tokens)
    # The prices of input and output are not known apart, and most providers charge about five times as much for output.
    cost_ratio = (input_tokens + 5 * output_tokens) / (first.input_tokens + 5 * first.output_tokens or 1)
    return Usage(
        round(request_factor * first.requests),
        input_tokens,
        output_tokens,
        first.cost and (first.cost + first.cache_savings) * cost_ratio,
    )
