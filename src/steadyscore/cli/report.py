from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from steadyscore.api import report as api
from steadyscore.cli.terminal import print_message


def report(file: Path, /, *, out: Annotated[Path | None, Parameter(alias="-o")] = None) -> None:
    """Turn a saved run or study into one HTML page.

    Args:
        file: A run, stability study, ladder or comparison that was saved with --out.
        out: The page to write. Without this, it goes beside the file, with the suffix .html.
    """
    print_message(f"Wrote {api.report(file, out)}.")
