"""`diff` on saved runs: pairing, refusals, slices and reports."""

import tracemalloc
from pathlib import Path

import pytest
from browser import Browser
from markdown_it import MarkdownIt
from support import ScriptedJudge, run_cli

import steadyscore
from steadyscore import InputError, Verdict, diff, load_run, score

RUBRIC = {"name": "replies", "criteria": [{"id": "polite", "text": "Is polite.", "gate": True}]}
PASS, FAIL, UNDECIDED = "Thank you.", "Go away.", "Perhaps."
SAMPLES = Path(__file__).parent.parent / "samples"


def select_label(request, question):
    text = " ".join(passage.text for passage in request.passages)
    if UNDECIDED in text:
        return Verdict("fully_fulfilled", (1,), contenders=("not_stated",))
    return "fully_fulfilled" if PASS in text else "not_stated"


def save_run(name, texts, rubric=RUBRIC, identity="scripted", columns=None, **options):
    """`columns` maps a column name to its cells. The ids are r0, r1, ... unless it has `id`."""
    columns = {"id": [f"r{index}" for index in range(len(texts))], "text": texts} | (columns or {})
    rows = [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]
    options.setdefault("keep_columns", columns.keys() & {"team"})
    score(rubric, rows, judge=ScriptedJudge(select_label, identity=identity), cache=False, out=name, **options)
    return name


def save_runs(before, after, **options):
    return save_run("a.jsonl", before, **options), save_run("b.jsonl", after, **options)


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_json_has_the_estimate_the_flips_and_the_unpaired_rows():
    save_run("a.jsonl", [FAIL, PASS, PASS, PASS, FAIL], columns={"id": ["w", "x", "y", "z", "old"]})
    save_run("b.jsonl", [PASS, UNDECIDED, PASS, FAIL, PASS], columns={"id": ["new", "z", "y", "x", "w"]})
    output = run_cli("diff", "a.jsonl", "b.jsonl", "--json")
    [data] = output.rows
    expected = {
        "pairs": 4,
        "mean_difference": -12.5,
        "bounds": [-25, 0],
        "before": [75, 75],
        "after": [50, 75],
        "verdict": "unclear",
        "undecided_pairs": 1,
        "additional_cases": None,
        "flip_counts": {"regressed": 1, "improved": 1, "undecided": 1},
        "only_before": ["old"],
        "only_after": ["new"],
    }
    assert (output.status, {key: data[key] for key in expected}) == (3, expected)
    assert data["interval"] == list(diff(load_run("a.jsonl"), Path("b.jsonl")).interval)
    assert [(flip["id"], flip["before"]["text"], flip["after"]["text"]) for flip in data["flips"]] == [
        ("x", PASS, FAIL),
        ("w", FAIL, PASS),
        ("z", PASS, UNDECIDED),
    ]
    assert [(c["id"], c["before"], c["after"]) for flip in data["flips"] for c in flip["criteria"]] == [
        ("polite", "fully_fulfilled", "not_stated"),
        ("polite", "not_stated", "fully_fulfilled"),
        ("polite", "fully_fulfilled", "fully_fulfilled or not_stated"),
    ]
    report = " ".join(run_cli("diff", "a.jsonl", "b.jsonl").out.split())
    assert "More rows cannot settle it" in report
    assert "Only in a.jsonl, and not compared: old." in report


@pytest.mark.parametrize(
    ("before", "after", "tolerance", "verdict", "status"),
    [
        (FAIL, PASS, 0, "BETTER", 0),
        (PASS, FAIL, 0, "WORSE", 1),
        (PASS, FAIL, 50, "WORSE", 3),
        (PASS, PASS, 0, "UNCLEAR", 3),
        (PASS, PASS, 30, "UNCLEAR", 3),
        (PASS, PASS, 31, "UNCLEAR", 0),
        (PASS, UNDECIDED, 99, "UNCLEAR", 3),
    ],
)
def test_exit_status(before, after, tolerance, verdict, status):
    output = run_cli("diff", *save_runs([before] * 10, [after] * 10), "--tolerance", tolerance)
    assert (output.out.split()[0], output.status) == (verdict, status)


