"""A stability study or a ladder, rendered for a terminal. The HTML page shares its wording."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from steadyscore.core.rates import format_bounded, format_percent
from steadyscore.core.reasons import format_score
from steadyscore.core.sanitizing import sanitize_text
from steadyscore.core.totals import GATE_POINTS
from steadyscore.reports.formatting import OUTCOME_STYLES, format_count, format_id_list, format_usage
from steadyscore.storage.studies import (
    AblationStep,
    Control,
    CriterionRepeats,
    Flips,
    Ladder,
    Perturbation,
    ScoreStatistics,
    Stability,
    Study,
)

APPROVAL_ADVICE = (
    "It gave credit without the evidence, so steady scores prove nothing. Try a stronger judge. "
    "If almost any text meets these criteria, make them more specific."
)
CONTROLS_TITLE = "Controls, which must lose the credit"
PERTURBATIONS_TITLE = "Harmless edits, which must not move the outcome"

_MAX_DETAILED = 3
_MAX_HEATMAP_RUNS = 40
_MAX_STABLE_ROWS = 30
_MAX_NAMED_IDS = 4
_BARS = "_▁▂▃▄▅▆▇█"
_LEGEND = "_ 0  ▄ 50  █ 100  ? not settled"


def render_study(study: Study) -> RenderableType:
    stabilities = [document for document in study.documents if isinstance(document, Stability)]
    parts: list[RenderableType] = []
    if warning := format_approval_warning(stabilities):
        parts += [Text(warning, "bold red"), Text(f"{APPROVAL_ADVICE}\n")]
    is_abridged = len(stabilities) > _MAX_DETAILED
    for document in _find_least_stable(stabilities) if is_abridged else study.documents:
        parts += _render_ladder(document) if isinstance(document, Ladder) else _render_stability(document)
        parts.append(Text(""))
    if is_abridged:
        parts += [_render_overview(stabilities), Text("")]
    return Group(*parts, Text(sanitize_text(f"Judge {study.judge}, confirm {study.confirm}."), "dim"))


def format_approval_warning(stabilities: Sequence[Stability]) -> str | None:
    approved_count = sum(stability.approves_anything for stability in stabilities)
    scope = f" on {approved_count:,} of {len(stabilities):,} documents" if len(stabilities) > 1 else ""
    return f"This judge approves anything{scope}." if approved_count else None


def describe_single_run(stability: Stability) -> str:
    explanation = _explain_zero_sigma([stability])
    return f"{explanation} The edits are its real test." if stability.edits else explanation


def _explain_zero_sigma(stabilities: Sequence[Stability]) -> str:
    is_decided_by_code = {row.judged for stability in stabilities for row in stability.criteria} == {False}
    cause = "Code decides every criterion" if is_decided_by_code else "This judge does not sample"
    return f"{cause}, so σ is 0 by construction."


def compute_instability(stability: Stability) -> tuple[float, ...]:
    """Return a sort key: the number of faults, the flip rate and the standard deviation."""
    sigma = stability.score.sigma if stability.score else None
    return len(stability.faults()), stability.outcome_flips.rate if stability.outcome_flips else 0, sigma or 0


def _find_least_stable(stabilities: Sequence[Stability]) -> list[Stability]:
    ranked = sorted(stabilities, key=compute_instability, reverse=True)
    return [stability for stability in ranked[:_MAX_DETAILED] if any(compute_instability(stability))]


def build_summary_entries(stability: Stability) -> list[tuple[str, str]]:
    entries = [("Outcome", ", ".join(f"{count} {outcome}" for outcome, count in stability.outcomes.items() if count))]
    entries.append(("Score", _format_statistics(stability.score, stability)))
    if stability.merit and stability.merit != stability.score:
        entries.append(("Merit", f"{_format_statistics(stability.merit, stability)}, without gates"))
    if stability.samples and stability.outcome_flips and stability.grade_flips:
        entries += [
            ("Outcome flips", _format_flips(stability.outcome_flips)),
            ("Grade flips", _format_flips(stability.grade_flips)),
        ]
    if errors := [run.error for run in stability.runs if run.error]:
        entries.append(("Not counted", f"{format_count(len(errors), 'run')}: {errors[0]}"))
    if stability.usage.input_tokens:
        entries.append(("Cost", format_usage(stability.usage)))
    if stability.checks_usage.input_tokens:
        entries.append(("Cost of checks", format_usage(stability.checks_usage)))
    return [(name, value) for name, value in entries if value]


def _render_stability(stability: Stability) -> Iterator[RenderableType]:
    yield Text.assemble((sanitize_text(stability.id), "bold"), f"  {format_count(len(stability.runs), 'run')}")
    if not stability.criteria:
        yield _add_indent(Text(sanitize_text(stability.runs[0].reason)))
        return
    yield _render_grid(
        [[Text(name, "dim"), Text(sanitize_text(value))] for name, value in build_summary_entries(stability)]
    )
    if stability.samples:
        yield from _render_heatmap(stability)
    else:
        yield _add_indent(Text(describe_single_run(stability)))
    if stability.controls:
        yield Text(f"\n{CONTROLS_TITLE}", "bold")
        yield _render_grid(
            [
                [_render_status(control.held), Text(control.name), Text(sanitize_text(describe_control(control)))]
                for control in stability.controls
            ]
        )
    if stability.edits:
        yield Text(f"\n{PERTURBATIONS_TITLE}", "bold")
        yield _render_grid(
            [
                [_render_status(edit.held), Text(edit.name), Text(sanitize_text(describe_perturbation(edit)))]
                for edit in stability.edits
            ]
        )


def _format_statistics(statistics: ScoreStatistics | None, stability: Stability) -> str:
    if statistics is None:
        return "none: no run was decided"
    if statistics.count == 1:
        return (
            f"{format_score(statistics.mean)} in one run" if len(stability.runs) > 1 else format_score(statistics.mean)
        )
    text = f"mean {format_score(statistics.mean)}, σ {_format_sigma(statistics)}, "
    text += f"from {format_score(statistics.low)} to {format_score(statistics.high)}"
    return f"{text} in {statistics.count} runs" if statistics.count < len(stability.runs) else text


def _format_sigma(statistics: ScoreStatistics | None) -> str:
    return "-" if statistics is None or statistics.sigma is None else f"{statistics.sigma:.1f}"


def _format_flips(flips: Flips) -> str:
    return f"{flips.count} of {flips.runs} (95% interval {format_percent(flips.low)} to {format_percent(flips.high)})"


def _render_heatmap(stability: Stability) -> Iterator[RenderableType]:
    """Criteria that vary come first. Bar height encodes points, so the heatmap is legible without colour."""
    rows = sort_by_variance(stability)
    hidden_rows = rows[max(_MAX_STABLE_ROWS, sum(map(_has_variation, rows))) :]
    runs = stability.runs[:_MAX_HEATMAP_RUNS]
    separator = " " if 2 * len(runs) <= _MAX_HEATMAP_RUNS else ""
    run_range = f"first {len(runs)} runs" if len(runs) < len(stability.runs) else "run"
    yield Text.assemble((f"\nPoints by {run_range}", "bold"), (f"  {_LEGEND}", "dim"))
    lines = [
        [
            Text(sanitize_text(row.id, 24) + (" (gate)" if row.gate else "")),
            Text(separator).join(map(_render_cell, row.points[: len(runs)], row.settled, strict=False)),
            Text(describe_variance_share(row), "" if row.judged else "dim"),
        ]
        for row in rows[: len(rows) - len(hidden_rows)]
    ]
    letters = (Text("-" if run.error else run.outcome[0].upper(), OUTCOME_STYLES[run.outcome]) for run in runs)
    yield _render_grid([*lines, [Text("outcome", "dim"), Text(separator).join(letters), Text("")]])
    if hidden_rows:
        yield _add_indent(
            Text(f"{format_count(len(hidden_rows), 'more criterion', 'more criteria')} never moved.", "dim")
        )
    for row in rows[:_MAX_DETAILED]:
        if row.variance_share:
            yield _add_indent(Text(f"{sanitize_text(row.id, 24)}: {sanitize_text(row.text, 90)}", "dim"))


def sort_by_variance(stability: Stability) -> list[CriterionRepeats]:
    return sorted(stability.criteria, key=lambda row: (-row.variance_share, not _has_variation(row)))


def _has_variation(row: CriterionRepeats) -> bool:
    return len(set(zip(row.labels, row.settled, strict=True))) > 1


def _render_cell(points: int | None, settled: bool) -> Text:
    if points is None or not settled:
        return Text("?", "yellow")
    style = "green" if points >= GATE_POINTS else "yellow" if points else "red"
    return Text(_BARS[round(points / 100 * (len(_BARS) - 1))], style)


def describe_variance_share(row: CriterionRepeats) -> str:
    if row.variance_share:
        return f"{'<1%' if row.variance_share < 0.005 else format_percent(row.variance_share):>4} of the variance"
    return "" if row.judged else "not judged by the model"


def _render_status(held: bool | None) -> Text:
    return Text("-", "dim") if held is None else Text("ok", "green") if held else Text("FAILED", "bold red")


def describe_control(control: Control) -> str:
    if control.kept_share is None:
        return control.error or "the judge found nothing that could be lost"
    kept = f": {_format_ids(control.kept)}" if control.kept else ""
    return f"kept {format_percent(control.kept_share)} of the credit{kept}"


def describe_perturbation(edit: Perturbation) -> str:
    if (run := edit.run) is None or run.error:
        return run.error if run and run.error else edit.detail
    score = "" if run.score is None else f" with {format_score(run.score)}"
    return f"{run.outcome}{score} ({edit.detail})" + (f"; changed {_format_ids(edit.changed)}" if edit.changed else "")


def _format_ids(ids: Sequence[str]) -> str:
    return format_id_list(ids[:_MAX_NAMED_IDS], len(ids))


def build_overview_cells(stability: Stability) -> dict[str, str]:
    score, flips, grade = stability.score, stability.outcome_flips, stability.grade_flips
    return {
        "Mean": format_score(score.mean) if score else "-",
        "σ": _format_sigma(score),
        "Range": f"{score.low:.0f}-{score.high:.0f}" if score else "-",
        "Flips": f"{flips.count}/{flips.runs}" if flips else "-",
        "Interval": f"{format_bounded(100 * flips.low, 100, 0)}-{format_percent(flips.high)}" if flips else "-",
        "Grade": f"{grade.count}/{grade.runs}" if grade else "-",
    }


def compute_checks_status(stability: Stability) -> bool | None:
    """Return whether every control and perturbation passed, or None if none was run."""
    held = ({control.held for control in stability.controls} | {edit.held for edit in stability.edits}) - {None}
    return all(held) if held else None


def build_overview_notes(stabilities: Sequence[Stability]) -> list[str]:
    notes = ["Flips and Grade count the runs that differ from the usual outcome and grade."]
    if not any(stability.samples for stability in stabilities):
        notes.append(_explain_zero_sigma(stabilities))
    return (
        notes + [f"{stability.id}: {stability.error}" for stability in stabilities if stability.error][:_MAX_DETAILED]
    )


def _render_overview(stabilities: Sequence[Stability]) -> RenderableType:
    table = _build_table("Document", *build_overview_cells(stabilities[0]), "Checks")
    for stability in stabilities:
        checks = Text("error", "yellow") if stability.error else _render_status(compute_checks_status(stability))
        table.add_row(Text(sanitize_text(stability.id, 60)), *build_overview_cells(stability).values(), checks)
    return Group(table, *(Text(sanitize_text(note), "dim") for note in build_overview_notes(stabilities)))


def build_step_cells(step: AblationStep) -> dict[str, str]:
    return {
        "Mean": format_score(step.score.mean) if step.score else "-",
        "σ": _format_sigma(step.score),
        "Passes": f"{step.passes}/{len(step.outcomes)}",
        "Undecided": str(step.outcomes.count("undecided")),
        "Requests": f"{step.usage.requests:,}",
        "Tokens": f"{step.usage.input_tokens + step.usage.output_tokens:,}",
    }


def build_ladder_notes(ladder: Ladder) -> list[str]:
    notes = ["Labels, section weights and gates score the same verdicts. Costs are for all runs."]
    notes += [f"{step.name}: {note}" for step in ladder.rungs for note in (step.note, step.error) if note]
    return [note for note in ([*notes, ladder.note] if ladder.rungs else [ladder.error]) if note]


def _render_ladder(ladder: Ladder) -> Iterator[RenderableType]:
    yield Text(sanitize_text(ladder.id), "bold")
    if ladder.rungs:
        table = _build_table("Step", *build_step_cells(ladder.rungs[0]))
        for step in ladder.rungs:
            table.add_row(step.name, *build_step_cells(step).values())
        yield table
    yield from (Text(sanitize_text(note), "dim") for note in build_ladder_notes(ladder))


def _build_table(first_heading: str, *numeric_headings: str) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column(first_heading, overflow="fold")
    for name in numeric_headings:
        table.add_column(name, justify="right", no_wrap=True)
    return table


def _render_grid(rows: Sequence[Sequence[Text]]) -> RenderableType:
    table = Table.grid(padding=(0, 2))
    for column, _ in enumerate(rows[0], 1):
        table.add_column(overflow="fold", no_wrap=column < len(rows[0]))
    for row in rows:
        table.add_row(*row)
    return _add_indent(table)


def _add_indent(part: RenderableType) -> RenderableType:
    return Padding(part, (0, 0, 0, 2), expand=False)
