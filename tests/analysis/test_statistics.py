import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from steadyscore.core.statistics import (
    RunningStatistics,
    compute_sign_test_p_value,
    compute_t_quantile,
    compute_t_survival,
    compute_wilson_interval,
)

DEGREES_OF_FREEDOM = [1, 2, 3.7, 9, 29, 1000, 250_000]


@pytest.mark.parametrize(
    ("successes", "trials"), [(0, 1), (0, 10), (1, 10), (5, 10), (10, 10), (17, 3000), (999, 1000)]
)
@pytest.mark.parametrize("confidence", [0.8, 0.95, 0.999])
def test_wilson_agrees_with_scipy(successes, trials, confidence):
    expected = stats.binomtest(successes, trials).proportion_ci(confidence, method="wilson")
    assert compute_wilson_interval(successes, trials, confidence) == pytest.approx(
        (expected.low, expected.high), abs=1e-12
    )


def test_wilson_interval_without_trials_is_0_to_1():
    assert compute_wilson_interval(0, 0) == (0, 1)


@pytest.mark.parametrize(("worse", "better"), [(1, 0), (0, 4), (5, 0), (9, 3), (3, 9), (60, 40), (50_400, 49_600)])
def test_sign_test_agrees_with_scipy(worse, better):
    expected = stats.binomtest(worse, worse + better, alternative="greater").pvalue
    assert compute_sign_test_p_value(worse, better) == pytest.approx(expected, rel=1e-8)


def test_sign_test_without_changes_returns_1():
    assert compute_sign_test_p_value(0, 0) == 1


@pytest.mark.parametrize("degrees_of_freedom", DEGREES_OF_FREEDOM)
def test_student_t_agrees_with_scipy(degrees_of_freedom):
    for t in (-40, -2.5, -0.1, 0, 0.7, 2, 6, 30, float("inf")):
        assert compute_t_survival(t, degrees_of_freedom) == pytest.approx(stats.t.sf(t, degrees_of_freedom), rel=1e-7)
    for probability in (1e-6, 0.025, 0.4, 0.5, 0.9, 0.975, 0.9999):
        assert compute_t_quantile(probability, degrees_of_freedom) == pytest.approx(
            stats.t.ppf(probability, degrees_of_freedom), rel=1e-7, abs=1e-9
        )


@given(st.lists(st.floats(-1000, 1000), min_size=2, max_size=40))
def test_running_statistics_agree_with_numpy(values):
    statistics = RunningStatistics(values)
    assert (statistics.mean, statistics.sigma) == pytest.approx((np.mean(values), np.std(values, ddof=1)), abs=1e-9)


def test_the_interval_for_a_mean_agrees_with_scipy():
    values = [80, 60, 84, 85, 95, 45, 0, 96, 98, 80]
    assert RunningStatistics(values).compute_interval() == pytest.approx(
        tuple(stats.ttest_1samp(values, 0).confidence_interval())
    )


def test_single_value_has_zero_sigma_and_no_interval():
    assert (RunningStatistics([7]).sigma, RunningStatistics([7]).compute_interval()) == (0, None)


def test_equal_values_have_exactly_zero_sigma():
    assert RunningStatistics([82.1] * 1000).sigma == 0
