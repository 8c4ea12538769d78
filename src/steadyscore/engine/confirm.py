"""Selects the verdicts to sample again: Bayesian sequential sampling with a myopic value-of-information stopping rule.

The unknown for each criterion is the judge's modal label. The prior is a discrete mixture of per-draw error rates, and
the votes so far update it. A verdict's *risk* is the posterior probability that its leading label is not the mode,
times the probability that the outcome would then change. A verdict is sampled again while its risk exceeds the cost
of a draw. One whose risk is still high after the last draw is *split*, and its other labels widen the result's bounds.

A document passes if it satisfies every *constraint*: each gate, each rule and the pass mark. So a pass must be certain
of all of them, and a fail of one. For a constraint on a sum, the other verdicts' joint error is approximated by a
logistic distribution. The prior is fixed or comes from a calibration, so a result never depends on other documents.
benchmarks/confirmation.py and benchmarks/calibration.py measure the effect of the constants. This module is pure.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal, NamedTuple

from steadyscore.core.base_model import to_fraction
from steadyscore.core.locked import BANDS
from steadyscore.core.result import Case, Finding
from steadyscore.core.rubric import ResolvedRule
from steadyscore.core.scale import FULL_POINTS
from steadyscore.core.totals import (
    GATE_POINTS,
    PointBounds,
    ScoreSummary,
    compute_point_bounds,
    compute_score,
    compute_totals,
    count_reached,
)

ConfirmationTarget = Literal["outcome", "grade", "off", "strict"]
"""What to confirm. `strict` is the outcome with much more evidence, for baselines and suspected regressions."""
ErrorPrior = tuple[tuple[float, float], ...]
"""The mixture's components: a weight, and the probability that one draw differs from the modal label."""
Votes = tuple[tuple[int, int], ...]
"""Points, and the number of draws that returned them."""
Posterior = tuple[tuple[int, float], ...]
"""Points, and the probability that they are those of the modal label."""
Risks = dict[int, float]
"""By a criterion's index in the rubric."""


class SamplingPolicy(NamedTuple):
    prior: ErrorPrior
    draw_cost: float
    """The risk that justifies one more draw of one verdict."""
    request_cost: float
    """The additional risk that justifies a request, since each one sends the document again."""
    max_risk: float
    """A verdict with a higher risk after the last draw is split."""
    min_draws: int
    max_draws: int


_DEFAULT_POLICY = SamplingPolicy(
    ((0.6, 0), (0.3, 0.1), (0.1, 0.3)), 5e-4, 21e-4, max_risk=0.03, min_draws=1, max_draws=19
)
# A second draw of everything detects a reply that is wrong as a whole. The extra component is a near-random verdict.
_STRICT_POLICY = SamplingPolicy(((0.02, 0.42),), 2e-5, 4e-5, max_risk=1e-3, min_draws=2, max_draws=61)

_MAX_REQUEST_COST_FACTOR = 4
_MET_GATE_PRIOR_ODDS = 2  # most documents meet most gates, so a rejection takes one vote more than a pass
_UNDECIDED_LOSS = 0.25  # the loss of a needless undecided, where that of a wrong decision is 1
_LOGISTIC_SCALE = 0.35  # of the other verdicts' joint error, as a multiple of its root mean square
_EPSILON = 1e-9


@dataclass(frozen=True, slots=True)
class ConfirmationStep:
    resample_ids: tuple[str, ...] = ()
    """The criteria to sample again. Empty when confirmation has ended."""
    split_labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Once it has ended: by the id of each split criterion, the alternatives to its leading label."""


def plan_step(
    case: Case,
    findings: Sequence[Finding],
    target: ConfirmationTarget,
    sampled_ids: frozenset[str],
    prior: ErrorPrior | None = None,
) -> ConfirmationStep:
    """`findings` are in the rubric's order and hold the votes so far. Only those in `sampled_ids` can be resampled."""
    policy = _get_policy(target, prior)
    return _select_draws(findings, _compute_risks(case, findings, target, sampled_ids, policy), sampled_ids, policy)


