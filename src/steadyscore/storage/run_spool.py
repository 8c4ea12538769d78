"""Writing a run as JSON Lines or CSV, in constant memory."""

import csv
import shutil
from collections.abc import Collection
from pathlib import Path

from steadyscore.core.errors import InputError
from steadyscore.core.reasons import FALLBACK_WARNING
from steadyscore.core.result import Result
from steadyscore.core.rubric import Rubric
from steadyscore.storage.csv_export import CSV_ENCODING, build_csv_header, build_csv_row, is_csv_path
from steadyscore.storage.files import atomic_writer, open_spool
from steadyscore.storage.formats import dump_json
from steadyscore.storage.run_records import DocumentRecord, ResultRecord
from steadyscore.storage.runs import RunHeader, read_run


class RunSpool:
    """Holds results in an unnamed file until the totals for the header are known. Only `commit` changes `path`."""

    def __init__(self, path: Path, rubric: Rubric | None, column_names: Collection[str]) -> None:
        """`rubric` is the one that all results share, if any. Of a row's other columns, `column_names` are saved."""
        self.result_count = 0
        self._unscored_count = 0
        self._path, self._rubric, self._column_names = path, rubric, column_names
        self._is_csv = is_csv_path(path)
        self._file = open_spool(path.parent)

    def add_result(self, result: Result) -> None:
        self.result_count += 1
        self._unscored_count += _is_unscored(result.score, result.reason)
        if self._is_csv:
            csv.writer(self._file).writerow(build_csv_row(result, self._rubric))
        else:
            document = DocumentRecord.from_document(result.document, self._column_names)
            self._file.write(dump_json(ResultRecord.from_result(result, self._rubric, document)) + "\n")

    def is_worse_than_existing(self) -> bool:
        """Whether `path` holds a run, and this one has more unscored results than it, or no scored result."""
        existing_count = _count_unscored_results(self._path)
        if existing_count is None:
            return False
        return self._unscored_count > existing_count or self._unscored_count == self.result_count

    def commit(self, header: RunHeader) -> None:
        self._file.seek(0)
        with atomic_writer(self._path, CSV_ENCODING if self._is_csv else "utf-8", private=True) as file:
            if self._is_csv:
                csv.writer(file).writerow(build_csv_header(self._rubric))
            else:
                file.write(header.to_json() + "\n")
            shutil.copyfileobj(self._file, file)

    def close(self) -> None:
        self._file.close()


def _is_unscored(score: object, reason: str) -> bool:
    return score in (None, "") or FALLBACK_WARNING in reason


def _count_unscored_results(path: Path) -> int | None:
    """Return how many results of the run at `path` have no score, or None if there is no readable run."""
    try:
        if not is_csv_path(path):
            return sum(_is_unscored(result.score, result.reason) for result in read_run(path))
        with path.open(encoding=CSV_ENCODING, newline="") as file:
            flags = [_is_unscored(row["score"], row["reason"]) for row in csv.DictReader(file, restval="")]
    except InputError, OSError, UnicodeError, csv.Error:
        return None
    return sum(flags) if flags else None
