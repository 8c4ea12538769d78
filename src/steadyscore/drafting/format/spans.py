"""The spans of a sentence that a judge is asked about: clauses, tokens and amounts."""

import re
from itertools import pairwise
from typing import NamedTuple

QUOTATION = (
    r"""(?<!\w)(?:["“”„][^"“”]{1,300}["“”]|['‘](?=\S)(?:[^'‘’]|(?<=\w)['’](?=\w)){1,300}+['’](?!\w)"""
    r"|(?<!`)`[^`]{1,300}`(?!`))"
)
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_ATOM = re.compile(rf"\[?{_BRACES}\]?|{QUOTATION}|<<[^<>]{{1,80}}>>|<[^<>\s][^<>]{{0,80}}>|\[[^\[\]]{{1,80}}\]")
_TOKEN = re.compile(r"\w\.(?:\w\.)*\w\b\.?|[^\s,;:()]*[^\s,;:().!?]")
# These only propose boundaries. The judge reads each clause within its whole sentence.
_BOUNDARY = re.compile(
    r"(?:[,;:)]|(?<!\b\w)[.!?]| [-–/|]) +|—| (?=\(|(?:and|or|nor|but|then|with|without|using|in|as|that|separated)\b)",
    re.IGNORECASE,
)

_UNITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_UNITS += ["thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_VALUES = {word: value for value, word in enumerate(_UNITS)} | {word: 20 + 10 * i for i, word in enumerate(_TENS)}
_VALUES |= {"single": 1, "once": 1, "couple": 2, "twice": 2, "thrice": 3}
_FACTORS = {"dozen": 12, "hundred": 100, "thousand": 1000, "k": 1000}
_SPELLED = rf"(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_UNITS[1:10])}))?|{'|'.join(_UNITS)}"
NUMBER = (
    rf"(?<![\w.,/$])(?<!half )(?<!half a )(?:\d{{1,3}}(?:,\d{{3}}){{1,2}}|\d{{1,7}}k?"
    rf"|(?:a |(?:{_SPELLED}) )?(?:dozen|hundred|thousand)(?: (?:and )?(?:{_SPELLED}))?"
    rf"|(?:one )?single|{_SPELLED}|couple|once|twice|thrice)(?![\w%]|[.,/]\d)"
)
_AMOUNT = re.compile(rf"({NUMBER})(?: \(\d+\))?(?:-? ?(?:-|–|to|or|and)[- ]?({NUMBER}))?", re.IGNORECASE)


class Span(NamedTuple):
    start: int
    end: int

    def get_text(self, sentence: str) -> str:
        return sentence[self.start : self.end]

    def contains(self, other: Span) -> bool:
        return self.start <= other.start < self.end

    def mark(self, sentence: str) -> str:
        return f"{sentence[: self.start]}«{self.get_text(sentence)}»{sentence[self.end :]}"


class Amount(NamedTuple):
    """A number, or a range such as "3 to 5"."""

    span: Span
    low: int
    high: int | None


def mask_atoms(text: str) -> str:
    """Return `text` at the same length, with each quotation, JSON object, tag and slot filled with one letter."""
    return _ATOM.sub(lambda atom: "X" * len(atom[0]), text)


def find_amounts(sentence: str) -> list[Amount]:
    return [
        Amount(Span(*match.span()), _parse_number(match[1]), _parse_number(match[2]) if match[2] else None)
        for match in _AMOUNT.finditer(mask_atoms(sentence))
    ]


def _parse_number(number: str) -> int:
    total = 0
    for word in re.findall(r"[a-z]+|[\d,]+", number.lower().replace("one single", "one")):
        if word in _FACTORS:
            total = (total or 1) * _FACTORS[word]
        else:
            total += int(word.replace(",", "")) if word[0].isdigit() else _VALUES.get(word, 0)
    return total


def split_tokens(sentence: str) -> list[Span]:
    """Return the words of `sentence`. A quotation is one token."""
    return [Span(*match.span()) for match in _TOKEN.finditer(mask_atoms(sentence))]


def split_clauses(sentence: str) -> list[Span]:
    """Return spans that cover `sentence`, each with at most one amount."""
    masked, amounts = mask_atoms(sentence), [amount.span for amount in find_amounts(sentence)]
    cuts = {match.end() for match in _BOUNDARY.finditer(masked)}
    cuts = {cut for cut in cuts if not any(span.start < cut < span.end for span in amounts)}
    for previous, following in pairwise(amounts):
        if not any(previous.end <= cut <= following.start for cut in cuts):
            unit = re.compile(r"\W*\w+ ").match(masked, previous.end, following.start)
            cuts.add(unit.end() if unit else following.start)
    edges = sorted({0, *cuts, len(sentence)})
    return [Span(start, start + len(sentence[start:end].rstrip())) for start, end in pairwise(edges)]
