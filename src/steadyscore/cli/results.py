"""Prints the results or the estimate of a run, for every command that scores documents."""

import sys
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from steadyscore.api.results import Results
from steadyscore.cli.options import RunSettings
from steadyscore.cli.progress import TerminalObserver
from steadyscore.cli.terminal import EXIT_STATUS, print_json, print_message, print_report
from steadyscore.core.result import Result
from steadyscore.engine.estimate import Estimate
from steadyscore.engine.settings import Settings
from steadyscore.reports.formatting import format_count
from steadyscore.reports.summary import iter_document_lines, iter_estimate_lines, iter_slice_lines, iter_summary_lines

if TYPE_CHECKING:
    from steadyscore.reports.ranking import Ranking

MAX_RANKED_FILES = 1000
MAX_RANKED_ROWS = 50


class ResultPrinter(TerminalObserver):
    """Prints each result as JSON when it arrives, or else a ranking or one scorecard at the end."""

    def __init__(self, run: RunSettings, settings: Settings, paths: Sequence[Path] = ()) -> None:
        super().__init__("Estimating" if run.dry_run else "Scoring", prints_results=run.json and not run.dry_run)
        self._json, self._settings, self._paths = run.json, settings, paths
        self._ranking: Ranking | None = None
        self._last_result: Result | None = None

    def get_callback_options(self) -> dict[str, Any]:
        return {"observer": self, "on_result": self.add_result, "keep_results": False}

    def on_start(self, document_count: int) -> None:
        super().on_start(document_count)
        if not self._json:
            from steadyscore.reports.ranking import Ranking  # it imports rich

            is_files = document_count <= len(self._paths) or any(path.is_dir() for path in self._paths)
            self._ranking = Ranking(MAX_RANKED_FILES if is_files else MAX_RANKED_ROWS)

    def add_result(self, result: Result) -> None:
        self._last_result = result
        if self._ranking:
            self._ranking.add(result)
        else:
            print_json(result.as_data())

    def print_totals(self, results: Results | Estimate) -> int:
        """Print what follows the last result, and return the exit status."""
        if isinstance(results, Estimate):
            print_estimate(results, self._settings, json=self._json)
            return 0
        summary = results.summary
        if self._ranking and self._last_result:
            from steadyscore.reports.scorecard import render_scorecard

            print_report(render_scorecard(self._last_result) if summary.count == 1 else self._ranking)
        lines = chain(iter_summary_lines(summary), iter_slice_lines(results.slices))
        if summary.count > 1 and self._json:
            print(*lines, sep="\n", file=sys.stderr)
        elif summary.count > 1:
            print("", *lines, sep="\n")
        if summary.fallbacks:
            score_count = format_count(summary.fallbacks, "score")
            print_message(f"warning: verdicts failed, so {score_count} fell back to the middle of the bounds.")
        if summary.no_verdict_count and summary.outcomes["pass"] == summary.count:
            document_count = format_count(summary.no_verdict_count, "document")
            print_message(f"The judge gave no verdict on {document_count}, so the exit status is 3.")
        self.print_usage(self._settings)
        return EXIT_STATUS[results.outcome]


def print_estimate(estimate: Estimate, settings: Settings, *, json: bool) -> None:
    if json:
        print_json(estimate.as_data())
    else:
        print(*iter_estimate_lines(estimate), sep="\n")
        if estimate.first_document:
            print("", *iter_document_lines(estimate.first_document), sep="\n")
    if estimate.least.cost is None:
        print_message("To get a cost, give --input-price and --output-price, in US dollars a million tokens.")
    elif settings.budget and (estimate.likely.cost or 0) > settings.budget:
        print_message(f"A budget of ${settings.budget:g} is likely to stop this run before its end.")
