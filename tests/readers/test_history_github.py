"""A fake `gh` script replaces GitHub, and enforces GitHub's limits on search results and files."""

import json
import sys

import pytest

from steadyscore import InputError
from steadyscore.readers.history import read_work

FAKE_GH_SCRIPT = """
import json, sys
from pathlib import Path
pulls = json.loads(Path(__file__).with_name("pulls.json").read_text())
options = dict(argument[2:].split("=", 1) for argument in sys.argv if argument.startswith("--") and "=" in argument)
if sys.argv[1] == "api":
    number = int(sys.argv[2].split("/")[4])
    files = [{"filename": f.pop("path"), **f} for p in pulls if p["number"] == number for f in p["files"]]
    pages = [files[start : start + 100] for start in range(0, len(files), 100)]
    print(*map(json.dumps, pages if "--paginate" in sys.argv else pages[:1]), sep="")
elif not options["repo"].endswith("shop/web"):
    sys.exit("GraphQL: Could not resolve to a Repository.")
else:
    pulls.sort(key=lambda pull: pull["createdAt"], reverse=True)
    if "author" in options:
        until = options["search"].partition("created:<=")[2] or "9"
        pulls = [p for p in pulls if p["author"]["login"] == options["author"] and p["createdAt"] <= until][:1000]
    for pull in pulls:
        pull["files"] = [{key: f[key] for key in ("path", "additions", "deletions")} for f in pull["files"][:100]]
    fields = options["json"].split(",")
    print(json.dumps([{key: pull[key] for key in fields} for pull in pulls[: int(options["limit"])]]))
"""


def make_pull(number, *files, login="ada", **overrides):
    files = [{"path": file, "additions": 4, "deletions": 1} if isinstance(file, str) else file for file in files]
    timestamp = f"2026-01-01T00:{number // 60:02}:{number % 60:02}Z"
    return {
        **{"number": number, "title": f"Change {number}", "author": {"login": login, "name": f"{login} Example"}},
        **{"url": f"https://github.com/shop/web/pull/{number}", "state": "MERGED", "createdAt": timestamp},
        **{"mergedAt": timestamp, "mergeCommit": {"oid": f"{number:040}"}, "changedFiles": len(files), "files": files},
    } | overrides


@pytest.fixture
def set_pull_requests(tmp_path, monkeypatch):
    script = tmp_path / "gh"
    script.write_text(f"#!{sys.executable} -S{FAKE_GH_SCRIPT}")
    script.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return lambda *pulls: (tmp_path / "pulls.json").write_text(json.dumps(pulls))


def test_every_page_of_pull_requests_and_of_files_is_read(set_pull_requests):
    set_pull_requests(
        make_pull(0, *(f"src/f{n}.go" for n in range(250))), *(make_pull(n, "a.py") for n in range(1, 1201))
    )
    work = read_work(["shop/web"], ["Ada"])
    assert (len(work.code_changes), len(work.files), work.warnings) == (1201, 251, ())
    assert [work.sample[0].line_count, len(work.sample), work.sample[-1].reference] == [1250, 30, "#1200"]


def test_renamed_file_counts_once(set_pull_requests):
    moved = {"path": "b.py", "additions": 0, "deletions": 0, "status": "renamed", "previous_filename": "a.py"}
    set_pull_requests(make_pull(1, "a.py"), make_pull(2, moved), make_pull(3, "b.py"))
    assert read_work(["https://github.com/shop/web.git"], ["@ada"]).files == ("b.py",)


def test_reverts_and_mode_changes_are_excluded_and_notebooks_count(set_pull_requests):
    revert = make_pull(3, "a.py", login="bob", title='Revert "Change 1"')
    mode_only = {"path": "b.sh", "additions": 0, "deletions": 0}
    set_pull_requests(make_pull(1, "a.py"), make_pull(2, "b.sh", "c.ipynb"), revert, make_pull(4, mode_only))
    work = read_work(["shop/web"], ["ada"])
    assert [change.reference for change in work.code_changes] == ["#2"]
    assert work.languages == {"Python": ["c.ipynb"], "Shell": ["b.sh"]}


