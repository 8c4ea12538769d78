"""Saving the results of an engine's run with `--out`."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from steadyscore.core.document import CASE_COLUMN, Document
from steadyscore.core.errors import InputError
from steadyscore.core.result import Result
from steadyscore.engine.engine import Engine
from steadyscore.metrics.base import Metric
from steadyscore.storage.runs import JudgeRecord, RunHeader

log = logging.getLogger("steadyscore")


def validate_kept_columns(documents: Iterable[Document], names: Collection[str]) -> None:
    """Raise InputError unless each of `names` is a column of some document."""
    missing = set(names)
    for document in documents if missing else ():
        missing -= document.columns.keys()
        if not missing:
            return
    if missing:
        raise InputError(f"The column {min(missing)!r} cannot be kept: it is not among the rows' other columns.")


@contextmanager
def open_run_writer(
    path: Path, engine: Engine, metric: Metric, kept_columns: Collection[str] = ()
) -> Iterator[Callable[[Result], None]]:
    """Yield a function to call with each result. `path` changes only when the block ends without an error.

    Of a row's other columns, only `CASE_COLUMN`, `kept_columns` and those that `metric` reads are saved.
    """
    from steadyscore.storage.run_spool import RunSpool  # most commands save no run

    with closing(RunSpool(path, metric.rubric, {CASE_COLUMN, *metric.required_columns, *kept_columns})) as spool:
        yield spool.add_result
        if any(client.last_error for client in engine.clients) and spool.is_worse_than_existing():
            log.warning("This run lacks verdicts, so the earlier %s is kept. To save it, use another name.", path)
        else:
            spool.commit(_build_header(engine, metric, spool.result_count))


def _build_header(engine: Engine, metric: Metric, result_count: int) -> RunHeader:
    rubric, definition = metric.rubric.as_data() if metric.rubric else None, metric.get_definition()
    return RunHeader(
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        metric=metric.name,
        judges=[JudgeRecord(client.name, client.judge.identity, client.judge.samples) for client in engine.clients],
        confirm=engine.settings.confirm,
        results=result_count,
        usage=engine.limits.usage,
        stopped=engine.limits.stopped,
        rubric=rubric,
        definition=None if definition == rubric else definition,
        is_calibrated=engine.calibration is not None,
        accuracy=engine.calibration.accuracy if engine.calibration else None,
    )
