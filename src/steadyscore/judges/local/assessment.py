"""From one input to the probability of each label, and the passages that are its evidence."""

import math
from dataclasses import dataclass

from steadyscore.core.verdict import REQUIREMENT
from steadyscore.judges.local.inputs import ModelInput
from steadyscore.judges.local.models import Classifier
from steadyscore.judges.local.verdicts import CRITERION_LABELS, LABELS_BY_KIND, get_met_probability

_MAX_CITATIONS = 3
_CITATION_MARGIN = 1.0
"""A passage is cited if its evidence score is within this of the best."""
_SECOND_PASS_MARGIN = 2.0
_SECOND_PASS_PROBABILITY = 0.02


@dataclass(frozen=True, slots=True)
class Assessment:
    probabilities: dict[str, float]
    evidence: tuple[int, ...]
    """Passage numbers, best first."""

    @property
    def met(self) -> float:
        return get_met_probability(self.probabilities)


def assess_input(classifier: Classifier, model_input: ModelInput, kind: str) -> Assessment:
    """A requirement that may be met gets a second pass on its evidence, since a CV's other passages add noise."""
    labels, prediction = LABELS_BY_KIND.get(kind, CRITERION_LABELS), classifier.predict(model_input.ids)
    probabilities = prediction.get_probabilities("verdict", labels)
    scores = {index: float(prediction.token_scores[start:stop].mean()) for index, start, stop in model_input.spans}
    may_be_met = get_met_probability(probabilities) > _SECOND_PASS_PROBABILITY
    if kind == REQUIREMENT and may_be_met and len(scores) > _MAX_CITATIONS and classifier.has_evidence_head:
        indices = _select_top_passages(scores, _SECOND_PASS_MARGIN)
        # The passage after any evidence may say "It lapsed in 2023."
        ids = model_input.replace_passages(each for index in indices for each in (index, index + 1))
        second = classifier.predict(ids).get_probabilities("verdict", labels)
        means = {label: math.sqrt(probabilities[label] * second[label]) for label in labels}
        probabilities = {label: mean / sum(means.values()) for label, mean in means.items()}
    evidence = tuple(index + 1 for index in _select_top_passages(scores, _CITATION_MARGIN))
    return Assessment(probabilities, evidence or (1,))


def _select_top_passages(scores: dict[int, float], margin: float) -> list[int]:
    ranked = sorted(scores, key=lambda index: -scores[index])[:_MAX_CITATIONS]
    return [index for index in ranked if scores[index] > scores[ranked[0]] - margin]
