from pathlib import Path

from steadyscore.api.scoring import ascore
from steadyscore.cli import options
from steadyscore.cli.options import build_keywords, parse_rubric, require_inputs
from steadyscore.cli.results import ResultPrinter


async def score(
    rubric: str,
    /,
    *inputs: Path,
    by: options.SliceColumn = None,
    input_settings: options.InputGroup = options.DEFAULT_INPUT,
    run: options.RunGroup = options.DEFAULT_RUN,
    settings: options.JudgeGroup = options.DEFAULT_JUDGE,
) -> int:
    """Score files, directories or datasets against a rubric.

    Args:
        rubric: A YAML file, or one of bias, checklist, context_recall, correctness, faithfulness and format.
        inputs: Files, directories or datasets.
    """
    printer = ResultPrinter(run, settings, inputs)
    keywords = build_keywords(input_settings, run, settings) | printer.get_callback_options()
    return printer.print_totals(await ascore(parse_rubric(rubric), require_inputs(inputs), by=by, **keywords))
