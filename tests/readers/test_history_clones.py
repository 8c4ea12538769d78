import json
import operator
import os
import random
import sys

import pytest
from clones import ADA, BOB, Repo
from hypothesis import given
from hypothesis import strategies as st

from steadyscore import InputError
from steadyscore.readers.history import format_work, git, read_work
from steadyscore.readers.history.merges import Commit, find_pull_requests
from steadyscore.readers.history.paths import HEADER_LANGUAGE, detect_language, is_test_path


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "shop")


def read_repo_work(repo, name="Ada Example", **options):
    return read_work([repo.path], [name], **options)


def summarize_changes(work):
    return [(change.reference, change.title, [file.path for file in change.code_files]) for change in work.code_changes]


def test_merge_commit_is_attributed_to_commit_author_not_merger(repo):
    repo.branch("topic")
    repo.commit("First half", "a.py", lines=10)
    repo.git("checkout", "main")
    repo.commit("Meanwhile (#6)", "other.go", by=BOB)
    repo.merge("main", "Merge branch 'main' into topic", into="topic")
    repo.commit("Second half (#99)", "a.py", "b.ts", "notes.md", lines=5)
    repo.merge("topic", "Merge pull request #7 from ada/topic\n\nAdd baskets")
    repo.commit("Fix totals (#8)", "c.py")

    work = read_repo_work(repo)
    assert summarize_changes(work) == [("#7", "Add baskets", ["a.py", "b.ts"]), ("#8", "Fix totals", ["c.py"])]
    assert [change.line_count for change in work.sample] == [20, 3]
    assert work.notes == ()
    assert summarize_changes(read_repo_work(repo, "bob@example.com")) == [("#6", "Meanwhile", ["other.go"])]
    assert format_work(work) == "#7: Add baskets (Python, TypeScript: a.py, b.ts)\n#8: Fix totals (Python: c.py)"


@pytest.mark.parametrize(
    ("message", "ref"),
    [
        ("Merge branch 'topic' into 'main'\n\nAdd baskets\n\nSee merge request shop/web!4", "!4"),
        ("Merged in topic (pull request #4)\n\nAdd baskets", "#4"),
        ("Merged PR 4: Add baskets", "#4"),
        ("Merge pull request 'Add baskets' (#4) from topic into main", "#4"),
        ("Add baskets (#4)", "#4"),
    ],
)
def test_merge_messages_of_other_hosts_are_parsed(repo, message, ref):
    repo.branch("topic")
    repo.commit("wip", "a.py")
    repo.merge("topic", message)
    assert summarize_changes(read_repo_work(repo)) == [(ref, "Add baskets", ["a.py"])]


def test_pull_requests_in_release_branch_count_separately(repo):
    repo.branch("develop")
    repo.commit("Squashed (#1)", "a.py")
    repo.branch("topic")
    repo.commit("Merged", "b.py")
    repo.merge("topic", "Merge pull request #2 from ada/topic", into="develop")
    repo.merge("develop", "Merge pull request #3 from shop/develop")
    assert summarize_changes(read_repo_work(repo)) == [("#1", "Squashed", ["a.py"]), ("#2", "Merged", ["b.py"])]


@given(st.lists(st.tuples(st.integers(0, 99), st.none() | st.integers(0, 99)), max_size=30))
def test_commit_is_assigned_to_at_most_one_descendant_pull_request(parent_indexes):
    commits, ancestors = {"0": Commit("0", "", "", "", "Start", "", "")}, {"0": set()}
    for number, (first, second) in enumerate(parent_indexes, 1):
        parents = list(dict.fromkeys(str(parent % number) for parent in (first, second) if parent is not None))
        subject = f"Merge pull request #{number} from a/b" if len(parents) > 1 else "Work"
        commits[str(number)] = Commit(str(number), " ".join(parents), "", "", subject, "", "")
        ancestors[str(number)] = set(parents).union(*(ancestors[parent] for parent in parents))
    assignments = list(find_pull_requests(commits, str(len(parent_indexes))))
    assert len(assignments) == len(dict(assignments))
    for sha, pull in assignments:
        first_parent = commits[pull.sha].parents.split()[0]
        assert sha in ancestors[pull.sha] - ancestors[first_parent] - {first_parent}


def test_commits_are_counted_with_note_when_there_are_no_pull_requests(repo):
    repo.commit("One", "a.py")
    repo.commit("Two", "a.py")
    work = read_repo_work(repo)
    assert [change.reference for change in work.code_changes] == [
        sha[:8] for sha in repo.git("rev-parse", "@~", "@").split()
    ]
    assert work.notes == (
        "shop, branch main: this author has no pull requests in its history, so commits are counted.",
    )


