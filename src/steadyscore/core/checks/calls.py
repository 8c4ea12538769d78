"""The options of a check that are about tool calls, and the constraints that they give."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import partial
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BeforeValidator, Field, JsonValue, StringConstraints, model_validator

from steadyscore.core.base_model import StrictModel
from steadyscore.core.checks.messages import format_amount
from steadyscore.core.checks.patterns import IndeterminateCheckError
from steadyscore.core.messages import ToolCall
from steadyscore.core.turns import NumberedCall, format_value

MAX_PATTERNS = 1_000
_MAX_LISTED_CALLS = 3

ToolName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=256)]


class CallPattern(StrictModel):
    name: ToolName
    """A tool's name, or a glob such as `cancel_*`."""
    arguments: dict[str, JsonValue] = Field(default={})
    """The call must have these arguments with these values, and may have others."""

    def describe(self) -> str:
        arguments = " and ".join(f"{name} {format_value(value)}" for name, value in self.arguments.items())
        return f"{self.name} with {arguments}" if arguments else self.name

    def matches(self, call: ToolCall) -> bool:
        return fnmatchcase(call.name, self.name) and (not self.arguments or _contains(call.arguments, self.arguments))


def _parse_patterns(data: Any) -> Any:
    entries = data if isinstance(data, list | tuple) else [data]
    return [{"name": entry} if isinstance(entry, str) else entry for entry in entries]


def _parse_limits(data: Any) -> Any:
    return data if isinstance(data, dict) else {"*": data}


CallPatterns = Annotated[
    tuple[CallPattern, ...],
    Field(max_length=MAX_PATTERNS),
    BeforeValidator(_parse_patterns, json_schema_input_type=str | CallPattern | list[str | CallPattern]),
]
CallLimits = Annotated[
    dict[ToolName, Annotated[int, Field(ge=0, strict=True)]],
    BeforeValidator(_parse_limits, json_schema_input_type=int | dict[str, int]),
]


class CallOptions(StrictModel):
    calls: CallPatterns = ()
    """These tools were called, in this order. Other calls may come between."""
    before_each: CallPatterns = ()
    """`calls` must hold in the turns before every call of these tools. It holds if there is no such call."""
    same_arguments: tuple[ToolName, ...] = ()
    """With `before_each`, the earlier calls must have the later call's values for these arguments."""
    never_calls: CallPatterns = ()
    max_calls: CallLimits = Field(default={})
    """The maximum number of calls: of all tools, or by name or glob."""

    @model_validator(mode="after")
    def _validate_call_options(self) -> Self:
        if self.before_each and not self.calls:
            raise ValueError("`before_each` requires `calls`, which lists the tools that must be called first")
        if self.same_arguments and not self.before_each:
            raise ValueError("`same_arguments` requires `before_each`")
        return self


class CallOutcome(NamedTuple):
    problem: str = ""
    evidence: Sequence[NumberedCall] = ()
    """The calls that violate the constraint, or else those that satisfy it."""


class CallConstraint(NamedTuple):
    description: str
    evaluate: Callable[[Sequence[NumberedCall]], CallOutcome]


def build_call_constraints(options: CallOptions) -> Iterator[CallConstraint]:
    if options.calls:
        description = f"calls {_describe_sequence(options.calls)}"
        if options.before_each:
            description += f"{_describe_same_arguments(options)} before each {describe_patterns(options.before_each)}"
        yield CallConstraint(description, partial(_check_precedence if options.before_each else _check_order, options))
    if patterns := options.never_calls:
        yield CallConstraint(f"never calls {describe_patterns(patterns)}", partial(_check_absence, patterns))
    for name, max_count in options.max_calls.items():
        description = f"makes at most {_format_call_count(max_count, name)}"
        yield CallConstraint(description, partial(_check_count, name, max_count))


def describe_patterns(patterns: Sequence[CallPattern]) -> str:
    return " or ".join(pattern.describe() for pattern in patterns)


def select_calls(calls: Sequence[NumberedCall], patterns: Sequence[CallPattern]) -> list[NumberedCall]:
    """Return the calls that match any of `patterns`. Raise IndeterminateCheckError if that is unknown for one."""
    selected = []
    for each in calls:
        if any(pattern.matches(each.call) for pattern in patterns):
            selected.append(each)
        elif isinstance(each.call.arguments, str) and any(fnmatchcase(each.call.name, p.name) for p in patterns):
            raise IndeterminateCheckError(f"the arguments of {each.format_location()} are not a JSON object")
    return selected


