from pathlib import Path

from steadyscore.api.draft import adraft, format_draft
from steadyscore.cli import options
from steadyscore.cli.options import build_keywords
from steadyscore.cli.progress import TerminalObserver
from steadyscore.cli.terminal import print_message
from steadyscore.core.rubric import Rubric
from steadyscore.drafting.spec import Kind
from steadyscore.reports.formatting import format_count


async def draft(
    spec: Path,
    /,
    *,
    out: options.OutputPath = None,
    kind: Kind | None = None,
    keywords: bool = False,
    settings: options.JudgeGroup = options.DEFAULT_JUDGE,
) -> None:
    """Write a job description or a prompt as a rubric to review and commit.

    Args:
        spec: The job description or prompt.
        out: The file to write. Without it, the rubric is printed.
        kind: What the file is. Without this, the judge decides.
        keywords: Write the advert's keywords, for `fit --keywords`, in place of a rubric.
    """
    observer, shared = TerminalObserver("Drafting"), build_keywords(settings)
    shared |= {"keywords": keywords}
    drafted = await adraft(spec, out=out, kind=kind, observer=observer, **shared)
    observer.print_usage(settings)
    if not out:
        print(format_draft(drafted), end="")
    elif isinstance(drafted, Rubric):
        print_message(f"Wrote {format_count(len(drafted.criteria), 'criterion', 'criteria')} to {out}.")
    else:
        print_message(f"Wrote {format_count(len(drafted.keywords), 'keyword')} to {out}.")
