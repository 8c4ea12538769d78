"""Word boundaries in each script."""

import re
import unicodedata
from functools import lru_cache
from itertools import accumulate, pairwise

from steadyscore.core.checks.patterns import IndeterminateCheckError, compile_pattern

UNSPACED_RANGES = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese put no spaces between words
_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED_RANGES}]")
# Thai, Lao, Myanmar and Khmer have no spaces between words either, and need ICU's dictionaries.
_DICTIONARY_SCRIPT = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
_HANGUL = re.compile("[가-힣]+")
_KOREAN_PARTICLES = re.compile(
    "(?:[은는이가을를의에와과도만로들요]|으로|에서|에게|한테|부터|까지|보다|처럼|입니다){1,3}(?![가-힣])"
)
_CONTEXT_CHARACTERS = 200


def has_word_boundaries(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]` neither begins nor ends inside a word."""
    return _is_boundary(text, start) and (_is_boundary(text, end) or _has_korean_suffix(text, start, end))


def split_unspaced_words(token: str) -> list[str]:
    """Return the words of `token`, which has no white space: several only in a script that needs a dictionary."""
    if not _DICTIONARY_SCRIPT.search(token):
        return [token]
    return [token[start:end] for start, end in _segment_words(token)]


def _is_boundary(text: str, index: int) -> bool:
    pair = text[index - 1 : index + 1] if index else ""
    if (
        len(pair) < 2
        or not all(unicodedata.category(each)[0] in "LMN" for each in pair)
        or _UNSPACED_CHARACTER.search(pair)
    ):
        return True
    if pair.isascii():
        return False
    if not _DICTIONARY_SCRIPT.search(pair):
        # Unicode's default rules do not separate a Korean particle from a word in another script.
        changes_script = bool(_HANGUL.match(pair[0])) != bool(_HANGUL.match(pair[1]))
        return changes_script or compile_pattern(r"(?w)\b").match(text, index) is not None
    offset = max(index // _CONTEXT_CHARACTERS - 1, 0) * _CONTEXT_CHARACTERS
    return any(offset + start == index for start, _ in _segment_words(text[offset : offset + 3 * _CONTEXT_CHARACTERS]))


def _has_korean_suffix(text: str, start: int, end: int) -> bool:
    """Korean attaches particles and endings to a word. One syllable starts too many other words to allow any suffix."""
    if not _HANGUL.fullmatch(text, end - 1, end + 1):
        return False
    return end - start > 1 or _KOREAN_PARTICLES.match(text, end) is not None


@lru_cache(maxsize=16)
def _segment_words(text: str) -> list[tuple[int, int]]:
    try:
        from icu4py.breakers import WordBreaker
    except ImportError:
        raise IndeterminateCheckError(
            "finding words in Thai, Lao, Burmese or Khmer needs ICU: run `pip install 'steadyscore[icu]'`"
        ) from None
    # The breaker's own offsets count UTF-16 code units, so an emoji would shift them.
    return list(pairwise(accumulate(map(len, WordBreaker(text, "und")), initial=0)))
