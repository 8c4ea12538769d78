"""Extracts an advert's keywords: known skills, words shaped like names, and the objects of "experience with"."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from steadyscore.drafting.advert_lines import AdvertLine
from steadyscore.drafting.function_words import FUNCTION_WORDS
from steadyscore.drafting.keywords.advert import Role, select_lines
from steadyscore.drafting.keywords.alternatives import (
    ONE_OF_PHRASE,
    KeywordSpan,
    compute_identity,
    group_alternatives,
    join_alternatives,
)
from steadyscore.drafting.keywords.lexicon import find_known_skills
from steadyscore.drafting.keywords.matching import Token, TokenizedText, compile_unicode_pattern, stem_word
from steadyscore.drafting.keywords.phrase_pattern import PhrasePattern
from steadyscore.drafting.keywords.stop_words import (
    COMMON_VERB_STEMS,
    GENERIC_NOUNS,
    NON_SKILL_NAMES,
    PERSONAL_TRAITS,
    QUALIFIER_WORDS,
)

_MAX_NAME_TOKENS = 4
_MAX_PHRASE_TOKENS = 3
MAX_KEYWORD_CHARACTERS = 64

_SKILL_PREFIX = PhrasePattern(
    r"(?:experienced?|knowledge|understanding|proficien\w+|familiar\w*"
    r"|expert\w*|skill\w*|competen\w+|comfortable|background"
    r"|trained|training|certifi\w+|exposure|command|years|confident)(?: working)? (?:with|in|of|using)|exposure to",
    r"including|such as|e\.g|(?:following|one of|any of):|(?:erfahrung|kenntnis)\w* (?:mit|in|im)|umgang mit",
    r"(?:maîtrise|connaissances?) d[eu]s?|(?:experiencia|conocimientos?) (?:en|con|de)|ervaring met|kennis van",
    r"опыт(?: работы)? со?|знани[ея]|владение",
)
# In a sentence about residence or a licence, a capitalised word is a place or an authority.
_ELIGIBILITY_TERM = PhrasePattern(
    r"based|located|live|resid\w+|relocat\w+|travel\w*|visas?|citizen\w*|issued|licen[cs]\w+"
)
_FIELD_NOUNS = ("management", "development", "engineering", "design")
_ADJECTIVE_SUFFIX = re.compile(r"(?:[ci]al|ive|[^e]ed|ary|able|ful|ly)$")
_NON_NOUN_CONTINUATION = re.compile(r"-| (?:an?|the|A)\b")
_LABEL = re.compile(r"(?:[A-Z]\w+ (?:and )?)+[A-Z]\w+: \w")
_SKILL_SUFFIX = PhrasePattern(r"experience|skills|knowledge|certificat\w+|qualification|training")
_CLAUSE_START = PhrasePattern(r"you|they|ha(?:ve|s)|can|able|ability|must|should")
_LIST_SEPARATOR = re.compile(
    r"(?: ?\([^()]*\))?(?:[,;] (?:(?:and|or) )?| (?:and|or|and/or|&|und|oder|et|ou|y|и|или) |/)"
)
_PHRASE_END = re.compile(r"[^\w \-'’]|$")
_NAME_SHAPE = re.compile(r"[A-Z]{2}|[a-z][A-Z]|[A-Za-z]\d|\w[+#]|\.js")
_GERMAN_WORD = PhrasePattern(r"und|oder|mit|der|von|für|\w*kenntnis\w*|\w*erfahrung\w*")
_UNSPACED_TERM = (
    r"[\p{Katakana}ー]{3,}|(?<=熟悉|精通|掌握)\p{Han}{2,6}?(?=[和及与或等]|\P{Han}|$)"
    r"|(?<!\p{Han})\p{Han}{2,6}(?=の(?:実務)?(?:経験|知識|資格))"
)


def extract_keywords(lines: Sequence[AdvertLine]) -> list[str]:
    """Return the unique keywords, in the advert's order."""
    groups: list[list[str]] = []
    names_by_lead_in: dict[AdvertLine, list[str]] = {}
    for line, role in select_lines(lines):
        tokenized = TokenizedText(line.text)
        spans = _extract_from_line(tokenized, role)
        if spans and line.lead_in and ONE_OF_PHRASE.search(line.lead_in.text):
            if line.lead_in not in names_by_lead_in:
                groups.append(names_by_lead_in.setdefault(line.lead_in, []))
            names_by_lead_in[line.lead_in] += (span.name for span in spans)
        else:
            groups += group_alternatives(tokenized.text, spans)
    names_by_identity: dict[frozenset[tuple[str, ...]], str] = {}
    for name in map(join_alternatives, groups):
        names_by_identity.setdefault(compute_identity(name), name)
    return list(names_by_identity.values())


