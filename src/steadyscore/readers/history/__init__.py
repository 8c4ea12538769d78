"""Read a developer's merged work from clones, from GitHub, or from JSON that `gh` saved."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from steadyscore.core.checks.messages import format_truncated_list
from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.readers.history.authors import find_similar_identities, normalize_name
from steadyscore.readers.history.clone import Clone
from steadyscore.readers.history.paths import HEADER_LANGUAGE, HOST_LANGUAGES
from steadyscore.readers.history.work import Change, History, sanitize_line

__all__ = ["Work", "format_work", "read_work"]

SAMPLE_SIZE = 30
MAX_TITLE_LENGTH = 200
_MAX_LISTED_FILES = 8


@dataclass(frozen=True, slots=True)
class Work:
    author: str
    merged_changes: Sequence[Change]
    """Oldest first."""
    code_changes: Sequence[Change]
    """The merged changes that contain code."""
    sample: Sequence[Change]
    """At most SAMPLE_SIZE of the changes with code, evenly spaced, with `line_count` set."""
    files: tuple[str, ...]
    languages: dict[str, list[str]]
    """The file paths by language."""
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    """The subset of `notes` that says why the history is incomplete."""


def read_work(
    sources: Sequence[str | PathLike[str]], names: Sequence[str], *, branch: str | None = None, commits: bool = False
) -> Work:
    """Return one author's work in all `sources`. `names` are the author's names, e-mail addresses or logins."""
    normalized_names = {normalize_name(name) for name in names}
    if not sources:
        raise InputError("Name a clone, a GitHub repository, or a file of pull requests that gh saved.")
    if not normalized_names or not all(normalized_names):
        raise InputError("Give the author's name, address or GitHub login.")
    if (branch or commits) and not any(Path(source).is_dir() for source in sources):
        raise InputError(
            f"{format_option('branch')} and {format_option('commits')} are for local clones, and none was given."
        )
    histories = [history for source in sources for history in _read_source(source, normalized_names, branch, commits)]
    matched_authors = sorted({identity for history in histories for identity in history.matched_authors})
    if not matched_authors:
        raise _build_unknown_author_error(names, histories)
    changes = _deduplicate_changes(histories)
    code_changes = [change for change in changes if any(file.language for file in change.files)]
    sample = _sample_evenly(code_changes)
    for history in histories:
        if history.count_lines:
            history.count_lines(set(sample))
    paths, languages = _collect_files(code_changes)
    gaps = _deduplicate_notes(gap for history in histories for gap in history.warnings)
    notes = _deduplicate_notes(_build_notes(histories, matched_authors, len(changes) - len(code_changes)))
    author = sanitize_line(matched_authors[0] if len(matched_authors) == 1 else names[0])
    return Work(author, changes, code_changes, sample, paths, languages, (*gaps, *notes), gaps)


def format_work(work: Work) -> str:
    """Format `work` as a document: one change per line, with its title, languages and files."""
    lines = []
    for change in work.merged_changes:
        code_files = change.code_files
        languages = ", ".join(
            dict.fromkeys(file.language or "" for file in code_files if file.language != HEADER_LANGUAGE)
        )
        paths = format_truncated_list((file.path for file in code_files), _MAX_LISTED_FILES)
        details = f" ({': '.join(filter(None, (languages, paths)))})" if code_files else ""
        lines.append(sanitize_line(f"{change.reference}: {change.title[:MAX_TITLE_LENGTH]}{details}"))
    return "\n".join(lines)


def _read_source(
    source: str | PathLike[str], names: set[str], branch: str | None, count_commits: bool
) -> list[History]:
    path = Path(source)
    if path.is_dir():
        return [Clone(path, branch).read_history(names, count_commits)]
    from steadyscore.readers.history import github, github_json

    if path.exists():
        return github_json.read_saved_histories(path, names)
    repository = github.REPOSITORY_PATTERN.fullmatch(source) if isinstance(source, str) else None
    # A mistyped path must not be sent to GitHub.
    if not repository or path.parent.is_dir() or path.suffix in (".json", ".jsonl"):
        raise InputError(f"{source} does not exist. Give a clone, a file that gh saved, or github.com/OWNER/NAME.")
    return [github.fetch_history(repository, names)]


def _deduplicate_changes(histories: Sequence[History]) -> list[Change]:
    """Return each change once, and set its `project` if there are several. Forks and copies are one project."""
    if len(histories) == 1:
        return histories[0].changes
    change_by_key: dict[str, Change] = {}
    name_counts: Counter[str] = Counter()
    for history in filter(lambda history: history.changes, histories):
        project = next(
            (change_by_key[change.key].project for change in history.changes if change.key in change_by_key), None
        )
        if project is None:
            name_counts[history.name] += 1
            count = name_counts[history.name]
            project = sanitize_line(f"{history.name}-{count}:" if count > 1 else f"{history.name}:")
        for change in history.changes:
            change.project = project
            change_by_key.setdefault(change.key, change)
    if name_counts.total() == 1:
        for change in change_by_key.values():
            change.project = ""
    return list(change_by_key.values())


def _sample_evenly(changes: Sequence[Change]) -> Sequence[Change]:
    if len(changes) <= SAMPLE_SIZE:
        return changes
    return [changes[index * (len(changes) - 1) // (SAMPLE_SIZE - 1)] for index in range(SAMPLE_SIZE)]


def _collect_files(changes: Sequence[Change]) -> tuple[tuple[str, ...], dict[str, list[str]]]:
    """Return the sorted paths of the code files in `changes`, and their current and previous paths by language."""
    project_by_file = {file: change.project for change in changes for file in change.files}
    language_by_path = {}
    previous = []
    for file, project in project_by_file.items():
        if file.language:
            language_by_path[project + file.path] = file.language
            previous += [(sanitize_line(project + path), language) for language, path in file.previous_paths.items()]
    current = [(sanitize_line(path), language) for path, language in sorted(language_by_path.items())]
    return tuple(path for path, _ in current), _group_by_language([*current, *previous])


def _group_by_language(files: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """Return the paths by language, largest group first. Headers and notebooks join a host language."""
    languages: dict[str, list[str]] = {}
    for path, language in files:
        languages.setdefault(language, []).append(path)
    for file_type, hosts in HOST_LANGUAGES.items():
        if paths := languages.pop(file_type, None):
            languages.setdefault(next((name for name in hosts if name in languages), hosts[0]), []).extend(paths)
    return dict(sorted(languages.items(), key=lambda item: (-len(item[1]), item[0])))


def _deduplicate_notes(notes: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(sanitize_line, notes)))


def _build_notes(histories: Sequence[History], matched_authors: Sequence[str], non_code_count: int) -> Iterator[str]:
    for history in histories:
        yield from history.notes if history.matched_authors else [f"{history.name} has no work by this author."]
    if len(matched_authors) > 1:
        yield f"Counted as one person: {format_truncated_list(matched_authors, 6)}."
    if reverted_count := sum(history.reverted_count for history in histories):
        yield f"Not counted: reverts and reverted changes ({reverted_count:,})."
    if non_code_count:
        noun = "change" if non_code_count == 1 else "changes"
        exclusions = (
            "White space, file modes, lock files, vendored and generated code, configuration and docs earn nothing."
        )
        yield f"Not counted: {non_code_count:,} {noun} with no code. {exclusions}"


def _build_unknown_author_error(names: Sequence[str], histories: Sequence[History]) -> InputError:
    identities = sorted({identity for history in histories for identity in history.authors})
    similar = find_similar_identities(names, identities)
    hint = (
        f"Did you mean {' or '.join(similar)}?"
        if similar
        else f"Its authors: {format_truncated_list(identities, 5) or 'none'}."
    )
    repositories = format_truncated_list(history.name for history in histories)
    problem = f"There is no author {' or '.join(map(repr, names))} in {repositories}."
    return InputError(
        sanitize_line(" ".join([problem, hint, *(gap for history in histories for gap in history.warnings)]))
    )
