"""Open input files and decode them. All readers use these functions, so errors and limits are uniform."""

import io
import logging
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from steadyscore.core.errors import InputError

MAX_FILE_BYTES = 50_000_000
MAX_NESTING = 200

# The encodings of editors and spreadsheets. Unrestricted, chardet detects a short file with "£5" as DOS text.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman", "iso-8859-2", "koi8-r"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("cp932", "euc-jp", "gb18030", "big5", "cp949"),
)
_SAMPLE_BYTES = 65_536

log = logging.getLogger("steadyscore")


def read_text(path: Path) -> str:
    """Return the content of a text file, with `\\n` line endings and no byte-order mark."""
    return decode_text(read_bytes(path), path)


def read_bytes(path: Path) -> bytes:
    with open_binary(path) as stream:
        if path.stat().st_size > MAX_FILE_BYTES or len(data := stream.read(MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
        return data


def decode_text(data: bytes, path: Path, declared_encoding: str | None = None) -> str:
    with _open_decoder(io.BytesIO(data), path, declared_encoding) as text:
        return text.read()


@contextmanager
def open_text(path: Path) -> Iterator[io.TextIOWrapper]:
    """Open a text file of any size for streaming."""
    with open_binary(path) as stream, _open_decoder(stream, path) as text:
        yield text


@contextmanager
def open_binary(path: Path) -> Iterator[io.BufferedReader]:
    """Open a file, and convert any `OSError` to an `InputError`."""
    try:
        if path.is_dir():
            raise InputError(f"{path} is a directory, and a file is needed here.")
        with path.open("rb") as stream:
            yield stream
    except FileNotFoundError:
        raise InputError(f"{path} does not exist.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from None


def validate_unpacked_size(stream: io.BufferedReader | io.BytesIO, path: Path, max_bytes: int) -> None:
    """Reject a zip archive that unpacks to more than `max_bytes`. A small Office file can exceed the memory."""
    with zipfile.ZipFile(stream) as archive:
        if sum(member.file_size for member in archive.infolist()) > max_bytes:
            raise InputError(f"{path} unpacks to more than the limit of {max_bytes // 10**6} MB.")
    stream.seek(0)


def reject_code_fence(head: str, path: Path) -> None:
    """Reject a file whose `head` is a Markdown code fence, which copying from a chat often includes."""
    if re.match(r"\s*(?:```|~~~)", head):
        raise InputError(f"{path} is wrapped in a Markdown code fence. Delete its first and last lines (```).")


def build_nesting_error(location: object) -> InputError:
    return InputError(f"{location} is nested deeper than the limit of {MAX_NESTING} levels.")


@contextmanager
def _open_decoder(
    stream: io.BufferedReader | io.BytesIO, path: Path, declared_encoding: str | None = None
) -> Iterator[io.TextIOWrapper]:
    encoding = declared_encoding or _detect_encoding(stream, path)
    stream.seek(0)
    try:
        text = io.TextIOWrapper(stream, encoding)
    except LookupError, ValueError:
        raise InputError(f"{path} declares the unknown encoding {encoding!r}. Save it as UTF-8 text.") from None
    try:
        with text:
            yield text
    except UnicodeError:
        raise InputError(f"{path} mixes text encodings or is cut off. Save it again as UTF-8.") from None


def _detect_encoding(stream: io.BufferedReader | io.BytesIO, path: Path) -> str:
    # A dataset can be of any size, so the sample is the first block that is non-ASCII or UTF-16.
    blocks = iter(lambda: stream.read(_SAMPLE_BYTES) + stream.readline(_SAMPLE_BYTES), b"")
    if not (sample := next((block for block in blocks if not block.isascii() or b"\0" in block[:2]), None)):
        return "utf-8"
    import chardet

    if not (encoding := chardet.detect(sample, include_encodings=_ENCODINGS, no_match_encoding=None)["encoding"]):
        raise InputError(f"{path} is not text, or is in an encoding that cannot be read. Save it as UTF-8 text.")
    if not encoding.lower().startswith("utf"):
        _warn_of_encoding(path, encoding)
    return encoding


@lru_cache(maxsize=1024)  # a dataset is opened several times
def _warn_of_encoding(path: Path, encoding: str) -> None:
    log.warning("%s is not UTF-8, and was read as %s. If letters look wrong, save it as UTF-8.", path, encoding)