def test_direct_commits_count_individually(repo):
    repo.commit("Pushed", "a.py")
    repo.branch("topic")
    repo.commit("First half", "b.py")
    repo.commit("Second half", "b.py")
    repo.merge("topic", "Merge pull request #1 from ada/topic\n\nReviewed")
    assert [change.title for change in read_repo_work(repo).code_changes] == ["Pushed", "Reviewed"]
    assert "1 of this author's 3 commits came through no pull request" in read_repo_work(repo).notes[0]
    assert len(read_repo_work(repo, commits=True).code_changes) == 3


@pytest.mark.parametrize("seed", range(3))
def test_additional_commits_never_decrease_counts(repo, seed):
    rng, previous = random.Random(seed), (0, 0, 0)
    for number in range(12):
        path = f"{rng.choice(['', '', 'vendor/'])}f{number}.{rng.choice(['py', 'js', 'ts', 'h', 'cpp', 'md'])}"
        (repo.path / "vendor").mkdir(exist_ok=True)
        if number and rng.random() < 0.5:
            repo.git("mv", rng.choice(repo.git("ls-files").split()), path)
        repo.commit(f"Work{rng.choice(['', f' (#{number})'])}", path, content=f"line_{number}\n" * 2)
        work = read_repo_work(repo)
        counts = (len(work.code_changes), len(work.files), len(work.languages))
        assert all(map(operator.ge, counts, previous, strict=True))
        previous = counts


def test_line_ending_whitespace_and_mode_changes_are_excluded(repo):
    repo.commit("Write", "a.py", "b.go", "c.sh", "d.rs", by=BOB, content="if x:\n\ty()\n")
    (repo.path / "a.py").write_bytes(b"\xef\xbb\xbfif x:\r\n\ty()\r\n")
    (repo.path / "b.go").write_text("if x:  \n\n    y()")
    (repo.path / "c.sh").chmod(0o755)
    repo.commit("Tidy")
    repo.commit("Run the formatter", "d.rs")
    repo.commit("Ignore it", ".git-blame-ignore-revs", by=BOB, content=f"# rustfmt\n{repo.git('rev-parse', '@')}\n")
    assert read_repo_work(repo).files == ()
    (repo.path / "a.py").write_text("if x:\n\ty()\n\tz()\n")
    (repo.path / "b.go").write_text("if x:\n\ty()\n")
    repo.commit("Fix and tidy")
    assert read_repo_work(repo).files == ("a.py",)
    assert read_repo_work(repo).sample[0].line_count < 5


def test_reverted_commit_is_excluded_until_reapplied(repo):
    repo.commit("Add", "kept.py")
    repo.commit("Add", "a.go")
    repo.commit("Add", "later.py")
    repo.git("revert", "--no-edit", "@~", by=ADA)
    assert read_repo_work(repo).files == ("kept.py", "later.py")
    assert read_repo_work(repo).notes[-1] == "Not counted: reverts and reverted changes (2)."
    repo.git("revert", "--no-edit", "@")
    assert [change.title for change in read_repo_work(repo).code_changes] == ["Add"] * 3


def test_reverted_merge_and_squash_pull_requests_are_excluded(repo):
    repo.branch("topic")
    repo.commit("First half", "a.py")
    repo.commit("Second half", "b.py")
    repo.merge("topic", "Merge pull request #1 from ada/topic")
    repo.git("revert", "--no-edit", "-m", "1", "@")
    repo.commit("Add baskets (#2)", "c.py")
    repo.git("rm", "c.py")
    repo.commit('Revert "Add baskets" (#3)\n\nReverts shop/web#2', by=BOB)
    repo.commit("Revert to the old layout when offline (#4)", "d.py")
    assert read_repo_work(repo).files == ("d.py",)


def test_notebook_output_changes_are_excluded(repo):
    def commit_notebook(title, source, output):
        cell = {"cell_type": "code", "source": [source], "outputs": [output] * 300}
        (repo.path / "churn.ipynb").write_text(json.dumps({"cells": [cell]}, indent=1))
        repo.commit(title)

    commit_notebook("Model churn", "fit()", "0.7")
    commit_notebook("Run again", "fit()", "0.8")
    work = read_repo_work(repo)
    assert [(change.title, change.line_count) for change in work.sample] == [("Model churn", None)]
    assert work.languages == {"Python": ["churn.ipynb"]}
    repo.commit("Plot", "plot.R")
    assert list(read_repo_work(repo).languages) == ["R"]


def test_unmerged_checked_out_branch_is_excluded(repo):
    repo.commit("Merged", "a.py")
    repo.branch("unmerged")
    repo.commit("Not yet", "b.py")
    assert read_repo_work(repo).files == ("a.py",)
    assert read_repo_work(repo, branch="unmerged").files == ("a.py", "b.py")


def test_fetched_commits_count_before_pull(repo, tmp_path):
    copy = repo.clone(tmp_path / "copy")
    repo.commit("Merged since", "a.py")
    repo.git("-C", copy, "fetch")
    assert read_work([copy], ["Ada Example"]).files == ("a.py",)


