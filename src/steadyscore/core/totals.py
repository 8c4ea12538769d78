"""The totals of a case's findings: the lower bound, the total of the leading labels, and the upper bound."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from steadyscore.core.base_model import to_fraction
from steadyscore.core.locked import BANDS
from steadyscore.core.means import Term, compute_extreme_mean
from steadyscore.core.result import Case, Finding
from steadyscore.core.rubric import ResolvedRule, Rubric
from steadyscore.core.scale import FULL_POINTS, HOLDS, NOT_STATED

GATE_POINTS = 75

type End = Literal["low", "lead", "high"]
type Applicability = Literal["yes", "maybe", "no"]


class PointBounds(NamedTuple):
    """A criterion's minimum points, the points of its leading label, and its maximum points."""

    low: int
    lead: int
    high: int


@dataclass(frozen=True, slots=True)
class Selection:
    """The criteria that count at one end of the bounds, by index. The others certainly apply."""

    end: End = "lead"
    excluded: frozenset[int] = frozenset()
    optional: frozenset[int] = frozenset()
    """These may apply. The score, each gate and each rule takes whichever of them move it towards `end`."""
    gated: frozenset[int] = frozenset()
    """These have one of the rubric's `gate_labels` at this end."""


EVERY_CRITERION = Selection()


@dataclass(frozen=True, slots=True)
class ScoreSummary:
    """What one list of points, a number for each criterion, comes to."""

    points: Sequence[int]
    selection: Selection
    merit: Fraction
    score: Fraction
    grade: str
    passes: bool
    missed_gates: tuple[int, ...]
    resolved_rules: tuple[ResolvedRule, ...]
    """The rubric's rules, in order, over the criteria that count."""
    broken_rules: tuple[ResolvedRule, ...]
    is_empty: bool
    """No criterion with a weight counts, so `merit` is not a mean."""


def get_applicability(rubric: Rubric, finding: Finding) -> Applicability:
    if not rubric.inapplicable_labels:
        return "yes"
    if finding.label is None:
        condition = finding.condition
        holds = condition and condition.label == HOLDS and not (condition.contenders or condition.remote)
        return "maybe" if rubric.inapplicable or (finding.criterion.when and not holds) else "yes"
    inapplicable = [label in rubric.inapplicable_labels for label in (finding.label, *finding.contenders)]
    return "no" if all(inapplicable) else "maybe" if any(inapplicable) else "yes"


def is_unasked(rubric: Rubric, finding: Finding) -> bool:
    """Whether this is an `if_silent: ask` criterion that the document does not show to be missed."""
    criterion = finding.criterion
    if criterion.if_silent != "ask" or criterion.expect == "absent" or not finding.judged or finding.label is None:
        return False
    labels = _get_applicable_labels(rubric, finding)
    uncited_miss = bool(labels) and not finding.evidence and rubric.points(criterion, labels[0]) < GATE_POINTS
    return uncited_miss or NOT_STATED in labels


def compute_point_bounds(rubric: Rubric, finding: Finding) -> PointBounds:
    """A criterion that does not apply is not missed, so it has full points here. `Selection` leaves it out of sums."""
    if finding.label is None:
        return PointBounds(0, 0, FULL_POINTS)
    lead = rubric.points(finding.criterion, finding.label)
    if is_unasked(rubric, finding):
        return PointBounds(0, lead, FULL_POINTS)
    possible = [lead, *(rubric.points(finding.criterion, label) for label in finding.contenders)]
    return PointBounds(min(possible), lead, max(possible))


def compute_totals(case: Case, findings: Sequence[Finding]) -> tuple[ScoreSummary, ScoreSummary, ScoreSummary]:
    """Return the lower bound, the total of the leading labels, and the upper bound."""
    rubric = case.rubric
    if not findings:  # the rubric only includes other metrics
        empty = compute_score(case, (), Selection("high"))
        return empty, empty, empty
    lows, leads, highs = zip(*(compute_point_bounds(rubric, finding) for finding in findings), strict=True)
    applicability = [get_applicability(rubric, finding) for finding in findings] if rubric.inapplicable_labels else []
    excluded = frozenset(index for index, applies in enumerate(applicability) if applies == "no")
    optional = frozenset(index for index, applies in enumerate(applicability) if applies == "maybe")
    gated = {end: _find_gated(rubric, findings, end) for end in ("low", "lead", "high")}
    if not excluded and not optional and not gated["low"]:
        lead = compute_score(case, leads)
        lower, upper = (lead if points == leads else compute_score(case, points) for points in (lows, highs))
        if any(finding.criterion.possible_gate for finding in findings):
            lower = compute_score(case, lows, Selection("low"))
        return lower, lead, upper
    highs = tuple(_compute_applicable_high(rubric, f) if i in optional else highs[i] for i, f in enumerate(findings))
    # A gate that is missed whenever it applies would score 0, so at the best it does not apply.
    missed = {index for index in optional if findings[index].gate and highs[index] < GATE_POINTS}
    unlikely = {index for index in optional if findings[index].label in rubric.inapplicable_labels}
    return (
        compute_score(case, lows, Selection("low", excluded, optional, gated["low"])),
        compute_score(case, leads, Selection("lead", excluded | unlikely, gated=gated["lead"])),
        compute_score(case, highs, Selection("high", excluded | missed, optional - missed, gated["high"])),
    )


