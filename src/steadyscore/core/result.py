"""A document made ready for judging, what was found in it, and the result."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, Literal, Self

from steadyscore.core.base_model import replace_fields
from steadyscore.core.copying import find_copied_passages
from steadyscore.core.document import Background, Document
from steadyscore.core.locked import Lock, Reading
from steadyscore.core.passages import Passage, split_passages
from steadyscore.core.rubric import Criterion, Rubric
from steadyscore.core.scale import ABSTENTION
from steadyscore.core.turns import split_conversation
from steadyscore.core.verdict import REQUIREMENT, Usage

Outcome = Literal["pass", "undecided", "fail"]
OUTCOMES: tuple[Outcome, ...] = ("pass", "undecided", "fail")

BY_CODE = "code"
BY_PERSON = "person"


@dataclass(frozen=True, slots=True)
class Evidence:
    passage: int
    quote: str
    turn: int | None = None
    """In a conversation, the number of the message, from 1."""

    @property
    def location(self) -> str:
        """What a report prints before the quote."""
        return f"turn {self.turn}" if self.turn else str(self.passage)

    def as_data(self) -> dict[str, Any]:
        return {"passage": self.passage, "quote": self.quote} | ({"turn": self.turn} if self.turn else {})


@dataclass(frozen=True, slots=True)
class Finding:
    """All that is known about one criterion in one document."""

    criterion: Criterion
    label: str | None
    """The leading label; None when the judge failed."""
    decided_by: str
    """`code`, `person`, or the judge's name."""
    votes: Mapping[str, int] = field(default_factory=dict)
    contenders: tuple[str, ...] = ()
    """Other labels still in contention."""
    evidence: tuple[Evidence, ...] = ()
    explanation: str = ""
    error: str | None = None
    remote: tuple[str, ...] = ()
    """Labels that the judge cannot rule out. They are contenders on a gate only."""
    condition: Finding | None = None
    """What the judge found about the criterion's `when`, if that was asked."""
    probability: float | None = field(default=None, repr=False, compare=False)
    """The `Verdict.probability` behind `label`. It is not saved."""

    @property
    def id(self) -> str:
        return self.criterion.id

    @property
    def text(self) -> str:
        return self.criterion.text

    @property
    def section(self) -> str | None:
        return self.criterion.section

    @property
    def gate(self) -> bool:
        return self.criterion.gate

    @property
    def judged(self) -> bool:
        return self.decided_by not in (BY_CODE, BY_PERSON)

    def add_prefix(self, prefix: str) -> Self:
        """Return a copy whose id starts with `prefix`."""
        return replace(self, criterion=replace_fields(self.criterion, id=prefix + self.id)) if prefix else self

    @property
    def is_missing_verdict(self) -> bool:
        return self.label is None or (self.condition is not None and self.condition.label is None)

    def as_data(self) -> dict[str, Any]:
        data: dict[str, Any] = {
            "id": self.id,
            "text": self.text,
            "section": self.section,
            "gate": self.gate,
            "label": self.label,
            "votes": dict(self.votes),
            "contenders": list(self.contenders),
            "decided_by": self.decided_by,
            "explanation": self.explanation,
            "error": self.error,
            "evidence": [cited.as_data() for cited in self.evidence],
        }
        if self.criterion.possible_gate:
            data["possible_gate"] = True
        return data | {"condition": self.condition.as_data()} if self.condition else data


@dataclass(frozen=True, slots=True)
class Case:
    """What a metric builds: a rubric and the passages to judge it on."""

    document: Document
    rubric: Rubric
    passages: tuple[Passage, ...]
    background: Background = field(default_factory=Background)
    lock: Lock | None = None
    given: Mapping[str, Finding] = field(default_factory=dict)
    """Findings that are already known, by the id of a criterion or a condition. The judge is not asked about these."""
    notes: tuple[str, ...] = ()
    """Sentences that every report shows with the result."""
    found: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """Passages that code found for a criterion, by its id. They are quoted where the judge cites none."""
    as_of: date | None = None
    """What "present" means in the passages. None where no verdict can depend on it."""
    included: Mapping[str, Case | Result] = field(default_factory=dict)
    """The case of each included metric, or its result if it has nothing to judge."""

    @classmethod
    def from_document(cls, rubric: Rubric, document: Document, measured: Mapping[str, Reading] | None = None) -> Self:
        """The ordinary case: the document's own text is judged, and the rest of its row is background."""
        lock = rubric.locked.lock(document, measured) if rubric.locked else None
        passages = split_conversation(document.messages) if document.messages else split_passages(document.text)
        notes = lock.notes if lock else ()
        if rubric.kind == REQUIREMENT and (copied := find_copied_passages([c.text for c in rubric.criteria], passages)):
            example = passages[min(copied) - 1].text[:80]
            notes += (
                f'Passages that repeat the advert word for word are no evidence: {len(copied)}, such as "{example}".',
            )
            kept = (passage for passage in passages if passage.number not in copied)
            passages = tuple(replace(passage, number=number) for number, passage in enumerate(kept, 1))
        return cls(document, rubric, passages, document.background, lock, notes=notes)

    @property
    def has_turns(self) -> bool:
        """Whether the passages come from the turns of `document.messages`."""
        return bool(self.passages and self.passages[-1].turn)

    def quote(self, numbers: tuple[int, ...]) -> tuple[Evidence, ...]:
        cited = (self.passages[number - 1] for number in numbers)
        return tuple(Evidence(passage.number, passage.text, passage.turn or None) for passage in cited)