def test_renamed_file_counts_once_regardless_of_renaming_author(repo):
    repo.commit("Write", "a.js")
    repo.rename("Move", "a.js", "src/b.js", by=BOB)
    repo.commit("Edit", "src/b.js")
    repo.rename("Convert", "src/b.js", "src/c.ts")
    assert read_repo_work(repo).languages == {"JavaScript": ["src/c.ts"]}
    repo.commit("Add types", "src/c.ts")
    assert (read_repo_work(repo).files, list(read_repo_work(repo).languages)) == (
        ("src/c.ts",),
        ["JavaScript", "TypeScript"],
    )
    repo.commit("A new file takes the old name", "a.js")
    assert read_repo_work(repo).files == ("a.js", "src/c.ts")


def test_generated_vendored_empty_and_symlinked_files_are_excluded(repo):
    repo.commit("Own", "src/a.c", "src/a.h")
    repo.commit("Marks", ".gitattributes", content="api/** linguist-generated\nlib/** linguist-vendored=true\n")
    repo.commit("Marked", "api/client.rb", "lib/copy.php")
    repo.commit("Stamped", "kinds.go", content="// Code generated by stringer. DO NOT EDIT.\npackage kinds\n")
    repo.commit("Empty", "x.rs", "y.kt", content="")
    repo.commit("Vendored", "vendor/left.js")
    repo.rename("Adopted", "vendor/left.js", "src/left.js")
    (repo.path / "link.py").symlink_to("README.md")
    repo.commit("Linked")
    work = read_repo_work(repo)
    assert work.languages == {"C": ["src/a.c", "src/a.h"]}
    assert [change.title for change in work.code_changes] == ["Own"]
    assert work.notes[-1].startswith("Not counted: 7 changes with no code.")


EXCLUDED_PATHS = """
package-lock.json yarn.lock go.sum Cargo.lock node_modules/x/i.js vendor/x/y.go a/third_party/z.cc dist/app.js
app.min.js api.pb.go api_pb2.py Form.Designer.cs src/__generated__/q.ts config.yaml pyproject.toml Dockerfile
Makefile webpack.config.js .eslintrc.js setup.py build.gradle.kts .github/scripts/x.sh README.md docs/conf.py
page.html style.css data.csv logo.png go py
"""


@pytest.mark.parametrize("path", EXCLUDED_PATHS.split())
def test_excluded_paths_have_no_language(path):
    assert detect_language(path) is None


def test_languages_and_test_files_are_detected_from_path():
    expected = {
        **{"a.PY": "Python", "a.tsx": "TypeScript", "a.mts": "TypeScript", "a.cs": "C#", "a.hpp": "C++", "a.R": "R"},
        **{"a.zsh": "Shell", "a.mm": "Objective-C", "a.h": HEADER_LANGUAGE, "a.cbl": "COBOL", "pkg/pods/list.go": "Go"},
        **{"src/docs/render.rs": "Rust", "src/build/plan.rs": "Rust", "app/config.py": "Python"},
    }
    assert {path: detect_language(path) for path in expected} == expected
    assert all(
        map(is_test_path, ["tests/a.py", "a_test.go", "a.spec.ts", "CartTest.java", "test_a.py", "__tests__/a.js"])
    )
    assert not any(map(is_test_path, ["contest.py", "latest/a.py", "src/Inspect.java"]))


def test_mailmap_merges_identities_in_normal_and_bare_clones(repo, tmp_path):
    repo.commit("New name", "a.py", by="Zoë Example <zoe@example.com>")
    repo.commit("Old name", "b.py", by="zz <zz@old.example>")
    repo.commit("Map", ".mailmap", by=BOB, content="Zoë Example <zoe@example.com> <zz@old.example>\n")
    bare = repo.clone(tmp_path / "shop.git", "--bare")
    for path, name in ((repo.path, "zoe\u0308  EXAMPLE"), (repo.path, "ZZ@old.example"), (bare, "zoe@example.com")):
        work = read_work([path], [name])
        assert (work.author, work.files) == ("Zoë Example <zoe@example.com>", ("a.py", "b.py"))


@pytest.mark.parametrize("name", ["Ada Exmaple", "ada", "ada@exampel.com"])
def test_unknown_author_error_suggests_similar_identities(repo, name):
    repo.commit("Work", "a.py")
    with pytest.raises(InputError, match=f"There is no author '{name}' in shop. Did you mean {ADA}"):
        read_repo_work(repo, name)