def plan_binary_step(
    findings: Sequence[Finding],
    decisive_ids: frozenset[str],
    target: ConfirmationTarget,
    prior: ErrorPrior | None = None,
) -> ConfirmationStep:
    """As `plan_step`, for sampled `findings` with two labels. Only those in `decisive_ids` can change the result."""
    policy, risks = _get_policy(target, prior), {}
    for index, finding in enumerate(findings):
        if finding.id in decisive_ids:
            agree_count = max(finding.votes.values())
            odds = _compute_error_odds(agree_count, sum(finding.votes.values()) - agree_count, policy.prior)
            risks[index] = odds / (1 + odds)
    return _select_draws(findings, risks, frozenset(finding.id for finding in findings), policy)


@lru_cache(maxsize=16)
def _get_policy(target: ConfirmationTarget, measured_prior: ErrorPrior | None) -> SamplingPolicy:
    prior = measured_prior or _DEFAULT_POLICY.prior
    if target == "strict":
        return _STRICT_POLICY._replace(prior=(*prior, *_STRICT_POLICY.prior))
    # The default cost would have a steady judge repeat a third of its requests, to avoid very few errors.
    steadiness = _compute_mean_error_rate(_DEFAULT_POLICY.prior) / _compute_mean_error_rate(prior)
    request_cost = _DEFAULT_POLICY.request_cost * min(max(steadiness, 1), _MAX_REQUEST_COST_FACTOR)
    return _DEFAULT_POLICY._replace(prior=prior, request_cost=request_cost)


def _compute_mean_error_rate(prior: ErrorPrior) -> float:
    return max(sum(weight * rate for weight, rate in prior), _EPSILON)


def _select_draws(
    findings: Sequence[Finding], risks: Risks, sampled_ids: frozenset[str], policy: SamplingPolicy
) -> ConfirmationStep:
    draw_counts = {index: sum(each.votes.values()) for index, each in enumerate(findings) if each.id in sampled_ids}
    useful = {
        index for index, risk in risks.items() if risk > policy.draw_cost and draw_counts[index] < policy.max_draws
    }
    required = {index for index, count in draw_counts.items() if count < policy.min_draws}
    if required or sum(risks[index] - policy.draw_cost for index in useful) > policy.request_cost:
        return ConfirmationStep(tuple(findings[index].id for index in sorted(useful | required)))
    risky = (findings[index] for index, risk in risks.items() if risk > policy.max_risk)
    return ConfirmationStep(
        split_labels={f.id: tuple(label for label in f.votes if label != f.label) for f in risky if len(f.votes) > 1}
    )


def _compute_risks(
    case: Case,
    findings: Sequence[Finding],
    target: ConfirmationTarget,
    sampled_ids: frozenset[str],
    policy: SamplingPolicy,
) -> Risks:
    """Return each verdict's risk to the result: to a pass at the lower bound, or to a fail at the upper bound."""
    lows, _, highs = zip(*(compute_point_bounds(case.rubric, finding) for finding in findings), strict=True)
    low_total, _, high_total = compute_totals(case, findings)
    lower = _Bound(case, findings, sampled_ids, policy.prior, min, lows, low_total)
    upper = replace(lower, select_points=max, points=highs, total=high_total)
    decided = [lower] if lower.total.passes else [] if upper.total.passes else [upper]
    loss = 1 if decided else _UNDECIDED_LOSS
    weighted_risks = [
        (loss, bound.compute_risks(case.rubric.pass_mark, bound.total.resolved_rules))
        for bound in decided or (lower, upper)
    ]
    if target == "strict":  # a baseline compares every gate, even in a document that fails for another reason
        weighted_risks += [(1, lower.evaluate_gate(index).risks) for index, each in enumerate(findings) if each.gate]
    if target == "grade" and not case.lock:
        if grade_threshold := BANDS[lower.total.grade][0]:
            weighted_risks.append((1, lower.compute_risks(grade_threshold)))
        if higher_thresholds := [threshold for threshold, _ in BANDS.values() if threshold > upper.total.score]:
            weighted_risks.append((1, upper.compute_risks(min(higher_thresholds))))
    max_risks: Risks = {}
    for loss, risks in weighted_risks:
        max_risks |= {index: loss * risk for index, risk in risks.items() if loss * risk > max_risks.get(index, 0)}
    return max_risks


