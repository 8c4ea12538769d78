"""Saved runs: JSON Lines with a `RunHeader` and `ResultRecord` lines. See docs/reference/files.md."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field

from steadyscore.core.document import Document
from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.core.result import Result
from steadyscore.core.rubric import Rubric
from steadyscore.core.verdict import Usage
from steadyscore.readers.text import open_binary, open_text
from steadyscore.storage.calibrations import Accuracy
from steadyscore.storage.formats import CompleteUsage, StoredFormat, get_adapter, parse_json

_MAX_SAMPLE_BYTES = 1 << 16
_MAX_BYTE_ORDER_MARK_BYTES = 4


@dataclass(slots=True)
class JudgeRecord:
    name: str
    identity: str
    samples: bool


@dataclass(slots=True, kw_only=True)
class RunHeader:
    """The first line."""

    created: str
    metric: str
    judges: Annotated[list[JudgeRecord], Field(min_length=1)]
    confirm: str
    results: int
    """The number of lines that follow."""
    usage: CompleteUsage
    stopped: str | None
    rubric: dict[str, Any] | None
    """None if each case has its own rubric."""
    definition: dict[str, Any] | None = None
    """The metric's definition, if it differs from `rubric`."""
    is_calibrated: bool = False
    accuracy: Accuracy | None = None

    def to_json(self) -> str:
        data = RUN_FORMAT.envelope | get_adapter(RunHeader).dump_python(self, exclude_defaults=True)
        return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


RUN_FORMAT = StoredFormat("steadyscore-run", 1, RunHeader, "saved run")


@dataclass(frozen=True, slots=True)
class SavedRun:
    """The header of a saved run. Each iteration reads its results from `path` again, in input order."""

    path: Path
    created: str
    metric: str
    rubric: Rubric | None = field(repr=False)
    """None if each document has its own."""
    definition: Mapping[str, Any] = field(repr=False)
    """The return value of `Metric.get_definition`."""
    judges: Mapping[str, str]
    """Names by identity: the judge, then the escalation judge if there was one."""
    samples: bool
    """Whether the judge is stochastic."""
    confirm: str
    usage: Usage
    """The usage of the whole run, including drafting."""
    stopped: str | None
    """Why it stopped sending requests before the end."""
    count: int
    is_calibrated: bool = False
    accuracy: Accuracy | None = field(default=None, repr=False)
    """What the run's calibration measured against labels."""

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Result]:
        from steadyscore.storage.run_records import ResultRecord  # most commands read no run

        result_count = 0
        with open_text(self.path) as file:
            file.readline()
            for line_number, line in enumerate(file, 2):
                if line.strip():
                    with RUN_FORMAT.explain_errors(self.path, line_number):
                        result = parse_json(ResultRecord, line).to_result(self.rubric)
                    result_count += 1
                    yield result
        if result_count != self.count:
            raise InputError(
                f"{self.path} is cut off or was edited: it has {result_count:,} of its {self.count:,} results."
            )

    def iter_documents(self) -> Iterator[SavedDocument]:
        """Yield the documents for rescoring.

        They have no `answers`: those are keyed by id, which another rubric may use for another criterion.
        Rescoring takes a person's answers from the findings instead, and matches them by the criterion's text.
        """
        for result in self:
            values = {name: getattr(result.document, name) for name in Document.__slots__ if name != "answers"}
            yield SavedDocument(**values, result=result, run=self)


@dataclass(frozen=True, slots=True, kw_only=True)
class SavedDocument(Document):
    """A document from a saved run, with its saved result."""

    result: Result = field(repr=False, compare=False)
    run: SavedRun = field(repr=False, compare=False)

    def select_for_metric(self, name: str) -> Self:
        """Return the document with the saved result of the included metric `name`, if the run has one."""
        document = super().select_for_metric(name)
        if self.run.metric == name:
            return document
        definition = self.run.definition.get("included", {}).get(name, {})
        result = self.result.included.get(name) or replace(self.result, case=None)
        return replace(document, result=result, run=replace(self.run, rubric=None, definition=definition))


def is_saved_run(path: Path) -> bool:
    if not path.is_file():
        return False
    with open_binary(path) as stream:
        # Without its zero bytes, the ASCII in a UTF-16 or UTF-32 file reads as it does in any other encoding.
        first_line = stream.readline(_MAX_SAMPLE_BYTES).replace(b"\0", b"").decode("latin-1")
    return 0 <= first_line.find("{") <= _MAX_BYTE_ORDER_MARK_BYTES and RUN_FORMAT.is_declared_in(first_line)


def read_run(path: Path) -> SavedRun:
    with open_text(path) as file:
        if not is_saved_run(path):
            raise InputError(f"{path} is not a saved run. Save one with {format_option('out', 'run.jsonl')}.")
        header = RUN_FORMAT.parse(file.readline().rstrip(), path)
    with RUN_FORMAT.explain_errors(path, 1):
        rubric = Rubric.model_validate(header.rubric) if header.rubric else None
    return SavedRun(
        path=path,
        created=header.created,
        metric=header.metric,
        rubric=rubric,
        definition=header.definition or header.rubric or {},
        judges={judge.identity: judge.name for judge in header.judges},
        samples=header.judges[0].samples,
        confirm=header.confirm,
        usage=header.usage,
        stopped=header.stopped,
        count=header.results,
        is_calibrated=header.is_calibrated,
        accuracy=header.accuracy,
    )
