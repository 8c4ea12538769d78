"""Token usage and cost of a request, and detection of input that the server truncated."""

import math
from contextlib import suppress
from typing import TYPE_CHECKING

import regex

from steadyscore.core.errors import JudgeFailed
from steadyscore.core.verdict import Usage
from steadyscore.judges.chat.endpoint import KEY_VARIABLES_BY_SERVER, Endpoint

if TYPE_CHECKING:
    from genai_prices.types import AbstractUsage
    from pydantic_ai.usage import RequestUsage

_BYTES_PER_TOKEN = 4
_MIN_CACHED_TOKENS = {"openai": 1024, "azure": 1024, "anthropic": 1024, "google": 4096}  # the usual minimum prefix
_MIN_CONTEXT_WINDOW = 256
# Ollama truncates input to these lengths.
_CONTEXT_WINDOWS = {2**power + offset for power in range(11, 18) for offset in (-1, 0, 2)}
# Tokenizers split text into these pieces before they merge bytes. Chinese, Japanese, Thai and Lao have no spaces.
_PRETOKEN = regex.compile(
    r"(?V1)[\u3040-\u9fff]{1,3}|[\u0e00-\u0eff]{1,6}|[^\n\p{L}\p{N}]?[\p{L}\p{M}--\u3040-\u9fff--\u0e00-\u0eff]+"
    r"|\p{N}{1,3}|[^\s\p{L}\p{N}]+"
)


def measure_usage(endpoint: Endpoint, token_usage: RequestUsage, model: str | None, *, batch: bool = False) -> Usage:
    model = model or endpoint.model
    cost = _compute_price(endpoint, token_usage, model, batch) if token_usage.input_tokens else None
    savings = 0.0
    if cost is not None and (token_usage.cache_read_tokens or token_usage.cache_write_tokens):
        uncached = _create_token_usage(token_usage.input_tokens, token_usage.output_tokens)
        savings = (_compute_price(endpoint, uncached, model, batch) or cost) - cost
    if token_usage.cost is not None:  # the provider reported it
        cost = float(token_usage.cost)
    return Usage(
        1, token_usage.input_tokens, token_usage.output_tokens, cost, 0, token_usage.cache_read_tokens, savings
    )


def estimate_usage(endpoint: Endpoint, request_text: str, output_tokens: int) -> Usage:
    input_tokens = _estimate_token_count(request_text)
    cost = _compute_price(endpoint, _create_token_usage(input_tokens, output_tokens), endpoint.model)
    return Usage(1, input_tokens, output_tokens, cost)


def estimate_caching(endpoint: Endpoint, token_count: int, hit_rate: float) -> Usage:
    """Return the change to an estimate if a prefix of `token_count` tokens is read with `hit_rate`, or else written."""
    if token_count < _MIN_CACHED_TOKENS.get(endpoint.vendor, math.inf):
        return Usage()
    read_count = round(token_count * hit_rate)
    marked = _create_token_usage(
        token_count, 0, cache_read_tokens=read_count, cache_write_tokens=token_count - read_count
    )
    plain, cached = (
        _compute_price(endpoint, each, endpoint.model) for each in (_create_token_usage(token_count, 0), marked)
    )
    savings = (plain or 0) - (cached or 0)
    return Usage(cost=-savings, cached_tokens=read_count, cache_savings=savings)


def validate_input_not_truncated(endpoint: Endpoint, request_text: str, input_tokens: int) -> None:
    """Raise JudgeFailed if `input_tokens` is too low for `request_text`: some servers truncate input silently."""
    if input_tokens < _MIN_CONTEXT_WINDOW - 1:  # below any context window, so the count is a placeholder
        return
    filled_window = endpoint.provider in KEY_VARIABLES_BY_SERVER and input_tokens in _CONTEXT_WINDOWS
    if _is_below_min_tokens(request_text, input_tokens) or (
        filled_window and input_tokens < 0.9 * _estimate_token_count(request_text)
    ):
        raise JudgeFailed(
            f"the document is too long for {endpoint.name}: the server cut the prompt to {input_tokens:,} tokens "
            f"of about {_estimate_token_count(request_text):,}, so raise its context length"
        )


def _is_below_min_tokens(text: str, token_count: int) -> bool:
    """Whether no tokenizer could count so few, with a margin for those that merge across punctuation."""
    if token_count < len(text.split()):
        return True
    return token_count < 0.75 * _estimate_token_count(text) and token_count < 0.9 * len(_PRETOKEN.findall(text))


def _estimate_token_count(text: str) -> int:
    return len(text.encode(errors="replace")) // _BYTES_PER_TOKEN


def _create_token_usage(input_tokens: int, output_tokens: int, **cached: int) -> AbstractUsage:
    import genai_prices

    return genai_prices.Usage(input_tokens=input_tokens, output_tokens=output_tokens, **cached)


def _compute_price(endpoint: Endpoint, token_usage: AbstractUsage, model: str, batch: bool = False) -> float | None:
    """Return the price from the list that ships with genai-prices, or None if the model is not in it."""
    from genai_prices import calc_price

    with suppress(LookupError, ValueError):
        if endpoint.provider in KEY_VARIABLES_BY_SERVER:  # only the address can say whose prices apply
            return float(calc_price(token_usage, model, provider_api_url=endpoint.url).total_price)
        context = {"processing": "batch"} if batch else None
        return float(calc_price(token_usage, model, provider_id=endpoint.vendor, price_context=context).total_price)
    return None
