from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from steadyscore.api.fit import afit
from steadyscore.cli import options
from steadyscore.cli.options import build_keywords, require_inputs
from steadyscore.cli.results import ResultPrinter


async def fit(
    job: Path,
    /,
    *cvs: str,
    keywords: bool = False,
    author: Annotated[list[str] | None, Parameter(consume_multiple=False)] = None,
    by: options.SliceColumn = None,
    input_settings: options.InputGroup = options.DEFAULT_INPUT,
    run: options.RunGroup = options.DEFAULT_RUN,
    settings: options.JudgeGroup = options.DEFAULT_JUDGE,
) -> int:
    """Score CVs against a job description, and rank them.

    Args:
        job: The advert, or the file that `draft` wrote from it.
        cvs: CVs, directories of them, or a dataset. With --author, repositories.
        keywords: Grade by how many of the advert's keywords the evidence covers.
        author: With --keywords, take this developer's merged work as the evidence. Repeat it for their other names.
    """
    paths = [Path(cv) for cv in require_inputs(cvs)]
    printer = ResultPrinter(run, settings, paths)
    shared = build_keywords(input_settings, run, settings) | printer.get_callback_options()
    results = await afit(job, cvs if author else paths, keywords=keywords, author=author, by=by, **shared)
    return printer.print_totals(results)
