from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from steadyscore.analysis.stability.repeats import DEFAULT_REPEAT_COUNT
from steadyscore.api.stability import astability
from steadyscore.cli import options
from steadyscore.cli.options import build_keywords, parse_rubric, require_inputs
from steadyscore.cli.progress import TerminalObserver
from steadyscore.cli.terminal import EXIT_STATUS, print_json, print_message, print_report
from steadyscore.core.errors import InputError
from steadyscore.reports.stability import render_study
from steadyscore.storage.studies import Stability, Study


@dataclass(frozen=True, kw_only=True)
class StudySettings:
    runs: int = DEFAULT_REPEAT_COUNT
    """How often to score each document. A judge that does not sample is run once."""
    max_flips: float | None = None
    """Exit 1 if the outcome flips in more than this share of the runs (0 to 1), or an edit fails."""
    max_sigma: float | None = None
    """Exit 1 if the score's σ is above this, or an edit fails."""
    controls: bool = True
    """Check that an unrelated text, and the document without its evidence, lose the credit."""
    edits: bool = True
    """Check that reordered criteria, rewrapped lines and another name do not change the outcome."""
    unrelated: Path | None = None
    """A file that meets none of the criteria, in place of the built-in unrelated text."""
    ladder: bool = False
    """Run an ablation instead: the effect of each step from one number for the document to a confirmed rubric."""
    json: bool = False
    """Print one line of JSON for each document, in input order."""
    out: options.OutputPath = None
    """Save the study to this JSON file, for `steadyscore report`."""

    def __post_init__(self) -> None:
        if self.max_flips is not None and not 0 <= self.max_flips <= 1:
            raise InputError(f"--max-flips is a share from 0 to 1, such as 0.1, not {self.max_flips:g}.")
        if self.max_sigma is not None and not self.max_sigma >= 0:
            raise InputError(f"--max-sigma must be 0 or more, not {self.max_sigma:g}.")
        if self.ladder and self.has_thresholds:
            raise InputError("--ladder only compares: leave out --max-flips and --max-sigma, or --ladder.")

    @property
    def has_thresholds(self) -> bool:
        return self.max_flips is not None or self.max_sigma is not None


StudyGroup = Annotated[StudySettings, Parameter(name="*", group="Study", negative_bool="no-", negative=None)]
_DEFAULT_STUDY = StudySettings()


async def stability(
    rubric: str,
    /,
    *inputs: Path,
    study_settings: StudyGroup = _DEFAULT_STUDY,
    input_settings: options.InputGroup = options.DEFAULT_INPUT,
    settings: options.JudgeGroup = options.DEFAULT_JUDGE,
) -> int:
    """Score documents repeatedly, and report the variation.

    Args:
        rubric: A YAML file, or one of bias, checklist, context_recall, correctness, faithfulness and format.
        inputs: Files, directories or datasets.
    """
    observer = TerminalObserver("Studying", prints_results=study_settings.json)
    study = await astability(
        parse_rubric(rubric),
        require_inputs(inputs),
        observer=observer,
        on_result=(lambda result: print_json(result.as_data())) if study_settings.json else None,
        **build_keywords(study_settings, input_settings, settings),
    )
    if not study_settings.json:
        print_report(render_study(study))
    observer.print_usage(settings)
    if faults := _list_faults(study, study_settings):
        for fault in faults:
            print_message(f"Failed: {fault}")
        return EXIT_STATUS["fail"]
    return EXIT_STATUS["undecided" if any(result.error for result in study.documents) else "pass"]


def _list_faults(study: Study, settings: StudySettings) -> list[str]:
    return [
        f"{result.id}: {fault}."
        for result in study.documents
        if isinstance(result, Stability) and (settings.has_thresholds or result.approves_anything)
        for fault in result.faults(settings.max_flips, settings.max_sigma)
    ]
