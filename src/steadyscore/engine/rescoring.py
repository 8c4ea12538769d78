"""Selects the judge that scores a saved run again."""

import logging
from dataclasses import dataclass

from steadyscore.core.errors import JudgeFailed
from steadyscore.core.option_names import format_option
from steadyscore.core.verdict import Reply, Request
from steadyscore.judges.base import Judge
from steadyscore.storage.runs import SavedRun

log = logging.getLogger("steadyscore")


def select_rescoring_judge(run: SavedRun, judge: Judge, *, is_explicit: bool) -> Judge:
    """Unless the user chose `judge`, `run` keeps its own, so that no ranking mixes two judges' verdicts."""
    identity, name = next(iter(run.judges.items()))
    if judge.identity == identity:
        return judge
    if is_explicit:
        log.warning("%s was judged by %s, so %s judges it anew.", run.path, identity, judge.identity)
        return judge
    return _CacheOnlyJudge(identity, name, run.samples)


@dataclass(frozen=True)
class _CacheOnlyJudge:
    """Has the identity of a saved run's judge, and sends no request: a file must not decide where text is sent."""

    identity: str
    name: str
    samples: bool

    async def judge(self, request: Request) -> Reply:
        option = format_option("judge", self.name)
        raise JudgeFailed(f"the saved run has too few verdicts, so add {option} to ask for them")
