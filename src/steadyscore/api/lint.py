"""`lint`: instructions that no judge can grade consistently."""

from os import PathLike
from pathlib import Path

from steadyscore.analysis.lint.advice import Advice
from steadyscore.api.common import TextOrFile, resolve_text
from steadyscore.core.rubric import Rubric


def lint(source: TextOrFile | Rubric) -> list[Advice]:
    """Return the advice for a prompt, a rubric, or the file of either. No request is sent."""
    from steadyscore.analysis.lint.linter import lint_file, lint_prompt, lint_rubric

    if isinstance(source, Rubric):
        return lint_rubric(source)
    return lint_file(Path(source)) if isinstance(source, PathLike) else lint_prompt(resolve_text(source))
