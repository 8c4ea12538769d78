"""Fetches confirmation draws before they are needed, because under `--batch` each round can take hours.

The draws are consumed by the same rule as in a direct run, so only the number of rounds and the cost differ.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Coroutine, Iterator, Mapping
from dataclasses import replace
from typing import Any

from steadyscore.core.result import Case, Finding
from steadyscore.core.verdict import Verdict
from steadyscore.engine.concurrency import gather_results
from steadyscore.engine.conditions import plan_confirmation
from steadyscore.engine.confirm import ConfirmationTarget, ErrorPrior

type Draws = Mapping[str, int]
"""By criterion id, the index of the draw to ask for."""
type Fetch = Callable[[Draws, bool], Coroutine[Any, Any, dict[str, Verdict]]]
"""Its second argument is `Request.is_repeat`."""


class Lookahead:
    """The draws of one case that have been fetched and not yet consumed."""

    def __init__(self, case: Case, target: ConfirmationTarget, fetch: Fetch, prior: ErrorPrior | None = None) -> None:
        self._case, self._target, self._fetch, self._prior = case, target, fetch, prior
        self._verdicts: dict[tuple[str, int], Verdict] = {}

    def get_missing(self, draws: Draws) -> Draws:
        return {name: index for name, index in draws.items() if (name, index) not in self._verdicts}

    async def prefetch(self, draws: Draws, findings: Mapping[str, Finding], sampled_ids: frozenset[str]) -> None:
        """Fetch `draws` and those that will probably follow, in as few requests as independent draws allow."""
        steps: defaultdict[int, dict[str, int]] = defaultdict(dict)
        counts: Counter[str] = Counter()
        for predicted in self._predict_steps(draws, dict(findings), sampled_ids):
            for name, index in self.get_missing(predicted).items():
                steps[counts[name]][name] = index
                counts[name] += 1
        ordered = [{name: step[name] for name in findings if name in step} for step in steps.values()]
        # A provider's prompt cache does not outlast a batch, so only requests that repeat within it are marked.
        repeat_counts = Counter(map(tuple, ordered))
        replies = await gather_results(self._fetch(step, repeat_counts[tuple(step)] > 1) for step in ordered)
        for step, verdicts in zip(ordered, replies, strict=True):
            self._verdicts |= {(name, index): verdicts[name] for name, index in step.items()}

    async def take_verdicts(self, draws: Draws) -> dict[str, Verdict]:
        missing = self.get_missing(draws)
        fetched = await self._fetch(missing, any(missing.values())) if missing else {}
        return fetched | {name: self._verdicts.pop((name, draws[name])) for name in draws if name not in missing}

    def _predict_steps(
        self, draws: Draws, findings: dict[str, Finding], sampled_ids: frozenset[str]
    ) -> Iterator[Draws]:
        """Yield the steps that confirmation takes if every new verdict agrees with the leading label."""
        while draws:
            yield draws
            for finding in (findings[name] for name in draws):
                assert finding.label
                votes = {**finding.votes, finding.label: finding.votes[finding.label] + 1}
                findings[finding.id] = replace(finding, votes=votes)
            step = plan_confirmation(self._case, findings, self._target, sampled_ids, self._prior)
            draws = {name: sum(findings[name].votes.values()) for name in step.resample_ids}
