"""Keywords with alternatives, written as "Python, Java or Go"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from steadyscore.drafting.keywords.lexicon import get_known_spellings
from steadyscore.drafting.keywords.matching import Spelling
from steadyscore.drafting.keywords.phrase_pattern import PhrasePattern

ONE_OF_PHRASE = PhrasePattern(r"(?:one|any)(?: or more)? of|either|eine[rms]? der folgenden")

_OR = r"(?:or|and/or|oder|ou|или)"
_WORD = rf"(?!(?:and|{_OR})\b)[\w+#.-]+"
# What can follow a keyword within a list: its noun or an aside, then items that are not keywords.
_SKIPPED_ITEMS = rf"(?: {_WORD})?(?: \([^()]*\))?(?:, {_WORD}(?: {_WORD})?)*"
_COMMA_GAP = re.compile(rf"{_SKIPPED_ITEMS}(?:, | ?/ ?)")
_OR_GAP = re.compile(rf"{_SKIPPED_ITEMS},? {_OR} (?:(?:an?|another|other|similar|equivalent|in|with) )*")
_AND_GAP = re.compile(rf"{_SKIPPED_ITEMS},? and ")


class KeywordSpan(NamedTuple):
    """A keyword, and its character offsets in a line."""

    name: str
    start: int
    end: int


def group_alternatives(text: str, spans: Sequence[KeywordSpan]) -> Iterator[list[str]]:
    """Yield the names of each keyword: several where a list ends in "or", or follows "one of"."""
    names: list[str] = []
    has_or = follows_one_of = False
    for span, following in zip(spans, [*spans[1:], None], strict=False):
        if not names:
            follows_one_of = ONE_OF_PHRASE.search(text[max(0, span.start - 40) : span.start]) is not None
        names.append(span.name)
        gap = text[span.end : following.start if following else len(text)]
        if following and _OR_GAP.fullmatch(gap):
            has_or = True
            continue
        # The item after "or" ends a choice: "Java or Go, Docker".
        if following and not has_or and (_COMMA_GAP.fullmatch(gap) or (follows_one_of and _AND_GAP.fullmatch(gap))):
            continue
        if has_or or follows_one_of or _OR_GAP.match(gap):
            yield names
        else:
            yield from ([name] for name in names)
        names, has_or = [], False


def join_alternatives(names: Sequence[str]) -> str:
    *others, last = dict.fromkeys(names)
    return f"{', '.join(others)} or {last}" if others else last


def split_alternatives(name: str) -> list[str]:
    return re.split(r",? or |, ", re.sub(r"(?i)^one of:? ", "", name)) if " or " in name else [name]


def compute_identity(name: str) -> frozenset[tuple[str, ...]]:
    """Return a value that is equal for two names of the same keyword, such as Postgres and PostgreSQL."""
    return frozenset(
        (get_known_spellings(each) or [Spelling.parse(each, each)])[0].keys for each in split_alternatives(name)
    )