@dataclass(frozen=True, slots=True)
class Result:
    id: str
    outcome: Outcome
    score: float | None
    low: float
    high: float
    merit: float | None
    """The score of the leading labels with no gate applied."""
    grade: str | None
    reason: str
    criteria: tuple[Finding, ...] = field(default=(), repr=False)
    fallback: bool = False
    """Verdicts failed in a locked band, so the score is only the middle of its bounds."""
    document: Document = field(default=Document("", ""), repr=False, compare=False)
    case: Case | None = field(default=None, repr=False, compare=False)
    """None when there was nothing to judge."""
    usage: Usage = field(default=Usage(), repr=False, compare=False)
    """What this result cost now."""
    replayed: Usage = field(default=Usage(), repr=False, compare=False)
    """What its cached verdicts cost when they were made."""
    models: tuple[str, ...] = field(default=(), repr=False, compare=False)
    """The model names that the provider reported."""
    included: Mapping[str, Result] = field(default_factory=dict, repr=False)
    """The result of each metric that the rubric includes, by name."""

    def iter_parts(self) -> Iterator[tuple[str, Result]]:
        """Yield this result and then the included ones, each after the prefix of its criterion ids."""
        yield "", self
        yield from ((f"{name}/", result) for name, result in self.included.items())

    def iter_findings(self) -> Iterator[tuple[Rubric, Finding]]:
        """Yield the findings of this result and of the included ones, with prefixed ids, each after its rubric."""
        for prefix, part in self.iter_parts():
            if part.case:
                yield from ((part.case.rubric, finding.add_prefix(prefix)) for finding in part.criteria)

    @property
    def passed(self) -> bool:
        return self.outcome == "pass"

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences that every report shows with the result."""
        return self.case.notes if self.case else ()

    @property
    def not_scored(self) -> tuple[str, ...]:
        """The lines of the advert or prompt that the rubric leaves to a person."""
        return self.case.rubric.not_scored if self.case else ()

    @property
    def signals(self) -> tuple[Reading, ...]:
        """The measurements that locked the grade."""
        return self.case.lock.readings if self.case and self.case.lock else ()

    @property
    def abstains(self) -> bool:
        """Whether the output says that it did not find the answer."""
        return any(finding.label == ABSTENTION for _, finding in self.iter_findings())

    @property
    def failure(self) -> str | None:
        """Why the document could not be read or the judge gave no verdict, if so."""
        findings = (
            each
            for _, part in self.iter_parts()
            for finding in part.criteria
            for each in (finding.condition, finding)
            if each
        )
        errors = (finding.error for finding in findings if finding.judged and finding.label is None)
        return self.document.error or next(errors, None)

    @property
    def has_no_verdict(self) -> bool:
        """Whether the judge was asked and gave no verdict at all. A locked band or a check can pass even so."""
        findings = (each for _, part in self.iter_parts() for f in part.criteria for each in (f.condition, f) if each)
        return {finding.label for finding in findings if finding.judged} == {None}

    @property
    def rank(self) -> tuple[int, float]:
        """A sort key: passes, then undecided, then fails, each by falling merit."""
        return OUTCOMES.index(self.outcome), 1 if self.merit is None else -self.merit

    def as_data(self) -> dict[str, Any]:
        """One line of `--json`."""
        data = {name: getattr(self, name) for name in ("id", "outcome", "score", "low", "high", "merit", "grade")}
        data |= {"reason": self.reason, "fallback": self.fallback, "criteria": [f.as_data() for f in self.criteria]}
        extras = {
            "abstains": self.abstains,
            "not_scored": list(self.not_scored),
            "notes": list(self.notes),
            "signals": [
                {"name": signal.name, "value": signal.value, "points": signal.points, "sources": list(signal.sources)}
                for signal in self.signals
            ],
        }
        data |= {name: value for name, value in extras.items() if value}
        if self.included:
            data["included"] = {name: result.as_data() for name, result in self.included.items()}
        return data