def _extract_from_line(tokenized: TokenizedText, role: Role) -> list[KeywordSpan]:
    names_by_range: dict[range, str] = {}
    used_indices: set[int] = set()
    for mention in find_known_skills(tokenized):
        mention_text = tokenized.get_text(mention.first_index, mention.last_index)
        used_indices.update(mention.indices)
        # Prose about the job also names the colleagues' skills: "you will work with product managers".
        if mention.is_proper_name or not (role == "duty" and mention_text.lower().endswith(("ers", "er"))):
            names_by_range[mention.indices] = mention.skill if mention_text.isascii() else mention_text
    # Among duties, an unknown name is more often the employer's own product or team than a skill.
    if role == "requirement":
        is_about_eligibility = _ELIGIBILITY_TERM.search(tokenized.text) is not None
        phrases = () if is_about_eligibility else _find_skill_phrases(tokenized)
        for indices in (
            *phrases,
            *_find_proper_names(tokenized, use_capitalization=not is_about_eligibility),
            *_find_unspaced_terms(tokenized),
        ):
            if (
                indices
                and used_indices.isdisjoint(indices)
                and len(name := tokenized.get_text(indices[0], indices[-1])) <= MAX_KEYWORD_CHARACTERS
            ):
                names_by_range[indices] = name
                used_indices.update(indices)
    ranges = sorted(names_by_range, key=lambda indices: indices.start)
    return [
        KeywordSpan(names_by_range[indices], tokenized.tokens[indices[0]].start, tokenized.tokens[indices[-1]].end)
        for indices in ranges
    ]


def _find_skill_phrases(tokenized: TokenizedText) -> Iterator[range]:
    """Yield the token ranges of the objects of "experience of A and B", or of a line that is only a short phrase."""
    text = tokenized.text
    if tokenized.has_unspaced_script:
        return
    starts = [prefix.end() for prefix in _SKILL_PREFIX.finditer(text)]
    is_short = sum(not _is_stop_word(token.text.lower()) for token in tokenized.tokens) <= _MAX_NAME_TOKENS
    if suffix := _SKILL_SUFFIX.search(text):
        yield _trim_phrase(tokenized, 0, suffix.start(), require_whole=True)
    elif not starts and is_short and not _CLAUSE_START.match(text):
        starts = [0]
    visited_starts = set()
    for start in starts:
        while start < len(text) and start not in visited_starts:
            visited_starts.add(start)
            separator = _LIST_SEPARATOR.search(text, start, start + 2 * MAX_KEYWORD_CHARACTERS)
            terminator = _PHRASE_END.search(text, start + 1, start + 2 * MAX_KEYWORD_CHARACTERS)
            end = min(separator.start() if separator else len(text), terminator.start() if terminator else len(text))
            yield _trim_phrase(tokenized, start, end)
            if not separator or separator.start() > end + 1 or text.count(" ", start, end) > _MAX_NAME_TOKENS:
                break
            start = separator.end()


