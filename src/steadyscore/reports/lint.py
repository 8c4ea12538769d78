"""The linter's advice, rendered for a terminal."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from rich.console import Group, RenderableType
from rich.text import Text

from steadyscore.analysis.lint.advice import Advice
from steadyscore.core.sanitizing import sanitize_text
from steadyscore.reports.formatting import format_count
from steadyscore.reports.scorecard import render_indented

_MAX_QUOTE_LENGTH = 220


def render_lint_report(files: Mapping[str, Sequence[Advice]]) -> RenderableType:
    parts = [part for name, advice_list in files.items() for part in _render_file(name, advice_list)]
    advice_count = sum(map(len, files.values()))
    return Group(*parts, Text(f"{format_count(advice_count, 'finding') if advice_count else 'No findings'}.", "bold"))


def _render_file(name: str, advice_list: Sequence[Advice]) -> Iterator[RenderableType]:
    for (line, kind, text), group in groupby(advice_list, lambda advice: (advice.line, advice.kind, advice.text)):
        yield Text.assemble((f"{sanitize_text(name)}:{line}", "bold"), "  ", (kind, "yellow"))
        yield render_indented(f'"{sanitize_text(text, _MAX_QUOTE_LENGTH)}"', "cyan")
        for advice in group:
            yield render_indented(advice.problem)
            yield from (render_indented(conflict, indent=4) for conflict in advice.conflicts)
            yield render_indented(advice.suggestion, "green")
            for part in advice.split:
                yield render_indented(f"{part.job} (line {part.line}): {part.metric}", "green", indent=4)
        yield Text("")
