"""The lexicon of known skills and their alternative spellings."""

from functools import cache
from importlib.resources import files

from steadyscore.drafting.keywords.matching import Mention, Spelling, SpellingMatcher, TokenizedText

# A mention of a subtype also covers the skill.
_SUBTYPES_BY_SKILL = {
    "SQL": ("MySQL", "PostgreSQL", "MariaDB", "SQLite", "BigQuery", "Redshift"),
    "Linux": ("Red Hat", "Ubuntu", "Debian"),
}


@cache
def _load_spellings() -> dict[str, list[Spelling]]:
    lines = files(__package__).joinpath("skills.txt").read_text(encoding="utf-8").splitlines()
    skills: dict[str, list[Spelling]] = {}
    for entry in (entry for line in lines if not line.startswith("#") for entry in line.split(";") if entry.strip()):
        names = [name.strip() for name in entry.split("=")]
        skill = names[0].rstrip("!")
        skills[skill] = [Spelling.parse(skill, name.rstrip("!"), name.endswith("!")) for name in names]
    return skills


@cache
def _get_matcher() -> SpellingMatcher:
    return SpellingMatcher(spelling for spellings in _load_spellings().values() for spelling in spellings)


@cache
def _get_skills_by_keys() -> dict[tuple[str, ...], str]:
    return {spelling.keys: skill for skill, spellings in _load_spellings().items() for spelling in spellings}


def find_known_skills(tokenized: TokenizedText) -> list[Mention]:
    """Return non-overlapping mentions of known skills. "Ruby on Rails" is one skill, and not Ruby as well."""
    mentions: list[Mention] = []
    for mention in _get_matcher().find_mentions(tokenized):
        if not mentions or mention.first_index > mentions[-1].last_index:
            mentions.append(mention)
    return mentions


def get_known_spellings(text: str) -> list[Spelling]:
    """Return every spelling of the skill that `text` names, then those of its subtypes; empty if it is unknown."""
    skill = _get_skills_by_keys().get(tuple(token.key for token in TokenizedText(text).tokens))
    if skill is None:
        return []
    return [spelling for name in (skill, *_SUBTYPES_BY_SKILL.get(skill, ())) for spelling in _load_spellings()[name]]
