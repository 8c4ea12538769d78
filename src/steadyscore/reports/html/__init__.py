"""A saved run, study, ladder, comparison or calibration as one self-contained HTML page."""

from collections.abc import Iterator
from pathlib import Path

from jinja2 import UndefinedError

from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.reports.html.calibration import render_calibration_page
from steadyscore.reports.html.comparison import render_comparison_page
from steadyscore.reports.html.run import render_run_page
from steadyscore.reports.html.study import render_study_page
from steadyscore.storage.calibrations import CALIBRATION_FORMAT, Calibration
from steadyscore.storage.comparisons import Comparison
from steadyscore.storage.files import atomic_writer
from steadyscore.storage.formats import load_file
from steadyscore.storage.runs import SavedRun, is_saved_run, read_run
from steadyscore.storage.studies import Study
from steadyscore.storage.study_files import load_study
from steadyscore.storage.targets import validate_outputs


def write_page(saved_path: Path, output_path: Path | None = None) -> Path:
    """Write the page for `saved_path` and return its path, which is by default `saved_path` with the suffix .html."""
    content = _load_saved_file(saved_path)
    output_path = output_path or saved_path.with_suffix(".html")
    validate_outputs([(output_path, "page")], [saved_path])
    try:
        with atomic_writer(output_path, private=True) as file:
            file.writelines(_render_content(content))
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, UndefinedError) as error:
        # Every field is valid, so either the fields are inconsistent with each other or this is a bug.
        cause = f"{type(error).__name__}: {str(error)[:100]}"
        remedy = "If the file was edited, save it again; if not, this is a bug in steadyscore."
        raise InputError(f"No page can be made from {saved_path} ({cause}). {remedy}") from error
    return output_path


def _load_saved_file(path: Path) -> SavedRun | Study | Comparison | Calibration:
    if is_saved_run(path):
        return read_run(path)
    if content := load_study(path) or load_file(path, CALIBRATION_FORMAT):
        return content
    option = format_option("out")
    raise InputError(f"{path} is not a run, study or comparison that was saved with {option}, as .jsonl or .json.")


def _render_content(content: SavedRun | Study | Comparison | Calibration) -> Iterator[str]:
    if isinstance(content, SavedRun):
        return render_run_page(content)
    if isinstance(content, Calibration):
        return render_calibration_page(content)
    return render_study_page(content) if isinstance(content, Study) else render_comparison_page(content)
