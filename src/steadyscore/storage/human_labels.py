"""Human labels from either a table of labels or an answers file."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from steadyscore.core.errors import InputError
from steadyscore.readers.json_rows import read_json_values
from steadyscore.readers.labels import HumanLabel, parse_labels, read_labels
from steadyscore.readers.tables import YAML_SUFFIXES
from steadyscore.readers.yaml import YamlFile
from steadyscore.storage.answers import parse_answer


def load_human_labels(source: str | PathLike[str] | Iterable[Mapping[str, Any]]) -> list[HumanLabel]:
    """Return the labels in `source`: the path of a table or of an answers file, or the rows of a table.

    An answer's label keeps its `hash`, which `pair_with_outcome` checks against the text.
    """
    if not isinstance(source, str | PathLike):
        return parse_labels((f"label {number}", row) for number, row in enumerate(source, 1))
    path = Path(source)
    if path.suffix.lower() in YAML_SUFFIXES and _has_answers((file := YamlFile(path)).data):
        return list(_iter_answer_labels(file))
    if path.suffix.lower() == ".json" and any(_has_answers(value) for _, value, _ in read_json_values(path)):
        return list(_iter_answer_labels(YamlFile(path)))
    return read_labels(path)


def _has_answers(data: Any) -> bool:
    """A table can also be a mapping of mappings, by row or by column, but then it names its label column."""
    if not isinstance(data, dict) or not all(isinstance(values, dict) for values in data.values()):
        return False
    key_sets = [{str(key).strip().lower() for key in mapping} for mapping in (data, *data.values())]
    has_label_column = [not keys.isdisjoint(("label", "outcome")) for keys in key_sets]
    return any(data.values()) and not has_label_column[0] and not all(has_label_column[1:])


def _iter_answer_labels(file: YamlFile) -> Iterator[HumanLabel]:
    for name, values in (file.data or {}).items():
        document_id = name.replace("\\", "/").removeprefix("./")
        for criterion_id, value in values.items():
            try:
                answer = parse_answer(value)
            except InputError as error:
                raise file.build_error(str(error), [name, criterion_id]) from None
            word = answer.label if isinstance(answer.label, str) else "yes" if answer.label else "no"
            location = f"{file.path}, {name}"
            yield HumanLabel(
                document_id, criterion_id, word, location, answer.note, answer.hash, answer.blind, is_answer=True
            )
