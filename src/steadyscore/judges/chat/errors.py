"""Classifies a provider's error as retryable, specific to one document, or fatal to the run."""

import json
import os
import re
import ssl
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic_ai import exceptions as ai

from steadyscore.core.errors import (
    JudgeBusy,
    JudgeFailed,
    JudgeRateLimited,
    JudgeRejected,
    JudgeTimeout,
    JudgeUnusable,
    SchemaTooLarge,
    SettingRejected,
    SteadyscoreError,
)
from steadyscore.judges.chat.endpoint import KEY_VARIABLES_BY_SERVER, Endpoint
from steadyscore.judges.chat.features import OUTPUT_LIMIT, SCHEMA_REFS, FeatureRejected
from steadyscore.judges.network import describe_connection_failure, iter_causes

PROVIDER_ERRORS = (ai.AgentRunError, ai.UserError, ImportError)

_MISSING_VARIABLE = re.compile(r"[Ss]et the `([A-Z_]+)`")
_SECRET_VARIABLE = re.compile(r"KEY|TOKEN|SECRET|PASSWORD")
_LEADING_FIELD = re.compile(r"`?([a-z_]+)(?:\.[\w.]+)?(?::|`) ")  # Anthropic has no `param`, and starts with the field
_MAX_DETAIL_LENGTH = 300


@dataclass(frozen=True, slots=True)
class _ErrorFields:
    status: int | None
    codes: tuple[str, ...]
    """The error's `code`, `type` and their equivalents, the most specific first."""
    param: str
    message: str


@dataclass(frozen=True, slots=True)
class _ErrorRule:
    """Applies if the error is of `category` or has one of `codes`, or else if all of the other given columns match."""

    error_type: type[SteadyscoreError]
    summary: str
    category: type[Exception] | tuple[()] = ()
    """pydantic-ai's own classification of the provider's codes."""
    codes: Collection[str] = ()
    statuses: Collection[int] = ()
    params: Collection[str] = ()
    phrase: str = ""
    """For errors that providers give no code. It counts only with one of `statuses`."""
    feature: str = ""
    """The rule applies only if the request used this optional feature."""

    def matches(self, error: Exception, fields: _ErrorFields) -> bool:
        if isinstance(error, self.category) or any(code in self.codes for code in fields.codes):
            return True
        has_param = not self.params or fields.param in self.params
        return fields.status in self.statuses and has_param and bool(re.search(self.phrase, fields.message, re.I))


