"""Read hand-edited YAML files, so that every error names the file, the line and a remedy."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from steadyscore.core.errors import InputError
from steadyscore.readers.text import read_text, reject_code_fence
from steadyscore.readers.validation import describe_validation_error

MAX_DEPTH = 50
MAX_VALUES = 500_000
MAX_CHARACTERS = 5_000_000

_LINE_PREFIX = re.compile(r"^[ \xa0-]*(?:[\w.-]+:\xa0+)?", re.MULTILINE)


class YamlFile:
    """A YAML file's `data` as built-in types, and the line number of any value in it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        text = read_text(path)
        reject_code_fence(text, path)
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"{path} has more than {MAX_CHARACTERS:,} characters, the limit for a YAML file.")
        # Text that was pasted from a web page is indented with non-breaking spaces.
        text = _LINE_PREFIX.sub(lambda match: match[0].replace("\xa0", " "), text)
        yaml = YAML(typ="safe", pure=True)
        self._value_count = 0
        try:
            self._root: Node | None = yaml.compose(text)
            self.data = None if self._root is None else self._convert_node(self._root, yaml, 0)
        except YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            problem = getattr(error, "problem", None) or str(error).splitlines()[0]
            remedy = "indent with spaces, and put quotes round text that holds a colon or starts with a symbol"
            raise InputError(f"{path}:{mark.line + 1 if mark else 1}: not valid YAML ({problem}): {remedy}.") from None
        except RecursionError:
            raise InputError(f"{path}: nested more than {MAX_DEPTH} levels deep.") from None

    def validate[Model: BaseModel](self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self.data)
        except ValidationError as error:
            raise self.build_error(*describe_validation_error(error, model)) from None

    def build_error(self, message: str, location: Iterable[str | int] = ()) -> InputError:
        terminator = "" if message.endswith((".", "?")) else "."
        return InputError(f"{self.path}:{self.get_line_number(location)}: {message}{terminator}")

    def get_line_number(self, location: Iterable[str | int] = ()) -> int:
        node, line_index = self._root, 0
        for key in location:
            if isinstance(node, MappingNode):
                if pair := next((pair for pair in node.value if pair[0].value == str(key)), None):
                    node, line_index = pair[1], pair[0].start_mark.line
            elif isinstance(node, SequenceNode) and isinstance(key, int) and key < len(node.value):
                node = node.value[key]
                line_index = node.start_mark.line
        return line_index + 1

    def _convert_node(self, node: Node, yaml: YAML, depth: int) -> Any:
        """Convert `node` to built-in types. Expanded aliases count towards MAX_VALUES."""
        self._value_count += 1
        position = f"{self.path}:{node.start_mark.line + 1}"
        if depth > MAX_DEPTH or self._value_count > MAX_VALUES:
            raise InputError(f"{position}: past the limit of {MAX_DEPTH} levels or {MAX_VALUES:,} values.")
        if isinstance(node, SequenceNode):
            return [self._convert_node(item, yaml, depth + 1) for item in node.value]
        if isinstance(node, MappingNode):
            merged: dict[str, Any] = {}
            mapping: dict[str, Any] = {}
            for key, value in node.value:
                key_position = f"{self.path}:{key.start_mark.line + 1}"
                if not isinstance(key, ScalarNode):
                    raise InputError(
                        f"{key_position}: a key must be plain text: put quotes round text that holds braces."
                    )
                if key.value in mapping:
                    raise InputError(f"{key_position}: {key.value!r} appears twice: remove one.")
                converted = self._convert_node(value, yaml, depth + 1)
                if key.value == "<<" and isinstance(converted, dict):
                    merged |= converted
                else:
                    mapping[key.value] = converted
            return merged | mapping
        if str(node.tag).endswith(":timestamp"):
            return node.value
        value = yaml.constructor.construct_object(node)
        # `007` and `3.10` may be names or text, so they keep their spelling; a number field still converts them.
        changes_spelling = type(value) in (int, float) and str(value) != node.value
        return node.value if changes_spelling else value
