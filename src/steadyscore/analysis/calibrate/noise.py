"""Estimates a sampling judge's error prior from repeated verdicts, by expectation-maximization. Pure."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from steadyscore.core.result import Result
from steadyscore.storage.calibrations import Noise

# By error rate. These 10 imaginary verdicts keep a small sample from passing for a judge without noise.
_PSEUDO_COUNTS = {0.0: 5.0, 0.02: 1.0, 0.1: 2.5, 0.3: 1.0, 0.45: 0.5}
_ITERATION_COUNT = 300

type VotePattern = tuple[int, int]
"""How many draws of one verdict returned its most frequent label, and how many returned another."""


def count_vote_patterns(repeats: Sequence[Result]) -> Counter[VotePattern]:
    """`repeats` are results of one document, each from one draw. A verdict needs two draws to count."""
    votes_by_id: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for result in repeats:
        for _, finding in result.iter_findings():
            votes_by_id[finding.id].update(finding.votes if finding.judged else {})
    repeated = (votes for votes in votes_by_id.values() if votes.total() > 1)
    return Counter((max(votes.values()), votes.total() - max(votes.values())) for votes in repeated)


def estimate_noise(patterns: Mapping[VotePattern, int], document_count: int, repeat_count: int) -> Noise:
    weights = dict(_PSEUDO_COUNTS)
    for _ in range(_ITERATION_COUNT):
        counts = dict(_PSEUDO_COUNTS)
        for (majority, minority), count in patterns.items():
            # The majority of a few draws need not be the modal label, so both readings count.
            likelihoods = {
                rate: weight * ((1 - rate) ** majority * rate**minority + rate**majority * (1 - rate) ** minority)
                for rate, weight in weights.items()
            }
            for rate, likelihood in likelihoods.items():
                counts[rate] += count * likelihood / sum(likelihoods.values())
        weights = counts
    return Noise(
        prior=tuple((weight / sum(weights.values()), rate) for rate, weight in weights.items()),
        document_count=document_count,
        repeat_count=repeat_count,
        verdict_count=sum(patterns.values()),
        varying_count=sum(count for (_, minority), count in patterns.items() if minority),
    )
