"""Results go to standard output; messages go to standard error."""

import json
import logging
import sys
from typing import TYPE_CHECKING, Any

from steadyscore.core.sanitizing import sanitize_text

if TYPE_CHECKING:
    from rich.console import RenderableType

EXIT_STATUS = {"pass": 0, "fail": 1, "undecided": 3}

_MAX_WIDTH = 100
_MIN_SECONDS_BETWEEN_REPEATS = 1


def print_report(report: RenderableType) -> None:
    from rich.console import Console

    from steadyscore.reports.scorecard import render_as_text

    console = Console(highlight=False)
    width = min(console.width, _MAX_WIDTH)
    if console.is_terminal:
        console.print(report, width=width)
    else:
        print(render_as_text(report, width))


def print_json(data: Any) -> None:
    print(json.dumps(data, ensure_ascii=False), flush=True)


def print_message(message: str) -> None:
    print(sanitize_text(message), file=sys.stderr)


class _ThrottledHandler(logging.Handler):
    """Throttles records that have arguments by their template, so that many retries do not flood the terminal."""

    def __init__(self) -> None:
        super().__init__()
        self._last_printed_at: dict[object, float] = {}

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info:
            print(self.format(record), file=sys.stderr)
        elif not record.args:
            print_message(record.getMessage())
        elif record.created - self._last_printed_at.get(record.msg, 0) > _MIN_SECONDS_BETWEEN_REPEATS:
            self._last_printed_at[record.msg] = record.created
            print_message(record.getMessage())


log = logging.getLogger("steadyscore")
log.addHandler(_ThrottledHandler())
log.setLevel(logging.INFO)
