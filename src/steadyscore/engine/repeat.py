"""Identifies one independent evaluation of a case in the verdict cache."""

from typing import Literal, NamedTuple

type Namespace = Literal["perturbation", "noise", "model change", "duplicate judge"]


class Repeat(NamedTuple):
    """Evaluations with different repeats share no cached verdict, except as `get_cache_key` says."""

    number: int = 0
    namespace: Namespace | None = None
    """Separates the verdicts of one purpose from those of ordinary runs, also for a deterministic judge."""

    def get_cache_key(self, is_stochastic: bool) -> int | tuple[str, int]:
        """Without a namespace this is a number, as in version 1 of the cache, and a deterministic judge has only 0."""
        if self.namespace:
            return self.namespace, self.number
        return self.number if is_stochastic else 0


FIRST_REPEAT = Repeat()
