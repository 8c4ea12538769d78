"""Groups of options that several commands share. Each field has the name of its Python keyword."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from steadyscore.core.errors import InputError
from steadyscore.engine.settings import Settings
from steadyscore.metrics import BUILT_IN

_DOCUMENT_SUFFIXES = (".md", ".txt", ".pdf", ".docx", ".html")

OutputPath = Annotated[Path | None, Parameter(alias="-o")]
SliceColumn = Annotated[
    str | None, Parameter(group="Run", help="Summarize each value of this column too, and save the column in the run.")
]


@dataclass(frozen=True, kw_only=True)
class InputSettings:
    columns: Annotated[tuple[str, ...], Parameter(name="--column", show_default=False)] = ()
    """The column or path of a field, as in text=response.output; prompt= says that it has none. May be repeated."""
    rows: str | None = None
    """The path of the list of rows in a JSON or YAML file, as in results.items."""
    sheet: str | None = None
    """The sheet to read in a workbook that has rows on several."""
    prompt: Path | None = None
    """A file with the prompt, for documents that have none."""
    instructions: Path | None = None
    """A file with the instructions, for documents that have none."""
    context: Path | None = None
    """A file with the context, for documents that have none."""
    reference: Path | None = None
    """A file with the expected output, for documents that have none."""
    answers: Path | None = None
    """A YAML file of a person's answers, which decide those criteria."""
    count_quotations: bool = False
    """With the bias rubric, also fail a text for a stereotype that it quotes in order to reject it."""
    pass_mark: float | None = None
    """The lowest score that passes, in place of the rubric's own."""


@dataclass(frozen=True, kw_only=True)
class RunSettings:
    json: bool = False
    """Print one line of JSON for each document, in input order."""
    out: OutputPath = None
    """Save the run to this .jsonl file, to report on or score again, or export it to a .csv file."""
    keep_columns: Annotated[tuple[str, ...], Parameter(name="--keep-column", show_default=False)] = ()
    """Save this column of the dataset in the run too. May be repeated."""
    calibration: Path | None = None
    """Apply this file from `calibrate`, which must be for the same judge and rubric."""
    dry_run: bool = False
    """Show the first document as it was read, estimate requests, tokens and cost, and send no request."""
    cluster: str | None = None
    """Judge on the Dask cluster at this address. local or local:N starts workers on this machine."""


InputGroup = Annotated[InputSettings, Parameter(name="*", group="Input")]
RunGroup = Annotated[RunSettings, Parameter(name="*", group="Run")]
JudgeGroup = Annotated[Settings, Parameter(name="*", group="Judge", negative_bool="no-", negative=None)]
DEFAULT_INPUT, DEFAULT_RUN, DEFAULT_JUDGE = InputSettings(), RunSettings(), Settings()

PRINTING_OPTIONS = ("json", "max_flips", "max_sigma")
"""These select only the output format and the exit status, so the Python calls do not take them."""


def build_keywords(*groups: object) -> dict[str, Any]:
    """Return the fields of the dataclasses in `groups` as the keywords of a Python call."""
    keywords = {name: value for group in groups for name, value in vars(group).items() if name not in PRINTING_OPTIONS}
    if "columns" in keywords:
        keywords["columns"] = dict(map(_parse_column, keywords["columns"]))
    return keywords


def parse_rubric(argument: str) -> str | Path:
    """Return a built-in name as it is, and anything else as a path."""
    if argument in BUILT_IN:
        return argument
    if not Path(argument).exists():
        raise InputError(f"{argument}: no such rubric file. The built-in rubrics are {', '.join(BUILT_IN)}.")
    if Path(argument).suffix.lower() in _DOCUMENT_SUFFIXES:
        raise InputError(
            f"{argument} is not a rubric, which comes first. To make one from an advert or a prompt: "
            f"steadyscore draft {argument} -o rubric.yaml"
        )
    return Path(argument)


def require_inputs[T](inputs: tuple[T, ...]) -> tuple[T, ...]:
    if not inputs:
        raise InputError("Name at least one file, directory or dataset to score.")
    return inputs


def _parse_column(argument: str) -> tuple[str, str]:
    name, separator, column = argument.partition("=")
    if not separator:
        raise InputError(f"--column takes NAME=COLUMN, as in text=answer, not {argument!r}.")
    return name.strip().lower(), column
