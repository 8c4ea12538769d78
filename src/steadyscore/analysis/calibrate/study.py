"""Runs the judge for a calibration: repeats for its noise, then one scoring of the labelled documents."""

import random
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from steadyscore.analysis.calibrate.labelled import LabelledResult, pair_with_labels
from steadyscore.analysis.calibrate.noise import VotePattern, count_vote_patterns, estimate_noise
from steadyscore.analysis.calibrate.promise import (
    TOLERATED_ERROR_COUNT,
    compute_required_count,
    count_outcomes,
    measure_accuracy,
)
from steadyscore.analysis.calibrate.thresholds import learn_thresholds, measure_gain
from steadyscore.analysis.compare.human_labels import pair_with_outcome, warn_of_unused_labels
from steadyscore.core.document import Document
from steadyscore.core.errors import JudgeFailed
from steadyscore.core.result import Case, Result
from steadyscore.engine.calibration import DecisionRule, compute_rubric_hash
from steadyscore.engine.concurrency import gather_results
from steadyscore.engine.engine import Engine
from steadyscore.engine.estimate import Estimate, estimate_usage
from steadyscore.engine.repeat import Repeat
from steadyscore.engine.runner import Runner
from steadyscore.metrics.base import Metric
from steadyscore.readers.labels import HumanLabel
from steadyscore.storage.calibrations import Calibration, Noise

DEFAULT_MAX_ERROR = 0.05
DEFAULT_REPEAT_COUNT = 5
MAX_NOISE_DOCUMENTS = 100
_SPLIT_DIVISOR = 3


@dataclass(frozen=True)
class CalibrationInput:
    document_count: int
    noise_documents: Sequence[Document]
    """A seeded random sample of at most `MAX_NOISE_DOCUMENTS`."""
    labelled_documents: Sequence[Document]
    labels: Mapping[str, Sequence[HumanLabel]]
    """By document id."""
    reserved_count: int = 0
    """The labelled documents that are left out of `labelled_documents`, because they chose or tested examples."""

    @classmethod
    def from_documents(cls, documents: Iterable[Document], labels: Mapping[str, Sequence[HumanLabel]]) -> Self:
        """`documents` is read twice, so that only the selected ones are in memory."""
        count = sum(1 for _ in documents)
        indices = set(random.Random(0).sample(range(count), min(count, MAX_NOISE_DOCUMENTS)))
        selected = [(index, each) for index, each in enumerate(documents) if index in indices or each.id in labels]
        noise_documents = [each for index, each in selected if index in indices]
        return cls(count, noise_documents, [each for _, each in selected if each.id in labels], labels)


async def calibrate_judge(
    runner: Runner, engine: Engine, metric: Metric, inputs: CalibrationInput, max_error: float, repeat_count: int
) -> Calibration:
    """Raise JudgeFailed if the run stopped early, or if the judge gave no verdict."""
    calibration = Calibration(
        metric=metric.name,
        rubric_hash=compute_rubric_hash(metric),
        judge_name=engine.client.name,
        judge_identity=engine.judge.identity,
        confirm=engine.settings.confirm,
        document_count=inputs.document_count,
    )
    if engine.is_stochastic:
        noise = await _measure_noise(runner, engine, metric, inputs.noise_documents, repeat_count)
        calibration = replace(calibration, noise=noise)
    if inputs.labelled_documents:
        score = partial(engine.with_calibration(calibration).score, metric)
        async with aclosing(runner.map_documents(score, inputs.labelled_documents)) as stream:
            results = [result async for result in stream]
        require_verdicts(engine, has_verdicts=not all(result.has_no_verdict for result in results))
        labelled = _pair_results(results, inputs.labels)
        # A document with nothing to judge has no criterion to label.
        unscored_count = sum(result.case is None for result in results) - sum(not each.result.case for each in labelled)
        random_ids = _select_random_ids(labelled, inputs.document_count - inputs.reserved_count - unscored_count)
        calibration = _learn_from_labels(calibration, labelled, random_ids, max_error, metric)
    labelled_count = calibration.labelled_count + inputs.reserved_count
    return replace(calibration, labelled_count=labelled_count, models=tuple(sorted(engine.client.models)))


async def estimate_calibration(engine: Engine, metric: Metric, inputs: CalibrationInput, repeat_count: int) -> Estimate:
    scoring = await estimate_usage(engine, metric, inputs.labelled_documents)
    if not engine.is_stochastic:
        return scoring
    repeats = _list_repeats(repeat_count)
    noise = await estimate_usage(engine, metric, inputs.noise_documents, repeats=repeats, target="off")
    totals = replace(noise, least=noise.least + scoring.least, likely=noise.likely + scoring.likely)
    overlap_count = sum(document.id in inputs.labels for document in inputs.noise_documents)
    return replace(totals, documents=noise.documents + scoring.documents - overlap_count)


