"""`calibrate`: a judge's noise on a rubric, and with labels the error rate that it can keep."""

from pathlib import Path
from typing import Literal, Unpack, overload

from steadyscore.analysis.calibrate.study import (
    DEFAULT_MAX_ERROR,
    DEFAULT_REPEAT_COUNT,
    CalibrationInput,
    calibrate_judge,
    estimate_calibration,
)
from steadyscore.analysis.compare.human_labels import group_labels_by_document
from steadyscore.analysis.examples.study import MAX_EXAMPLE_COUNT, ExampleStudy
from steadyscore.api.common import FilePath, make_sync_wrapper, to_path
from steadyscore.api.compare import Labels
from steadyscore.api.datasets import Dataset
from steadyscore.api.inputs import load_documents, to_collection
from steadyscore.api.options import InputOptions, create_runner, load_metric
from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.engine.estimate import Estimate
from steadyscore.engine.settings import JudgeOptions
from steadyscore.metrics import RubricLike
from steadyscore.storage.calibrations import Calibration, save_calibration
from steadyscore.storage.human_labels import load_human_labels

_MIN_MAX_ERROR = 0.0001


class CalibrateOptions(InputOptions, JudgeOptions, total=False):
    labels: Labels | None
    """Human labels: an answers file, a table file, or rows with `id`, `label` and optionally `criterion`."""
    max_error: float | None
    """With labels, the highest share of decided outcomes that may be wrong. The default is 0.05."""
    examples: int
    """With labels, show a chat judge up to this many labelled excerpts for each criterion. The file then has them."""
    runs: int
    """How often a judge that samples scores each document, to measure its noise."""
    out: FilePath | None
    """Save the calibration to this JSON file."""


@overload
async def acalibrate(
    rubric: RubricLike, documents: Dataset, *, dry_run: Literal[False] = False, **options: Unpack[CalibrateOptions]
) -> Calibration: ...
@overload
async def acalibrate(
    rubric: RubricLike, documents: Dataset, *, dry_run: Literal[True], **options: Unpack[CalibrateOptions]
) -> Estimate: ...
async def acalibrate(
    rubric: RubricLike, documents: Dataset, *, dry_run: bool = False, **options: Unpack[CalibrateOptions]
) -> Calibration | Estimate:
    """Measure the judge on `documents`. Pass the result, or its file, as `calibration` to `score`, `fit` or `check`.

    Its `promise` is None unless the labels certify `max_error`. The other keywords are as for `score_many`.
    """
    runner = create_runner(options, CalibrateOptions, dry_run=dry_run)
    _validate_options(options)
    metric, out = load_metric(rubric, options), to_path(options.get("out"))
    source = options.get("labels")
    source = Path(source) if isinstance(source, str) else source
    items = to_collection(documents, repeatable=True)
    loaded = load_documents(items, metric, options, outputs=[(out, "calibration")], other_inputs=[rubric, source])
    runner.validate_documents(loaded)
    labels = [] if source is None else load_human_labels(source)
    grouped = group_labels_by_document(labels, loaded, metric.rubric) if labels else {}
    inputs = CalibrationInput.from_documents(loaded, grouped)
    max_error, repeat_count = options.get("max_error") or DEFAULT_MAX_ERROR, options.get("runs", DEFAULT_REPEAT_COUNT)
    async with runner, runner.open_engine(metric) as engine:
        if not (engine.is_stochastic or labels):
            raise InputError(
                f"{engine.client.name} is deterministic, so it has no noise to measure: "
                f"add {format_option('labels')} to measure its errors."
            )
        if example_count := options.get("examples"):
            study = ExampleStudy(runner, engine, metric, inputs, example_count)
            if dry_run:
                return await study.estimate(repeat_count)
            calibration = await study.calibrate(max_error, repeat_count)
        elif dry_run:
            return await estimate_calibration(engine, metric, inputs, repeat_count)
        else:
            calibration = await calibrate_judge(runner, engine, metric, inputs, max_error, repeat_count)
    if out:
        save_calibration(out, calibration)
    return calibration


calibrate = make_sync_wrapper(acalibrate)


def _validate_options(options: CalibrateOptions) -> None:
    labels, max_error, repeat_count = format_option("labels"), options.get("max_error"), options.get("runs")
    if options.get("answers"):
        raise InputError(f"{format_option('answers')} would replace the verdicts to measure: give it as {labels}.")
    if options.get("escalate"):
        raise InputError(f"A calibration is for one judge: give {format_option('escalate')} when you apply it.")
    if max_error is not None and not (isinstance(max_error, float) and _MIN_MAX_ERROR <= max_error < 1):
        raise InputError(
            f"{format_option('max_error')} must be at least {_MIN_MAX_ERROR} and below 1, such as 0.05 for 5%, "
            f"not {max_error!r}."
        )
    if max_error is not None and options.get("labels") is None:
        raise InputError(f"{format_option('max_error')} needs {labels}: only labels show which outcomes are wrong.")
    examples, example_count = format_option("examples"), options.get("examples", 0)
    if not (isinstance(example_count, int) and 0 <= example_count <= MAX_EXAMPLE_COUNT):
        raise InputError(f"{examples} must be a whole number from 0 to {MAX_EXAMPLE_COUNT}, not {example_count!r}.")
    if example_count and options.get("labels") is None:
        raise InputError(f"{examples} needs {labels}, which the examples are chosen from.")
    if repeat_count is not None and not (isinstance(repeat_count, int) and repeat_count >= 2):
        raise InputError(f"{format_option('runs')} must be a whole number of 2 or more, not {repeat_count!r}.")
