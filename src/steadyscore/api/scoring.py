"""`score`, and the steps that every call which returns results shares."""

from collections.abc import Iterable, Sized
from contextlib import aclosing
from typing import Literal, Unpack, overload

from steadyscore.analysis.slices import SliceAccumulator, validate_slice_column
from steadyscore.api.common import make_sync_wrapper
from steadyscore.api.inputs import Items, SingleInput, is_collection, load_documents
from steadyscore.api.options import ResultOptions, ScoreOptions, create_runner, load_metric
from steadyscore.api.results import Results
from steadyscore.core.document import Document
from steadyscore.core.result import Result
from steadyscore.engine.estimate import Estimate
from steadyscore.engine.runner import Runner
from steadyscore.metrics import RubricLike
from steadyscore.metrics.base import Metric
from steadyscore.storage.targets import get_run_target


@overload
async def ascore(  # type: ignore[overload-overlap]
    rubric: RubricLike,
    text: SingleInput | None = None,
    *,
    dry_run: Literal[False] = False,
    **options: Unpack[ScoreOptions],
) -> Result: ...
@overload
async def ascore(
    rubric: RubricLike, text: Items, *, dry_run: Literal[False] = False, **options: Unpack[ScoreOptions]
) -> Results: ...
@overload
async def ascore(
    rubric: RubricLike,
    text: SingleInput | Items | None = None,
    *,
    dry_run: Literal[True],
    **options: Unpack[ScoreOptions],
) -> Estimate: ...
async def ascore(
    rubric: RubricLike,
    text: SingleInput | Items | None = None,
    *,
    dry_run: bool = False,
    **options: Unpack[ScoreOptions],
) -> Result | Results | Estimate:
    """Score `text` against a rubric, a rubric file, a built-in name, a metric or a list of criteria.

    One text, file or `Document` returns a `Result`. A list of those, or of rows, directories, datasets and saved runs,
    returns `Results`. `text` is optional with `messages`. With `dry_run`, no request is sent and an `Estimate` is
    returned.
    """
    runner = create_runner(options, ScoreOptions, dry_run=dry_run)
    metric = load_metric(rubric, options)
    documents = load_documents(
        text, metric, options, outputs=[get_run_target(runner.output_path)], other_inputs=[rubric]
    )
    async with runner:
        return await score_documents(runner, metric, documents, options, is_single=not is_collection(text))


score = make_sync_wrapper(ascore)


async def score_documents(
    runner: Runner, metric: Metric, documents: Iterable[Document], options: ResultOptions, *, is_single: bool
) -> Result | Results | Estimate:
    column = options.get("by")
    if column is not None and isinstance(documents, Sized):  # an iterator can be read only once
        validate_slice_column(documents, column)
    if runner.is_dry_run:
        return await runner.estimate(metric, documents)
    results, on_result = Results(), options.get("on_result")
    collect = results.append if is_single or options.get("keep_results", True) else results.summary.add
    slices = None if column is None else SliceAccumulator(column)
    async with aclosing(runner.score(metric, documents)) as stream:
        async for result in stream:
            collect(result)
            if slices:
                slices.add(result)
            if on_result:
                on_result(result)
    results.usage, results.stopped = runner.limits.usage, runner.limits.stopped
    if runner.calibration:
        results.summary.accuracy, results.summary.judge_name = runner.calibration.accuracy, runner.judge_name
    if slices:
        results.slices = slices.summarize()
    return results[0] if is_single else results
