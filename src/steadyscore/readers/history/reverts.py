"""Find reverted changes from the revert messages that git and the hosting services write."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_REVERT_TITLE = re.compile(r'(Revert|Reapply) "(.*)"')
_REVERTED_COMMIT = re.compile(r"^This reverts commit ([0-9a-f]{40,64})\b", re.MULTILINE)
_CONVENTIONAL_REVERT = re.compile(r"(?i)revert\b")
_PULL_NUMBER = re.compile(r"\s*\([#!]\d+\)$")


class ChangeMessage(NamedTuple):
    """The message of a merged commit or pull request."""

    key: str
    title: str
    body: str = ""


def find_reverted(messages: Iterable[ChangeMessage]) -> set[str]:
    """Return the keys of reverts and of the changes that remain reverted. `messages` are oldest first."""
    keys: set[str] = set()
    key_by_title: dict[str, str] = {}
    targets_by_revert: dict[str, list[str]] = {}
    for key, title, body in messages:
        title_match = _REVERT_TITLE.match(title)
        hashes = _REVERTED_COMMIT.findall(body) if title_match or _CONVENTIONAL_REVERT.match(title) else []
        if title_match or hashes:
            targets_by_revert[key] = hashes
        if title_match:
            # A rebase or a squash changes the hash in the message, and a pull request has none.
            original_title = title_match[2] if title_match[1] == "Revert" else f'Revert "{title_match[2]}"'
            if keys.isdisjoint(hashes) and (target := _find_key(original_title, key_by_title)):
                hashes.append(target)
        keys.add(key)
        key_by_title[title] = key_by_title[_PULL_NUMBER.sub("", title)] = key
    reverted: set[str] = set()
    for key, targets in reversed(targets_by_revert.items()):
        if key not in reverted:  # reverting a revert restores the work
            reverted.update(targets)
    return reverted | targets_by_revert.keys()


def _find_key(title: str, key_by_title: dict[str, str]) -> str | None:
    return key_by_title.get(title) or key_by_title.get(_PULL_NUMBER.sub("", title))
