"""A comparison of judges."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from steadyscore.reports import comparison as wording
from steadyscore.reports.html.rendering import render_page
from steadyscore.storage.comparisons import Comparison

_OVERLAP_DISTANCE = 8  # per cent of the chart, within which two letters would overlap


class ChartPoint(NamedTuple):
    """A judge on the chart, in per cent of its width and height."""

    letter: str
    x: float
    low: float
    high: float
    y: float
    neighbour_count: int
    """The number of earlier points within `_OVERLAP_DISTANCE`."""


class Chart(NamedTuple):
    max_bias: float
    max_sigma: float
    points: list[ChartPoint]


def render_comparison_page(comparison: Comparison) -> Iterator[str]:
    return render_page("comparison.html", comparison=comparison, chart=_build_chart(comparison), wording=wording)


def _build_chart(comparison: Comparison) -> Chart | None:
    """Plot each judge's bias and its interval on the x axis, and its standard deviation on the y axis."""
    letters = wording.assign_letters(comparison)
    plotted_judges = [
        (letters[judge.name], (bias.value, *(bias.interval or (bias.value,) * 2)), judge.sigma)
        for judge in comparison.judges
        if (bias := judge.leaning) and judge.sigma is not None
    ]
    if not plotted_judges:
        return None
    chart = Chart(
        _compute_axis_limit(max(abs(value) for _, biases, _ in plotted_judges for value in biases)),
        _compute_axis_limit(max(sigma for *_, sigma in plotted_judges)),
        [],
    )
    for letter, biases, sigma in plotted_judges:
        x, low, high = (round(50 + 50 * value / chart.max_bias, 2) for value in biases)
        y = round(100 - 100 * sigma / chart.max_sigma, 2)
        neighbour_count = sum(math.dist((x, y), (point.x, point.y)) < _OVERLAP_DISTANCE for point in chart.points)
        chart.points.append(ChartPoint(letter, x, low, high, y, neighbour_count))
    return chart


def _compute_axis_limit(max_value: float) -> int:
    """Return a round number above `max_value`."""
    step = 2 if max_value < 10 else 10
    return step * (int(max_value // step) + 1)
