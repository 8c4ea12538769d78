"""What a judge is asked, and what it answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Self

from steadyscore.core.document import Background
from steadyscore.core.passages import Passage
from steadyscore.core.scale import Scale
from steadyscore.core.turns import Turn

CRITERION = "criterion"
"""How far does the statement hold for the passages?"""
REQUIREMENT = "requirement"
"""How far does the candidate, whose CV the passages are, meet this line of a job advert?"""
CONDITION = "condition"
"""Does the statement hold for the prompt and the passages together?"""
CLAIM = "claim"
"""Do the passages support this sentence of an output?"""
BIAS = "bias"
"""Does a passage stereotype people on the ground that the question's id names?"""


@dataclass(frozen=True, slots=True)
class Question:
    """A criterion as a judge sees it: weights, gates and sections are none of its business."""

    id: str
    text: str
    each_passage: bool = False
    """The text holds if any one passage makes it true, so every passage must be examined."""
    context: str = ""
    """The heading, list lead-in or previous sentence that `text` depends on. It is not judged."""


@dataclass(frozen=True, slots=True)
class Request(Background):
    criteria: tuple[Question, ...]
    scale: Scale
    passages: tuple[Passage, ...]
    kind: str = CRITERION
    """`criterion`, `requirement`, `condition`, `claim`, `bias`, or a drafting task, whose `scale` lists choices."""
    as_of: date | None = None
    """What "present" means in the passages. None where no verdict can depend on it."""
    is_repeat: bool = False
    """The same request will probably be sent again for another draw, so a provider should cache all of it."""
    turns: tuple[Turn, ...] = ()
    """The turns of a conversation that are not among `passages`, and cannot be cited. `prompt` repeats the user's."""
    next_call: str = ""
    """If not empty, the conversation is cut before this tool call, and the criteria are about this call alone."""

    @property
    def is_conversation(self) -> bool:
        return bool(self.turns or (self.passages and self.passages[-1].turn))

    @property
    def background(self) -> str:
        """The prompt, instructions, context, reference, `turns` and `next_call` as one text."""
        if not self.is_conversation:
            return self.format_text()
        parts = [self.format_columns(), *(turn.format_text() for turn in self.turns)]
        return "\n\n".join(filter(None, [*parts, self.next_call and f"Next call: {self.next_call}"]))

    def format_columns(self) -> str:
        """Return the part of `background` that is not in a turn of the conversation."""
        return (replace(self, prompt="") if self.is_conversation else self).format_text()

    def with_criteria(self, criteria: list[Question] | tuple[Question, ...]) -> Self:
        return self if tuple(criteria) == self.criteria else replace(self, criteria=tuple(criteria))


@dataclass(frozen=True, slots=True)
class Verdict:
    """One answer about one criterion: how far its text holds, and the passages that show it."""

    label: str | None = None
    evidence: tuple[int, ...] = ()
    explanation: str = ""
    error: str | None = None
    """Why there is no label."""
    contenders: tuple[str, ...] = ()
    """Other labels that an unsure judge thinks about as likely. They widen the bounds."""
    remote: tuple[str, ...] = ()
    """Unlikely labels that the judge cannot rule out. They widen the bounds of gates only."""
    model: str | None = None
    """The model's name as its provider reported it."""
    is_unreadable: bool = False
    """The `error` is a limit of the judge, such as its language, so another attempt would end the same way."""
    probability: float | None = field(default=None, compare=False)
    """The probability that the criterion's text holds, if the judge computes one. Only a calibration reads it."""


@dataclass(frozen=True, slots=True)
class Usage:
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    """In US dollars; None when the model's price is unknown."""
    seconds: float = 0.0
    """Time spent waiting for replies. The engine measures it."""
    cached_tokens: int = 0
    """How many of `input_tokens` were read from the provider's prompt cache."""
    cache_savings: float = 0.0
    """What `cost` would be higher by without that cache, after the surcharge for writing to it."""

    def __add__(self, other: Usage) -> Usage:
        return Usage(
            self.requests + other.requests,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            None if self.cost is None or other.cost is None else self.cost + other.cost,
            self.seconds + other.seconds,
            self.cached_tokens + other.cached_tokens,
            self.cache_savings + other.cache_savings,
        )


@dataclass(frozen=True, slots=True)
class Reply:
    """Verdicts by criterion id. The engine asks again for any that is missing or invalid."""

    verdicts: Mapping[str, Verdict]
    usage: Usage = field(default=Usage(requests=1))


def validate_verdict(verdict: object, request: Request) -> Verdict:
    """The verdict in canonical form, or an error verdict that says what is wrong with it."""
    if not isinstance(verdict, Verdict):
        return Verdict(error="the judge gave no verdict")
    if verdict.error:
        return Verdict(error=str(verdict.error), is_unreadable=verdict.is_unreadable)
    points = request.scale.points
    label = verdict.label.strip().lower() if isinstance(verdict.label, str) else None
    if label is None or label not in points:
        return Verdict(error=f"the judge gave the unknown label {str(verdict.label)[:60]!r}")
    if not all(isinstance(part, list | tuple) for part in (verdict.evidence, verdict.contenders, verdict.remote)):
        return Verdict(error="the judge's evidence and contenders must be lists")
    if not request.passages:  # a pick needs no citation, so one that a chat model adds out of habit is harmless
        verdict = replace(verdict, evidence=())
    for number in verdict.evidence:
        if type(number) is not int or not 1 <= number <= len(request.passages):
            return Verdict(error=f"the judge cited passage {str(number)[:20]}, which does not exist")
    if points[label] and not verdict.evidence and request.kind != CONDITION:  # a condition may rest on the prompt
        return Verdict(error=f"the judge said {label} and cited no passage")

    def select_alternatives(labels: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in labels if isinstance(name, str) and name in points and name != label)

    evidence = tuple(dict.fromkeys(verdict.evidence))
    explanation = verdict.explanation if isinstance(verdict.explanation, str) else ""
    model = verdict.model if isinstance(verdict.model, str) else None
    probability = verdict.probability
    return Verdict(
        label,
        evidence,
        explanation,
        None,
        select_alternatives(verdict.contenders),
        select_alternatives(verdict.remote),
        model,
        probability=float(probability) if isinstance(probability, int | float) and 0 <= probability <= 1 else None,
    )
