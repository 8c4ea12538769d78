"""What a baseline stores for one document: labels, votes and passage numbers, but none of its text."""

import re
from dataclasses import dataclass, field

from steadyscore.core.result import Outcome
from steadyscore.storage.cache import compute_hash

_DERIVED_ID = re.compile(r"(.*[-/])?[0-9a-f]{6}")


@dataclass(frozen=True, slots=True)
class CriterionRecord:
    label: str | None
    votes: dict[str, int] = field(default_factory=dict)
    passages: tuple[int, ...] = ()
    contenders: tuple[str, ...] = ()
    condition: CriterionRecord | None = None
    remote: tuple[str, ...] = ()
    """Stored for a condition only, since criteria that share it differ in whether they are gates."""


@dataclass(frozen=True, slots=True)
class AnswerBinding:
    """A hash of a person's answer, and the hash of the text and criterion that it was given for."""

    answer: str
    hash: str


@dataclass(frozen=True, slots=True)
class DocumentRecord:
    hash: str
    outcome: Outcome
    low: float
    high: float
    merit: float | None
    criteria: dict[str, CriterionRecord]
    included: dict[str, DocumentRecord] = field(default_factory=dict)
    best: float | None = None
    """The merit when the whole set had its highest mean, if that differs from `merit`."""
    critical: bool = False
    test: str | None = None
    """A hash of the criteria, if the row has its own."""
    answers: dict[str, AnswerBinding] = field(default_factory=dict)

    def get_criterion(self, criterion_id: str) -> CriterionRecord | None:
        return self.criteria.get(criterion_id) or self.criteria.get(redact_id(criterion_id))

    def get_part(self, prefix: str) -> DocumentRecord | None:
        """Return the record for a prefix of `Result.iter_parts`."""
        return self.included.get(prefix.removesuffix("/")) if prefix else self

    def has_changed_test(self, current: DocumentRecord) -> bool:
        """Whether the row's own criteria, or those of an included metric, differ in `current`."""
        shared_names = self.included.keys() & current.included.keys()
        if any(self.included[name].has_changed_test(current.included[name]) for name in shared_names):
            return True
        if not (self.criteria and current.test):
            return False
        return self.test != current.test if self.test else set(map(redact_id, self.criteria)) != current.criteria.keys()


def redact_id(criterion_id: str) -> str:
    """Return the key for `criterion_id`. An id that was derived from a criterion's text is hashed, as it quotes it."""
    return f"criterion-{compute_hash(criterion_id).hex()[:12]}" if _DERIVED_ID.fullmatch(criterion_id) else criterion_id
