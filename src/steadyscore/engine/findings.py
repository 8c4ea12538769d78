"""Converts checks, people's answers and a judge's verdicts into findings. Pure."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from steadyscore.core.checks import Check
from steadyscore.core.checks.calls import describe_patterns, select_calls
from steadyscore.core.checks.check import NO_CONVERSATION
from steadyscore.core.checks.patterns import IndeterminateCheckError
from steadyscore.core.document import Answer, Document
from steadyscore.core.errors import InputError
from steadyscore.core.result import BY_CODE, BY_PERSON, Case, Finding
from steadyscore.core.rubric import Criterion, Rubric
from steadyscore.core.scale import HOLDS, NOT_APPLICABLE, NOT_STATED
from steadyscore.core.turns import list_calls
from steadyscore.core.verdict import Verdict

NO_TEXT = "There is no text to cite."
MAX_JUDGED_CALLS = 500
"""For one criterion. Each call takes a request that repeats the turns before it."""


def resolve_known_findings(case: Case) -> dict[str, Finding]:
    """Return the findings that need no request."""
    rubric, document = case.rubric, case.document
    findings = dict(case.given)
    for criterion in rubric.criteria:
        if criterion.id in document.answers:
            findings[criterion.id] = _build_answered_finding(rubric, criterion, document.answers[criterion.id])
        elif criterion.id in findings:
            continue
        elif not document.messages and (
            criterion.of in ("user", "tool") or criterion.before_each or criterion.before_turn
        ):
            findings[criterion.id] = Finding(criterion, None, BY_CODE, error=NO_CONVERSATION)
        elif criterion.check:
            findings[criterion.id] = _run_check(case, criterion, criterion.check)
        elif criterion.before_each and (finding := _resolve_from_calls(document, criterion)):
            findings[criterion.id] = finding
        elif not any(passage.is_from(criterion.of) for passage in case.passages):
            findings[criterion.id] = Finding(criterion, NOT_STATED, BY_CODE, explanation=NO_TEXT)
    return findings


def _run_check(case: Case, criterion: Criterion, check: Check) -> Finding:
    checked = check.run(case.document.text, case.document.messages, criterion.of)
    if checked.holds is None:
        return Finding(criterion, None, BY_CODE, error=checked.detail)
    numbers: tuple[int, ...] = ()
    if checked.calls:
        first_numbers = {(passage.turn, passage.call): passage.number for passage in reversed(case.passages)}
        numbers = tuple(dict.fromkeys(filter(None, (first_numbers.get(call[:2]) for call in checked.calls))))
    label = case.rubric.get_label(checked.holds)
    return Finding(criterion, label, BY_CODE, evidence=case.quote(numbers), explanation=checked.detail)


def _resolve_from_calls(document: Document, criterion: Criterion) -> Finding | None:
    """Return the finding of a criterion with `before_each`, unless there are calls for the judge to examine."""
    try:
        call_count = len(select_calls(list_calls(document.messages), criterion.before_each))
    except IndeterminateCheckError as error:
        return Finding(criterion, None, BY_CODE, error=str(error))
    if call_count > MAX_JUDGED_CALLS:
        error_text = f"{call_count:,} calls match `before_each`, and the limit is {MAX_JUDGED_CALLS}"
        return Finding(criterion, None, BY_CODE, error=error_text)
    explanation = f"There is no call of {describe_patterns(criterion.before_each)}."
    return None if call_count else Finding(criterion, NOT_APPLICABLE, BY_CODE, explanation=explanation)


def _build_answered_finding(rubric: Rubric, criterion: Criterion, answer: Answer) -> Finding:
    label = answer.label
    if isinstance(label, bool):
        label = rubric.get_label(label)
    if label not in rubric.get_labels(criterion):
        labels = ", ".join(sorted(rubric.get_labels(criterion)))
        raise InputError(f"The answer {label!r} for {criterion.id} is not one of yes, no, {labels}.")
    return Finding(criterion, label, BY_PERSON, explanation=answer.note)


def reduce_verdicts(case: Case, criterion: Criterion, verdicts: Sequence[Verdict], judge: str) -> Finding:
    """Reduce the draws of `criterion` by majority vote. A failed confirmation leaves the criterion unknown."""
    votes = Counter(verdict.label for verdict in verdicts if verdict.label)
    if error := verdicts[-1].error:
        return Finding(criterion, None, judge, dict(votes), error=error)
    majority = max(votes, key=votes.__getitem__)
    agreeing = [verdict for verdict in verdicts if verdict.label == majority]
    # One stray citation among uncited verdicts must not turn "ask the candidate" into a rejection.
    has_evidence = 2 * sum(bool(verdict.evidence) for verdict in agreeing) > len(agreeing)
    representative = next(verdict for verdict in agreeing if bool(verdict.evidence) == has_evidence)
    contenders = tuple(
        dict.fromkeys(representative.contenders + (representative.remote if criterion.may_be_gate else ()))
    )
    evidence = case.quote(representative.evidence)
    remote = tuple(label for label in representative.remote if label not in representative.contenders)
    explanation, probability = representative.explanation, representative.probability
    return Finding(
        criterion,
        majority,
        judge,
        dict(votes),
        contenders,
        evidence,
        explanation,
        remote=remote,
        probability=probability,
    )


def needs_another_draw(verdicts: Sequence[Verdict]) -> bool:
    """Return whether no label has two votes in `verdicts`, and the last draw did not fail."""
    return not verdicts[-1].error and len({verdict.label for verdict in verdicts}) == len(verdicts)


def reduce_by_majority(verdicts: Sequence[Verdict]) -> Verdict:
    """Return the verdict with the most votes, or the last of `verdicts` if that draw failed."""
    if verdicts[-1].error or len(verdicts) == 1:
        return verdicts[-1]
    (label, vote_count), *others = Counter(verdict.label for verdict in verdicts if verdict.label).most_common()
    majority = next(verdict for verdict in verdicts if verdict.label == label)
    alternatives = tuple(name for name, _ in others)
    return replace(majority, remote=alternatives) if vote_count > 1 else replace(majority, contenders=alternatives)


def finalize_finding(case: Case, finding: Finding) -> Finding:
    """Return `finding` for the result: filtered in a locked rubric, and with `case.found` if it cites nothing."""
    if case.lock:
        from steadyscore.engine.explanation_filter import filter_explanation  # its patterns are slow to compile

        finding = filter_explanation(finding, case.passages)
    elif finding.label == HOLDS and finding.id in case.rubric.conditions:
        return finding  # it needs no evidence
    elif case.document.unread and finding.judged and finding.label and not finding.evidence:
        return Finding(finding.criterion, None, BY_CODE, error=case.document.unread)  # the answer may be in that part
    if finding.id in case.found and not finding.evidence:
        finding = replace(finding, evidence=case.quote(case.found[finding.id]))
    return finding
