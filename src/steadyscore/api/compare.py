"""`compare`: several judges on the same documents, and against human labels."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Unpack, overload

from steadyscore.analysis.compare.study import DEFAULT_REPEAT_COUNT, CandidateJudge, compare_judges, open_candidates
from steadyscore.api.common import FilePath, make_sync_wrapper, to_path
from steadyscore.api.datasets import Dataset
from steadyscore.api.inputs import load_documents, to_collection
from steadyscore.api.options import InputOptions, create_runner, load_metric
from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.core.rubric import PinnedJudge
from steadyscore.engine.estimate import Estimate, estimate_usage
from steadyscore.engine.settings import RequestOptions
from steadyscore.judges.base import Judge
from steadyscore.metrics import RubricLike
from steadyscore.storage.comparisons import Comparison
from steadyscore.storage.human_labels import load_human_labels
from steadyscore.storage.pin import write_pin
from steadyscore.storage.study_files import save_study

type Judges = str | Sequence[str | Judge]
type Labels = FilePath | Iterable[Mapping[str, Any]]

RECOMMENDED = "recommended"

log = logging.getLogger("steadyscore")


class CompareOptions(InputOptions, RequestOptions, total=False):
    runs: int
    """How often a judge that samples scores each document."""
    labels: Labels | None
    """Human labels, as an answers file, a table file, or rows with `id`, `label` and optionally `criterion`."""
    pin: str | None
    """Write this judge into the rubric file. "recommended" selects the one that the labels favour."""
    reason: str | None
    """The reason to write beside the pinned judge, in place of its statistics."""
    out: FilePath | None
    """Save the comparison to this JSON file, for `report`."""


@overload
async def acompare(
    rubric: RubricLike,
    documents: Dataset,
    judges: Judges,
    *,
    dry_run: Literal[False] = False,
    **options: Unpack[CompareOptions],
) -> Comparison: ...
@overload
async def acompare(
    rubric: RubricLike, documents: Dataset, judges: Judges, *, dry_run: Literal[True], **options: Unpack[CompareOptions]
) -> dict[str, Estimate]: ...
async def acompare(
    rubric: RubricLike, documents: Dataset, judges: Judges, *, dry_run: bool = False, **options: Unpack[CompareOptions]
) -> Comparison | dict[str, Estimate]:
    """Score `documents` with each of `judges`, which are names, `NAME=URL` or objects. `confirm` is "off" by default.

    With `dry_run`, return an `Estimate` by judge name. The other keywords are as for `score_many`.
    """
    runner = create_runner({"confirm": "off", **options}, CompareOptions, dry_run=dry_run)
    metric, out, pin = load_metric(rubric, options), to_path(options.get("out")), options.get("pin")
    source = options.get("labels")
    source = Path(source) if isinstance(source, str) else source
    items = to_collection(documents, repeatable=True)
    loaded = load_documents(items, metric, options, outputs=[(out, "study")], other_inputs=[rubric, source])
    labels = [] if source is None else load_human_labels(source)
    repeat_count = options.get("runs", DEFAULT_REPEAT_COUNT)
    async with (
        runner,
        open_candidates(runner, [judges] if isinstance(judges, str) else judges, repeat_count) as candidates,
    ):
        rubric_path = _validate_pin(pin, rubric, candidates, has_labels=bool(labels)) if pin else None
        if dry_run:
            return {
                each.name: await estimate_usage(each.engine, metric, loaded, repeats=each.repeats)
                for each in candidates
            }
        comparison = await compare_judges(runner, candidates, metric, loaded, labels)
    if out:
        save_study(out, comparison)
    if pin and rubric_path:
        _pin_judge(rubric_path, pin, options.get("reason"), comparison, candidates)
    return comparison


compare = make_sync_wrapper(acompare)


def select_pinned_judge(comparison: Comparison, pin: str) -> str | None:
    """Return the name that `pin` stands for, or None if verdicts are missing or no judge can be recommended."""
    if any(judge.failed for judge in comparison.judges):
        return None
    return comparison.recommendation.judge if comparison.recommendation and pin == RECOMMENDED else pin


def _validate_pin(pin: str, rubric: RubricLike, candidates: list[CandidateJudge], *, has_labels: bool) -> Path:
    """Return the rubric file to write to."""
    option = format_option("pin")
    if not isinstance(rubric, PathLike):
        problem = f"{rubric} is built in" if isinstance(rubric, str) else "this rubric is not a Path"
        raise InputError(
            f"{option} writes into a rubric file, and {problem}: name its judge with {format_option('judge')}."
        )
    names = [each.name for each in candidates] + ([RECOMMENDED] if has_labels else [])
    if pin not in names:
        hint = "" if has_labels else f", or with {format_option('labels')}, {RECOMMENDED}"
        raise InputError(f"{option} takes one of {', '.join(names)}{hint}.")
    return Path(rubric)


def _pin_judge(
    path: Path, pin: str, reason: str | None, comparison: Comparison, candidates: list[CandidateJudge]
) -> None:
    from steadyscore.reports.comparison import describe_pin_reason

    if (name := select_pinned_judge(comparison, pin)) is None:
        is_incomplete = any(judge.failed for judge in comparison.judges)
        cause = "some verdicts are missing" if is_incomplete else "no judge can be recommended"
        log.warning(f"Nothing was pinned, as {cause}.")
        return
    index, recommendation = [each.name for each in candidates].index(name), comparison.recommendation
    if not reason and recommendation and recommendation.judge == name:
        reason = recommendation.reason
    judge_name = candidates[index].engine.client.name
    write_pin(
        path, PinnedJudge(name=judge_name, reason=reason or describe_pin_reason(comparison.judges[index], comparison))
    )
    log.info(f"Pinned {judge_name} in {path}.")