def _trim_phrase(tokenized: TokenizedText, start: int, end: int, require_whole: bool = False) -> range:
    """Return the token range between two offsets without surrounding stop words; empty if it cannot be a skill."""
    first, last = (bisect_left(tokenized.tokens, offset, key=lambda token: token.start) for offset in (start, end))
    words = [token.text.lower() for token in tokenized.tokens[first:last]]
    while words and (_is_stop_word(words[0]) or stem_word(words[0]) in COMMON_VERB_STEMS):
        first, words = first + 1, words[1:]
    length = next((index for index, word in enumerate(words) if word in FUNCTION_WORDS), len(words))
    if length > _MAX_NAME_TOKENS or (require_whole and length < len(words)):
        return range(0)
    words = words[:length]
    while words and (words[-1] in QUALIFIER_WORDS or (words[-1] in GENERIC_NOUNS and words[-1] not in _FIELD_NOUNS)):
        words.pop()
    if len(words) == 1 and length > 1 and tokenized.tokens[first].text.islower():
        return range(0)  # "public" says little without its "institutions"
    if first and words and tokenized.text[tokenized.tokens[first - 1].end : tokenized.tokens[first].start] == "-":
        return range(0)  # the "house" of "in-house"
    if all(map(_is_generic_word, words)) or len(words) > _MAX_PHRASE_TOKENS:
        return range(0)
    if words[0] in NON_SKILL_NAMES or _ADJECTIVE_SUFFIX.search(words[-1]):
        return range(0)
    indices = range(first, first + len(words))
    text = tokenized.get_text(indices[0], indices[-1])
    # "cross-functional" describes the noun that follows it, and a word before "a" is a verb.
    is_not_noun = text.islower() and (
        "-" in text.rpartition(" ")[2]
        or _NON_NOUN_CONTINUATION.match(tokenized.text, tokenized.tokens[indices[-1]].end)
    )
    return range(0) if is_not_noun or PERSONAL_TRAITS.intersection(words) else indices


def _is_stop_word(word: str) -> bool:
    return word in FUNCTION_WORDS or word in QUALIFIER_WORDS or word.isdigit()


def _is_generic_word(word: str) -> bool:
    return word in GENERIC_NOUNS or word in NON_SKILL_NAMES or _is_stop_word(word)


def _find_proper_names(tokenized: TokenizedText, use_capitalization: bool) -> Iterator[range]:
    """Yield the token ranges of names: acronyms, CamelCase, and capitalized words in mid-sentence."""
    text, tokens = tokenized.text, tokenized.tokens
    if text.isupper() and len(tokens) > _MAX_NAME_TOKENS:
        return
    has_unspaced_script = tokenized.has_unspaced_script
    is_capitalization_informative = use_capitalization and not _GERMAN_WORD.search(text) and not text.istitle()

    label_end = label.end() - 1 if (label := _LABEL.match(text)) else 0

    def is_name(token: Token) -> bool:
        word = token.text.lower()
        if _is_generic_word(word) or len(word) < 2 or word[0].isdigit():
            return False
        if text.startswith(("'s", "’s"), token.end):
            return False
        if has_unspaced_script:
            return word.isascii()
        if token.start < label_end or stem_word(word) in COMMON_VERB_STEMS:
            return bool(_NAME_SHAPE.search(token.text))
        mid_sentence = re.search(r"\w[,;]? \(?$|/$", text[max(0, token.start - 4) : token.start])
        return bool(
            _NAME_SHAPE.search(token.text)
            or (is_capitalization_informative and mid_sentence and token.text[0].isupper())
        )

    start = 0
    while start < len(tokens):
        end = start + 1 if is_name(tokens[start]) else start
        while start < end < len(tokens) and text[tokens[end - 1].end : tokens[end].start] in (" ", "-"):
            following = tokens[end].text
            if not (
                is_name(tokens[end]) or following.isdigit() or following.isupper() or following.lower() in _FIELD_NOUNS
            ):
                break
            end += 1
        if 0 < end - start <= _MAX_NAME_TOKENS:
            yield range(start, end)
        start = max(end, start + 1)


def _find_unspaced_terms(tokenized: TokenizedText) -> Iterator[range]:
    """Yield the token ranges of katakana loanwords, and of the object of "experience of" in Japanese and Chinese."""
    index_by_offset = {token.start: index for index, token in enumerate(tokenized.tokens)}
    for term in compile_unicode_pattern(_UNSPACED_TERM).finditer(tokenized.text):
        if term.start() in index_by_offset and not any(term[0].endswith(word) for word in NON_SKILL_NAMES):
            yield range(index_by_offset[term.start()], index_by_offset[term.start()] + len(term[0]))
