"""The words of a text that carry its meaning, in a form in which they can be compared."""

import re
from functools import lru_cache

import snowballstemmer  # type: ignore[import-untyped]

FUNCTION_WORDS = frozenset(
    """a an the and or but nor of in on at to for from by with without as into onto over under about across within
    between through during per via than then that this these those which who whom whose what when where while if so
    such is am are was were be been being has have had having do does did will would can could may might must shall
    should i me my we our us you your he him his she her it its they them their there not no any all some other
    another also very more most both either each etc s t e g""".split()  # noqa: SIM905
)
_WORD = re.compile(r"[^\W_]+(?:[+#]+[^\W_]?|\.(?:js|net)\b)?", re.I)


@lru_cache(100_000)
def stem_word(word: str) -> str:
    """British and American spellings get one stem. A stemmer holds state, so threads cannot share one."""
    spelling = re.sub(r"(?<=\w{3})is(?=e|ing|ation)", "iz", word.lower()).replace("licenc", "licens")
    return str(snowballstemmer.stemmer("english").stemWord(spelling))


def split_words(text: str) -> list[str]:
    return _WORD.findall(text)


def extract_stems(text: str) -> frozenset[str]:
    return frozenset(
        stem_word(word) for word in split_words(text) if word.lower() not in FUNCTION_WORDS or word == "US"
    )
