import json

import pytest
from clones import Repo
from support import EXAMPLES, ScriptedJudge, run_cli

import steadyscore
from steadyscore.core.locked import NO_POSITION

PROJECT = EXAMPLES / "rating" / "fictional-project.json"


def saved(path, pulls, files, languages):
    paths = [f"f{n}.{('py', 'go', 'rs', 'rb')[n % languages]}" for n in range(files)]
    entry = {"title": "Work", "author": {"login": "ada"}, "state": "MERGED", "files": [{"path": p} for p in paths]}
    path.write_text(json.dumps([entry | {"number": number} for number in range(pulls)]))
    return path


@pytest.mark.parametrize(
    ("counts", "points", "grade", "score"),
    [
        ((4, 9, 1), [0, 0, 0], "D", 54),
        ((5, 9, 1), [1, 0, 0], "C", 69),
        ((4, 10, 2), [0, 1, 1], "B", 84),
        ((19, 29, 3), [1, 1, 1], "B", 84),
        ((20, 30, 1), [2, 2, 0], "A", 95),
        ((20, 29, 4), [2, 1, 2], "A", 95),
        ((20, 30, 4), [2, 2, 2], "S", 100),
    ],
)
def test_three_counts_give_the_grade(tmp_path, counts, points, grade, score):
    result = steadyscore.rating(saved(tmp_path / "p.json", *counts), "ada", judge=ScriptedJudge())
    signals = result.as_data()["signals"]
    assert [(s["value"], len(s["sources"]), s["points"]) for s in signals] == [
        *zip(counts, counts, points, strict=True)
    ]
    assert (result.grade, result.score) == (grade, score)


def test_the_judge_reads_a_bounded_sample_from_first_to_last(tmp_path):
    judge = ScriptedJudge()
    result = steadyscore.rating(saved(tmp_path / "p.json", 500, 1, 1), "ada", judge=judge)
    [request] = judge.requests
    assert len(request.passages) == 30
    assert [request.passages[i].text for i in (0, -1)] == ["#0 Work. It changes f0.py.", "#499 Work. It changes f0.py."]
    assert "The judge read 30 of the 500, spread from first to last." in result.case.notes


def test_padding_with_junk_changes_neither_the_signals_nor_what_the_judge_reads(tmp_path):
    junk = ["yarn.lock", "vendor/{}.go", "docs/{}.md", "dist/{}.js", "{}.pb.cc", "conf/{}.yaml", "tests/{}.json"]
    seen = []
    for padding in (0, 6):
        repo, judge = Repo(tmp_path / f"padded{padding}"), ScriptedJudge()
        files = [name.format(n) for name in junk for n in range(padding)]
        repo.commit("fix(cart): No. 5 is wrong (#1)", "src/cart.py", "tests/test_cart.py", *files, lines=30)
        for number in range(padding):
            repo.commit(f"Add a large feature (#{number + 2})", *files)
        result = steadyscore.rating(repo.path, "ada@example.com", judge=judge, cache=False)
        seen.append((result.score, result.case.lock.readings, judge.requests))
    assert seen[0] == seen[1]
    assert [passage.text for passage in judge.requests[0].passages] == [
        "#1 Bug fix: No. 5 is wrong. It is medium-sized (60 lines in cart.py, test_cart.py) and includes tests."
    ]


def test_the_command_warns_of_a_shallow_clone_and_grades_no_code_without_a_judge(tmp_path):
    repo = Repo(tmp_path / "shop")
    repo.commit("Write docs", "guide.md")
    ran = run_cli("rating", "--author", "Ada Example", repo.clone(tmp_path / "thin", "--depth=1"))
    assert ran.status == 1
    assert ran.err.startswith("warning: thin is a shallow clone, so its history is incomplete")
    card = " ".join(ran.out.split())
    assert "score 0, grade D" in card
    assert "Grade C would take 1 more point, from: commits at 5 (now 0); distinct files at 10 (now 0);" in card
    assert NO_POSITION in card


def test_an_unknown_author_is_a_usage_error():
    ran = run_cli("rating", PROJECT, "--author", "fictional-bilder")
    assert (ran.status, ran.out) == (2, "")
    assert "Did you mean fictional-builder" in ran.err


def test_the_embedded_judge_spreads_scores_inside_one_grade():
    names = ("builder", "helper", "tidier")
    rows = [run_cli("rating", PROJECT, "--author", f"fictional-{name}", "--json").rows[0] for name in names]
    assert [row["grade"] for row in rows] == ["B"] * 3
    strong, middling, weak = (row["score"] for row in rows)
    assert strong - 2 > middling > weak + 2
    assert strong - weak > (84 - 70) / 2
