"""Applies a calibration to findings. Pure.

A verdict whose confidence is too low gains contenders, so the ordinary scoring code finds whether the outcome depends
on it, and escalation, baselines and reports need no rule of their own.
"""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple, Self

from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.core.result import Finding
from steadyscore.core.rubric import Rubric
from steadyscore.core.scale import ABSTENTION, NOT_STATED
from steadyscore.core.totals import GATE_POINTS
from steadyscore.core.verdict import REQUIREMENT
from steadyscore.judges.base import Judge
from steadyscore.metrics.base import Metric
from steadyscore.storage.cache import compute_hash
from steadyscore.storage.calibrations import Calibration

DEFAULT_THRESHOLD = 0.5
UNCERTIFIED_CONFIDENCE = 0.8
"""The minimum for a criterion that has a learnt threshold, when there is no promise."""


class DecisionRule(NamedTuple):
    thresholds: Mapping[str, float]
    """By a criterion's text."""
    min_confidence: float | None
    """If None, a criterion without a threshold keeps the judge's own contenders."""

    @classmethod
    def from_calibration(cls, calibration: Calibration) -> Self:
        return cls(calibration.thresholds, calibration.promise.min_confidence if calibration.promise else None)

    def compute_confidence(self, finding: Finding) -> float:
        """Return the probability of the likelier side, once the threshold is moved to 0.5, or the share of votes."""
        if finding.probability is None:
            return max(finding.votes.values(), default=1) / (sum(finding.votes.values()) or 1)
        threshold = self.thresholds.get(finding.text, DEFAULT_THRESHOLD)
        weights = finding.probability * (1 - threshold), (1 - finding.probability) * threshold
        return max(weights) / sum(weights)

    def apply_to_findings(self, rubric: Rubric, findings: Mapping[str, Finding]) -> dict[str, Finding]:
        """`findings` are those of criteria and conditions, by id. A condition keeps the judge's own contenders."""
        return {
            name: finding if name in rubric.conditions else self._apply_to_finding(rubric, finding)
            for name, finding in findings.items()
        }

    def _apply_to_finding(self, rubric: Rubric, finding: Finding) -> Finding:
        if not (finding.judged and finding.label) or not (self.min_confidence or finding.text in self.thresholds):
            return finding
        is_confident = self.compute_confidence(finding) >= (self.min_confidence or UNCERTIFIED_CONFIDENCE)
        if finding.probability is None:
            return finding if is_confident else _add_contenders(finding, *finding.votes)
        holds = finding.probability >= self.thresholds.get(finding.text, DEFAULT_THRESHOLD)
        labels = [label for label in (finding.label, *finding.contenders) if is_holding_label(rubric, label) == holds]
        label, *contenders = labels or [_get_extreme_label(rubric, holds)]
        if not is_confident or (label != finding.label and holds and not finding.evidence):
            return _add_contenders(finding, _get_extreme_label(rubric, not is_holding_label(rubric, finding.label)))
        if (label, tuple(contenders)) == (finding.label, finding.contenders):
            return replace(finding, remote=())
        explanation = f"At a probability of {finding.probability:.2f}, the calibration decides this as {label}."
        return replace(finding, label=label, contenders=tuple(contenders), remote=(), explanation=explanation)


def is_holding_label(rubric: Rubric, label: str) -> bool:
    """Return whether `label` is among those that `Verdict.probability` is the probability of."""
    return label == ABSTENTION or label in rubric.inapplicable_labels or rubric.scale.points[label] >= GATE_POINTS


def compute_rubric_hash(metric: Metric) -> str:
    return compute_hash(json.dumps(metric.get_definition(), sort_keys=True)).hex()


def compute_calibration_hash(calibration: Calibration) -> str:
    return compute_hash(calibration.as_data()).hex()[:12]


def validate_calibration(calibration: Calibration, metric: Metric, judge: Judge, confirm: str) -> None:
    """Raise InputError unless `calibration` was measured under the same conditions."""
    if calibration.judge_identity != judge.identity:
        raise build_mismatch_error(f"the judge {calibration.judge_identity!r}, not {judge.identity!r}")
    if calibration.rubric_hash != compute_rubric_hash(metric):
        raise build_mismatch_error(_describe_other_rubric(calibration, metric))
    if calibration.accuracy and judge.samples and calibration.confirm != confirm:
        options = (format_option("confirm", value) for value in (calibration.confirm, confirm))
        raise build_mismatch_error(", not ".join(options))


def build_mismatch_error(difference: str) -> InputError:
    return InputError(
        f"The calibration was measured with {difference}: run `calibrate` again, or remove "
        f"{format_option('calibration')}."
    )


def _describe_other_rubric(calibration: Calibration, metric: Metric) -> str:
    if calibration.metric != metric.name:
        return f"the rubric {calibration.metric}, not {metric.name}"
    is_job = metric.rubric is not None and metric.rubric.kind == REQUIREMENT
    hint = " (a rubric file for `fit` must say `kind: requirement`)" if is_job else ""
    return f"another version of the rubric {metric.name}, or another pass mark{hint}"


def _get_extreme_label(rubric: Rubric, holds: bool) -> str:
    if holds:
        return rubric.scale.best
    return NOT_STATED if NOT_STATED in rubric.scale.points else rubric.scale.worst


def _add_contenders(finding: Finding, *labels: str) -> Finding:
    contenders = dict.fromkeys(label for label in (*finding.contenders, *labels) if label != finding.label)
    return replace(finding, contenders=tuple(contenders))
