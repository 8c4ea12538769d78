"""English patterns that detect clauses and instructions."""

import re
from functools import lru_cache

from steadyscore.analysis.lint.statements import Statement

_FORMAT_VERBS = (
    r"use|using|includ(?:e|ing)|contain(?:ing)?|writ(?:e|ing)|say(?:ing)?|exceed(?:ing)?|be|hav(?:e|ing)|add(?:ing)?|"
    r"mention(?:ing)?|put(?:ting)?|go(?:ing)?|make|start(?:ing)?|end(?:ing)?|begin(?:ning)?|wrap(?:ping)?|give|"
    r"output|return|respond|reply|answer|format|appear|occur|run|ask(?:ing)?|insert|enclose|open|close|finish|show"
)
_VERBS = (
    rf"{_FORMAT_VERBS}|keep|limit|restrict|avoid|refrain|ensure|provide|list|create|draft|compose|generate|produce|"
    r"summari[sz]e|rewrite|explain|describe|tell|translate|structure|organi[sz]e|separate|divide|split|break|mark|"
    r"highlight|italici[sz]e|bold|capitali[sz]e|number|label|present|follow|repeat|restate|choose|pick|select|sign|"
    r"conclude|name|suggest|offer|omit|exclude|leave|remove|stay|stick|aim|try|remember|sort|order|rank|place|send|"
    r"classify|extract|convert|turn|expand|shorten|condense|edit|review|compare|outline|prepare|complete|come|cite|"
    r"identify|find|fix|correct|proofread|diagnose|rate|score|grade|evaluate|assess|analy[sz]e|critique|improve|help|"
    r"surround|prefix|spell|express|state|quote|round|refer|address|greet|skip|cap|recommend|brainstorm|categori[sz]e|"
    r"elaborate|discuss|think|share|sound|act|decide|determine|check|pull|judge|assign|steer|do|don't|never|always|only"
)
_MODAL = (
    r"must|should(?:n't)?|shall|needs? to|ha(?:s|ve) to|ought to|cannot"
    r"|can't|may (?:not|only|be (?:longer|more|over))|(?:is|are) to"
)
_ADVERBS = r"(?:(?:please|also|and|but|then|now|first|finally|lastly|just|additionally|kindly|so),? )*"
_IMPERATIVE = re.compile(rf"(?:^\W*|[,:;(] ?| [-–—] ){_ADVERBS}(?:{_VERBS})\b(?! (?:is|was|are)\b)", re.IGNORECASE)
_REQUEST_PHRASE = re.compile(
    rf"\b(?:{_MODAL}|please|(?:can|could|would|will) you|you (?:will|are to|always|never|only)|your (?:task|job)"
    r"|(?:I|we)(?:'d| would)? (?:like|want|need|expect|prefer)|allowed|permitted|forbidden|prohibited|banned|required"
    r"|your (?:\w+ )?(?:response|answer|reply|output)s?|(?:limit|length|count|format) is"
    r"|(?:output|response|answer|repl(?:y|ie))s? (?:is|are) (?:limited|restricted|capped)"
    r"|^(?:we|the (?:assistant|bot|model)) (?:never|always|do(?:es)?(?: not|n't) use))\b",
    re.IGNORECASE,
)
_DECLARATIVE_PHRASE = re.compile(
    r"\b(?:is|are|was|were|has|had|have|did|does|may|might|will|\w{3,}ed(?= (?:an?|the|\d)))\b"
    r"|\?$|^(?:I|we|he|she|they|my|our|(?:the )?(?:user|customer)s?) |\b(?:often|sometimes)\b",
    re.IGNORECASE,
)
_MAX_FRAGMENT_WORDS = 14

_CLAUSE_BREAK = re.compile(
    rf"[;()]|, but\b| but\b| [-–—] |(?:,? and|,? then|,|:) {_ADVERBS}"
    rf"(?=(?:{_VERBS}|{_MODAL}|at least|at most|exactly|in|with|your|it|you|each|every|making)\b(?![,.]| or\b|$))",
    re.IGNORECASE,
)


def get_clause_before(text: str, position: int) -> str:
    return text[max(start for start in _find_clause_starts(text) if start <= position) : position]


@lru_cache(maxsize=1)
def _find_clause_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in _CLAUSE_BREAK.finditer(text))]


def is_instruction(statement: Statement) -> bool:
    """Whether `statement` requests something, unlike a declarative sentence such as "It has three sections"."""
    text = statement.masked
    if _IMPERATIVE.search(text) or _REQUEST_PHRASE.search(text) or _REQUEST_PHRASE.search(statement.lead_in):
        return True
    return len(text.split()) <= _MAX_FRAGMENT_WORDS and not _DECLARATIVE_PHRASE.search(text)
