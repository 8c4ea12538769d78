"""The simulated judge that several benchmarks use: its loader, and the same judge without HTTP.

The simulator is a script with a `World` (true labels and noise) and a `SimJudge` (a Chat Completions server over it).
"""

import argparse
import importlib.util
import json
import random
import re
import sys
import threading
from collections import Counter
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from steadyscore import Document, Reply, Rubric, Usage, Verdict
from steadyscore.judges.chat import prompt

OUTPUT_TOKEN_PRICE = 5
_CHARACTERS_A_TOKEN = 4
_MARKER = re.compile(r"CASE-(\d+)")


def add_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--simulator", type=load, required=True, metavar="PATH", help="the path of sim_judge.py")


def load(path):
    """The simulator as a module."""
    if not Path(path).is_file():
        raise argparse.ArgumentTypeError(f"{path}: no such file")
    spec = importlib.util.spec_from_file_location("sim_judge", path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    exec(spec.loader.source_to_code(Path(path).read_bytes(), path), vars(module))  # leaves no bytecode beside it
    return module


def rubric(world) -> Rubric:
    return Rubric.model_validate(world.rubric())


def document(world, number: int) -> Document:
    return Document(str(number), world.document(number))


def cost(usage: Usage) -> int:
    """The simulator's unit of cost."""
    return usage.input_tokens + OUTPUT_TOKEN_PRICE * usage.output_tokens


@contextmanager
def served(server):
    """Run a `SimJudge` on a thread."""
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()


class SimulatedJudge:
    """Gives the labels and token counts that a chat judge would get from the simulator's server, far more quickly.

    With another `stream` it is the same judge on another day: the same faults, and other draws. Override `labels` to
    change its verdicts.
    """

    samples = True
    name = "simulated"

    def __init__(self, simulator, world, stream: str = "") -> None:
        self.simulator, self.world, self.stream = simulator, world, stream
        self.identity = f"simulated {world!r} {stream}"
        self.asked: Counter[int] = Counter()
        self._faults = lru_cache(maxsize=256)(world.case)

    def labels(self, number: int, ids: list[str]) -> dict[str, str]:
        self.asked[number] += 1
        rng = random.Random(f"{self.world.seed}{self.stream}:{number}:{self.asked[number]}")
        drawn = {name: slip if rng.random() < p else true for name, (true, slip, p) in self._faults(number).items()}
        return {name: self.simulator.LABELS[drawn[name]] for name in ids}

    async def judge(self, request) -> Reply:
        text = prompt.format_user_message(request)
        marker = _MARKER.search(text)
        labels = self.labels(int(marker[1]) if marker else 0, [question.id for question in request.criteria])
        why = self.simulator.EXPLANATION
        messages = [
            {"role": "system", "content": prompt.format_instructions(request)},
            {"role": "user", "content": text},
        ]
        schema = {"name": "reply", "schema": prompt.build_reply_schema(request), "strict": True}
        sent = [messages, {"type": "json_schema", "json_schema": schema}]
        written = {name: {"evidence": [1], "explanation": why, "label": label} for name, label in labels.items()}
        tokens = (len(json.dumps(part)) // _CHARACTERS_A_TOKEN for part in (sent, written))
        return Reply({name: Verdict(label, (1,), why) for name, label in labels.items()}, Usage(1, *tokens, None))
