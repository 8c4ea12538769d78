"""The versioned loader. Every JSON file that steadyscore writes starts with its `format` and `version`."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path
from typing import Annotated, Any, NoReturn

from pydantic import PlainSerializer, TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationError

from steadyscore.core.errors import InputError
from steadyscore.core.verdict import Usage
from steadyscore.readers.text import open_text

type Number = int | float
"""`float` alone would read a score of 100 as 100.0, which reports would then print."""
type CompleteUsage = Annotated[Usage, PlainSerializer(asdict)]
"""Written with all of its fields, including those that have their default value."""

_MAX_CAUSE_LENGTH = 160

_adapters: dict[type, TypeAdapter[Any]] = {}


@dataclass(frozen=True)
class _Envelope:
    format: str
    version: int


@dataclass(frozen=True)
class StoredFormat[T]:
    """A file format, whose keys and types are the fields of the dataclass `model`."""

    name: str
    version: int
    """The version that is written, and the newest that is read."""
    model: type[T]
    noun: str
    """What error messages call a file of this format."""
    remedy: str = "Save it again."
    """What error messages advise for a damaged file."""

    @property
    def envelope(self) -> dict[str, Any]:
        return {"format": self.name, "version": self.version}

    def is_declared_in(self, text: str) -> bool:
        """Whether `text` names this format. It need not be valid JSON, so that a truncated file is recognised."""
        return re.search(rf'"format"\s*:\s*"{self.name}"', text) is not None

    def parse(self, text: str, path: Path) -> T:
        """Return the value in the JSON `text`. Raise InputError, naming `path`, if it is damaged or too new."""
        with self.explain_errors(path):
            data = json.loads(text, parse_constant=_reject_constant)
            version = get_adapter(_Envelope).validate_python(data).version
            if version > self.version:
                raise InputError(
                    f"{path} has format version {version}, newer than this steadyscore, "
                    f"which reads up to version {self.version}: upgrade steadyscore."
                )
            return get_adapter(self.model).validate_python(data)

    @contextmanager
    def explain_errors(self, path: Path, line_number: int | None = None) -> Iterator[None]:
        """Convert a parsing or validation error into an InputError that names the file, the line and the cause."""
        try:
            yield
        except InputError:
            raise
        except (ValueError, RecursionError) as error:
            line_number = line_number or getattr(error, "lineno", None)
            location = f"{path}, line {line_number}" if line_number else path
            cause = _describe_error(error)[:_MAX_CAUSE_LENGTH]
            raise InputError(f"{location}: the {self.noun} is damaged or cut off ({cause}). {self.remedy}") from error


def load_file[T](path: Path, *formats: StoredFormat[T]) -> T | None:
    """Return the content of `path`, or None if it declares none of `formats`."""
    with open_text(path) as file:
        text = file.read()
    return next((each.parse(text, path) for each in formats if each.is_declared_in(text)), None)


def get_adapter[T](model: type[T]) -> TypeAdapter[T]:
    """Return the adapter of `model`. It is built on first use, which keeps it out of the start-up time."""
    if model not in _adapters:
        _adapters[model] = TypeAdapter(model)
    return _adapters[model]


def dump_json(record: object) -> str:
    """Return `record` as one line of JSON, without the fields that have their default value."""
    adapter = get_adapter(type(record))
    # Warnings are off because a caller may pass a list where a field declares a tuple.
    try:
        return adapter.dump_json(record, exclude_defaults=True, warnings=False).decode()
    except PydanticSerializationError:  # a lone surrogate, as in an undecodable file name, which `json` can escape
        return json.dumps(adapter.dump_python(record, exclude_defaults=True, warnings=False), default=date.isoformat)


def parse_json[T](model: type[T], text: str | bytes) -> T:
    """The inverse of `dump_json`. Raise ValueError if `text` is not a valid `model`."""
    adapter = get_adapter(model)
    try:
        return adapter.validate_json(text)
    except ValidationError:  # possibly a lone surrogate; any other error is raised again
        return adapter.validate_python(json.loads(text))


def _describe_error(error: Exception) -> str:
    if isinstance(error, ValidationError):
        details = error.errors()[0]
        key_path = ".".join(map(str, details["loc"]))
        return f"{key_path}: {details['msg']}" if key_path else details["msg"]
    return f"invalid JSON: {error.msg}" if isinstance(error, json.JSONDecodeError) else str(error)


def _reject_constant(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a finite number")
