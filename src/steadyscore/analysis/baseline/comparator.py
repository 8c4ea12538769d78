"""Compares documents with their baseline records, and asks the judge only about those that changed."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from steadyscore.analysis.baseline.answers import apply_bindings, collect_bindings, find_stale_answers, infer_bindings
from steadyscore.analysis.baseline.changes import Change
from steadyscore.analysis.baseline.drafts import DraftNotRecordedError, DraftStore, RecordingDrafter
from steadyscore.analysis.baseline.replay import build_record, compute_content_hash, restore_outcome, restore_result
from steadyscore.core.answers import STALE_ANSWER
from steadyscore.core.document import Document
from steadyscore.core.errors import InputError, JudgeFailed
from steadyscore.core.result import Case, Result
from steadyscore.core.scoring import build_unscored_result
from steadyscore.engine.calibration import compute_calibration_hash
from steadyscore.engine.confirm import ConfirmationTarget
from steadyscore.engine.engine import Engine
from steadyscore.engine.estimate import Estimate, estimate_usage
from steadyscore.engine.repeat import FIRST_REPEAT, Repeat
from steadyscore.metrics.base import Metric
from steadyscore.storage.baseline import Baseline


class StaleBaselineError(InputError):
    """The baseline was made by another judge or rubric. That is never reported as a regression."""


class ModelChangedError(StaleBaselineError):
    """The provider reports another model under the same judge name."""


def create_empty_baseline(engine: Engine, metric: Metric) -> Baseline:
    judges = {client.name: client.judge.identity for client in engine.clients}
    if engine.calibration:
        judges[engine.client.name] += f", calibration {compute_calibration_hash(engine.calibration)}"
    return Baseline(judges, json.loads(json.dumps(metric.get_definition())), as_of=engine.settings.as_of)


def validate_baseline(baseline: Baseline, engine: Engine, metric: Metric) -> None:
    if difference := baseline.describe_mismatch(create_empty_baseline(engine, metric)):
        raise StaleBaselineError(difference)


@dataclass(frozen=True, slots=True)
class _PreparedRow:
    document: Document
    """As it was loaded, with the baseline's hashes on its answers."""
    prepared: Case | Result
    content_hash: str


