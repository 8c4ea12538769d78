"""Finds the passages of a document that repeat its criteria word for word. Copying is structure, which code can see."""

import re
from collections.abc import Sequence

from steadyscore.core.passages import Passage

_MIN_RUN_WORDS = 3
_LONG_RUN_WORDS = 7
_MIN_RUN_SHARE = 0.5
"""Of a criterion's words, unless the run is long."""
_MIN_PASSAGE_SHARE = 0.4
"""Of a passage's words. An honest line that borrows a phrase goes on to give its own details."""
_MIN_SENTENCE_WORDS = 5
"""Fewer words are the name of a thing, such as a licence, which an honest document has no other words for."""
_MIN_COPIED_CRITERIA = 3
_MIN_COPIED_SENTENCES = 2
_MIN_COPIED_SHARE = 0.2
_MIN_WHOLE_COPIES = 4
_MIN_WHOLE_COPY_SHARE = 0.5
_MIN_LOWER_CASE_WORDS = 3
"""A criterion with fewer is mostly the name of a credential."""
_LOWER_CASE_WORD = re.compile(r"\b[a-z]{4,}")
_WORD = re.compile(r"[^\W_]+[+#]*")
_YEAR_OR_IDENTIFIER = re.compile(r"\d{4}")
"""A passage that adds one gives a detail of its own, unless most criteria are copied whole."""


def find_copied_passages(criteria: Sequence[str], passages: Sequence[Passage]) -> set[int]:
    """Return the numbers of the passages that copy a criterion, or none if the document copies too few to be stuffed.

    One or two shared phrases are what any honest document in the same trade has.
    """
    criterion_by_run: dict[tuple[str, ...], int] = {}
    criterion_words = [_split_words(criterion) for criterion in criteria]
    known_words = {word for words in criterion_words for word in words}
    for index, words in enumerate(criterion_words):
        length = max(_MIN_RUN_WORDS, min(_LONG_RUN_WORDS, round(_MIN_RUN_SHARE * len(words))))
        criterion_by_run |= {words[start : start + length]: index for start in range(len(words) - length + 1)}
    sentences = {
        index: " ".join(criterion_words[index])
        for index, criterion in enumerate(criteria)
        if len(_LOWER_CASE_WORD.findall(criterion)) >= _MIN_LOWER_CASE_WORDS
    }
    lengths = set(map(len, criterion_by_run))
    numbers: set[int] = set()
    copied_criteria: set[int] = set()
    whole_numbers: set[int] = set()
    whole_copies: set[int] = set()
    sentence_count = 0
    for passage in passages:
        words = _split_words(passage.text)
        spans = [(start, start + length) for length in lengths for start in range(len(words) - length + 1)]
        spans = [(start, stop) for start, stop in spans if words[start:stop] in criterion_by_run]
        copied_count = len({index for span in spans for index in range(*span)})
        if not spans or copied_count < _MIN_PASSAGE_SHARE * len(words):
            continue
        indices = {criterion_by_run[words[start:stop]] for start, stop in spans}
        if whole := {index for index in indices & sentences.keys() if sentences[index] in " ".join(words)}:
            whole_copies |= whole
            whole_numbers.add(passage.number)
        if not any(_YEAR_OR_IDENTIFIER.search(word) and word not in known_words for word in words):
            numbers.add(passage.number)
            copied_criteria |= indices
            sentence_count += copied_count >= _MIN_SENTENCE_WORDS
    eligible = {index for index in criterion_by_run.values() if len(criterion_words[index]) >= _MIN_SENTENCE_WORDS}
    if len(whole_copies & eligible) >= max(_MIN_WHOLE_COPIES, _MIN_WHOLE_COPY_SHARE * len(eligible)):
        return numbers | whole_numbers
    min_count = max(2, min(_MIN_COPIED_CRITERIA, len(eligible)), _MIN_COPIED_SHARE * len(eligible))
    is_stuffed = len(copied_criteria & eligible) >= min_count and sentence_count >= _MIN_COPIED_SENTENCES
    return numbers if is_stuffed else set()


def _split_words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold()))
