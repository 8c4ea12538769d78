"""Finds subjective terms in a sentence."""

import re
from typing import NamedTuple

_TERMS_BY_KIND = {
    "length": r"concise(?:ly|ness)?|brief(?:ly)?|brevity|short(?:er)?|succinct(?:ly)?|terse|to the point|wordy|verbose"
    r"|verbosity|too long|long(?= (?:sentences|paragraphs|answers|responses))"
    r"|long-winded|rambl(?:e|ing)|fluff|filler|padding|tight|crisp",
    "depth": r"detailed|thorough(?:ly)?|comprehensive(?:ly)?|in[- ]depth|in detail|exhaustive|enough detail|deep|depth",
    "stance": r"opinionated|bold|decisive|confident(?:ly)?|assertive|direct|candid|take a stan(?:ce|d)|hedg(?:e|ing)"
    r"|your (?:honest |own |overall |personal )?(?:opinions?|take|views?|thoughts|impressions?)|what (?:do )?you think"
    r"|how you feel|wishy-washy",
    "clarity": r"clear(?:ly)?|clarity|simple|plain (?:english|language)|readable|easy to (?:read|follow|understand)"
    r"|jargon|accessible|understandable|coherent",
    "structure": r"well[- ](?:structured|organi[sz]ed|formatted)|structured|organi[sz]ed|nicely|neat(?:ly)?|skimmable"
    r"|scannable",
    "tone": r"professional(?:ly)?|friendly|polite(?:ly)?|warm(?:ly)?|formal|informal|casual|empathetic|respectful|rude"
    r"|kind|nice|conversational|natural(?:ly)?|robotic|salesy|upbeat|enthusiastic|courteous|slang|chatty|neutral",
    "appeal": r"engaging|compelling|interesting|creative(?:ly|ity)?|catchy|punchy|witty|funny|humorous|fun|persuasive"
    r"|exciting|memorable|boring|original|vivid|inspiring|impactful|elegant|clich[eé]s?|buzzwords|weird|pop",
    "value": r"insightful|thoughtful|actionable|helpful|useful|valuable|meaningful|specific|concrete|generic|vague"
    r"|practical|informative|nuanced|balanced|what (?:really )?matters|what(?:'s| is) (?:interesting|important)"
    r"|(?:anything|whatever) (?:else )?"
    r"(?:you (?:find|think is) |that seems )?(?:relevant|important|notable|noteworthy)",
    "quality": r"good|great|excellent|high[- ]quality|top[- ]notch|world[- ]class|best|better|well[- ]written|polished"
    r"|strong|impressive|perfect|amazing|outstanding|solid",
    "amount": r"(?:as|if|when|where) (?:appropriate|needed|necessary|relevant|you see fit)|appropriate(?:ly)?"
    r"|reasonabl[ey]|sufficient(?:ly)?|adequate(?:ly)?|suitable|sparingly|your (?:best )?judge?ment"
    r"|too (?:much|many)|overuse",
}
_PATTERN_BY_KIND = {
    kind: re.compile(rf"(?<!-)\b(?:{words})\b(?!-)", re.IGNORECASE) for kind, words in _TERMS_BY_KIND.items()
}
_ANY_TERM = "|".join(_TERMS_BY_KIND.values())
_DEGREE = r"(?:(?:very|really|more|less|too|overly|as|highly|fairly|extremely|somewhat|quite|super|a bit|both|not) )*"

