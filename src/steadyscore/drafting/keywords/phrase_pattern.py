"""A lazily compiled regular expression for a list of phrases."""

import re
from collections.abc import Iterator
from functools import cached_property

_LETTER = "[a-zß-öø-žа-яё]"
# Not between two letters. Unlike \b, it also holds between the words of Chinese and Japanese, which have no spaces.
_WORD_BOUNDARY = f"(?!(?<={_LETTER}){_LETTER})"


class PhrasePattern:
    """Matches any of `phrases` as whole words, in any letter case."""

    def __init__(self, *phrases: str) -> None:
        self._phrases = phrases

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """Compiled on first use, as compiling every pattern would slow the start of every command."""
        pattern = "|".join(self._phrases).replace("'", "['’]")
        # Bounded quantifiers keep the matching time linear in the text length.
        pattern = re.sub(
            r"(\\[wSd])([*+])", lambda match: match[1] + ("{0,30}" if match[2] == "*" else "{1,30}"), pattern
        )
        return re.compile(f"{_WORD_BOUNDARY}(?:{pattern}){_WORD_BOUNDARY}", re.IGNORECASE)

    def search(self, text: str) -> re.Match[str] | None:
        return self._pattern.search(text)

    def match(self, text: str) -> re.Match[str] | None:
        return self._pattern.match(text)

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return self._pattern.finditer(text)
