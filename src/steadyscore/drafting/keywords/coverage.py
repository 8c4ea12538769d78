"""Finds the passages of a document that cover each keyword."""

import re
from collections.abc import Iterator, Sequence

from steadyscore.core.passages import Passage
from steadyscore.drafting.function_words import FUNCTION_WORDS
from steadyscore.drafting.keywords.disambiguation import is_homonym, iter_in_skills_section
from steadyscore.drafting.keywords.keywords import Keyword
from steadyscore.drafting.keywords.lexicon import find_known_skills, get_known_spellings
from steadyscore.drafting.keywords.matching import Mention, SpellingMatcher, TokenizedText, stem_word
from steadyscore.drafting.keywords.negation import remove_negated_mentions

_PHRASE_WINDOW_TOKENS = 6
_MAX_FRAGMENT_CHARACTERS = 2


class Coverage:
    def __init__(self, keywords: Sequence[Keyword], *, is_code_history: bool = False) -> None:
        self._is_code_history = is_code_history
        self._names = [keyword.name for keyword in keywords]
        self._matcher = SpellingMatcher(spelling for keyword in keywords for spelling in keyword.spellings)
        # A phrase in plain words is also covered by its words in another form and order.
        self._phrases = [
            (keyword.name, stems)
            for keyword in keywords
            for alternative in keyword.alternatives
            if len(stems := _get_phrase_stems(alternative)) > 1 and not get_known_spellings(alternative)
        ]

    def find_passage_numbers(self, passages: Sequence[Passage]) -> dict[str, list[int]]:
        """Return the numbers of the passages that mention each keyword, in keyword order; empty if none does."""
        numbers_by_keyword: dict[str, list[int]] = {name: [] for name in self._names}
        for passage, in_section in zip(passages, iter_in_skills_section(passages), strict=True):
            tokenized = TokenizedText(passage.text)
            mentions = [
                mention
                for mention in (*self._matcher.find_mentions(tokenized), *self._find_reordered_phrases(tokenized))
                if self._is_code_history
                or not is_homonym(tokenized, mention, in_skills_section=in_section, is_title=passage.number == 1)
            ]
            for name in _find_claimed_skills(tokenized, mentions):
                numbers_by_keyword[name].append(passage.number)
        return numbers_by_keyword

    def _find_reordered_phrases(self, tokenized: TokenizedText) -> Iterator[Mention]:
        if not self._phrases:
            return
        stems = [stem_word(token.text) for token in tokenized.tokens]
        present = set(stems)
        for name, expected in self._phrases:
            if not expected <= present:
                continue
            for index in range(len(stems)):
                if stems[index] in expected and expected <= set(stems[index : index + _PHRASE_WINDOW_TOKENS]):
                    yield Mention(name, index, index)


def _get_phrase_stems(phrase: str) -> frozenset[str]:
    """Return the stems of the content words of `phrase`, or an empty set unless it is lower-case words."""
    if not re.fullmatch(r"[^\W\d_]+(?:[ -][^\W\d_]+)+", phrase) or not phrase[1:].islower():
        return frozenset()
    return frozenset(stem_word(token.text) for token in TokenizedText(phrase).tokens if token.key not in FUNCTION_WORDS)


def _find_claimed_skills(tokenized: TokenizedText, mentions: Sequence[Mention]) -> set[str]:
    """Return the skills of `mentions`, except negated ones and fragments of a longer name, like the TS of TS/SCI."""
    if not mentions:
        return set()
    multi_token_indices = {
        index for known in find_known_skills(tokenized) if len(known.indices) > 1 for index in known.indices
    }
    return {
        mention.skill
        for mention in remove_negated_mentions(tokenized, mentions)
        if mention.first_index not in multi_token_indices
        or len(tokenized.get_text(mention.first_index, mention.last_index)) > _MAX_FRAGMENT_CHARACTERS
    }
