"""One document's result, rendered for a terminal. The HTML page shares its wording."""

import json
from collections.abc import Iterator
from io import StringIO

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from steadyscore.analysis.compare.human_labels import compute_finding_outcome
from steadyscore.core.checks.calls import describe_patterns
from steadyscore.core.reasons import describe_doubt, format_score
from steadyscore.core.result import BY_CODE, BY_PERSON, Case, Finding, Result
from steadyscore.core.rubric import Rubric
from steadyscore.core.sanitizing import sanitize_text
from steadyscore.core.scale import NOT_APPLICABLE, NOT_STATED
from steadyscore.core.scoring import compute_section_bounds, find_decisive_findings
from steadyscore.core.totals import GATE_POINTS, compute_point_bounds, get_applicability
from steadyscore.core.verdict import CLAIM
from steadyscore.reports.formatting import OUTCOME_STYLES, format_label, format_score_or_bounds
from steadyscore.reports.signals import render_signals
from steadyscore.reports.turns import render_conversation

ANSWER_INSTRUCTIONS = "Put what you find out in a file, and give it with --answers:"

_STYLES_BY_STATUS = {"pass": "green", "undecided": "yellow", "fail": "red", "inapplicable": "dim"}
_MAX_QUOTES = 2
_MAX_QUOTE_LENGTH = 220
_MAX_QUESTIONS = 5


def render_scorecard(result: Result) -> RenderableType:
    parts = [
        _render_headline(result, result.id),
        Text(sanitize_text(result.reason)),
        *_render_open_questions(result),
        *_render_case(result),
    ]
    for name, included in result.included.items():
        parts += [
            Text(""),
            _render_headline(included, name),
            Text(sanitize_text(included.reason)),
            *_render_case(included, result),
        ]
    if result.document.messages:
        parts += render_conversation(result)
    return Group(*parts)


def _render_case(result: Result, parent: Result | None = None) -> Iterator[RenderableType]:
    if not (case := result.case):
        return
    yield from render_signals(case)
    if result.criteria:
        yield from _render_sections(result, case)
    if case.rubric.not_scored:
        yield from (Text("\nNot scored", "bold"), *(render_indented(text, "dim") for text in case.rubric.not_scored))
    if notes := get_notes(case, parent):
        yield from (Text(""), *(Text(sanitize_text(note)) for note in notes))


def get_notes(case: Case, parent: Result | None) -> list[str]:
    """Return the notes of `case`, without those of the `parent` result that includes it."""
    return [note for note in case.notes if not (parent and parent.case and note in parent.case.notes)]


def render_as_text(renderable: RenderableType, width: int = 80) -> str:
    """Return `renderable` as plain text, for an assertion message or a file."""
    stream = StringIO()
    Console(file=stream, width=width, color_system=None, force_jupyter=False).print(renderable)
    return "\n".join(line.rstrip() for line in stream.getvalue().splitlines())


def describe_score(result: Result) -> str:
    details = [f"score {format_score_or_bounds(result)}"]
    if result.grade:
        details.append(f"grade {sanitize_text(result.grade)}")
    if result.merit is not None and result.merit > result.high == 0:
        details.append(f"{format_score(result.merit)} without gates")
    return ", ".join(details)


def find_open_questions(result: Result) -> list[Finding]:
    """Return the findings that a person could answer to decide an undecided `result`."""
    parts = result.iter_parts() if result.outcome == "undecided" else ()
    decisive_findings = (
        finding.add_prefix(prefix)
        for prefix, part in parts
        if part.case and part.outcome == "undecided"
        for finding in find_decisive_findings(part.case, part.criteria)
    )
    return [finding for finding in decisive_findings if finding.label][:_MAX_QUESTIONS]


def format_example_answer(result: Result, finding: Finding) -> str:
    name, criterion = (json.dumps(text, ensure_ascii=False) for text in (result.id, finding.id))
    return f"{name}: {{{criterion}: yes}}"


def iter_sections(result: Result, case: Case) -> Iterator[tuple[str, str, str, list[Finding]]]:
    """Yield each section's name, score, weight and findings. A rubric without sections yields one unnamed section."""
    rubric = case.rubric
    if not rubric.sections:
        yield "", "", "", list(result.criteria)
        return
    bounds = compute_section_bounds(case, result.criteria)
    for name, section in rubric.sections.items():
        if findings := [finding for finding in result.criteria if finding.section == name]:
            score = " to ".join(dict.fromkeys(format_score(bound) for bound in bounds.get(name, ())))
            yield format_label(name), score, f"weight {section.weight:g}", findings


def format_finding_label(finding: Finding) -> str:
    if finding.label == NOT_STATED and finding.criterion.expect == "absent":
        return "none found"
    return format_label(finding.label) if finding.label else "no verdict"


def get_tags(finding: Finding) -> list[str]:
    criterion = finding.criterion
    flags = {
        "GATE": criterion.gate,
        "POSSIBLE GATE": criterion.possible_gate,
        "SHOULD NOT": criterion.expect == "absent",
    }
    return [tag for tag, is_set in flags.items() if is_set]


