"""Measures an adapter on the documents that training set aside, and fits its thresholds there."""

import json
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from steadyscore.core.verdict import BIAS, CLAIM, CONDITION, CRITERION, REQUIREMENT
from steadyscore.judges.local.assessment import assess_input
from steadyscore.judges.local.bias import OWN_VOICE
from steadyscore.judges.local.classification import compute_line_logits
from steadyscore.judges.local.models import Classifier, compute_softmax, load_classifier
from steadyscore.judges.local.runtime import get_thread_count
from steadyscore.judges.local.store import DEFAULT_MODEL
from steadyscore.judges.local.verdicts import PARTIAL, UNVERIFIABLE, Thresholds, get_met_probability
from training.prepare import Example

GATE_SOURCE = "cv-conditions"
GATE_ERROR_RATE = 0.02
GATE_ERROR_RATE_BY_KIND = {CRITERION: 0.04}
"""The replies set aside are dense with near misses, and at 2% a gate on a reply would almost never pass."""
ERROR_RATE_BY_KIND = {REQUIREMENT: 0.1, CRITERION: 0.11, CLAIM: 0.035, CONDITION: 0.05, BIAS: 0.05}
"""That of a claim is the lowest, because the errors of an answer's sentences add up."""
# Examples that we wrote are easier than real input, so a low error rate on them does not justify any threshold.
MIN_CONFIDENCE = 0.7
MIN_GATE_CONFIDENCE = 0.9


class Observation(NamedTuple):
    source: str
    kind: str
    holds: bool
    probability: float


class Prediction(NamedTuple):
    example: Example
    probabilities: dict[str, dict[str, float]]
    """By task and label."""
    top_passage_index: int | None = None


def predict_example(classifier: Classifier, example: Example) -> Prediction:
    """Run the judge's int8 graph on one input. The further inputs of a long document are left out."""
    if example.kind:
        assessment = assess_input(classifier, example.model_input, example.kind)
        return Prediction(example, {"verdict": assessment.probabilities}, assessment.evidence[0] - 1)
    if example.line:
        logits = {task: compute_line_logits(classifier, task, example.line) for task in example.labels}
    else:
        logits = classifier.predict(example.model_input.ids).logits
    return Prediction(example, {task: compute_softmax(logits[task]) for task in example.labels})


def collect_observations(predictions: list[Prediction]) -> list[Observation]:
    """Return one observation for each criterion, claim or sentence, without the arguable `partial` rows."""
    observations = []
    for example, by_task, _ in predictions:
        if (label := example.labels.get("verdict", PARTIAL)) not in (PARTIAL, UNVERIFIABLE):
            holds, probability = get_met_probability({label: 1}) == 1, get_met_probability(by_task["verdict"])
            observations.append(Observation(example.source, example.kind, holds, probability))
        elif example.source.startswith(BIAS) and "verdict" not in by_task:
            probability = max(probabilities[OWN_VOICE] for probabilities in by_task.values())
            observations.append(Observation(example.source, BIAS, OWN_VOICE in example.labels.values(), probability))
    return observations


def find_threshold(confidences: np.ndarray, is_right: np.ndarray, max_error_rate: float, minimum: float) -> float:
    """Return the lowest confidence, from `minimum` up, at and above which the error rate is under `max_error_rate`."""
    for threshold in (*np.arange(minimum, 0.945, 0.01), *np.arange(0.95, 0.9985, 0.001)):
        decided = is_right[confidences >= threshold]
        if len(decided) and 1 - decided.mean() < max_error_rate:
            return round(float(threshold), 3)
    return 0.999


def fit_thresholds(observations: list[Observation], kind: str) -> Thresholds:
    """A job's gates are licences and rights. A user's own gate may be one of those, or any other criterion."""
    own = [each for each in observations if each.kind == kind]
    conditions = [each for each in observations if each.source == GATE_SOURCE]
    gates = {REQUIREMENT: conditions, CRITERION: own + conditions}.get(kind, own)
    gate_error_rate, values = GATE_ERROR_RATE_BY_KIND.get(kind, GATE_ERROR_RATE), {}
    for name in ("sure_met", "met", "unmet", "sure_unmet"):
        is_gate, is_met = name.startswith("sure"), not name.endswith("unmet")
        selected = gates if is_gate else own
        confidences = np.array([each.probability if is_met else 1 - each.probability for each in selected])
        is_right = np.array([each.holds == is_met for each in selected])
        limits = (gate_error_rate, MIN_GATE_CONFIDENCE) if is_gate else (ERROR_RATE_BY_KIND[kind], MIN_CONFIDENCE)
        confidence = find_threshold(confidences, is_right, *limits)
        values[name] = confidence if is_met else round(1 - confidence, 3)
        decided = is_right[confidences >= confidence]
        print(f"| {kind} | {name} | {values[name]} | {len(decided)} of {len(selected)} | {np.sum(~decided)} |")
    return Thresholds(**values)


def print_accuracy(predictions: list[Prediction]) -> None:
    print("| Source | Task | Rows | Balanced accuracy, or accuracy |\n|---|---|---|---|")
    by_source = defaultdict(list)
    for observation in collect_observations(predictions):
        by_source[observation.source, observation.kind].append(observation)
    for (source, kind), rows in sorted(by_source.items()):
        hits = [[(row.probability >= 0.5) == holds for row in rows if row.holds == holds] for holds in (True, False)]
        print(f"| {source} | {kind} | {len(rows)} | {np.mean([np.mean(each) for each in hits if each]):.3f} |")
    by_task = defaultdict(list)
    for example, probabilities, top_passage_index in predictions:
        for task, label in example.labels.items():
            if task != "verdict" and not task.startswith(BIAS):
                by_task[example.source, task].append(max(probabilities[task], key=probabilities[task].get) == label)
        if example.evidence and example.labels.get("verdict") == "met":
            by_task[example.source, "top citation"].append(top_passage_index in example.evidence)
    for (source, task), hits in sorted(by_task.items()):
        print(f"| {source} | {task} | {len(hits)} | {np.mean(hits):.3f} |")


def calibrate_adapter(adapter: Path, examples: list[Example], target: Path) -> None:
    """Print the figures for `adapter`, and write it to `target` with its thresholds."""
    with ThreadPoolExecutor(get_thread_count()) as pool:
        predictions = list(pool.map(partial(predict_example, load_classifier(DEFAULT_MODEL, adapter)), examples))
    print_accuracy(predictions)
    observations = collect_observations(predictions)
    print("\n| Kind | Threshold | Value | Decided | Wrong |\n|---|---|---|---|---|")
    thresholds = {kind: asdict(fit_thresholds(observations, kind)) for kind in ERROR_RATE_BY_KIND}
    extend_adapter(adapter, target, metadata={"thresholds": json.dumps(thresholds)})


def extend_adapter(source: Path, target: Path, tensors: dict | None = None, metadata: dict | None = None) -> None:
    """Write the adapter at `source` to `target`, with further `tensors` and `metadata`."""
    with safe_open(source, "numpy") as file:
        metadata = file.metadata() | (metadata or {})
    save_file(load_file(source) | (tensors or {}), target, metadata)
