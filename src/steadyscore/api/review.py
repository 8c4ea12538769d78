"""`review`: correct the verdicts of a saved run in a browser."""

from os import PathLike
from pathlib import Path

from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.reports.review.server import ReviewServer
from steadyscore.reports.review.session import ReviewSession
from steadyscore.storage.files import is_same_file
from steadyscore.storage.runs import read_run

DEFAULT_SAMPLE_SIZE = 100


def review(
    run: str | PathLike[str],
    *,
    answers: str | PathLike[str],
    blind: bool = False,
    sample: int | None = None,
    seed: int | None = None,
    port: int = 0,
) -> ReviewServer:
    """Serve a saved run on loopback, with controls that write to the file `answers`. Return the running server.

    `blind` hides the verdicts, and shows `sample` rows (100 by default) that are drawn at random with `seed`.
    """
    for name, value in (("sample", sample), ("seed", seed)):
        if value is not None and not blind:
            raise InputError(f"{format_option(name)} needs {format_option('blind', True)}.")
    if sample is not None and sample < 1:
        raise InputError(f"{format_option('sample')} must be at least 1, and is {sample}.")
    saved_run, answers_path = read_run(Path(run)), Path(answers)
    if is_same_file(answers_path, saved_run.path):
        raise InputError(f"{answers_path} is the saved run: name another file, such as answers.yaml.")
    if not answers_path.resolve().parent.is_dir():
        raise InputError(f"Cannot write {answers_path}: there is no directory {answers_path.parent}.")
    sample_size = (sample or DEFAULT_SAMPLE_SIZE) if blind else None
    return ReviewServer(ReviewSession(saved_run, answers_path, sample_size, seed or 0), port)