def test_author_is_matched_by_full_name_or_suggested(set_pull_requests):
    set_pull_requests(make_pull(1, "a.py"), make_pull(2, "b.py", login="bob"))
    assert read_work(["shop/web"], ["Bob Example"]).files == ("b.py",)
    with pytest.raises(InputError, match="Did you mean ada Example <ada>"):
        read_work(["shop/web"], ["adda"])


def test_errors_name_their_cause(set_pull_requests, tmp_path):
    set_pull_requests()
    with pytest.raises(InputError, match="gh failed: GraphQL: Could not resolve"):
        read_work(["shop/gone"], ["ada"])
    (tmp_path / "clones").mkdir()
    for mistyped_path in ("clones/wbe", "--repo/x", "exports/pulls.json", "web"):
        with pytest.raises(InputError, match="does not exist"):
            read_work([mistyped_path], ["ada"])
    (tmp_path / "gh").unlink()
    with pytest.raises(InputError, match="needs the gh command"):
        read_work(["shop/web"], ["ada"])


def wrap_in_graphql(page):
    return {"data": {"search": {"nodes": [pull | {"files": {"nodes": pull["files"]}} for pull in page]}}}


@pytest.mark.parametrize(
    "serialize",
    [
        lambda first, second: json.dumps(first + second, indent=2).encode("utf-16"),
        lambda first, second: (json.dumps(first) + json.dumps(second)).encode(),
        lambda first, second: json.dumps([first, second]).encode(),
        lambda first, second: "\n".join(map(json.dumps, first + second)).encode(),
        lambda first, second: (json.dumps(wrap_in_graphql(first)) + json.dumps(wrap_in_graphql(second))).encode(),
        lambda first, second: json.dumps([wrap_in_graphql(first), wrap_in_graphql(second)]).encode(),
    ],
    ids=["powershell", "pages", "slurped", "lines", "graphql", "graphql-slurped"],
)
def test_saved_json_counts_each_merged_pull_request_once(tmp_path, serialize):
    first = [
        make_pull(1, "a.py"),
        make_pull(2, "open.py", state="OPEN", mergedAt=None),
        make_pull(3, "x.py", author=None),
    ]
    second = [
        make_pull(1, "a.py"),
        make_pull(4, "b.rs", "Cargo.lock", changedFiles=140),
        make_pull(5, "c.go", login="bob"),
    ]
    (tmp_path / "saved.json").write_bytes(serialize(first, second))
    work = read_work([tmp_path / "saved.json"], ["ada"])
    assert [(change.reference, change.line_count) for change in work.sample] == [("#1", 5), ("#4", 5)]
    assert work.warnings == ("shop/web is incomplete: it lists only some of the files of #4.",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[]", "has no pull requests"),
        ('[{"number": 1, "title": "x"}]', "#1 lacks its author or files. Save them with: gh pr list"),
        ('[{"number": 1, "title": "x", "author": {}, "files": 3}]', "files: input should be a valid list"),
        ('[{"number": 1, "tit', "not valid JSON"),
    ],
)
def test_invalid_saved_json_raises_input_error(tmp_path, text, cause):
    (tmp_path / "saved.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_work([tmp_path / "saved.json"], ["ada"])


@pytest.mark.parametrize(
    ("status", "failure_count", "expected_delays"), [(502, 2, [1, 3]), (502, 9, [1, 3, 9]), (401, 1, [])]
)
def test_only_gateway_errors_are_retried(
    set_pull_requests, tmp_path, monkeypatch, status, failure_count, expected_delays
):
    set_pull_requests(make_pull(1, "a.py"))
    (tmp_path / "failures").write_text("x" * failure_count)
    fail_first = f"""
import pathlib, sys
if remaining := pathlib.Path("failures").read_text():
    pathlib.Path("failures").write_text(remaining[1:])
    sys.exit("HTTP {status}: No reply (graphql)")"""
    (tmp_path / "gh").write_text(f"#!{sys.executable} -S{fail_first}{FAKE_GH_SCRIPT}")
    delays = []
    monkeypatch.setattr("steadyscore.readers.history.github.sleep", delays.append)
    if failure_count == len(expected_delays):
        assert read_work(["shop/web"], ["ada"]).files == ("a.py",)
    else:
        with pytest.raises(InputError, match=f"gh failed: HTTP {status}"):
            read_work(["shop/web"], ["ada"])
    assert delays == expected_delays
