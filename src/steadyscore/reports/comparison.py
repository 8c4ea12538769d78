"""A comparison of judges, for a terminal. The HTML page shares its wording."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from steadyscore.analysis.compare.accumulators import MIN_DOCUMENTS_TO_GENERALISE
from steadyscore.core.rates import format_bounded, format_percent
from steadyscore.core.sanitizing import sanitize_text
from steadyscore.reports.formatting import format_count, format_label
from steadyscore.reports.scorecard import render_indented
from steadyscore.storage.comparisons import Agreement, Comparison, Disagreement, Dispute, JudgeStatistics, PointEstimate

STATISTICS_TITLE = "Noise and leaning, in scores without gates"
UNDECIDED_NOTE = "Undecided counts as not a pass, except in the last column. Below, every run counts."
DISAGREEMENTS_TITLE = "Where a judge and the labels disagree"
DISPUTES_TITLE = "Where the judges disagree"

_MAX_DISPUTES = 5
_MAX_DISAGREEMENTS = 10


def render_comparison(comparison: Comparison) -> Group:
    letters = assign_letters(comparison)
    parts: list[RenderableType] = [Text(f"{sanitize_text(comparison.rubric)}: {describe_size(comparison)}", "bold")]
    parts += [render_indented(f"{letter}: {name}") for name, letter in letters.items()]
    parts += [Text(line, "red") for line in describe_failures(comparison)]
    if recommendation := comparison.recommendation:
        choice = f"Choose {sanitize_text(recommendation.judge)}. " if recommendation.judge else ""
        parts.append(Text.assemble("\n", (choice, "bold green"), recommendation.reason))
    parts += _render_statistics(comparison, letters)
    parts += _render_agreement(comparison, letters)
    parts += _render_disagreements(comparison, letters)
    parts += _render_disputes(comparison, letters)
    return Group(*parts)


def describe_pin_reason(judge: JudgeStatistics, comparison: Comparison) -> str:
    """Return the default reason for pinning `judge`, for when neither the user nor the recommendation has one."""
    details = [format_count(comparison.documents, "document"), f"σ {_format_number(judge.sigma, '.1f')}"]
    if judge.leaning:
        details.append(f"leaning {judge.leaning.value:+.1f}")
    if judge.agreement and judge.agreement.balanced_accuracy:
        details.append(f"balanced accuracy {judge.agreement.balanced_accuracy.value:.2f}")
    return f"Chosen from {format_count(len(comparison.judges), 'judge')}: {', '.join(details)}."


def assign_letters(comparison: Comparison) -> dict[str, str]:
    """Return a letter for each judge's name. Tables show the letters, because the names are long."""
    return {
        judge.name: chr(ord("A") + index) if index < 26 else str(index + 1)
        for index, judge in enumerate(comparison.judges)
    }


def describe_size(comparison: Comparison) -> str:
    return f"{format_count(comparison.documents, 'document')}, {format_count(comparison.runs, 'run')} each"


def describe_failures(comparison: Comparison) -> list[str]:
    return [
        f"{letter} lacks verdicts in {format_count(judge.failed, 'result')}: {sanitize_text(judge.error)}"
        for judge, letter in zip(comparison.judges, assign_letters(comparison).values(), strict=True)
        if judge.error
    ]


def build_statistics_cells(judge: JudgeStatistics) -> dict[str, str]:
    return {
        "Mean": _format_number(judge.mean, ".1f"),
        "σ": _format_number(judge.sigma, ".1f"),
        "Flips": "-" if judge.flips is None else format_percent(judge.flips),
        "Leaning (99%)": _format_estimate(judge.leaning, "{:+z.1f}".format),
        "": judge.leans or "",
        "$/1,000": _format_number(judge.cost and judge.cost * 1000, ",.2f"),
        "Wait": _format_number(judge.seconds, ".2f", " s"),
    }


def build_statistics_notes(comparison: Comparison) -> list[str]:
    letters = assign_letters(comparison)
    notes = ["Flips: how often two runs give a document different outcomes. Cost is for 1,000 documents."]
    if equivalent_pairs := [
        f"{letters[pair.first]} and {letters[pair.second]}" for pair in comparison.pairs if not pair.different
    ]:
        notes.append(f"Not measurably different: {'; '.join(equivalent_pairs)}.")
    if comparison.pairs and comparison.documents < MIN_DOCUMENTS_TO_GENERALISE:
        notes.append("With so few documents, a leaning holds for these alone.")
    if any(judge.cost is None for judge in comparison.judges):
        tokens = ", ".join(f"{letters[judge.name]} {judge.tokens:,.0f}" for judge in comparison.judges if judge.tokens)
        notes.append(f"Some prices are unknown. Tokens a document: {tokens}.")
    return notes


def format_agreement_title(comparison: Comparison) -> str:
    return f"Agreement with people on {format_count(comparison.labelled, 'document')} (95% intervals)"


