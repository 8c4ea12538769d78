"""Statistical functions. They use only the standard library, because importing SciPy would slow down start-up."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import count
from statistics import NormalDist, fmean
from typing import NamedTuple

CONFIDENCE = 0.95
_TOLERANCE = 1e-15
_MIN_RANGE = 1e-9
_MIN_DENOMINATOR = 1e-300
_MAX_SAMPLE_SIZE = 10_000_000
_QUANTILE_STEPS = 2**32


class Interval(NamedTuple):
    low: float
    high: float


def average_bounds(values: Sequence[Interval]) -> Interval:
    return Interval(fmean([value.low for value in values]), fmean([value.high for value in values]))


def compute_wilson_interval(successes: float, trials: int, confidence: float = CONFIDENCE) -> Interval:
    """Return the Wilson score interval for a rate. It remains valid for 0 `successes` and for few `trials`."""
    if not trials:
        return Interval(0.0, 1.0)
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre = (successes + z * z / 2) / (trials + z * z)
    half_width = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4) / (trials + z * z)
    return Interval(centre - half_width if successes else 0.0, centre + half_width if successes < trials else 1.0)


class RunningStatistics:
    """The mean and variance of a stream of numbers, in constant memory (Welford's method)."""

    def __init__(self, values: Iterable[float] = ()) -> None:
        self.count = 0
        self.mean = 0.0
        self.minimum = math.inf
        self._sum_of_squares = 0.0
        for value in values:
            self.add(value)

    def add(self, value: float) -> None:
        self.count += 1
        self.minimum = min(self.minimum, value)
        delta = value - self.mean
        self.mean += delta / self.count
        self._sum_of_squares += delta * (value - self.mean)

    @property
    def variance(self) -> float:
        """The sample variance; 0 for fewer than two values."""
        return self._sum_of_squares / (self.count - 1) if self.count > 1 else 0.0

    @property
    def sigma(self) -> float:
        return math.sqrt(self.variance)

    def compute_interval(self, confidence: float = CONFIDENCE) -> Interval | None:
        """Return Student's t interval for the mean, or None for fewer than two values."""
        if self.count < 2:
            return None
        half_width = compute_t_quantile((1 + confidence) / 2, self.count - 1) * self.sigma / math.sqrt(self.count)
        return Interval(self.mean - half_width, self.mean + half_width)


class BoundedMean:
    """The mean of values that lie within `limits`. A value may be known only as bounds. Memory is constant."""

    def __init__(self, limits: Interval, values: Iterable[Interval] = ()) -> None:
        self._limits = limits
        # A lower bound is the negated upper bound of the negated values.
        self._negated_lows, self._highs = RunningStatistics(), RunningStatistics()
        for value in values:
            self.add(value)

    def add(self, value: Interval) -> None:
        self._negated_lows.add(-value.low)
        self._highs.add(value.high)

    @property
    def count(self) -> int:
        return self._highs.count

    @property
    def bounds(self) -> Interval:
        """The sample mean, with every value at its low bound and at its high bound."""
        return Interval(round(0 - self._negated_lows.mean, 9), round(self._highs.mean, 9))

    def compute_interval(self, confidence: float = CONFIDENCE) -> Interval:
        """Return an interval for the population mean. Unlike Student's, it holds for few, equal or skewed values."""
        return self._project_interval(self.count, (1 - confidence) / 2)

    def estimate_sample_size(self, power: float, confidence: float = CONFIDENCE) -> int | None:
        """Return the count at which the interval excludes 0 with probability `power`, if the sample is typical.

        Return None if no count up to `_MAX_SAMPLE_SIZE` is enough.
        """
        normal = NormalDist()
        tail = normal.cdf(normal.inv_cdf((1 - confidence) / 2) - normal.inv_cdf(power))

        def excludes_zero(sample_size: int) -> bool:
            low, high = self._project_interval(sample_size, tail)
            return low > 0 or high < 0

        sample_size = bisect_left(range(_MAX_SAMPLE_SIZE), True, lo=self.count, key=excludes_zero)
        return sample_size if sample_size < _MAX_SAMPLE_SIZE else None

    def _project_interval(self, sample_size: int, tail: float) -> Interval:
        return Interval(
            0 - _compute_upper_bound(self._negated_lows, sample_size, -self._limits.low, tail),
            _compute_upper_bound(self._highs, sample_size, self._limits.high, tail),
        )


def _compute_upper_bound(sample: RunningStatistics, sample_size: int, limit: float, tail: float) -> float:
    """Return an upper confidence bound for the mean of `sample_size` values like those of `sample`, none over `limit`.

    This is Gaffke's bound (2005): a quantile of the mean of the values and one more at `limit`, under uniform Dirichlet
    weights. A beta distribution with the same mean and variance gives the quantile. For values of 0 and 1 it equals
    the Clopper-Pearson bound.
    """
    width = limit - sample.minimum
    if width < _MIN_RANGE:
        return limit
    sample_mean = (sample.mean - sample.minimum) / width
    sample_variance = sample.variance * (1 - 1 / sample.count) / width**2
    share = sample_size / (sample_size + 1)
    mean = 1 - share * (1 - sample_mean)
    variance = share * (sample_variance + (1 - share) * (1 - sample_mean) ** 2) / (sample_size + 2)
    concentration = mean * (1 - mean) / variance - 1
    a, b = mean * concentration, (1 - mean) * concentration
    return min(limit, sample.minimum + width * _compute_beta_quantile(1 - tail, a, b))


def compute_binomial_upper_bound(successes: float, trials: int, confidence: float) -> float:
    """Return the one-sided Clopper-Pearson bound for a rate."""
    return _compute_beta_quantile(confidence, successes + 1, trials - successes) if successes < trials else 1.0


def _compute_beta_quantile(probability: float, a: float, b: float) -> float:
    step = bisect_left(
        range(_QUANTILE_STEPS), probability, key=lambda step: _compute_incomplete_beta(step / _QUANTILE_STEPS, a, b)
    )
    return step / _QUANTILE_STEPS


def adjust_confidence(interval_count: int) -> float:
    """Return the confidence that each interval needs for all to hold together at `CONFIDENCE` (Bonferroni)."""
    return 1 - (1 - CONFIDENCE) / interval_count


def compute_sign_test_p_value(worse: int, better: int) -> float:
    """Return the one-sided p-value P(X >= `worse`), where X is binomial with n = `worse + better` and p = 0.5."""
    return _compute_incomplete_beta(0.5, worse, better + 1) if worse else 1.0


def compute_t_survival(t: float, degrees_of_freedom: float) -> float:
    """Return P(T > `t`) for Student's t distribution."""
    tail = _compute_incomplete_beta(degrees_of_freedom / (degrees_of_freedom + t * t), degrees_of_freedom / 2, 0.5) / 2
    return tail if t >= 0 else 1 - tail


def compute_t_quantile(probability: float, degrees_of_freedom: float) -> float:
    """Return the t for which P(T < t) = `probability` in Student's t distribution, by bisection."""
    if not 0 < probability < 1:
        raise ValueError(f"probability must be between 0 and 1; got {probability}")
    tail = min(probability, 1 - probability)
    low, high = 0.0, 1.0
    while compute_t_survival(high, degrees_of_freedom) > tail:
        low, high = high, 2 * high
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if compute_t_survival(middle, degrees_of_freedom) > tail else (low, middle)
    return low if probability >= 0.5 else -low


def _compute_incomplete_beta(x: float, a: float, b: float) -> float:
    """The regularised incomplete beta function, from its continued fraction (DLMF 8.17.22) by Lentz's method."""
    if not 0 < x < 1:
        return float(x >= 1)
    if x > (a + 1) / (a + b + 2):  # the fraction converges quickly on one side only
        return 1 - _compute_incomplete_beta(1 - x, b, a)
    fraction, numerator_ratio, denominator_ratio = 1.0, 1.0, 0.0
    for n in count(1):
        m = n // 2
        term = x * (-(a + m) * (a + b + m) if n % 2 else m * (b - m)) / ((a + n - 1) * (a + n))
        numerator_ratio, denominator_ratio = (
            1 + term / numerator_ratio or _MIN_DENOMINATOR,
            1 / (1 + term * denominator_ratio or _MIN_DENOMINATOR),
        )
        fraction *= numerator_ratio * denominator_ratio
        if abs(numerator_ratio * denominator_ratio - 1) < _TOLERANCE:
            break
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta) / (a * fraction)
