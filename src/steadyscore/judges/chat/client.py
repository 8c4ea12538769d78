"""Turns a prompt into a pydantic-ai request, and its response into a completion, for direct calls and batches."""

from typing import Any

from pydantic_ai._special_tokens import break_special_tokens, restore_special_tokens
from pydantic_ai.messages import CachePoint, InstructionPart, ModelRequest, ModelResponse, TextPart, UserPromptPart
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.models.batch import BatchRequest

from steadyscore.core.errors import JudgeFailed, ReplyTruncated
from steadyscore.core.option_names import format_option
from steadyscore.judges.base import Completion, Prompt
from steadyscore.judges.chat.endpoint import Endpoint
from steadyscore.judges.chat.models import NEEDS_ESCAPING, build_output_format, build_settings
from steadyscore.judges.chat.reply import ReplyParseError, parse_json_object
from steadyscore.judges.chat.usage import measure_usage, validate_input_not_truncated


def build_request(endpoint: Endpoint, model: Model[Any], prompt: Prompt, custom_id: str = "") -> BatchRequest:
    has_cache_point = prompt.is_repeat and model.profile.get("supports_cache")
    text = break_special_tokens(prompt.text) if model.profile.get(NEEDS_ESCAPING) else prompt.text
    part = UserPromptPart([text, CachePoint()] if has_cache_point else text)
    return BatchRequest(
        custom_id=custom_id,
        messages=[ModelRequest([part], instructions=prompt.instructions)],
        model_settings=build_settings(endpoint, prompt),
        model_request_parameters=ModelRequestParameters(
            output_mode="native" if model.profile.get("supports_json_schema_output") else "prompted",
            output_object=build_output_format(endpoint, prompt),
            instruction_parts=[InstructionPart(content=prompt.instructions)],
        ),
    )


async def send_prompt(endpoint: Endpoint, prompt: Prompt, model: Model[Any]) -> ModelResponse:
    request = build_request(endpoint, model, prompt)
    # Unlike `direct.model_request`, this never passes the documents to a host application's tracing.
    return await model.request(request.messages, request.model_settings, request.model_request_parameters)


def parse_response(endpoint: Endpoint, prompt: Prompt, response: ModelResponse, *, batch: bool = False) -> Completion:
    usage = measure_usage(endpoint, response.usage, response.model_name, batch=batch)
    try:
        validate_input_not_truncated(endpoint, f"{prompt.instructions}\n{prompt.text}", response.usage.input_tokens)
        return Completion(
            parse_json_object(_extract_complete_text(response, endpoint)), usage, model=response.model_name
        )
    except ReplyParseError as error:
        return Completion(None, usage, f"the judge's reply {error}")
    except JudgeFailed as error:
        error.usage = usage
        raise


def _extract_complete_text(response: ModelResponse, endpoint: Endpoint) -> str:
    """Check `finish_reason` first: a truncated or refused reply can still be valid JSON."""
    details = response.provider_details or {}
    cause = " ".join(str(details.get("refusal") or details.get("block_reason") or details.get("finish_reason")).split())
    match response.finish_reason:
        case "content_filter":
            raise JudgeFailed(f"{endpoint.name} refused to judge this document: {cause[:200]}")
        case "length":
            raise ReplyTruncated(
                f"the judge's reply was cut off at the token limit, after {response.usage.output_tokens:,} tokens "
                f"({format_option('max_output_tokens')} raises it)"
            )
        case "error":
            raise ReplyParseError(f"ended in an error ({cause})")
        case None if endpoint.vendor == "google":  # other servers use nonstandard finish reasons for success
            raise ReplyParseError(f"ended early ({cause})")
    text = "".join(part.content for part in response.parts if isinstance(part, TextPart))
    return text if text.isascii() else restore_special_tokens(text)
