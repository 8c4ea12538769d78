"""Runs every judge on the same documents."""

from collections import Counter
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass, replace
from itertools import product

from steadyscore.analysis.compare.accumulators import DisputeAccumulator, JudgeAccumulator, compare_pairs
from steadyscore.analysis.compare.human_labels import (
    find_disagreement,
    group_labels_by_document,
    pair_with_outcome,
    warn_of_unused_labels,
)
from steadyscore.core.document import Document
from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.core.result import OUTCOMES, Result
from steadyscore.core.turns import serialize_turns
from steadyscore.engine.concurrency import gather_results
from steadyscore.engine.engine import Engine
from steadyscore.engine.repeat import FIRST_REPEAT, Namespace, Repeat
from steadyscore.engine.runner import Runner
from steadyscore.engine.settings import Settings
from steadyscore.judges import DEFAULT_JUDGE
from steadyscore.judges.base import Judge, get_judge_name, validate_judge
from steadyscore.metrics.base import Metric
from steadyscore.readers.labels import HumanLabel
from steadyscore.storage.cache import compute_hash
from steadyscore.storage.comparisons import Comparison, Disagreement

DEFAULT_REPEAT_COUNT = 3
MAX_REPEAT_COUNT = 1000
_SELF_HOSTED_PROVIDERS = {"openai-compatible", "ollama"}


@dataclass(frozen=True)
class CandidateJudge:
    name: str
    engine: Engine
    repeats: Sequence[Repeat]


@asynccontextmanager
async def open_candidates(
    runner: Runner, judges: Sequence[str | Judge], repeat_count: int
) -> AsyncIterator[list[CandidateJudge]]:
    """Yield a candidate for each of `judges`. A stochastic judge that is named twice gets independent draws."""
    if not judges:
        raise InputError(f"Name the judges to compare with {format_option('judges')}.")
    if not 1 <= repeat_count <= MAX_REPEAT_COUNT:
        raise InputError(f"runs must be from 1 to {MAX_REPEAT_COUNT}, not {repeat_count}.")
    candidates = []
    name_counts: Counter[str] = Counter()
    identity_counts: Counter[str] = Counter()
    async with AsyncExitStack() as stack:
        for judge in _create_judges(judges, runner.settings):
            validate_judge(judge)
            engine = await stack.enter_async_context(runner.open_engine(judge=judge))
            repeats = _list_repeats(repeat_count, identity_counts[judge.identity]) if engine.is_stochastic else None
            name = get_judge_name(judge)
            name_counts[name] += 1
            identity_counts[judge.identity] += 1
            unique_name = f"{name} #{name_counts[name]}" if name_counts[name] > 1 else name
            candidates.append(CandidateJudge(unique_name, engine, repeats or [FIRST_REPEAT]))
        yield candidates


def _list_repeats(repeat_count: int, duplicate_index: int) -> list[Repeat]:
    """`duplicate_index` is the number of earlier candidates with the same identity."""
    namespace: Namespace | None = "duplicate judge" if duplicate_index else None
    return [Repeat(duplicate_index * MAX_REPEAT_COUNT + number, namespace) for number in range(repeat_count)]


def _create_judges(judges: Sequence[str | Judge], settings: Settings) -> list[Judge]:
    """`NAME=URL` has its own server. A key is sent to its judge's address, so `base_url` serves only one provider."""
    providers = {each.partition(":")[0] for each in judges if isinstance(each, str) and "=" not in each}
    served = providers & _SELF_HOSTED_PROVIDERS or providers - {DEFAULT_JUDGE}
    if settings.base_url and len(served) > 1:
        raise InputError(f"One base URL cannot serve {' and '.join(sorted(served))}: write each judge as NAME=URL.")

    def create_judge(specification: str) -> Judge:
        name, _, url = specification.partition("=")
        return settings.create_judge(name, url or (settings.base_url if name.partition(":")[0] in served else None))

    return [create_judge(each) if isinstance(each, str) else each for each in judges]


async def compare_judges(
    runner: Runner,
    candidates: Sequence[CandidateJudge],
    metric: Metric,
    documents: Iterable[Document],
    labels: Sequence[HumanLabel] = (),
) -> Comparison:
    """`documents` is read twice when there are labels."""
    labels_by_id = group_labels_by_document(labels, documents, metric.rubric) if labels else {}
    accumulators = [JudgeAccumulator(each.name, each.engine.is_stochastic) for each in candidates]
    disputes = DisputeAccumulator()
    confusion_tables: dict[bytes, list[list[list[int]]]] = {}
    refusing_indexes: set[int] = set()
    disagreements: list[Disagreement] = []
    unused_labels: dict[HumanLabel, None] = {}

    async def score_document(document: Document) -> list[list[Result]]:
        return await gather_results(
            gather_results([each.engine.score(metric, document, repeat) for repeat in each.repeats])
            for each in candidates
        )

    async with aclosing(runner.map_documents(score_document, documents)) as scored:
        async for by_judge in scored:
            disputes.add({each.name: results for each, results in zip(candidates, by_judge, strict=True)})
            document = by_judge[0][0].document
            document_labels = labels_by_id.get(document.id, ())
            for index, results in enumerate(by_judge):
                accumulators[index].add(results)
                found = (find_disagreement(label, candidates[index].name, results) for label in document_labels)
                disagreements += filter(None, found)
                for label, result in product(document_labels, results):
                    if (pair := pair_with_outcome(label, result)) is None:
                        unused_labels[label] = None
                        continue
                    should_pass, outcome = pair
                    if not should_pass and outcome == "undecided" and result.failure and not document.error:
                        refusing_indexes.add(index)
                    # Rows that share a text are one document: their errors are correlated.
                    table = confusion_tables.setdefault(
                        compute_hash(document.text, *serialize_turns(document.messages)),
                        [[[0, 0, 0], [0, 0, 0]] for _ in candidates],
                    )
                    table[index][not should_pass][OUTCOMES.index(outcome)] += 1
    if not accumulators[0].merits:
        raise InputError("There are no documents to compare the judges on.")
    warn_of_unused_labels(list(unused_labels))
    judges = [
        accumulator.compute_statistics([other for other in accumulators if other is not accumulator])
        for accumulator in accumulators
    ]
    recommendation = None
    if confusion_tables:
        from steadyscore.analysis.compare.agreement import AgreementBootstrap

        agreements = AgreementBootstrap(list(confusion_tables.values()))
        judges = [
            replace(statistics, agreement=agreements.compute_agreement(index))
            for index, statistics in enumerate(judges)
        ]
        recommendation = agreements.recommend(judges, refusing_indexes)
    return Comparison(
        rubric=metric.name,
        pass_mark=metric.rubric.pass_mark if metric.rubric else None,
        documents=len(accumulators[0].merits),
        runs=max(len(each.repeats) for each in candidates),
        labelled=len(confusion_tables),
        judges=tuple(judges),
        pairs=compare_pairs(accumulators),
        disputes=disputes.get_top_disputes(),
        recommendation=recommendation,
        disagreements=tuple(sorted(disagreements, key=lambda each: each.outcome == "undecided")),
    )