def compute_score(case: Case, points: Sequence[int], selection: Selection = EVERY_CRITERION) -> ScoreSummary:
    rubric = case.rubric
    mean: Fraction | None
    if selection is EVERY_CRITERION and not rubric.penalty_indices:
        mean = Fraction(sum(w * p for w, p in zip(rubric.weights, points, strict=True)), rubric.total_weight)
        resolved_rules = rubric.resolved_rules
    else:
        mean = _compute_mean(rubric, points, selection)
        resolved_rules = tuple(_restrict_rule(rule, points, selection) for rule in rubric.resolved_rules)
    # Without a mean the score is unknown, and so spans the whole scale, unless the rubric passes such a document.
    is_unknown = mean is None and rubric.if_none_applies != "pass" and selection.end != "high"
    merit = Fraction(0 if is_unknown else FULL_POINTS) if mean is None else mean
    if case.lock:
        merit = case.lock.scale_into_band(merit)
    gates = (
        index
        for index, criterion in enumerate(rubric.criteria)
        if (criterion.gate or (criterion.possible_gate and selection.end == "low")) and index not in selection.excluded
    )
    missed = tuple(sorted(selection.gated.union(index for index in gates if points[index] < GATE_POINTS)))
    broken = tuple(rule for rule in resolved_rules if count_reached(rule, points) < rule.needed)
    score = Fraction(0) if missed else merit
    grade = case.lock.grade if case.lock else get_grade(score)
    passes = not (missed or broken or is_unknown) and score >= to_fraction(rubric.pass_mark)
    return ScoreSummary(points, selection, merit, score, grade, passes, missed, resolved_rules, broken, mean is None)


def compute_section_means(rubric: Rubric, points: Sequence[int], selection: Selection) -> dict[str | None, Term]:
    """Return the weighted mean of each section that has a criterion that counts, less its penalties."""
    highest = selection.end == "high"
    deductions: Counter[str | None] = Counter()
    terms: dict[str | None, list[Term]] = defaultdict(list)
    for index, (criterion, weight) in enumerate(zip(rubric.criteria, rubric.weights, strict=True)):
        if index in selection.excluded:
            continue
        if not criterion.is_penalty:
            terms[criterion.section].append(Term(points[index], weight, index in selection.optional))
        elif not (highest and index in selection.optional):
            deductions[criterion.section] += weight * (FULL_POINTS - points[index])
    means = {name: compute_extreme_mean(members, highest, deductions[name]) for name, members in terms.items()}
    return {name: mean._replace(weight=rubric.get_section_weight(name)) for name, mean in means.items() if mean}


def count_reached(rule: ResolvedRule, points: Sequence[int]) -> int:
    return sum(points[member] >= rule.points for member in rule.members)


def get_grade(score: Fraction | float) -> str:
    return next(grade for grade, (edge, _) in BANDS.items() if score >= edge)


def _find_gated(rubric: Rubric, findings: Sequence[Finding], end: End) -> frozenset[int]:
    def is_gated(finding: Finding) -> bool:
        if finding.label is None:
            return end == "low"
        is_gate_label = [label in rubric.gate_labels for label in (finding.label, *finding.contenders)]
        if end == "high":
            return all(is_gate_label) and not is_unasked(rubric, finding)
        return any(is_gate_label) if end == "low" else is_gate_label[0]

    return frozenset(index for index, finding in enumerate(findings) if rubric.gate_labels and is_gated(finding))


def _get_applicable_labels(rubric: Rubric, finding: Finding) -> list[str]:
    labels = (finding.label, *finding.contenders)
    return [label for label in labels if label and label not in rubric.inapplicable_labels]


def _compute_applicable_high(rubric: Rubric, finding: Finding) -> int:
    if finding.label is None or is_unasked(rubric, finding):
        return FULL_POINTS
    return max(rubric.points(finding.criterion, label) for label in _get_applicable_labels(rubric, finding))


def _compute_mean(rubric: Rubric, points: Sequence[int], selection: Selection) -> Fraction | None:
    """Return None if the extreme at `selection.end` is that no criterion applies."""
    highest = selection.end == "high"
    mean = compute_extreme_mean(compute_section_means(rubric, points, selection).values(), highest)
    if mean is None or (mean.optional and (highest or rubric.if_none_applies != "pass")):
        return None
    return Fraction(mean.value)


def _restrict_rule(rule: ResolvedRule, points: Sequence[int], selection: Selection) -> ResolvedRule:
    def is_counted(index: int) -> bool:
        if index in selection.optional:
            return (points[index] >= rule.points) == (selection.end == "high")
        return index not in selection.excluded

    return rule.with_members(tuple(filter(is_counted, rule.members)))
