"""Time and memory of `steadyscore score` as a dataset grows, against the simulated judge over HTTP.

With --confirmation, it measures instead what confirming adds to a run, beside what --dry-run allows for it.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import simulator

from steadyscore.api.datasets import score_many
from steadyscore.core.verdict import Usage
from steadyscore.engine.estimate import estimate_confirmation


def measure(command: list[str], cache: Path) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak megabytes of one command."""
    started = time.perf_counter()
    environment = os.environ | {"STEADYSCORE_CACHE_DIR": str(cache)}
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"steadyscore ended with status {process.returncode}")
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - started, used.ru_utime + used.ru_stime, peak / 1e6


def scale(args: argparse.Namespace, url: str) -> None:
    world = args.simulator.World()
    print("| Rows | Run | Wall s | CPU s | CPU ms a row | Peak MB | Cache MB | Saved run MB |\n" + "|---" * 8 + "|")
    for rows in args.rows:
        with tempfile.TemporaryDirectory() as scratch:
            rubric, dataset, saved, cache = (Path(scratch, n) for n in ("r.yaml", "rows.jsonl", "run.jsonl", "cache"))
            rubric.write_text(json.dumps(world.rubric()))
            with dataset.open("w") as file:
                file.writelines(json.dumps({"id": n, "text": world.document(n)}) + "\n" for n in range(rows))
            score = [sys.executable, "-m", "steadyscore", "score", str(rubric), "--confirm", "off"]
            judged = [*score, str(dataset), "--judge", "openai-compatible:simulated", "--base-url", url]
            commands = {"cold, saved": [*judged, "--out", str(saved)]}
            if args.reruns:
                commands |= {"cached": judged, "from the saved run": [*score, str(saved), "--no-cache"]}
            for name, command in commands.items():
                wall, cpu, peak = measure(command, cache)
                sizes = sum(path.stat().st_size for path in cache.iterdir()), saved.stat().st_size
                figures = f"{wall:.0f} | {cpu:.1f} | {1000 * cpu / rows:.2f} | {peak:.0f}"
                print(f"| {rows:,} | {name} | {figures} | {sizes[0] / 1e6:.0f} | {sizes[1] / 1e6:.0f} |", flush=True)


def confirmation(args: argparse.Namespace) -> None:
    print(
        "| Judge | --confirm | Requests | Input tokens | Output tokens | Cost | Cost allowed for |\n" + "|---" * 7 + "|"
    )
    for name, world in {"noisy": args.simulator.World(), "steady": args.simulator.World(noise=((1, 0),))}.items():
        documents = [simulator.document(world, number) for number in range(args.confirmation)]
        used = {}
        for confirm in ("off", "outcome", "grade"):
            judge = simulator.SimulatedJudge(args.simulator, world)
            results = score_many(simulator.rubric(world), documents, judge=judge, confirm=confirm, cache=False)
            used[confirm] = sum((result.usage for result in results), Usage())
        once = used.pop("off")
        for confirm, usage in used.items():
            ratios = [getattr(usage, key) / getattr(once, key) for key in ("requests", "input_tokens", "output_tokens")]
            ratios += [
                simulator.cost(each) / simulator.cost(once)
                for each in (usage, once + estimate_confirmation(once, confirm))
            ]
            print(f"| {name} | {confirm} | {' | '.join(f'{ratio:.2f}×' for ratio in ratios)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    simulator.add_option(parser)
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--reruns", action="store_true", help="also time a cached run, and scoring the saved run")
    parser.add_argument("--confirmation", type=int, metavar="DOCUMENTS")
    args = parser.parse_args()
    if args.confirmation:
        confirmation(args)
        return
    # The server has a process of its own: its memory would count towards the peak of a child forked from here.
    serve = [sys.executable, args.simulator.__file__, "serve", "--port", "0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            scale(args, server.stdout.readline().strip())
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
