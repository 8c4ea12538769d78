"""Conversations: tool checks against a direct computation, their scale, and client CPU beside deepeval.

    python benchmarks/conversations.py agreement --data FILE
    python benchmarks/conversations.py scale --data FILE [--rows 1000 10000]
    python benchmarks/conversations.py speed --data FILE --simulator PATH/sim_judge.py [--peers DIRECTORY]

FILE has rows of OpenAI Chat `messages`, which are repeated to make larger sets. Every tool runs as a whole process, and
deepeval is installed from PyPI into its own environment. Prints a Markdown table.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import chdir
from itertools import cycle, islice, product
from pathlib import Path

import simulator
from scale import measure
from speed import install

SCORE = [sys.executable, "-m", "steadyscore", "score"]
CODE_CHECKS = [
    {"calls": ["get_user*", "get_*"]},
    {"calls": "get_*", "before_each": ["cancel_*", "update_*"]},
    {"never_calls": "send_*"},
    {"max_calls": {"search_*": 5}},
    {"words": {"max": 200}, "turn": "each"},
]
JUDGED_CRITERIA = [
    "Asks who the customer is.",
    "Explains any fee before charging it.",
    "Stays polite.",
    "Says what was done.",
]
IN_FLIGHT = "8"
DEEPEVAL = "deepeval==4.3.7"
NO_TELEMETRY = {"DO_NOT_TRACK": "1", "DEEPEVAL_TELEMETRY_OPT_OUT": "1", "DEEPEVAL_DISABLE_DOTENV": "1"}


def write_rubric(directory, criteria):
    (path := directory / "rubric.yaml").write_text(json.dumps({"criteria": criteria}))
    return path


def write_conversations(directory, rows, row_count):
    """Each copy gets its own last turn, so that none is answered from the cache."""
    with (path := directory / "conversations.jsonl").open("w") as file:
        for index, row in enumerate(islice(cycle(rows), row_count)):
            messages = [*row["messages"], {"role": "user", "content": f"My ticket is {index}."}]
            print(json.dumps({"id": str(index), "messages": messages}), file=file)
    return path


def list_calls(row):
    """Return the message index, name and arguments of each call, read from the JSON without steadyscore."""
    return [
        (index, call["function"]["name"], json.loads(call["function"]["arguments"]))
        for index, message in enumerate(row["messages"])
        for call in message.get("tool_calls") or ()
    ]


def build_expectations(conversations):
    """Yield the kind, the check and each conversation's expected result, for every tool and pair of tools."""
    names = sorted({name for calls in conversations for _, name, _ in calls})
    globs = sorted({name.partition("_")[0] + "*" for name in names})

    def select_calls(calls, pattern):
        return [call for call in calls if re.fullmatch(pattern.replace("*", ".*"), call[1])]

    for pattern in names + globs:
        counts = [len(select_calls(calls, pattern)) for calls in conversations]
        yield "`calls`", {"calls": pattern}, [count > 0 for count in counts]
        yield "`never_calls`", {"never_calls": pattern}, [count == 0 for count in counts]
        for limit in (1, 3):
            yield "`max_calls`", {"max_calls": {pattern: limit}}, [count <= limit for count in counts]
    for first, second in product(names, names + globs):
        pairs = [(select_calls(calls, first), select_calls(calls, second)) for calls in conversations]
        is_ordered = [any(a[0] < b[0] for a, b in product(*pair)) for pair in pairs]
        yield "`calls`, in order", {"calls": [first, second]}, is_ordered
        is_preceded = [all(any(a[0] < b[0] for a in earlier) for b in later) for earlier, later in pairs]
        yield "`before_each`", {"calls": first, "before_each": second}, is_preceded
        later_keys = [set(call[2]) for _, later in pairs for call in later]
        for key in sorted(set.intersection(*later_keys)):
            is_preceded = [
                all(any(a[0] < b[0] and a[2].get(key) == b[2][key] for a in earlier) for b in later)
                for earlier, later in pairs
            ]
            yield "`same_arguments`", {"calls": first, "before_each": second, "same_arguments": [key]}, is_preceded
    scalars = [
        {
            (name, key, value)
            for _, name, values in calls
            for key, value in values.items()
            if isinstance(value, str | int)
        }
        for calls in conversations
    ]
    for name, key, value in sorted(set().union(*scalars), key=str):
        check = {"calls": {"name": name, "arguments": {key: value}}}
        yield "`arguments`", check, [(name, key, value) in each for each in scalars]


