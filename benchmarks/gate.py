"""How often `check` is red for nothing, and how often it catches a real break, with a simulated noisy judge."""

import argparse
import asyncio
import random
from dataclasses import replace

import simulator

from steadyscore.analysis.baseline.check import RegressionThresholds, compare_with_baseline
from steadyscore.analysis.baseline.record import record_baseline
from steadyscore.engine.runner import Runner
from steadyscore.metrics.base import RubricMetric


class Breakable(simulator.SimulatedJudge):
    """The same noisy judge, on documents of which some now really miss the gate."""

    def __init__(self, module, world, day, broken=()):
        super().__init__(module, world, day)
        self.identity, self.broken = "simulated", broken

    def labels(self, number, ids):
        labels, gate = super().labels(number, ids), self.world.ids[0]
        if number in self.broken and gate in labels:
            labels[gate] = self.simulator.LABELS[4 - self.simulator.LABELS.index(labels[gate])]
        return labels


class Suite:
    def __init__(self, module, world, numbers):
        self.module, self.world = module, world
        self.metric = RubricMetric(simulator.rubric(self.world))
        self.documents = [simulator.document(self.world, number) for number in numbers]

    def create_runner(self, day, broken):
        return Runner(judge=Breakable(self.module, self.world, day, broken), cache=False)

    async def record(self, broken=()):
        async with self.create_runner("baseline", broken) as runner, runner.open_engine() as engine:
            self.baseline = (await record_baseline(runner, engine, self.metric, self.documents, None)).baseline

    async def is_red(self, day, broken=(), regenerated=False):
        edited = [replace(document, text=f"{document.text}\nRevised.") for document in self.documents]
        thresholds = RegressionThresholds(regenerated=regenerated)
        async with self.create_runner(day, broken) as runner, runner.open_engine() as engine:
            check = await compare_with_baseline(runner, engine, self.metric, edited, self.baseline, thresholds)
        return check.outcome != "pass"


def passing(world, count):
    numbers = (number for number in range(100 * count) if world.true_score(number) >= world.pass_mark)
    return [next(numbers) for _ in range(count)]


async def edited_documents(module, world):
    suite = Suite(module, world, range(50))
    await suite.record()
    good = [n for n in range(50) if suite.world.true_score(n) >= suite.world.pass_mark]
    return await suite.is_red("edit"), await suite.is_red("break", {random.Random(world.seed).choice(good)})


async def regenerated_outputs(module, world):
    numbers, rng = passing(world, 200), random.Random(world.seed)
    suite = Suite(module, world, numbers)

    def failing(share):
        return {number for number in numbers if rng.random() < share}

    await suite.record(failing(0.03))
    return await suite.is_red("same", failing(0.03), True), await suite.is_red("worse", failing(0.15), True)


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    simulator.add_option(parser)
    parser.add_argument("--trials", type=int, default=40, help="each has a population and a baseline of its own")
    parser.add_argument("--noise", default="standard", help="one of the simulator's noise profiles")
    parser.add_argument("--regenerated", action="store_true", help="200 regenerated outputs, not 50 edited documents")
    args = parser.parse_args()
    noise = args.simulator.NOISE[args.noise]
    worlds = [args.simulator.World(seed, noise=noise) for seed in range(101, 101 + args.trials)]
    trial = regenerated_outputs if args.regenerated else edited_documents
    trials = [await trial(args.simulator, world) for world in worlds]
    false_alarms, catches = (sum(column) for column in zip(*trials, strict=True))
    print(f"Not green when nothing broke: {false_alarms} of {args.trials}")
    print(f"Not green when something did: {catches} of {args.trials}")


if __name__ == "__main__":
    asyncio.run(main())
