"""Results as the rows of a CSV file, in which no cell can become a formula."""

import re
from pathlib import Path

from steadyscore.core.result import Finding, Result
from steadyscore.core.rubric import Rubric
from steadyscore.core.sanitizing import sanitize_text

CSV_ENCODING = "utf-8-sig"  # Excel needs the byte-order mark

_RESULT_COLUMNS = ("id", "outcome", "score", "low", "high", "merit", "grade", "reason")
_MAX_CELL_LENGTH = 32_000  # Excel's limit is 32,767

# In locales where the delimiter is a semicolon, Excel starts a new cell after each one, even inside quotes.
_FORMULA_START = re.compile(r'(?:^|(?<=;))(?=[\s"\u200b-\u200f\ufeff]*[-=+@＝＋－＠])')


def is_csv_path(path: Path) -> bool:
    return path.suffix.lower() == ".csv"


def build_csv_header(rubric: Rubric | None) -> list[str]:
    """If all rows share `rubric`, each criterion has a column of labels and each included metric one of outcomes."""
    label_columns = [_escape_cell(f"label: {criterion.id}") for criterion in rubric.criteria] if rubric else []
    outcome_columns = [f"outcome: {name}" for name in rubric.include] if rubric else []
    return [*_RESULT_COLUMNS, *label_columns, *outcome_columns, "findings"]


def build_csv_row(result: Result, rubric: Rubric | None) -> list[object]:
    labels = {finding.id: finding.label for finding in result.criteria}
    cells = [getattr(result, name) for name in _RESULT_COLUMNS]
    if rubric:
        cells += [labels.get(criterion.id) for criterion in rubric.criteria]
        cells += [result.included.get(name, result).outcome for name in rubric.include]
    cells.append(" | ".join(_format_finding(finding) for _, part in result.iter_parts() for finding in part.criteria))
    return [_escape_cell(cell) if isinstance(cell, str) else cell for cell in cells]


def _format_finding(finding: Finding) -> str:
    quote = f' "{finding.evidence[0].quote}"' if finding.evidence else ""
    return f"{finding.text} [{finding.label or finding.error}]{quote}"


def _escape_cell(cell: str) -> str:
    return _FORMULA_START.sub("'", sanitize_text(cell, _MAX_CELL_LENGTH))