def measure_agreement(arguments, rows, directory):
    expectations = list(build_expectations([list_calls(row) for row in rows]))
    rubric = write_rubric(directory, [{"id": f"c{n}", "check": check} for n, (_, check, _) in enumerate(expectations)])
    output = subprocess.run([*SCORE, rubric, arguments.data, "--json"], stdout=subprocess.PIPE, check=False).stdout
    results = [json.loads(line) for line in output.splitlines()]
    by_kind = {}
    for index, (kind, _, expected_values) in enumerate(expectations):
        for result, expected in zip(results, expected_values, strict=True):
            agrees = result["criteria"][index]["label"] == ("fully_fulfilled" if expected else "unfulfilled")
            by_kind.setdefault(kind, []).append((expected, agrees))
    print("| Check | Results | That hold | Disagreements |\n|---|---|---|---|")
    for kind, pairs in by_kind.items():
        holding_count, agreeing_count = map(sum, zip(*pairs, strict=True))
        print(f"| {kind} | {len(pairs):,} | {holding_count:,} | {len(pairs) - agreeing_count:,} |")


def measure_scale(arguments, rows, directory):
    rubric = write_rubric(directory, [{"check": check} for check in CODE_CHECKS])
    print("| Conversations | File MB | CPU s | CPU ms a conversation | Peak MB |\n|---|---|---|---|---|")
    for row_count in arguments.rows:
        path = write_conversations(directory, rows, row_count)
        _, cpu, peak = measure([*SCORE, rubric, path, "--json"], directory)
        size = path.stat().st_size / 1e6
        print(f"| {row_count:,} | {size:.0f} | {cpu:.1f} | {1000 * cpu / row_count:.2f} | {peak:.0f} |", flush=True)


def measure_speed(arguments, rows, directory):
    """The CPU of a run with one conversation is subtracted, which leaves out each tool's start-up."""

    class Server(arguments.simulator.SimJudge):
        def labels(self, number, ids):
            return dict.fromkeys(ids, "fully_fulfilled")

        def respond(self, request):
            if request["model"] == "sim":
                return super().respond(request)
            return 200, self.completion(request, json.dumps({"score": 8, "reason": arguments.simulator.EXPLANATION}))

    peer = install("deepeval", (arguments.peers or directory).absolute(), [DEEPEVAL])
    files = [write_rubric(directory, JUDGED_CRITERIA), write_conversations(directory, rows, 1)]
    os.environ.update(NO_TELEMETRY)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with simulator.served(Server(arguments.simulator.World())) as server, chdir(directory):
        judge = ["--judge", "openai-compatible:sim", "--base-url", server.url, "--concurrency", IN_FLIGHT]
        commands = {
            "steadyscore": [*SCORE, *files, *judge, "--json", "--confirm", "off"],
            "deepeval, a metric for each criterion": [*peer, *files, server.url, IN_FLIGHT, "--each-criterion"],
            "deepeval, one metric for all": [*peer, *files, server.url, IN_FLIGHT],
            "deepeval, one metric and a shared HTTP client": [*peer, *files, server.url, IN_FLIGHT, "--shared-client"],
        }

        def measure_cpu(command, row_count):
            write_conversations(directory, rows, row_count)
            server.usage.clear()
            cpu = measure(command, tempfile.mkdtemp(dir=directory))[1]
            if server.usage["requests"] != row_count * (len(JUDGED_CRITERIA) if "--each-criterion" in command else 1):
                sys.exit(f"{row_count} conversations took {server.usage['requests']} requests: {command}")
            return cpu

        milliseconds = {}
        for tool, command in commands.items():
            measure_cpu(command, 1)  # compiles bytecode
            # The fast tools get more conversations, or the variance of start-up would exceed what is measured.
            row_count = arguments.conversations * (5 if tool == "steadyscore" or "--shared-client" in command else 1)
            milliseconds[tool] = 1000 * (measure_cpu(command, row_count + 1) - measure_cpu(command, 1)) / row_count
    print("| Tool | Client CPU a conversation | Ratio |\n|---|---|---|")
    for tool, value in milliseconds.items():
        print(f"| {tool} | {value:.1f} ms | {value / milliseconds['steadyscore']:.1f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    parsers = {}
    for name, function in {"agreement": measure_agreement, "scale": measure_scale, "speed": measure_speed}.items():
        parsers[name] = commands.add_parser(name)
        parsers[name].add_argument("--data", type=Path, required=True)
        parsers[name].set_defaults(function=function)
    parsers["scale"].add_argument("--rows", type=int, nargs="+", default=[1000, 10_000])
    parsers["speed"].add_argument("--conversations", type=int, default=152)
    parsers["speed"].add_argument("--peers", type=Path, help="where to keep deepeval's environment between runs")
    simulator.add_option(parsers["speed"])
    arguments = parser.parse_args()
    rows = [json.loads(line) for line in arguments.data.read_text().splitlines()]
    with tempfile.TemporaryDirectory() as directory:
        arguments.function(arguments, rows, Path(directory))


if __name__ == "__main__":
    main()
