"""Independent repeats of one case."""

from collections.abc import Iterable

from steadyscore.core.conditions import find_pending
from steadyscore.core.errors import InputError
from steadyscore.core.result import Case, Result
from steadyscore.core.rubric import Criterion
from steadyscore.core.verdict import Usage
from steadyscore.engine.concurrency import gather_results
from steadyscore.engine.confirm import ConfirmationTarget
from steadyscore.engine.engine import Engine
from steadyscore.engine.findings import resolve_known_findings
from steadyscore.engine.repeat import Repeat

DEFAULT_REPEAT_COUNT = 10
MAX_REPEAT_COUNT = 1000


def validate_repeat_count(repeat_count: int) -> None:
    if not 2 <= repeat_count <= MAX_REPEAT_COUNT:
        raise InputError(f"runs must be from 2 to {MAX_REPEAT_COUNT:,}, not {repeat_count}.")


def list_judged_criteria(case: Case) -> list[Criterion]:
    """Return the criteria whose own verdict or whose condition comes from the judge."""
    known = resolve_known_findings(case)
    pending = {each.id for each in find_pending(case.rubric, known)}
    return [c for c in case.rubric.criteria if c.id not in known or (c.condition and c.condition.id in pending)]


def is_case_stochastic(engine: Engine, case: Case) -> bool:
    """Whether another repeat of `case` could differ."""
    parts = (part for part in (case, *case.included.values()) if isinstance(part, Case))
    return engine.is_stochastic and any(map(list_judged_criteria, parts))


async def evaluate_repeats(
    engine: Engine, case: Case, repeat_count: int, target: ConfirmationTarget | None = None
) -> list[Result]:
    """Each repeat has its own cache keys, so none shares a draw with another."""
    numbers = range(repeat_count if is_case_stochastic(engine, case) else 1)
    return await gather_results(engine.evaluate(case, Repeat(number), target) for number in numbers)


def sum_usage(results: Iterable[Result]) -> Usage:
    """Include the usage of cached verdicts, so that a cached study reports the same as an uncached one."""
    return sum((result.usage + result.replayed for result in results), Usage())
