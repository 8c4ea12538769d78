"""Client CPU, rerun time, wall time and prompt size, beside pydantic-evals and autorubric.

    python benchmarks/speed.py --simulator PATH/sim_judge.py [--peers DIRECTORY]

Every tool runs as a whole process, on the same 16 criteria and documents, against one simulated judge on loopback.
Peers are installed from PyPI with uv, each into its own environment. Prints a Markdown table.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from simulator import add_option, served

PEERS = {
    "pydantic-evals": ["pydantic-evals==2.85.0", "pydantic-ai-slim[openai]==2.85.0"],
    "autorubric": ["autorubric==1.6.1"],
}
NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "PYDANTIC_AI_NO_BANNER": "1",
    "PYDANTIC_AI_NO_VERSION_CHECK": "1",
    "LITELLM_TELEMETRY": "False",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
}
IN_FLIGHT = 32
LATENCY = 0.2


@dataclass
class Run:
    cpu: float
    wall: float
    after_start_up: float
    """From the first request's arrival to the end of the process."""
    prompt: int
    """Characters of the first request's messages."""
    schema: int


def make_server(simulator):
    """The simulator answers steadyscore's schema; this adds the shapes that the peers ask for."""

    class Server(simulator.SimJudge):
        first, count = None, 0

        def respond(self, request):
            with self.lock:
                self.first = self.first or (time.perf_counter() - self.latency, request)
                self.count += 1
            if "tools" in request:
                tool = request["tools"][0]["function"]
                arguments = json.dumps(dict.fromkeys(tool["parameters"]["properties"], True))
                call = {"id": "1", "type": "function", "function": {"name": tool["name"], "arguments": arguments}}
                return 200, self.completion(request, None, "tool_calls", tool_calls=[call])
            if "judgments" in request["response_format"]["json_schema"]["schema"]["properties"]:
                met = {"criterion_status": "MET", "selected_option": None, "explanation": simulator.EXPLANATION}
                judgments = [{"criterion_id": f"c{n}"} | met for n in range(len(self.world.ids))]
                return 200, self.completion(request, json.dumps({"judgments": judgments}))
            return super().respond(request)

    return Server(simulator.World())


def install(peer, folder, requirements):
    environment = folder / peer
    if not environment.exists():
        subprocess.run(["uv", "venv", "-q", "-p", sys.executable, environment], check=True)
    subprocess.run(["uv", "pip", "install", "-q", "-p", environment, *requirements], check=True)
    return [
        environment / "bin/python",
        Path(__file__).absolute().parent / "peers" / f"with_{peer.replace('-', '_')}.py",
    ]


class Bench:
    def __init__(self, server, peers, scratch):
        self.server, self.scratch = server, scratch
        self.peers = {peer: install(peer, peers, PEERS[peer]) for peer in PEERS}
        self.cache = None

    def run(self, tool, documents, *, latency=0.0, cached=False):
        work = self.scratch / str(documents)
        if not work.exists():
            self.server.world.write(work, documents)
        files = [work / "rubric.yaml", work / "documents.jsonl"]
        if tool in self.peers:
            command = [*self.peers[tool], *files, self.server.url, str(IN_FLIGHT)]
        else:
            judge = ["--judge", "openai-compatible:sim", "--base-url", self.server.url]
            options = ["--json", "--confirm", "off", "--concurrency", str(IN_FLIGHT)]
            command = [Path(sys.executable).with_name("steadyscore"), "score", *files, *judge, *options]
            self.cache = self.cache if cached else tempfile.mkdtemp(dir=self.scratch)
        environment = os.environ | NO_TELEMETRY | {"STEADYSCORE_CACHE_DIR": self.cache or ""}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)

        self.server.first, self.server.count, self.server.latency = None, 0, latency
        cpu, started = children_cpu(), time.perf_counter()
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        cpu, ended = children_cpu() - cpu, time.perf_counter()

        lines = [line for line in done.stdout.splitlines() if line.startswith("{")]
        expected = 0 if cached else documents
        if len(lines) != documents or self.server.count != expected or '"undecided"' in done.stdout:
            sys.exit(f"{tool} gave {len(lines)} results from {self.server.count} requests:\n{done.stderr[-2000:]}")
        arrived, request = self.server.first or (ended, {"messages": []})
        prompt = sum(len(message["content"]) for message in request["messages"])
        schema = json.dumps(request.get("response_format") or request.get("tools"), separators=(",", ":"))
        return Run(cpu, ended - started, ended - arrived, prompt, len(schema))


def children_cpu():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def measure(bench, documents, rounds):
    """Rows of what, steadyscore's figure, the other figure, whose it is, and the unit."""
    us, peer = "steadyscore", "pydantic-evals"
    first = {tool: bench.run(tool, 1) for tool in (us, *PEERS)}  # this also compiles each tool's bytecode
    one, each, reruns = {us: [], peer: []}, {us: [], peer: []}, []
    for _ in range(rounds):  # the tools take turns, so that a change in the machine's load falls on both
        for tool in (peer, us):
            many = bench.run(tool, documents)
            one[tool].append(bench.run(tool, 1))
            each[tool].append(1000 * (many.cpu - one[tool][-1].cpu) / (documents - 1))
        reruns.append(bench.run(us, 1, cached=True).wall)
    alone = {tool: median(run.wall for run in runs) for tool, runs in one.items()}
    slow = {tool: bench.run(tool, documents, latency=LATENCY).after_start_up for tool in (us, peer)}
    batch = f"{documents:,} documents, {LATENCY * 1000:.0f} ms latency, {IN_FLIGHT} in flight, after start-up"
    ours, theirs = first[us], first["autorubric"]
    return [
        ("Client CPU a document", median(each[us]), median(each[peer]), peer, "{:.1f} ms"),
        ("One document, whole process", alone[us], alone[peer], peer, "{:.2f} s"),
        ("The same again, from the cache", median(reruns), alone[peer], f"{peer}, no cache", "{:.2f} s"),
        (batch, slow[us], documents * LATENCY / IN_FLIGHT, "the floor", "{:.2f} s"),
        ("The same", slow[us], slow[peer], peer, "{:.2f} s"),
        ("Prompt characters a document", ours.prompt, theirs.prompt, "autorubric", "{:,}"),
        ("The same, with the schema", ours.prompt + ours.schema, theirs.prompt + theirs.schema, "autorubric", "{:,}"),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add_option(parser)
    parser.add_argument("--peers", type=Path, help="where to keep the peers' environments between runs")
    parser.add_argument("--documents", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=3, help="the first three rows are medians of this many runs")
    options = parser.parse_args()
    with served(make_server(options.simulator)) as server, tempfile.TemporaryDirectory() as scratch:
        bench = Bench(server, (options.peers or Path(scratch)).absolute(), Path(scratch))
        rows = measure(bench, options.documents, options.rounds)
    print("| What | steadyscore | Beside | Ratio |\n|---|---|---|---|")
    for what, ours, theirs, whose, unit in rows:
        ratio = f"{theirs / ours:.2f}× less" if ours < theirs else f"{ours / theirs:.2f}× as much"
        print(f"| {what} | {unit.format(ours)} | {unit.format(theirs)} ({whose}) | {ratio} |")


if __name__ == "__main__":
    main()
