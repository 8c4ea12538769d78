"""Stream the values of a JSON array or of JSON Lines."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from steadyscore.core.errors import InputError
from steadyscore.readers.cells import MAX_ROW_BYTES, FloatLiteral, build_row_size_error
from steadyscore.readers.text import build_nesting_error, open_text, reject_code_fence

_CHUNK_CHARACTERS = 1 << 18
_SEPARATORS = re.compile(r"[\s,\ufeff]*")


def read_json_values(path: Path) -> Iterator[tuple[str, Any, bool]]:
    """Yield each value's location, the value, and whether it is the whole of a .json file."""
    with open_text(path) as stream:
        for location, value, is_only_value in _JsonStreamParser(stream, path).iter_values():
            yield location, value, is_only_value and path.suffix.lower() == ".json"


def _build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {key!r} appears twice")
    return result


_DECODER = json.JSONDecoder(object_pairs_hook=_build_object, parse_float=FloatLiteral, strict=False)


class _JsonStreamParser:
    """Parses a stream of JSON values, and buffers little more than one value at a time."""

    def __init__(self, stream: TextIO, path: Path) -> None:
        self.stream, self.path = stream, path
        self.buffer, self.position, self.line_number = "", 0, 1

    def iter_values(self) -> Iterator[tuple[str, Any, bool]]:
        """Yield each value's location, the value, and whether it is the only value in the file."""
        in_array, is_first = False, True
        while character := self._peek_character():
            if character == ("]" if in_array else "["):
                in_array = not in_array
                self.position += 1
            else:
                location = f"{self.path}, line {self.line_number}"
                yield location, self._parse_value(location), is_first and not self._peek_character()
            is_first = False
        if in_array:
            raise InputError(f"{self.path} is cut off: its list of rows has no closing bracket.")

    def _peek_character(self) -> str:
        """Skip separators and return the next character, or "" at the end of the stream."""
        while separators := _SEPARATORS.match(self.buffer, self.position):
            self._advance_to(separators.end())
            if self.position < len(self.buffer) or not self._read_chunk():
                break
        return self.buffer[self.position : self.position + 1]

    def _parse_value(self, location: str) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self.buffer, self.position)
            except RecursionError:
                raise build_nesting_error(location) from None
            except json.JSONDecodeError as error:
                is_incomplete = error.msg.startswith("Unterminated") or error.pos > len(self.buffer) - 16
                if is_incomplete and len(self.buffer) - self.position > MAX_ROW_BYTES:
                    raise build_row_size_error(location) from None
                if not (is_incomplete and self._read_chunk()):
                    reject_code_fence(self.buffer[self.position :], self.path)
                    if self.path.suffix.lower() == ".json":  # a single value can span the whole file
                        line_number = self.line_number + self.buffer.count("\n", self.position, error.pos)
                        location = f"{self.path}, line {line_number}"
                    raise InputError(f"{location}: not valid JSON ({error.msg.removesuffix(' at')}).") from None
            except ValueError as error:
                raise InputError(f"{location}: {error}.") from None
            else:
                source = self.buffer[self.position : end] if end - self.position > MAX_ROW_BYTES // 4 else ""
                if len(source.encode(errors="replace")) > MAX_ROW_BYTES:
                    raise build_row_size_error(location)
                self._advance_to(end)
                return value

    def _advance_to(self, position: int) -> None:
        self.line_number += self.buffer.count("\n", self.position, position)
        self.position = position

    def _read_chunk(self) -> bool:
        unparsed = self.buffer[self.position :]
        chunk = self.stream.read(max(_CHUNK_CHARACTERS, min(len(unparsed), MAX_ROW_BYTES - len(unparsed))))
        self.buffer, self.position = unparsed + chunk, 0
        return bool(chunk)
