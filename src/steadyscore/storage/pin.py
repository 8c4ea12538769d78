"""Writing the chosen judge into a rubric file, and changing nothing else in it."""

import json
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.nodes import MappingNode, ScalarNode

from steadyscore.core.errors import InputError
from steadyscore.core.rubric import PinnedJudge
from steadyscore.readers.text import read_text
from steadyscore.storage.files import write_file


def write_pin(path: Path, pin: PinnedJudge) -> None:
    """The text is edited in place, because loading and dumping YAML would move comments and change the layout."""
    yaml = YAML(typ="safe", pure=True)
    text = original_text = read_text(path)
    values = {key: json.dumps(value, ensure_ascii=False) for key, value in pin.model_dump().items()}
    for key, value in values.items():
        root = yaml.compose(text)
        judge_node = next((node for name, node in root.value if name.value == "judge"), None)
        if isinstance(judge_node, MappingNode):
            text = _set_key(text, judge_node, key, value)
        elif root.flow_style:
            text = _set_key(text, root, "judge", f'{{"{key}": {value}}}')
        else:
            text = _set_key(text, root, "judge", f"\n{' ' * root.value[0][0].start_mark.column}  {key}: {value}")
    if yaml.load(text) != yaml.load(original_text) | {"judge": pin.model_dump()}:
        raise InputError(f"{path} is laid out in a way that cannot be edited safely: add `judge:` to it yourself.")
    write_file(path, text.replace("\n", "\r\n") if b"\r\n" in path.read_bytes() else text)


def _set_key(text: str, mapping: MappingNode, key: str, value: str) -> str:
    """Return `text` with `key` of `mapping` set to `value`. A new key follows the leading scalar entries."""
    value = value if value.startswith("\n") else f" {value}"
    last_scalar_end = None
    for name, node in mapping.value:
        if name.value == key:
            end = len(text[: node.end_mark.index].rstrip()) if node.value else name.end_mark.index + 1
            return f"{text[: name.end_mark.index]}:{value}{text[end:]}"
    for _, node in mapping.value:
        if not isinstance(node, ScalarNode):
            break
        last_scalar_end = len(text[: node.end_mark.index].rstrip())
    first_key_mark = mapping.value[0][0].start_mark
    if mapping.flow_style:
        return f'{text[: first_key_mark.index]}"{key}":{value}, {text[first_key_mark.index :]}'
    if last_scalar_end is None:
        return (
            f"{text[: first_key_mark.index]}{key}:{value}\n{' ' * first_key_mark.column}{text[first_key_mark.index :]}"
        )
    line_end = (text + "\n").index("\n", last_scalar_end)
    return f"{text[:line_end]}\n{' ' * first_key_mark.column}{key}:{value}{text[line_end:]}"
