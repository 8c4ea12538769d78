"""Distinguishes a skill from a person or an employer of the same name, such as Ruby or Toys R Us."""

import re
from collections.abc import Iterator, Sequence

from steadyscore.core.passages import Passage
from steadyscore.core.wrapping import ends_sentence
from steadyscore.drafting.function_words import FUNCTION_WORDS
from steadyscore.drafting.keywords.lexicon import find_known_skills
from steadyscore.drafting.keywords.matching import Mention, TokenizedText, stem_word
from steadyscore.drafting.keywords.phrase_pattern import PhrasePattern
from steadyscore.drafting.keywords.stop_words import COMMON_VERB_STEMS, GENERIC_NOUNS, QUALIFIER_WORDS

_SKILLS_LABEL = PhrasePattern(
    r"skills?|languages?|technolog\w+|tools|software|stack|frameworks?|kenntnisse|compétences"
)
_NAME_INTRODUCERS = ("at", "for", "by", "is", "am", "m", "named", "called", "bei", "chez")
_JOB_TITLE_WORDS = (
    "senior",
    "junior",
    "lead",
    "engineer",
    "developer",
    "programmer",
    "specialist",
    "analyst",
    "consultant",
)
_MAX_TITLE_WORDS = 4
_GRADE = re.compile(r"\([ABDE]\*?\)|: [ABDE]\*?(?:[,;]|$)")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


def iter_in_skills_section(passages: Sequence[Passage]) -> Iterator[bool]:
    """Yield for each passage whether it is under a heading such as "Skills". A date ends the section too."""
    in_section = False
    for passage in passages:
        is_title = passage.heading or len(passage.text.split()) <= _MAX_TITLE_WORDS
        if is_title and _SKILLS_LABEL.search(passage.text):
            in_section = True
        elif passage.heading or _YEAR.search(passage.text):
            in_section = False
        yield in_section


def is_homonym(tokenized: TokenizedText, mention: Mention, *, in_skills_section: bool, is_title: bool) -> bool:
    """An ambiguous `mention` is a skill only in a list of skills or in a sentence about using it."""
    before, after = _get_neighbor(tokenized, mention.first_index, -1), _get_neighbor(tokenized, mention.last_index, 1)
    if mention.is_proper_name and before == "at":  # "Cashier at Oracle", but "proficient at Excel"
        return _get_neighbor(tokenized, mention.first_index - 1, -1).lower() not in QUALIFIER_WORDS
    if not mention.is_ambiguous or tokenized.has_unspaced_script:
        # The title is the writer's name, which can be spelled like any keyword that is not known here.
        is_name_line = is_title and len(tokenized.tokens) <= _MAX_TITLE_WORDS and tokenized.text.istitle()
        return is_name_line and _is_proper_noun(after) and not find_known_skills(tokenized)
    if len(tokenized.get_text(mention.first_index, mention.last_index)) == 1 and _GRADE.search(tokenized.text):
        return True
    label = _SKILLS_LABEL.search(tokenized.text)
    if in_skills_section or (label and label.start() < tokenized.tokens[mention.first_index].start):
        return False
    others = [
        known
        for known in find_known_skills(tokenized)
        if known.last_index < mention.first_index or known.first_index > mention.last_index
    ]
    if any(_are_listed_together(tokenized, mention, other) for other in others):
        return False
    if _is_proper_noun(after) or (mention.first_index > 1 and _is_proper_noun(before)):
        return True
    before = before or _get_list_introducer(tokenized, mention.first_index)
    follows_verb_or_preposition = (before.islower() or _is_verb(before)) and before.lower() not in _NAME_INTRODUCERS
    is_subject = mention.first_index == 0 and (
        _is_verb(after) or ends_sentence(tokenized.text)
    )  # "Ruby serves customers."
    describes_work = _is_common_term(after) or (after.islower() and after not in FUNCTION_WORDS and not is_subject)
    return not (label or follows_verb_or_preposition or _is_common_term(before) or describes_work)


def _get_neighbor(tokenized: TokenizedText, index: int, step: int) -> str:
    """Return the word before or after the token at `index`, unless punctuation separates them."""
    first, last = sorted((index, index + step))
    if first < 0 or last >= len(tokenized.tokens):
        return ""
    gap = tokenized.text[tokenized.tokens[first].end : tokenized.tokens[last].start]
    return "" if gap.strip(" *_`'’\"-") else tokenized.tokens[index + step].text


def _get_list_introducer(tokenized: TokenizedText, index: int) -> str:
    """Return the word before the list that holds the token at `index`: the "in" of "in Zig, Ruby"."""
    while index > 0 and tokenized.text[tokenized.tokens[index - 1].end : tokenized.tokens[index].start] in (", ", "/"):
        index -= 1
    return _get_neighbor(tokenized, index, -1)


def _are_listed_together(tokenized: TokenizedText, mention: Mention, other: Mention) -> bool:
    """Whether at most a few words separate two skills."""
    return max(other.first_index - mention.last_index, mention.first_index - other.last_index) <= _MAX_TITLE_WORDS


def _is_proper_noun(word: str) -> bool:
    return word.istitle() and not _is_common_term(word) and not _is_verb(word)


def _is_common_term(word: str) -> bool:
    """Whether `word` commonly occurs next to a skill, like "advanced", "developer" or "services"."""
    word = word.lower()
    return word not in FUNCTION_WORDS and (
        word in QUALIFIER_WORDS
        or word in GENERIC_NOUNS
        or word in _JOB_TITLE_WORDS
        or (word.isdigit() and len(word) < 3)
    )


def _is_verb(word: str) -> bool:
    return (
        stem_word(word) in COMMON_VERB_STEMS
        or word.lower() in QUALIFIER_WORDS
        or (len(word) > 5 and word.endswith(("ed", "ing")))
    )
