"""Identify the files that steadyscore wrote. They are never scored, and only they may be overwritten."""

import os
import re
from pathlib import Path
from typing import Literal

from steadyscore.readers.text import open_binary
from steadyscore.storage.runs import is_saved_run

type OutputKind = Literal[
    "saved run", "CSV export", "study", "page", "baseline", "calibration", "JUnit report", "Markdown summary"
]

_SAMPLE_BYTES = 1 << 16
_SIGNATURES: dict[OutputKind, bytes] = {
    "CSV export": rb"\A\xef\xbb\xbfid,outcome,score,low,high,merit,grade,reason,(.*,)?findings\r?\n",
    "study": rb'\A.{0,3}\{\s*"format"\s*:\s*"steadyscore-(stability|ladder|comparison)"',
    "page": rb'(?s)\A<!doctype html>.*\n<p class="kind">steadyscore ',
    "baseline": rb'(?s)\A.{0,3}\{.*"format"\s*:\s*"steadyscore-baseline"',  # a formatter may have sorted its keys
    "calibration": rb'(?s)\A.{0,3}\{.*"format"\s*:\s*"steadyscore-calibration"',
    "JUnit report": rb'(?s)\A<\?xml .*<testcase classname="[^"]*" name="the set as a whole"',
    "Markdown summary": rb"\A## steadyscore: ",
}


def identify_output(path: Path) -> OutputKind | None:
    """Return the kind of output that `path` holds, or None if steadyscore did not write it."""
    if not path.is_file():
        return None
    if is_saved_run(path):
        return "saved run"
    with open_binary(path) as stream:
        sample = stream.read(_SAMPLE_BYTES)
        stream.seek(max(len(sample), stream.seek(0, os.SEEK_END) - _SAMPLE_BYTES))
        sample += stream.read()
    return next((kind for kind, signature in _SIGNATURES.items() if re.match(signature, sample)), None)
