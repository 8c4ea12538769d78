"""How often `diff` reports a difference where there is none, and how often it finds a real one, in simulation."""

import argparse
import random
from functools import partial

from steadyscore.analysis.diff.estimate import (
    SLICED_CONFIDENCE,
    Pair,
    estimate_additional_cases,
    estimate_difference,
    estimate_slices,
)
from steadyscore.core.statistics import Interval

PASS, FAIL, UNDECIDED = Interval(100, 100), Interval(0, 0), Interval(0, 100)


def draw_score(rng, pass_rate):
    return PASS if rng.random() < pass_rate else FAIL


def draw_independent(rng, row_count, before=0.6, after=0.6, slice_count=1):
    return [
        Pair(index, draw_score(rng, before), draw_score(rng, after), str(index % slice_count))
        for index in range(row_count)
    ]


def draw_rare_flips(rng, row_count):
    outcomes = rng.choices([(PASS, PASS), (PASS, FAIL), (FAIL, PASS)], [96, 2, 2], k=row_count)
    return [Pair(index, *scores) for index, scores in enumerate(outcomes)]


def draw_graded(rng, row_count):
    scores = [(100 * rng.betavariate(2, 1), 100 * rng.betavariate(2, 1)) for _ in range(row_count)]
    return [Pair(index, Interval(a, a), Interval(b, b)) for index, (a, b) in enumerate(scores)]


def draw_skewed(rng, row_count):
    """Nine rows in ten gain 10 points, and the tenth loses 90 at a gate, so the mean is unchanged."""
    return [Pair(index, Interval(90, 90), draw_score(rng, 0.9)) for index in range(row_count)]


def draw_repeats(rng, case_count, repeat_count=5):
    """Each case has its own pass rate in each run, so its repeats move together."""
    rates = [(rng.betavariate(0.3, 0.2), rng.betavariate(0.3, 0.2)) for _ in range(case_count)]
    return [
        Pair(case, draw_score(rng, before), draw_score(rng, after))
        for case, (before, after) in enumerate(rates)
        for _ in range(repeat_count)
    ]


def draw_undecided(rng, row_count):
    """Half of the second run's failures are undecided. Dropping them would make that run look better."""
    return [
        pair._replace(after=UNDECIDED) if pair.after == FAIL and rng.random() < 0.5 else pair
        for pair in draw_independent(rng, row_count)
    ]


NULL_SCENARIOS = {
    **{f"60% in both, {count} rows": partial(draw_independent, row_count=count) for count in (5, 20, 150, 500)},
    "4% of rows flip, 150 rows": partial(draw_rare_flips, row_count=150),
    "graded scores, 50 rows": partial(draw_graded, row_count=50),
    **{f"small gains and rare gates, {count} rows": partial(draw_skewed, row_count=count) for count in (20, 100)},
    "30 cases, 5 repeats each": partial(draw_repeats, case_count=30),
    "failures undecided in one run, 150 rows": partial(draw_undecided, row_count=150),
}


def print_rate(name, flags):
    print(f"  {name:52}{sum(flags) / len(flags):7.2%}  ({sum(flags):,} of {len(flags):,})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    trials, rng = range(parser.parse_args().trials), random.Random(0)

    print("A difference is reported where there is none")
    for name, draw in NULL_SCENARIOS.items():
        print_rate(name, [estimate_difference(draw(rng)).verdict != "unclear" for _ in trials])
    samples = (draw_independent(rng, 200, slice_count=5) for _ in trials)
    verdicts = [
        (
            estimate_difference(pairs, SLICED_CONFIDENCE).verdict,
            {each.verdict for each in estimate_slices(pairs).values()},
        )
        for pairs in samples
    ]
    print_rate("200 rows, in the whole or any of 5 slices", [{whole, *rest} != {"unclear"} for whole, rest in verdicts])

    print("A real difference is found")
    found = [estimate_difference(draw_independent(rng, 150, after=0.85)).verdict == "better" for _ in trials]
    print_rate("60% against 85%, 150 rows", found)
    pilot = [Pair(index, PASS if index % 5 < 3 else FAIL, PASS if index < 20 else FAIL) for index in range(25)]
    row_count = len(pilot) + estimate_additional_cases(pilot)
    found = [estimate_difference(draw_independent(rng, row_count, after=0.8)).verdict == "better" for _ in trials]
    print_rate(f"60% against 80%, the {row_count} rows advised after 25", found)


if __name__ == "__main__":
    main()
