"""Read an author's merged work from a local clone, with one pass of `git log` and no network access."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from steadyscore.core.errors import InputError
from steadyscore.readers.history.authors import format_identity, get_aliases
from steadyscore.readers.history.blobs import BLANK_FINGERPRINT, BlobSummary, read_blob_summaries
from steadyscore.readers.history.git import LOG_COMMAND, Git
from steadyscore.readers.history.merges import Commit, PullRequest, find_pull_requests
from steadyscore.readers.history.paths import NOTEBOOK_LANGUAGE, detect_language
from steadyscore.readers.history.reverts import ChangeMessage, find_reverted
from steadyscore.readers.history.work import Change, File, FileTracker, History

_LOG_FORMAT = "--format=%x00%H%n%P%n%aN%x01%aE%x01%an%x01%ae%n%ce%n%s%n%b"
_DIFF_ENTRY = re.compile(r":(\d+) (\d+) (\w+) (\w+) (?:R\d+\0([^\0]+)|(\w))\0([^\0]+)", re.ASCII)
"""One file in `git log --raw -z`: old and new mode, old and new blob, old path or else status, and path."""
_DEFAULT_BRANCHES = ("main", "master", "trunk")
_LINGUIST_ATTRIBUTES = ("linguist-generated", "linguist-vendored", "linguist-documentation")
_REGULAR_FILE_MODES = ("100644", "100755")
_EMPTY_BLOBS = (  # SHA-1 and SHA-256
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
)

type _DiffEntry = tuple[str, ...]
"""The groups of `_DIFF_ENTRY`."""


class Clone:
    def __init__(self, path: Path, branch: str | None = None) -> None:
        output = Git(path).read_text("rev-parse", "--is-shallow-repository", "--git-dir", "--show-cdup")
        shallow_flag, git_directory, *path_to_root = output.splitlines()  # a bare clone prints no path to a work tree
        self._git = Git(path.joinpath(*path_to_root))
        root = (self._git.path if path_to_root else path / git_directory).resolve()
        self._name = root.name.removesuffix(".git") or root.parent.name
        self._is_shallow = shallow_flag == "true"
        config_keys = self._git.read_text("config", "--list", "--name-only").splitlines()
        self._is_partial = any(name.endswith((".promisor", ".partialclone")) for name in config_keys)
        self._branch, self._tip = self._resolve_branch(branch)
        self._file_tracker = FileTracker()
        self._change_by_sha: dict[str, Change] = {}
        self._changed_files: set[File] = set()

    def read_history(self, names: Collection[str], count_commits: bool = False) -> History:
        """Return the history of the author whose normalized aliases are `names`."""
        commits = {commit.sha: commit for commit in self._read_commits()}
        author_fields = {author: author.split("\1")[:4] for author in {commit.author for commit in commits.values()}}
        identity_by_author = {author: format_identity(*parts[:2]) for author, parts in author_fields.items()}
        matched_identities = {
            identity_by_author[author]
            for author, parts in author_fields.items()
            if not (get_aliases(*parts[:2]) | get_aliases(*parts[2:])).isdisjoint(names)
        }
        matched_authors = {author for author, name in identity_by_author.items() if name in matched_identities}
        own_shas = {sha for sha, commit in commits.items() if commit.author in matched_authors and not commit.is_merge}
        pulls = {sha: pull for sha, pull in find_pull_requests(commits, self._tip) if sha in own_shas}
        reverted_shas = self._find_reverted_commits(commits, own_shas, pulls)
        if count_commits:
            pulls = {}
        changes = self._build_changes(commits, own_shas - reverted_shas, pulls)
        history = History(self._name, changes, matched_identities, {*identity_by_author.values()})
        history.reverted_count = len({pulls[sha].sha if sha in pulls else sha for sha in reverted_shas})
        if self._is_shallow or any(".gitattributes" in commit.diff for commit in commits.values()):
            self._exclude_marked_files()
        history.notes = list(self._build_notes(len(own_shas), len(pulls), count_commits))
        if self._is_shallow:
            history.warnings.append(
                f"{self._name} is a shallow clone, so its history is incomplete: run git fetch --unshallow."
            )
        if self._is_partial:
            unknown_details = "sizes, edited renames, changes of white space and marks of generated code are unknown"
            history.warnings.append(f"{self._name} is a partial clone, so it is incomplete: {unknown_details}.")
        else:
            history.count_lines = self._count_lines
        return history

    def _resolve_branch(self, branch: str | None) -> tuple[str, str]:
        """Return the name and tip SHA of the target branch. HEAD may be unmerged, so it is tried last."""
        candidates = [branch]
        if branch is None:
            ref_format = "--format=%(symref:lstrip=3)"
            default = self._git.read_text("for-each-ref", ref_format, "refs/remotes/origin/HEAD").split()
            candidates = [
                f"{prefix}{name}" for name in (*default, *_DEFAULT_BRANCHES) for prefix in ("heads/", "origin/")
            ]
            candidates.append("HEAD")
        valid_names = [name for name in candidates if name and name.isprintable()]
        output = self._git.read_text(
            "cat-file", "--batch-check", stdin=(f"{name}^{{commit}}\n" for name in valid_names)
        )
        lines = zip(valid_names, output.splitlines(), strict=True)
        tips = {name: line.split()[0] for name, line in lines if not line.endswith(("missing", "ambiguous"))}
        if not tips:
            raise InputError(f"{self._git.path} has no {'commits' if branch is None else f'branch {branch!r}'}.")
        name, tip = next(iter(tips.items()))
        name = name.removeprefix("heads/")
        remote_tip = tips.get(f"origin/{name}")
        if remote_tip and not self._git.read_text("rev-list", "-1", tip, f"^{remote_tip}", "--"):
            tip = remote_tip  # the local branch is behind its remote-tracking branch
        return name, tip

    def _read_commits(self) -> Iterator[Commit]:
        """Yield the branch's commits, children before parents."""
        options = ("--date-order", "--raw", "-M100%" if self._is_partial else "-M", _LOG_FORMAT)
        mailmap = ("-c", f"mailmap.blob={self._tip}:.mailmap")
        for record in self._git.read_records(*mailmap, *LOG_COMMAND, *options, self._tip, "--"):
            header, _, diff = record.partition("\0")
            sha, parents, author, committer, subject, body = header.split("\n", 5)
            if self._is_shallow and not parents:
                diff = ""  # the boundary commit of a shallow clone appears to add every file
            yield Commit(sha, parents, author, committer, subject, body, diff)

    def _find_reverted_commits(
        self, commits: dict[str, Commit], own_shas: set[str], pulls: dict[str, PullRequest]
    ) -> set[str]:
        """Return the `own_shas` that are reverts or remain reverted, directly or through their pull request."""
        reverted = find_reverted(
            ChangeMessage(sha, commit.subject, commit.body) for sha, commit in reversed(commits.items())
        )
        return {sha for sha in own_shas if sha in reverted or (sha in pulls and pulls[sha].sha in reverted)}

    def _build_changes(
        self, commits: dict[str, Commit], counted_shas: set[str], pulls: dict[str, PullRequest]
    ) -> list[Change]:
        entries = {sha: _DIFF_ENTRY.findall(commit.diff) for sha, commit in commits.items() if sha in counted_shas}
        summaries = {} if self._is_partial else read_blob_summaries(self._git, _list_code_blobs(entries.values()))
        ignored_shas = self._read_ignored_revisions()
        changes: dict[str, Change] = {}
        for sha, commit in reversed(commits.items()):
            if sha in counted_shas:
                key, number, title, _ = pulls.get(sha) or (sha, "", "", False)
                if (change := changes.get(number or key)) is None:
                    change = changes[number or key] = Change(key, number, title or commit.subject, [])
                if sha not in ignored_shas and key not in ignored_shas:
                    self._add_files(entries[sha], change, summaries)
                    self._change_by_sha[sha] = change
                    continue
            if " R" in commit.diff:
                for *_, old_path, _, path in _DIFF_ENTRY.findall(commit.diff):
                    if old_path:
                        self._file_tracker.rename(old_path, path)
        return list(changes.values())

    def _read_ignored_revisions(self) -> set[str]:
        """Return the SHAs in `.git-blame-ignore-revs`, which are formatting-only commits."""
        if self._is_partial:
            return set()
        listing = self._git.read_text("cat-file", "--batch", stdin=[f"{self._tip}:.git-blame-ignore-revs\n"])
        return {line.partition("#")[0].strip() for line in listing.splitlines()[1:]}

    def _add_files(self, entries: list[_DiffEntry], change: Change, summaries: dict[str, BlobSummary]) -> None:
        for old_mode, mode, old_blob, blob, old_path, status, path in entries:
            file = self._file_tracker.resolve(path, old_path, is_added=status == "A")
            before, after = summaries.get(old_blob), summaries.get(blob)
            is_edited = blob != old_blob and not (before and after and before.fingerprint == after.fingerprint)
            if status == "D":
                mode, blob, after = old_mode, old_blob, before
            is_blank = blob in _EMPTY_BLOBS or (after and after.fingerprint == BLANK_FINGERPRINT)
            is_code = mode in _REGULAR_FILE_MODES and not is_blank and not (after and after.is_generated)
            # Renaming a vendored file does not make it the author's code.
            is_own_change = is_edited or (old_path and detect_language(old_path))
            if is_code and is_own_change and (language := detect_language(path)):
                file.record_change(path, language, is_edited=is_edited)
                self._changed_files.add(file)
                change.files.append(file)

    def _exclude_marked_files(self) -> None:
        """Clear the `language` of files that `.gitattributes` marks as generated, vendored or documentation."""
        files = list(self._changed_files)
        output = self._git.read_text(
            "check-attr", "-z", "--stdin", *_LINGUIST_ATTRIBUTES, stdin=(f"{file.path}\0" for file in files)
        )
        fields = output.split("\0")
        marked_paths = {
            path for path, value in zip(fields[::3], fields[2::3], strict=False) if value in ("set", "true")
        }
        for file in files:
            if file.path in marked_paths:
                file.language = None

    def _count_lines(self, changes: Collection[Change]) -> None:
        shas = [f"{sha}\n" for sha, change in self._change_by_sha.items() if change in changes]
        if not shas:
            return
        options = ("--no-walk", "--stdin", "--numstat", "-M", "-w", "--diff-algorithm=myers", "--format=%x00%H")
        for record in self._git.read_records(*LOG_COMMAND, *options, stdin=shas):
            fields = iter(record.split("\0"))
            change = self._change_by_sha[next(fields)]
            for entry in fields:
                added, deleted, path = entry.lstrip("\n").split("\t", 2)
                if not path:  # a rename: the old and new paths follow
                    _, path = next(fields), next(fields)
                # The lines of a notebook are mostly output.
                if (
                    added != "-"
                    and self._file_tracker.get_or_create(path).language
                    and detect_language(path) not in (None, NOTEBOOK_LANGUAGE)
                ):
                    change.line_count = (change.line_count or 0) + int(added) + int(deleted)

    def _build_notes(self, commit_count: int, pull_commit_count: int, count_commits: bool) -> Iterator[str]:
        location = f"{self._name}, branch {self._branch}"
        if commit_count and not pull_commit_count:
            cause = "" if count_commits else "this author has no pull requests in its history, so "
            yield f"{location}: {cause}commits are counted."
        elif direct_count := commit_count - pull_commit_count:
            yield (
                f"{location}: {direct_count:,} of this author's {commit_count:,} commits came through no pull request, "
                "and are counted one by one."
            )


def _list_code_blobs(entries_by_commit: Iterable[list[_DiffEntry]]) -> dict[str, str]:
    """Return the path of each version of a code file that these commits replace or write."""
    return {
        blob_id: path
        for entries in entries_by_commit
        for _, _, old_blob, blob, _, _, path in entries
        if detect_language(path)
        for blob_id in (old_blob, blob)
        if blob_id.strip("0")
    }
