"""A rubric with `include`: one result from its own criteria and the results of the included metrics."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import mean

from steadyscore.core.base_model import to_fraction
from steadyscore.core.reasons import format_score
from steadyscore.core.result import OUTCOMES, Case, Finding, Result
from steadyscore.core.scoring import compute_case_result
from steadyscore.core.totals import get_grade


def compute_result(case: Case, findings: Sequence[Finding], included: Mapping[str, Result]) -> Result:
    """Return the result of `case`. Like a broken rule, an included metric sets the outcome and leaves the score."""
    if not included:
        return compute_case_result(case, findings)
    own = compute_case_result(case, findings) if findings else _average_results(case, list(included.values()))
    outcome = max((result.outcome for result in (own, *included.values())), key=OUTCOMES.index)
    reasons = [f"{name}: {result.reason}" for name, result in included.items() if result.outcome == outcome != "pass"]
    # A mean below the pass mark is only worth reporting if no included metric explains it.
    if own.outcome == outcome and (findings or not reasons):
        reasons.insert(0, own.reason)
    score = None if outcome == "undecided" else own.score
    return replace(own, outcome=outcome, score=score, reason=" ".join(reasons), included=included)


def _average_results(case: Case, results: Sequence[Result]) -> Result:
    """Return the mean of `results`, which is the score of a rubric with no criteria of its own."""

    def average(field: str) -> float | None:
        values = [getattr(result, field) for result in results]
        return None if None in values else round(float(mean(map(to_fraction, values))), 9)

    low, high, mark = average("low") or 0, average("high") or 0, case.rubric.pass_mark
    bounds = " to ".join(dict.fromkeys((format_score(low), format_score(high))))
    return Result(
        id=case.document.id,
        outcome="pass" if low >= mark else "undecided" if high >= mark else "fail",
        score=average("score"),
        low=low,
        high=high,
        merit=average("merit"),
        grade=get_grade(low) if get_grade(low) == get_grade(high) else None,
        reason=f"The included metrics average {bounds} against a pass mark of {format_score(mark)}.",
        document=case.document,
        case=case,
    )
