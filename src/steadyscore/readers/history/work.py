"""The data model of a repository's history, shared by the clone reader and the GitHub reader."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from steadyscore.core.passages import replace_surrogates


@dataclass(slots=True, eq=False)
class File:
    """One file, tracked across renames."""

    path: str
    """The path at the author's last change."""
    language: str | None = None
    """None if the file does not count as the author's code."""
    previous_paths: dict[str, str] = field(default_factory=dict)
    """The last path in each language that the author has since rewritten the file from."""

    def record_change(self, path: str, language: str, *, is_edited: bool) -> None:
        """Record a change by the author. A rename alone keeps `language`; a rewrite extends `previous_paths`."""
        if self.language and is_edited and language != self.language:
            self.previous_paths[self.language] = self.path
        self.path, self.language = path, language if is_edited else self.language or language


@dataclass(slots=True, eq=False)
class Change:
    """A merged pull request, or a commit where there are none."""

    key: str
    """Equal in every source: the SHA of the merging commit, or else the pull request's URL."""
    number: str
    """Such as #12; empty for a commit."""
    title: str
    files: list[File]
    line_count: int | None = None
    """The number of code lines added and deleted, or None if they were not counted."""
    project: str = ""
    """The prefix of its reference and paths. Empty unless several projects are read together."""

    @property
    def reference(self) -> str:
        return self.project + (self.number or self.key[:8])

    @property
    def code_files(self) -> list[File]:
        return [file for file in dict.fromkeys(self.files) if file.language]


@dataclass(slots=True)
class History:
    """The author's changes in one repository."""

    name: str
    changes: list[Change]
    """Oldest first."""
    matched_authors: set[str]
    """The identities in this repository that match the author."""
    authors: set[str]
    """All identities in this repository, for suggestions when none matches."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """The reasons why the history is incomplete."""
    reverted_count: int = 0
    """The number of the author's changes that were excluded as reverts or as reverted."""
    count_lines: Callable[[Collection[Change]], None] | None = None
    """Sets `line_count` on the given changes. Used where counting every change would be slow."""


class FileTracker:
    """Maps paths to `File` objects across renames. Changes must be applied oldest first."""

    def __init__(self) -> None:
        self._file_by_path: dict[str, File] = {}
        self._renamed_paths: set[str] = set()

    def get_or_create(self, path: str, is_added: bool = False) -> File:
        # A branch may still edit a renamed file at its old path, so that path is valid until a new file reuses it.
        file = self._file_by_path.get(path)
        if file is None or (is_added and path in self._renamed_paths):
            self._renamed_paths.discard(path)
            file = self._file_by_path[path] = File(path)
        return file

    def resolve(self, path: str, old_path: str | None, *, is_added: bool) -> File:
        """Return the file that a change writes at `path`. `old_path` is set if the change renames it."""
        return self.rename(old_path, path) if old_path else self.get_or_create(path, is_added)

    def rename(self, old_path: str, new_path: str) -> File:
        file = self._file_by_path[new_path] = self.get_or_create(old_path)
        self._renamed_paths.add(old_path)
        self._renamed_paths.discard(new_path)
        return file


def sanitize_line(text: str) -> str:
    """Return `text` without line breaks, and without the surrogates of a name that is not UTF-8."""
    return text if text.isprintable() else replace_surrogates(" ".join(text.split()))
