"""The result of `diff` for the terminal and as Markdown, and the wording that its page shares."""

import math
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from rich.console import Group
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from steadyscore.analysis.diff.estimate import POWER, Difference, DiffVerdict
from steadyscore.analysis.diff.flips import CriterionChange, Flip, FlipKind
from steadyscore.analysis.diff.results import Diff
from steadyscore.core.rates import format_bounded
from steadyscore.core.result import Outcome
from steadyscore.core.sanitizing import sanitize_text
from steadyscore.core.statistics import Interval
from steadyscore.reports.baseline import MAX_NAMED_IDS, OutlineLine, format_markdown
from steadyscore.reports.formatting import OUTCOME_STYLES, format_count, format_id_list, format_label

VERDICT_OUTCOMES: dict[DiffVerdict, Outcome] = {"better": "pass", "worse": "fail", "unclear": "undecided"}
FLIP_HEADINGS: dict[FlipKind, str] = {
    "regressed": "From pass to fail",
    "improved": "From fail to pass",
    "undecided": "To or from undecided",
}

# These limits keep the Markdown within the 65,536 characters of a GitHub comment.
_MAX_FLIPS = 5
_MAX_CRITERIA = 3
_MAX_CRITERION_LENGTH = 240
_MAX_EXCERPT_LENGTH = 160
_MAX_NAME_LENGTH = 60
_EXCERPT_LEAD_LENGTH = 40


class TableRow(NamedTuple):
    name: str
    difference: Difference
    verdict: DiffVerdict | None
    """None for the pass rate, which does not affect the exit status."""
    unit: str = ""

    def format_cells(self) -> dict[str, str]:
        """Return the cells by their column heading."""
        return {
            "Pairs": f"{self.difference.pairs:,}",
            "Difference": _format_signed_bounds(self.difference.bounds),
            "95% interval": _format_signed_bounds(self.difference.interval),
        }

    def format_means(self) -> str:
        before, after = (format_bounds(bounds, self.unit) for bounds in (self.difference.before, self.difference.after))
        return f"was {before}, now {after}"


def list_table_rows(diff: Diff) -> list[TableRow]:
    slices = (
        TableRow(f"{sanitize_text(diff.by or '', 20)}: {sanitize_text(value, 40) or '(blank)'}", each, each.verdict)
        for value, each in diff.slices.items()
    )
    return [TableRow("Mean score", diff, diff.verdict), *slices, TableRow("Pass rate", diff.pass_rate, None, "%")]


def format_bounds(bounds: Interval, unit: str = "") -> str:
    return " to ".join(dict.fromkeys(format_bounded(value, 100, 1) + unit for value in bounds))


def format_headline(diff: Diff) -> str:
    change, interval = _format_signed_bounds(diff.bounds), _format_signed_bounds(diff.interval)
    return f"The mean score moved by {change} points (95% interval {interval})."


def iter_messages(diff: Diff) -> Iterator[str]:
    if worse_count := sum(each.verdict == "worse" for each in diff.slices.values()):
        yield f"Worse in {worse_count} of {format_count(len(diff.slices), 'slice')}."
    if diff.tolerance:
        status = {"pass": "did not fall", "undecided": "may have fallen", "fail": "fell"}[diff.outcome]
        scope = " of a slice" if diff.outcome == "fail" and diff.interval.high >= -diff.tolerance else ""
        yield f"The mean score{scope} {status} by more than the tolerance of {diff.tolerance:g}."
    if diff.verdict == "unclear":
        yield _describe_next_step(diff)
    if diff.undecided_pairs:
        yield f"Undecided scores in {diff.undecided_pairs:,} of {format_count(diff.pairs, 'pair')} widen the interval."
    if diff.cases < diff.pairs:
        yield (
            f"The {diff.pairs:,} pairs are {format_count(diff.cases, 'case')}: "
            "rows with the same id, case or input are repeats, and count once."
        )
    if diff.slices:
        yield f"Every interval is widened to allow for {format_count(len(diff.slices), 'slice')}."
    for path, ids in zip(diff.paths, (diff.only_before, diff.only_after), strict=True):
        if ids:
            yield f"Only in {path}, and not compared: {format_id_list(ids[:MAX_NAMED_IDS], len(ids))}."
    yield from diff.notes


def describe_criterion_change(change: CriterionChange) -> str:
    transition = ", ".join(
        f"{word} {format_label(label)}" for word, label in (("was", change.before), ("now", change.after)) if label
    )
    return f"{'Gate ' if change.gate else ''}{change.id} ({transition}): {change.text}"


