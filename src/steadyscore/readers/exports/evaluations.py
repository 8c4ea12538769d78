"""The values in promptfoo's, Inspect's and deepeval's rows that no path leads to."""

import hashlib
import json
import re
from typing import Any

from steadyscore.readers.cell_values import parse_list, parse_structure
from steadyscore.readers.cells import format_cell
from steadyscore.readers.conversations import build_call_messages
from steadyscore.readers.row_lists import LocatedObjects
from steadyscore.readers.value_paths import find_value, get_path

_PROMPTFOO_ERROR = 2
"""The `failureReason` of a call that failed. `error` alone may be the reason for a failed assertion."""
_INCOMPLETE_LOG = "The status of the Inspect log is {!r}, so samples may be missing from it."
_MARKDOWN_TABLE_RULE = re.compile(r"\| *:?---")


def prepare_promptfoo(rows: LocatedObjects) -> LocatedObjects:
    for location, row in rows:
        case, prompt_index = _name_promptfoo_case(row), row.get("promptIdx")
        has_failed = row.get("failureReason") == _PROMPTFOO_ERROR or find_value(row, "response.output") is None
        derived = {
            "case": case,
            "id": f"{case}:{prompt_index + 1}" if isinstance(prompt_index, int) else case,
            "error": row.get("error") if has_failed else None,
        }
        yield location, row | {"derived": derived}


def _name_promptfoo_case(row: dict[str, Any]) -> str:
    """A row's `id` is random, and `testIdx` differs between repeats. Only a test's variables identify it."""
    description = format_cell(find_value(row, "testCase.description", "description")) or "test"
    variables = find_value(row, "testCase.vars", "vars")
    if not isinstance(variables, dict):
        return description if description != "test" else f"test-{row.get('testIdx', 0)}"
    stable = {name: value for name, value in variables.items() if not name.startswith("_") and name != "sessionId"}
    return f"{description}-{hashlib.sha256(json.dumps(stable, sort_keys=True, default=str).encode()).hexdigest()[:8]}"


def prepare_inspect(rows: LocatedObjects) -> LocatedObjects:
    for location, row in rows:
        sample_id, epoch, target = format_cell(row.get("id")), format_cell(row.get("epoch")), row.get("target")
        status = format_cell(row.get("log_status"))[:40]
        is_generated = any(
            get_path(message, "role") == "assistant" and get_path(message, "source") != "input"
            for message in _get_list(row, "messages")
        )
        derived = {
            "id": sample_id if epoch == "1" else f"{sample_id}#{epoch}",
            "messages": row["messages"] if is_generated else None,
            "note": _INCOMPLETE_LOG.format(status) if status not in ("", "success") else None,
            "reference": " or ".join(map(format_cell, target)) if isinstance(target, list) else target,
        }
        yield location, row | {"derived": derived}


def prepare_deepeval(rows: LocatedObjects) -> LocatedObjects:
    for location, row in rows:
        turns, messages = _get_list(row, "turns"), []
        for turn in turns:
            messages += [*build_call_messages(_get_list(turn, "toolsCalled")), turn]
        context = find_value(row, "retrievalContext", "turns.retrievalContext", "context")
        if isinstance(context, list) and turns:
            context = list(filter(None, context)) or find_value(row, "context")
        elif isinstance(context, str) and parse_list(context, location) is None:
            context = context if _MARKDOWN_TABLE_RULE.search(context) else context.split("|")
        derived = {"messages": messages, "context": context, "calls": _get_list(row, "toolsCalled")}
        yield location, row | {"derived": derived}


def _get_list(value: Any, path: str) -> list[Any]:
    found = get_path(value, path)
    found = parse_structure(found) if isinstance(found, str) else found
    return found if isinstance(found, list) else []