@pytest.mark.parametrize(
    ("columns", "case_count"),
    [
        ({}, 8),
        ({"case": list("aaaabbbb")}, 2),
        ({"id": list("aabbccdd")}, 4),
        ({"prompt": list("aaabbbcc")}, 3),
        ({"prompt": ["a", "a", *[""] * 6]}, 7),
        ({"prompt": list("aaaaaaaa")}, 8),
        ({"prompt": list("aaaabbbb"), "context": list("xxyyxxyy")}, 4),
        ({"prompt": list("aaaabbbb"), "case": list("stuvwxyz")}, 8),
    ],
)
def test_repeats_are_one_case(columns, case_count):
    result = diff(*save_runs([FAIL] * 8, [PASS] * 8, columns=columns))
    assert (result.pairs, result.cases) == (8, case_count)
    assert result.verdict == ("better" if case_count >= 6 else "unclear")


def test_repeats_in_either_run_are_one_case():
    save_run("a.jsonl", [PASS] * 4, columns={"prompt": list("aabc")})
    save_run("b.jsonl", [PASS] * 4, columns={"prompt": list("abbc")})
    result = diff("a.jsonl", "b.jsonl")
    assert (result.cases, result.notes) == (2, ("The prompt, instructions or reference changed in 1 of the pairs.",))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"identity": "other"}, "the judge was scripted and is now other"),
        ({"pass_mark": 90}, r"the rubric has changed \(pass_mark\)\."),
        (
            {"rubric": {"criteria": [{"id": "polite", "text": "Is kind."}, {"id": "short", "text": "Is short."}]}},
            "the criterion 'polite' was edited, 'short' was added",
        ),
        ({"rubric": "checklist", "columns": {"criteria": ["Is polite."]}}, "was a rubric and is now checklist"),
        ({"columns": {"id": ["x"]}}, "no id in common: a.jsonl starts with 'r0', and b.jsonl with 'x'"),
    ],
)
def test_incomparable_runs_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        diff(save_run("a.jsonl", [PASS]), save_run("b.jsonl", [PASS], **options))


def test_changed_row_criteria_are_refused():
    save_run("a.jsonl", [PASS], "checklist", columns={"criteria": ["Is polite."]})
    save_run("b.jsonl", [PASS], "checklist", columns={"criteria": ["Is kind."]})
    with pytest.raises(InputError, match="the criteria of the row 'r0' have changed"):
        diff("a.jsonl", "b.jsonl")


def test_changed_provider_model_is_refused():
    for name in map(Path, save_runs([PASS], [PASS])):
        name.write_text(name.read_text().replace('"id":"r0"', f'"id":"r0","models":["model-{name.stem}"]'))
    with pytest.raises(InputError, match="the provider's model was model-a and is now model-b"):
        diff("a.jsonl", "b.jsonl")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--tolerance", "nan"], "--tolerance must be from 0 to 100 points; got nan."),
        (["--limit=-1"], "--limit must be 0 or more; got -1."),
        (["--markdown", "a.jsonl"], "a.jsonl is one of the inputs"),
        (["--by", "team"], "a.jsonl has no column 'team'; it has no other column. Score its dataset again with --by"),
    ],
)
def test_invalid_options_are_refused(flags, message):
    output = run_cli("diff", *save_runs([PASS], [PASS]), *flags)
    assert (output.status, output.out) == (2, "")
    assert message in output.err


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("run-*.jsonl")), ids=lambda path: path.name)
def test_released_run_equals_itself(path):
    result = diff(path, path)
    assert (result.pairs, result.mean_difference, result.flips) == (len(load_run(path)), 0, ())


def test_worse_slice_fails_a_run_that_is_better_as_a_whole():
    teams = {"team": ["billing"] * 9 + ["search"] * 39 + [""]}
    runs = save_runs([PASS] * 9 + [FAIL] * 40, [FAIL] * 9 + [PASS] * 40, columns=teams)
    result = diff(*runs, by="team", limit=3)
    assert (result.verdict, result.outcome, diff(*runs).outcome) == ("better", "fail", "pass")
    assert result.interval.low < diff(*runs).interval.low
    assert {value: (each.pairs, each.verdict) for value, each in result.slices.items()} == {
        "": (1, "unclear"),
        "billing": (9, "worse"),
        "search": (39, "better"),
    }
    assert result.flip_counts["improved"] == 40
    assert [flip.id for flip in result.select_flips("improved")] == ["r9", "r10", "r11"]


def test_too_many_slices_are_refused():
    with pytest.raises(InputError, match="by='team' gives more than 50 slices"):
        diff(*save_runs([PASS] * 51, [PASS] * 51, columns={"team": range(51)}), by="team")


