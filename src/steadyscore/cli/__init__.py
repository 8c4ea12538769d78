"""The command line. A command parses its options, calls the function of the same name in `api/`, and prints.

To add one, write `api/NAME.py` and `cli/NAME.py`, and list it in `COMMANDS` and in `steadyscore/__init__.pyi`.
"""

import gc
import io
import logging
import os
import sys
import warnings
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

from steadyscore.core.errors import BatchPending, SteadyscoreError
from steadyscore.core.option_names import use_option_format

# The summaries are here so that `--help` imports no command.
COMMANDS = {
    "fit": "Score CVs against a job description, and rank them.",
    "draft": "Write a job description or a prompt as a rubric to review and commit.",
    "score": "Score files, directories or datasets against a rubric.",
    "stability": "Score documents repeatedly, and report the variation.",
    "check": "Fail a build when documents got worse than their baseline.",
    "diff": "Say whether one saved run is better than another, beyond noise.",
    "compare": "Compare judges with each other, and with human labels.",
    "calibrate": "Measure a judge's noise, and with labels the error rate that it can keep.",
    "rating": "Grade a developer's merged work in a locked band.",
    "lint": "Find instructions that no judge can grade steadily.",
    "report": "Turn a saved run or study into one HTML page.",
    "review": "Settle and correct the verdicts of a saved run in a browser.",
    "schema": "Print the JSON Schema of rubric files, for editors.",
    "cache": "Show the location and size of the verdict cache, or clear it.",
}

USAGE_ERROR = 2
BATCH_PENDING = 4
INTERRUPTED = 130
BROKEN_PIPE = 141

_FLAG_BY_KEYWORD = {"columns": "column", "keep_columns": "keep-column", "judges": "judge"}


def build_app() -> App:
    app = App(
        name="steadyscore",
        help="Scores from a language model that are steady enough to use as tests.\n\n"
        "Exit status: 0 all passed, 1 some failed, 3 some are undecided, 2 wrong usage or input, "
        "4 a batch is pending.",
        default_parameter=Parameter(negative=()),
        suppress_keyboard_interrupt=False,
        result_action="return_value",
    )
    for index, (name, summary) in enumerate(COMMANDS.items()):
        app.command(f"steadyscore.cli.{name}:{name}", name=name, help=summary, sort_key=index)
    return app


def format_flag(keyword: str, value: object = None) -> str:
    """Return the command-line spelling of a Python keyword and its value."""
    name = _FLAG_BY_KEYWORD.get(keyword, keyword.replace("_", "-"))
    if value is None or isinstance(value, bool):
        return f"--no-{name}" if value is False else f"--{name}"
    if isinstance(value, dict):
        return " ".join(f"--{name} {key}={item}" for key, item in value.items())
    return f"--{name} {value}"


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        with use_option_format(format_flag):
            return int(build_app()(arguments, exit_on_error=False, print_error=False) or 0)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    except BatchPending as pending:
        _print_error(str(pending))
        return BATCH_PENDING
    except (SteadyscoreError, CycloptsError, OSError) as error:
        _print_error(f"error: {error}")
        return USAGE_ERROR
    except KeyboardInterrupt:
        _print_error("Stopped. Unless the cache is off, finished verdicts are kept: run the same command to go on.")
        return INTERRUPTED
    except Exception:
        # Python's own status for a crash is 1, which here would say that a document failed.
        logging.getLogger("steadyscore").exception("steadyscore failed unexpectedly. Please report this.")
        return USAGE_ERROR


def script() -> int:
    """The installed command. It owns its process, so it may tune the garbage collector and the format of warnings."""
    gc.set_threshold(50_000)
    warnings.showwarning = lambda message, *_, **__: _print_error(f"warning: {message}")
    try:
        return main()
    finally:
        gc.freeze()  # skips the collection of every loaded module at exit


def _print_error(message: str) -> None:
    from steadyscore.core.sanitizing import sanitize_text

    print(sanitize_text(message), file=sys.stderr)
