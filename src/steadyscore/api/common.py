"""Conventions of the Python calls: a `str` is text, a `Path` is a file, and each blocking call wraps an async one."""

from collections.abc import Callable, Coroutine
from functools import wraps
from os import PathLike
from pathlib import Path
from typing import Any

from steadyscore.core.errors import InputError
from steadyscore.engine.concurrency import run_coroutine_sync
from steadyscore.readers.documents import read_document

type TextOrFile = str | PathLike[str]
type FilePath = str | PathLike[str]
"""For a parameter that can only be a file, where a `str` is a path too."""


def make_sync_wrapper[**P, R](call: Callable[P, Coroutine[Any, Any, R]]) -> Callable[P, R]:
    """Return the blocking version of an async function named `aNAME`. It also works inside a running event loop."""

    @wraps(call)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R:
        return run_coroutine_sync(call(*args, **kwargs))

    wrapper.__name__ = wrapper.__qualname__ = call.__name__.removeprefix("a")
    return wrapper


def resolve_text(source: TextOrFile) -> str:
    if isinstance(source, PathLike):
        return read_document(Path(source))
    if not isinstance(source, str):
        raise InputError(f"Give text as a str or a file as a Path, not {type(source).__name__}.")
    return source


def to_path(path: FilePath | None) -> Path | None:
    return Path(path) if path else None
