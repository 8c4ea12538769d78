"""Load and validate rubric files."""

import re
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from steadyscore.core.errors import InputError
from steadyscore.core.rubric import RUBRIC_VERSION, Criterion, Rubric
from steadyscore.readers.validation import describe_validation_error
from steadyscore.readers.yaml import YamlFile


def is_rubric_file(path: Path) -> bool:
    """Whether `path`, where a job advert is also accepted, names a rubric file."""
    return path.suffix.lower() in (".yaml", ".yml", ".json")


def load_rubric(path: str | PathLike[str]) -> Rubric:
    """Read a rubric file. An invalid one raises InputError with the file, the line and a remedy."""
    return parse_rubric_file(YamlFile(Path(path)))


def parse_rubric_file(file: YamlFile) -> Rubric:
    if not isinstance(file.data, dict):
        raise file.build_error("this is not a rubric: it needs a `criteria:` list")
    if re.fullmatch(r"\d{1,9}", str(file.data.get("version"))):
        version = file.data["version"] = int(file.data["version"])
        if version > RUBRIC_VERSION:
            raise file.build_error(
                f"rubric version {version} is newer than this steadyscore reads: upgrade it", ["version"]
            )
    file.data.setdefault("name", file.path.stem)
    return file.validate(Rubric)


def build_rubric(data: Mapping[str, Any] | Iterable[str | Criterion | Mapping[str, Any]]) -> Rubric:
    """Build a rubric from the data of a rubric file, or from a list of criteria."""
    if isinstance(data, type):
        raise InputError(f"A rubric or metric must be an instance, not a class: give {data.__name__}().")
    if not isinstance(data, Iterable):
        raise InputError(f"Give a rubric as a Path, a built-in name, a list or a dict, not {type(data).__name__}.")
    try:
        return Rubric.model_validate(data if isinstance(data, Mapping) else {"criteria": list(data)})
    except ValidationError as error:
        message, location = describe_validation_error(error, Rubric)
        raise InputError(f"Invalid rubric at {'.'.join(map(str, location))}: {message}") from None
