"""Lint rule: a criterion with two conditions."""

import re
from collections.abc import Iterator

from steadyscore.analysis.lint.advice import Advice
from steadyscore.analysis.lint.statements import Statement
from steadyscore.core.checks.messages import format_list

_AUXILIARY = r"(?:is|are|was|were|has|have|had|does|do|did|can|must|should|will|doesn't|isn't|never|also)\b"
_DETERMINER = r"(?:an?|the|no|any|all|each|every|its|their|at least|one|two|three|\d+)\b"
_VERB = (
    r"(?:offers|gives|uses|cites|names|states|includes|mentions|explains|provides|contains|follows|avoids|answers"
    r"|addresses|speaks|knows|holds|shows|ends|starts|stays|asks|lists|writes|works|leads|apologi[sz]es|thanks)\b"
)
_AND = r",? (?:and|but|while also|as well as)"
_PROPER_NAME = r"(?-i:[A-Z][\w+#.]*)"
_CONJUNCTION_PATTERNS = (
    rf"{_AND} (?=(?:it |they )?(?:{_AUXILIARY}|{_VERB})"
    rf"|(?:\w+ly )?\w+(?:s|ed) (?:{_DETERMINER}|that\b|how\b)|whether\b)",
    rf"{_AND} (?={_DETERMINER})",
    r"; |, plus | as well as ",
    rf"\b(?:is|are|be)(?: (?:it|the \w+))?(?: both)?(?: \w+ly)? [\w-]+(?:, [\w-]+)*(?P<conjunction>{_AND} )"
    r"(?=(?:\w+ly )?[\w-]+\W*$|free of|easy to)",
    rf"\b(?:in|with|of|knows?|used?|uses|speaks?|both) {_PROPER_NAME}(?:, {_PROPER_NAME})*"
    rf"(?P<conjunction>{_AND} )(?={_PROPER_NAME})",
    r"\bboth\b[^.]{1,60}?(?P<conjunction> and )",
)
_SINGLE_CONDITION_PREFIX = re.compile(
    r"\b(?:between|compar\w+|contrast\w*|distinguish\w*|link\w*|connect\w*|combin\w+|such as|like|e\.g\.|including)\b"
    r"(?:(?! and ).)*$|\([^)]*$",
    re.IGNORECASE,
)


def find_compound_criteria(statement: Statement) -> Iterator[Advice]:
    text = statement.masked
    conjunctions = [match for pattern in _CONJUNCTION_PATTERNS for match in re.finditer(pattern, text, re.IGNORECASE)]
    for start, end in sorted(match.span(match.lastgroup or 0) for match in conjunctions):
        if not _SINGLE_CONDITION_PREFIX.search(text[:start]):
            halves = [statement.unmask(half).strip(" ,.?") for half in (text[:start], text[end:])]
            yield Advice(
                statement.line,
                "two-things",
                statement.text,
                "This asks two things at once, so no label fits a text that does only one.",
                f"Make a criterion of each: {format_list(halves)}.",
            )
            return
