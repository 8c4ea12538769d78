from typing import Annotated

from cyclopts import Parameter

from steadyscore.api.rating import arating
from steadyscore.api.results import Results
from steadyscore.cli import options
from steadyscore.cli.options import build_keywords
from steadyscore.cli.results import ResultPrinter
from steadyscore.engine.estimate import Estimate


async def rating(
    *repos: str,
    author: Annotated[list[str], Parameter(consume_multiple=False)],
    branch: str | None = None,
    commits: bool = False,
    run: options.RunGroup = options.DEFAULT_RUN,
    settings: options.JudgeGroup = options.DEFAULT_JUDGE,
) -> int:
    """Grade a developer's merged work in a locked band.

    Args:
        repos: Local clones, GitHub repositories (OWNER/NAME, read with gh), or JSON files that gh saved.
        author: A name, an address or a GitHub login. Repeat it for one person's other names.
        branch: The branch that work is merged into, if it is not the clone's default one.
        commits: Count a clone's commits, also where it has pull requests.
    """
    printer, keywords = ResultPrinter(run, settings), build_keywords(run, settings)
    result = await arating(repos, author, branch=branch, commits=commits, observer=printer, **keywords)
    if isinstance(result, Estimate):
        return printer.print_totals(result)
    printer.add_result(result)
    results = Results([result])
    results.stopped = printer.stop_reason
    return printer.print_totals(results)
