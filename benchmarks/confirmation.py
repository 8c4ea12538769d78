"""Wrong decisions and cost of confirmation, beside one run and a majority of five, on a simulated judge.

python benchmarks/confirmation.py --simulator PATH [--documents 3000] [--confirm outcome] [--http]
"""

import argparse
import asyncio
from collections import Counter
from contextlib import ExitStack

import simulator

from steadyscore import Usage, make_judge
from steadyscore.core.result import Case
from steadyscore.core.scoring import compute_case_result
from steadyscore.core.totals import get_grade
from steadyscore.engine.concurrency import map_ordered
from steadyscore.engine.excerpts import build_excerpts
from steadyscore.engine.findings import reduce_verdicts
from steadyscore.engine.runner import Runner

VOTERS = 5
WORLDS = {
    "standard": {"seed": 11},
    "standard-2": {"seed": 12},
    "standard-3": {"seed": 13},
    "8-criteria": {"seed": 14, "sections": ((3, 3), (2, 3), (1, 2))},
    "30-criteria": {"seed": 15, "sections": ((4, 8), (3, 8), (2, 8), (1, 6))},
    "pass-mark-65": {"seed": 16, "pass_mark": 65},
    "calmer": {"seed": 17, "noise": ((0.8, 0.0), (0.15, 0.1), (0.05, 0.3))},
    "noisier": {"seed": 18, "noise": ((0.4, 0.0), (0.4, 0.1), (0.2, 0.3))},
}


def row(name: str, n: Counter) -> str:
    cells = [
        *(f"{n[key] / n['documents']:.2%}" for key in ("one wrong", "majority wrong", "wrong")),
        f"{n['wrong'] / n['majority wrong']:.2f}" if n["majority wrong"] else "",
        f"{n['undecided'] / n['documents']:.2%}",
        f"{n['cost'] / n['majority cost']:.3f}",
        f"{n['requests'] / n['documents']:.1f}",
    ]
    return f"| {' | '.join([name, *cells])} |"


async def measure(options, world) -> Counter:
    rubric, counts = simulator.rubric(world), Counter()
    voter = simulator.SimulatedJudge(options.simulator, world, "majority")

    def decision(result):
        return result.grade if options.confirm == "grade" else None if result.outcome == "undecided" else result.passed

    async def judge_one(number: int) -> None:
        case = Case.from_document(rubric, simulator.document(world, number))
        score = world.true_score(number)
        truth = get_grade(score) if options.confirm == "grade" else score >= world.pass_mark
        replies = [await voter.judge(build_excerpts(case, rubric.criteria)[0].request) for _ in range(VOTERS)]
        for name, voters in (("one", replies[:1]), ("majority", replies)):
            findings = [
                reduce_verdicts(case, c, [reply.verdicts[c.id] for reply in voters], name) for c in rubric.criteria
            ]
            counts[f"{name} wrong"] += decision(compute_case_result(case, findings)) != truth
        counts["majority cost"] += simulator.cost(sum((reply.usage for reply in replies), Usage()))
        result = await engine.evaluate(case, target=options.confirm)
        counts["undecided" if decision(result) is None else "right" if decision(result) == truth else "wrong"] += 1
        counts.update(documents=1, requests=result.usage.requests, cost=simulator.cost(result.usage))

    with ExitStack() as stack:
        judge = simulator.SimulatedJudge(options.simulator, world)
        if options.http:
            server = stack.enter_context(simulator.served(options.simulator.SimJudge(world)))
            judge = make_judge("openai-compatible:simulated", base_url=server.url)
        async with Runner(judge=judge, cache=False) as runner, runner.open_engine() as engine:
            async for _ in map_ordered(judge_one, range(options.documents), runner.settings.max_open_documents):
                pass
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    simulator.add_option(parser)
    parser.add_argument("--documents", type=int, default=3000, help="for each population")
    parser.add_argument("--confirm", choices=["outcome", "grade", "strict"], default="outcome")
    parser.add_argument("--worlds", nargs="+", choices=WORLDS, default=list(WORLDS))
    parser.add_argument("--http", action="store_true", help="go through the chat judge and the simulator's server")
    options = parser.parse_args()
    print("| Population | Wrong: one run | Majority of five | Confirmed | Ratio | Undecided | Cost ratio | Requests |")
    print("|---" * 8 + "|")
    pooled = Counter()
    for name in options.worlds:
        counts = asyncio.run(measure(options, options.simulator.World(**WORLDS[name])))
        pooled += counts
        print(row(name, counts), flush=True)
    print(row("all", pooled))


if __name__ == "__main__":
    main()
