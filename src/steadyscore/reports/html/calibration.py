"""A calibration: its promise, and the error rate against the share of documents decided."""

import math
from collections.abc import Iterator

from steadyscore.reports import calibration as wording
from steadyscore.reports.html.rendering import render_page
from steadyscore.storage.calibrations import Calibration

_AXIS_STEP = 5


def render_calibration_page(calibration: Calibration) -> Iterator[str]:
    accuracy = calibration.accuracy
    points = [point for point in accuracy.curve if point.decided_count] if accuracy else []
    rates = [point.error_count / point.decided_count for point in points]
    max_rate = max([*rates, 2 * accuracy.max_error if accuracy else 1])
    axis_limit = min(_AXIS_STEP * math.ceil(100 * max_rate / _AXIS_STEP), 100)

    def to_percent(rate: float) -> float:
        """Return the position of `rate` as a percentage of the plot's height, from its top."""
        return round(max(100 - 100 * 100 * rate / axis_limit, 0), 2)

    return render_page(
        "calibration.html",
        calibration=calibration,
        accuracy=accuracy,
        points=points,
        axis_limit=axis_limit,
        to_percent=to_percent,
        wording=wording,
    )
