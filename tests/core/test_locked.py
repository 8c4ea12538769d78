from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from loopback import Loopback
from support import EXAMPLES, ScriptedJudge, run_cli

import steadyscore
from steadyscore import Document, InputError, JudgeFailed, Locked, Reply, Rubric, Signal, Verdict, clamp
from steadyscore.core.locked import BANDS, NO_POSITION
from steadyscore.core.scale import DEFAULT_SCALE

GRADES = {"S": 4, "A": 3, "B": 2, "C": 1, "D": 0}
RUBRIC = Rubric(
    criteria=[{"id": "a", "text": "Is clear."}, {"id": "b", "text": "Is rude.", "expect": "absent", "weight": 3}],
    locked=Locked(signals=[Signal(name="level", column="level")], grades=GRADES),
)
FILE = """\
criteria: [Is clear.]
locked:
  signals:
    - {name: rate, column: pass_rate, steps: [0.5, 0.9]}
  grades:
    gold: 2
    silver: 1
    tin: 0
  bands:
    gold: [80, 100]
    silver: [40, 79]
    tin: [0, 39]
"""


def score_level(level, judge, text="One. Two."):
    return steadyscore.score(RUBRIC, text, cells={"level": level}, judge=judge, cache=False)


def write_file(path, text):
    path.write_text(text)
    return path


class CyclingJudge:
    identity = "replying"

    def __init__(self, replies, samples=False):
        self.replies, self.samples, self.calls = replies, samples, 0

    async def judge(self, request):
        self.calls += 1
        reply = self.replies[self.calls % len(self.replies)]
        if isinstance(reply, Exception):
            raise reply
        return reply


arbitrary_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=3,
)
labels = st.sampled_from(list(DEFAULT_SCALE.points))
alternatives = st.lists(labels, max_size=2).map(tuple)
citations = st.lists(st.integers(-1, 3), max_size=2).map(tuple)
valid_verdicts = st.builds(Verdict, labels, st.just((1,)), contenders=alternatives)
arbitrary_verdicts = st.builds(
    Verdict,
    labels | arbitrary_values,
    citations | arbitrary_values,
    arbitrary_values,
    st.none(),
    alternatives | arbitrary_values,
    alternatives | arbitrary_values,
    arbitrary_values,
)
invalid_verdicts = (
    arbitrary_values
    | st.builds(Verdict, arbitrary_values, citations | arbitrary_values)
    | st.builds(Verdict, labels, st.just((99,)))
    | st.builds(Verdict, st.just("fully_fulfilled"), st.sampled_from([(), None, 1, "1", (True,)]))
)


def build_reply_strategy(verdicts):
    well_formed = st.fixed_dictionaries({}, optional={"a": verdicts, "b": verdicts, "grade": st.just("S")}).map(Reply)
    return well_formed | arbitrary_values | st.sampled_from([JudgeFailed("refused"), KeyError("bug")])


@given(
    st.sampled_from(list(GRADES)),
    st.lists(build_reply_strategy(valid_verdicts | arbitrary_verdicts | invalid_verdicts), min_size=1, max_size=3)
    | st.lists(st.fixed_dictionaries(dict.fromkeys("ab", valid_verdicts | arbitrary_verdicts)).map(Reply), min_size=1),
    st.booleans(),
)
def test_no_reply_changes_the_grade_or_leaves_the_band(grade, replies, samples):
    result = score_level(GRADES[grade], CyclingJudge(replies, samples))
    low, high = BANDS[grade]
    assert result.grade == grade
    assert low <= result.low <= result.score <= result.high <= high
    assert result.fallback == any(finding.label is None for finding in result.criteria)


@given(
    st.sampled_from(list(GRADES)),
    st.lists(build_reply_strategy(invalid_verdicts), min_size=1, max_size=3),
    st.booleans(),
)
def test_invalid_replies_fall_back_to_the_band_midpoint(grade, replies, samples):
    result = score_level(GRADES[grade], CyclingJudge(replies, samples))
    assert (result.grade, result.low, result.high) == (grade, *BANDS[grade])
    assert (result.score, result.fallback) == (sum(BANDS[grade]) / 2, True)


