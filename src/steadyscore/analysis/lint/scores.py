"""Lint rule: a request for a numeric score."""

import re
from collections.abc import Iterator

from steadyscore.analysis.lint.advice import Advice
from steadyscore.analysis.lint.grammar import get_clause_before
from steadyscore.analysis.lint.statements import Statement
from steadyscore.drafting.format.spans import NUMBER

_RANGE = rf"(?:[01](?:\.0)?|zero|one)(?: ?\([^()]*\))? ?%? ?(?:-|–|to|and|through|\.\.) ?(?:{NUMBER}|1\.0)"
_SCALE = (
    rf"(?:(?<![\w.]){_RANGE}(?! (?:words|sentences|paragraphs|bullets|lines|years))|out of {NUMBER}|/ ?(?:5|10|100)\b)"
)
_SCORE_WORD = r"(?:scor(?:e[sd]?|ing)|rat(?:e[sd]?|ings?)|grade|marks?|confidence|probability|likelihood|stars|points)"
_SCORE_REQUEST = re.compile(
    rf"\b{_SCORE_WORD}\b[^.]{{0,100}}?{_SCALE}|{_SCALE}[^.]{{0,30}}\b(?:{_SCORE_WORD}|scale)\b"
    rf"|\bscale (?:of|from) {_RANGE}"
    rf"|\b(?:give|assign|provide|return|output|produce|award|(?:respond|reply|end) with)\b(?: \w+){{0,3}}"
    r" (?:an?|your)(?: [\w-]+){0,2} (?:score|rating)\b"
    r"|\b(?:percentage|percent|%) (?:match|fit)|\b(?:match|fit) percentage"
    rf"|\bhow \w+\b[^.]{{0,100}}(?:as a percentage|from {_RANGE})|\b(?:a|single) number (?:from|between) {_RANGE}"
    r"|\b(?:answer|respond|reply) with an? (?:single )?percentage"
    r"|\bnumeric(?:al)? (?:score|rating|grade)",
    re.IGNORECASE,
)
_SCORE_FIELD = re.compile(
    rf"\b(?:\w+_)?(?:score|rating|confidence)\W{{0,3}}:\W{{0,4}}(?:{_RANGE}|number|int|float|[XN]\b)"
    rf'|"\w+": ?["<]?{_RANGE}',
    re.IGNORECASE,
)
# Excludes a score that is extracted from the input, and one that is prohibited.
_NOT_A_REQUEST = re.compile(
    r"\b(?:not|never|no|avoid|without|instead of|extract|copy|quote|states|mentions?|reports?|shows?|lists?|has|have"
    r"|holds?|whose|if|who|with (?:an?|the))\b(?<!respond with a)|n't",
    re.IGNORECASE,
)


def find_numeric_score_requests(statement: Statement) -> Iterator[Advice]:
    match = (None if statement.is_template else _SCORE_REQUEST.search(statement.masked)) or _SCORE_FIELD.search(
        statement.text
    )
    if match and not _NOT_A_REQUEST.search(get_clause_before(match.string, match.start())):
        yield Advice(
            statement.line,
            "numeric-score",
            statement.text,
            "A model that is asked for a number gives another one on the next run.",
            "List what earns the score, one fact a criterion. The judge picks a label for each, and code adds them up.",
        )