_INVALID_STATUSES = (400, 413, 422)
_FLAGGED = "{name} refused to judge this document"
_TOO_LONG = "the document is too long for {name}"
_BAD_SETTING = "{name} does not accept a setting"
_BAD_LIMIT = "{name} rejects the output limit"
_LARGE_SCHEMA = "the reply schema is too large for {name}"
_FLAGGED_CODES = ("content_filter", "content_policy_violation", "invalid_prompt", "moderation")
_DENIED_CODES = ("permission_error", "PERMISSION_DENIED", "AccessDeniedException")
_LIMIT_PARAMS = ("max_tokens", "max_completion_tokens", "max_output_tokens")
_SETTING_PARAMS = (
    *("model", "temperature", "reasoning", "reasoning_effort", "thinking", "store", "response_format", "text"),
    *("output_config", "generation_config", *_LIMIT_PARAMS),
)
_SCHEMA_SIZE = r"(?:schema|grammar)\b.{0,120}(?:too (?:large|complex|many)|exceeds)"
_CONTEXT_SIZE = "context (?:size|length|window)|(?:prompt|input) is too long"
_LIMIT_NAME = r"max_?(?:completion_?|output_?)?tokens|maximum tokens you requested|in the (?:completion|output)\)"
_SETTING_NAME = "temperature|reasoning|effort|thinking|response_format|json_schema|output_config|valid model"
_ABOVE_RATE_LIMIT = "^Request too large"  # one request, with its output limit, exceeds the tokens allowed in a minute
_RULES = (
    _ErrorRule(JudgeFailed, _FLAGGED, ai.ContentFilterError, _FLAGGED_CODES),
    _ErrorRule(JudgeUnusable, "{name} has no quota left", ai.ModelQuotaExceededError, ("insufficient_quota",), (402,)),
    _ErrorRule(JudgeUnusable, "{name} was not found{at}", ai.ModelNotFoundError, ("model_not_found",), (404,)),
    _ErrorRule(
        JudgeUnusable, "{name} refused the key{in_variable}", (), ("invalid_api_key", "API_KEY_INVALID"), (401,)
    ),
    _ErrorRule(JudgeUnusable, "{name} denied access", codes=_DENIED_CODES),
    _ErrorRule(JudgeUnusable, "{name} does not take requests{at}", statuses=(301, 302, 303, 307, 308, 405, 407, 410)),
    _ErrorRule(
        SchemaTooLarge, _LARGE_SCHEMA, ai.ModelSchemaTooComplexError, statuses=_INVALID_STATUSES, phrase=_SCHEMA_SIZE
    ),
    _ErrorRule(
        FeatureRejected,
        "{name} rejects $ref",
        statuses=_INVALID_STATUSES,
        phrase=r"\$(?:ref|defs)\b",
        feature=SCHEMA_REFS,
    ),
    _ErrorRule(FeatureRejected, _BAD_LIMIT, statuses=_INVALID_STATUSES, params=_LIMIT_PARAMS, feature=OUTPUT_LIMIT),
    _ErrorRule(FeatureRejected, _BAD_LIMIT, statuses=_INVALID_STATUSES, phrase=_LIMIT_NAME, feature=OUTPUT_LIMIT),
    _ErrorRule(FeatureRejected, _BAD_LIMIT, statuses=(413, 429), phrase=_ABOVE_RATE_LIMIT, feature=OUTPUT_LIMIT),
    _ErrorRule(JudgeFailed, _TOO_LONG, ai.ModelContextWindowExceededError, ("context_length_exceeded",), (413,)),
    _ErrorRule(
        JudgeFailed, _TOO_LONG, statuses=(*_INVALID_STATUSES, 500), phrase=_CONTEXT_SIZE
    ),  # llama.cpp can answer 500
    _ErrorRule(JudgeFailed, _TOO_LONG, statuses=(429,), phrase=_ABOVE_RATE_LIMIT),
    _ErrorRule(
        JudgeUnusable,
        _BAD_SETTING,
        (),
        ("unsupported_parameter", "unsupported_value"),
        _INVALID_STATUSES,
        _SETTING_PARAMS,
    ),
    _ErrorRule(SettingRejected, "{name} rejected the request", statuses=_INVALID_STATUSES, phrase=_SETTING_NAME),
    _ErrorRule(
        JudgeRejected, "{name} rejected the request", ai.ModelRequestRejectedError, statuses=(*_INVALID_STATUSES, 403)
    ),
    _ErrorRule(JudgeTimeout, "{name} timed out", ai.ModelTimeoutError, statuses=(408, 504)),
    _ErrorRule(JudgeRateLimited, "{name} is rate limited", ai.ModelRateLimitError, statuses=(429,)),
    _ErrorRule(JudgeRateLimited, "{name} is overloaded", ai.ModelOverloadedError, statuses=(529,)),
)
"""The first rule that applies decides. Any other error is retried."""


def classify_error(error: Exception, endpoint: Endpoint, features: Collection[str] = ()) -> SteadyscoreError:
    """`features` are the optional features that the request used."""
    if isinstance(error, ai.UserError | ImportError) and not isinstance(error, ai.ModelAPIError):
        if missing := _MISSING_VARIABLE.search(str(error)):
            return JudgeUnusable(f"{endpoint.name} needs {missing[1]} to be set.")
        return JudgeUnusable(f"{endpoint.name}: {_sanitize_message(str(error))}")
    if isinstance(error, ai.ModelConnectionError) and not isinstance(error, ai.ModelHTTPError):
        return _classify_connection_error(error, endpoint)
    fields = _extract_fields(error)
    rules = (rule for rule in _RULES if (not rule.feature or rule.feature in features) and rule.matches(error, fields))
    rule = next(rules, _ErrorRule(JudgeBusy, "{name} failed"))
    variable = KEY_VARIABLES_BY_SERVER.get(endpoint.provider)
    summary = rule.summary.format(
        name=endpoint.name, at=_format_location(endpoint), in_variable=f" in {variable}" if variable else ""
    )
    message = f"{summary}: {_format_detail(fields) or type(error).__name__}"
    if rule.feature:
        return FeatureRejected(message, rule.feature)
    if not issubclass(rule.error_type, JudgeBusy):
        return rule.error_type(message)
    if (getattr(error, "headers", None) or {}).get("x-should-retry") == "false":
        return JudgeFailed(message)
    return rule.error_type(message, getattr(error, "retry_after", None))