class BaselineComparator:
    def __init__(
        self,
        engine: Engine,
        metric: Metric,
        baseline: Baseline,
        *,
        is_recording: bool = False,
        previous: Baseline | None = None,
    ) -> None:
        """While `is_recording`, every changed document gets strict confirmation, and not only suspected regressions.

        `previous` is the file that `baseline` was reduced from. Its answer bindings stay valid for another judge.
        """
        self._previous = previous or baseline
        self.engine, self.metric, self.baseline, self._is_recording = engine, metric, baseline, is_recording
        engine.as_of = engine.settings.as_of or baseline.as_of or engine.as_of  # so that replays are reproducible
        self.as_of = baseline.as_of
        self._repeat = Repeat(baseline.run, "model change") if baseline.run else FIRST_REPEAT
        self.drafts, self.models = DraftStore(baseline.drafts), set(baseline.models)
        self._offline_engine = engine.with_drafter(RecordingDrafter(engine, self.drafts, is_offline=True))
        self._online_engine = engine.with_drafter(RecordingDrafter(engine, self.drafts, is_offline=False))

    async def estimate_usage(self, documents: Iterable[Document], on_progress: Callable[[], None]) -> Estimate:
        """Return the usage that comparing `documents` would have."""
        document_count, changed_ids = 0, set()
        for document in documents:
            document_count += 1
            if not await self._replay_record(document):
                changed_ids.add(document.id)
            on_progress()
        changed = (self._bind_answers(document) for document in documents if document.id in changed_ids)
        target: ConfirmationTarget | None = "strict" if self._is_recording else None
        estimate = await estimate_usage(
            self._online_engine, self.metric, changed, repeats=[self._repeat], target=target
        )
        return replace(estimate, documents=document_count, ready=estimate.ready + document_count - len(changed_ids))

    async def compare_document(self, document: Document) -> Change:
        if change := await self._replay_record(document):
            return change
        row = await self._prepare_row(document, self._online_engine)
        change = await self._judge_row(row, "strict" if self._is_recording else None)
        is_suspect = (
            change.kind == "regression" or change.direction < 0 or (change.is_critical and not change.result.passed)
        )
        if is_suspect and not self._is_recording and self.engine.is_stochastic and not change.result.failure:
            return await self._judge_row(row, "strict")
        return change

    async def _replay_record(self, document: Document) -> Change | None:
        """Return the recorded result of an unchanged document, with no request. None means that it must be judged."""
        before = self.baseline.documents.get(document.id)
        if before is None or document.error:
            return None
        try:
            row = await self._prepare_row(document, self._offline_engine)
            result = restore_result(before, row.prepared) if row.content_hash == before.hash else None
        except DraftNotRecordedError:
            result, prepared = None, restore_outcome(before, document.remove_reasoning())
            row = _PreparedRow(document, prepared, compute_content_hash(prepared.document, None))
        if result:
            return self._build_change(row, result, replayed=True)
        if row.content_hash != before.hash or self._is_recording:
            return None
        # Another version of steadyscore built this case. Its outcome stands until the next recording.
        return Change(
            restore_outcome(before, document), replace(before, critical=document.critical), before, replayed=True
        )

    def _bind_answers(self, document: Document) -> Document:
        before = self._previous.documents.get(document.id)
        return apply_bindings(document, before.answers) if before else document

    async def _prepare_row(self, document: Document, engine: Engine) -> _PreparedRow:
        row = await self._prepare_bound_row(self._bind_answers(document), engine)
        before = self._previous.documents.get(document.id)
        if before and before.hash != row.content_hash and (bindings := infer_bindings(document, row.prepared, before)):
            return await self._prepare_bound_row(apply_bindings(document, bindings), engine)
        return row

    async def _prepare_bound_row(self, document: Document, engine: Engine) -> _PreparedRow:
        try:
            prepared = await engine.prepare(self.metric, document)
        except JudgeFailed as error:
            prepared = build_unscored_result(replace(document, error=str(error)), "undecided", str(error))
        case = prepared if isinstance(prepared, Case) else None
        self.as_of = self.as_of or (case.as_of if case else None)
        content_hash = compute_content_hash(prepared.document, case, find_stale_answers(prepared, document))
        return _PreparedRow(document, prepared, content_hash)

    async def _judge_row(self, row: _PreparedRow, target: ConfirmationTarget | None) -> Change:
        result = row.prepared
        if isinstance(result, Case):
            result = await self.engine.evaluate(result, self._repeat, target)
        self._validate_models(result)
        return self._build_change(row, result, replayed=False)

    def _validate_models(self, result: Result) -> None:
        """Each judge may have one model, in the baseline and in this run together."""
        for client in self.engine.clients:
            reported = client.models.intersection(result.models)
            # A name that neither judge has reported yet may be this judge's earlier model.
            known = self.models.difference(*(other.models - client.models for other in self.engine.clients))
            if (new := reported - known) and (others := (known | reported) - {max(new)}):
                raise ModelChangedError(
                    f"the provider now reports the model {max(new)}, not {', '.join(sorted(others))}"
                )
            self.models |= reported

    def _build_change(self, row: _PreparedRow, result: Result, replayed: bool) -> Change:
        before = self.baseline.documents.get(row.document.id)
        record = build_record(result, row.content_hash, self.metric)
        bindings = collect_bindings(row.document, row.prepared)
        record = replace(record, critical=row.document.critical, answers=bindings)
        notes = (note for _, part in result.iter_parts() if part.case for note in part.case.notes)
        return Change(result, record, before, replayed, tuple(note for note in notes if STALE_ANSWER in note))
