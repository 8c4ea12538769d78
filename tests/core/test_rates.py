import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steadyscore.core.rates import format_bounded, format_percent


@pytest.mark.parametrize(
    ("rate", "decimals", "expected"),
    [
        (0, 0, "0%"),
        (1, 1, "100%"),
        (0.3, 1, "30%"),
        (1 / 3, 0, "33%"),
        (1 / 250, 0, "0.4%"),
        (1 / 5000, 1, "0.02%"),
        (0.99999, 1, "99.999%"),
        (1 - 1e-15, 1, "100%"),
    ],
)
def test_format_percent_adds_decimals_near_0_and_1(rate, decimals, expected):
    assert format_percent(rate, decimals) == expected


def test_proportion_keeps_its_decimals():
    assert [format_bounded(value, 1, 2, keep_zeros=True) for value in (0.5, 0.999, 1)] == ["0.50", "0.999", "1.00"]


@settings(derandomize=True)
@given(st.integers(1, 1000), st.integers(1001, 10**8))
def test_rate_between_0_and_1_is_not_rounded_to_either(count, total):
    for rate in (count / total, 1 - count / total):
        assert 0 < float(format_percent(rate).removesuffix("%")) < 100