def render_diff(diff: Diff) -> Group:
    rows = list_table_rows(diff)
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column(overflow="fold")
    for heading in rows[0].format_cells():
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column(no_wrap=True)
    for row in rows:
        table.add_row(Text(row.name), *row.format_cells().values(), _style_verdict(row.verdict) if row.verdict else "")
    headline = Text.assemble(_style_verdict(diff.verdict, diff.verdict.upper()), "  ", format_headline(diff))
    means = [f"{row.name} {row.format_means()}." for row in (rows[0], rows[-1])]
    messages = (Text(sanitize_text(message)) for message in (*means, *iter_messages(diff)))
    flips = (
        Padding(
            Text(sanitize_text(line.text), "bold" if line.heading else ""),
            (int(line.heading), 0, 0, 2 * line.depth),
            expand=False,
        )
        for line in _iter_flip_outline(diff)
    )
    return Group(headline, "", table, "", *messages, *flips)


def format_diff_markdown(diff: Diff) -> str:
    lines = [OutlineLine(0, format_headline(diff))]
    for row in list_table_rows(diff):
        _, change, interval = row.format_cells().values()
        summary = f"{row.name} is {row.verdict}" if row.verdict else row.name
        details = f"{change} ({interval}); {row.format_means()}; {format_count(row.difference.pairs, 'pair')}"
        lines.append(OutlineLine(1, f"{summary}: {details}"))
    lines += (OutlineLine(0, message) for message in iter_messages(diff))
    lines += _iter_flip_outline(diff)
    # GitHub notifies an @name even after a backslash, but not after a word joiner.
    return format_markdown(diff.verdict, lines).replace("@", "@\N{WORD JOINER}")


def _describe_next_step(diff: Diff) -> str:
    if diff.additional_cases:
        count = math.ceil(diff.additional_cases * diff.pairs / diff.cases)
        rows = format_count(count, "more row")
        if diff.cases < diff.pairs:
            rows = f"{format_count(diff.additional_cases, 'more case')} ({count:,} rows)"
        return f"If the difference is as measured, about {rows} would settle it, with a probability of {POWER:.0%}."
    if diff.undecided_pairs:
        return (
            "More rows cannot settle it, because the undecided scores could account for the whole difference. "
            "Decide them first, with a stronger judge or a person's answers."
        )
    return "The means are equal or nearly so. More rows would narrow the interval, but are unlikely to give a verdict."


def _iter_flip_outline(diff: Diff) -> Iterator[OutlineLine]:
    for kind, heading in FLIP_HEADINGS.items():
        count, flips = diff.flip_counts[kind], diff.select_flips(kind)[:_MAX_FLIPS]
        if count:
            yield OutlineLine(0, f"{heading} ({count:,})", heading=True)
        for flip in flips:
            yield from _iter_flip_lines(flip)
        if flips and count > len(flips):
            yield OutlineLine(1, f"and {count - len(flips):,} more")


def _iter_flip_lines(flip: Flip) -> Iterator[OutlineLine]:
    before, after = (f"{row.outcome} at {format_bounds(row.bounds)}" for row in (flip.before, flip.after))
    yield OutlineLine(1, f"{sanitize_text(flip.id, _MAX_NAME_LENGTH)}: was {before}, now {after}")
    causes = [f"{describe_criterion_change(change)} {change.explanation}" for change in flip.criteria]
    if len(causes) > _MAX_CRITERIA:
        causes[_MAX_CRITERIA:] = [f"and {format_count(len(causes) - _MAX_CRITERIA, 'more criterion', 'more criteria')}"]
    for cause in causes or [flip.before.reason if flip.after.outcome == "pass" else flip.after.reason]:
        yield OutlineLine(2, sanitize_text(cause, _MAX_CRITERION_LENGTH))
    before, after = _select_excerpts(flip.before.text, flip.after.text)
    if flip.before.text == flip.after.text:
        yield OutlineLine(2, f'Same text: "{before}"')
    else:
        yield OutlineLine(2, f'Before: "{before}"')
        yield OutlineLine(2, f'After: "{after}"')


def _select_excerpts(*texts: str) -> list[str]:
    """Return an excerpt of each text, starting shortly before their first difference if the start would hide it."""
    common_length = next((index for index, (a, b) in enumerate(zip_longest(*texts)) if a != b), 0)
    if common_length < _MAX_EXCERPT_LENGTH - _EXCERPT_LEAD_LENGTH:
        return [sanitize_text(text, _MAX_EXCERPT_LENGTH) for text in texts]
    return [sanitize_text(f"...{text[common_length - _EXCERPT_LEAD_LENGTH :]}", _MAX_EXCERPT_LENGTH) for text in texts]


def _style_verdict(verdict: DiffVerdict, text: str = "") -> Text:
    return Text(text or verdict, OUTCOME_STYLES[VERDICT_OUTCOMES[verdict]])


def _format_signed_bounds(bounds: Interval) -> str:
    signed = (("+" if value > 0 else "-" if value < 0 else "") + format_bounded(abs(value), 100, 1) for value in bounds)
    return " to ".join(dict.fromkeys(signed))
