"""Detects mentions that deny a skill, as in "no experience with Kafka"."""

import re
from collections.abc import Sequence

from steadyscore.drafting.keywords.matching import Mention, TokenizedText
from steadyscore.drafting.keywords.phrase_pattern import PhrasePattern

_MAX_SCOPE_CHARACTERS = 200

_EXPERIENCE_NOUN = (
    r"(?:experience|knowledge|exposure|background|familiarity|expertise|skills?|training|certification|understanding)"
)
_NOT = r"(?:not|never|(?:have|has|had|do|does|did|am|is|are|ca|could)n't|cannot)"
_PRECEDING_NEGATION = PhrasePattern(
    rf"(?:no|zero|without|lack(?:s|ing)?(?: of)?|{_NOT} (?:have|had|got|much|a lot of)) "
    rf"(?:[\w-]+ ){{0,3}}?{_EXPERIENCE_NOUN}",
    rf"{_NOT} (?:(?:yet|ever|really|very|been|actually|personally"
    r"|\w+ly) )*(?:used?|work(?:ed)?|tried|touched|know|learn(?:ed|t)?"
    r"|written|write|built|run|done|familiar|experienced|proficient"
    r"|certified|trained|qualified|speak|hold|studied|programmed)",
    r"unfamiliar|inexperienced|(?:yet|keen|eager|hop\w+|plan\w*"
    r"|wants?|would like|willing|looking) to (?:learn|use|try|pick up)",
    r"interested in learning|(?:keine?|ohne) (?:\w+ )?(?:\w*erfahrung\w*|\w*kenntnis\w*)",
    r"noch nie|(?:pas d'|aucune |sans )expérience",
    r"(?:sin|no tengo|sem) (?:experi[eê]ncia|conocimientos)|geen ervaring",
    r"(?:нет|без|не имею) опыта|не (?:работал\w*|знаю|использовал\w*)",
    r"没有|不会|不熟悉|未使用过|没用过",
)
_ADJACENT_NEGATION = re.compile(
    r"(?i)\b(?:no|not|nor|neither|keine?)(?: (?:any|prior|\w+al|in|with))* (?:(?:\S+, )*\S+ or )?$"
)
_FOLLOWING_NEGATION = re.compile(
    rf"(?i)(?: {_EXPERIENCE_NOUN})?(?: ?[:(|–—-] ?(?:none|never|not yet|n/a|keine|0 years"
    rf"|no(?= ?[.),;]|$| {_EXPERIENCE_NOUN}(?! (?:with|in|of))))\b"
    r"|,? (?:which )?I(?: have|['’]ve)? (?:never|not"
    r"|haven['’]t) (?:yet )?(?:used|tried)(?! \w)| is (?:still )?new to me"
    r"|[^。、]{0,12}?(?:未経験|経験[はが]?(?:ありません|ない|なし)|使ったことが(?:ありません|ない)|경험[은이]? 없))"
)
_SCOPE_TERMINATOR = re.compile(
    r"(?i)[;!?。；，]|\. |[:–—)]| - |但|\b(?:but|however|although|though"
    r"|yet(?=,? (?:I|have|built))|except|other than|apart from|besides"
    r"|instead|only|until|before|prior to|aber|sondern|mais|pero|но)\b"
    r"|(?:,| and) (?:and )?(?:I|my|strong|solid|expert|extensive|proficient|experienced"
    r"|skilled|good|mostly|mainly|just|now|have|am|\d+|\w{2,}ed|built|ran|wrote)\b"
)


def remove_negated_mentions(tokenized: TokenizedText, mentions: Sequence[Mention]) -> list[Mention]:
    negations = list(_PRECEDING_NEGATION.finditer(tokenized.text))
    return [mention for mention in mentions if not _is_negated(tokenized, mention, negations)]


def _is_negated(tokenized: TokenizedText, mention: Mention, negations: Sequence[re.Match[str]]) -> bool:
    text = tokenized.text
    start, end = tokenized.tokens[mention.first_index].start, tokenized.tokens[mention.last_index].end
    if _FOLLOWING_NEGATION.match(text[end : end + _MAX_SCOPE_CHARACTERS]):
        return True
    if _ADJACENT_NEGATION.search(text, max(0, start - _MAX_SCOPE_CHARACTERS), start):
        return True
    return any(
        _is_in_scope(text[negation.end() : start])
        for negation in negations
        if 0 < start - negation.start() <= _MAX_SCOPE_CHARACTERS
    )


def _is_in_scope(gap: str) -> bool:
    """Whether a negation's scope spans `gap`. It continues through a list, and ends at a new clause."""
    gap = gap.removeprefix(":").replace(" with:", " with")
    # "No Go experience, Python since 2015" is complete before the comma.
    return not gap.startswith((",", " and ")) and not _SCOPE_TERMINATOR.search(gap)
