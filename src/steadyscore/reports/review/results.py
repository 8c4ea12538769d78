"""A saved result as a reviewer sees it: rescored with answers, prioritized, or without its verdicts. Pure."""

from collections.abc import Mapping
from dataclasses import replace

from steadyscore.core.answers import ANSWER_NOTE_PREFIX, verify_answers
from steadyscore.core.document import Answer
from steadyscore.core.inclusion import compute_result
from steadyscore.core.result import BY_CODE, Finding, Result
from steadyscore.core.scale import FULL_POINTS
from steadyscore.core.scoring import find_decisive_findings
from steadyscore.engine.findings import resolve_known_findings


def apply_answers(result: Result, answers: Mapping[str, Answer]) -> Result:
    """Return `result` rescored with `answers`, which are keyed by prefixed criterion id. Stale ones are not used."""
    if not (result.case and answers):
        return result
    document = replace(result.document, answers=answers)
    included = {
        name: apply_answers(part, document.select_for_metric(name).answers) for name, part in result.included.items()
    }
    notes = tuple(note for note in result.notes if not note.startswith(ANSWER_NOTE_PREFIX))
    given = {finding.id: finding for finding in result.criteria}
    case = verify_answers(replace(result.case, document=document, given=given, notes=notes))
    findings = resolve_known_findings(case)
    return compute_result(case, [findings[name] for name in given], included)


def list_decisive_ids(result: Result) -> list[str]:
    """Return the prefixed ids of the criteria that leave `result` undecided, the most important first."""
    parts = result.iter_parts() if result.outcome == "undecided" else ()
    return [
        prefix + finding.id
        for prefix, part in parts
        if part.case and part.criteria and part.outcome == "undecided"
        for finding in find_decisive_findings(part.case, part.criteria)
    ]


def compute_priority(result: Result) -> tuple[float, ...]:
    """Return a sort key: first the rows that either answer to one question decides, then those that one answer does."""
    if result.outcome != "undecided":
        return 2, *result.rank
    if not (decisive_ids := list_decisive_ids(result)):
        return 1, *result.rank
    outcomes = [apply_answers(result, {decisive_ids[0]: Answer(holds)}).outcome for holds in (True, False)]
    return 0, outcomes.count("undecided"), len(decisive_ids), *result.rank


def hide_verdicts(result: Result) -> Result:
    """Return a result with only the document, and a finding without a label for each criterion that needs a judge."""
    findings = tuple(
        Finding(finding.criterion, None, "")
        for finding in result.criteria
        if finding.decided_by != BY_CODE or finding.condition or finding.label is None
    )
    document = replace(result.document, answers={})
    case = result.case and replace(result.case, document=document, notes=(), included={})
    included = {name: hide_verdicts(part) for name, part in result.included.items()}
    unscored = Result(result.id, "undecided", None, 0, FULL_POINTS, None, None, "")
    return replace(unscored, criteria=findings, document=document, case=case, included=included)
