"""What a judge answered while a metric built its case, such as the roles of a prompt's lines.

A baseline keeps these answers, so an unchanged prompt gives the same rubric with no judge and no verdict cache.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import asdict
from hashlib import shake_256
from typing import Any

from steadyscore.core.errors import InputError, JudgeFailed
from steadyscore.core.verdict import Request, Usage, Verdict, validate_verdict
from steadyscore.drafting.steps import CompletionRequest
from steadyscore.engine.drafter import Drafter
from steadyscore.engine.engine import Engine
from steadyscore.judges.base import Completion
from steadyscore.storage.cache import compute_hash

_DAMAGED_MESSAGE = "The baseline's `drafts` are damaged: restore the file, or delete it and record it again."
_VERDICT_FIELDS = ("label", "evidence", "contenders", "remote", "error", "is_unreadable")
_NONCE_BYTES = 16


class DraftNotRecordedError(Exception):
    """A replay needs an answer that the baseline does not have."""


class DraftStore:
    """Answers by the hash of their request."""

    def __init__(self, recorded: Mapping[str, Any]) -> None:
        self._recorded = recorded
        self.used: dict[str, Any] = {}
        """The answers that this run needed, which are the ones to record."""

    def get(self, key: str) -> Any:
        return self.add(key, self._recorded[key]) if key in self._recorded else self.used.get(key)

    def add(self, key: str, answer: Any) -> Any:
        """Return the first answer for `key`, so that concurrent rows with one prompt agree."""
        return self.used.setdefault(key, answer)


class RecordingDrafter(Drafter):
    """Looks in `store` before it asks the judge of `engine`.

    On a miss it raises DraftNotRecordedError if `is_offline`. Otherwise it asks, and raises JudgeFailed on failure.
    """

    def __init__(self, engine: Engine, store: DraftStore, *, is_offline: bool) -> None:
        super().__init__(engine.client, confirms=engine.drafter.confirms)
        self._limits, self._store, self._is_offline = engine.limits, store, is_offline

    async def fetch_verdicts(self, request: Request) -> dict[str, Verdict]:
        questions, passages = map(asdict, request.criteria), map(asdict, request.passages)
        key = compute_hash(
            request.kind, request.scale.descriptions, request.background, [*questions], [*passages]
        ).hex()
        if (records := self._get_record(key)) is None:
            verdicts = await super().fetch_verdicts(request)
            errors = (verdict.error for verdict in verdicts.values() if verdict.error and not verdict.is_unreadable)
            if self._has_failed(next(errors, None)):
                return verdicts
            records = self._store.add(key, [_dump_verdict(verdicts[question.id]) for question in request.criteria])
        try:
            return {q.id: _load_verdict(record, request) for q, record in zip(request.criteria, records, strict=True)}
        except TypeError, ValueError:
            raise InputError(_DAMAGED_MESSAGE) from None

    async def fetch_completion(self, request: CompletionRequest) -> Completion:
        key, secret = (
            compute_hash(purpose, request.instructions, request.text, request.schema, 0)
            for purpose in ("key", "secret")
        )
        if (record := self._get_record(key.hex())) is None:
            completion = await super().fetch_completion(request)
            if self._has_failed(completion.error):
                return completion
            record = self._store.add(key.hex(), _encrypt(completion.data, secret))
        try:
            return Completion(_decrypt(record, secret), Usage())
        except TypeError, ValueError:
            raise InputError(_DAMAGED_MESSAGE) from None

    def _get_record(self, key: str) -> Any:
        if (record := self._store.get(key)) is None and self._is_offline:
            raise DraftNotRecordedError
        return record

    def _has_failed(self, error: str | None) -> bool:
        """Only a dry run, which withholds every request, goes on after a failure."""
        if error and not self._limits.is_dry_run:
            raise JudgeFailed(error)
        return bool(error)


def _dump_verdict(verdict: Verdict) -> str | dict[str, Any]:
    fields = {name: value for name in _VERDICT_FIELDS if (value := getattr(verdict, name))}
    return str(verdict.label) if len(fields) == 1 else json.loads(json.dumps(fields))


def _load_verdict(record: str | dict[str, Any], request: Request) -> Verdict:
    verdict = validate_verdict(Verdict(record) if isinstance(record, str) else Verdict(**record), request)
    if verdict.error and not verdict.is_unreadable:
        raise ValueError(verdict.error)
    return verdict


def _encrypt(data: object, secret: bytes) -> str:
    """A completion quotes its prompt, and a baseline holds no text. `secret` is derived from that prompt."""
    nonce = compute_hash(secret.hex(), data)  # deterministic, so that an equal answer leaves no diff
    return b64encode(nonce + _apply_keystream(json.dumps(data).encode(), secret + nonce)).decode()


def _decrypt(record: str, secret: bytes) -> Any:
    stored = b64decode(record)
    nonce, ciphertext = stored[:_NONCE_BYTES], stored[_NONCE_BYTES:]
    data = json.loads(_apply_keystream(ciphertext, secret + nonce))
    if compute_hash(secret.hex(), data) != nonce:
        raise ValueError("the completion does not match its nonce")
    return data


def _apply_keystream(data: bytes, key: bytes) -> bytes:
    return bytes(a ^ b for a, b in zip(data, shake_256(key).digest(len(data)), strict=True))
