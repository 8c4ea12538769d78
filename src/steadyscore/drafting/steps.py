"""Drafting is a generator that yields requests and is sent the judge's replies, so it does no I/O itself."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any

from steadyscore.core.scale import Scale
from steadyscore.core.verdict import Question, Request, Verdict


@dataclass(frozen=True, slots=True)
class CompletionRequest:
    """Asks for JSON that matches `schema`. The reply is a `Completion`, or None from a judge that only picks labels."""

    instructions: str
    text: str
    schema: dict[str, Any]


type Steps[T] = Generator[Request | CompletionRequest, Any, T]
"""The reply to a `Request` is its verdicts by question id."""


@dataclass(frozen=True, slots=True)
class DraftPlan:
    """`read(text)` is run once in a run, so documents with equal plans get the same draft."""

    read: Callable[[str], Steps[Any]]
    text: str


@dataclass(frozen=True)
class Task:
    """A pick from a fixed list of labels. The embedded judge has a head for each task, with the same labels."""

    name: str
    descriptions: dict[str, str]
    """By label."""

    def classify(self, inputs: Sequence[tuple[str, str]], **background: Any) -> Steps[list[Verdict]]:
        """Return a verdict for each (context, text) of `inputs`, from one request."""
        questions = {
            (context, text): Question(f"line-{number}", text, context=context)
            for number, (context, text) in enumerate(dict.fromkeys(inputs), 1)
        }
        if not questions:
            return []
        scale = Scale.choices(self.descriptions)
        verdicts = yield Request(tuple(questions.values()), scale, (), self.name, **background)
        return [verdicts[questions[key].id] for key in inputs]
