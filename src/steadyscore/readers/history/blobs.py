"""Read file contents from a clone, to distinguish code changes from white space changes and generated code."""

import json
from codecs import BOM_UTF8
from collections.abc import Mapping
from typing import NamedTuple

from steadyscore.readers.history.git import Git
from steadyscore.readers.history.paths import MARKER_SEARCH_BYTES, has_generated_marker


class BlobSummary(NamedTuple):
    fingerprint: int
    """A hash of the code without its white space."""
    is_generated: bool


BLANK_FINGERPRINT = hash(b"")


def read_blob_summaries(git: Git, path_by_blob: Mapping[str, str]) -> dict[str, BlobSummary]:
    summaries = {}
    with git.open_output("cat-file", "--batch", "--buffer", stdin=(f"{blob}\n" for blob in path_by_blob)) as stream:
        for blob, path in path_by_blob.items():
            _, *type_and_size = stream.readline().split()
            if len(type_and_size) == 2:
                data = stream.read(int(type_and_size[1]) + 1).removeprefix(BOM_UTF8)
                code = _extract_notebook_code(data) if path.endswith(".ipynb") else data
                fingerprint = hash(code.translate(None, b" \t\r\n"))
                summaries[blob] = BlobSummary(fingerprint, has_generated_marker(data[:MARKER_SEARCH_BYTES]))
    return summaries


def _extract_notebook_code(data: bytes) -> bytes:
    """Return only the code cells, because rerunning a notebook changes its outputs and execution counts."""
    try:
        cells = json.loads(data)["cells"]
        return "".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code").encode()
    except ValueError, LookupError, TypeError, RecursionError:
        return data
