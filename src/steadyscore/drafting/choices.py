"""Reads the options of a multiple-choice question, and which of them a short answer selects."""

import re
from collections.abc import Mapping
from string import ascii_uppercase

from steadyscore.drafting.short_answers import normalize_answer

_MARKER = r"\(?([A-Za-z])[.):][ \t]+"
_MARKER_PATTERNS = (re.compile(rf"^[ \t]*{_MARKER}", re.MULTILINE), re.compile(rf"(?<!\S){_MARKER}"))
_CHOICE = re.compile(r"(?:\(([A-Za-z])\)|\[([A-Za-z])\]|([A-Za-z])(?:[.):]|$))(?: (.+))?")


def parse_options(prompt: str) -> dict[str, str]:
    """Return each option's text by its upper-case letter. Empty unless `prompt` has exactly one lettered list."""
    for pattern in _MARKER_PATTERNS:
        _, *parts = pattern.split(prompt)
        letters, texts = "".join(parts[::2]).upper(), parts[1::2]
        if len(letters) > 1 and ascii_uppercase.startswith(letters):
            first_lines = (text.partition("\n")[0].strip().rstrip(",;") for text in texts)
            return dict(zip(letters, first_lines, strict=True))
    return {}


def split_choice(answer: str) -> tuple[str, str]:
    """Return the letter and the text of a normalized `answer` such as "(B) Paris". Either may be empty."""
    if match := _CHOICE.fullmatch(answer):
        return match[1] or match[2] or match[3], normalize_answer(match[4] or "")
    return "", answer


def find_selected_option(answer: str, options: Mapping[str, str]) -> str | None:
    """Return the letter that a normalized `answer` selects, or None unless it selects exactly one of `options`."""
    texts = {letter: normalize_answer(text) for letter, text in options.items()}
    selected = {letter for letter, text in texts.items() if text == answer}
    letter, text = split_choice(answer)
    if letter.upper() in texts and text in ("", texts[letter.upper()]):
        selected.add(letter.upper())
    return selected.pop() if len(selected) == 1 else None
