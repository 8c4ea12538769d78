"""The verdict cache: one SQLite file, private to its user. Documents appear in it only as hashes."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any, Self

from pydantic import with_config

from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.core.verdict import Usage, Verdict
from steadyscore.storage.formats import dump_json, parse_json

CACHE_VERSION = 1
_LOCK_TIMEOUT_SECONDS = 60

# A request's verdicts share `request`, so they are adjacent on disk and one query returns them all.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS verdicts (
    request BLOB NOT NULL, slot BLOB NOT NULL, record TEXT NOT NULL, PRIMARY KEY (request, slot)
) WITHOUT ROWID;
PRAGMA user_version = {CACHE_VERSION};
COMMIT;
"""


type UsageRecord = tuple[int, int, int, float | None, float]
"""The first five fields of `Usage`."""


def build_usage_record(usage: Usage) -> UsageRecord:
    return usage.requests, usage.input_tokens, usage.output_tokens, usage.cost, round(usage.seconds, 4)


@with_config(extra="forbid")
@dataclass(frozen=True, slots=True)
class VerdictRecord(Verdict):
    usage: UsageRecord | None = None
    """The usage of the whole request, stored with its first verdict only."""

    @classmethod
    def from_verdict(cls, verdict: Verdict, usage: Usage | None) -> Self:
        values = {name: getattr(verdict, name) for name in Verdict.__slots__}
        return cls(**values, usage=build_usage_record(usage) if usage else None)


@dataclass(frozen=True, slots=True)
class CompletionRecord:
    data: dict[str, Any]
    usage: UsageRecord


def get_cache_path() -> Path:
    if directory := os.environ.get("STEADYSCORE_CACHE_DIR"):
        return Path(directory).expanduser() / "verdicts.sqlite"
    import platformdirs

    return platformdirs.user_cache_path("steadyscore") / "verdicts.sqlite"


def compute_hash(*parts: object) -> bytes:
    return blake2b(json.dumps(parts).encode(), digest_size=16).digest()


class VerdictCache:
    """Records by request and slot. The database is opened on first use."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or get_cache_path()
        self._connection: sqlite3.Connection | None = None

    def get[Record, T](self, request: bytes, model: type[Record], convert: Callable[[Record], T]) -> dict[bytes, T]:
        """Return the converted records by slot.

        One that is not a valid `model`, or for which `convert` raises ValueError, is deleted so that `put` replaces it.
        """
        records = {}
        with self._begin_transaction() as database:
            query = "SELECT slot, CAST(record AS BLOB) FROM verdicts WHERE request = ?"
            for slot, text in database.execute(query, (request,)).fetchall():
                try:
                    records[slot] = convert(parse_json(model, text))
                except ValueError, RecursionError:
                    database.execute("DELETE FROM verdicts WHERE request = ? AND slot = ?", (request, slot))
        return records

    def put(self, request: bytes, records: Mapping[bytes, object]) -> None:
        rows = [(request, slot, dump_json(record)) for slot, record in records.items()]
        with self._begin_transaction() as database:
            database.executemany("INSERT OR IGNORE INTO verdicts VALUES (?, ?, ?)", rows)

    def count_verdicts(self) -> int:
        if not self.path.exists():
            return 0
        with self._begin_transaction() as database:
            return int(database.execute("SELECT count(*) FROM verdicts").fetchone()[0])

    def list_files(self) -> list[Path]:
        candidates = (self.path.with_name(self.path.name + suffix) for suffix in ("", "-wal", "-shm"))
        return [path for path in candidates if path.exists()]

    def clear(self) -> None:
        self.close()
        for path in self.list_files():
            path.unlink(missing_ok=True)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    @contextmanager
    def _begin_transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self._connection = self._connection or self._open_connection()
            with self._connection:
                yield self._connection
        except (sqlite3.Error, OSError) as error:
            raise InputError(
                f"The verdict cache {self.path} cannot be used ({error}). "
                "Run `steadyscore cache clear`, set STEADYSCORE_CACHE_DIR to another directory, "
                f"or add {format_option('cache', False)}."
            ) from error

    def _open_connection(self) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.path.touch(mode=0o600)
        connection = sqlite3.connect(self.path, timeout=_LOCK_TIMEOUT_SECONDS, check_same_thread=False)
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > CACHE_VERSION:
            connection.close()
            raise InputError(f"The verdict cache {self.path} was written by a newer steadyscore: upgrade to use it.")
        if not version:
            _start_write_ahead_log(connection)
            connection.executescript(_SCHEMA)
        connection.execute("PRAGMA synchronous = NORMAL")
        return connection


def _start_write_ahead_log(connection: sqlite3.Connection) -> None:
    """Retry, because SQLite ignores the busy timeout for this statement when processes create the file concurrently."""
    deadline = time.monotonic() + _LOCK_TIMEOUT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
