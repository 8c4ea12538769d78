"""Parse GitHub's JSON for pull requests, and convert it to a `History`."""

import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, AliasPath, BaseModel, Field, ValidationError

from steadyscore.core.checks.messages import format_truncated_list
from steadyscore.core.errors import InputError
from steadyscore.readers.history.authors import format_identity, get_aliases
from steadyscore.readers.history.paths import NOTEBOOK_LANGUAGE, detect_language
from steadyscore.readers.history.reverts import ChangeMessage, find_reverted
from steadyscore.readers.history.work import Change, FileTracker, History
from steadyscore.readers.text import build_nesting_error, read_text

JSON_FIELDS = "number,title,author,url,state,createdAt,mergedAt,mergeCommit,changedFiles,files"
UNLIMITED_COUNT = 1_000_000

_NON_SPACE = re.compile(r"[^\s\ufeff]")
_SAVE_HINT = f"Save them with: gh pr list --state merged --limit {UNLIMITED_COUNT} --json {JSON_FIELDS}"


def _make_aliased_field(*paths: str, default: Any = None) -> Any:
    """Declare a field that `gh pr list`, GraphQL and REST store under different dotted `paths`."""
    return Field(default, validation_alias=AliasChoices(*(AliasPath(*path.split(".")) for path in paths)))


class ChangedFile(BaseModel):
    path: str = _make_aliased_field("path", "filename", default=...)
    previous_path: str | None = _make_aliased_field("previous_filename")
    status: str = _make_aliased_field("changeType", "status", default="")
    additions: int | None = None
    deletions: int | None = None

    @property
    def line_count(self) -> int | None:
        return None if self.additions is None else self.additions + (self.deletions or 0)

    @property
    def may_be_renamed(self) -> bool:
        """Whether the file may be a rename whose previous path the listing omits."""
        return not self.previous_path and (
            self.status.lower() == "renamed" or (self.line_count == 0 and not self.status)
        )


class GitHubPullRequest(BaseModel):
    number: int
    title: str
    login: str = _make_aliased_field("author.login", "user.login", default="")
    name: str | None = _make_aliased_field("author.name")
    url: str = _make_aliased_field("html_url", "url", default="")
    state: str | None = None
    created_at: str = _make_aliased_field("createdAt", "created_at", default="")
    merged_at: str | None = _make_aliased_field("mergedAt", "merged_at")
    sha: str | None = _make_aliased_field("mergeCommit.oid", "merge_commit_sha")
    file_count: int = _make_aliased_field("changedFiles", "changed_files", "files.totalCount", default=0)
    files: list[ChangedFile] | None = _make_aliased_field("files.nodes", "files")

    @property
    def is_merged(self) -> bool:
        if "merged_at" in self.model_fields_set:
            return self.merged_at is not None and not self.merged_at.startswith("0001")
        return (self.state or "merged").lower() == "merged"

    @property
    def project(self) -> str:
        return "/".join(self.url.split("/")[-4:-2])

    @property
    def has_truncated_files(self) -> bool:
        return len(self.files or ()) < self.file_count

    def is_authored_by(self, names: Collection[str]) -> bool:
        return not get_aliases(self.name or "", self.login).isdisjoint(names)


def read_saved_histories(path: Path, names: Collection[str]) -> list[History]:
    """Return one history per repository in a JSON file of pull requests, which may hold several pages."""
    pulls_by_project: dict[str, list[GitHubPullRequest]] = {}
    for data in _find_pull_request_objects(list(parse_json_pages(read_text(path), path))):
        pull = parse_pull_request(data, path)
        if "files" not in data or not data.keys() & {"author", "user"}:
            raise InputError(f"{path}: pull request #{pull.number} lacks its author or files. {_SAVE_HINT}")
        pulls_by_project.setdefault(pull.project or path.stem, []).append(pull)
    if not pulls_by_project:
        raise InputError(f"{path} has no pull requests. {_SAVE_HINT}")
    return [build_history(name, pulls, names) for name, pulls in pulls_by_project.items()]


