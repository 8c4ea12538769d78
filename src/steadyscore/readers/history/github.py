"""Fetch an author's merged pull requests from GitHub with the `gh` command."""

import os
import re
import shutil
import subprocess
from collections.abc import Collection, Iterator
from itertools import chain
from time import sleep
from typing import Any

from steadyscore.core.errors import InputError
from steadyscore.readers.history.github_json import (
    JSON_FIELDS,
    UNLIMITED_COUNT,
    ChangedFile,
    GitHubPullRequest,
    build_history,
    parse_json_pages,
    parse_pull_request,
)
from steadyscore.readers.history.work import History

REPOSITORY_PATTERN = re.compile(
    r"(?:(?:https://|git@|(?=github\.com/))(?P<host>\w[\w.-]*)[/:])?"
    r"(?P<owner>\w[\w-]*)/(?P<name>\.?\w[\w.-]*?)(?:\.git)?/?",
    re.ASCII,
)

_REVERT_FIELDS = "number,title,state,mergedAt"
_LOGIN = re.compile(r"@?([a-z0-9][a-z0-9_-]*)")
_MAX_SEARCH_RESULTS = 1000  # GitHub's limit per search, across all pages
_GATEWAY_ERROR = re.compile(rb"\bHTTP 50[234]\b")  # GitHub returns these when a large query is slow
_RETRY_DELAYS = (1, 3, 9)


def fetch_history(match: re.Match[str], names: Collection[str]) -> History:
    host, project = match["host"], f"{match['owner']}/{match['name']}"
    repository = f"{host}/{project}" if host else project
    logins = sorted(login[1] for name in names if (login := _LOGIN.fullmatch(name)))
    pulls = [pull for login in logins for pull in _search_pull_requests(repository, login)]
    if not pulls:  # `names` may hold a full name or a misspelled login, so list all authors
        pulls = _list_pull_requests(repository, UNLIMITED_COUNT, fields="number,title,author")
        logins = sorted({pull.login for pull in pulls if pull.is_authored_by(names)})
        pulls = [pull for login in logins for pull in _search_pull_requests(repository, login)] if logins else pulls
    for pull in pulls:
        if pull.has_truncated_files or any(file.may_be_renamed for file in pull.files or ()):
            endpoint = f"repos/{project}/pulls/{pull.number}/files?per_page=100"
            entries = _run_gh("api", endpoint, "--paginate", *([f"--hostname={host}"] if host else []))
            pull.files = [ChangedFile.model_validate(file) for file in entries]
    reverts = _list_pull_requests(repository, _MAX_SEARCH_RESULTS, "--search=Revert in:title", fields=_REVERT_FIELDS)
    return build_history(project, [*(pull for pull in reverts if "Revert" in pull.title), *pulls], names)


def _search_pull_requests(repository: str, login: str) -> list[GitHubPullRequest]:
    """Return all merged pull requests of `login`, continuing by creation date past the search result limit."""
    pull_by_number: dict[int, GitHubPullRequest] = {}
    query = "sort:created-desc"
    while True:
        page = _list_pull_requests(repository, _MAX_SEARCH_RESULTS, f"--author={login}", f"--search={query}")
        previous_count = len(pull_by_number)
        pull_by_number |= {pull.number: pull for pull in page}
        if len(page) < _MAX_SEARCH_RESULTS or len(pull_by_number) == previous_count:
            return list(pull_by_number.values())
        query = f"sort:created-desc created:<={min(pull.created_at for pull in page)}"


def _list_pull_requests(
    repository: str, limit: int, *filters: str, fields: str = JSON_FIELDS
) -> list[GitHubPullRequest]:
    options = (f"--repo={repository}", "--state=merged", f"--limit={limit}", f"--json={fields}", *filters)
    return [parse_pull_request(data, "gh") for data in _run_gh("pr", "list", *options)]


def _run_gh(*arguments: str) -> Iterator[Any]:
    """Run `gh`, retrying gateway errors, and return the items of the JSON arrays that it prints, one per page."""
    environment = {name: value for name, value in os.environ.items() if name not in ("GH_FORCE_TTY", "CLICOLOR_FORCE")}
    if not shutil.which("gh"):
        raise InputError("Reading GitHub needs the gh command, which is not on the PATH. Or give a clone.")
    for delay in (*_RETRY_DELAYS, None):
        process = subprocess.run(["gh", *arguments], stdin=subprocess.DEVNULL, capture_output=True, env=environment)
        if not process.returncode or delay is None or not _GATEWAY_ERROR.search(process.stderr):
            break
        sleep(delay)
    if process.returncode:
        raise InputError(f"gh failed: {' '.join(process.stderr.decode(errors='replace').split())[:400]}")
    return chain.from_iterable(parse_json_pages(process.stdout.decode(errors="replace"), "The output of gh"))
