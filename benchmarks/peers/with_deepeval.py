"""Judge conversations with deepeval's ConversationalGEval: RUBRIC CONVERSATIONS URL IN_FLIGHT [OPTION].

By default all criteria are the steps of one metric, which takes one request and gives one score. --each-criterion makes
a metric for each. --shared-client reuses one HTTP client instead of one for each request. Prints a line a conversation.
"""

import asyncio
import json
import sys
from pathlib import Path

import openai
from deepeval.metrics import ConversationalGEval
from deepeval.models import OpenAIModel
from deepeval.test_case import ConversationalTestCase, MultiTurnParams, ToolCall, Turn

rubric, conversations, url, in_flight, *flags = sys.argv[1:]
steps = json.loads(Path(rubric).read_text())["criteria"]
client_options = {"async_http_client": openai.DefaultAsyncHttpxClient()} if "--shared-client" in flags else {}
step_groups = [[step] for step in steps] if "--each-criterion" in flags else [steps]
model = OpenAIModel("gpt-4.1", api_key="unused", base_url=url, **client_options)


def build_test_case(messages):
    """deepeval has no system or tool turn, so the first is the context, and a result is the output of its call."""
    context, turns, calls = [], [], {}
    for message in messages:
        if message["role"] == "system":
            context.append(message["content"])
        elif message["role"] == "tool":
            calls[message["tool_call_id"]].output = message["content"]
        else:
            new_calls = {
                call["id"]: ToolCall(
                    name=call["function"]["name"], input_parameters=json.loads(call["function"]["arguments"])
                )
                for call in message.get("tool_calls") or ()
            }
            calls |= new_calls
            turns.append(
                Turn(
                    role=message["role"],
                    content=message["content"] or "",
                    tools_called=list(new_calls.values()) or None,
                )
            )
    return ConversationalTestCase(turns=turns, context=context)


async def score_row(row, semaphore):
    async with semaphore:
        parameters = [MultiTurnParams.CONTENT, MultiTurnParams.TOOLS_CALLED, MultiTurnParams.CONTEXT]
        metrics = [
            ConversationalGEval("conduct", parameters, evaluation_steps=group, model=model) for group in step_groups
        ]
        test_case = build_test_case(row["messages"])
        scores = [await metric.a_measure(test_case, _show_indicator=False) for metric in metrics]
    print(json.dumps({"id": row["id"], "scores": scores}))


async def main():
    semaphore = asyncio.Semaphore(int(in_flight))
    rows = map(json.loads, Path(conversations).read_text().splitlines())
    await asyncio.gather(*(score_row(row, semaphore) for row in rows))


asyncio.run(main())
