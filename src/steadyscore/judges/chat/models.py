"""Builds the pydantic-ai model for an endpoint, and the settings and output format that each vendor is sent."""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any, cast

from pydantic_ai.models import Model, infer_model
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.profiles import InlineDefsJsonSchemaTransformer, ModelProfile
from pydantic_ai.profiles.openai import OpenAIJsonSchemaTransformer
from pydantic_ai.providers import Provider
from pydantic_ai.settings import ModelSettings

from steadyscore.judges.base import Prompt
from steadyscore.judges.chat.endpoint import KEY_VARIABLES_BY_SERVER, Endpoint

NEEDS_ESCAPING = "steadyscore_needs_escaping"
"""The key of a model's profile that says whether the server might obey a control token in a document."""

_LIBRARY_ESCAPING_KEY = "may_tokenize_special_tokens_in_content"
_OPENAI_PROTOCOL_VENDORS = {"openai", "azure", *KEY_VARIABLES_BY_SERVER}
_SCHEMA_ENFORCING_VENDORS = {"anthropic", "google", "openrouter", *_OPENAI_PROTOCOL_VENDORS}
_CURRENT_CLAUDE_CAPABILITIES = (
    "anthropic_supports_adaptive_thinking",
    "anthropic_supports_effort",
    "thinking_enabled_by_default",
)

# pydantic-ai would cut <think> tags out of the middle of JSON strings too, so `reply.py` deals with them instead.
_NO_THINKING_TAGS = ("\0<", "\0>")


def build_model(endpoint: Endpoint, provider: Provider[Any], *, batch: bool = False) -> Model[Any]:
    kind = endpoint.provider
    if endpoint.vendor == "openai" and (batch or (kind == "openai" and endpoint.effort == "max")):
        kind = "openai-responses"  # pydantic-ai batches only this API, and only this API takes "max"
    elif kind == "openai" or kind in KEY_VARIABLES_BY_SERVER:
        kind = "openai-chat"
    inferred = infer_model(f"{kind}:{endpoint.model}", lambda _: provider)

    settings: Any = {}
    if hasattr(provider.client, "max_retries"):
        provider.client.max_retries = 0  # the setting does the same by copying the client for each request
    elif "max_retries" not in inferred.unsupported_settings:
        settings["max_retries"] = 0
    if "Responses" in type(inferred).__name__:  # that API keeps each request by default, whoever serves it
        settings["openai_store"] = False

    model_class: Callable[..., Model[Any]] = type(inferred)
    return model_class(endpoint.model, provider=provider, profile=_build_profile(endpoint, inferred), settings=settings)


def build_settings(endpoint: Endpoint, prompt: Prompt) -> ModelSettings:
    """Return the user's settings, plus those that disable data retention and avoid cache-write charges."""
    settings: dict[str, Any] = {"cache": {"messages": False}}  # writing each document to a prompt cache costs extra
    if prompt.temperature is not None and endpoint.vendor in _OPENAI_PROTOCOL_VENDORS:
        settings["extra_body"] = {"temperature": prompt.temperature}  # the setting is dropped for some model names
    elif prompt.temperature is not None:
        settings["temperature"] = prompt.temperature
    if endpoint.effort and endpoint.vendor in _OPENAI_PROTOCOL_VENDORS:
        settings["openai_reasoning_effort"] = endpoint.effort
    elif endpoint.effort:
        settings["thinking"] = endpoint.effort != "none" and endpoint.effort
    if endpoint.vendor in ("openai", "azure"):
        settings["openai_store"] = False
    if endpoint.vendor == "openrouter":
        settings["openrouter_provider"] = {"require_parameters": True, "data_collection": "deny"}
    if prompt.max_output_tokens:
        settings["max_tokens"] = prompt.max_output_tokens
    return cast(ModelSettings, settings)


def build_output_format(endpoint: Endpoint, prompt: Prompt) -> OutputObjectDefinition:
    schema = prompt.schema
    if endpoint.vendor in _OPENAI_PROTOCOL_VENDORS or not prompt.allows_refs:
        schema = _transform_schema(json.dumps(schema), endpoint.vendor in _OPENAI_PROTOCOL_VENDORS, prompt.allows_refs)
    return OutputObjectDefinition(schema, name="reply", strict=True)


@lru_cache(maxsize=128)
def _transform_schema(text: str, is_openai_protocol: bool, allows_refs: bool) -> dict[str, Any]:
    """pydantic-ai would do this anew for each request, which takes a fifth of the request's CPU time."""
    schema = json.loads(text) if allows_refs else InlineDefsJsonSchemaTransformer(json.loads(text)).walk()
    return OpenAIJsonSchemaTransformer(schema, strict=True).walk() if is_openai_protocol else schema


def _build_profile(endpoint: Endpoint, inferred: Model[Any]) -> ModelProfile:
    """Override capabilities that pydantic-ai infers from the model name; it silently omits unsupported settings."""
    profile: dict[str, Any] = {"thinking_tags": _NO_THINKING_TAGS}
    if inferred.profile.get(_LIBRARY_ESCAPING_KEY) and inferred.profile.get("supports_text_output", True):
        # `client.py` does it instead: the batch primitives would not, and the library searches every reply to undo it.
        profile |= {_LIBRARY_ESCAPING_KEY: False, NEEDS_ESCAPING: True}
    if endpoint.effort:
        profile["supports_thinking"] = True
    if endpoint.vendor in _SCHEMA_ENFORCING_VENDORS:
        profile["supports_json_schema_output"] = True
    if endpoint.vendor in _OPENAI_PROTOCOL_VENDORS:
        profile["json_schema_transformer"] = None  # see `_transform_schema`
    if endpoint.provider in KEY_VARIABLES_BY_SERVER:
        profile["openai_chat_supports_max_completion_tokens"] = False  # Ollama reads only `max_tokens`
    if endpoint.vendor == "anthropic" and not inferred.profile.get("supports_json_schema_output"):
        profile |= dict.fromkeys(_CURRENT_CLAUDE_CAPABILITIES, True)  # assume that an unknown name is a new model
    return cast(ModelProfile, profile)
