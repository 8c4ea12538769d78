"""The keyword list of an advert, which code drafts and a user can edit."""

from collections.abc import Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, StringConstraints, field_validator, model_validator

from steadyscore.core.base_model import StrictModel
from steadyscore.core.errors import FieldValidationError, InputError
from steadyscore.drafting.advert_lines import split_advert
from steadyscore.drafting.keywords.advert import derive_list_name
from steadyscore.drafting.keywords.alternatives import compute_identity, split_alternatives
from steadyscore.drafting.keywords.extraction import MAX_KEYWORD_CHARACTERS, extract_keywords
from steadyscore.drafting.keywords.lexicon import get_known_spellings
from steadyscore.drafting.keywords.matching import Spelling, TokenizedText
from steadyscore.readers.documents import read_document
from steadyscore.readers.rubrics import is_rubric_file
from steadyscore.readers.yaml import YamlFile

MAX_KEYWORDS = 1000

Alias = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_KEYWORD_CHARACTERS)]


class Keyword(StrictModel):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    """One skill, or alternatives of which any one covers it, as in "Python, Java or Go"."""
    aliases: tuple[Alias, ...] = ()
    """Other ways to write it. The common ones, such as k8s, are known already."""

    @model_validator(mode="before")
    @classmethod
    def _coerce_scalar(cls, data: Any) -> Any:
        return {"name": data} if isinstance(data, str | int | float) else data

    @model_validator(mode="after")
    def _validate_spellings(self) -> Self:
        for text in (*self.alternatives, *self.aliases):
            if len(text) > MAX_KEYWORD_CHARACTERS:
                raise FieldValidationError(
                    f"{text[:40]!r}... is longer than the limit of {MAX_KEYWORD_CHARACTERS} characters"
                )
            if not TokenizedText(text).tokens:
                raise FieldValidationError(f"{text!r} has no word to look for: reword or remove it")
        return self

    @property
    def alternatives(self) -> list[str]:
        return split_alternatives(self.name)

    @cached_property
    def spellings(self) -> list[Spelling]:
        return [
            Spelling(self.name, spelling.tokens, spelling.is_common_word)
            for text in (*self.alternatives, *self.aliases)
            for spelling in get_known_spellings(text) or [Spelling.parse(self.name, text)]
        ]


class KeywordList(StrictModel):
    name: str = "keywords"
    keywords: tuple[Keyword, ...] = Field(min_length=1, max_length=MAX_KEYWORDS)

    @field_validator("keywords")
    @classmethod
    def _validate_unique(cls, keywords: tuple[Keyword, ...]) -> tuple[Keyword, ...]:
        keywords_by_identity: dict[frozenset[tuple[str, ...]], Keyword] = {}
        for index, keyword in enumerate(keywords):
            if (other := keywords_by_identity.setdefault(compute_identity(keyword.name), keyword)) is not keyword:
                raise FieldValidationError(
                    f"{keyword.name!r} repeats {other.name!r}, and would count twice: remove one", index
                )
        return keywords

    def as_data(self) -> dict[str, Any]:
        """Return the list as plain data. `KeywordList.model_validate` reads it back."""
        keywords = [each.model_dump(mode="json") if each.aliases else each.name for each in self.keywords]
        return {"name": self.name, "keywords": keywords}


def format_keywords(names: Sequence[str]) -> str:
    """Join names for display. One with alternatives can have commas of its own."""
    return ("; " if any(", " in name for name in names) else ", ").join(names)


def draft_keywords(advert: str) -> KeywordList:
    """Extract the skills that `advert` names, without a model."""
    lines = split_advert(advert)
    names = extract_keywords(lines)
    if not names:
        raise InputError("The advert names no skills to look for. List them under `keywords:` in a YAML file instead.")
    if len(names) > MAX_KEYWORDS:
        raise InputError(f"The advert has more keywords than the limit of {MAX_KEYWORDS:,}.")
    return KeywordList(name=derive_list_name(lines), keywords=tuple(Keyword(name=name) for name in names))


def load_keywords(path: str | PathLike[str]) -> KeywordList:
    """Read a keyword file. An invalid one raises InputError with the file, the line and a remedy."""
    file = YamlFile(Path(path))
    if not isinstance(file.data, dict) or "criteria" in file.data:
        raise file.build_error("this is not a keyword file: it needs a `keywords:` list, as `draft --keywords` writes")
    file.data.setdefault("name", file.path.stem)
    return file.validate(KeywordList)


def read_keywords(job: PathLike[str]) -> KeywordList:
    """Return the keywords of `job`, which is an advert or a keyword file."""
    path = Path(job)
    return load_keywords(path) if is_rubric_file(path) else draft_keywords(read_document(path))


def is_keyword_file(path: Path) -> bool:
    return is_rubric_file(path) and isinstance(data := YamlFile(path).data, dict) and "keywords" in data