def test_criteria_set_the_score_and_a_failed_verdict_returns_the_midpoint_of_the_bounds():
    scored = score_level(3, ScriptedJudge({"a": "partially_fulfilled", "b": "not_stated"}))
    assert (scored.score, scored.fallback) == (93.75, False)
    failed = score_level(3, ScriptedJudge({"a": "nonsense", "b": "not_stated"}))
    assert (failed.low, failed.score, failed.high, failed.fallback) == (92.5, 93.75, 95, True)


def test_fallback_warning_is_in_the_scorecard_and_stderr(tmp_path):
    rows = write_file(tmp_path / "rows.csv", "text,pass_rate\nHello.,0.6\n")
    with Loopback(lambda request, criterion: "excellent") as server:
        output = run_cli("score", write_file(tmp_path / "r.yaml", FILE), rows, *server.options)
    scorecard = " ".join(output.out.split())
    assert output.status == 3  # silver straddles the pass mark
    assert "score 59.5, grade silver" in scorecard
    assert "Grade silver locks the score within 40 to 79 rate 0.6 1 of 2 points" in scorecard
    assert "fallback" in scorecard
    assert NO_POSITION in scorecard
    assert "warning: verdicts failed" in output.err


def test_an_empty_text_keeps_its_grade():
    judge = ScriptedJudge()
    result = score_level(2, judge, text=" ")
    assert (result.grade, result.score, judge.requests) == ("B", 80.5, [])


@pytest.mark.parametrize(
    ("cell", "value"), [(" 3 ", 3), ("2.5", 2.5), ("2,5", 2.5), ("0,125", 0.125), ("1E1", 10), ("−4", -4), ("TRUE", 1)]
)
def test_signal_parses_numeric_and_boolean_cells(cell, value):
    assert RUBRIC.locked.lock(Document("", "", columns={"level": cell})).readings[0].value == value


@pytest.mark.parametrize("cell", ["", "n/a", "NaN", "inf", "1e999", "1_0", "90%", "1,234", "9" * 5000])
def test_non_numeric_cell_makes_its_row_undecided(cell):
    judge = ScriptedJudge()
    result = score_level(cell, judge)
    assert (result.outcome, result.grade, result.score, judge.requests) == ("undecided", None, None, [])
    assert result.reason.startswith("The signal 'level' has no value, so there is no grade: ")


def test_invalid_cell_affects_one_row_and_missing_column_fails_before_any_request(tmp_path):
    rubric = write_file(tmp_path / "r.yaml", FILE)
    rows = write_file(tmp_path / "rows.csv", "Text;Pass Rate\nA.;0,9\nB.;\nC.;0,1\n")
    with Loopback({}) as server:
        missing = run_cli("score", rubric, write_file(tmp_path / "other.csv", "text,rate\nA.,1\n"), *server.options)
        assert (missing.status, server.requests) == (2, [])
        assert "no column 'pass_rate'" in missing.err
        output = run_cli("score", rubric, rows, "--json", *server.options)
    assert [row["grade"] for row in output.rows] == ["gold", None, "tin"]
    assert output.rows[2]["notes"] == [
        "Grade silver would take 1 more point, from: rate at 0.5 (now 0.1).",
        NO_POSITION,
    ]


def test_lock_reads_check_signals_and_descending_steps():
    locked = steadyscore.load_rubric(EXAMPLES / "locked" / "rubric.yaml").locked
    lock = locked.lock(Document("", "word " * 81, columns={"pass_rate": "0.95", "warnings": "5"}))
    assert ([reading.points for reading in lock.readings], lock.grade) == ([2, 1, 0], "B")
    assert lock.notes[0] == (
        "Grade A would take 2 more points, from: tests passing at 1 (now 0.95); new warnings at 0 (now 5); "
        "meeting short write-up."
    )


