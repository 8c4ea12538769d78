"""`cache`: the location and size of the verdict cache."""

from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from steadyscore.core.errors import InputError
from steadyscore.engine.batching.journal import get_journal_path
from steadyscore.storage.cache import VerdictCache

CacheAction = Literal["info", "clear"]


@dataclass(frozen=True, slots=True)
class CacheInfo:
    path: Path
    verdicts: int
    bytes: int

    def as_data(self) -> dict[str, Any]:
        return asdict(self) | {"path": str(self.path)}


def cache(action: CacheAction = "info") -> CacheInfo:
    """Describe the verdict cache. "clear" first deletes every cached verdict and the journal of pending batches."""
    if action not in get_args(CacheAction):
        raise InputError(f"action must be info or clear, not {action!r}.")
    with closing(VerdictCache()) as verdict_cache:
        if action == "clear":
            verdict_cache.clear()
            get_journal_path().unlink(missing_ok=True)
        verdict_count = verdict_cache.count_verdicts()
    return CacheInfo(verdict_cache.path, verdict_count, sum(path.stat().st_size for path in verdict_cache.list_files()))
