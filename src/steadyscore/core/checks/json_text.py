"""JSON syntax checks, and JSON Schema validation with a timeout and without network access."""

import json
import math
import re
import time
from collections.abc import Iterator
from itertools import islice
from typing import Any

from steadyscore.core.base_model import to_fraction
from steadyscore.core.checks.messages import format_list, quote_text
from steadyscore.core.checks.patterns import IndeterminateCheckError, compile_pattern, search_pattern
from steadyscore.core.checks.schema_vocabulary import get_format_checker, validate_vocabulary

SCHEMA_TIMEOUT_SECONDS = 5.0
_MAX_REPORTED_ERRORS = 3
_CODE_FENCE = re.compile(r"(`{3,}+)[ \t]*+(?:json[c5]?)?(.*?)\1", re.DOTALL | re.IGNORECASE)
_REFERENCE_KEYWORDS = ("$ref", "$dynamicRef", "$recursiveRef")


def find_json_problems(text: str, allow_fence: bool, schema: CompiledSchema | None) -> Iterator[str]:
    if fenced := _CODE_FENCE.fullmatch(text):
        if not allow_fence:
            yield "The JSON is inside a code fence."
        text = fenced[2].strip()
    try:
        data = json.loads(text, parse_constant=_reject_constant, object_pairs_hook=_reject_duplicate_keys)
    except json.JSONDecodeError as error:
        rest = text[error.pos :]
        location = f"line {error.lineno}, column {error.colno}, at {quote_text(rest[:200], 30) if rest else 'the end'}"
        yield f"Not valid JSON: {error.msg.removesuffix(' at').lower()} ({location})."
    except ValueError as error:
        yield f"Not valid JSON: {error}."
    except RecursionError:
        raise IndeterminateCheckError("the JSON is nested too deeply to read") from None
    else:
        yield from schema.find_problems(data) if schema else ()


def _reject_constant(name: str) -> None:
    raise ValueError(f"{name} is not a JSON value")


def _reject_duplicate_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in pairs:
        if key in data:
            raise ValueError(f"the key {quote_text(key)} appears twice")
        data[key] = value
    return data