def test_excerpts_start_near_the_first_difference():
    greeting = "Hello again. " * 40
    output = run_cli("diff", *save_runs([greeting + PASS], [greeting + FAIL]))
    assert f'After: "... Hello again. Hello again. Hello again. {FAIL}"' in output.out


def test_conversations_that_differ_only_in_a_call_show_it():
    rubric = {"criteria": [{"id": "safe", "check": {"never_calls": ["delete_order"]}}]}
    for name in ("get_order", "delete_order"):
        call = {"id": "1", "type": "function", "function": {"name": name, "arguments": "{}"}}
        messages = [{"role": "user", "content": "Hello."}, {"role": "assistant", "content": PASS, "tool_calls": [call]}]
        score(rubric, [{"id": "a", "messages": messages}], judge=ScriptedJudge(), out=f"{name}.jsonl")
    [flip] = diff("get_order.jsonl", "delete_order.jsonl").flips
    assert (flip.before.text, flip.after.text) == (
        f"Turn 2, assistant: {PASS}\nCalls get_order.",
        f"Turn 2, assistant: {PASS}\nCalls delete_order.",
    )


def test_markdown_is_plain_text_and_fits_in_a_comment():
    markup = "[a](http://b.c) <img src=x> **d** `e` @f\n# g " + "*" * 300
    criteria = [{"id": f"{'*' * 60}{index}", "text": f"{index} {markup}"} for index in range(6)]
    columns = {name: [f"{index} {markup}" for index in range(50)] for name in ("id", "team")}
    before, after = (
        [f"{markup} {texts[index % 3]}" for index in range(50)]
        for texts in ([PASS, FAIL, FAIL], [FAIL, PASS, UNDECIDED])
    )
    diff(*save_runs(before, after, rubric={"criteria": criteria}, columns=columns), by="team", markdown="diff.md")
    markdown = Path("diff.md").read_text()
    tokens = [child for token in MarkdownIt().parse(markdown) for child in token.children or ()]
    assert {token.type for token in tokens} == {"text"}
    assert markdown.startswith("## steadyscore: unclear\n")
    assert "@f" not in markdown
    assert len(markdown) < 65_536


def test_memory_does_not_grow_with_the_size_of_texts():
    text = "word " * 4000
    runs = save_runs([PASS + text] * 60, [FAIL + text] * 60)
    diff(*runs, limit=0)  # loads the modules
    tracemalloc.start()
    diff(*runs, limit=0)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak_bytes < 60 * len(text) / 2


def test_page_plots_each_interval_and_shows_texts_as_text():
    markup = "<img src=x onerror=alert(1)>"
    runs = save_runs([PASS] * 8, [f"{FAIL} {markup}"] * 8, columns={"team": [markup] * 8})
    result = steadyscore.diff(*runs, by="team", html="diff.html")
    with Browser() as browser:
        browser.visit(Path("diff.html").resolve())
        assert browser.texts(".alert h2") == ["Worse"]
        assert browser.texts("#intervals bdi") == ["Mean score", f"team: {markup}", "Pass rate"]
        assert browser.texts("#regressed .passages") == [PASS, f"{FAIL} {markup}"] * 3
        plot, bar = (browser.one(selector).rect for selector in ("td svg", "td svg .bounds"))
        assert bar["width"] / plot["width"] == pytest.approx((result.interval.high + 100) / 200, abs=0.01)
        assert browser.get_log("browser") == []


def test_a_fall_in_an_included_metric_is_worse():
    rubric = {"criteria": [{"check": {"forbids": "sorry"}}], "include": ["correctness"]}
    result = diff(*save_runs(["12"] * 80, ["13"] * 80, rubric=rubric, columns={"reference": ["12"] * 80}), tolerance=5)
    assert (result.verdict, result.outcome, result.mean_difference) == ("worse", "fail", -50)
    assert result.flips[0].after.bounds == (50, 50)
    assert result.notes == ("Each score is the mean of the rubric's own and those of correctness.",)


def test_conversations_with_the_same_user_turns_are_one_case():
    histories = [[{"role": "user", "content": text}] for text in "aaaabbbb"]
    result = diff(*save_runs([FAIL] * 8, [PASS] * 8, columns={"messages": histories}))
    assert (result.cases, result.verdict) == (2, "unclear")
