"""What a calibration promises, and whether it keeps that.

python -m benchmarks.calibration promise [--simulations 200]    the promise, and the corrected pass rate's interval
python -m benchmarks.calibration noise --simulator PATH         cost and wrong decisions, on a simulated chat judge
python -m benchmarks.calibration sharc --data DIRECTORY         a real judge, on rows that `training` never trains on
"""

import argparse
import math
import random
from collections import Counter
from pathlib import Path
from statistics import NormalDist

from benchmarks import simulator
from steadyscore import Document, Reply, Rubric, Verdict, calibrate, score
from steadyscore.analysis.calibrate.pass_rate import correct_pass_rate
from steadyscore.engine.calibration import DEFAULT_THRESHOLD, UNCERTIFIED_CONFIDENCE, DecisionRule
from training.sources import PUBLIC_TEST_PERCENT, get_public_id, get_split, read_rows

MAX_ERROR = 0.08
LABEL_COUNT = 250
RUN_SIZE = 500
CRITERION = "Is polite."
NOISE_DOCUMENT_COUNT = 60
VOTER_COUNT = 5


class LogOddsJudge:
    """Reads its log-odds from the document. Those of a document are normal, with a mean that depends on its label."""

    identity, samples = "log-odds", False

    async def judge(self, request):
        probability = 1 / (1 + math.exp(-float(request.passages[0].text)))
        verdict = Verdict("fully_fulfilled" if probability >= 0.5 else "unfulfilled", (1,), probability=probability)
        return Reply({question.id: verdict for question in request.criteria})


def compute_outcome_rates(log_odds, calibration):
    """Return the exact probability of each outcome for documents whose log-odds have the distribution `log_odds`."""
    rule = DecisionRule.from_calibration(calibration)
    threshold = rule.thresholds.get(CRITERION, DEFAULT_THRESHOLD)
    confidence = rule.min_confidence or (UNCERTIFIED_CONFIDENCE if rule.thresholds else 0.5)
    centre, margin = (math.log(value / (1 - value)) for value in (threshold, confidence))
    passing, failing = 1 - log_odds.cdf(centre + margin), log_odds.cdf(centre - margin)
    return {"pass": passing, "undecided": max(1 - passing - failing, 0), "fail": failing}


def simulate_promise(seed):
    rng, rubric = random.Random(seed), Rubric.model_validate({"criteria": [CRITERION]})
    separation, bias, pass_rate = rng.uniform(1.2, 2.8), rng.uniform(-1, 1), rng.uniform(0.3, 0.7)
    log_odds = {"pass": NormalDist(bias + separation, 2), "fail": NormalDist(bias - separation, 2)}
    truths = rng.choices(list(log_odds), (pass_rate, 1 - pass_rate), k=LABEL_COUNT)
    documents = [Document(str(i), f"{rng.gauss(log_odds[truth].mean, 2):.5f}") for i, truth in enumerate(truths)]
    labels = [{"id": str(index), "label": truth} for index, truth in enumerate(truths)]
    calibration = calibrate(rubric, documents, labels=labels, max_error=MAX_ERROR, judge=LogOddsJudge(), cache=False)
    passing, failing = (compute_outcome_rates(each, calibration) for each in log_odds.values())
    error_share = pass_rate * passing["fail"] + (1 - pass_rate) * failing["pass"]
    decided_share = 1 - pass_rate * passing["undecided"] - (1 - pass_rate) * failing["undecided"]

    run_pass_rate = rng.uniform(0.1, 0.9)  # the run is of another system, with another pass rate
    weights = [run_pass_rate * passing[outcome] + (1 - run_pass_rate) * failing[outcome] for outcome in passing]
    corrected = correct_pass_rate(calibration.accuracy, Counter(rng.choices(list(passing), weights, k=RUN_SIZE)))
    is_promised = calibration.promise is not None
    return Counter(
        promised=is_promised,
        broken=is_promised and error_share > MAX_ERROR * decided_share,
        decided=is_promised * decided_share,
        covered=corrected is not None and corrected[1].low <= run_pass_rate <= corrected[1].high,
        width=corrected[1].high - corrected[1].low if corrected else 1,
    )


def measure_promise(options):
    count = options.simulations
    totals = sum(map(simulate_promise, range(count)), Counter())
    print(f"{count} simulations of {LABEL_COUNT} labels at {MAX_ERROR}: {totals['promised']} made a promise.")
    print(f"Broken: {totals['broken']} ({totals['broken'] / count:.1%} of all).")
    print(f"Decided under a promise: {totals['decided'] / (totals['promised'] or 1):.1%} on average.")
    print(f"The corrected pass rate's interval covers the truth in {totals['covered'] / count:.1%},", end=" ")
    print(f"and is {100 * totals['width'] / count:.0f} points wide on average.")


