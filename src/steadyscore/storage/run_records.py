"""The result lines of a saved run, and their conversion to and from `Result`.

Field names are the stored keys. A field that has its default value is not written.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import date
from typing import Annotated, Any, Self

from pydantic import PlainSerializer, with_config

from steadyscore.core.document import Answer, Background, Document
from steadyscore.core.locked import Lock
from steadyscore.core.messages import Message
from steadyscore.core.passages import Passage
from steadyscore.core.result import BY_PERSON, Case, Finding, Outcome, Result
from steadyscore.core.rubric import Criterion, Rubric
from steadyscore.core.signals import simplify_number
from steadyscore.core.verdict import Usage
from steadyscore.storage.formats import CompleteUsage, Number

_NO_USAGE = Usage()


@with_config(extra="forbid")
@dataclass(slots=True, kw_only=True)
class FindingRecord:
    id: str
    label: str | None
    decided_by: str
    votes: Mapping[str, int] = field(default_factory=dict)
    contenders: tuple[str, ...] = ()
    explanation: str = ""
    error: str | None = None
    remote: tuple[str, ...] = ()
    evidence: tuple[int, ...]
    """Passage numbers."""
    condition: FindingRecord | None = None

    @classmethod
    def from_finding(cls, finding: Finding) -> Self:
        return cls(
            id=finding.id,
            label=finding.label,
            decided_by=finding.decided_by,
            votes=finding.votes,
            contenders=finding.contenders,
            explanation=finding.explanation,
            error=finding.error,
            remote=finding.remote,
            evidence=tuple(cited.passage for cited in finding.evidence),
            condition=cls.from_finding(finding.condition) if finding.condition else None,
        )

    def to_finding(self, case: Case, criterion: Criterion | None) -> Finding:
        """Raise ValueError unless this record is consistent with `criterion` and the passages of `case`."""
        if criterion is None or criterion.id != self.id:
            raise ValueError(f"the finding {self.id!r} does not match a criterion of the rubric")
        if unknown_labels := {self.label, *self.contenders} - {None} - case.rubric.get_labels(criterion):
            raise ValueError(f"the finding {self.id!r} has the unknown label {unknown_labels.pop()!r}")
        for number in self.evidence:
            if not 1 <= number <= len(case.passages):
                raise ValueError(f"the finding {self.id!r} cites passage {number}, which does not exist")
        return Finding(
            criterion=criterion,
            label=self.label,
            decided_by=self.decided_by,
            votes=self.votes,
            contenders=self.contenders,
            evidence=case.quote(self.evidence),
            explanation=self.explanation,
            error=self.error,
            remote=self.remote,
            condition=self.condition.to_finding(case, criterion.condition) if self.condition else None,
        )


@with_config(extra="forbid")
@dataclass(slots=True)
class DocumentRecord:
    """The fields of `Document`, except `id`, which the result has."""

    text: str
    columns: Mapping[str, Any]
    named: bool
    chunk_count: int = 0
    prompt: str = ""
    instructions: str = ""
    context: str = ""
    reference: str = ""
    messages: tuple[Message, ...] = ()
    criteria: tuple[str, ...] = ()
    critical: bool = False
    error: str | None = None
    unread: str = ""
    reasoning: str = ""
    notes: tuple[str, ...] = ()
    answers: Mapping[str, Answer] = field(default_factory=dict)

    @classmethod
    def from_document(cls, document: Document, column_names: Collection[str]) -> Self:
        record = cls(*(getattr(document, name) for name in cls.__slots__))
        record.columns = {name: cell for name, cell in document.columns.items() if name in column_names}
        return record

    def to_document(self, id: str) -> Document:
        return Document(id, **{name: getattr(self, name) for name in self.__slots__})


@dataclass(slots=True)
class CaseRecord:
    passages: list[str]
    headings: list[int]
    """The numbers of the passages that are headings."""
    turns: tuple[tuple[int, int], ...] = ()
    """In a conversation, `Passage.turn` and `Passage.call` of each passage."""
    rubric: dict[str, Any] | None = None
    """None if it is the header's."""
    background: Background | str | None = None
    """None if it is the document's. The first release wrote it as one string."""
    as_of: date | None = None
    lock: Annotated[Lock, PlainSerializer(asdict)] | None = None
    notes: tuple[str, ...] = ()

    @classmethod
    def from_case(cls, case: Case, shared_rubric: Rubric | None) -> Self:
        return cls(
            passages=[passage.text for passage in case.passages],
            headings=[passage.number for passage in case.passages if passage.heading],
            turns=tuple((passage.turn, passage.call) for passage in case.passages) if case.has_turns else (),
            rubric=None if case.rubric is shared_rubric or case.rubric == shared_rubric else case.rubric.as_data(),
            background=None if case.background == case.document.background else case.background,
            as_of=case.as_of,
            lock=case.lock,
            notes=case.notes,
        )

    def to_case(self, document: Document, shared_rubric: Rubric | None, included: Mapping[str, Result]) -> Case:
        rubric = shared_rubric if self.rubric is None else Rubric.model_validate(self.rubric)
        if rubric is None:
            raise ValueError("neither the case nor the header has a rubric")
        background = Background(context=self.background) if isinstance(self.background, str) else self.background
        return Case(
            document=document,
            rubric=rubric,
            passages=self._build_passages(document.messages),
            background=background or document.background,
            lock=_restore_integers(self.lock) if self.lock else None,
            notes=self.notes,
            as_of=self.as_of,
            included={name: result.case or result for name, result in included.items()},
        )

    def _build_passages(self, messages: Sequence[Message]) -> tuple[Passage, ...]:
        headings, roles = set(self.headings), ["", *(message.role for message in messages)]
        if not all(0 <= turn < len(roles) for turn, _ in self.turns):
            raise ValueError("a passage belongs to a turn that the document does not have")
        positions = self.turns or [(0, 0)] * len(self.passages)
        return tuple(
            Passage(number, text, number in headings, turn, roles[turn], call)
            for number, (text, (turn, call)) in enumerate(zip(self.passages, positions, strict=True), 1)
        )


