"""An ablation from one number to a confirmed rubric, which measures the effect of each step on the user's case."""

from collections.abc import Sequence
from dataclasses import replace

from steadyscore.analysis.stability import numeric_prompts
from steadyscore.analysis.stability.repeats import DEFAULT_REPEAT_COUNT, evaluate_repeats, is_case_stochastic, sum_usage
from steadyscore.core.base_model import replace_fields
from steadyscore.core.document import Document
from steadyscore.core.errors import InputError
from steadyscore.core.result import Case, Outcome, Result
from steadyscore.core.scoring import compute_case_result
from steadyscore.core.verdict import Usage
from steadyscore.engine.concurrency import gather_results
from steadyscore.engine.engine import Engine
from steadyscore.judges.base import Completer
from steadyscore.metrics.base import Metric
from steadyscore.storage.studies import AblationStep, Ladder, RepeatResult, ScoreStatistics


async def run_ablation(
    engine: Engine, metric: Metric, document: Document, repeat_count: int = DEFAULT_REPEAT_COUNT
) -> Ladder:
    if metric.included:
        raise InputError("The ladder compares ways to score one list of criteria: remove `include` from the rubric.")
    case = await engine.prepare(metric, document)
    if not isinstance(case, Case):
        return Ladder(document.id, None, (), error=case.reason)
    prompts = numeric_prompts.build_prompts(case) if isinstance(engine.judge, Completer) else []
    numeric_steps = [_run_numeric_step(engine, case, prompt, repeat_count) for prompt in prompts]
    groups = await gather_results([*numeric_steps, _run_label_steps(engine, case, repeat_count)])
    steps, notes = [step for group in groups for step in group], []
    if not prompts:
        notes.append(f"{engine.client.name} only picks labels, so the steps that ask for numbers are left out.")
    if not engine.is_stochastic:
        notes.append("It does not sample: it was run once, and σ is 0 by construction.")
    error = next((step.error for step in steps if step.error and step.score is None), None)
    return Ladder(document.id, case.rubric.pass_mark, tuple(steps), " ".join(notes), error)


async def _run_numeric_step(
    engine: Engine, case: Case, prompt: numeric_prompts.NumericPrompt, repeat_count: int
) -> list[AblationStep]:
    text = numeric_prompts.format_case(case)
    replies = await gather_results(
        engine.client.complete(prompt.instructions, text, prompt.schema, number) for number in range(repeat_count)
    )
    scores = tuple(None if reply.data is None else prompt.compute_score(reply.data) for reply in replies)
    outcomes: list[Outcome] = [
        "undecided" if score is None else "pass" if score >= case.rubric.pass_mark else "fail" for score in scores
    ]
    unusable = [reply for reply, score in zip(replies, scores, strict=True) if score is None]
    error = (unusable[0].error or "a number was missing, or not from 0 to 100") if unusable else None
    requirement_counts = {
        len(prompt.extract_numbers(reply.data))
        for reply, score in zip(replies, scores, strict=True)
        if reply.data and score is not None
    }
    note = ""
    if len(requirement_counts) > 1:
        note = f"the model found {min(requirement_counts)} to {max(requirement_counts)} requirements"
    usage = sum((reply.usage for reply in replies), Usage())
    return [
        AblationStep(
            prompt.name,
            scores,
            tuple(outcomes),
            ScoreStatistics.from_scores(scores),
            outcomes.count("pass"),
            usage,
            note,
            error,
        )
    ]


async def _run_label_steps(engine: Engine, case: Case, repeat_count: int) -> list[AblationStep]:
    """Three steps score the same verdicts, so that what differs between them is the arithmetic alone."""
    results = await evaluate_repeats(engine, case, repeat_count, "off")
    is_stochastic, weighted = is_case_stochastic(engine, case), _remove_gates(case)
    variants = {"labels": _remove_weights(weighted), "section weights": weighted, "gates": case}
    steps = [
        _build_step(name, [_rescore_result(result, variant) for result in results], sum_usage(results), is_stochastic)
        for name, variant in variants.items()
    ]
    if is_stochastic:
        results = await evaluate_repeats(
            engine, case, repeat_count, "grade" if engine.settings.confirm == "grade" else "outcome"
        )
    return [*steps, _build_step("confirmation", results, sum_usage(results), is_stochastic)]


def _remove_gates(case: Case) -> Case:
    criteria = tuple(replace_fields(criterion, gate=False, if_silent="fail") for criterion in case.rubric.criteria)
    return replace(case, rubric=replace_fields(case.rubric, criteria=criteria, rules=(), gate_labels=()), lock=None)


def _remove_weights(case: Case) -> Case:
    criteria = tuple(replace_fields(criterion, section=None, weight=1) for criterion in case.rubric.criteria)
    return replace(case, rubric=replace_fields(case.rubric, criteria=criteria, sections={}))


def _rescore_result(result: Result, case: Case) -> Result:
    pairs = zip(result.criteria, case.rubric.criteria, strict=True)
    return compute_case_result(case, [replace(finding, criterion=criterion) for finding, criterion in pairs])


def _build_step(name: str, results: Sequence[Result], usage: Usage, is_stochastic: bool) -> AblationStep:
    runs = [RepeatResult.from_result(result) for result in results]
    scores = tuple(None if run.error else run.score for run in runs)
    outcomes = tuple(run.outcome for run in runs)
    error = next((run.error for run in runs if run.error), None)
    return AblationStep(
        name,
        scores,
        outcomes,
        ScoreStatistics.from_scores(scores, is_stochastic),
        outcomes.count("pass"),
        usage,
        error=error,
    )