class CompiledSchema:
    """The constructor raises ValueError unless `schema` is valid, self-contained and fully enforceable."""

    _draft: Any

    def __init__(self, schema: dict[str, Any]) -> None:
        from jsonschema import Draft202012Validator, SchemaError
        from jsonschema.validators import validator_for
        from referencing import Registry
        from referencing.jsonschema import specification_with

        try:
            self._schema = json.loads(json.dumps(schema))
            dialect = schema.get("$schema")
            self._draft = validator_for(schema if isinstance(dialect, str) else {}, default=Draft202012Validator)
            self._draft.check_schema(self._schema, format_checker=None)
            root = specification_with(self._draft.META_SCHEMA["$schema"]).create_resource(self._schema)
            keywords = self._validate_subschemas(root, Registry().resolver_with_root(root))
        except SchemaError as error:
            raise ValueError(f"not a valid JSON Schema at {error.json_path}: {error.message[:200]}") from None
        except (RecursionError, TypeError) as error:
            raise ValueError(f"not a valid JSON Schema: {error}") from None
        if {"patternProperties", "unevaluatedProperties"} <= keywords:
            raise ValueError("patternProperties cannot be bounded with unevaluatedProperties: use additionalProperties")
        if not keywords & self._draft.VALIDATORS.keys():
            raise ValueError("this JSON Schema allows anything: give it `type`, `properties` or `required`")

    @property
    def required_keys(self) -> list[str]:
        required = self._schema.get("required")
        return required if isinstance(required, list) else []

    def _validate_subschemas(self, root: Any, resolver: Any) -> set[str]:
        """Compile every pattern and resolve every reference. Return the keywords in use."""
        from referencing.exceptions import Unresolvable
        from referencing.jsonschema import specification_with

        specification = specification_with(self._draft.META_SCHEMA["$schema"])
        keywords: set[str] = set()
        seen: set[int] = set()
        pending = [(root.contents, resolver)]
        while pending:
            subschema, resolver = pending.pop()
            if not isinstance(subschema, dict) or id(subschema) in seen:
                continue
            seen.add(id(subschema))
            subschema.pop("$schema", None)  # it would select a validator without `_KEYWORD_OVERRIDES`
            validate_vocabulary(subschema, self._draft)
            keywords.update(subschema)
            for pattern in [
                *subschema.get("patternProperties", ()),
                *([subschema["pattern"]] if "pattern" in subschema else []),
            ]:
                compile_pattern(pattern)
            for reference in (subschema[name] for name in _REFERENCE_KEYWORDS if name in subschema):
                try:
                    target = resolver.lookup(reference)
                except Unresolvable:
                    raise ValueError(
                        f"the $ref {quote_text(reference)} is not in this schema, "
                        "and nothing is fetched: put it in $defs"
                    ) from None
                self._draft.check_schema(target.contents, format_checker=None)
                pending.append((target.contents, target.resolver))
            for child in specification.subresources_of(subschema):
                if isinstance(child, dict):
                    pending.append((child, resolver.in_subresource(specification.create_resource(child))))
        return keywords

    def find_problems(self, data: Any) -> list[str]:
        from jsonschema.validators import extend
        from referencing import Registry

        deadline = time.thread_time() + SCHEMA_TIMEOUT_SECONDS

        def add_timeout(keyword: Any) -> Any:
            def validate(*arguments: Any) -> Any:
                if time.thread_time() > deadline:
                    raise IndeterminateCheckError(
                        f"the JSON Schema was still being applied after {SCHEMA_TIMEOUT_SECONDS:g} s"
                    )
                return keyword(*arguments)

            return validate

        keywords = {**self._draft.VALIDATORS, **_KEYWORD_OVERRIDES}
        validator_class = extend(self._draft, {name: add_timeout(validate) for name, validate in keywords.items()})  # type: ignore[no-untyped-call]
        try:
            errors = validator_class(
                self._schema, registry=Registry(), format_checker=get_format_checker()
            ).iter_errors(data)
            return [
                f"At {error.json_path}: {_truncate_middle(error.message)}."
                for error in islice(errors, _MAX_REPORTED_ERRORS)
            ]
        except RecursionError:
            raise IndeterminateCheckError(
                "the JSON Schema refers to itself without end, or the JSON is nested too deeply"
            ) from None


def _truncate_middle(message: str) -> str:
    """A jsonschema message starts with the whole value and ends with the violation, so keep both ends."""
    return message if len(message) < 160 else f"{message[:60]} ... {message[-90:]}"


def _validate_pattern(validator: Any, pattern: str, value: Any, _: Any) -> Iterator[Any]:
    from jsonschema import ValidationError

    if isinstance(value, str) and not search_pattern(pattern, value):
        yield ValidationError(f"{value!r} does not match {pattern!r}")


def _validate_pattern_properties(validator: Any, patterns: dict[str, Any], value: Any, _: Any) -> Iterator[Any]:
    for key in value if isinstance(value, dict) else ():
        for pattern, schema in patterns.items():
            if search_pattern(pattern, key):
                yield from validator.descend(value[key], schema, path=key)


def _validate_additional_properties(
    validator: Any, additional_schema: Any, value: Any, schema: dict[str, Any]
) -> Iterator[Any]:
    from jsonschema import ValidationError

    keys = [key for key in value if key not in schema.get("properties", ())] if isinstance(value, dict) else []
    keys = [
        key for key in keys if not any(search_pattern(pattern, key) for pattern in schema.get("patternProperties", ()))
    ]
    if keys and additional_schema is False:
        yield ValidationError(f"{format_list(keys)} should not be there")
    else:
        for key in keys:
            yield from validator.descend(value[key], additional_schema, path=key)


def _validate_multiple_of(validator: Any, divisor: float, value: Any, _: Any) -> Iterator[Any]:
    """In binary floating point, 19.99 is no multiple of 0.01."""
    from jsonschema import ValidationError

    if validator.is_type(value, "number") and (abs(value) == math.inf or to_fraction(value) % to_fraction(divisor)):
        yield ValidationError(f"{value!r} is not a multiple of {divisor}")


_KEYWORD_OVERRIDES = {
    "multipleOf": _validate_multiple_of,
    "pattern": _validate_pattern,
    "patternProperties": _validate_pattern_properties,
    "additionalProperties": _validate_additional_properties,
}
