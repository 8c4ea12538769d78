"""A prompt's rules, as either kind of judge reads them."""

from dataclasses import dataclass, field
from typing import Any

from steadyscore.drafting.format.lines import Line

type CheckData = dict[str, Any]
"""A check as a rubric file holds it."""

NO_CHECK = "no check covers this rule"
UNSURE = "the judge is unsure what this line asks for"


@dataclass(frozen=True, slots=True)
class FormatRule:
    line: Line
    check: CheckData | None = None
    when: str | None = None
    from_request: str | None = None
    """`same_language` or `repeat_request`, whose checks depend on each document's request."""
    error: str = NO_CHECK
    """Why there is no check, if there is none."""


@dataclass
class Reading:
    """What a judge found in the lines that may hold format rules."""

    rules: list[FormatRule] = field(default_factory=list)
    behaviour: list[tuple[Line, str]] = field(default_factory=list)
    """Each rule about behaviour, and the line that holds it."""
    restatements: set[Line] = field(default_factory=set)
    """Lines that only restate, introduce or continue a rule of a neighbouring line."""
