"""A thing to be scored, as the readers deliver it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from steadyscore.core.messages import Message
from steadyscore.core.reasoning import split_reasoning

CASE_COLUMN = "case"
"""The column whose value the repeats of one case share."""


@dataclass(frozen=True, slots=True)
class Answer:
    """What a person found out about one criterion. It settles that criterion, whatever a judge would say."""

    label: str | bool
    """A label of the rubric's scale, or whether the criterion's text holds."""
    note: str = ""
    hash: str | None = None
    """Of the text and criterion that it was written for. None if it comes with its text; "" if its file has none."""
    blind: bool = False
    """The person labelled a random sample without seeing the judge's verdicts, so the label is fit to calibrate on."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Background:
    """Texts that help a judge to understand the criteria. They cannot be cited."""

    prompt: str = ""
    instructions: str = ""
    context: str = ""
    reference: str = ""

    def get_texts(self) -> dict[str, Any]:
        """Return the fields that are not blank, by name."""
        return {name: text for name in Background.__slots__ if (text := getattr(self, name)).strip()}

    def format_text(self) -> str:
        return "\n\n".join(f"{name.capitalize()}: {text}" for name, text in self.get_texts().items())


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    text: str
    prompt: str = ""
    instructions: str = ""
    context: str = ""
    chunk_count: int = field(default=0, kw_only=True)
    """How many chunks `context` was joined from; 0 if it came as one text."""
    reference: str = field(default="", kw_only=True)
    """The expected output."""
    messages: tuple[Message, ...] = field(default=(), kw_only=True)
    """A conversation. `text` is then the assistant's turns, joined by blank lines."""
    criteria: tuple[str, ...] = ()
    critical: bool = False
    """A regression in this row always fails `check`."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The row's other cells."""
    named: bool = True
    """False when the id is only the row's number."""
    error: str | None = None
    """Why the file could not be read."""
    answers: Mapping[str, Answer] = field(default_factory=dict)
    unread: str = ""
    """Which part of the file is missing from the text, and why."""
    notes: tuple[str, ...] = ()
    """What the reader found out about the file, such as hidden text. Every result repeats them."""
    reasoning: str = ""
    """The `<think>` block that was removed from the start of `text`."""

    def remove_reasoning(self) -> Self:
        """Return the document with a leading reasoning block moved from `text` to `reasoning`."""
        if self.reasoning or self.messages:  # the reader removes it from each message
            return self
        reasoning, answer = split_reasoning(self.text)
        return replace(self, text=answer, reasoning=reasoning) if reasoning else self

    def select_for_metric(self, name: str) -> Self:
        """Return the document as the included metric `name` sees it: with the answers whose ids start with `name/`."""
        prefix = f"{name}/"
        answers = {key.removeprefix(prefix): answer for key, answer in self.answers.items() if key.startswith(prefix)}
        return replace(self, answers=answers)

    def with_defaults(self, texts: Mapping[str, str]) -> Self:
        """The document with this prompt, instructions or context, where it brings none of its own."""
        lacking: dict[str, Any] = {name: text for name, text in texts.items() if not getattr(self, name).strip()}
        return replace(self, **lacking) if lacking else self

    @property
    def background(self) -> Background:
        return Background(
            prompt=self.prompt, instructions=self.instructions, context=self.context, reference=self.reference
        )
