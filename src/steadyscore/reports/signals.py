"""The part of a scorecard that shows how a locked grade was chosen."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from steadyscore.core.locked import Lock, Reading, Signal, format_measurement
from steadyscore.core.result import Case
from steadyscore.core.sanitizing import sanitize_text
from steadyscore.reports.formatting import format_count

_MAX_SOURCES = 4
_MAX_SOURCE_LENGTH = 80


def render_signals(case: Case) -> Iterator[RenderableType]:
    if case.lock is None:
        return
    yield Text.assemble("\n", (f"Grade {sanitize_text(case.lock.grade)}", "bold"), f"  {describe_band(case.lock)}")
    table = Table.grid(padding=(0, 2))
    table.add_column(overflow="fold", max_width=24)
    table.add_column(justify="right", no_wrap=True)
    table.add_column(overflow="fold")
    for reading, value, points in iter_readings(case):
        details = [Text(points), Text(format_sources(reading, _MAX_SOURCES), "cyan")]
        table.add_row(Text(sanitize_text(reading.name)), value, Text("\n").join(filter(None, details)))
    yield Padding(table, (0, 0, 0, 2), expand=False)


def describe_band(lock: Lock) -> str:
    return f"locks the score within {format_measurement(lock.low)} to {format_measurement(lock.high)}"


def iter_readings(case: Case) -> Iterator[tuple[Reading, str, str]]:
    """Yield each reading with its formatted value and points."""
    if case.lock and case.rubric.locked:
        for signal, reading in zip(case.rubric.locked.signals, case.lock.readings, strict=True):
            value = ("yes" if reading.value else "no") if signal.check else format_measurement(reading.value)
            yield reading, value, _format_points(signal, reading)


def _format_points(signal: Signal, reading: Reading) -> str:
    max_points = 1 if signal.check else len(signal.steps)
    return f"{format_measurement(reading.points)} of {format_count(max_points, 'point')}" if max_points else ""


def format_sources(reading: Reading, max_count: int) -> str:
    omitted_count = len(reading.sources) - max_count
    listed = ", ".join(sanitize_text(source, _MAX_SOURCE_LENGTH) for source in reading.sources[:max_count])
    return f"{listed} and {omitted_count:,} more" if omitted_count > 0 else listed
