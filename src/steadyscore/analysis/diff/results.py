"""The result of `diff`."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from steadyscore.analysis.diff.estimate import Difference
from steadyscore.analysis.diff.flips import Flip, FlipKind
from steadyscore.core.result import Outcome


@dataclass(frozen=True, slots=True, kw_only=True)
class Diff(Difference):
    """The difference in mean score between two runs, the second less the first, and the rows behind it."""

    metric: str
    paths: tuple[str, str] = field(repr=False)
    pass_rate: Difference = field(repr=False)
    """In percentage points."""
    undecided_pairs: int
    """How many pairs have a score that is known only as bounds."""
    additional_cases: int | None
    """How many more cases would settle an unclear verdict. None if it is clear, or if no number would."""
    by: str | None
    slices: Mapping[str, Difference] = field(repr=False)
    """By the value of the column `by`."""
    flip_counts: Mapping[FlipKind, int]
    flips: tuple[Flip, ...] = field(repr=False)
    """The first `limit` of each kind."""
    only_before: tuple[str, ...] = field(repr=False)
    """The ids that only the first run has."""
    only_after: tuple[str, ...] = field(repr=False)
    tolerance: float
    notes: tuple[str, ...] = field(repr=False)

    @property
    def outcome(self) -> Outcome:
        """The outcome behind the command's exit status. The whole, or any slice, can fail it."""
        if any(each.interval.high < -self.tolerance for each in (self, *self.slices.values())):
            return "fail"
        return "pass" if self.interval.low > -self.tolerance else "undecided"

    def select_flips(self, kind: FlipKind) -> list[Flip]:
        return [flip for flip in self.flips if flip.kind == kind]

    def as_data(self) -> dict[str, Any]:
        """The output of `--json`."""
        return super().as_data() | {
            "outcome": self.outcome,
            "tolerance": self.tolerance,
            "metric": self.metric,
            "undecided_pairs": self.undecided_pairs,
            "additional_cases": self.additional_cases,
            "pass_rate": self.pass_rate.as_data(),
            "by": self.by,
            "slices": [{"value": value} | difference.as_data() for value, difference in self.slices.items()],
            "flip_counts": dict(self.flip_counts),
            "flips": [asdict(flip) for flip in self.flips],
            "only_before": list(self.only_before),
            "only_after": list(self.only_after),
            "notes": list(self.notes),
        }
