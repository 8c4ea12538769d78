"""`fit`: CVs against a job description, by its requirements or by its keywords."""

import asyncio
import logging
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Literal, Unpack, cast, overload

from steadyscore.api.common import FilePath, TextOrFile, make_sync_wrapper, resolve_text
from steadyscore.api.draft import draft_keywords
from steadyscore.api.inputs import Items, SingleInput, attach_answers, is_collection, load_documents
from steadyscore.api.options import ScoreOptions, create_runner, load_metric
from steadyscore.api.rating import load_work
from steadyscore.api.results import Results
from steadyscore.api.scoring import score_documents
from steadyscore.core.document import Document
from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.core.result import Result
from steadyscore.core.rubric import Rubric
from steadyscore.drafting.job import adapt_rubric, draft_rubric
from steadyscore.drafting.keywords.keywords import KeywordList, format_keywords, is_keyword_file
from steadyscore.engine.estimate import Estimate
from steadyscore.engine.runner import Runner
from steadyscore.metrics.base import Metric
from steadyscore.metrics.keyword_fit import KeywordFit, build_work_document
from steadyscore.readers.rubrics import is_rubric_file, load_rubric
from steadyscore.reports.formatting import format_count
from steadyscore.storage.targets import get_run_target

type Job = TextOrFile | Rubric | KeywordList

log = logging.getLogger("steadyscore")


class FitKeywordsOptions(ScoreOptions, total=False):
    author: str | Sequence[str] | None
    """With keywords: a developer's names. `cv` is then one or more repositories, whose merged work is the evidence."""


class FitOptions(FitKeywordsOptions, total=False):
    keywords: bool
    """Grade by how many of the job's keywords the evidence covers. A keyword list or file implies it."""


@overload
async def afit(  # type: ignore[overload-overlap]
    job: Job, cv: SingleInput, *, dry_run: Literal[False] = False, **options: Unpack[FitOptions]
) -> Result: ...
@overload
async def afit(job: Job, cv: Items, *, dry_run: Literal[False] = False, **options: Unpack[FitOptions]) -> Results: ...
@overload
async def afit(
    job: Job, cv: SingleInput | Items, *, dry_run: Literal[True], **options: Unpack[FitOptions]
) -> Estimate: ...
async def afit(
    job: Job, cv: SingleInput | Items, *, dry_run: bool = False, **options: Unpack[FitOptions]
) -> Result | Results | Estimate:
    """Score one CV, or a list of them, against a job description or the rubric or keywords drafted from one.

    `cv`, the other keywords and the return value are as for `score`.
    """
    async with create_runner(options, FitOptions, dry_run=dry_run) as runner:
        if isinstance(job, KeywordList) or options.get("keywords") or _is_keyword_file(job):
            metric, documents = await _prepare_keywords(runner, job, cv, options)
        else:
            metric, documents = await _prepare_requirements(runner, job, cv, options)
        return await score_documents(runner, metric, documents, options, is_single=not is_collection(cv))


async def afit_keywords(
    job: TextOrFile | KeywordList, evidence: SingleInput, **options: Unpack[FitKeywordsOptions]
) -> Result:
    """Return `fit(job, evidence, keywords=True)`."""
    return await afit(job, evidence, keywords=True, **options)


fit = make_sync_wrapper(afit)
fit_keywords = make_sync_wrapper(afit_keywords)


def _is_keyword_file(job: Job) -> bool:
    return isinstance(job, PathLike) and is_keyword_file(Path(job))


async def _prepare_requirements(
    runner: Runner, job: TextOrFile | Rubric, cv: SingleInput | Items, options: FitOptions
) -> tuple[Metric, Iterable[Document]]:
    if options.get("author"):
        raise InputError(
            f"{format_option('author')} needs {format_option('keywords', True)}. "
            "To grade merged work without an advert, use `rating`."
        )
    if isinstance(job, Rubric) or (isinstance(job, PathLike) and is_rubric_file(Path(job))):
        rubric = adapt_rubric(job if isinstance(job, Rubric) else load_rubric(Path(job)))
        metric = load_metric(rubric, options)
        documents = load_documents(
            cv, metric, options, outputs=[get_run_target(runner.output_path)], other_inputs=[job]
        )
    else:
        advert = resolve_text(job)
        # The input is validated first, because drafting sends requests.
        documents = load_documents(cv, None, options, outputs=[get_run_target(runner.output_path)], other_inputs=[job])
        rubric = await runner.draft(draft_rubric(advert, is_dry_run=runner.is_dry_run))
        metric = load_metric(rubric, options)
        documents = attach_answers(documents, metric, options, by_document=is_collection(cv))
    _log_gates(rubric)
    return metric, documents


async def _prepare_keywords(
    runner: Runner, job: Job, evidence: SingleInput | Items, options: FitOptions
) -> tuple[Metric, Iterable[Document]]:
    if isinstance(job, Rubric):
        raise InputError(f"{format_option('keywords', True)} needs an advert or a KeywordList as job, not a Rubric.")
    keyword_list, work = job if isinstance(job, KeywordList) else draft_keywords(job), None
    if author := options.get("author"):
        repos = cast(FilePath | Iterable[FilePath], evidence)
        work = await asyncio.to_thread(load_work, repos, author, runner.output_path)
        evidence = [build_work_document(work)] if is_collection(evidence) else build_work_document(work)
    metric = load_metric(KeywordFit(keyword_list, work), options)
    documents = load_documents(
        evidence, metric, options, outputs=[get_run_target(runner.output_path)], other_inputs=[job]
    )
    names = [keyword.name for keyword in keyword_list.keywords]
    log.info(f"{format_count(len(names), 'keyword')}: {format_keywords(names)}.")
    return metric, documents


def _log_gates(rubric: Rubric) -> None:
    gates = [criterion for criterion in rubric.criteria if criterion.gate]
    gate_count = format_count(len(gates), "gate") if gates else "no gate"
    log.info(f"{format_count(len(rubric.criteria), 'requirement')}, {gate_count}.")
    for gate in gates:
        log.info(f"Gate {gate.id}{' (must not hold)' if gate.expect == 'absent' else ''}: {gate.text}")
    for criterion in rubric.criteria:
        if criterion.possible_gate:
            log.info(f"Possible gate {criterion.id}: {criterion.text}")
