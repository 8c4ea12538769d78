"""Filters a judge's explanations in a locked rubric: they must be supported by the evidence, and rank nobody."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from steadyscore.core.passages import Passage, split_sentences
from steadyscore.core.result import Finding

_UNUSABLE_REPLY = "the judge's reply could not be used"

_ROLE = (
    r"(?:developer|dev|engineer|programmer|coder|candidate|applicant|contributor|maintainer|author|writer|professional"
    r"|practitioner|student|graduate|colleague|peer|worker|employee|performer|hire|scientist|analyst|designer|manager"
    r"|architect|teacher|nurse|expert|specialist|senior|junior|person|profile|portfolio|cv|r[eé]sum[eé]|submission)"
)
_PEOPLE = rf"(?:{_ROLE}s|people|others|talent|population|cohort|workforce)"
_WORDS = r"(?:[\w+#'’/.-]+,? ){0,3}"
_NUMBER = r"(?:\d[\d.,]*|(?:one|two|three|four|five|six|seven|eight|nine|ten|fifteen|few|\w+ty)(?:[ -]\w+)?)"
_SHARE = rf"{_NUMBER}[ -]?(?:%|per[ -]?cent|pct)"
_QUANTILE = r"(?:half|third|quarter|fifth|tenth|(?:dec|quart|quint)ile|tier|bracket|echelon|ranks?|few)"
_SUPERLATIVE = r"(?:best|top|finest|strongest|weakest|worst|greatest|brightest|highest|lowest|elite|(?:most|least) \w+)"
_COMPARISON = (
    r"(?:than|out(?:perform|rank|score|shine|class|pace|strip|do)\w*|surpass\w*|exceed\w*|beat\w*|ahead of|behind"
    r"|above|below|beyond|unlike|(?:superior|inferior|relative|compared|comparable) (?:to|with)|on (?:a )?par with"
    r"|(?:stands? out|stood out|apart) (?:from|among(?:st)?))"
)
_QUANTIFIER = r"(?:most|many|all|every|any|other|similar|typical|average|median|majority|his|her|their"
_QUANTIFIER += rf"|{_SHARE}|\d+ (?:out of|in))"
_ACHIEVE = r"(?:can|could|have|ever|never|reach|match|do|would|achieve|manage|lack)\w*"
_MEASURE = r"(?:latenc|response time|load time|duration|delay|\d ?ms\b)"

_RANKING = re.compile(
    "|".join(
        rf"\b{pattern}(?!\w)"
        for pattern in (
            rf"(?:top|bottom|upper|best|worst|highest|lowest)[ -]?(?:{_SHARE}|{_QUANTILE})",
            rf"(?:top|bottom)[ -]\d+ {_WORDS}{_PEOPLE}",
            rf"(?:in|among(?:st)?|at|near) the (?:very )?(?:top|bottom) (?:\d+|of {_WORDS}(?:{_PEOPLE}|field|class))",
            rf"{_COMPARISON} {_WORDS}{_QUANTIFIER} {_WORDS}(?:{_PEOPLE}|{_ROLE})",
            rf"{_COMPARISON} (?:peers|others|the (?:rest|competition|pack|crowd)|most(?=[.,;!]|$)|average)",
            rf"{_COMPARISON} (?:almost |nearly )?(?:any|every)(?:one|body)",
            rf"(?:better|worse|stronger|weaker) than {_SHARE}(?=[.,;!]|$)",
            r"(?:above|below|exceed\w*|than)[ -](?:the )?(?:industry[ -]|market[ -])?(?:average|median|mean|norm)",
            rf"(?:among(?:st)?|one of) the (?:very )?{_SUPERLATIVE}(?: {_WORDS}{_PEOPLE}| in\b.*|(?=[.,;!]|$))",
            rf"the {_SUPERLATIVE} {_WORDS}{_ROLE}s? (?:in|of|on|I|we|ever|around)",
            r"(?:rare(?:ly \w+)?|uncommon|unusual|exceptional|unmatched|high|low|first|\d+)"
            rf" among(?:st)? {_WORDS}{_PEOPLE}",
            rf"(?:(?<!a )few|not many|only {_SHARE} of|most) {_WORDS}{_PEOPLE} (?:{_ACHIEVE}|\w+ (?:this|as|so))",
            rf"p\d\d (?:of|among) {_WORDS}{_PEOPLE}",
            r"rank(?:s|ed|ing)? (?:well |very )?(?:among|above|below|ahead|high\w*|low\w*|first|last|#?\d+\w*)",
            rf"(?:one|1)[ -]in[ -](?:a[ -](?:hundred|thousand|million)|[\d,]+ {_WORDS}{_PEOPLE})",
            rf"(?:world[ -]class|best[ -]in[ -]class|second to none|(?:10x|elite|top(?:-\w+)?|average) {_ROLE}s?)",
        )
    )
    + r"|(?:前|上位|상위) ?\d[\d.]* ?%",
    re.IGNORECASE,
)
_PERCENTILE = re.compile(r"\b(?:per)?[cz]entil|%-?ile\b|百分位", re.IGNORECASE)
# "Cut 95th percentile latency" is about a system, and ranks nobody.
_SYSTEM_PERCENTILE = re.compile(
    rf"percentile (?:of )?(?:\w+ ){{0,2}}{_MEASURE}|{_MEASURE}\w* (?:at|in) the \w+ percentile", re.IGNORECASE
)
_DECORATION = re.compile("[*_`\u00ad\u200b-\u200f\u2060\ufeff]")
_DASH = re.compile("[\u2010-\u2015]")
_QUOTATION = re.compile(r'"[^"]{1,600}"|“[^”]{1,600}”|«[^»]{1,600}»|(?<!\w)[\'‘].{1,600}?[\'’](?!\w)')
_PASSAGE_CITED = re.compile(r"\bpassages? (\d{1,9})", re.IGNORECASE)
_NUMBER_CITED = re.compile(r"#(\d{1,9})")


def filter_explanation(finding: Finding, passages: Sequence[Passage]) -> Finding:
    """Return `finding` with its explanation and error filtered. Quotes are never changed."""
    if not finding.judged:
        return finding
    source = " ".join(passage.text for passage in passages)
    is_supported = finding.evidence and not _has_invalid_citation(finding.explanation, source, len(passages))
    return replace(
        finding,
        explanation=remove_rankings(finding.explanation, source) if is_supported else "",
        error=finding.error and (remove_rankings(finding.error, source) or _UNUSABLE_REPLY),
    )


def remove_rankings(text: str, source: str = "") -> str:
    """Return `text` without the sentences that rank someone in a population, unless they only quote `source`."""
    if not _has_own_ranking(_normalize_text(text), source):
        return text
    sentences = [
        sentence
        for sentence in split_sentences(" ".join(text.split()))
        if not _has_own_ranking(_normalize_text(sentence), source)
    ]
    kept = " ".join(sentences)
    return "" if _has_own_ranking(_normalize_text(kept), source) else kept


def _has_own_ranking(text: str, source: str) -> bool:
    if not _has_ranking(text):
        return False
    quotable = _normalize_text(source).casefold()
    unquoted_text = _QUOTATION.sub(
        lambda quote: "…" if quote[0][1:-1].strip(" .,").casefold() in quotable else quote[0], text
    )
    return _has_ranking(unquoted_text)


def _has_ranking(text: str) -> bool:
    return bool(_RANKING.search(text) or _PERCENTILE.search(_SYSTEM_PERCENTILE.sub("", text)))


def _has_invalid_citation(explanation: str, source: str, passage_count: int) -> bool:
    """Whether `explanation` names a passage, or a number such as #12, that the evidence does not have."""
    if any(not 1 <= int(number) <= passage_count for number in _PASSAGE_CITED.findall(explanation)):
        return True
    numbers = {number for number in _NUMBER_CITED.findall(explanation) if not 1 <= int(number) <= passage_count}
    return bool(numbers) and not numbers.issubset(_NUMBER_CITED.findall(source))


def _normalize_text(text: str) -> str:
    """Remove the emphasis, full-width letters and invisible characters that could hide a phrase from a pattern."""
    return " ".join(_DASH.sub("-", _DECORATION.sub("", unicodedata.normalize("NFKC", text))).split())
