"""The `assert_passes` fixture. pytest imports this on every start, so the rest of steadyscore loads only on use."""

from collections.abc import Callable, Generator
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from steadyscore.core.result import Result

_UNDECIDED_PROPERTY = ("steadyscore", "undecided")
_ALLOWED_SCORECARDS = pytest.StashKey[list[str]]()
"""The scorecards of the undecided results that did not stop the test."""


class Undecided(AssertionError):
    """The text neither passed nor failed."""


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("steadyscore")
    group.addoption("--steadyscore-update", action="store_true", help="record the baselines of assert_passes")
    group.addoption("--steadyscore-judge", metavar="NAME", help="the judge, where a test names none")
    group.addoption("--steadyscore-base-url", metavar="URL", help="the address of that judge's server")
    group.addoption(
        "--steadyscore-allow-undecided",
        action="store_true",
        help="continue after an undecided result, unless the judge failed or the text regressed",
    )


@pytest.fixture
def assert_passes(request: pytest.FixtureRequest) -> Callable[..., Result]:
    """Assert that a text passes a rubric. Takes what `steadyscore.score` takes, and returns the result."""
    from steadyscore.api.testing import locate_baseline, score_with_baseline
    from steadyscore.reports.scorecard import render_as_text, render_scorecard

    get_option = request.config.getoption
    call_numbers = count(1)

    def assert_text_passes(rubric: Any, text: Any = None, **options: Any) -> Result:
        __tracebackhide__ = True
        if "judge" not in options:
            options = {
                "judge": get_option("steadyscore_judge"),
                "base_url": get_option("steadyscore_base_url"),
            } | options
        paths = locate_baseline(Path(request.path), request.node.nodeid.partition("::")[2], next(call_numbers))
        result, change = score_with_baseline(rubric, text, *paths, get_option("steadyscore_update"), **options)
        if result.passed and not result.has_no_verdict:
            return result
        message = f"\n{render_as_text(render_scorecard(result))}"
        if result.outcome == "fail" or (change and change.kind == "regression"):
            raise AssertionError(message)
        is_blocking = change.kind == "error" or change.is_critical if change else result.document.critical
        if is_blocking or result.failure or not get_option("steadyscore_allow_undecided"):
            raise Undecided(message)
        request.node.stash.setdefault(_ALLOWED_SCORECARDS, []).append(message)
        return result

    return assert_text_passes


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.failed and call.excinfo and isinstance(call.excinfo.value, Undecided):
        report.user_properties.append(_UNDECIDED_PROPERTY)  # properties reach JUnit XML, and the controller under xdist
    elif report.passed and report.when == "call" and (messages := item.stash.get(_ALLOWED_SCORECARDS, None)):
        report.user_properties.append(_UNDECIDED_PROPERTY)
        report.outcome = "skipped"
        report.longrepr = (str(item.path), (item.location[1] or 0) + 1, "".join(messages))
    return report


def pytest_report_teststatus(report: pytest.TestReport) -> tuple[str, str, tuple[str, dict[str, bool]]] | None:
    if report.when == "call" and _UNDECIDED_PROPERTY in map(tuple, report.user_properties):
        return "undecided", "U", ("UNDECIDED", {"yellow": True})
    return None


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    if reports := terminalreporter.stats.get("undecided"):
        terminalreporter.section("UNDECIDED")
        for report in reports:
            terminalreporter.write_sep("_", report.nodeid, yellow=True)
            terminalreporter.write_line(report.longrepr[2] if report.skipped else report.longreprtext)
