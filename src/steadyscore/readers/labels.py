"""Read the human labels that `compare --labels FILE` evaluates judges against."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from steadyscore.core.errors import InputError
from steadyscore.readers.tables import read_table

_COLUMNS = ("id", "criterion", "label", "outcome", "note")


@dataclass(frozen=True, slots=True)
class HumanLabel:
    document: str
    criterion: str | None
    """The criterion's id or text. None if the label is for the document's outcome."""
    value: str
    location: str
    note: str = ""
    hash: str | None = None
    """Of the text and criterion that it was written for, if its file records that."""
    blind: bool = False
    """It was given for a random sample, without sight of the judge's verdict. Only an answers file records this."""
    is_answer: bool = False
    """It comes from an answers file, in which `document` may be a file name in place of a path."""


def read_labels(path: Path) -> list[HumanLabel]:
    return parse_labels((row.location, row.cells) for row in read_table(path, _COLUMNS))


def parse_labels(rows: Iterable[tuple[str, Mapping[str, Any]]]) -> list[HumanLabel]:
    """Return the labels in `rows`, which are pairs of a location and cells. Rows with an empty label are skipped."""
    label_by_key: dict[tuple[str, str | None], HumanLabel] = {}
    for label in _iter_labels(rows):
        existing = label_by_key.setdefault((label.document, label.criterion), label)
        if existing.value != label.value:
            raise InputError(
                f"{label.location}: {label.document} is also labelled {existing.value} at {existing.location}."
            )
    if not label_by_key:
        raise InputError("There are no labels: each row needs an `id` and a `label`.")
    return list(label_by_key.values())


def _iter_labels(rows: Iterable[tuple[str, Mapping[str, Any]]]) -> Iterator[HumanLabel]:
    for location, cells in rows:
        if not isinstance(cells, Mapping):
            raise InputError(f"{location} must be a dict with `id` and `label`, not {type(cells).__name__}.")
        value = cells.get("label", cells.get("outcome"))
        word = "" if value is None else "_".join(str(value).lower().split())
        document_id = str(cells.get("id", "")).strip()
        if word and not document_id:
            raise InputError(f"{location}: a label needs the `id` of its document.")
        if word:
            criterion, note = (str(cells.get(name) or "").strip() for name in ("criterion", "note"))
            yield HumanLabel(document_id, criterion or None, word, location, note)
