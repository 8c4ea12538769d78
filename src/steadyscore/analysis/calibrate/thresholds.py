"""Learns for each criterion the probability from which it holds, for a judge that reports probabilities. Pure."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from steadyscore.analysis.calibrate.labelled import LabelledResult
from steadyscore.engine.calibration import DEFAULT_THRESHOLD, is_holding_label
from steadyscore.storage.calibrations import ThresholdGain

MIN_LABEL_COUNT = 10
_PRIOR_VARIANCE = 4  # of a threshold's log-odds, around those of `DEFAULT_THRESHOLD`
_THRESHOLD_STEPS = 100


def learn_thresholds(sample: Iterable[LabelledResult]) -> dict[str, float]:
    """Return a threshold for each criterion that has `MIN_LABEL_COUNT` labels, by its text."""
    observations: defaultdict[str, list[tuple[float, bool]]] = defaultdict(list)
    for text, probability, holds in _iter_observations(sample):
        observations[text].append((probability, holds))
    return {text: _fit_threshold(pairs) for text, pairs in observations.items() if len(pairs) >= MIN_LABEL_COUNT}


def measure_gain(held_out: Iterable[LabelledResult], thresholds: Mapping[str, float]) -> ThresholdGain:
    observations = [each for each in _iter_observations(held_out) if each[0] in thresholds]
    return ThresholdGain(
        verdict_count=len(observations),
        errors_before=sum((probability >= DEFAULT_THRESHOLD) != holds for _, probability, holds in observations),
        errors_after=sum((probability >= thresholds[text]) != holds for text, probability, holds in observations),
    )


def _iter_observations(sample: Iterable[LabelledResult]) -> Iterator[tuple[str, float, bool]]:
    """Yield a criterion's text, the judge's probability, and whether it holds by the person's label."""
    for each in sample:
        if case := each.result.case:
            for finding in each.result.criteria:
                if finding.probability is not None and (label := each.labels.get(finding.id)):
                    yield finding.text, finding.probability, is_holding_label(case.rubric, label)


def _fit_threshold(observations: Sequence[tuple[float, bool]]) -> float:
    """Return the maximum a posteriori intercept of a logistic regression on the log-odds, as a probability."""

    def compute_loss(threshold: float) -> float:
        loss = math.log(threshold / (1 - threshold)) ** 2 / (2 * _PRIOR_VARIANCE)
        for probability, holds in observations:
            above, below = probability * (1 - threshold), (1 - probability) * threshold
            loss -= math.log(max((above if holds else below) / (above + below), 1e-6))
        return loss

    return min((step / _THRESHOLD_STEPS for step in range(1, _THRESHOLD_STEPS)), key=compute_loss)
