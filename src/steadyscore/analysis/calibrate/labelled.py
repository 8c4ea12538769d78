"""A judge's result beside what a person's labels say about the same document. Pure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from steadyscore.analysis.compare.human_labels import find_labelled_finding, pair_with_outcome
from steadyscore.core.inclusion import compute_result
from steadyscore.core.result import BY_PERSON, Finding, Outcome, Result
from steadyscore.core.rubric import Rubric
from steadyscore.readers.labels import HumanLabel


@dataclass(frozen=True, slots=True)
class LabelledResult:
    result: Result
    outcome: Outcome
    """The outcome by the labels alone: undecided if it depends on a criterion that has none."""
    labels: Mapping[str, str]
    """The person's labels on the rubric's scale, by criterion id."""
    is_blind: bool
    """The document was drawn at random for a blind review."""


def pair_with_labels(result: Result, labels: Sequence[HumanLabel]) -> LabelledResult:
    """`labels` are all for the outcome or all for criteria, and none is stale."""
    scale_labels = {}
    for label in labels:
        pair = pair_with_outcome(label, result)
        assert pair
        if (match := find_labelled_finding(label, result)) is None:
            outcome: Outcome = "pass" if pair[0] else "fail"
            return LabelledResult(result, outcome, _infer_labels(result, outcome), is_blind=False)
        case, finding = match
        prefix = next(prefix for prefix, part in result.iter_parts() if part.case is case)
        is_scale_label = label.value in case.rubric.get_labels(finding.criterion)
        scale_labels[prefix + finding.id] = (
            label.value if is_scale_label else _get_scale_label(case.rubric, finding, is_met=pair[0])
        )
    # A table does not record how its rows were chosen.
    is_blind = any(label.blind for label in labels)
    return LabelledResult(result, _compute_labelled_result(result, scale_labels).outcome, scale_labels, is_blind)


def _infer_labels(result: Result, outcome: Outcome) -> dict[str, str]:
    """The label of a document is that of its criterion if it has only one."""
    if result.case is None or result.included or len(result.criteria) != 1:
        return {}
    (finding,) = result.criteria
    return {finding.id: _get_scale_label(result.case.rubric, finding, is_met=outcome == "pass")}


def _get_scale_label(rubric: Rubric, finding: Finding, *, is_met: bool) -> str:
    return rubric.get_label(is_met != (finding.criterion.expect == "absent"))


def _compute_labelled_result(result: Result, labels: Mapping[str, str], prefix: str = "") -> Result:
    """Return `result` with `labels` in place of the judge's verdicts. A criterion without a label is unknown."""
    if result.case is None:
        return result
    findings = [
        Finding(finding.criterion, labels.get(prefix + finding.id), BY_PERSON)
        if finding.judged or finding.condition or prefix + finding.id in labels
        else finding
        for finding in result.criteria
    ]
    included = {name: _compute_labelled_result(part, labels, f"{name}/") for name, part in result.included.items()}
    return compute_result(result.case, findings, included)
