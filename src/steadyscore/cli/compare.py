from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from steadyscore.analysis.compare.study import DEFAULT_REPEAT_COUNT
from steadyscore.api.compare import acompare, select_pinned_judge
from steadyscore.cli import options
from steadyscore.cli.options import build_keywords, parse_rubric, require_inputs
from steadyscore.cli.progress import TerminalObserver
from steadyscore.cli.terminal import EXIT_STATUS, print_json, print_message, print_report
from steadyscore.core.sanitizing import sanitize_text
from steadyscore.engine.estimate import Estimate
from steadyscore.engine.settings import Confirm, Settings
from steadyscore.reports.comparison import render_comparison
from steadyscore.reports.summary import iter_estimate_lines


@dataclass(frozen=True, kw_only=True)
class CompareSettings(Settings):
    judge: tuple[str, ...] = ()  # type: ignore[assignment]
    """A judge to compare, as NAME or NAME=URL. Repeat it for each."""
    confirm: Confirm = "off"
    """Off, to measure each judge's own variation."""


_DEFAULT_SETTINGS = CompareSettings()


async def compare(
    rubric: str,
    /,
    *inputs: Path,
    runs: int = DEFAULT_REPEAT_COUNT,
    labels: Path | None = None,
    pin: str | None = None,
    reason: str | None = None,
    dry_run: bool = False,
    json: bool = False,
    out: options.OutputPath = None,
    input_settings: options.InputGroup = options.DEFAULT_INPUT,
    settings: Annotated[
        CompareSettings, Parameter(name="*", group="Judge", negative_bool="no-", negative=None, negative_iterable=())
    ] = _DEFAULT_SETTINGS,
) -> int:
    """Compare judges with each other, and with human labels.

    Args:
        rubric: A YAML file, or one of bias, checklist, context_recall, correctness, faithfulness and format.
        inputs: Files, directories or datasets.
        runs: How often a judge that samples scores each document.
        labels: Human labels: an answers file, or a table with the columns id, label and optionally criterion.
        pin: Write this judge into the rubric file; `recommended` selects the one that the labels favour.
        reason: The reason to write beside the pinned judge, in place of its statistics.
        dry_run: Estimate requests, tokens and cost, and send no request.
        json: Print the comparison as JSON.
        out: Save the comparison to this file, for `steadyscore report`.
    """
    observer, keywords = TerminalObserver("Comparing"), build_keywords(input_settings, settings)
    judges = keywords.pop("judge")
    keywords |= {"runs": runs, "labels": labels, "pin": pin, "reason": reason, "dry_run": dry_run, "out": out}
    comparison = await acompare(parse_rubric(rubric), require_inputs(inputs), judges, observer=observer, **keywords)
    if isinstance(comparison, dict):
        _print_estimates(comparison, json=json)
        return 0
    print_json(comparison.as_data()) if json else print_report(render_comparison(comparison))
    observer.print_usage(settings)
    if any(judge.failed for judge in comparison.judges):
        print_message("Some verdicts are missing. The same command asks only for those.")
        return EXIT_STATUS["undecided"]
    return EXIT_STATUS["undecided" if pin and not select_pinned_judge(comparison, pin) else "pass"]


def _print_estimates(estimates: dict[str, Estimate], *, json: bool) -> None:
    for name, estimate in estimates.items():
        if json:
            print_json({"judge": name} | estimate.as_data())
        else:
            print(sanitize_text(name), *iter_estimate_lines(estimate), "", sep="\n")
