"""A rubric as a YAML file to review and commit."""

from io import StringIO
from typing import Any

from ruamel.yaml import YAML

from steadyscore.core.rubric import Rubric
from steadyscore.core.verdict import REQUIREMENT

_NOT_SCORED_COMMENT = """
# A CV cannot show traits, working conditions or later checks. Demands on age, sex, religion or family never count.
not_scored:
"""


def format_yaml(data: Any, comment: str = "") -> str:
    yaml = YAML(typ="safe", pure=True)
    yaml.default_flow_style = False
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.width = 100
    yaml.indent(mapping=2, sequence=4, offset=2)
    stream = StringIO()
    yaml.dump(_convert_whole_floats(data), stream)
    return "".join(f"# {line}\n" for line in comment.splitlines()) + stream.getvalue()


def format_rubric_yaml(rubric: Rubric) -> str:
    data = rubric.as_data()
    if rubric.sections:
        data["sections"] = {name: section.model_dump() for name, section in rubric.sections.items()}
    text = format_yaml(data, "A draft: check the criteria, gates and weights, then commit it.")
    return text.replace("\nnot_scored:\n", _NOT_SCORED_COMMENT) if rubric.kind == REQUIREMENT else text


def _convert_whole_floats(data: Any) -> Any:
    """Convert whole floats in `data` to integers, so that YAML writes them without a decimal point."""
    if isinstance(data, dict):
        return {key: _convert_whole_floats(value) for key, value in data.items()}
    if isinstance(data, list):
        return [_convert_whole_floats(value) for value in data]
    return int(data) if isinstance(data, float) and data.is_integer() else data
