"""Runs a chat judge with and without examples, and keeps them unless they do harm."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import aclosing
from dataclasses import replace
from functools import partial

from steadyscore.analysis.calibrate.study import (
    CalibrationInput,
    calibrate_judge,
    estimate_calibration,
    require_verdicts,
)
from steadyscore.analysis.compare.human_labels import find_labelled_finding, pair_with_outcome, warn_of_unused_labels
from steadyscore.analysis.examples.holdout import Split, split_documents
from steadyscore.analysis.examples.selection import MAX_BACKGROUND_LENGTH, MAX_EXCERPT_LENGTH, select_examples
from steadyscore.core.document import Document
from steadyscore.core.errors import InputError
from steadyscore.core.examples import Example
from steadyscore.core.option_names import format_option
from steadyscore.core.result import Result
from steadyscore.core.rubric import Rubric
from steadyscore.engine.engine import Engine
from steadyscore.engine.estimate import Estimate, estimate_usage
from steadyscore.engine.repeat import FIRST_REPEAT, Repeat
from steadyscore.engine.runner import Runner
from steadyscore.judges.base import FewShotJudge
from steadyscore.metrics.base import Metric
from steadyscore.readers.labels import HumanLabel
from steadyscore.storage.calibrations import Calibration, ExampleGain, VerdictCounts

MAX_EXAMPLE_COUNT = 10

# The first repeat is the one that a person corrected, so any new draw would look better beside it.
_VALIDATION_REPEAT = Repeat(1)

type LabelledResults = list[tuple[HumanLabel, Result]]


class ExampleStudy:
    """A calibration with up to `example_count` examples for each criterion. Creating it sends no request."""

    def __init__(
        self, runner: Runner, engine: Engine, metric: Metric, inputs: CalibrationInput, example_count: int
    ) -> None:
        option = format_option("examples")
        if not isinstance(engine.judge, FewShotJudge):
            raise InputError(f"{option} needs a chat judge, and {engine.client.name} has no prompt to put them in.")
        if metric.rubric is None:
            raise InputError(f"{option} needs fixed criteria, and {metric.name} has other ones for each document.")
        if any(label.criterion is None for labels in inputs.labels.values() for label in labels):
            raise InputError(f"{option} needs labels for criteria: use an answers file, or add a `criterion` column.")
        self._runner, self._engine, self._judge = runner, engine, engine.judge
        self._metric, self._rubric, self._example_count = metric, metric.rubric, example_count
        is_whole_input = len(inputs.labelled_documents) == inputs.document_count
        self._split = split = split_documents(inputs.labelled_documents, inputs.labels, is_whole_input=is_whole_input)
        reserved_count = len(split.training) + len(split.validation)
        self._inputs = replace(inputs, labelled_documents=split.test, reserved_count=reserved_count)

    async def calibrate(self, max_error: float, repeat_count: int) -> Calibration:
        """The noise and the promise are measured last, with the examples in force if they are kept."""
        training = await self._score_documents(self._engine, self._split.training, FIRST_REPEAT)
        before = await self._score_documents(self._engine, self._split.validation, _VALIDATION_REPEAT)
        warn_of_unused_labels([label for label, result in training + before if not pair_with_outcome(label, result)])
        if not (examples := select_examples(training, self._example_count)):
            raise InputError(
                f"No label can be an example: {format_option('examples')} needs current labels for criteria of the "
                "rubric itself that the judge answers, and that have no `before_each`."
            )
        async with self._runner.open_engine(self._metric, judge=self._judge.with_examples(examples)) as engine:
            after = await self._score_documents(engine, self._split.validation, _VALIDATION_REPEAT)
            gain = ExampleGain(
                example_count=len(examples),
                document_count=len(self._split.validation),
                before=count_verdicts(before),
                after=count_verdicts(after),
            )
            is_kept = is_harmless(gain)
            calibration = await calibrate_judge(
                self._runner, engine if is_kept else self._engine, self._metric, self._inputs, max_error, repeat_count
            )
        return replace(calibration, examples=examples if is_kept else (), example_gain=gain)

    async def estimate(self, repeat_count: int) -> Estimate:
        training, validation, _ = self._split
        placeholders = _build_placeholders(self._rubric, self._split, self._example_count)
        parts = [await estimate_usage(self._engine, self._metric, training)]
        async with self._runner.open_engine(self._metric, judge=self._judge.with_examples(placeholders)) as engine:
            for each in (self._engine, engine):
                parts.append(await estimate_usage(each, self._metric, validation, repeats=[_VALIDATION_REPEAT]))
            total = await estimate_calibration(engine, self._metric, self._inputs, repeat_count)
        for part in parts:
            total = replace(total, least=total.least + part.least, likely=total.likely + part.likely)
        return total

    async def _score_documents(self, engine: Engine, documents: Sequence[Document], repeat: Repeat) -> LabelledResults:
        score = partial(engine.score, self._metric, repeat=repeat)
        async with aclosing(self._runner.map_documents(score, documents)) as stream:
            results = [result async for result in stream]
        require_verdicts(engine, has_verdicts=not all(result.has_no_verdict for result in results))
        return [(label, result) for result in results for label in self._inputs.labels[result.id]]


def count_verdicts(labelled: Iterable[tuple[HumanLabel, Result]]) -> VerdictCounts:
    """Count the judge's verdicts by how they compare with their labels. What code decided is left out."""
    counts = Counter[bool | None]()
    for label, result in labelled:
        match, pair = find_labelled_finding(label, result), pair_with_outcome(label, result)
        if match and pair and match[1].judged:
            should_pass, outcome = pair
            counts[None if outcome == "undecided" else should_pass == (outcome == "pass")] += 1
    return VerdictCounts(correct=counts[True], wrong=counts[False], undecided=counts[None])


def is_harmless(gain: ExampleGain) -> bool:
    """Examples that could not be tested on any verdict are not known to be harmless."""
    return gain.after.wrong <= gain.before.wrong and gain.after.correct >= max(gain.before.correct, 1)


def _build_placeholders(rubric: Rubric, split: Split, example_count: int) -> list[Example]:
    """Return examples of about the size of the real ones, which only verdicts can select."""
    return [
        Example(
            criterion.text,
            rubric.scale.best,
            document.text[:MAX_EXCERPT_LENGTH],
            source_hash="",
            background=document.background.format_text()[:MAX_BACKGROUND_LENGTH],
        )
        for criterion in rubric.criteria
        for document in split.training[:example_count]
    ]