# The word must describe the output: "a story about a good dog" gives no guidance.
_OUTPUT_PREFIX = re.compile(
    r"(?:\b(?:be|being|is|are|stay|remain|sounds?|feels?|reads?|seems?|looks?|avoid|no|without|not|use|using|how"
    r"|(?:keep|make|keeping|making) (?:it|them|things|this|everything|(?:your|the|all|each)(?: [\w-]+){1,2}|\w+s)"
    r"|(?:is|are|was) (?:it|th(?:e|is) \w+)"
    r"|(?:write|give|provide|create|draft|produce|offer|craft|add)(?: me| us)?(?: an?| some)?"
    rf"|tone:|style:|(?:aim|strive|go) for|prioriti[sz]e|(?:{_ANY_TERM})(?:,? (?:and|or|but|yet)|,)) |^\W*){_DEGREE}$",
    re.IGNORECASE,
)
_OUTPUT_SUFFIX = re.compile(
    r"(?:(?:,? and|,|,? but|,? yet) [\w-]+)* (?:tone|style|voice|manner|way|language|register|prose|wording|answers?"
    r"|responses?|repl(?:y|ies)|summary|explanations?|analysis|overview|briefing|feedback|insights?|advice"
    r"|sentences|paragraphs|writing|output|description|assessment|fit|candidate|level)\b",
    re.IGNORECASE,
)
_CONTEXT_FREE_TERM = re.compile(
    r"(?!friendly).*ly|(?:as|if|when|where|your|take|in|to|too"
    r"|plain|easy|what[\w']*|how|anything) .*|hedge|ramble|overuse",
    re.IGNORECASE,
)
_AMBIGUOUS_TERM = re.compile(
    r"brief|short(?:er)?|tight|filler|padding|deep|depth|bold|direct|clear|simple|accessible|structured|organi[sz]ed"
    r"|professional|warm|formal|casual|kind|natural|neutral|conversational|creative|fun|original|pop|specific|concrete"
    r"|generic|practical|balanced|best|better|great|perfect|outstanding|hedg(?:e|ing)",
    re.IGNORECASE,
)
_OBJECTIVE_USE = re.compile(
    r"\b(?:clearly (?:labell?ed|marked)|(?:use|using|no|in|or|avoid|without) bold|bold (?:text|type|the|for|each|\w+s)"
    r"|(?:is|are) short for|kind of|direct (?:quot\w+|reports?|speech|debit|messages?)|(?:the|its|their) original"
    r"|specific to|best (?:match\w*|fits?|describes|practices?|regards|wishes)|(?:kind|warm) regards|natural language"
    r"|good (?:morning|evening|standing|faith)|structured (?:as|data|output)|organi[sz]ed (?:by|into|as)"
    r"|neutral\W+(?:or |and )?(?:negative|positive|mixed)|(?:positive|negative)\W+(?:or |and )?neutral|deep learning"
    r"|short (?:story|stories|term)|professional (?:experience|licen[cs]e|qualification)"
    r"|clear the|depth of|(?:each|every|all|the) \w+ bold)\b",
    re.IGNORECASE,
)


class VagueTerm(NamedTuple):
    text: str
    kind: str
    start: int


def find_vague_terms(sentence: str, ignore_context: bool = False) -> list[VagueTerm]:
    """With `ignore_context`, a term that is always subjective counts even if it does not describe the output."""
    terms = []
    used_offsets = {offset for match in _OBJECTIVE_USE.finditer(sentence) for offset in range(*match.span())}
    candidates = [(match, kind) for kind, pattern in _PATTERN_BY_KIND.items() for match in pattern.finditer(sentence)]
    for match, kind in sorted(candidates, key=lambda candidate: -len(candidate[0][0])):
        text, (start, end) = match[0], match.span()
        if not used_offsets.isdisjoint(range(start, end)):
            continue
        is_unconditional = _CONTEXT_FREE_TERM.fullmatch(text) or (
            ignore_context and not _AMBIGUOUS_TERM.fullmatch(text)
        )
        if (
            is_unconditional
            or _OUTPUT_PREFIX.search(sentence, max(0, start - 60), start)
            or _OUTPUT_SUFFIX.match(sentence, end)
        ):
            used_offsets.update(range(start, end))
            terms.append(VagueTerm(text, kind, start))
    return sorted(terms, key=lambda term: term.start)
