"""The sections of a CV. An n-gram model says which lines are headings, and of what."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from steadyscore.judges.local.models import compute_softmax
from steadyscore.judges.local.ngrams import NgramModel

HEADING_TASK = "cv_heading"
MAX_HEADING_WORDS = 7
NO_HEADING = "none"

_WORK, _EDUCATION = "work", "education"
_STUDY_LABELS = (_EDUCATION, "credentials")
_LABELS = sorted((_WORK, *_STUDY_LABELS, "other", NO_HEADING))
_MAX_HEADING_CHARACTERS = 70
_MIN_STYLED_SECTIONS = 3
_GRAM_LENGTH = 4
_MAX_PLAIN_DOUBT = 0.15
"""Most short lines with no styling are items of a list."""
_MAX_PLAIN_STUDY_DOUBT = 0.05
"""A false heading of this kind would hide the jobs below it."""


class Section(NamedTuple):
    heading_index: int
    may_list_jobs: bool


def find_sections(texts: Sequence[str], model: NgramModel, heading_indices: Sequence[int] = ()) -> list[Section | None]:
    """Return the section of each passage."""
    styled = {*heading_indices, *(index for index, text in enumerate(texts) if text.isupper())}
    labels = {index: label for index, text in enumerate(texts) if (label := _classify(text, index in styled, model))}
    if len(styled & labels.keys()) >= _MIN_STYLED_SECTIONS:  # then a plain "Training" is an item of a list
        labels = {index: label for index, label in labels.items() if index in styled or label in (_WORK, _EDUCATION)}
    sections: list[Section | None] = []
    current = None
    for index in range(len(texts)):
        if index in labels:
            current = Section(index, labels[index] not in _STUDY_LABELS)
        sections.append(current)
    return sections


def encode_heading(text: str) -> tuple[str, str]:
    """Return the model's text and context. The context ignores spaces, which a PDF may add or lose inside a word."""
    words = re.findall(r"[\w&/,():]+", text.strip(": "))
    letters = "".join(filter(str.isalnum, text))
    grams = (letters[start : start + _GRAM_LENGTH] for start in range(len(letters) - _GRAM_LENGTH + 1))
    is_letter_spaced = len(words) > len(letters) / 2
    return letters if is_letter_spaced else " ".join(words), " ".join(grams)


def _classify(text: str, is_styled: bool, model: NgramModel) -> str | None:
    if len(text) >= _MAX_HEADING_CHARACTERS or text.endswith(".") or any(map(str.isdigit, text)):
        return None
    words, grams = encode_heading(text)
    if len(words.split()) > MAX_HEADING_WORDS:
        return None
    probabilities = compute_softmax(dict(zip(_LABELS, model.compute_logits(words, grams), strict=True)))
    doubt = probabilities.pop(NO_HEADING)
    label = max(probabilities, key=probabilities.__getitem__)
    max_plain_doubt = _MAX_PLAIN_STUDY_DOUBT if label in _STUDY_LABELS else _MAX_PLAIN_DOUBT
    return label if doubt <= (0.5 if is_styled else max_plain_doubt) else None
