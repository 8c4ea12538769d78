"""Convert pydantic's validation errors to messages that name the key and a remedy."""

from difflib import get_close_matches

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails


def describe_validation_error(
    validation_error: ValidationError, model: type[BaseModel]
) -> tuple[str, tuple[str | int, ...]]:
    """Return a message for the most informative error in `validation_error`, and that error's location."""
    errors = validation_error.errors()
    error = next((candidate for candidate in errors if candidate["type"] == "extra_forbidden"), errors[0])
    location = (*error["loc"], *getattr(error.get("ctx", {}).get("error"), "path", ()))
    return _format_error(error, model), location


def _format_error(error: ErrorDetails, model: type[BaseModel]) -> str:
    key = next((str(step) for step in reversed(error["loc"]) if isinstance(step, str)), "")
    match error["type"]:
        case "string_type" if error["input"] is None:
            return f"{key!r} is empty: fill it in, or remove it"
        case "extra_forbidden":
            schema = model.model_json_schema()
            known_keys = {
                name for part in (schema, *schema.get("$defs", {}).values()) for name in part.get("properties", ())
            }
            similar_keys = get_close_matches(key.lower(), known_keys - {key}, 1)
            if similar_keys:
                return f"unknown key {key!r}: did you mean {similar_keys[0]!r}?"
            return f"unknown key {key!r}: remove it, or put quotes round text that holds a colon"
        case "missing":
            return f"{key!r} is missing: add it"
        case "value_error":
            return str(error["ctx"]["error"])
        case "too_short":
            return f"{key!r} is empty: add at least one"
        case "too_long":
            return f"{key!r} has more than {error['ctx']['max_length']:,} entries, which is the limit"
        case "model_type" | "dict_type" | "model_attributes_type":
            return f"{key or 'the file'} should hold `key: value` lines"
        case "tuple_type" | "list_type":
            return f"{key} should be a list: write [a, b], or one `- item` a line"
    return f"{key}: {error['msg'].replace('Input should', 'should')}, not {str(error['input'])[:40]!r}"
