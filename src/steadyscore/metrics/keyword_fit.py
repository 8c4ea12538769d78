"""Keyword coverage locks the grade, and the judge rates how substantial the evidence for each covered keyword is."""

from collections.abc import Sequence
from typing import Any

from steadyscore.core.document import Document
from steadyscore.core.locked import Locked, Reading, Signal
from steadyscore.core.passages import Passage, split_passages
from steadyscore.core.result import BY_CODE, Case, Finding
from steadyscore.core.rubric import Criterion, Rubric, derive_id
from steadyscore.drafting.keywords.coverage import Coverage
from steadyscore.drafting.keywords.keywords import KeywordList, format_keywords
from steadyscore.metrics.base import Metric
from steadyscore.readers.history import Work, format_work

_SIGNAL_NAME = "keyword coverage"
_LOCKED = Locked(signals=(Signal(name=_SIGNAL_NAME),), grades={"S": 90, "A": 75, "B": 55, "C": 35, "D": 0})
CAVEAT = "This measures keyword coverage, not how qualified someone is."

MAX_JUDGED_PASSAGES = 200
_MAX_PASSAGES_PER_KEYWORD = 5
_NOTHING_COVERED = Criterion(id="any-keyword", text="Shows at least one of the keywords.")


class KeywordFit(Metric):
    """The evidence is each document's text. Given `work`, the one document to score is `work_document(work)`."""

    name = "keywords"

    def __init__(self, keywords: KeywordList, work: Work | None = None) -> None:
        self.keywords, self._work = keywords, work
        self._coverage = Coverage(keywords.keywords, is_code_history=work is not None)

    def get_definition(self) -> dict[str, Any]:
        return self.keywords.as_data()

    def build_case(self, document: Document, draft: None) -> Case:
        passages = _split_lines(document.text) if self._work else split_passages(document.text)
        numbers_by_keyword = self._coverage.find_passage_numbers(passages)
        covered = {name: numbers for name, numbers in numbers_by_keyword.items() if numbers}
        missing = [name for name in numbers_by_keyword if name not in covered]
        summary = f"Covers {len(covered)} of {len(numbers_by_keyword)} keywords."
        notes = [f"{summary} Gaps: {format_keywords(missing)}." if missing else summary, CAVEAT]
        if covered:
            notes.append("Each label says how much work stands behind a covered keyword; a bare mention earns least.")
        if len(passages) > MAX_JUDGED_PASSAGES:
            selected = _select_longest_passages(passages, covered)
            notes.append(
                f"All {len(passages):,} passages were searched, "
                f"and the judge read {len(selected):,} that have keywords."
            )
            passages, numbers_by_keyword = _renumber_passages(selected, numbers_by_keyword)
        # Rounded down, so that rounding never crosses a grade threshold.
        percent = 1000 * len(covered) // len(numbers_by_keyword) / 10
        lock = _LOCKED.lock(document, {_SIGNAL_NAME: Reading(_SIGNAL_NAME, percent, tuple(covered))})
        criteria = [_build_criterion(name) for name in covered]
        rubric = Rubric(name=self.keywords.name, criteria=tuple(criteria) or (_NOTHING_COVERED,), locked=_LOCKED)
        given = {} if covered else {_NOTHING_COVERED.id: Finding(_NOTHING_COVERED, rubric.scale.worst, BY_CODE)}
        notes += [*(self._work.notes if self._work else ()), *lock.notes]
        found = {
            criterion.id: (numbers_by_keyword[name][0],) for criterion, name in zip(criteria, covered, strict=True)
        }
        return Case(document, rubric, passages, lock=lock, given=given, notes=tuple(notes), found=found)


def build_work_document(work: Work) -> Document:
    return Document(work.author, format_work(work))


def _build_criterion(keyword: str) -> Criterion:
    name = "-".join(keyword.replace(", ", " ").split())
    return Criterion(id=name if name.isprintable() else derive_id(keyword), text=f"Has done real work with {keyword}.")


def _split_lines(text: str) -> tuple[Passage, ...]:
    """A pull request is one passage, although its title may hold full stops."""
    return tuple(Passage(number, line) for number, line in enumerate(text.splitlines(), 1))


def _select_longest_passages(passages: Sequence[Passage], covered: dict[str, list[int]]) -> tuple[Passage, ...]:
    """Keep a few passages per keyword, which bounds the request size for a long history."""
    selected_numbers = {
        number
        for numbers in covered.values()
        for number in sorted(numbers, key=lambda each: -len(passages[each - 1].text))[:_MAX_PASSAGES_PER_KEYWORD]
    }
    return tuple(passages[number - 1] for number in sorted(selected_numbers))


def _renumber_passages(
    passages: Sequence[Passage], numbers_by_keyword: dict[str, list[int]]
) -> tuple[tuple[Passage, ...], dict[str, list[int]]]:
    """Renumber `passages` from 1, and update `numbers_by_keyword` to match."""
    new_numbers = {passage.number: number for number, passage in enumerate(passages, 1)}
    renumbered = tuple(Passage(new_numbers[passage.number], passage.text) for passage in passages)
    return renumbered, {
        name: [new_numbers[number] for number in numbers if number in new_numbers]
        for name, numbers in numbers_by_keyword.items()
    }
