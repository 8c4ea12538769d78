"""Select the lines of an advert that can name keywords. Headings decide, because no model may affect the grade."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from steadyscore.core.wrapping import ends_sentence
from steadyscore.drafting.advert_lines import AdvertLine
from steadyscore.drafting.keywords.phrase_pattern import PhrasePattern

type Role = Literal["requirement", "duty", "ignored"]

# The first match decides: "Benefits of the role" is ignored.
_HEADING_ROLES: dict[Role, PhrasePattern] = {
    "ignored": PhrasePattern(
        r"benefits?|perks|salary|compensation|offer\w*|in return|you(?:'ll| will)? get|^why|diversity|equal|privacy",
        r"^about (?!you|th(?:e|is) (?:role|job|position))\w+|who we are|(?:how|where) to apply|applications?",
        r"process|selection|examination|contact|deadline|similar jobs|^notes?|^notice|employment",
        r"bieten|über uns|avantages|ofrecemos|beneficios|предлагаем|待遇|福利\w*",
    ),
    "requirement": PhrasePattern(
        r"require\w+|qualifications?|skills?|experience|knowledge|education|languages|certifications?",
        r"essential(?! (?:job )?(?:functions|duties))|stack|technologies|tools|person specification|candidate",
        r"desirable|preferred|nice|bonus|must|profile?|about you|who you are|looking for|you (?:have|bring|need)",
        r"anforderung\w*|qualifikation\w*|compétences|requisit\w+|требования|要件|必須\w*|歓迎\w*|任职\w*",
    ),
    "duty": PhrasePattern(
        r"responsibilit\w+|duties|functions|tasks|you(?:'ll| will)|objectives?|impact|role|job",
        r"aufgaben|missions|funciones|обязанности|責任|業務内容|\w*职责",
    ),
}
_REQUIREMENT_PHRASE = PhrasePattern(
    r"(?:experience|knowledge|proficien\w+|familiar\w*|skills?) (?:with|in|of|using)|you must have"
)
_ADDRESSES_READER = PhrasePattern(r"we|our|your|please|will be")
_DUTY_PHRASE = PhrasePattern(r"you(?:'ll| will)|responsible for|we use|must|required|experience")


def select_lines(lines: Sequence[AdvertLine]) -> Iterator[tuple[AdvertLine, Role]]:
    """Yield the requirements and the duties. Only requirements are searched for skills that are not known by name."""
    title = _get_title(lines)
    is_bare_list = not any((line.is_heading or ends_sentence(line.text)) and line.text != title for line in lines)
    fallback: Role | None = None
    for line in lines:
        if line.is_heading:
            # An unknown heading can be a subheading, so what follows a requirement or a duty is at least a duty.
            if line.text != title and (heading_role := _classify_heading(line.text)):
                fallback = None if heading_role == "ignored" else "duty"
            continue
        role = _classify_heading(line.heading) if line.heading != title else None
        if role in (None, "duty") and line.lead_in:
            role = _classify_heading(line.lead_in.text) or role
        label, colon, value = line.text.partition(": ")
        if colon and len(label.split()) <= 3 and role != "requirement" and (label_role := _classify_heading(label)):
            line, role = replace(line, text=value), label_role
        if role is None:
            role = "requirement" if is_bare_list and line.text != title else _classify_sentence(line.text) or fallback
        if role == "requirement" and _ADDRESSES_READER.search(line.text) and not _REQUIREMENT_PHRASE.search(line.text):
            role = "duty"
        if role and role != "ignored":
            yield line, role


def derive_list_name(lines: Sequence[AdvertLine]) -> str:
    return "-".join(re.findall(r"\w+", _get_title(lines).lower())[:8]) or "job"


def _get_title(lines: Sequence[AdvertLine]) -> str:
    if len(lines) < 2 or ends_sentence(text := lines[0].text) or len(text.split()) > 12:
        return ""
    if not lines[0].is_heading and not any(line.is_heading or ends_sentence(line.text) for line in lines):
        return ""  # the first item of a bare list
    return "" if _classify_heading(text) in ("requirement", "duty") else text


def _classify_sentence(text: str) -> Role | None:
    if _REQUIREMENT_PHRASE.search(text):
        return "requirement"
    return "duty" if _DUTY_PHRASE.search(text) or not ends_sentence(text) else None


def _classify_heading(heading: str) -> Role | None:
    return next((role for role, pattern in _HEADING_ROLES.items() if pattern.search(heading)), None)
