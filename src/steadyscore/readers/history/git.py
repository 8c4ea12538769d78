"""Run git on an untrusted clone, so that nothing in the clone's configuration can execute a program."""

import os
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from steadyscore.core.errors import InputError

_CONFIG_OVERRIDES = (
    "core.fsmonitor=false",
    f"core.hooksPath={os.devnull}",
    "log.showSignature=false",
    "core.useReplaceRefs=false",
)
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "none",  # a partial clone would fetch missing objects with a command that it configures
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_FLUSH": "0",
    "LC_ALL": "C",
}
# A git hook sets these variables, which would select the hook's repository in place of `Git.path`.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
# These options override the configuration, so that no external program runs and the output format is fixed.
LOG_COMMAND = (
    *("log", "-z", "--root", "--no-ext-diff", "--no-textconv", "--no-show-signature", "--no-notes", "--no-color"),
    *("--no-relative", "--no-abbrev", "--ignore-submodules", "--encoding=UTF-8", "-l1000", f"-O{os.devnull}"),
)
_CHUNK_BYTES = 1 << 20


class Git:
    def __init__(self, path: Path) -> None:
        self.path = path

    def read_text(self, *arguments: str, stdin: Iterable[str] = ()) -> str:
        with self.open_output(*arguments, stdin=stdin) as stream:
            return decode_output(stream.read())

    def read_records(self, *arguments: str, stdin: Iterable[str] = ()) -> Iterator[str]:
        """Yield the output split at each pair of NUL bytes, which cannot occur in a message or a path."""
        with self.open_output(*arguments, stdin=stdin) as stream:
            remainder = b""
            while chunk := stream.read(max(_CHUNK_BYTES, len(remainder))):
                complete, _, remainder = (remainder + chunk).rpartition(b"\0\0")
                if complete:
                    yield from decode_output(complete).lstrip("\0").split("\0\0")
            if remainder:
                yield decode_output(remainder).strip("\0")

    @contextmanager
    def open_output(self, *arguments: str, stdin: Iterable[str] = ()) -> Iterator[IO[bytes]]:
        settings = [part for setting in _CONFIG_OVERRIDES for part in ("-c", setting)]
        environment = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
        with TemporaryFile() as input_file, TemporaryFile() as error_file:
            input_file.write("".join(stdin).encode(errors="surrogateescape"))
            input_file.seek(0)
            try:
                process = subprocess.Popen(
                    ["git", "--no-pager", "-C", str(self.path), *settings, *arguments],
                    stdin=input_file,
                    stdout=subprocess.PIPE,
                    stderr=error_file,
                    env=environment | _ENVIRONMENT,
                )
            except FileNotFoundError:
                raise InputError("Reading a clone needs git, which is not installed or not on the PATH.") from None
            with process:
                assert process.stdout
                yield process.stdout
            if process.returncode:
                error_file.seek(0)
                raise self._build_error(decode_output(error_file.read()))

    def _build_error(self, message: str) -> InputError:
        if "not a git repository" in message:
            return InputError(f"{self.path} is not a git clone.")
        return InputError(f"git cannot read {self.path}: {' '.join(message.replace('fatal: ', '').split())[:400]}")


def decode_output(data: bytes) -> str:
    """Preserve invalid UTF-8 as surrogates, so that distinct file names stay distinct."""
    return data.decode(errors="surrogateescape")
