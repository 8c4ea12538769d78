"""What has been submitted to batch APIs, and what came back. It holds hashes and replies, but no document."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import astuple
from pathlib import Path
from typing import NamedTuple

from steadyscore.core.errors import InputError
from steadyscore.judges.base import BatchJob, BatchOutcome
from steadyscore.storage.cache import get_cache_path

_VERSION = 1
_RETENTION_SECONDS = 45 * 24 * 3600  # longer than any provider keeps results
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS jobs (
    tag TEXT PRIMARY KEY, request_group TEXT, request_count INTEGER, created_at REAL, id TEXT, judge TEXT
);
CREATE TABLE IF NOT EXISTS requests (
    custom_id TEXT PRIMARY KEY, cache_key BLOB, slots TEXT, tag TEXT, judge TEXT, created_at REAL,
    status TEXT, body TEXT
);
CREATE INDEX IF NOT EXISTS requests_by_key ON requests (cache_key);
CREATE INDEX IF NOT EXISTS requests_by_tag ON requests (tag, status);
PRAGMA user_version = {_VERSION};
COMMIT;
"""

type Slots = Mapping[str, str]
"""The cache slot of each criterion id in a request, in hexadecimal."""


class JournalEntry(NamedTuple):
    custom_id: str
    cache_key: bytes
    slots: Slots


def get_journal_path() -> Path:
    return get_cache_path().with_name("batches.sqlite")


class Journal:
    """One judge's jobs and requests. A job stays until its files are deleted, and a request until a run ends."""

    def __init__(self, judge_identity: str) -> None:
        self.path, self._judge = get_journal_path(), judge_identity
        self._connection: sqlite3.Connection | None = None

    def add_job(self, job: BatchJob, entries: Iterable[JournalEntry]) -> None:
        rows = [(*entry[:2], json.dumps(entry.slots), job.tag, self._judge, job.created_at) for entry in entries]
        with self._open_transaction() as database:
            database.execute("INSERT INTO jobs VALUES (?, ?, ?, ?, ?, ?)", (*astuple(job), self._judge))
            database.executemany("INSERT INTO requests VALUES (?, ?, ?, ?, ?, ?, NULL, NULL)", rows)

    def set_batch_id(self, job: BatchJob, batch_id: str) -> None:
        with self._open_transaction() as database:
            database.execute("UPDATE jobs SET id = ? WHERE tag = ?", (batch_id, job.tag))

    def remove_job(self, job: BatchJob) -> None:
        """Its requests without an outcome are removed too, so that they can be submitted again."""
        with self._open_transaction() as database:
            database.execute("DELETE FROM requests WHERE tag = ? AND status IS NULL", (job.tag,))
            database.execute("DELETE FROM jobs WHERE tag = ?", (job.tag,))

    def list_jobs(self) -> list[BatchJob]:
        query = "SELECT tag, request_group, request_count, created_at, id FROM jobs WHERE judge = ? ORDER BY rowid"
        with self._open_transaction() as database:
            return [BatchJob(*row) for row in database.execute(query, (self._judge,))]

    def list_unanswered(self, job: BatchJob) -> list[str]:
        with self._open_transaction() as database:
            rows = database.execute("SELECT custom_id FROM requests WHERE tag = ? AND status IS NULL", (job.tag,))
            return [custom_id for (custom_id,) in rows]

    def list_slots(self, cache_key: bytes) -> list[Slots]:
        """Return the slots of each request about one document, newest first."""
        with self._open_transaction() as database:
            rows = database.execute("SELECT slots FROM requests WHERE cache_key = ? ORDER BY rowid DESC", (cache_key,))
            return [json.loads(slots) for (slots,) in rows]

    def add_outcomes(self, outcomes: Mapping[str, BatchOutcome]) -> None:
        rows = [(outcome.status, outcome.body, custom_id) for custom_id, outcome in outcomes.items()]
        with self._open_transaction() as database:
            database.executemany("UPDATE requests SET status = ?, body = ? WHERE custom_id = ?", rows)

    def get_request(self, custom_id: str) -> tuple[bool, BatchOutcome | None]:
        """Return whether the request has been submitted, and its outcome if it has one."""
        with self._open_transaction() as database:
            row = database.execute("SELECT status, body FROM requests WHERE custom_id = ?", (custom_id,)).fetchone()
        return row is not None, BatchOutcome(*row) if row and row[0] else None

    def remove_requests(self, custom_ids: Iterable[str]) -> None:
        with self._open_transaction() as database:
            database.executemany("DELETE FROM requests WHERE custom_id = ?", [(each,) for each in custom_ids])

    def remove_failures(self) -> None:
        with self._open_transaction() as database:
            database.execute("DELETE FROM requests WHERE judge = ? AND status != 'succeeded'", (self._judge,))

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    @contextmanager
    def _open_transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self._connection = self._connection or self._connect()
            with self._connection as connection:
                yield connection
        except (sqlite3.Error, OSError) as error:
            raise InputError(f"The journal of batches {self.path} cannot be used: {error}.") from error

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.path.touch(mode=0o600)
        connection = sqlite3.connect(self.path, timeout=60)
        if (version := connection.execute("PRAGMA user_version").fetchone()[0]) > _VERSION:
            connection.close()
            raise InputError(f"The journal of batches {self.path} was written by a newer steadyscore: upgrade.")
        connection.executescript("PRAGMA secure_delete = ON;" + ("" if version else _SCHEMA))
        with connection:
            for table in ("jobs", "requests"):
                connection.execute(f"DELETE FROM {table} WHERE created_at < ?", (time.time() - _RETENTION_SECONDS,))
        return connection
