"""Validating a command's output paths before it does any work."""

import os
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path
from typing import Literal

from steadyscore.core.errors import InputError
from steadyscore.storage.csv_export import is_csv_path
from steadyscore.storage.files import is_same_file, is_step_summary
from steadyscore.storage.outputs import OutputKind, identify_output

type Target = tuple[Path | None, OutputKind | Literal["draft"]]
"""A path, or None for an option that was not given, and the kind of output for it."""

_NOT_RUN_SUFFIXES = (".htm", ".html", ".md", ".pdf", ".tsv", ".xls", ".xlsx", ".xml")


def validate_outputs(targets: Iterable[Target], inputs: Iterable[Path | None] = ()) -> None:
    """Raise InputError unless every path can be written without destroying an input, another output or a user's file.

    A file is replaced only if it is empty, or is an earlier output of the same kind.
    """
    outputs = [(path, kind) for path, kind in targets if path]
    sources = [source for source in inputs if source]
    for (first, first_kind), (second, second_kind) in combinations(outputs, 2):
        if is_same_file(first, second):
            raise InputError(f"{second} is named for both the {first_kind} and the {second_kind}: choose two names.")
    for path, kind in outputs:
        _validate_writable(path)
        if any(is_same_file(path, source) for source in sources):
            raise InputError(f"{path} is one of the inputs, and is never overwritten: choose another name.")
        _validate_suffix(path, kind)
        _validate_replaceable(path, kind)


def get_run_target(path: Path | None) -> Target:
    return path, "CSV export" if path and is_csv_path(path) else "saved run"


def _validate_writable(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a {'directory' if path.is_dir() else 'device or pipe'}: name a file to write.")
    directory = path.resolve().parent if path.is_symlink() else path.parent
    if not directory.is_dir():
        raise InputError(f"Cannot write {path}: there is no directory {directory}.")
    if not os.access(directory, os.W_OK):
        raise InputError(f"Cannot write {path}: the directory is read-only.")
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"Cannot write {path}: the file is read-only.")


def _validate_suffix(path: Path, kind: str) -> None:
    suffix = path.suffix.lower()
    if kind == "saved run" and suffix in _NOT_RUN_SUFFIXES:
        raise InputError(
            f"A run cannot be saved as {path.suffix}: use .jsonl, which `steadyscore report` turns into a page, "
            "or .csv for a spreadsheet."
        )
    if kind == "page" and suffix not in (".html", ".htm"):
        raise InputError(f"A page cannot be saved as {path}: give a name that ends in .html.")
    if kind == "draft" and suffix not in (".yaml", ".yml"):
        raise InputError(f"A draft is YAML, and is read back by its ending: name it {path.with_suffix('.yaml')}.")


def _validate_replaceable(path: Path, kind: str) -> None:
    if not path.exists() or not path.stat().st_size or (kind == "Markdown summary" and is_step_summary(path)):
        return
    if (existing := identify_output(path)) == kind:
        return
    if kind == "draft":  # an earlier draft may have been edited
        problem = "exists"
    else:
        problem = f"is a {existing}, not a {kind}" if existing else f"is not a {kind} that steadyscore wrote"
    raise InputError(f"{path} {problem}, and is never overwritten: choose another name, or delete it first.")