def parse_json_pages(text: str, location: object) -> Iterator[Any]:
    """Yield each of the concatenated JSON values in `text`."""
    position = 0
    while start := _NON_SPACE.search(text, position):
        try:
            page, position = json.JSONDecoder().raw_decode(text, start.start())
        except RecursionError:
            raise build_nesting_error(location) from None
        except ValueError as error:
            raise InputError(f"{location} is not valid JSON ({error}).") from None
        yield page


def _find_pull_request_objects(data: Any) -> Iterator[dict[str, Any]]:
    """Yield the pull request objects in `data`, at any depth of pages or GraphQL nodes."""
    stack = [data]
    while stack:
        item = stack.pop()
        if isinstance(item, dict) and "number" in item:
            yield item
        elif isinstance(item, dict | list):
            stack += reversed(item.values() if isinstance(item, dict) else item)


def parse_pull_request(data: Any, location: object) -> GitHubPullRequest:
    try:
        return GitHubPullRequest.model_validate(data)
    except ValidationError as validation_error:
        error = validation_error.errors()[0]
        field = ".".join(map(str, error["loc"]))
        raise InputError(f"{location}: a pull request's {field}: {error['msg'].lower()}. {_SAVE_HINT}") from None


def build_history(name: str, pulls: list[GitHubPullRequest], names: Collection[str]) -> History:
    pull_by_number = {pull.number: pull for pull in pulls if pull.is_merged}
    file_tracker = FileTracker()
    path_by_base_name: dict[str, str] = {}
    pull_by_change: dict[Change, GitHubPullRequest] = {}
    ordered = sorted(pull_by_number.values(), key=lambda pull: (pull.merged_at or "", pull.number))
    reverted = find_reverted(ChangeMessage(str(pull.number), pull.title) for pull in ordered)
    for pull in ordered:
        is_own = pull.is_authored_by(names) and str(pull.number) not in reverted
        change = Change(pull.sha or pull.url or f"{name}#{pull.number}", f"#{pull.number}", pull.title, [])
        for entry in pull.files or ():
            # Without a previous path, the most likely origin is a file with the same base name.
            base_name = entry.path.rpartition("/")[2]
            old_path = entry.previous_path or (path_by_base_name.get(base_name) if entry.may_be_renamed else None)
            file = file_tracker.resolve(entry.path, old_path, is_added=entry.status.lower() == "added")
            path_by_base_name[base_name] = entry.path
            is_edited = entry.line_count != 0
            is_moved = old_path and old_path != entry.path and detect_language(old_path)
            if is_own and (is_edited or is_moved) and (language := detect_language(entry.path)):
                file.record_change(entry.path, language, is_edited=is_edited)
                change.files.append(file)
                if language != NOTEBOOK_LANGUAGE and entry.line_count is not None:
                    change.line_count = (change.line_count or 0) + entry.line_count
        if is_own:
            pull_by_change[change] = pull
    is_own_by_identity = {
        format_identity(pull.name or "", pull.login): pull.is_authored_by(names) for pull in pulls if pull.login
    }
    matched_authors = {identity for identity, is_own in is_own_by_identity.items() if is_own}
    history = History(name, list(pull_by_change), matched_authors, set(is_own_by_identity))
    history.reverted_count = sum(pull.is_authored_by(names) for pull in ordered) - len(pull_by_change)
    if truncated := [change.number for change, pull in pull_by_change.items() if pull.has_truncated_files]:
        history.warnings.append(
            f"{name} is incomplete: it lists only some of the files of {format_truncated_list(truncated)}."
        )
    if any(pull.state is None and pull.merged_at is None for pull in pull_by_change.values()):
        history.notes.append(f"{name} does not say which pull requests were merged, so all are counted.")
    return history
