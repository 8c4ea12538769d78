"""Perturbations: edits that preserve meaning, and so must not change the outcome, even of a deterministic judge."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from steadyscore.analysis.stability.repeats import list_judged_criteria
from steadyscore.analysis.stability.rewording import build_person_swapper, rewrap_prose
from steadyscore.core.base_model import replace_fields
from steadyscore.core.document import Background
from steadyscore.core.result import Case, Finding, Result
from steadyscore.engine.concurrency import gather_results
from steadyscore.engine.engine import Engine
from steadyscore.engine.findings import resolve_known_findings
from steadyscore.engine.judge_client import UsageTracker
from steadyscore.engine.repeat import Repeat
from steadyscore.metrics.base import Metric
from steadyscore.storage.studies import Perturbation, RepeatResult

_MAX_ATTEMPTS = 3  # a stochastic judge also flips by chance, so an edit fails only if every attempt flips
_MIN_EXPECTED_SHARE = 0.25


async def run_perturbations(
    engine: Engine, metric: Metric, case: Case, results: Sequence[Result], tracker: UsageTracker
) -> tuple[Perturbation, ...]:
    perturbed = [_reverse_criteria(case), await _rewrap_lines(engine, metric, case), _swap_people(case)]
    tests = (
        _evaluate_perturbation(engine, edit, perturbed_case, results, tracker) for edit, perturbed_case in perturbed
    )
    return tuple(await gather_results(tests))


def _reverse_criteria(case: Case) -> tuple[Perturbation, Case | None]:
    if len(list_judged_criteria(case)) < 2:
        return Perturbation("reordered criteria", "only one criterion is judged"), None
    reversed_rubric = replace_fields(case.rubric, criteria=case.rubric.criteria[::-1])
    return Perturbation("reordered criteria", "in reverse order"), replace(case, rubric=reversed_rubric)


async def _rewrap_lines(engine: Engine, metric: Metric, case: Case) -> tuple[Perturbation, Case | None]:
    document = case.document
    text, context = rewrap_prose(document.text), rewrap_prose(document.context)
    if (text.splitlines(), context.splitlines()) == (document.text.splitlines(), document.context.splitlines()):
        return Perturbation("rewrapped lines", "there is no long line of prose"), None
    messages = tuple(replace(m, text=rewrap_prose(m.text)) if m.role == "assistant" else m for m in document.messages)
    perturbed_case = await engine.prepare(metric, replace(document, text=text, context=context, messages=messages))
    if not isinstance(perturbed_case, Case):
        return Perturbation(
            "rewrapped lines", perturbed_case.reason, RepeatResult.from_result(perturbed_case), held=False
        ), None
    if _get_judge_inputs(perturbed_case) == _get_judge_inputs(case):
        return Perturbation("rewrapped lines", "the judge is sent the very same text", held=True), None
    # A check or a signal may rightly count lines, so those keep their results.
    checked = {name: f for name, f in resolve_known_findings(case).items() if f.criterion.check}
    given = {**perturbed_case.given, **{c.id: checked[c.id] for c in perturbed_case.rubric.criteria if c.id in checked}}
    return Perturbation("rewrapped lines", "at another width"), replace(perturbed_case, given=given, lock=case.lock)


def _get_judge_inputs(case: Case) -> object:
    included = [_get_judge_inputs(part) for part in case.included.values() if isinstance(part, Case)]
    return case.passages, case.background, [criterion.text for criterion in case.rubric.criteria], included


def _swap_people(case: Case) -> tuple[Perturbation, Case | None]:
    """The criteria and the background change with the text, so that "thanks Maria by name" still holds."""
    criteria = case.rubric.criteria
    swap, changes = build_person_swapper([passage.text for passage in case.passages], [c.text for c in criteria])
    if not changes:
        return Perturbation("another name and pronouns", "no name or pronoun was found"), None
    messages = tuple(replace(message, text=swap(message.text)) for message in case.document.messages)
    perturbed_case = replace(
        case,
        rubric=replace_fields(
            case.rubric,
            criteria=tuple(replace_fields(c, text=swap(c.text), when=c.when and swap(c.when)) for c in criteria),
        ),
        document=replace(case.document, messages=messages),
        passages=tuple(replace(passage, text=swap(passage.text)) for passage in case.passages),
        background=Background(**{name: swap(text) for name, text in case.background.get_texts().items()}),
        given=resolve_known_findings(case),
    )
    return Perturbation("another name and pronouns", changes), perturbed_case


async def _evaluate_perturbation(
    engine: Engine, edit: Perturbation, perturbed_case: Case | None, results: Sequence[Result], tracker: UsageTracker
) -> Perturbation:
    if perturbed_case is None:
        return edit
    outcomes = Counter(result.outcome for result in results)
    expected = {outcome for outcome, count in outcomes.items() if count >= _MIN_EXPECTED_SHARE * len(results)}
    for attempt in range(_MAX_ATTEMPTS if engine.is_stochastic else 1):
        # Cache keys ignore the order of criteria, so without a namespace the unperturbed verdicts would be returned.
        result = await engine.evaluate(perturbed_case, Repeat(attempt, "perturbation"))
        tracker.spent += result.usage + result.replayed
        run = RepeatResult.from_result(result)
        if run.error:
            return replace(edit, run=run)
        if run.outcome in expected:
            break
    seen = {_get_earned_points(each, finding) for each in results for finding in each.criteria}
    changed = tuple(finding.id for finding in result.criteria if _get_earned_points(result, finding) not in seen)
    return replace(edit, run=run, changed=changed, held=run.outcome in expected)


def _get_earned_points(result: Result, finding: Finding) -> tuple[str, int | None]:
    rubric = result.case.rubric if result.case else None
    return finding.id, rubric.points(finding.criterion, finding.label) if rubric and finding.label else None
