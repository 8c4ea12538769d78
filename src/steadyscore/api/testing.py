"""The baseline of one `assert_passes` call. Each has its own file, so parallel test workers never share one."""

import re
from os import PathLike
from pathlib import Path
from typing import Unpack

from steadyscore.analysis.baseline.changes import Change
from steadyscore.api.check import check
from steadyscore.api.inputs import SingleInput, load_documents
from steadyscore.api.options import InputOptions, load_metric, select_options, validate_options
from steadyscore.api.scoring import score
from steadyscore.core.option_names import format_keyword, use_option_format
from steadyscore.core.result import Result
from steadyscore.core.scale import FULL_POINTS
from steadyscore.engine.settings import JudgeOptions
from steadyscore.metrics import RubricLike
from steadyscore.storage.cache import compute_hash


class AssertionOptions(InputOptions, JudgeOptions, total=False):
    """The keywords of `assert_passes`."""


def locate_baseline(module: Path, test_name: str, call_number: int) -> tuple[Path, Path | None]:
    """Return the path to write, and the existing file for this assertion, which may have a longer name.

    A test's parameters are often its documents, so only their hash is in the name.
    """
    directory = module.parent / "baselines" / module.stem
    suffix = f".{call_number}.json" if call_number > 1 else ".json"
    name = re.sub(r"[^a-z0-9_]+", "-", test_name.partition("[")[0].lower())[:80]
    if name != test_name:  # names that differ only in punctuation or letter case must still get different files
        name, suffix = name.rstrip("-"), f"-{compute_hash(test_name).hex()[:8]}{suffix}"
    path = directory / f"{name}{suffix}"
    if path.exists():
        return path, path
    return path, min(directory.glob(f"{name}*{suffix}"), default=None) if "[" in test_name else None


def score_with_baseline(
    rubric: RubricLike,
    text: SingleInput | None,
    path: Path,
    existing_path: Path | None,
    update: bool,
    **options: Unpack[AssertionOptions],
) -> tuple[Result, Change | None]:
    """Return the result, and its change if it was compared with `existing_path`. `update` moves that file to `path`."""
    validate_options(options, AssertionOptions)
    metric, judge_options = load_metric(rubric, options), select_options(options, JudgeOptions)
    if isinstance(text, PathLike):  # its path may differ between checkouts, so it cannot be the id
        options.setdefault("id", "text")
    [document] = load_documents(text, metric, options)
    if update:
        path.parent.mkdir(parents=True, exist_ok=True)
        existing_path = existing_path.replace(path) if existing_path else path
    if existing_path is None:
        return score(metric, document, **judge_options), None
    changes: list[Change] = []
    with use_option_format(_format_pytest_option):
        check(
            metric,
            [document],
            baseline=existing_path,
            update=update,
            tolerance=FULL_POINTS,  # an assertion is about the outcome, so a lower score alone is not tested
            on_result=changes.append,
            **judge_options,
        )
    return changes[0].result, None if update else changes[0]


def _format_pytest_option(name: str, value: object) -> str:
    return "--steadyscore-update" if name == "update" else format_keyword(name, value)
