"""`by` in `score`."""

import json

import pytest
from scipy import stats
from support import ScriptedJudge, run_cli

from steadyscore import InputError, load_run, score

RUBRIC = {"criteria": [{"id": "link", "check": {"contains": "help"}}]}
ROWS = [
    *({"text": "See help." if index < 3 else "No.", "team": "billing", "note": "private"} for index in range(4)),
    *({"text": "See help.", "team": "search", "case": "one"} for _ in range(5)),
    {"text": "No."},
]


@pytest.mark.parametrize("to_input", [list, iter])
def test_slices_share_the_error_rate_and_count_a_case_once(to_input):
    slices = score(RUBRIC, to_input(ROWS), by="team", judge=ScriptedJudge(), keep_results=False).slices
    assert {value: each.document_count for value, each in slices.items()} == {"": 1, "billing": 4, "search": 5}
    for value, (pass_count, case_count) in {"": (0, 1), "billing": (3, 4), "search": (1, 1)}.items():
        expected = stats.binomtest(pass_count, case_count).proportion_ci(1 - 0.05 / 3)
        assert slices[value].pass_rate == ((pass_count / case_count,) * 2, pytest.approx(expected, abs=1e-6))
        assert slices[value].mean[1] == pytest.approx([100 * end for end in expected], abs=1e-4)


def test_undecided_document_counts_at_both_bounds():
    rows = [{"text": "Hello.", "team": "billing"}]
    results = score(["Is polite."], rows, by="team", judge=ScriptedJudge(lambda *_: None))
    assert results.slices == {"billing": (1, ((0, 1), (0, 1)), ((0, 100), (0, 100)))}


def test_command_prints_slices_and_saves_the_column_and_the_case(tmp_path):
    rubric, rows, run = (tmp_path / name for name in ("rubric.yaml", "rows.jsonl", "run.jsonl"))
    rubric.write_text(json.dumps(RUBRIC))
    rows.write_text("\n".join(map(json.dumps, ROWS)))
    output = run_cli("score", rubric, rows, "--by", "team", "--out", run)
    assert "Slice        billing: 4 documents\nPass rate    75% (95% interval 13.2% to 99.8%)\n" in output.out
    assert {name for result in load_run(run) for name in result.document.columns} == {"team", "case"}
    assert "Slice        (blank): 1 document\n" in run_cli("score", rubric, run, "--by", "team", "--json").err


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"text": "Hello.", "group": "a"}], "by='team' names no column of the input, which has 'group'"),
        ([{"text": "Hello.", "team": index} for index in range(51)], "by='team' gives more than 50 slices"),
    ],
)
def test_invalid_column_is_refused_before_any_request(rows, message):
    judge = ScriptedJudge()
    with pytest.raises(InputError, match=message):
        score(["Is polite."], rows, by="team", judge=judge)
    assert judge.requests == []
