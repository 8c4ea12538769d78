"""The linter's findings."""

from dataclasses import asdict, dataclass
from typing import Any, Literal


@dataclass(frozen=True, slots=True)
class PromptJob:
    """One job of a prompt that should be split."""

    job: str
    line: int
    metric: str
    """How to score that job's output."""


@dataclass(frozen=True, slots=True)
class Advice:
    line: int
    """In a rubric that has no file, the criterion's number."""
    kind: Literal["opinion", "two-things", "numeric-score", "several-jobs"]
    text: str
    """The sentence or criterion that has the problem."""
    problem: str
    suggestion: str
    conflicts: tuple[str, ...] = ()
    split: tuple[PromptJob, ...] = ()

    def as_data(self) -> dict[str, Any]:
        return {
            name: list(value) if isinstance(value, tuple) else value for name, value in asdict(self).items() if value
        }