@with_config(coerce_numbers_to_str=True)
@dataclass(slots=True, kw_only=True)
class ResultRecord:
    """Each line after the first."""

    id: str
    outcome: Outcome
    score: Number | None
    low: Number
    high: Number
    merit: Number | None
    grade: str | None
    reason: str
    fallback: bool = False
    models: tuple[str, ...] = ()
    usage: CompleteUsage | None = None
    replayed: CompleteUsage | None = None
    criteria: list[FindingRecord]
    included: dict[str, ResultRecord] = field(default_factory=dict)
    document: DocumentRecord | None = None
    """None in the result of an included metric, which shares its parent's."""
    case: CaseRecord | None = None

    @classmethod
    def from_result(cls, result: Result, shared_rubric: Rubric | None, document: DocumentRecord | None) -> Self:
        return cls(
            id=result.id,
            outcome=result.outcome,
            score=result.score,
            low=result.low,
            high=result.high,
            merit=result.merit,
            grade=result.grade,
            reason=result.reason,
            fallback=result.fallback,
            models=result.models,
            usage=None if result.usage == _NO_USAGE else result.usage,
            replayed=None if result.replayed == _NO_USAGE else result.replayed,
            criteria=[FindingRecord.from_finding(finding) for finding in result.criteria],
            included={name: cls.from_result(part, None, None) for name, part in result.included.items()},
            case=CaseRecord.from_case(result.case, shared_rubric) if result.case else None,
            document=document,
        )

    def to_result(self, shared_rubric: Rubric | None, document: Document | None = None) -> Result:
        """Raise ValueError if the parts of this record are inconsistent. `document` is for an included metric."""
        document = document or self._build_document()
        included = {
            name: part.to_result(None, document.select_for_metric(name)) for name, part in self.included.items()
        }
        case = self.case.to_case(document, shared_rubric, included) if self.case else None
        return Result(
            id=self.id,
            outcome=self.outcome,
            score=self.score,
            low=self.low,
            high=self.high,
            merit=self.merit,
            grade=self.grade,
            reason=self.reason,
            criteria=self._build_findings(case) if case else (),
            fallback=self.fallback,
            document=document,
            case=case,
            usage=self.usage or _NO_USAGE,
            replayed=self.replayed or _NO_USAGE,
            models=self.models,
            included=included,
        )

    def _build_document(self) -> Document:
        if self.document is None:
            raise ValueError("document: Field required")
        document = self.document.to_document(self.id)
        # A run of the first release, or one that was rescored, has a person's answer only as a finding.
        inferred_answers = self._infer_answers()
        return replace(document, answers={**inferred_answers, **document.answers}) if inferred_answers else document

    def _infer_answers(self) -> dict[str, Answer]:
        answers = {
            finding.id: Answer(finding.label, finding.explanation)
            for finding in self.criteria
            if finding.decided_by == BY_PERSON and finding.label
        }
        for name, part in self.included.items():
            answers |= {f"{name}/{criterion_id}": answer for criterion_id, answer in part._infer_answers().items()}
        return answers

    def _build_findings(self, case: Case) -> tuple[Finding, ...]:
        criteria = case.rubric.criteria
        if len(self.criteria) != len(criteria):
            raise ValueError(f"the result has {len(self.criteria)} findings for {len(criteria)} criteria")
        return tuple(
            record.to_finding(case, criterion) for record, criterion in zip(self.criteria, criteria, strict=True)
        )


def _restore_integers(lock: Lock) -> Lock:
    """Validation converts the integers in `lock` to floats, which `--json` would print differently."""
    readings = tuple(
        replace(reading, value=simplify_number(reading.value), points=simplify_number(reading.points))
        for reading in lock.readings
    )
    return replace(lock, low=simplify_number(lock.low), high=simplify_number(lock.high), readings=readings)