def build_agreement_cells(agreement: Agreement) -> dict[str, str]:
    return {
        "Balanced accuracy": _format_estimate(agreement.balanced_accuracy),
        "Cohen's κ": _format_estimate(agreement.kappa),
        "Undecided": format_percent(agreement.undecided),
        "On decided": "-" if agreement.on_decided is None else _format_proportion(agreement.on_decided),
    }


def describe_dispute_scope(dispute: Dispute) -> str:
    return dispute.example if dispute.documents == 1 else f"{dispute.documents:,} documents, such as {dispute.example}"


def group_disagreements(comparison: Comparison) -> dict[str, list[Disagreement]]:
    """Return the disagreements of each judge that has any, by its name."""
    groups: dict[str, list[Disagreement]] = {judge.name: [] for judge in comparison.judges}
    for disagreement in comparison.disagreements:
        groups[disagreement.judge].append(disagreement)
    return {name: group for name, group in groups.items() if group}


def format_disagreement_counts(disagreements: Sequence[Disagreement]) -> str:
    undecided_count = sum(each.outcome == "undecided" for each in disagreements)
    return f"{len(disagreements) - undecided_count:,} wrong, {undecided_count:,} undecided"


def describe_disagreement(disagreement: Disagreement, comparison: Comparison) -> str:
    is_repeated = any(judge.samples for judge in comparison.judges if judge.name == disagreement.judge)
    share = f" in {disagreement.runs} of {comparison.runs} runs" if is_repeated and comparison.runs > 1 else ""
    return f"labelled {disagreement.label}, judged {disagreement.outcome}{share}"


def _render_statistics(comparison: Comparison, letters: dict[str, str]) -> Iterator[RenderableType]:
    yield Text(f"\n{STATISTICS_TITLE}", "bold")
    yield _build_judge_table({letters[judge.name]: build_statistics_cells(judge) for judge in comparison.judges})
    yield from (Text(note, "dim") for note in build_statistics_notes(comparison))


def _render_agreement(comparison: Comparison, letters: dict[str, str]) -> Iterator[RenderableType]:
    rows = [(letters[judge.name], judge.agreement) for judge in comparison.judges if judge.agreement]
    if not rows:
        return
    yield Text(f"\n{format_agreement_title(comparison)}", "bold")
    yield _build_judge_table({letter: build_agreement_cells(agreement) for letter, agreement in rows})
    yield Text(f"{UNDECIDED_NOTE}\n", "dim")
    yield _build_table(
        ["", "People say", "Judge: pass", "undecided", "fail"],
        (
            [letter if human_label == "pass" else "", human_label, *(f"{count:,}" for count in counts.values())]
            for letter, agreement in rows
            for human_label, counts in agreement.confusion.items()
        ),
    )


def _render_disagreements(comparison: Comparison, letters: dict[str, str]) -> Iterator[RenderableType]:
    if comparison.disagreements:
        yield Text(f"\n{DISAGREEMENTS_TITLE}", "bold")
    for name, disagreements in group_disagreements(comparison).items():
        yield render_indented(f"{letters[name]}: {format_disagreement_counts(disagreements)}")
        for each in disagreements[:_MAX_DISAGREEMENTS]:
            subject = ", ".join(sanitize_text(part, 120) for part in (each.document, each.criterion) if part)
            yield render_indented(f"{subject}: {describe_disagreement(each, comparison)}", "cyan", 4)
        if (omitted_count := len(disagreements) - _MAX_DISAGREEMENTS) > 0:
            yield render_indented(f"and {omitted_count:,} more, which the JSON and the HTML report list", "dim", 4)


def _render_disputes(comparison: Comparison, letters: dict[str, str]) -> Iterator[RenderableType]:
    if comparison.disputes:
        yield Text(f"\n{DISPUTES_TITLE}", "bold")
    for dispute in comparison.disputes[:_MAX_DISPUTES]:
        yield render_indented(f"{sanitize_text(dispute.text, 200)} ({describe_dispute_scope(dispute)})")
        for opinion in dispute.opinions:
            quotes = "".join(
                f' [{cited.location}] "{sanitize_text(cited.quote, 120)}"' for cited in opinion.evidence[:1]
            )
            yield render_indented(f"{letters[opinion.judge]}: {format_label(opinion.label)}{quotes}", "cyan", 4)


def _build_judge_table(cells: Mapping[str, Mapping[str, str]]) -> Table:
    return _build_table(["", *next(iter(cells.values()))], ([letter, *row.values()] for letter, row in cells.items()))


def _build_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(heading, justify="right", overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


def _format_number(value: float | None, format_spec: str, unit: str = "") -> str:
    return "-" if value is None else f"{value:{format_spec}}{unit}"


def _format_proportion(value: float) -> str:
    return format_bounded(value, 1, 2, keep_zeros=True)


def _format_estimate(estimate: PointEstimate | None, format_value: Callable[[float], str] = _format_proportion) -> str:
    if estimate is None:
        return "-"
    if estimate.interval is None:
        return format_value(estimate.value)
    low, high = map(format_value, estimate.interval)
    return f"{format_value(estimate.value)} ({low} to {high})"
