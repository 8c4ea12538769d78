"""`check`: the CI gate."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal, Required, TypedDict, Unpack, overload

from steadyscore.analysis.baseline.changes import Change
from steadyscore.analysis.baseline.check import RegressionReport, RegressionThresholds, compare_with_baseline
from steadyscore.analysis.baseline.comparator import StaleBaselineError
from steadyscore.analysis.baseline.record import Recording, estimate_check, record_baseline, validate_ids
from steadyscore.api.common import FilePath, make_sync_wrapper, to_path
from steadyscore.api.datasets import Dataset
from steadyscore.api.inputs import load_documents, to_collection
from steadyscore.api.options import StreamOptions, create_runner, load_metric, select_options
from steadyscore.core.document import Document
from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.engine.engine import Engine
from steadyscore.engine.estimate import Estimate
from steadyscore.engine.runner import Runner
from steadyscore.metrics import RubricLike
from steadyscore.metrics.base import Metric
from steadyscore.reports.baseline import OutlineLine, format_markdown, format_title, iter_outline
from steadyscore.reports.junit import format_junit
from steadyscore.reports.recording import describe_recording
from steadyscore.storage.baseline import Baseline, load_baseline
from steadyscore.storage.files import write_file, write_markdown
from steadyscore.storage.targets import Target, get_run_target


class ThresholdOptions(TypedDict, total=False):
    regenerated: bool
    """The outputs are sampled anew for each run: test the whole set, and only `critical` rows one by one."""
    tolerance: float
    """The points by which the mean score may fall."""
    error_rate: float
    """The highest probability that the tests on the whole set fail when nothing changed."""


class CheckOptions(StreamOptions, ThresholdOptions, total=False):
    baseline: Required[FilePath]
    """The file of confirmed verdicts."""
    update: bool
    """Record the baseline instead of comparing with it."""
    junit: FilePath | None
    """Write JUnit XML to this file."""
    markdown: FilePath | None
    """Write a Markdown summary to this file."""
    on_result: Callable[[Change], None] | None
    """Called for each document, in input order, with its `result`, its `kind` of change and `replayed`."""


@overload
async def acheck(
    rubric: RubricLike, documents: Dataset, *, dry_run: Literal[False] = False, **options: Unpack[CheckOptions]
) -> RegressionReport | Recording: ...
@overload
async def acheck(
    rubric: RubricLike, documents: Dataset, *, dry_run: Literal[True], **options: Unpack[CheckOptions]
) -> Estimate: ...
async def acheck(
    rubric: RubricLike, documents: Dataset, *, dry_run: bool = False, **options: Unpack[CheckOptions]
) -> RegressionReport | Recording | Estimate:
    """Compare `documents` with the file `baseline`, or record that file if `update`. `outcome` is the build's.

    The other keywords are as for `score_many`.
    """
    runner = create_runner(options, CheckOptions, dry_run=dry_run)
    thresholds, metric = RegressionThresholds(**select_options(options, ThresholdOptions)), load_metric(rubric, options)
    path, update = Path(options["baseline"]), options.get("update", False)
    junit, markdown = to_path(options.get("junit")), to_path(options.get("markdown"))
    previous = load_baseline(path) if path.exists() else None
    outputs: list[Target] = [
        (junit, "JUnit report"),
        (markdown, "Markdown summary"),
        get_run_target(runner.output_path),
    ]
    loaded = load_documents(
        to_collection(documents, repeatable=True),
        metric,
        options,
        outputs=[*outputs, (path if update else None, "baseline")],
        other_inputs=[rubric, None if update else path],
    )
    validate_ids(loaded)
    runner.validate_documents(loaded)
    if previous is None and not update:
        raise InputError(f"There is no baseline at {path}: record one with {format_option('update', True)}.")
    try:
        async with runner, runner.open_engine(metric) as engine:
            if dry_run:
                return await estimate_check(runner, engine, metric, loaded, previous, is_recording=update)
            report = await _run_check(runner, engine, metric, loaded, previous, thresholds, options)
    except StaleBaselineError as error:
        remedy = f"To accept that, add {format_option('update', True)}."
        raise InputError(f"{path} does not apply, as {error}. {remedy}") from None
    if junit:
        write_file(junit, format_junit(report, metric.name))
    if markdown:
        write_markdown(markdown, _format_summary(report))
    return report


check = make_sync_wrapper(acheck)


async def _run_check(
    runner: Runner,
    engine: Engine,
    metric: Metric,
    documents: Iterable[Document],
    previous: Baseline | None,
    thresholds: RegressionThresholds,
    options: CheckOptions,
) -> RegressionReport | Recording:
    on_result = options.get("on_result")
    with runner.save_results(engine, metric) as save:

        def handle_change(change: Change) -> None:
            if save:
                save(change.result)
            if on_result:
                on_result(change)

        on_change = handle_change if save or on_result else None  # with a callback, recording buffers every change
        if previous and not options.get("update"):
            return await compare_with_baseline(runner, engine, metric, documents, previous, thresholds, on_change)
        recording = await record_baseline(runner, engine, metric, documents, previous, on_change)
        write_file(Path(options["baseline"]), "".join(recording.baseline.iter_json()))
        return recording


def _format_summary(report: RegressionReport | Recording) -> str:
    if isinstance(report, RegressionReport):
        return format_markdown(format_title(report), iter_outline(report))
    return format_markdown("Baseline recorded", (OutlineLine(0, line) for line in describe_recording(report)))
