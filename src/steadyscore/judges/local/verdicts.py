"""Turns the model's probabilities into a verdict on any scale. Doubt widens the bounds."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from safetensors import safe_open

from steadyscore.core.scale import ABSTENTION, NOT_STATED, Scale
from steadyscore.core.verdict import CLAIM, CONDITION, CRITERION, Verdict

MET = "met"
RESPECTED = "respected"
"""A prohibition that no passage breaks."""
PARTIAL = "partial"
NOT_SHOWN = "not_shown"
CONTRADICTED = "contradicted"
NO_CLAIM = "no_claim"
UNVERIFIABLE = "unverifiable"
"""The text alone cannot settle it, as with "Is accurate."."""

CRITERION_LABELS = (MET, RESPECTED, PARTIAL, NOT_SHOWN, CONTRADICTED, UNVERIFIABLE)
LABELS_BY_KIND = {
    CLAIM: (MET, NOT_SHOWN, CONTRADICTED, NO_CLAIM, ABSTENTION),
    CONDITION: (MET, NOT_SHOWN),
}

CONTENDER_PROBABILITY = 0.2


@dataclass(frozen=True, slots=True)
class Thresholds:
    """Edges on the probability that a criterion holds. `training` fits them on documents that it set aside."""

    sure_met: float
    """From here up a gate passes."""
    met: float
    unmet: float
    sure_unmet: float
    """Below this a gate can fail."""


@cache
def load_thresholds(adapter: Path, kind: str) -> Thresholds:
    """Return the thresholds for `kind` from the adapter's metadata. A kind that has none gets those of `criterion`."""
    with safe_open(adapter, "numpy") as file:
        by_kind = json.loads(file.metadata()["thresholds"])
    return Thresholds(**by_kind.get(kind, by_kind[CRITERION]))


def get_met_probability(probabilities: Mapping[str, float]) -> float:
    """Return the probability that the criterion holds, or that the sentence claims nothing that could be false."""
    return sum(probabilities.get(label, 0) for label in (MET, RESPECTED, NO_CLAIM, ABSTENTION))


def build_verdict(
    probabilities: Mapping[str, float],
    evidence: tuple[int, ...],
    thresholds: Thresholds,
    scale: Scale,
    note: str = "",
    *,
    is_bare: bool = False,
) -> Verdict:
    """Return the verdict for a criterion. `note` replaces the explanation, and `is_bare` evidence is a mere list."""
    verdict = _select_verdict(probabilities, evidence, thresholds, scale, note, is_bare)
    return replace(verdict, probability=min(get_met_probability(probabilities), 1))


def _select_verdict(
    probabilities: Mapping[str, float],
    evidence: tuple[int, ...],
    thresholds: Thresholds,
    scale: Scale,
    note: str,
    is_bare: bool,
) -> Verdict:
    met = get_met_probability(probabilities)
    best, worst = scale.best, scale.worst
    silent = NOT_STATED if NOT_STATED in scale.points else worst
    mostly, partly = _get_nearest_label(scale, 0.75), _get_label_below(scale, 0.5)
    if probabilities.get(UNVERIFIABLE, 0) > 0.5:
        return Verdict(error="the text alone cannot settle this, and the embedded judge knows nothing else")
    if met >= thresholds.met:
        is_respected = probabilities.get(RESPECTED, 0) > probabilities[MET]
        if is_bare and not is_respected:
            best, note = mostly, "It is listed, without detail."
        explanation = note or ("No passage goes against it." if is_respected else "It is shown.")
        return Verdict(best, evidence, explanation, remote=() if met >= thresholds.sure_met else (silent,))
    if met >= thresholds.unmet:
        label = mostly if met >= 0.5 else partly
        lowest = partly if probabilities.get(PARTIAL, 0) >= (1 - met) / 2 else silent
        return Verdict(label, evidence, note or "The closest passage does not settle it.", contenders=(lowest, best))
    remote = () if met < thresholds.sure_unmet else (mostly,)
    label = max((PARTIAL, NOT_SHOWN, CONTRADICTED), key=lambda name: probabilities.get(name, 0))
    if label == PARTIAL:
        return Verdict(partly, evidence, note or "Only a part is shown.", remote=(mostly,))
    if label == CONTRADICTED:
        is_sure = 1 - probabilities[CONTRADICTED] < CONTENDER_PROBABILITY
        return Verdict(worst, evidence, note or "The document says otherwise.", remote=remote if is_sure else (mostly,))
    return Verdict(silent, (), note or "No passage shows it.", remote=remote)


def _get_nearest_label(scale: Scale, share: float) -> str:
    """Return the label nearest to `share` of the best label's points; of two as near, the higher."""
    points = scale.points
    target = share * points[scale.best]
    return min(points, key=lambda name: (abs(points[name] - target), -points[name], name == NOT_STATED))


def _get_label_below(scale: Scale, share: float) -> str:
    """Return the best label with at most `share` of the points. Of equals, a scale lists the milder later."""
    points = scale.points
    candidates = [name for name in reversed(points) if points[name] <= share * points[scale.best]]
    return max(candidates, key=lambda name: (points[name], name != NOT_STATED))
