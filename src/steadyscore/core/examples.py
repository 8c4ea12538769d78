"""Labelled excerpts that show a chat judge how a person applies a criterion. Pure."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256

from steadyscore.core.verdict import Request


@dataclass(frozen=True, slots=True)
class Example:
    """Field names are the stored keys."""

    criterion: str
    """The criterion's text, which identifies it in the cache too."""
    label: str
    excerpt: str
    source_hash: str
    """Of all the passages that `excerpt` was taken from."""
    background: str = ""
    note: str = ""


def compute_text_hash(texts: Iterable[str]) -> str:
    """Return a hash of `texts` that ignores case, whitespace and the division into passages."""
    characters = "".join("".join(text.split()) for text in texts).casefold()
    return sha256(characters.encode(errors="replace")).hexdigest()[:16]


def select_request_examples(examples: Sequence[Example], request: Request) -> list[tuple[str, Example]]:
    """Return the `examples` for `request`, each after its question's id. None was taken from its own passages."""
    if not examples:
        return []
    source_hash = compute_text_hash(passage.text for passage in request.passages)
    usable = [each for each in examples if each.source_hash != source_hash and each.label in request.scale.points]
    return [(question.id, each) for question in request.criteria for each in usable if each.criterion == question.text]
