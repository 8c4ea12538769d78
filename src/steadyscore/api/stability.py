"""`stability` and `ladder`: the same documents, scored many times."""

from collections.abc import Callable
from contextlib import aclosing
from typing import Any, Literal, Unpack, overload

from steadyscore.analysis.stability.ladder import run_ablation
from steadyscore.analysis.stability.repeats import DEFAULT_REPEAT_COUNT, validate_repeat_count
from steadyscore.analysis.stability.study import measure_stability
from steadyscore.api.common import FilePath, TextOrFile, make_sync_wrapper, resolve_text, to_path
from steadyscore.api.inputs import Items, SingleInput, is_collection, load_documents
from steadyscore.api.options import InputOptions, create_runner, load_metric
from steadyscore.core.document import Document
from steadyscore.engine.settings import JudgeOptions
from steadyscore.metrics import RubricLike
from steadyscore.storage.studies import Ladder, Stability, Study
from steadyscore.storage.study_files import save_study


class LadderOptions(InputOptions, JudgeOptions, total=False):
    runs: int
    """How often to score each document. A judge that does not sample is run once."""
    out: FilePath | None
    """Save the study to this JSON file, for `report`."""
    on_result: Callable[[Any], None] | None
    """Called with the `Stability` or `Ladder` of each document, in input order."""


class StabilityOptions(LadderOptions, total=False):
    controls: bool
    """Check that an unrelated text, and the document without its evidence, lose the credit. True by default."""
    edits: bool
    """Check that reordered criteria, rewrapped lines and another name do not change the outcome. True by default."""
    unrelated: TextOrFile | None
    """A text that meets none of the criteria, in place of the built-in one."""


@overload
async def astability(  # type: ignore[overload-overlap]
    rubric: RubricLike,
    text: SingleInput | None = None,
    *,
    ladder: Literal[False] = False,
    **options: Unpack[StabilityOptions],
) -> Stability: ...
@overload
async def astability(  # type: ignore[overload-overlap]
    rubric: RubricLike, text: SingleInput | None = None, *, ladder: Literal[True], **options: Unpack[StabilityOptions]
) -> Ladder: ...
@overload
async def astability(
    rubric: RubricLike, text: Items, *, ladder: bool = False, **options: Unpack[StabilityOptions]
) -> Study: ...
async def astability(
    rubric: RubricLike,
    text: SingleInput | Items | None = None,
    *,
    ladder: bool = False,
    **options: Unpack[StabilityOptions],
) -> Stability | Ladder | Study:
    """Score `text` many times, then run negative controls and perturbations. With `ladder`, run an ablation instead.

    A list of documents returns a `Study` of them all. `text` and the other keywords are as for `score`.
    """
    runner = create_runner(options, StabilityOptions)
    repeat_count, out = options.get("runs", DEFAULT_REPEAT_COUNT), to_path(options.get("out"))
    validate_repeat_count(repeat_count)
    metric, unrelated = load_metric(rubric, options), options.get("unrelated")
    documents = load_documents(text, metric, options, outputs=[(out, "study")], other_inputs=[rubric, unrelated])
    unrelated_text = None if unrelated is None else resolve_text(unrelated)

    async def study_document(document: Document) -> Stability | Ladder:
        if ladder:
            return await run_ablation(engine, metric, document, repeat_count)
        controls, edits = options.get("controls", True), options.get("edits", True)
        return await measure_stability(
            engine, metric, document, repeat_count, controls=controls, edits=edits, unrelated=unrelated_text
        )

    results, on_result = [], options.get("on_result")
    stream = runner.map_documents(study_document, documents)
    async with runner, runner.open_engine(metric) as engine, aclosing(stream):
        async for result in stream:
            results.append(result)
            if on_result:
                on_result(result)
    study = Study(
        "steadyscore-ladder" if ladder else "steadyscore-stability",
        metric.name,
        engine.client.name,
        runner.settings.confirm,
        tuple(results),
    )
    if out:
        save_study(out, study)
    return study if is_collection(text) else results[0]


async def aladder(rubric: RubricLike, text: SingleInput | None = None, **options: Unpack[LadderOptions]) -> Ladder:
    """Score `text` in seven ways, from one number to a confirmed rubric: `stability(rubric, text, ladder=True)`."""
    return await astability(rubric, text, ladder=True, **options)


stability = make_sync_wrapper(astability)
ladder = make_sync_wrapper(aladder)
