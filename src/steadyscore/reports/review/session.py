"""The state of a review. An edit rescores one row, and updates the counts and the ranking incrementally."""

import random
from bisect import bisect_left, insort
from collections import Counter
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from secrets import token_hex

from steadyscore.core.answers import compute_answer_hash
from steadyscore.core.document import Answer
from steadyscore.core.errors import InputError
from steadyscore.core.result import Case, Finding, Result
from steadyscore.reports.review.results import apply_answers, compute_priority, hide_verdicts
from steadyscore.storage.answer_store import AnswerStore
from steadyscore.storage.runs import SavedRun


class EditConflictError(InputError):
    """The answer in the file is not the one that the page showed."""


@dataclass(frozen=True, slots=True)
class Control:
    """One criterion of one row."""

    id: str
    """With the prefix of its included metric."""
    case: Case
    saved_finding: Finding
    stored_answer: Answer | None
    is_blind: bool

    @property
    def hash(self) -> str:
        return compute_answer_hash(self.case.document, self.saved_finding.criterion)

    @property
    def answer(self) -> Answer | None:
        """The stored answer, unless it is stale. A blind review hides a correction, which implies the verdict."""
        answer = self.stored_answer
        return answer if answer and answer.hash in ("", self.hash) and (answer.blind or not self.is_blind) else None

    @property
    def revision(self) -> str:
        return sha256(ascii((self.hash, self.answer)).encode()).hexdigest()[:16]

    def build_answer(self, label: str | bool, note: str) -> Answer:
        if isinstance(label, str) and label not in self.case.rubric.get_labels(self.saved_finding.criterion):
            raise InputError(f"{label!r} is not a label of the criterion {self.id!r}.")
        keeps_blind_label = bool(self.answer and self.answer.blind and self.answer.label == label)
        return Answer(label, note.strip(), self.hash, self.is_blind or keeps_blind_label)


@dataclass(frozen=True, slots=True)
class Edit:
    index: int
    criterion_id: str
    before: Answer | None
    after: Answer | None


class ReviewSession:
    """A row's `index` is its position in `results`. With `sample_size`, the session is blind and holds no verdict."""

    def __init__(self, run: SavedRun, answers_path: Path, sample_size: int | None, seed: int) -> None:
        saved = list(run)
        document_ids = [result.id for result in saved]
        if repeated_ids := [name for name, count in Counter(document_ids).items() if count > 1]:
            raise InputError(f"The id {repeated_ids[0]!r} is repeated in {run.path}: give each row its own id.")
        self.run, self.is_blind, self.seed = run, sample_size is not None, seed
        self.store = AnswerStore(answers_path, document_ids, run.rubric)
        self._saved = saved if sample_size is None else _draw_sample(saved, sample_size, seed)
        if not any(any(result.iter_findings()) for result in self._saved):
            raise InputError(f"{run.path} has no verdict to review: review a run in which criteria were judged.")
        self._indices = {result.id: index for index, result in enumerate(self._saved)}
        self._edits: dict[str, Edit] = {}
        self._outdated_ids: set[str] = set()
        self.results = list(self._saved)
        self.outcome_counts = Counter(result.outcome for result in self.results)
        self.completed_indices: set[int] = set()
        """In a blind review, the rows in which every criterion has a blind answer."""
        self.ranking = sorted(range(len(self.results)), key=self._get_rank_key)
        self.synchronize()
        self.queue = list(range(len(self.results)))
        """The review order. It is fixed, so that a row does not move while it is being answered."""
        if not self.is_blind:
            self.queue.sort(key=lambda index: compute_priority(self.results[index]))
        self.queue_positions = {index: position for position, index in enumerate(self.queue)}

    def get_rank_position(self, index: int) -> int:
        return bisect_left(self.ranking, self._get_rank_key(index), key=self._get_rank_key)

    def get_controls(self, index: int) -> dict[str, Control]:
        saved = self._saved[index]
        answers = self.store.answers.get(saved.id, {})
        controls = (
            Control(prefix + finding.id, part.case, finding, answers.get(prefix + finding.id), self.is_blind)
            for prefix, part in saved.iter_parts()
            if part.case
            for finding in part.criteria
        )
        return {control.id: control for control in controls}

    def synchronize(self) -> None:
        """Apply the changes that an editor or another process has made to the answers file."""
        with self.store.lock():
            self._outdated_ids |= self.store.reload()
        for document_id in self._outdated_ids & self._indices.keys():
            self._update_row(self._indices[document_id])
        self._outdated_ids.clear()

    def set_answer(self, index: int, criterion_id: str, label: str | bool | None, note: str, revision: str) -> str:
        """Write an answer, or remove it if `label` is None. Return the id of the edit, for `undo_edit`."""
        with self.store.lock():
            self.synchronize()
            if (control := self.get_controls(index).get(criterion_id)) is None:
                raise InputError(f"{self.results[index].id} has no criterion {criterion_id!r}.")
            if revision != control.revision:
                raise EditConflictError("Not saved: this answer was changed elsewhere. The page now shows that change.")
            if label is None and control.answer is None:
                raise InputError(f"{criterion_id} has no answer to clear.")
            answer = None if label is None else control.build_answer(label, note)
            self._write_answer(index, criterion_id, answer)
        edit_id = token_hex(8)
        self._edits[edit_id] = Edit(index, criterion_id, control.stored_answer, answer)
        return edit_id

    def undo_edit(self, edit_id: str) -> Edit:
        if (edit := self._edits.get(edit_id)) is None:
            raise EditConflictError("Not undone: this edit was already undone in another tab.")
        with self.store.lock():
            self.synchronize()
            if self.get_controls(edit.index)[edit.criterion_id].stored_answer != edit.after:
                raise EditConflictError(f"Not undone: the answer for {edit.criterion_id} was changed elsewhere.")
            self._write_answer(edit.index, edit.criterion_id, edit.before)
        return self._edits.pop(edit_id)

    def _write_answer(self, index: int, criterion_id: str, answer: Answer | None) -> None:
        self.store.write_answer(self._saved[index].id, criterion_id, answer)
        self._update_row(index)

    def _update_row(self, index: int) -> None:
        if self.is_blind:
            self.completed_indices.discard(index)
            if all(control.answer for control in self.get_controls(index).values()):
                self.completed_indices.add(index)
            return
        saved = self._saved[index]
        result = apply_answers(saved, self.store.answers.get(saved.id, {}))
        del self.ranking[self.get_rank_position(index)]
        self.outcome_counts[self.results[index].outcome] -= 1
        self.results[index] = result
        self.outcome_counts[result.outcome] += 1
        insort(self.ranking, index, key=self._get_rank_key)

    def _get_rank_key(self, index: int) -> tuple[float, ...]:
        return *self.results[index].rank, index


def _draw_sample(results: list[Result], sample_size: int, seed: int) -> list[Result]:
    """The sample is a prefix of one permutation, so a larger `sample_size` extends a smaller one."""
    population = [hidden for hidden in map(hide_verdicts, results) if any(hidden.iter_findings())]
    random.Random(seed).shuffle(population)
    return population[:sample_size]
