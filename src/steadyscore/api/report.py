"""`report`: a saved run or study as an HTML page."""

from os import PathLike
from pathlib import Path


def report(saved: str | PathLike[str], out: str | PathLike[str] | None = None) -> Path:
    """Write a saved run, study, ladder or comparison as one HTML page, to `out` or beside it. Return its path."""
    from steadyscore.reports.html import write_page

    return write_page(Path(saved), None if out is None else Path(out))
