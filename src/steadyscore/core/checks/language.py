"""Language identification from character n-grams."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from steadyscore.core.checks.outline import Outline
from steadyscore.core.checks.patterns import IndeterminateCheckError

_CODES_AND_NAMES = """
af Afrikaans, am Amharic, ar Arabic, az Azerbaijani, be Belarusian, bg Bulgarian, bn Bengali, ca Catalan, cs Czech,
cy Welsh, da Danish, de German, el Greek, en English, es Spanish, et Estonian, eu Basque, fa Persian, fa Farsi,
fi Finnish, fr French, ga Irish, gu Gujarati, ha Hausa, he Hebrew, hi Hindi, hr Croatian, hu Hungarian, hy Armenian,
id Indonesian, is Icelandic, it Italian, ja Japanese, ka Georgian, kk Kazakh, km Khmer, kn Kannada, ko Korean,
la Latin, lt Lithuanian, lv Latvian, mk Macedonian, ml Malayalam, mn Mongolian, mr Marathi, ms Malay, my Burmese,
ne Nepali, nl Dutch, no Norwegian, pa Punjabi, pl Polish, pt Portuguese, ro Romanian, ru Russian, si Sinhala,
sk Slovak, sl Slovenian, so Somali, sq Albanian, sr Serbian, sv Swedish, sw Swahili, ta Tamil, te Telugu, th Thai,
tl Tagalog, tl Filipino, tr Turkish, uk Ukrainian, ur Urdu, uz Uzbek, vi Vietnamese, yo Yoruba, zh Chinese,
zh Mandarin, zu Zulu
"""
CODE_BY_LANGUAGE = {name: code for code, name in map(str.split, _CODES_AND_NAMES.split(","))}
_NAME_BY_CODE = {code: name for name, code in reversed(CODE_BY_LANGUAGE.items())}

_MAX_SAMPLE_CHARACTERS = 20_000
_MIN_ODDS_RATIO = 20
_MIN_LETTER_COUNT = 12


def resolve_language_name(name_or_code: str) -> str:
    name = _NAME_BY_CODE.get(name_or_code.lower(), name_or_code.capitalize())
    if name not in CODE_BY_LANGUAGE:
        raise ValueError(f"{name_or_code[:40]!r} is not a language that can be checked: give its name in English")
    return name


@cache
def _load_identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # type: ignore[import-untyped]

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(list(_NAME_BY_CODE))
    return identifier


def _rank_languages(sample: str) -> dict[str, float]:
    """Return the probability of each language code, highest first."""
    return dict(_load_identifier().rank(sample[:_MAX_SAMPLE_CHARACTERS].lower()))


def detect_language(text: str) -> str | None:
    """Return the name of the language of `text`, or None if it is too short or too mixed to tell."""
    (code, probability), (_, next_probability), *_ = _rank_languages(text).items()
    is_certain = probability > _MIN_ODDS_RATIO * next_probability and sum(map(str.isalpha, text)) >= _MIN_LETTER_COUNT
    return _NAME_BY_CODE[code] if is_certain else None


def find_language_problems(outline: Outline, name: str) -> Iterator[str]:
    sample = " ".join(outline.prose_lines) or outline.text
    probabilities = _rank_languages(sample)
    expected_code, top_code = CODE_BY_LANGUAGE[name], max(probabilities, key=probabilities.__getitem__)
    if top_code == expected_code and probabilities[top_code] > _MIN_ODDS_RATIO * min(probabilities.values()):
        return
    is_ambiguous = probabilities[top_code] < _MIN_ODDS_RATIO * probabilities[expected_code]
    if is_ambiguous or sum(map(str.isalpha, sample)) < _MIN_LETTER_COUNT:
        raise IndeterminateCheckError(f"the text is too short or too mixed to tell whether it is in {name}")
    yield f"Reads as {_NAME_BY_CODE[top_code]}."
