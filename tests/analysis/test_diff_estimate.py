"""The interval and the verdict of `diff`, on scores alone."""

from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from steadyscore.analysis.diff.estimate import Pair, estimate_additional_cases, estimate_difference, estimate_slices
from steadyscore.core.statistics import BoundedMean, Interval

UNKNOWN = Interval(0, 100)


def build_pairs(scores):
    return [Pair(index, Interval(a, a), Interval(b, b)) for index, (a, b) in enumerate(scores)]


@pytest.mark.parametrize(("successes", "trials"), [(0, 1), (1, 1), (0, 30), (1, 30), (17, 30), (30, 30), (3, 5000)])
def test_interval_of_binary_values_equals_clopper_pearson(successes, trials):
    values = [Interval(1, 1)] * successes + [Interval(0, 0)] * (trials - successes)
    expected = stats.binomtest(successes, trials).proportion_ci()
    assert BoundedMean(Interval(0, 1), values).compute_interval() == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("row_count", [1, 2, 5, 12, 25])
def test_exact_coverage_on_pass_fail_scores_is_at_least_95_percent(row_count):
    intervals = {
        (gains, losses): estimate_difference(
            build_pairs([(0, 100)] * gains + [(100, 0)] * losses + [(0, 0)] * (row_count - gains - losses))
        ).interval
        for gains in range(row_count + 1)
        for losses in range(row_count + 1 - gains)
    }
    for gain_percent in range(0, 101, 4):
        for loss_percent in range(0, min(gain_percent, 100 - gain_percent) + 1, 4):
            p, q, rest = gain_percent / 100, loss_percent / 100, (100 - gain_percent - loss_percent) / 100
            coverage = sum(
                comb(row_count, g) * comb(row_count - g, n) * p**g * q**n * rest ** (row_count - g - n)
                for (g, n), (low, high) in intervals.items()
                if low <= gain_percent - loss_percent <= high
            )
            assert coverage >= 0.95, (gain_percent, loss_percent)


@pytest.mark.parametrize(
    ("scores", "interval", "verdict"),
    [
        ([(0, 100)], (-95, 100), "unclear"),
        ([(100, 100)] * 30, (-11.57, 11.57), "unclear"),
        ([(0, 100)] * 5, (-4.36, 100), "unclear"),
        ([(0, 100)] * 6, (8.15, 100), "better"),
        ([(100, 0)] * 6, (-100, -8.15), "worse"),
        ([(90, 100)] * 20, (-8.53, 25.16), "unclear"),
    ],
)
def test_equal_differences_do_not_collapse_the_interval(scores, interval, verdict):
    difference = estimate_difference(build_pairs(scores))
    assert (difference.interval, difference.verdict) == (pytest.approx(interval, abs=0.01), verdict)


def test_interval_of_a_large_sample_approaches_students():
    scores = [(index * 37 % 101, index * 53 % 97) for index in range(20_000)]
    expected = stats.ttest_rel([b for _, b in scores], [a for a, _ in scores]).confidence_interval()
    assert estimate_difference(build_pairs(scores)).interval == pytest.approx(expected, abs=0.01)


SCORE_BOUNDS = st.lists(st.integers(0, 1000), min_size=2, max_size=2).map(
    lambda ends: Interval(min(ends) / 10, max(ends) / 10)
)
PAIRS = st.lists(st.builds(Pair, st.integers(0, 20), SCORE_BOUNDS, SCORE_BOUNDS), min_size=1, max_size=30)


@given(PAIRS)
def test_interval_contains_the_bounds_and_is_negated_by_swapping_the_runs(pairs):
    difference = estimate_difference(pairs)
    low, high = difference.interval
    assert -100 <= low <= difference.bounds.low <= difference.bounds.high <= high <= 100
    assert estimate_difference([Pair(p.case, p.after, p.before) for p in pairs]).interval == (-high, -low)


@given(PAIRS)
def test_undecided_score_widens_the_interval(pairs):
    score = Interval(50, 50)
    known, widened = (estimate_difference([*pairs, Pair(-1, score, after)]) for after in (score, UNKNOWN))
    assert widened.interval.high - widened.interval.low > known.interval.high - known.interval.low
    assert widened.bounds.high - known.bounds.high == pytest.approx(50 / known.cases)
    assert known.bounds.low - widened.bounds.low == pytest.approx(50 / known.cases)


def test_repeats_do_not_narrow_the_interval_or_outweigh_other_cases():
    pairs = build_pairs([(0, 100), (0, 100), (100, 0)])
    repeated = estimate_difference(pairs + pairs[:1] * 50)
    assert (repeated.pairs, repeated.cases, repeated.interval) == (53, 3, estimate_difference(pairs).interval)


def test_slices_share_the_error_rate():
    pairs = build_pairs([(0, 100)] * 12)
    slices = estimate_slices([pair._replace(slice_value="ab"[pair.case % 2]) for pair in pairs])
    assert estimate_difference(pairs[:6]).verdict == "better"
    assert [each.interval.low for each in slices.values()] == pytest.approx([200 * (0.025 / 4) ** (1 / 6) - 100] * 2)


def test_additional_cases_give_a_verdict_unless_the_bounds_contain_zero():
    pairs = build_pairs([(0, 100)] * 8 + [(100, 0)] * 4 + [(100, 100)] * 28)
    normal_approximation = 0.29 * (stats.norm.ppf(0.975) + stats.norm.ppf(0.8)) ** 2 / 0.1**2
    assert normal_approximation < len(pairs) + estimate_additional_cases(pairs) < 1.15 * normal_approximation
    assert estimate_additional_cases(pairs + [Pair(-n, Interval(100, 100), UNKNOWN) for n in range(1, 6)]) is None
    assert estimate_additional_cases(build_pairs([(50, 50)] * 10)) is None
