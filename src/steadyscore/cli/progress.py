"""Shows a run's progress and usage on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta

from steadyscore.cli.terminal import print_message
from steadyscore.core.verdict import Usage
from steadyscore.engine.observer import Observer
from steadyscore.engine.settings import Settings
from steadyscore.reports.formatting import format_usage

_SECONDS_BETWEEN_LOG_LINES = 15


class TerminalObserver(Observer):
    """A terminal gets a progress bar, and a CI log gets a line at intervals."""

    def __init__(self, description: str, *, prints_results: bool = False) -> None:
        """`prints_results` says that results are printed during the run, so no bar may be drawn over them."""
        self.usage = Usage()
        self.stop_reason: str | None = None
        self._description, self._prints_results = description, prints_results
        self._display = ExitStack()
        self._advance: Callable[[], None] | None = None

    def on_start(self, document_count: int) -> None:
        self._display.close()  # a baseline recording starts again if the provider's model changes
        if document_count < 2 or (self._prints_results and sys.stdout.isatty()):
            self._advance = None
        elif sys.stderr.isatty():
            self._advance = self._display.enter_context(_show_progress_bar(self._description, document_count))
        else:
            self._advance = _create_progress_logger(self._description, document_count)

    def on_progress(self) -> None:
        if self._advance:
            self._advance()

    def on_finish(self, usage: Usage, stop_reason: str | None) -> None:
        self._display.close()
        self.usage, self.stop_reason = usage, stop_reason

    def print_usage(self, settings: Settings) -> None:
        if self.usage.input_tokens:
            print_message(format_usage(self.usage))
        if self.stop_reason:
            remedy = "Run the same command to go on" if settings.cache else "With the cache on, a rerun would go on"
            print_message(f"Stopped asking: {self.stop_reason}. {remedy}.")


@contextmanager
def _show_progress_bar(description: str, total: int) -> Iterator[Callable[[], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (description, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), "left")
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False, speed_estimate_period=600) as bar:
        task = bar.add_task(description, total=total)
        yield lambda: bar.advance(task)


def _create_progress_logger(description: str, total: int) -> Callable[[], None]:
    started_at = logged_at = 0.0
    done_count = 0

    def log_progress() -> None:
        nonlocal done_count, started_at, logged_at
        done_count += 1
        now = time.monotonic()
        if done_count == 1:  # the first item may wait for a download or a batch, so it is left out of the rate
            started_at = logged_at = now
        elif now - logged_at > _SECONDS_BETWEEN_LOG_LINES and done_count < total:
            logged_at = now
            remaining = timedelta(seconds=round((now - started_at) / (done_count - 1) * (total - done_count)))
            print_message(f"{description}: {done_count:,} of {total:,}, about {remaining} left")

    return log_progress
