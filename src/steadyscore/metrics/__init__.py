"""Metrics only build rubrics and passages. This finds the one that a user means."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from steadyscore.core.errors import InputError
from steadyscore.core.rubric import Criterion, Rubric
from steadyscore.metrics.base import Metric, RubricMetric
from steadyscore.metrics.pass_mark import override_pass_mark
from steadyscore.readers.rubrics import build_rubric, load_rubric

BUILT_IN = {
    "bias": "Bias",
    "checklist": "Checklist",
    "context_recall": "ContextRecall",
    "correctness": "Correctness",
    "faithfulness": "Faithfulness",
    "format": "Format",
}

type RubricLike = (
    Metric | Rubric | str | PathLike[str] | Mapping[str, Any] | Sequence[str | Criterion | Mapping[str, Any]]
)


def resolve_metric(rubric: RubricLike, pass_mark: float | None = None) -> Metric:
    """A metric from a built-in name, a rubric, its file, its data, or a list of criteria."""
    return override_pass_mark(_resolve_metric(rubric), pass_mark)


def build_rubric_metric(rubric: Rubric) -> RubricMetric:
    for name in rubric.include:
        if name not in BUILT_IN:
            raise InputError(f"The rubric {rubric.name} includes {name[:60]!r}: use one of {', '.join(BUILT_IN)}.")
    return RubricMetric(rubric, {name: _resolve_metric(name) for name in rubric.include})


def _resolve_metric(rubric: RubricLike) -> Metric:
    if isinstance(rubric, Metric):
        return rubric
    if isinstance(rubric, Rubric):
        return build_rubric_metric(rubric)
    if isinstance(rubric, PathLike):
        return build_rubric_metric(load_rubric(Path(rubric)))
    if not isinstance(rubric, str):
        return build_rubric_metric(build_rubric(rubric))
    if rubric not in BUILT_IN:
        raise InputError(
            f"{rubric[:60]!r} is not a built-in rubric ({', '.join(BUILT_IN)}). "
            "Give a rubric file as a Path, and criteria as a list."
        )
    metric: Metric = getattr(import_module(f"{__name__}.{rubric}"), BUILT_IN[rubric])()
    return metric
