"""Atomic file writes."""

import glob
import io
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryFile
from typing import BinaryIO, TextIO, cast

_ABANDONED_AFTER_SECONDS = 60


def open_spool(directory: Path, encoding: str = "utf-8") -> io.TextIOWrapper:
    """Open a temporary file in `directory` that has no name, so that a killed process cannot leave it behind."""
    return TemporaryFile("w+", encoding=encoding, errors="backslashreplace", newline="", dir=directory)


@contextmanager
def atomic_writer(path: Path, encoding: str = "utf-8", *, private: bool = False) -> Iterator[TextIO]:
    """Yield a file whose content replaces `path` if the block ends without an error. `private` means mode 0600."""
    target = path.resolve()
    mode = 0o600 if private else 0o666
    with open_spool(target.parent, encoding) as spool:
        yield spool
        spool.seek(0)
        partial_path = target.with_name(f".{target.name}.{token_hex(4)}.partial")
        try:
            with open(partial_path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                if target.exists() and not private:
                    shutil.copymode(target, partial_path)
                shutil.copyfileobj(cast(BinaryIO, spool.buffer), file)
            partial_path.replace(target)
        finally:
            partial_path.unlink(missing_ok=True)
    _remove_abandoned_copies(target)


def write_file(path: Path, text: str, *, private: bool = False) -> None:
    with atomic_writer(path, private=private) as file:
        file.write(text)


def write_markdown(path: Path, text: str) -> None:
    if is_step_summary(path) and path.exists() and path.stat().st_size:
        with path.open("a", encoding="utf-8") as file:
            file.write(f"\n{text}")
    else:
        write_file(path, text)


def is_step_summary(path: Path) -> bool:
    """Whether `path` is the job summary of GitHub Actions, which the commands of one step share."""
    summary_path = os.environ.get("GITHUB_STEP_SUMMARY")
    return bool(summary_path and is_same_file(path, Path(summary_path)))


def is_same_file(first: Path, second: Path) -> bool:
    return first.samefile(second) if first.exists() and second.exists() else first.resolve() == second.resolve()


def _remove_abandoned_copies(target: Path) -> None:
    """Delete the partial files of processes that were killed during the copy. A recent one may have a live writer."""
    for partial_path in target.parent.glob(f".{glob.escape(target.name)}.[0-9a-f]*.partial"):
        with suppress(OSError):
            if time.time() - partial_path.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                partial_path.unlink()