def test_multiple_clones_are_combined_and_deduplicated(repo, tmp_path):
    repo.commit("Shop (#1)", "main.py")
    other = Repo(tmp_path / "till")
    other.commit("Till (#1)", "main.py")
    copy = repo.clone(tmp_path / "copy")
    repo.commit("Later (#2)", "main.py")
    work = read_work([copy, other.path, repo.path, Repo(tmp_path / "idle").path], ["ada@example.com"])
    assert [change.reference for change in work.code_changes] == ["copy:#1", "till:#1", "copy:#2"]
    assert work.files == ("copy:main.py", "till:main.py")
    assert work.notes == ("idle has no work by this author.",)


def test_shallow_clone_is_reported_and_boundary_commit_is_excluded(repo, tmp_path):
    repo.commit("Everything", "a.py", "b.go", "c.rs", by=BOB)
    repo.commit("At the edge", "d.py")
    repo.commit("Inside", "e.py")
    work = read_work([repo.clone(tmp_path / "thin", "--depth=2")], ["Ada Example"])
    assert work.files == ("e.py",)
    assert work.warnings == ("thin is a shallow clone, so its history is incomplete: run git fetch --unshallow.",)


def test_partial_clone_is_read_without_fetching(repo, tmp_path):
    repo.commit("Write", "a.py")
    repo.git("mv", "a.py", "b.py")
    repo.commit("Move and edit", "b.py", lines=1)
    repo.git("config", "uploadpack.allowFilter", "true")
    partial = repo.clone(tmp_path / "partial", "--filter=blob:none", "--no-checkout")
    before = sorted((partial / ".git/objects").rglob("*"))
    work = read_work([partial], ["Ada Example"])
    assert len(work.code_changes) == 2
    assert "partial is a partial clone" in work.warnings[0]
    assert sorted((partial / ".git/objects").rglob("*")) == before


def test_clone_configuration_executes_no_program_and_changes_no_result(repo, tmp_path):
    repo.commit("Drivers", ".gitattributes", by=BOB, content="* diff=own\n")
    repo.commit("Write (#1)", "src/a.py")
    repo.rename("Move (#2)", "src/a.py", "src/b.py")
    header, _, message = repo.git("cat-file", "commit", "@").partition("\n\n")
    signature = "gpgsig -----BEGIN PGP SIGNATURE-----\n \n -----END PGP SIGNATURE-----"
    (tmp_path / "signed").write_text(f"{header}\n{signature}\n\n{message}\n")
    repo.git("update-ref", "HEAD", repo.git("hash-object", "-w", "-t", "commit", tmp_path / "signed"))
    before = read_repo_work(repo)

    marker_file, program = tmp_path / "ran", tmp_path / "program"
    program.write_text(f"#!/bin/sh\ntouch {marker_file}\n")
    program.chmod(0o755)
    programs = "core.pager pager.log diff.external diff.own.command diff.own.textconv core.fsmonitor gpg.program"
    settings = dict.fromkeys(programs.split(), program) | {
        **{"log.showSignature": "true", "color.ui": "always", "diff.renames": "false", "diff.relative": "true"},
        **{"diff.orderFile": "missing", "i18n.logOutputEncoding": "UTF-16", "format.pretty": "oneline"},
    }
    for name, value in settings.items():
        repo.git("config", name, value)
    after = read_work([repo.path / "src"], ["Ada Example"])
    assert not marker_file.exists()
    assert (summarize_changes(after), [change.line_count for change in after.sample]) == (
        summarize_changes(before),
        [3, 0],
    )
    repo.git("log", "-1")
    assert marker_file.exists()  # plain git does execute the configured program


@pytest.mark.skipif(sys.platform != "linux", reason="other file systems refuse these names")
def test_special_characters_in_names_are_not_interpreted(repo, monkeypatch):
    names = ["--output=x.py", "two\nlines.py", "tab\t R100.py", "日本語.py", os.fsdecode(b"caf\xe9.py"), ":(top)q.py"]
    repo.commit("[red]Odd\x1b[0m (#1)", *names, by="--all <-p@example.com>", content="x\n")
    monkeypatch.setattr(git, "_CHUNK_BYTES", 7)
    monkeypatch.setenv("GIT_DIR", "elsewhere")
    work = read_repo_work(repo, "--all")
    assert work.files == ("--output=x.py", ":(top)q.py", "caf\ufffd.py", "tab R100.py", "two lines.py", "日本語.py")
    assert work.sample[0].line_count == 6
    assert len(format_work(work).splitlines()) == 1
    with pytest.raises(InputError, match="has no branch '--output=x'"):
        read_repo_work(repo, branch="--output=x")


def test_invalid_source_or_author_raises_input_error(repo, tmp_path):
    with pytest.raises(InputError, match="is not a git clone"):
        read_work([tmp_path], ["Ada"])
    repo.git("init", tmp_path / "new")
    with pytest.raises(InputError, match="new has no commits"):
        read_work([tmp_path / "new"], ["Ada"])
    with pytest.raises(InputError, match="Give the author's name"):
        read_repo_work(repo, " ")
