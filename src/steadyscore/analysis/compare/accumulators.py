"""Accumulating the judges' results, one document at a time."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from statistics import fmean, median
from typing import Literal

from steadyscore.core.result import Finding, Result
from steadyscore.core.statistics import RunningStatistics
from steadyscore.core.verdict import Usage
from steadyscore.storage.comparisons import Dispute, JudgeStatistics, Opinion, Pair, PointEstimate

BIAS_CONFIDENCE = 0.99
"""Higher than usual, because a comparison tests several hypotheses."""
MIN_DOCUMENTS_TO_GENERALISE = 8
MIN_DISPUTE_POINTS = 50
MAX_DISPUTES = 20


@dataclass
class JudgeAccumulator:
    """One judge's totals."""

    name: str
    samples: bool
    merits: list[list[float]] = field(default_factory=list)
    """For each document, the ungated score of each repeat that has all its verdicts."""
    flips: RunningStatistics = field(default_factory=RunningStatistics)
    outcomes: Counter[str] = field(default_factory=Counter)
    errors: Counter[str] = field(default_factory=Counter)
    models: set[str] = field(default_factory=set)
    usage: Usage = field(default_factory=Usage)
    latencies: list[float] = field(default_factory=list)
    billed_result_count: int = 0
    """The number of results in `usage`. Counting those that a budget or an outage prevented would understate cost."""

    def add(self, runs: Sequence[Result]) -> None:
        complete_results = [result for result in runs if not result.failure]
        self.merits.append([result.merit for result in complete_results if result.merit is not None])
        if len(complete_results) > 1:
            self.flips.add(fmean(a.outcome != b.outcome for a, b in combinations(complete_results, 2)))
        for result in runs:
            self.outcomes[result.outcome] += 1
            if result.failure:
                self.errors[result.failure] += 1
            self.models.update(result.models)
            usage = result.usage + result.replayed
            self.usage += usage
            if usage.requests:
                self.latencies.append(usage.seconds / usage.requests)
            self.billed_result_count += bool(usage.input_tokens) or not result.failure

    def compute_statistics(self, others: Sequence[JudgeAccumulator]) -> JudgeStatistics:
        repeated = [RunningStatistics(runs) for runs in self.merits if len(runs) > 1]
        means = [fmean(runs) for runs in self.merits if runs]
        sigma = math.sqrt(fmean(runs.variance for runs in repeated)) if repeated else None
        bias, usage = estimate_difference(self, others), self.usage
        return JudgeStatistics(
            name=self.name,
            samples=self.samples,
            models=tuple(sorted(self.models)),
            mean=fmean(means) if means else None,
            sigma=sigma if self.samples else 0,
            flips=None if self.samples and not self.flips.count else self.flips.mean,
            leaning=bias,
            leans=self._classify_bias(bias, others),
            undecided=self.outcomes["undecided"] / self.outcomes.total(),
            failed=self.errors.total(),
            error=next((error for error, _ in self.errors.most_common(1)), None),
            cost=None if usage.cost is None or not self.billed_result_count else usage.cost / self.billed_result_count,
            tokens=(usage.input_tokens + usage.output_tokens) / (self.billed_result_count or 1),
            seconds=median(self.latencies) if self.latencies else None,
        )

    def _classify_bias(
        self, bias: PointEstimate | None, others: Sequence[JudgeAccumulator]
    ) -> Literal["harsher", "milder"] | None:
        """It must differ from most `others` individually, or one harsh judge would make all the rest milder."""
        if bias is None or not bias.differs_from_zero:
            return None
        differences = [difference for other in others if (difference := estimate_difference(self, [other]))]
        confirming = [each for each in differences if each.differs_from_zero and each.value * bias.value > 0]
        if 2 * len(confirming) <= len(differences):
            return None
        return "milder" if bias.value > 0 else "harsher"


def estimate_difference(judge: JudgeAccumulator, others: Sequence[JudgeAccumulator]) -> PointEstimate | None:
    """Return the score of `judge` minus the mean of `others`, on the documents that all of them scored.

    The interval is over documents. With too few, it is over repeats instead, and holds for these documents alone.
    """
    others = [other for other in others if any(other.merits)]
    rows = [row for row in zip(judge.merits, *(other.merits for other in others), strict=True) if all(row)]
    if not others or not rows:
        return None
    by_document = RunningStatistics(fmean(own) - fmean(map(fmean, rest)) for own, *rest in rows)
    if len(rows) >= MIN_DOCUMENTS_TO_GENERALISE:
        return PointEstimate(by_document.mean, by_document.compute_interval(BIAS_CONFIDENCE))
    stochastic_columns = [column for column, accumulator in enumerate([judge, *others]) if accumulator.samples]
    runs = min((len(row[column]) for row in rows for column in stochastic_columns), default=2)
    by_run = RunningStatistics(
        fmean(own[run % len(own)] - fmean(other[run % len(other)] for other in rest) for own, *rest in rows)
        for run in range(runs)
    )
    return PointEstimate(by_run.mean, by_run.compute_interval(BIAS_CONFIDENCE))


def compare_pairs(accumulators: Sequence[JudgeAccumulator]) -> tuple[Pair, ...]:
    return tuple(
        Pair(first.name, second.name, difference, difference.differs_from_zero)
        for first, second in combinations(accumulators, 2)
        if (difference := estimate_difference(first, [second]))
    )


class DisputeAccumulator:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._largest: dict[str, tuple[int, Dispute]] = {}

    def add(self, runs: Mapping[str, Sequence[Result]]) -> None:
        """`runs` holds one document's results, by judge."""
        by_text: dict[str, dict[str, list[tuple[int, Finding]]]] = {}
        for judge, results in runs.items():
            for result in results:
                for rubric, finding in result.iter_findings():
                    if finding.label and finding.judged:
                        points = rubric.points(finding.criterion, finding.label)
                        by_text.setdefault(finding.text, {}).setdefault(judge, []).append((points, finding))
        for text, by_judge in by_text.items():
            medians = {
                judge: sorted(findings, key=lambda each: each[0])[len(findings) // 2]
                for judge, findings in by_judge.items()
            }
            point_range = max(points for points, _ in medians.values()) - min(points for points, _ in medians.values())
            if point_range < MIN_DISPUTE_POINTS:
                continue
            self._counts[text] += 1
            if point_range > self._largest.get(text, (0,))[0]:
                opinions = tuple(Opinion(judge, f.label or "", f.evidence) for judge, (_, f) in medians.items())
                criterion, document = next(iter(medians.values()))[1].id, next(iter(runs.values()))[0].id
                self._largest[text] = point_range, Dispute(criterion, text, 0, document, opinions)

    def get_top_disputes(self) -> tuple[Dispute, ...]:
        texts = sorted(self._counts, key=lambda text: (-self._counts[text], -self._largest[text][0]))[:MAX_DISPUTES]
        return tuple(replace(self._largest[text][1], documents=self._counts[text]) for text in texts)
