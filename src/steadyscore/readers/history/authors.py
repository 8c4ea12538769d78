"""Match the `--author` values against the identities in a history, and suggest similar ones."""

import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher

_MAX_SUGGESTIONS = 3
_MIN_SIMILARITY = 0.6


def normalize_name(name: str) -> str:
    """Normalize the case, white space and Unicode form of a name or an e-mail address."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def get_aliases(name: str, handle: str) -> set[str]:
    """Return the normalized `--author` values that match an identity. `handle` is an e-mail address or a login."""
    aliases = (name, handle, f"<{handle}>", f"@{handle}", format_identity(name, handle))
    return {normalize_name(alias) for alias in aliases if alias}


def format_identity(name: str, handle: str) -> str:
    return f"{name} <{handle}>" if name and handle else name or handle


def find_similar_identities(names: Sequence[str], identities: Sequence[str]) -> list[str]:
    """Return the `identities` that most resemble one of `names`, most similar first."""
    similarities = {
        identity: max(_compute_similarity(normalize_name(name), normalize_name(identity)) for name in names)
        for identity in identities
    }
    similar = (identity for identity in identities if similarities[identity] >= _MIN_SIMILARITY)
    return sorted(similar, key=lambda identity: -similarities[identity])[:_MAX_SUGGESTIONS]


def _compute_similarity(query: str, identity: str) -> float:
    if query in identity:
        return 1
    name, _, address = identity.removesuffix(">").partition(" <")
    parts = (name, address, address.partition("@")[0], *name.split())
    return max(SequenceMatcher(None, query, part).ratio() for part in parts)
