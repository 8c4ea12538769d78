"""The first steps of the ablation: the only requests in which a model is asked for a number."""

from collections.abc import Callable
from statistics import fmean
from typing import Any, NamedTuple

from steadyscore.core.result import Case
from steadyscore.core.rubric import Criterion
from steadyscore.core.scale import FULL_POINTS
from steadyscore.core.turns import serialize_turns
from steadyscore.core.verdict import CLAIM

_NUMBER = {"type": "integer"}


class NumericPrompt(NamedTuple):
    name: str
    instructions: str
    schema: dict[str, Any]
    extract_numbers: Callable[[dict[str, Any]], list[Any]]

    def compute_score(self, reply: dict[str, Any]) -> float | None:
        """Return the mean of the reply's numbers, or None if one is missing or out of range."""
        try:
            numbers = self.extract_numbers(reply)
        except KeyError, TypeError:
            return None
        is_valid = all(type(number) in (int, float) and 0 <= number <= FULL_POINTS for number in numbers)
        return fmean(numbers) if numbers and is_valid else None


def build_prompts(case: Case) -> list[NumericPrompt]:
    criteria = case.rubric.criteria
    prose = "Requirements: " + " ".join(map(_format_requirement, criteria))
    numbered = "Requirements:\n" + "\n".join(f"{c.id}: {_format_requirement(c)}" for c in criteria)
    items = {"type": "array", "items": _build_object_schema(id={"type": "string"}, score=_NUMBER)}
    task = "Score from 0 to 100 how well the document meets each requirement."
    return [
        NumericPrompt(
            "one number",
            f'Score from 0 to 100 how well the document meets the requirements. Reply in JSON: {{"score": N}}\n{prose}',
            _build_object_schema(score=_NUMBER),
            lambda reply: [reply["score"]],
        ),
        NumericPrompt(
            "numbers, the model's ids",
            f'{task} Give each a short id. Reply in JSON: {{"requirements": [{{"id": "...", "score": N}}]}}\n{prose}',
            _build_object_schema(requirements=items),
            lambda reply: [item["score"] for item in reply["requirements"]],
        ),
        NumericPrompt(
            "numbers, ids from code",
            f"{task} Reply in JSON, with one key for each id and its score as the value.\n{numbered}",
            _build_object_schema(**{criterion.id: _NUMBER for criterion in criteria}),
            lambda reply: [reply[criterion.id] for criterion in criteria],
        ),
    ]


def format_case(case: Case) -> str:
    background = f"Background:\n{text}\n\n" if (text := case.background.format_text()) else ""
    is_conversation = case.has_turns and case.rubric.kind != CLAIM  # a claim must not be its own source
    lines = serialize_turns(case.document.messages) if is_conversation else [passage.text for passage in case.passages]
    return f"{background}Document:\n" + "\n".join(lines)


def _format_requirement(criterion: Criterion) -> str:
    """A fair prompt says what is essential, and what must not happen."""
    text = f"This must not hold: {criterion.text}" if criterion.expect == "absent" else criterion.text
    return f"Essential: {text}" if criterion.gate else text


def _build_object_schema(**properties: object) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
