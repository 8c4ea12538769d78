"""The keywords that several Python calls share. Those that configure the judge are in `engine/settings.py`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypedDict, cast

from steadyscore.api.common import FilePath, TextOrFile
from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.core.result import Result
from steadyscore.engine.runner import Runner, RunOptions
from steadyscore.metrics import RubricLike, resolve_metric
from steadyscore.metrics.base import Metric


class InputOptions(TypedDict, total=False):
    prompt: TextOrFile | None
    """The prompt, for documents that have none."""
    instructions: TextOrFile | None
    """The instructions, for documents that have none."""
    context: TextOrFile | Sequence[str] | None
    """The context, for documents that have none. For one text it may be a list of chunks."""
    reference: TextOrFile | None
    """The expected output, for documents that have none."""
    answers: FilePath | Mapping[str, Any] | None
    """An answers file, or a person's answers by criterion id. For several documents, those by document id."""
    pass_mark: float | None
    """The lowest score that passes, in place of the rubric's own."""
    count_quotations: bool
    """With the bias rubric, also fail a text for a stereotype that it quotes in order to reject it."""
    columns: Mapping[str, str] | None
    """For several documents: the dataset's column or path for each of our names, as in {"text": "response.output"}."""
    rows: str | None
    """For several documents: the path of the list of rows in a JSON or YAML file, as in "results.items"."""
    sheet: str | None
    """For several documents: the sheet to read in a workbook."""
    id: str | None
    """For one text: the id of its result."""
    messages: Sequence[Any] | Mapping[str, Any] | None
    """For one text: a conversation, as dicts or an SDK's objects. A `text` beside it is the last assistant turn."""
    criteria: TextOrFile | Sequence[str] | None
    """For one text: its own criteria, for the checklist rubric."""
    cells: Mapping[str, object] | None
    """For one text: other columns, for a locked rubric's signals."""


class ResultOptions(TypedDict, total=False):
    by: str | None
    """A column of the dataset. `Results.slices` summarizes each of its values, and a saved run keeps it."""
    on_result: Callable[[Result], None] | None
    """Called with each result, in input order."""
    keep_results: bool
    """If False, the returned list has its `summary` and no items, so memory does not grow with the input."""


class StreamOptions(InputOptions, RunOptions, total=False):
    """The keywords of `ascore_each`."""


class ScoreOptions(StreamOptions, ResultOptions, total=False):
    """The keywords of `score` and `score_many`."""


def validate_options(options: Mapping[str, object], accepted: type) -> None:
    """Raise TypeError, as Python does for a named parameter, if `options` do not fit the TypedDict `accepted`."""
    if unknown := options.keys() - accepted.__annotations__.keys():
        raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
    if missing := accepted.__required_keys__ - options.keys():  # type: ignore[attr-defined]
        raise TypeError(f"missing a required keyword argument {min(missing)!r}")


def select_options[T](options: Mapping[str, object], selected: type[T]) -> T:
    """Return the items of `options` that the TypedDict `selected` declares."""
    return cast(T, {name: value for name, value in options.items() if name in selected.__annotations__})


def create_runner(options: Mapping[str, object], accepted: type, *, dry_run: bool = False) -> Runner:
    """Validate the keywords of a call, and return the runner for it. This reads no file and sends no request."""
    validate_options(options, accepted)
    run_options = select_options(options, RunOptions)
    if isinstance(column := options.get("by"), str):
        run_options["keep_columns"] = (*run_options.get("keep_columns", ()), column)
    return Runner(dry_run=dry_run, **run_options)


def load_metric(rubric: RubricLike, options: InputOptions) -> Metric:
    if options.get("count_quotations"):
        from steadyscore.metrics.bias import Bias

        if rubric != Bias.name:
            raise InputError(
                f"{format_option('count_quotations')} is for the bias rubric. In a rubric file, edit `excused`."
            )
        rubric = Bias(count_quotations=True)
    return resolve_metric(rubric, options.get("pass_mark"))