def describe_finding(rubric: Rubric, finding: Finding, show_judge: bool, verbose: bool = False) -> str:
    """Describe how `finding` was decided. Unless `verbose`, only a certain failure has its explanation."""
    sentences = []
    low, _, high = compute_point_bounds(rubric, finding)
    if finding.decided_by == BY_PERSON:
        sentences.append(f"Answered by a person{': ' + finding.explanation if finding.explanation else '.'}")
    else:
        if low < high or get_applicability(rubric, finding) == "maybe":
            sentences.append(f"Not settled: {describe_doubt(rubric, finding)}.")
        is_uncalled = finding.label == NOT_APPLICABLE and not finding.condition
        if finding.explanation and (verbose or is_uncalled or low == high < GATE_POINTS):
            sentences.append(finding.explanation)
    if finding.criterion.when:
        sentences.insert(0, _describe_condition(finding, verbose))
    if scope := _describe_scope(rubric, finding):
        sentences.insert(0, scope)
    if finding.label in rubric.inapplicable:
        sentences.append("Left out of the score.")
    if finding.label in rubric.excused:
        sentences.append("Not counted: the rubric excuses this label.")
    if len(finding.votes) > 1:
        sentences.append(
            f"Votes: {', '.join(f'{format_label(label)} {count}' for label, count in finding.votes.items())}."
        )
    if (show_judge and finding.judged) or (verbose and finding.decided_by == BY_CODE):
        sentences.append(f"Decided by {finding.decided_by}.")
    return " ".join(sentences)


def _describe_scope(rubric: Rubric, finding: Finding) -> str:
    criterion = finding.criterion
    if criterion.before_turn:
        return f"{'Said in' if rubric.kind == CLAIM else 'Judged before'} turn {criterion.before_turn}."
    if criterion.before_each and finding.label != NOT_APPLICABLE:
        return f"Applies to each call of {describe_patterns(criterion.before_each)}."
    return ""


def _describe_condition(finding: Finding, verbose: bool) -> str:
    description = f"Applies when: {finding.criterion.when}"
    if description[-1].isalnum():
        description += "."
    if (condition := finding.condition) and condition.explanation and (verbose or finding.label == NOT_APPLICABLE):
        description += f" Judge: {condition.explanation}"
    return description


def get_finding_status(rubric: Rubric, finding: Finding) -> str:
    """Return the name of the style for the label of `finding`: its outcome, or "inapplicable"."""
    return "inapplicable" if get_applicability(rubric, finding) == "no" else compute_finding_outcome(rubric, finding)


def _render_headline(result: Result, name: str) -> Text:
    outcome = (result.outcome.upper(), OUTCOME_STYLES[result.outcome])
    return Text.assemble(outcome, "  ", (sanitize_text(name), "bold"), "  ", describe_score(result))


def _render_open_questions(result: Result) -> Iterator[RenderableType]:
    if questions := find_open_questions(result):
        yield Text("\nTo settle", "bold")
        yield from (render_indented(f"{finding.id}: {finding.text}") for finding in questions)
        yield render_indented(ANSWER_INSTRUCTIONS, "dim")
        yield render_indented(format_example_answer(result, questions[0]), "dim")


def _render_sections(result: Result, case: Case) -> Iterator[RenderableType]:
    rubric = case.rubric
    label_width = max(len(format_finding_label(finding)) for finding in result.criteria)
    has_multiple_judges = len({finding.decided_by for finding in result.criteria if finding.judged}) > 1
    for name, score, weight, findings in iter_sections(result, case):
        yield Text("")
        if rubric.sections:
            yield Text.assemble((name, "bold"), f"  {score}  ", (f"({weight})", "dim"))
        table = Table.grid(padding=(0, 2))
        table.add_column(width=min(label_width, 24), overflow="fold")
        table.add_column(overflow="fold")
        for finding in findings:
            label = Text(format_finding_label(finding), _STYLES_BY_STATUS[get_finding_status(rubric, finding)])
            table.add_row(label, _render_finding(rubric, finding, has_multiple_judges))
        yield Padding(table, (0, 0, 0, 2), expand=False)


def _render_finding(rubric: Rubric, finding: Finding, show_judge: bool) -> Text:
    lines = [Text.assemble(*((f"{tag}: ", "bold") for tag in get_tags(finding)), sanitize_text(finding.text))]
    lines += [
        Text(f'[{cited.location}] "{sanitize_text(cited.quote, _MAX_QUOTE_LENGTH)}"', "cyan")
        for cited in finding.evidence[:_MAX_QUOTES]
    ]
    if finding.criterion.each_passage and (other_evidence := finding.evidence[_MAX_QUOTES:]):
        numbers = dict.fromkeys(str(cited.turn or cited.passage) for cited in other_evidence)
        lines.append(Text(f"Also in {'turns' if other_evidence[0].turn else 'passages'} {', '.join(numbers)}.", "cyan"))
    if description := describe_finding(rubric, finding, show_judge):
        lines.append(Text(sanitize_text(description, 3 * _MAX_QUOTE_LENGTH), "dim"))
    return Text("\n").join(lines)


def render_indented(text: str, style: str = "", indent: int = 2) -> RenderableType:
    return Padding(Text(sanitize_text(text), style), (0, 0, 0, indent), expand=False)
