from pathlib import Path

from steadyscore.analysis.calibrate.study import DEFAULT_REPEAT_COUNT
from steadyscore.api.calibrate import acalibrate
from steadyscore.cli import options
from steadyscore.cli.options import build_keywords, parse_rubric, require_inputs
from steadyscore.cli.progress import TerminalObserver
from steadyscore.cli.results import print_estimate
from steadyscore.cli.terminal import EXIT_STATUS, print_json, print_message
from steadyscore.core.errors import JudgeFailed
from steadyscore.engine.estimate import Estimate
from steadyscore.reports.calibration import iter_calibration_lines


async def calibrate(
    rubric: str,
    /,
    *inputs: Path,
    labels: Path | None = None,
    max_error: float | None = None,
    examples: int = 0,
    runs: int = DEFAULT_REPEAT_COUNT,
    dry_run: bool = False,
    json: bool = False,
    out: options.OutputPath = None,
    input_settings: options.InputGroup = options.DEFAULT_INPUT,
    settings: options.JudgeGroup = options.DEFAULT_JUDGE,
) -> int:
    """Measure a judge's noise, and with labels the error rate that it can keep.

    Args:
        rubric: A YAML file, or one of bias, checklist, context_recall, correctness, faithfulness and format.
        inputs: Files, directories or datasets.
        labels: An answers file, or a table of human labels with the columns id, label and optionally criterion.
        max_error: With --labels, the highest share of decided outcomes that may be wrong. The default is 0.05.
        examples: With --labels, show a chat judge up to this many labelled excerpts for each criterion.
        runs: How often a judge that samples scores each document, to measure its noise.
        dry_run: Estimate requests, tokens and cost, and send no request.
        json: Print the calibration as JSON.
        out: Save the calibration to this file, for --calibration and `steadyscore report`.
    """
    observer, keywords = TerminalObserver("Calibrating"), build_keywords(input_settings, settings)
    keywords |= {"labels": labels, "max_error": max_error, "examples": examples, "runs": runs}
    keywords |= {"dry_run": dry_run, "out": out}
    try:
        calibration = await acalibrate(parse_rubric(rubric), require_inputs(inputs), observer=observer, **keywords)
    except JudgeFailed as error:
        print_message(str(error))
        return EXIT_STATUS["undecided"]
    if isinstance(calibration, Estimate):
        print_estimate(calibration, settings, json=json)
        return 0
    print_json(calibration.as_data()) if json else print(*iter_calibration_lines(calibration), sep="\n")
    if not out:
        print_message("To apply this calibration, save it with --out calibration.json.")
    observer.print_usage(settings)
    return EXIT_STATUS["undecided" if labels and not calibration.promise else "pass"]