def _classify_connection_error(error: ai.ModelConnectionError, endpoint: Endpoint) -> SteadyscoreError:
    causes = list(iter_causes(error))
    reason = describe_connection_failure(error)
    detail = reason or _sanitize_message(str(causes[-1])) or type(causes[-1]).__name__
    if reason is None and error.phase == "read":  # the request arrived, so it may be billed
        return JudgeTimeout(f"the reply of {endpoint.name} was lost: {detail}")
    is_permanent = any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes)
    error_type = JudgeUnusable if is_permanent else JudgeBusy
    return error_type(f"{endpoint.name} cannot be reached{_format_location(endpoint)}: {detail}")


def _extract_fields(error: Exception) -> _ErrorFields:
    statuses = (getattr(each, name, None) for each in iter_causes(error) for name in ("status_code", "code"))
    status = next((each for each in statuses if isinstance(each, int) and 300 <= each < 600), None)
    body = _unwrap_body(getattr(error, "body", None))
    metadata = body["metadata"] if isinstance(body.get("metadata"), dict) else {}
    upstream = _unwrap_body(metadata.get("raw"))  # OpenRouter passes on the real error here
    messages = [str(each["message"]) for each in (upstream, body) if each.get("message")]
    details = (
        [each for each in body["details"] if isinstance(each, dict)] if isinstance(body.get("details"), list) else []
    )
    codes = [
        "moderation" if {"flagged_input", "reasons"} & metadata.keys() else None,
        *(detail.get("reason") for detail in details),
        *(each.get(name) for each in (upstream, body) for name in ("code", "status", "type")),
        getattr(error, "provider_error_code", None),
    ]
    message = messages[0] if messages else "" if status else str(getattr(error, "message", error))
    leading = _LEADING_FIELD.match(message)
    param = upstream.get("param") or body.get("param") or (leading[1] if leading else "")
    names = tuple(code for code in codes if isinstance(code, str) and code and not code.isdigit())
    return _ErrorFields(status, names, str(param).partition(".")[0], message)


def _unwrap_body(body: object) -> dict[str, Any]:
    """Return the innermost error object of `body`, with any plain text as its `message`."""
    if isinstance(body, str):
        with suppress(ValueError, RecursionError):
            body = json.loads(body)
    if isinstance(body, list) and body:
        body = body[0]
    if not isinstance(body, dict):
        return {"message": body} if body else {}
    nested = body.get("error") or body.get("Error") or body.get("errors") or body.get("detail")
    if nested and not (isinstance(nested, str) and "message" in body):
        return _unwrap_body(nested)
    return {str(name).lower(): value for name, value in body.items()}


def _format_location(endpoint: Endpoint) -> str:
    return f" at {endpoint.address}" if endpoint.url else ""


def _format_detail(fields: _ErrorFields) -> str:
    header = " ".join([f"HTTP {fields.status}", *fields.codes[:1]]) if fields.status else ""
    return _sanitize_message(", ".join(filter(None, [header, fields.message])))


def _sanitize_message(text: str) -> str:
    """Return `text` on one short line. Some providers echo the key, and messages end up in saved runs."""
    for variable, value in os.environ.items():
        if _SECRET_VARIABLE.search(variable) and len(secret := value.strip()) >= 8:
            text = text.replace(secret, f"${variable}")
    text = " ".join(text.split())
    return text if len(text) <= _MAX_DETAIL_LENGTH else text[:_MAX_DETAIL_LENGTH] + "…"
