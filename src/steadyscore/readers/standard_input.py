"""Standard input as a JSON Lines file. It is copied to disk, because a dataset is validated before it is scored."""

import os
import shutil
import sys
import tempfile
import weakref
from pathlib import Path

from steadyscore.core.errors import InputError

STANDARD_INPUT = Path("-")


class _StandardInputPath(Path):
    """The temporary file's path, which messages and row ids show as `stdin`."""

    def __fspath__(self) -> str:
        return super().__str__()

    def __str__(self) -> str:
        return "stdin"


def spool_standard_input() -> Path:
    """Return the path of a copy of standard input. The copy is deleted with the returned object."""
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("- reads JSON Lines from standard input, and nothing is piped to it.")
    descriptor, name = tempfile.mkstemp(suffix=".jsonl")
    path = _StandardInputPath(name)
    weakref.finalize(path, os.unlink, name)
    with os.fdopen(descriptor, "wb") as stream:
        shutil.copyfileobj(sys.stdin.buffer, stream)
    return path
