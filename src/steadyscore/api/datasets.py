"""The Python calls that always take several documents, and saved runs."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from os import PathLike
from pathlib import Path
from typing import Literal, Unpack, overload

from steadyscore.api.common import FilePath, make_sync_wrapper
from steadyscore.api.inputs import Items, load_documents, to_collection
from steadyscore.api.options import ScoreOptions, StreamOptions, create_runner, load_metric
from steadyscore.api.results import Results
from steadyscore.api.scoring import ascore
from steadyscore.core.result import Result
from steadyscore.engine.estimate import Estimate
from steadyscore.metrics import RubricLike
from steadyscore.storage.runs import SavedRun, read_run
from steadyscore.storage.targets import get_run_target

type Dataset = Items | PathLike[str]


@overload
async def ascore_many(
    rubric: RubricLike, documents: Dataset, *, dry_run: Literal[False] = False, **options: Unpack[ScoreOptions]
) -> Results: ...
@overload
async def ascore_many(
    rubric: RubricLike, documents: Dataset, *, dry_run: Literal[True], **options: Unpack[ScoreOptions]
) -> Estimate: ...
async def ascore_many(
    rubric: RubricLike, documents: Dataset, *, dry_run: bool = False, **options: Unpack[ScoreOptions]
) -> Results | Estimate:
    """As `score` with a list, except that `documents` may also be one path: a directory, a dataset or a saved run."""
    items = to_collection(documents)
    return await (ascore(rubric, items, dry_run=True, **options) if dry_run else ascore(rubric, items, **options))


score_many = make_sync_wrapper(ascore_many)


async def ascore_each(
    rubric: RubricLike, documents: Dataset, **options: Unpack[StreamOptions]
) -> AsyncGenerator[Result]:
    """Yield the results of `ascore_many` one by one, so that memory does not grow with their number."""
    runner = create_runner(options, StreamOptions)
    metric = load_metric(rubric, options)
    loaded = load_documents(
        to_collection(documents), metric, options, outputs=[get_run_target(runner.output_path)], other_inputs=[rubric]
    )
    async with runner, aclosing(runner.score(metric, loaded)) as results:
        async for result in results:
            yield result


def load_run(path: FilePath) -> SavedRun:
    """Open a run that was saved with `out`. Iterate over it for its results, or pass it to `score` to rescore it."""
    return read_run(Path(path))
