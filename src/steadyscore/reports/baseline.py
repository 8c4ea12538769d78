"""The result of `check`, as one outline that is rendered for the terminal and as Markdown."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rich.console import Group
from rich.padding import Padding
from rich.text import Text

from steadyscore.analysis.baseline.changes import Kind
from steadyscore.analysis.baseline.check import RegressionReport, RegressionRow
from steadyscore.analysis.baseline.drift import Drift
from steadyscore.core.result import OUTCOMES
from steadyscore.core.sanitizing import sanitize_text
from steadyscore.reports.formatting import OUTCOME_STYLES, format_count, format_id_list, format_label

_HEADINGS: dict[Kind, str] = {
    "regression": "Regressions",
    "changed test": "Changed tests",
    "removed": "Removed",
    "error": "Could not be checked",
    "undecided": "Undecided, then or now",
    "known failure": "Known failures",
    "improvement": "Improvements",
    "new": "New",
}
_FAILURE_NOUNS: dict[Kind, str] = {
    "regression": "regression",
    "changed test": "changed test",
    "removed": "removed document",
    "new": "new critical failure",
}
_MEAN_NOT_CHECKED = "The fall in the mean score could not be checked"
MAX_LISTED_ROWS = 50
MAX_NAMED_IDS = 5
_MARKDOWN_SYNTAX = re.compile(r"([\\`*_\[\]<>#|~&$!]|(?<=\w):(?=\S)|(?<=www)\.|^[-+]|(?<=^\d)[.)])")


class OutlineLine(NamedTuple):
    depth: int
    """0 for a sentence or heading, 1 for a document, 2 for a criterion, 3 for a quote."""
    text: str
    heading: bool = False


def format_title(check: RegressionReport) -> str:
    rows = [row for row in check.rows if row.effect == check.outcome]
    if check.outcome == "fail":
        counts = Counter(row.kind for row in rows)
        parts = (format_count(counts[kind], noun) for kind, noun in _FAILURE_NOUNS.items() if counts[kind])
        return ", ".join(parts) or "The set as a whole got worse"
    if check.outcome == "undecided":
        if error_count := len(check.select_rows("error")):
            return f"{format_count(error_count, 'document')} could not be checked"
        return f"{format_count(len(rows), 'document')} must be settled" if rows else _MEAN_NOT_CHECKED
    if check.select_rows("regression"):
        return "No more regressions than chance explains"
    return "No regressions" if any(row.now == "pass" for row in rows) else "No regressions, but no document passes"


def iter_causes(row: RegressionRow) -> Iterator[OutlineLine]:
    """Yield the criteria and quotes that explain a regression."""
    for finding, previous_label in row.change.list_causes() if row.change else ():
        label = format_label(finding.label or "no verdict")
        transition = f"was {format_label(previous_label)}, now {label}" if previous_label else label
        name = f"Gate {finding.id}" if finding.gate else finding.id
        yield OutlineLine(2, f"{name} ({transition}): {sanitize_text(finding.text, 200)}")
        yield from (
            OutlineLine(3, f'[{cited.location}] "{sanitize_text(cited.quote, 300)}"') for cited in finding.evidence[:2]
        )
        if finding.explanation and not finding.judged:
            yield OutlineLine(3, sanitize_text(finding.explanation, 300))


def iter_messages(check: RegressionReport) -> Iterator[str]:
    """Yield the messages about the dataset as a whole."""
    yield from filter(None, (*check.alarms, check.untested))
    if check.drift:
        yield describe_drift(check.drift)
    yield from check.stale_answers[:MAX_LISTED_ROWS]
    if any(row.kind in ("removed", "changed test") for row in check.rows):
        yield "To accept removed documents and changed tests, run with --update."


def describe_drift(drift: Drift) -> str:
    change = f"{drift.now - drift.best:+.1f}"
    return (
        f"Total drift: {change}. The mean score without gates was {drift.best:.1f} at its best, and is {drift.now:.1f}."
    )


def iter_outline(check: RegressionReport) -> Iterator[OutlineLine]:
    yield OutlineLine(0, _describe_counts(check))
    yield from (OutlineLine(0, message) for message in iter_messages(check))
    if check.thresholds.regenerated:
        yield OutlineLine(
            0, f"Tested as a set at an error rate of {check.thresholds.error_rate:g}; critical rows one by one."
        )
    if check.looks_regenerated:
        yield OutlineLine(
            0, "About as many improved as regressed. If outputs are sampled afresh each run, add --regenerated."
        )
    for kind, heading in _HEADINGS.items():
        rows = sorted(check.select_rows(kind), key=lambda row: -OUTCOMES.index(row.effect))
        if rows:
            yield OutlineLine(0, f"{heading} ({len(rows):,})", heading=True)
        if kind == "error":
            yield from _iter_errors_by_cause(rows)
            continue
        for row in rows[:MAX_LISTED_ROWS]:
            outcomes = " to ".join(dict.fromkeys(outcome for outcome in (row.before, row.now) if outcome))
            yield OutlineLine(1, f"{row.id} ({outcomes}{', critical' if row.critical else ''}) {row.reason}")
            yield from iter_causes(row)
        if len(rows) > MAX_LISTED_ROWS:
            yield OutlineLine(1, f"and {len(rows) - MAX_LISTED_ROWS:,} more")


def _describe_counts(check: RegressionReport) -> str:
    document_count = sum(row.kind != "removed" for row in check.rows)
    error_count = len(check.select_rows("error"))
    counts = f"{check.replayed:,} replayed, {document_count - check.replayed - error_count:,} judged"
    if error_count:
        counts += f", {error_count:,} not checked"
    description = f"{format_count(document_count, 'document')}: {counts}."
    if check.shifts.count:
        description += f" The mean score moved by {check.shifts.mean:+.1f}."
    return description


def _iter_errors_by_cause(rows: list[RegressionRow]) -> Iterator[OutlineLine]:
    """Group `rows` by their reason, because an outage causes the same error in all of them."""
    ids: dict[str, list[str]] = {}
    for row in rows:
        ids.setdefault(row.reason, []).append(row.id)
    for cause, names in list(ids.items())[:MAX_LISTED_ROWS]:
        yield OutlineLine(1, f"{format_id_list(names[:MAX_NAMED_IDS], len(names))}: {cause}")
    if len(ids) > MAX_LISTED_ROWS:
        yield OutlineLine(1, f"and {len(ids) - MAX_LISTED_ROWS:,} more causes")


def render_regression_report(check: RegressionReport) -> Group:
    headline = Text.assemble((check.outcome.upper(), OUTCOME_STYLES[check.outcome]), "  ", format_title(check))
    lines = (
        Padding(
            Text(sanitize_text(line.text), "bold" if line.heading else ""),
            (int(line.heading), 0, 0, 2 * line.depth),
            expand=False,
        )
        for line in iter_outline(check)
    )
    return Group(headline, *lines)


def format_markdown(heading: str, lines: Iterable[OutlineLine]) -> str:
    parts = [f"## steadyscore: {heading}\n"]
    for line in lines:
        text = _MARKDOWN_SYNTAX.sub(r"\\\1", sanitize_text(line.text))
        if line.depth:
            parts.append(f"{'  ' * (line.depth - 1)}- {text}")
        else:
            parts.append(f"\n### {text}\n" if line.heading else f"\n{text}\n")
    return re.sub(r"\n{3,}", "\n\n", "\n".join(parts)).rstrip() + "\n"