def _list_repeats(repeat_count: int) -> list[Repeat]:
    """Repeat 0 is left to the labelled documents, so that their draws are independent of the prior."""
    return [Repeat(number) for number in range(1, repeat_count + 1)]


async def _measure_noise(
    runner: Runner, engine: Engine, metric: Metric, documents: Sequence[Document], repeat_count: int
) -> Noise:
    async def count_patterns(document: Document) -> Counter[VotePattern]:
        if not isinstance(case := await engine.prepare(metric, document), Case):
            return Counter()
        evaluations = (engine.evaluate(case, repeat, "off") for repeat in _list_repeats(repeat_count))
        return count_vote_patterns(await gather_results(evaluations))

    async with aclosing(runner.map_documents(count_patterns, documents)) as stream:
        patterns = sum([counts async for counts in stream], Counter[VotePattern]())
    require_verdicts(engine, has_verdicts=bool(patterns))
    return estimate_noise(patterns, len(documents), repeat_count)


def require_verdicts(engine: Engine, *, has_verdicts: bool) -> None:
    if engine.limits.stopped or not has_verdicts:
        cause = engine.limits.stopped or engine.client.last_error or "the rubric asks the judge nothing"
        raise JudgeFailed(f"There is no calibration, because verdicts are missing: {cause}")


def _pair_results(results: Sequence[Result], labels: Mapping[str, Sequence[HumanLabel]]) -> list[LabelledResult]:
    labelled, unused = [], []
    for result in results:
        if usable := [label for label in labels[result.id] if pair_with_outcome(label, result)]:
            labelled.append(pair_with_labels(result, usable))
        unused += [label for label in labels[result.id] if label not in usable]
    warn_of_unused_labels(unused)
    return labelled


def _select_random_ids(labelled: Sequence[LabelledResult], document_count: int) -> set[str]:
    """Return the documents that stand for the input: all if all are labelled, or else those drawn for blind review."""
    blind_ids = {each.result.id for each in labelled if each.is_blind}
    is_settled = all(each.outcome != "undecided" for each in labelled)
    if len(labelled) == document_count and (is_settled or not blind_ids):
        return {each.result.id for each in labelled}
    return blind_ids


def _learn_from_labels(
    calibration: Calibration,
    labelled: Sequence[LabelledResult],
    random_ids: Collection[str],
    max_error: float,
    metric: Metric,
) -> Calibration:
    training, held_out = _split_sample(labelled, random_ids, max_error)
    # Where each document has its own criteria, their texts come from the document.
    thresholds = learn_thresholds(training) if metric.rubric else {}
    if not thresholds:
        held_out = [each for each in labelled if each.result.id in random_ids]
    gain = measure_gain(held_out, thresholds) if thresholds else None
    accuracy = measure_accuracy(held_out, DecisionRule(thresholds, None), max_error) if random_ids else None
    if gain and not (accuracy and accuracy.promise) and gain.errors_after >= gain.errors_before:
        thresholds = {}
        if accuracy:  # a second attempt at a promise would double the probability of a false one
            outcomes = count_outcomes(held_out, DecisionRule(thresholds, None))
            accuracy = replace(accuracy, passing_outcomes=outcomes["pass"], failing_outcomes=outcomes["fail"])
    return replace(
        calibration, labelled_count=len(labelled), thresholds=thresholds, threshold_gain=gain, accuracy=accuracy
    )


def _split_sample(
    labelled: Sequence[LabelledResult], random_ids: Collection[str], max_error: float
) -> tuple[list[LabelledResult], list[LabelledResult]]:
    """Return the documents to learn thresholds from, and those held out, which are random ones if there are any."""
    shuffled = random.Random(0).sample(labelled, len(labelled))
    sample = [each for each in shuffled if each.result.id in random_ids]
    others = [each for each in shuffled if each.result.id not in random_ids]
    if not sample:
        held_out_count = len(others) // _SPLIT_DIVISOR
        return others[held_out_count:], others[:held_out_count]
    training_count = len(sample) // _SPLIT_DIVISOR
    if len(sample) >= compute_required_count(max_error):  # a promise is possible, so it has the first claim on labels
        spare_count = len(sample) - compute_required_count(max_error, TOLERATED_ERROR_COUNT)
        training_count = max(min(training_count, spare_count), 0)
    return others + sample[:training_count], sample[training_count:]
