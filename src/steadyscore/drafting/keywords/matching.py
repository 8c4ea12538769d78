"""Tokenizes text and matches skill names, so that C++, .NET and Node.js stay whole and Java is not in JavaScript."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import regex


# Scripts that put no space between words, or none before a particle: each letter is a token.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]"
_TOKEN = (
    rf"(?P<address>https?://\S+|www\.\S+|(?<![\w.+-])[\w.+-]+@\w[\w.-]+)"
    rf"|(?i:(?<!\w)|(?<=\b(?:asp|vb|ado)|[{_UNSPACED}]))\.(?i:net)(?!{_LETTER})"
    rf"|{_LETTER}+(?:(?i:\.js)(?!{_LETTER})|\+\+|(?<=\b\w"
    rf"|[{_UNSPACED}]\w)#|[&+]{_LETTER}(?!{_LETTER})|(?<=\p{{L}})\+(?!\w))?"
    rf"|[{_UNSPACED}]"
)
_FOOTNOTE_MARK = re.compile("[⁰¹²³⁴-⁹]+")
_WORD_SEPARATOR = re.compile(r"[ \-‐–/_*`'’.&・]{0,3}")
_LIST_BEFORE = re.compile(r"(?:^|[,;:/(|•·、]|\b(?:and|or))[ *`]*$")
_LIST_AFTER = re.compile(r"[ *`]*(?:$|[,;/)|•·、(]|\.$|and\b|or\b)")
_VERB_AFTER = re.compile(r" (?:to|the|a|an|at|above|beyond|through|quickly|live|of|out|20\d\d)\b")
# A letter among other letters is a licence class or a grade: "B, C and D". C and R are the letters that are skills.
_CLASS_CODE = r"\b(?:[ABDE]|[A-D][1E]E?)\b(?![/&+#])"
_LIST_SEPARATOR = r"(?:,? (?:and|or|&) |[,/+] ?)"
_CLASS_CODE_BEFORE = re.compile(
    r"(?i:\b(?:series|class(?:es)?|grades?|categor(?:y|ies)|cat|vitamin|level|part|plan|type|permis|hepatitis"
    rf"|licen[cs]es?|klasse|cdl)[:( ]+|\w[-.&(]|°)$|{_CLASS_CODE}{_LIST_SEPARATOR}$"
)
_CLASS_CODE_AFTER = re.compile(rf"\. ?\w|\+E|(?i: (?:licen[cs]e|class|grade))|{_LIST_SEPARATOR}{_CLASS_CODE}")
_SUFFIX = re.compile(
    r"(?<=\w{3})(?:ations?|ments?|ing|ied|ies|ers?|ed|es|[eys])$"
    r"|(?<=\w{3})(?:[аяо]ми?|ов|[ое]й|ах|[иы][ехя]|ии|ию|[аеиоуыюя])$"
)


@cache
def compile_unicode_pattern(pattern: str) -> regex.Pattern[str]:
    """Compile a pattern with Unicode script properties, which `re` does not support."""
    import regex

    return regex.compile(pattern, regex.V1)


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    key: str
    """The form that is compared: case-folded and singular."""
    start: int
    end: int


class TokenizedText:
    """A normalized text and its tokens, excluding URLs and email addresses."""

    def __init__(self, text: str) -> None:
        self.text = unicodedata.normalize("NFKC", _FOOTNOTE_MARK.sub(" ", text))
        self.tokens = [
            Token(match[0], _normalize_token(match[0]), *match.span())
            for match in compile_unicode_pattern(_TOKEN).finditer(self.text)
            if not match["address"]
        ]

    @property
    def has_unspaced_script(self) -> bool:
        """Whether `text` has Chinese, Japanese or another script in which each token is one character."""
        return compile_unicode_pattern(f"[{_UNSPACED}]").search(self.text) is not None

    def get_text(self, first_index: int, last_index: int) -> str:
        return self.text[self.tokens[first_index].start : self.tokens[last_index].end]


@dataclass(frozen=True, slots=True)
class Spelling:
    """One way to write a skill."""

    skill: str
    tokens: tuple[Token, ...]
    is_common_word: bool
    """It is also a common word or a letter (Go, Excel, R), so its case and context must identify it as a name."""

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(token.key for token in self.tokens)

    @property
    def is_ambiguous(self) -> bool:
        """An acronym such as AI is not ambiguous: its letter case identifies it."""
        first_word = self.tokens[0].text
        return self.is_common_word and not (len(first_word) > 1 and first_word.isupper())

    @classmethod
    def parse(cls, skill: str, text: str, is_common_word: bool = False) -> Spelling:
        is_short_word = text.isascii() and text.isalpha() and len(text) <= 2
        return cls(skill, tuple(TokenizedText(text).tokens), is_common_word or is_short_word)


@dataclass(frozen=True, slots=True)
class Mention:
    skill: str
    first_index: int
    last_index: int
    """Token indices, both inclusive."""
    is_ambiguous: bool = False
    """It is spelled like a common word, a first name or a letter."""

    @property
    def indices(self) -> range:
        return range(self.first_index, self.last_index + 1)

    @property
    def is_proper_name(self) -> bool:
        """Whether it is a product or a standard, and not a practice such as bookkeeping."""
        return not self.skill.islower()


class SpellingMatcher:
    """Matches many spellings in one pass."""

    def __init__(self, spellings: Iterable[Spelling]) -> None:
        self._by_first_key: dict[str, list[Spelling]] = {}
        for spelling in sorted(spellings, key=lambda each: -len(each.tokens)):
            if spelling.tokens:
                self._by_first_key.setdefault(spelling.tokens[0].key, []).append(spelling)

    def find_mentions(self, tokenized: TokenizedText) -> Iterator[Mention]:
        """Yield every mention from left to right, the longest first among those that start at one token."""
        for index, token in enumerate(tokenized.tokens):
            for spelling in self._by_first_key.get(token.key, ()):
                candidate = tokenized.tokens[index : index + len(spelling.tokens)]
                if _matches_spelling(tokenized.text, candidate, spelling):
                    yield Mention(spelling.skill, index, index + len(candidate) - 1, spelling.is_ambiguous)


def stem_word(word: str) -> str:
    """Strip the suffix of `word`, so that "tuned queries" has the same stems as "query tuning"."""
    return _SUFFIX.sub("", word.casefold())


def _normalize_token(token: str) -> str:
    if re.fullmatch(r"[A-Z]{2,}s", token):
        return token[:-1].casefold()
    key = token.casefold().replace(".js", "js")
    if not key.isascii():
        return stem_word(key) if "а" <= key[-1] <= "я" else key
    if key.endswith("++") or len(key) < 5:
        return key.removesuffix("s") if key == "apis" else key
    key = re.sub(r"(?<=\w{3})([iy])s(?=ations?$|ing$|ed?$)", r"\1z", key)
    return re.sub(r"ies$", "y", key) if key.endswith("ies") else re.sub(r"(?<![sj])s$", "", key)


def _matches_spelling(text: str, candidate: Sequence[Token], spelling: Spelling) -> bool:
    if tuple(token.key for token in candidate) != spelling.keys:
        return False
    if not all(_WORD_SEPARATOR.fullmatch(text, left.end, right.start) for left, right in pairwise(candidate)):
        return False
    return not spelling.is_common_word or _is_used_as_name(text, candidate[0], candidate[-1], spelling.tokens[0].text)


def _is_used_as_name(text: str, first: Token, last: Token, canonical: str) -> bool:
    before, after = text[max(0, first.start - 16) : first.start], text[last.end : last.end + 12]
    if re.match(r"-(?!based)\w|['’]\w", after) or (
        len(canonical) == 1 and (_CLASS_CODE_BEFORE.search(before) or _CLASS_CODE_AFTER.match(after))
    ):
        return False
    if first.text not in (canonical, canonical.upper(), canonical + "s"):
        return bool(_LIST_BEFORE.search(before) and _LIST_AFTER.match(after)) and not re.match(r"/[a-z]{4}", after)
    starts_sentence = not before.strip(" *_")
    return canonical.isupper() or not (_VERB_AFTER.match(after) and (starts_sentence or after[1].isdigit()))
