"""Find the pull requests in a commit graph from the merge messages that hosting services write."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

_MERGE_SUBJECT = re.compile(
    r"(?:Merge pull request|Auto merge of|Rollup merge of|Merge) #(?P<github>\d+)\b"
    r"|Merged in \S+ \(pull request #(?P<bitbucket>\d+)\)"
    r"|(?:Merged PR |Pull request #)(?P<azure>\d+): (?P<azure_title>.*)"
    r"|Merge pull request '(?P<gitea_title>.*)' \(#(?P<gitea>\d+)\) from "
)
_SQUASH_SUFFIX = re.compile(r"\(([#!]\d+)\)\.?\s*$")
_GITLAB_TRAILER = re.compile(r"^See merge request \S*(!\d+)\s*$", re.MULTILINE)
_LONG_LIVED_BRANCH = re.compile(
    r"\b(?:from|in|branch) '?(?:[^/\s]+/)?(?:dev|develop|development|main|master|next|staging|release\b\S*)(?![\w/-])"
)


class Commit(NamedTuple):
    sha: str
    parents: str
    author: str
    """The name and e-mail address after `.mailmap` is applied, then as committed, separated by U+0001."""
    committer: str
    subject: str
    body: str
    diff: str

    @property
    def is_merge(self) -> bool:
        return " " in self.parents


class PullRequest(NamedTuple):
    sha: str
    number: str
    title: str
    is_integration: bool = False
    """Whether it merges a long-lived branch, whose squashed pull requests count separately."""


def find_pull_requests(commits: Mapping[str, Commit], tip: str) -> Iterator[tuple[str, PullRequest]]:
    """Yield the SHA of each commit that a pull request merged, with the innermost such pull request."""
    unvisited = dict(commits)
    stack: list[tuple[str, PullRequest | None]] = [(tip, None)]
    while stack:
        sha, outer = stack.pop()
        # Older merges are pushed last, so a commit is assigned to the earliest merge that contains it.
        while commit := unvisited.pop(sha, None):
            pull = _parse_pull_request(commit, outer) or outer
            if commit.is_merge:
                sha, *merged_parents = commit.parents.split()
                stack += [(parent, pull) for parent in merged_parents]
            else:
                if pull:
                    yield sha, pull
                sha = commit.parents


def _parse_pull_request(commit: Commit, outer: PullRequest | None) -> PullRequest | None:
    subject, is_merge = commit.subject, commit.is_merge
    is_integration = is_merge and _LONG_LIVED_BRANCH.search(subject) is not None
    if match := _MERGE_SUBJECT.match(subject):
        number = match["github"] or match["bitbucket"] or match["azure"] or match["gitea"]
        title = match["azure_title"] or match["gitea_title"] or _get_first_body_line(commit)
        return PullRequest(commit.sha, f"#{number}", title, is_integration)
    if "See merge request" in commit.body and (match := _GITLAB_TRAILER.search(commit.body)):
        title = _get_first_body_line(commit) if subject.startswith("Merge branch") else subject
        return PullRequest(commit.sha, match[1], title, is_integration)
    # Inside a pull request, "(#12)" usually refers to an issue, unless the hosting service made the commit.
    may_be_pull_request = is_merge or outer is None or outer.is_integration or commit.committer.startswith("noreply@")
    if may_be_pull_request and (match := _SQUASH_SUFFIX.search(subject)):
        return PullRequest(commit.sha, match[1], subject[: match.start()].rstrip(), is_integration)
    return None


def _get_first_body_line(commit: Commit) -> str:
    line = commit.body.strip().partition("\n")[0].strip()
    return "" if line.startswith("See merge request") else line
