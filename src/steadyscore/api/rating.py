"""`rating`: a developer's merged work in a locked band."""

import asyncio
import logging
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack, cast, overload

from steadyscore.api.common import FilePath, make_sync_wrapper
from steadyscore.api.options import create_runner
from steadyscore.api.scoring import score_documents
from steadyscore.core.result import Result
from steadyscore.engine.estimate import Estimate
from steadyscore.engine.runner import RunOptions
from steadyscore.storage.targets import get_run_target, validate_outputs

if TYPE_CHECKING:
    from steadyscore.readers.history import Work

type Repositories = FilePath | Iterable[FilePath]
type Author = str | Sequence[str]

log = logging.getLogger("steadyscore")


class RatingOptions(RunOptions, total=False):
    branch: str | None
    """The branch that work is merged into, if it is not the clone's default one."""
    commits: bool
    """Count a clone's commits, also where it has pull requests."""


@overload
async def arating(
    repos: Repositories, author: Author, *, dry_run: Literal[False] = False, **options: Unpack[RatingOptions]
) -> Result: ...
@overload
async def arating(
    repos: Repositories, author: Author, *, dry_run: Literal[True], **options: Unpack[RatingOptions]
) -> Estimate: ...
async def arating(
    repos: Repositories, author: Author, *, dry_run: bool = False, **options: Unpack[RatingOptions]
) -> Result | Estimate:
    """Grade one person's merged work in clones, GitHub repositories or JSON files that gh saved.

    `author` is a name, an address or a login, or several of one person's. The other keywords are as for `score`.
    """
    from steadyscore.metrics.rating import Rating

    async with create_runner(options, RatingOptions, dry_run=dry_run) as runner:
        branch, commits = options.get("branch"), options.get("commits", False)
        metric = Rating(await asyncio.to_thread(load_work, repos, author, runner.output_path, branch, commits))
        return cast(Result | Estimate, await score_documents(runner, metric, [metric.document], {}, is_single=True))


rating = make_sync_wrapper(arating)


def load_work(
    repos: Repositories, author: Author, output_path: Path | None, branch: str | None = None, commits: bool = False
) -> Work:
    """Read the history of `author`. That can take minutes, so `output_path` is validated first."""
    from steadyscore.readers.history import read_work

    sources = [repos] if isinstance(repos, str | PathLike) else list(repos)
    validate_outputs([get_run_target(output_path)], [path for path in map(Path, sources) if path.is_file()])
    work = read_work(sources, [author] if isinstance(author, str) else author, branch=branch, commits=commits)
    for gap in work.warnings:
        log.warning(f"warning: {gap}")
    return work