def _check_order(options: CallOptions, calls: Sequence[NumberedCall]) -> CallOutcome:
    matched = _match_sequence(options.calls, calls)
    if len(matched) == len(options.calls):
        return CallOutcome(evidence=matched)
    missing = options.calls[len(matched)]
    position = f" after {matched[-1].format_location()}" if matched else ""
    near_misses = [each for each in calls if fnmatchcase(each.call.name, missing.name)]
    return CallOutcome(f"Does not call {missing.describe()}{position}.", near_misses)


def _check_precedence(options: CallOptions, calls: Sequence[NumberedCall]) -> CallOutcome:
    """Calls of one turn run in parallel, so none of them comes before another."""
    violations, evidence = [], []
    candidates = [each for each in calls if any(fnmatchcase(each.call.name, p.name) for p in options.calls)]
    for later in select_calls(calls, options.before_each):
        shared = _get_arguments(later, options.same_arguments)
        earlier = [
            each
            for each in candidates
            if each.turn < later.turn and (not shared or _contains(each.call.arguments, shared))
        ]
        if len(matched := _match_sequence(options.calls, earlier)) < len(options.calls):
            violations.append(later)
        evidence += [*matched, later]
    if not violations:
        return CallOutcome(evidence=evidence)
    expected = f"{_describe_sequence(options.calls)}{_describe_same_arguments(options)}"
    return CallOutcome(f"Calls {_format_locations(violations)} without first calling {expected}.", violations)


def _check_absence(patterns: Sequence[CallPattern], calls: Sequence[NumberedCall]) -> CallOutcome:
    found = select_calls(calls, patterns)
    return CallOutcome(f"Calls {_format_locations(found)}.", found) if found else CallOutcome()


def _check_count(name: str, max_count: int, calls: Sequence[NumberedCall]) -> CallOutcome:
    found = [each for each in calls if fnmatchcase(each.call.name, name)]
    if len(found) <= max_count:
        return CallOutcome()
    return CallOutcome(f"Makes {_format_call_count(len(found), name)}.", found[max_count:])


def _match_sequence(patterns: Sequence[CallPattern], calls: Sequence[NumberedCall]) -> list[NumberedCall]:
    """Return the earliest calls that match the longest prefix of `patterns` in order."""
    matched: list[NumberedCall] = []
    for each in calls:
        if len(matched) < len(patterns) and patterns[len(matched)].matches(each.call):
            matched.append(each)
    return matched


def _get_arguments(call: NumberedCall, names: Sequence[str]) -> dict[str, Any]:
    arguments = {} if isinstance(call.call.arguments, str) else call.call.arguments
    if missing := [name for name in names if name not in arguments]:
        raise IndeterminateCheckError(f"{call.format_location()} has no argument {missing[0]}")
    return {name: arguments[name] for name in names}


def _contains(actual: Any, expected: Any) -> bool:
    """Whether `actual` equals `expected`, except that an object at any depth may have more keys."""
    if isinstance(expected, Mapping):
        return isinstance(actual, Mapping) and all(
            key in actual and _contains(actual[key], value) for key, value in expected.items()
        )
    if isinstance(expected, list):
        has_same_length = isinstance(actual, list) and len(actual) == len(expected)
        return has_same_length and all(map(_contains, actual, expected, strict=True))
    return bool(actual == expected) and isinstance(actual, bool) == isinstance(expected, bool)


def _describe_sequence(patterns: Sequence[CallPattern]) -> str:
    return ", then ".join(pattern.describe() for pattern in patterns)


def _describe_same_arguments(options: CallOptions) -> str:
    return f" with the same {' and '.join(options.same_arguments)}" if options.same_arguments else ""


def _format_call_count(count: int, name: str) -> str:
    return format_amount(count, "tool calls") if name == "*" else f"{format_amount(count, 'calls')} of {name}"


def _format_locations(calls: Sequence[NumberedCall]) -> str:
    listed = ", ".join(each.format_location() for each in calls[:_MAX_LISTED_CALLS])
    return f"{listed} and {len(calls) - _MAX_LISTED_CALLS:,} more" if len(calls) > _MAX_LISTED_CALLS else listed
