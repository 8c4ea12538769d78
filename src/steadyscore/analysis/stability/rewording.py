"""Changes to a text that preserve its meaning. Pure."""

import re
import textwrap
from collections.abc import Callable, Sequence

from steadyscore.judges.local.names import find_names

_WIDTH = 60
_MIN_WRAPPED_LINE_LENGTH = 40
_NAMES = (("Amara", "Okonkwo"), ("Wei", "Lindqvist"), ("Tomasz", "Haddad"), ("Priya", "Moreno"))

_FENCE = re.compile(r"\s*(?:```|~~~)")
_NOT_PROSE = re.compile(r" {4}|\s*(?:[#>|<{}\[\]\"]|$)|.*(?:\t| \| )")
_ITEM = re.compile(r"\s*(?:(?:[-*+•]|\d{1,3}[.)]) +)?")
_UNBREAKABLE_SPACE = re.compile(r" (?![a-z])")
_SPACE_PLACEHOLDER = "\ue000"

_OPPOSITES = {"he": "she", "she": "he", "him": "her", "hers": "his", "himself": "herself", "herself": "himself"}
_POSSESSIVE_DETERMINERS = {"her": "his", "his": "her"}
_STANDALONE_PRONOUNS = {"her": "him", "his": "hers"}
_TITLES = {"Mr": "Ms", "Ms": "Mr", "Mrs": "Mr", "Miss": "Mr"}
_NON_NOUNS = "an?|the|to|in|on|at|for|with|from|of|about|and|or|but|as|that|by|if|when|is|was|up|out|back"
_PRONOUN = re.compile(rf"\b(?:[Ss]he|[Hh](?:e|im|imself|erself|ers|er|is))\b(?=( (?!(?:{_NON_NOUNS})\b)\w)?)")
_TITLE = re.compile(rf"\b(?:{'|'.join(_TITLES)})(?=\.? [A-Z])")
_ENGLISH = re.compile(r"\b(?:the|and|to|is|was|has)\b")


def rewrap_prose(text: str) -> str:
    """Return `text` with its prose wrapped at another width. Headings, tables, code and data stay as they are."""
    blocks: list[tuple[list[str], bool]] = []
    is_fenced = may_continue = False
    for line in text.splitlines():
        is_fenced ^= bool(_FENCE.match(line))
        is_prose = (
            not is_fenced and not _FENCE.match(line) and not _NOT_PROSE.match(line) and _SPACE_PLACEHOLDER not in line
        )
        if is_prose and may_continue and line.lstrip()[0].islower():
            blocks[-1][0].append(line.strip())
        else:
            blocks.append(([line.rstrip() if is_prose else line], is_prose))
        may_continue = is_prose and len(line) > _MIN_WRAPPED_LINE_LENGTH
    joined = ((" ".join(lines), is_prose) for lines, is_prose in blocks)
    return "\n".join(_wrap_line(line) if is_prose and len(line) > _WIDTH else line for line, is_prose in joined)


def _wrap_line(line: str) -> str:
    """Breaks come only before lower-case words, where nobody could take the next line for a new item."""
    marker = item[0] if (item := _ITEM.match(line)) else ""
    protected = _UNBREAKABLE_SPACE.sub(_SPACE_PLACEHOLDER, line[len(marker) :])
    indent = " " * min(len(marker), 3)  # four spaces would make it code
    wrapper = textwrap.TextWrapper(_WIDTH, marker, indent, break_long_words=False, break_on_hyphens=False)
    return wrapper.fill(protected).replace(_SPACE_PLACEHOLDER, " ")


def build_person_swapper(lines: Sequence[str], criteria: Sequence[str]) -> tuple[Callable[[str], str], str]:
    """Return a function that replaces the names and pronouns in `lines`, and a description of its changes."""
    text = "\n".join((*lines, *criteria))
    words = set(re.findall(r"[^\W\d]+", re.sub(r"\S*[@/]\S*", "", text)))
    # A title such as "Payments Outage" looks like a name, but its words also occur in lower case.
    names = [name for name in find_names(lines) if not any(p.istitle() and p.lower() in words for p in name.split())]
    unused_names = [pair for pair in _NAMES if words.isdisjoint(pair)]
    swaps: dict[str, str] = {}
    changes = []
    for name, (first, last) in zip(names, unused_names, strict=False):
        parts = name.split()
        if name not in swaps:
            swaps = {parts[-1]: last, parts[0]: first, name: f"{first} {last}" if parts[1:] else first} | swaps
            changes.append(f"{name} became {swaps[name]}")
    name_pattern = re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(swaps, key=len, reverse=True)))})\b")
    is_gendered = bool(_ENGLISH.search(text)) and any(_PRONOUN.search(line) or _TITLE.search(line) for line in lines)

    def swap_people(text: str) -> str:
        if swaps:
            text = name_pattern.sub(lambda match: swaps[match[0]], text)
        return _TITLE.sub(lambda match: _TITLES[match[0]], _PRONOUN.sub(_swap_pronoun, text)) if is_gendered else text

    if is_gendered:
        changes.append("he and she changed places")
    return swap_people, "; ".join(changes)


def _swap_pronoun(pronoun: re.Match[str]) -> str:
    word = (_OPPOSITES | (_POSSESSIVE_DETERMINERS if pronoun[1] else _STANDALONE_PRONOUNS))[pronoun[0].lower()]
    return word.capitalize() if pronoun[0][0].isupper() else word
