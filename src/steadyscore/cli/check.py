from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from steadyscore.analysis.baseline.changes import Change
from steadyscore.analysis.baseline.check import RegressionReport, RegressionThresholds
from steadyscore.analysis.baseline.record import Recording
from steadyscore.api.check import acheck
from steadyscore.cli import options
from steadyscore.cli.options import build_keywords, parse_rubric, require_inputs
from steadyscore.cli.progress import TerminalObserver
from steadyscore.cli.results import print_estimate
from steadyscore.cli.terminal import EXIT_STATUS, print_json, print_message, print_report
from steadyscore.core.errors import JudgeFailed
from steadyscore.core.sanitizing import sanitize_text
from steadyscore.engine.estimate import Estimate
from steadyscore.reports.baseline import format_title, iter_messages, render_regression_report
from steadyscore.reports.recording import describe_recording

_DEFAULT_THRESHOLDS = RegressionThresholds()


async def check(
    rubric: str,
    /,
    *inputs: Path,
    baseline: Path,
    update: bool = False,
    thresholds: Annotated[RegressionThresholds, Parameter(name="*")] = _DEFAULT_THRESHOLDS,
    junit: Path | None = None,
    markdown: Path | None = None,
    input_settings: options.InputGroup = options.DEFAULT_INPUT,
    run: options.RunGroup = options.DEFAULT_RUN,
    settings: options.JudgeGroup = options.DEFAULT_JUDGE,
) -> int:
    """Fail a build when documents got worse than their baseline.

    Args:
        rubric: A YAML file, or one of bias, checklist, context_recall, correctness, faithfulness and format.
        inputs: Files, directories or datasets. Every row needs an id.
        baseline: The file of confirmed verdicts, to commit.
        update: Record the baseline, and show how the scores changed.
        junit: Write JUnit XML to this file.
        markdown: Write a Markdown summary to this file.
    """
    observer = TerminalObserver("Estimating" if run.dry_run else "Checking", prints_results=run.json)
    try:
        report = await acheck(
            parse_rubric(rubric),
            require_inputs(inputs),
            baseline=baseline,
            update=update,
            junit=junit,
            markdown=markdown,
            observer=observer,
            on_result=_print_change if run.json else None,
            **build_keywords(thresholds, input_settings, run, settings),
        )
    except JudgeFailed as error:
        print_message(str(error))
        return EXIT_STATUS["undecided"]
    finally:
        observer.print_usage(settings)
    if isinstance(report, Estimate):
        print_estimate(report, settings, json=run.json)
        return 0
    _print_check_report(report, json=run.json)
    return EXIT_STATUS[report.outcome]


def _print_change(change: Change) -> None:
    print_json(change.result.as_data() | {"change": change.kind, "replayed": change.replayed})


def _print_check_report(report: RegressionReport | Recording, *, json: bool) -> None:
    if isinstance(report, Recording):
        for line in describe_recording(report):
            print_message(line) if json else print(sanitize_text(line))
    elif json:
        for row in report.select_rows("removed"):
            print_json({"id": row.id, "outcome": None, "criteria": [], "change": row.kind, "replayed": False})
        print_message(" ".join([f"{format_title(report)}.", *iter_messages(report)]))
    else:
        print_report(render_regression_report(report))