def count_noise_outcomes(options, world):
    rubric, counts = simulator.rubric(world), Counter()
    judge = simulator.SimulatedJudge(options.simulator, world)
    documents = [simulator.document(world, number) for number in range(NOISE_DOCUMENT_COUNT + options.documents)]
    calibration = calibrate(rubric, documents[:NOISE_DOCUMENT_COUNT], judge=judge, cache=False)
    documents = documents[NOISE_DOCUMENT_COUNT:]
    run_cost = simulator.cost(score(rubric, documents[0], judge=judge, cache=False, confirm="off").usage)
    rng = random.Random(world.seed)
    for result in score(rubric, documents, judge=judge, cache=False, calibration=calibration):
        number = int(result.id)
        passes = world.true_score(number) >= world.pass_mark
        faults = world.case(number)
        majority = {
            name: slip if 2 * rng.binomialvariate(VOTER_COUNT, rate) > VOTER_COUNT else true
            for name, (true, slip, rate) in faults.items()
        }
        counts.update(
            documents=1,
            runs=simulator.cost(result.usage) / run_cost,
            undecided=result.outcome == "undecided",
            wrong=result.outcome == ("fail" if passes else "pass"),
            majority_wrong=(world.score(majority) >= world.pass_mark) != passes,
        )
    return counts


def measure_noise(options):
    print("| Noise | Documents | Cost in runs | Wrong | Majority of five | Undecided |\n|---|---|---|---|---|---|")
    for name in options.noise:
        worlds = (options.simulator.World(seed, noise=options.simulator.NOISE[name]) for seed in options.seeds)
        counts = sum((count_noise_outcomes(options, world) for world in worlds), Counter())
        count = counts["documents"]
        rates = [f"{counts[key]} ({counts[key] / count:.2%})" for key in ("wrong", "majority_wrong", "undecided")]
        print("|", " | ".join([name, str(count), f"{counts['runs'] / count:.2f}", *rates]), "|", flush=True)


def measure_sharc(options):
    groups = {}
    for index, row in enumerate(read_rows(options.data / "requirements/sharc.jsonl")):
        groups.setdefault(get_public_id(row), []).append(row | {"id": str(index)})
    held_out = [rows for name, rows in groups.items() if get_split(name, PUBLIC_TEST_PERCENT) != "train"]
    held_out_count, row_count = sum(map(len, held_out)), sum(map(len, groups.values()))
    print(f"The {held_out_count} of {row_count} rows that the embedded judge was not trained on:")
    measure_halves(held_out, options.judge)
    if held_out_count < 2 * LABEL_COUNT:
        print("All rows, including those that it was trained on, which flatter it:")
        measure_halves(list(groups.values()), options.judge)


def measure_halves(groups, judge):
    """Calibrate on one half and score the other. A group holds the rows about one document, which are alike."""
    halves = [], []
    for rows in random.Random(0).sample(groups, len(groups)):
        min(halves, key=len).extend(rows)
    labelled, others = (half[:LABEL_COUNT] for half in halves)
    truths = {row["id"]: "pass" if row["label"] == "Yes" else "fail" for row in labelled + others}

    def build_inputs(rows):
        return [{"id": row["id"], "text": row["document"], "criteria": [row["requirement"]]} for row in rows]

    labels = [{"id": row["id"], "label": truths[row["id"]]} for row in labelled]
    calibration = calibrate("checklist", build_inputs(labelled), labels=labels, max_error=MAX_ERROR, judge=judge)
    print(f"Calibrated on {len(labelled)} rows at {MAX_ERROR}: {calibration.promise or 'no promise'}.")
    for title, applied in (("Without the calibration", None), ("With it", calibration)):
        results = score("checklist", build_inputs(others), judge=judge, calibration=applied)
        errors = [result.outcome != truths[result.id] for result in results if result.outcome != "undecided"]
        print(f"{title}: {len(errors)} of {len(others)} other rows are decided,", end=" ")
        print(f"and {sum(errors)} of those wrong ({sum(errors) / (len(errors) or 1):.1%}).")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    promise, noise, sharc = map(commands.add_parser, ("promise", "noise", "sharc"))
    promise.add_argument("--simulations", type=int, default=200)
    promise.set_defaults(measure=measure_promise)
    simulator.add_option(noise)
    noise.add_argument("--documents", type=int, default=500, help="for each seed")
    noise.add_argument("--seeds", type=int, nargs="+", default=[21, 22, 23, 24], help="each has its own calibration")
    noise.add_argument("--noise", nargs="+", choices=["steady", "standard", "noisy"], default=["steady", "noisy"])
    noise.set_defaults(measure=measure_noise)
    sharc.add_argument("--data", type=Path, required=True)
    sharc.add_argument("--judge", default="local")
    sharc.set_defaults(measure=measure_sharc)
    options = parser.parse_args()
    options.measure(options)


if __name__ == "__main__":
    main()