def test_totals_are_exact_and_grade_order_is_ignored():
    signals = [Signal(name="x", function=lambda _: 0.1), Signal(name="y", function=lambda _: 0.7)]
    assert Locked(signals=signals, grades={"C": 0, "A": 0.9, "B": 0.8}).lock(Document("", "")).grade == "B"


def test_with_signals_attaches_a_function_to_a_loaded_rubric(tmp_path):
    rubric = steadyscore.load_rubric(write_file(tmp_path / "r.yaml", FILE.replace("column: pass_rate, ", "")))
    judge = ScriptedJudge()
    with pytest.raises(InputError, match="The signal 'rate' has nothing to measure"):
        steadyscore.score(rubric, "Hello.", judge=judge)
    with pytest.raises(InputError, match="no signal 'rat', only 'rate'"):
        rubric.with_signals({"rat": len})

    def score_with_signal(function):
        return steadyscore.score(rubric.with_signals({"rate": function}), "Hello.", judge=judge)

    assert score_with_signal(lambda document: len(document.text) / 10).grade == "silver"
    assert "its function gave None" in score_with_signal(lambda _: None).reason
    assert "its function raised ZeroDivisionError" in score_with_signal(lambda _: 1 / 0).reason


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("[40, 79]", "[40, 80]", "11: bands gold and silver overlap: end silver below 80."),
        ("silver: 1", "silver: 3", "11: bands are out of order: silver takes more points than gold"),
        ("silver: 1", "silver: 2", "7: grades gold and silver take the same total"),
        ("[40, 79]", "[79, 40]", "11: band silver must run from low to high, within 0 to 100."),
        ("[80, 100]", "[80, 101]", "10: band gold must run from low to high"),
        ("[40, 79]", "40-79", "11: write the band of silver as its lowest and highest score"),
        ("    tin: [0, 39]\n", "", "8: grade tin has no band"),
        ("    tin: 0\n", "", "11: band tin has no grade"),
        ("[0.5, 0.9]", "[0.9, 0.5]", "4: the steps of 'rate' must rise"),
        ("column: pass_rate", "function: os.getpid", "4: a rubric cannot name code"),
        ("column: pass_rate", "column: a, check: {json: true}", "4: signal 'rate' has more than one of"),
        ("  grades:", "    - {name: rate}\n  grades:", "5: signal 'rate' appears twice"),
        ("[Is clear.]", "[{text: Is clear., gate: true}]", "1: a gate would move the score out of a locked band"),
    ],
)
def test_validation_error_names_its_file_and_line(tmp_path, old, new, error):
    with pytest.raises(InputError) as raised:
        steadyscore.load_rubric(write_file(tmp_path / "r.yaml", FILE.replace(old, new)))
    assert f"r.yaml:{error}" in str(raised.value)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [(88.5, 88.5), (12, 85), (10**400, 95), (float("-inf"), 85), (Decimal("91.5"), 91.5), (Fraction(173, 2), 86.5)],
)
def test_clamp_limits_a_number_to_the_band(answer, expected):
    assert clamp(answer, "A") == (expected, False)


@pytest.mark.parametrize("answer", [None, True, False, "88", float("nan"), Decimal("NaN"), [88], {"score": 88}, 3j])
def test_clamp_returns_the_midpoint_for_a_non_number(answer):
    lock = RUBRIC.locked.lock(Document("", "", columns={"level": "2"}))
    assert [clamp(answer, band) for band in ("A", (10, 15), lock)] == [(90, True), (12.5, True), (77, True)]


@pytest.mark.parametrize("band", ["E", (90, 10), (0, float("nan")), None])
def test_clamp_rejects_an_invalid_band(band):
    with pytest.raises(InputError, match="A band is one of S, A, B, C, D"):
        clamp(50, band)
