"""Turns the model's probabilities for a claim into a verdict on the scale of `faithfulness` or of a reference."""

from collections.abc import Mapping

from steadyscore.core.scale import ABSTENTION, NOT_STATED, Scale
from steadyscore.core.verdict import Verdict
from steadyscore.judges.local.verdicts import (
    CONTENDER_PROBABILITY,
    CONTRADICTED,
    MET,
    NO_CLAIM,
    NOT_SHOWN,
    Thresholds,
    get_met_probability,
)


def build_claim_verdict(
    probabilities: Mapping[str, float], evidence: tuple[int, ...], thresholds: Thresholds, scale: Scale
) -> Verdict:
    if NO_CLAIM in scale.points and ABSTENTION not in scale.points:
        return _build_point_verdict(probabilities, evidence, thresholds, scale)
    harmless = get_met_probability(probabilities)
    accepted = max((MET, NO_CLAIM, ABSTENTION), key=probabilities.__getitem__)
    accepted = accepted if accepted in scale.points else scale.best
    rejected = scale.worst if probabilities[CONTRADICTED] > probabilities[NOT_SHOWN] else NOT_STATED
    label, other = (accepted, rejected) if harmless >= 0.5 else (rejected, accepted)
    is_sure = not thresholds.unmet <= harmless < thresholds.met
    cited = evidence if label in (scale.best, scale.worst) or not is_sure else ()
    explanation = "" if is_sure else "The closest passage does not settle it."
    return Verdict(label, cited, explanation, contenders=() if is_sure else (other,), probability=min(harmless, 1))


def _build_point_verdict(
    probabilities: Mapping[str, float], evidence: tuple[int, ...], thresholds: Thresholds, scale: Scale
) -> Verdict:
    """A point of a reference must be stated, so neither `no_claim` nor `abstention` counts towards that."""
    by_label = {
        scale.best: probabilities[MET],
        NO_CLAIM: probabilities[NO_CLAIM],
        NOT_STATED: probabilities[NOT_SHOWN],
        scale.worst: probabilities[CONTRADICTED],
    }
    accepted, rejected = (scale.best, NO_CLAIM), (NOT_STATED, scale.worst)
    probability = min(sum(by_label[name] for name in accepted), 1)
    is_accepted = probability >= thresholds.met
    is_rejected = get_met_probability(probabilities) < thresholds.unmet
    candidates = accepted if is_accepted else rejected if is_rejected else (*accepted, *rejected)
    label, *others = sorted(candidates, key=lambda name: -by_label[name])
    contenders = [name for name in others if by_label[name] >= CONTENDER_PROBABILITY]
    if is_accepted or is_rejected:
        cited = evidence if label in (scale.best, scale.worst) else ()
        return Verdict(label, cited, contenders=tuple(contenders), probability=probability)
    contenders += [name for name in (scale.best, NOT_STATED) if name not in (label, *contenders)]
    explanation = "The closest passage does not settle it."
    return Verdict(label, evidence, explanation, contenders=tuple(contenders), probability=probability)