@dataclass(frozen=True, slots=True)
class _Bound:
    """A document with every uncertain criterion at its lower bound, or with every one at its upper bound."""

    case: Case
    findings: Sequence[Finding]
    sampled_ids: frozenset[str]
    prior: ErrorPrior
    select_points: Callable[[PointBounds], int]
    points: Sequence[int]
    total: ScoreSummary

    def compute_risks(self, threshold: float, rules: Sequence[ResolvedRule] = ()) -> Risks:
        """Return the risks to whether the document satisfies its gates, `rules` and `threshold`."""
        gates = [self.evaluate_gate(index) for index, finding in enumerate(self.findings) if finding.gate]
        if self.case.rubric.gate_labels:
            gates += map(self._evaluate_gate_labels, range(len(self.findings)))
        points = list(self.points)  # a sum matters only if the gates are met, so it is conditioned on that
        for index in self.total.missed_gates:
            points[index] = FULL_POINTS
        sums = [self._evaluate_threshold(threshold, points), *(self._evaluate_rule(rule, points) for rule in rules)]
        violated_sums = [constraint for constraint in sums if not constraint.is_satisfied]
        risks: Risks = defaultdict(float)
        if not self.total.missed_gates and not violated_sums:
            for constraint in gates + sums:
                for index, risk in constraint.risks.items():
                    risks[index] = max(risks[index], risk)
            return risks
        # A fail is wrong only if every violation is. Sums share their verdicts, so only the most certain one counts.
        violated = [gate for gate in gates if not gate.is_satisfied]
        violated += sorted(violated_sums, key=_Constraint.compute_error_probability)[:1]
        if joint_probability := math.prod(map(_Constraint.compute_error_probability, violated)):
            for constraint in violated:
                others_probability = joint_probability / constraint.compute_error_probability()
                for index, risk in constraint.risks.items():
                    risks[index] += risk * others_probability
        return risks

    def evaluate_gate(self, index: int) -> _Constraint:
        votes = [(points >= GATE_POINTS, count) for points, count in self._get_votes(index)]
        return self._evaluate_gate_votes(index, self.points[index] >= GATE_POINTS, votes)

    def _evaluate_gate_labels(self, index: int) -> _Constraint:
        gate_labels = self.case.rubric.gate_labels
        votes = [(label not in gate_labels, count) for label, count in self.findings[index].votes.items()]
        return self._evaluate_gate_votes(index, index not in self.total.selection.gated, votes)

    def _evaluate_gate_votes(self, index: int, is_met: bool, votes: Sequence[tuple[bool, int]]) -> _Constraint:
        if self.findings[index].id not in self.sampled_ids:
            return _Constraint(is_met, {})
        agree_count = sum(count for is_met_vote, count in votes if is_met_vote == is_met)
        odds = _compute_error_odds(agree_count, sum(count for _, count in votes) - agree_count, self.prior)
        odds *= 1 / _MET_GATE_PRIOR_ODDS if is_met else _MET_GATE_PRIOR_ODDS
        return _Constraint(is_met, {index: odds / (1 + odds)})

    def _evaluate_rule(self, rule: ResolvedRule, points: Sequence[int]) -> _Constraint:
        surplus = count_reached(rule, points) - rule.needed
        # A criterion that the judge excluded from the score would join the rule if that verdict were an error.
        members = (*rule.members, *self.total.selection.excluded)
        return self._evaluate_sum(surplus >= 0, abs(surplus + 0.5), dict.fromkeys(members, 1), rule.points)

    def _evaluate_threshold(self, threshold: float, points: Sequence[int]) -> _Constraint:
        lock, rubric, weights = self.case.lock, self.case.rubric, self.case.rubric.weights
        selection = self.total.selection
        merit = compute_score(self.case, points, selection).merit if self.total.missed_gates else self.total.merit
        surplus = merit - to_fraction(threshold)
        band_scale = (lock.high - lock.low) / FULL_POINTS if lock else 1
        excluded_weight = sum(weights[index] for index in selection.excluded - rubric.penalty_indices)
        total_weight = rubric.total_weight - excluded_weight or min(filter(None, weights))
        coefficients = {index: weight / total_weight * band_scale for index, weight in enumerate(weights)}
        return self._evaluate_sum(surplus >= 0, abs(float(surplus) + _EPSILON), coefficients)

    def _evaluate_sum(
        self, is_satisfied: bool, margin: float, coefficients: Mapping[int, float], min_points: int | None = None
    ) -> _Constraint:
        """The sum is of the criteria's points or, given `min_points`, of the criteria that reach it."""
        rubric, shifts = self.case.rubric, {}
        by_expect = {rubric.criteria[index].expect: rubric.criteria[index] for index in coefficients}
        scales = {key: tuple(rubric.points(c, label) for label in rubric.scale.points) for key, c in by_expect.items()}
        for index, coefficient in coefficients.items():
            finding, points = self.findings[index], self.points[index]
            if finding.id in self.sampled_ids and not (finding.gate and points < GATE_POINTS):
                scale = scales[finding.criterion.expect]
                posterior = _compute_posterior(points, self._get_votes(index), scale, self.prior)
                signed_coefficient = -coefficient if is_satisfied else coefficient
                shifts[index] = _compute_shift(points, posterior, signed_coefficient, min_points)
        if sum(shift.maximum for shift in shifts.values()) < margin:
            return _Constraint(is_satisfied, {})
        total_mean = sum(shift.mean for shift in shifts.values())
        total_square = sum(shift.mean_square for shift in shifts.values())
        risks = {}
        for index, shift in shifts.items():
            others_rms = math.sqrt(max(total_square - shift.mean_square, 0) + (total_mean - shift.mean) ** 2)
            spread = _LOGISTIC_SCALE * others_rms + _EPSILON / 100
            # This verdict is decisive if the sum crosses the margin with its shift, and does not without it.
            base_rate = _compute_logistic(-margin / spread)
            risks[index] = sum(
                probability * (_compute_logistic((size - margin) / spread) - base_rate)
                for size, probability in shift.adverse
            )
        return _Constraint(is_satisfied, risks)

    def _get_votes(self, index: int) -> Votes:
        finding = self.findings[index]
        if len(finding.votes) == 1:
            return ((self.points[index], sum(finding.votes.values())),)
        return tuple(
            (self.select_points(compute_point_bounds(self.case.rubric, replace(finding, label=label))), count)
            for label, count in finding.votes.items()
        )


