"""Stream the samples of Inspect's .eval log, a zip archive with one JSON file for each."""

import json
import re
import zipfile
import zlib
from compression import zstd
from pathlib import Path
from typing import Any

from steadyscore.core.errors import InputError
from steadyscore.readers.cells import MAX_ROW_BYTES, FloatLiteral, build_row_size_error
from steadyscore.readers.row_lists import LocatedObjects, require_object
from steadyscore.readers.text import open_binary

_HEADER = "header.json"


def read_eval_samples(path: Path) -> LocatedObjects:
    try:
        with open_binary(path) as stream, zipfile.ZipFile(stream) as archive:
            # A sample that was retried is stored again under the same name, and the archive resolves to the last.
            names = {name for name in archive.namelist() if name.startswith("samples/") and name.endswith(".json")}
            # Inspect writes the header when the evaluation ends.
            has_header = _HEADER in archive.namelist()
            status = _read_member(path, archive, _HEADER)[1].get("status") if has_header else "started"
            for name in sorted(names, key=_build_sort_key):
                location, sample = _read_member(path, archive, name)
                yield location, sample | {"log_status": status}
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, zstd.ZstdError, ValueError, EOFError, RuntimeError) as error:
        raise InputError(f"{path} is not a complete Inspect log ({error}).") from None


def _read_member(path: Path, archive: zipfile.ZipFile, name: str) -> tuple[str, dict[str, Any]]:
    location = f"{path}, {name}"
    if archive.getinfo(name).file_size > MAX_ROW_BYTES:
        raise build_row_size_error(location)
    with archive.open(name) as member:
        return require_object(location, json.loads(member.read(MAX_ROW_BYTES), parse_float=FloatLiteral))


def _build_sort_key(name: str) -> tuple[str, str]:
    """Samples are stored in order of completion. Sort them by id and epoch, with 2 before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name
