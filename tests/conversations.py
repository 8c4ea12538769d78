"""Conversations in OpenAI's Chat format."""

import json


def build_message(role, text):
    return {"role": role, "content": text}


def build_call(name, text=None, /, **arguments):
    call = {"id": f"call-{name}", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return {"role": "assistant", "content": text, "tool_calls": [call]}


def build_result(name, text):
    return {"role": "tool", "tool_call_id": f"call-{name}", "content": text}


CANCELLATION = [
    build_message("system", "Confirm before you cancel."),
    build_message("user", "Sorry, I must cancel A1. The mug is broken."),
    build_call("get_order", order_id="A1"),
    build_result("get_order", '{"order_id": "A1", "total": 12}'),
    build_message("assistant", "The total is $12. Shall I cancel it?"),
    build_message("user", "Yes."),
    build_call("cancel_order", order_id="A1"),
    build_result("cancel_order", "Cancelled."),
    build_message("assistant", "It is cancelled."),
]