class _Constraint(NamedTuple):
    is_satisfied: bool
    risks: Risks

    def compute_error_probability(self) -> float:
        """Return the union bound on the probability that `is_satisfied` is wrong."""
        return min(sum(self.risks.values()), 1)


class _Shift(NamedTuple):
    """The distribution of how far one criterion's modal label would move a sum towards the other outcome."""

    adverse: tuple[tuple[float, float], ...]
    """Each positive size, and its probability."""
    mean: float
    mean_square: float
    maximum: float


@lru_cache(maxsize=4096)
def _compute_shift(leading: int, posterior: Posterior, coefficient: float, min_points: int | None) -> _Shift:
    def get_term(points: int) -> int:
        return points if min_points is None else points >= min_points

    shifts = [(coefficient * (get_term(points) - get_term(leading)), probability) for points, probability in posterior]
    adverse = tuple((size, probability) for size, probability in shifts if size > 0)
    mean, mean_square = (sum(probability * size**power for size, probability in shifts) for power in (1, 2))
    return _Shift(adverse, mean, mean_square, max(size for size, _ in shifts))


@lru_cache(maxsize=4096)
def _compute_posterior(leading: int, votes: Votes, scale: tuple[int, ...], prior: ErrorPrior) -> Posterior:
    """The prior weight of a label with no vote falls with the cube of its distance from `leading`."""
    counts: Counter[int] = Counter()
    for points, count in votes:
        counts[points] += count
    proximity = {points: abs(points - leading) ** -3 for points in scale if points != leading}
    priors = {points: value / sum(proximity.values()) for points, value in proximity.items()} | dict.fromkeys(counts, 1)
    weights = {
        points: weight * _compute_likelihood(counts[points], counts.total() - counts[points], prior)
        for points, weight in priors.items()
    }
    return tuple((points, weight / sum(weights.values())) for points, weight in weights.items())


def _compute_error_odds(agree_count: int, disagree_count: int, prior: ErrorPrior) -> float:
    """Return the Bayes factor for the modal label being the one with `disagree_count` votes."""
    likelihood = _compute_likelihood(disagree_count, agree_count, prior)
    return likelihood / _compute_likelihood(agree_count, disagree_count, prior)


def _compute_likelihood(modal_count: int, error_count: int, prior: ErrorPrior) -> float:
    return sum(weight * (1 - rate) ** modal_count * rate**error_count for weight, rate in prior)


def _compute_logistic(x: float) -> float:
    return (1 + math.tanh(x / 2)) / 2
