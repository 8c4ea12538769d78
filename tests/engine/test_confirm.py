import asyncio
import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ScriptedJudge

import steadyscore
from steadyscore import Document, Rubric, Verdict
from steadyscore.core.locked import Lock
from steadyscore.core.passages import split_passages
from steadyscore.core.result import Case
from steadyscore.engine.runner import Runner

YES, MOSTLY, HALF, NO = "fully_fulfilled", "mostly_fulfilled", "partially_fulfilled", "unfulfilled"
TEXT = "A sentence to cite."


def build_rubric(count=12, gate=None, **keys):
    """Equal criteria c0, c1 and so on, after a gate when `gate` gives its further keys."""
    criteria = [{"id": f"c{n}", "text": f"Criterion {n}."} for n in range(count)]
    gates = [] if gate is None else [{"id": "gate", "text": "The gate.", "gate": True} | gate]
    return Rubric.model_validate({"criteria": gates + criteria} | keys)


def run_confirmation(rubric, script=None, target="outcome", default=YES, lock=None):
    judge = ScriptedJudge(script, default, samples=True)
    case = Case(Document("text", TEXT), rubric, split_passages(TEXT), lock=lock)

    async def evaluate_case():
        async with Runner(judge=judge, cache=False) as runner, runner.open_engine() as engine:
            return await engine.evaluate(case, target=target)

    return asyncio.run(evaluate_case()), judge.asked


def count_draws(asked):
    return Counter(name for request in asked for name in request)


def build_script(first, then):
    return [first] + [then] * 99


def test_clear_document_without_gates_takes_one_request():
    assert len(run_confirmation(build_rubric())[1]) == 1
    assert len(run_confirmation(build_rubric(), default=NO)[1]) == 1


def test_only_the_gate_of_a_clear_document_is_asked_again():
    assert run_confirmation(build_rubric(gate={}))[1][1:] == [["gate"]] * 2
    assert run_confirmation(build_rubric(gate={}), {"gate": NO})[1][1:] == [["gate"]] * 3


def test_gate_is_not_confirmed_when_the_score_fails_anyway():
    result, asked = run_confirmation(build_rubric(gate={}), {"gate": YES}, default=NO)
    assert (result.outcome, len(asked)) == ("fail", 1)


@pytest.mark.parametrize(("wrong_label", "usual", "outcome"), [(NO, YES, "pass"), (YES, NO, "fail")])
@pytest.mark.parametrize("error_count", [1, 2])
def test_sampling_errors_on_a_gate_are_outvoted(wrong_label, usual, outcome, error_count):
    result, _ = run_confirmation(build_rubric(gate={}), {"gate": [wrong_label] * error_count + [usual] * 99})
    assert (result.outcome, result.low) == (outcome, result.high)
    assert result.criteria[0].votes[wrong_label] == error_count


def test_missed_gate_is_confirmed_although_its_weight_fails_the_score():
    heavy_gate = build_rubric(1, gate={"weight": 9})
    assert run_confirmation(heavy_gate, {"gate": build_script(NO, YES)})[0].score == 100


def test_votes_that_stay_split_are_undecided_and_named():
    result, asked = run_confirmation(build_rubric(gate={}), {"gate": [YES, NO]})
    assert (result.outcome, result.low, result.high, len(asked)) == ("undecided", 0, 100, 19)
    assert result.reason == "Settle gate gate: votes stayed split between fully fulfilled and unfulfilled."


def test_votes_on_the_same_side_of_a_gate_agree():
    result, asked = run_confirmation(build_rubric(gate={}), {"gate": [YES, MOSTLY]})
    assert (result.outcome, len(asked)) == ("pass", 3)


def test_plurality_cannot_overrule_the_other_side_of_a_gate():
    result, _ = run_confirmation(build_rubric(gate={}), {"gate": [NO, YES, MOSTLY]})
    assert result.outcome == "undecided"


def test_near_the_threshold_only_the_heavy_criterion_is_asked_again():
    weights = {"heavy": 200, "light": 1, "other": 1}
    criteria = [{"id": name, "text": name, "weight": weight} for name, weight in weights.items()]
    result, asked = run_confirmation(Rubric(criteria=criteria, pass_mark=60), {"heavy": build_script(MOSTLY, HALF)})
    assert result.outcome == "fail"
    assert set(count_draws(asked[1:])) == {"heavy"}


def test_split_criterion_on_which_the_outcome_depends_is_undecided():
    result, _ = run_confirmation(build_rubric(2, pass_mark=80), {"c0": [MOSTLY, HALF]})
    assert (result.outcome, result.low, result.high) == ("undecided", 75, 87.5)


def test_score_exactly_on_the_threshold_is_confirmed_and_passes():
    result, asked = run_confirmation(build_rubric(4, pass_mark=75), default=MOSTLY)
    assert (result.outcome, len(asked)) == ("pass", 3)


def test_rule_that_depends_on_one_verdict_is_confirmed():
    rules = [{"share": 1, "at_least": MOSTLY}]
    assert run_confirmation(build_rubric(rules=rules), {"c3": build_script(HALF, YES)})[0].outcome == "pass"
    assert run_confirmation(build_rubric(rules=rules), {"c3": build_script(MOSTLY, HALF)})[0].outcome == "fail"


def test_violated_rule_resamples_only_the_violating_criterion():
    _, asked = run_confirmation(build_rubric(rules=[{"share": 1, "at_least": MOSTLY}]), {"c3": HALF})
    assert set(count_draws(asked[1:])) == {"c3"}


def test_absent_gate_is_confirmed_by_its_points():
    absent = build_rubric(gate={"expect": "absent"})
    assert run_confirmation(absent, {"gate": build_script(YES, "not_stated")})[0].outcome == "pass"
    result, asked = run_confirmation(absent, {"gate": ["not_stated", NO]})
    assert (result.outcome, len(asked)) == ("pass", 3)


def test_silence_on_a_gate_that_asks_is_confirmed_briefly():
    asking_rubric = build_rubric(gate={"if_silent": "ask"})
    result, asked = run_confirmation(asking_rubric, {"gate": ["not_stated", Verdict(NO)]})
    assert (result.reason, len(asked)) == ("Settle gate gate: the document does not say.", 3)
    assert run_confirmation(asking_rubric, {"gate": build_script("not_stated", NO)})[0].outcome == "fail"
    assert run_confirmation(asking_rubric, {"gate": build_script("not_stated", YES)})[0].outcome == "pass"
    assert run_confirmation(asking_rubric, {"gate": build_script(NO, "not_stated")})[0].outcome == "undecided"


def test_nothing_is_asked_again_when_code_has_decided():
    criteria = [{"check": {"headers": ["Missing"]}, "gate": True}, {"text": "Judged.", "gate": True}]
    result, asked = run_confirmation(Rubric(criteria=criteria))
    assert (result.outcome, len(asked)) == ("fail", 1)


@pytest.mark.parametrize(("band", "requests"), [((70, 84), 1), ((0, 54), 1), ((55, 69), 1), ((50, 60), 3)])
def test_locked_band_is_confirmed_only_if_it_contains_the_threshold(band, requests):
    assert len(run_confirmation(build_rubric(2), default=HALF, lock=Lock("X", *band))[1]) == requests


def test_two_label_scale_is_confirmed():
    scale = {"no": {"points": 0, "description": "No."}, "yes": {"points": 100, "description": "Yes."}}
    assert run_confirmation(build_rubric(1, scale=scale), {"c0": build_script("no", "yes")})[0].outcome == "pass"


def test_grade_is_confirmed_only_on_request():
    script = {"c0": build_script(HALF, YES)}
    assert run_confirmation(build_rubric(), script)[0].grade == "A"
    assert run_confirmation(build_rubric(), script, "grade")[0].grade == "S"


def test_split_grade_is_null_while_the_outcome_is_decided():
    result, _ = run_confirmation(build_rubric(), {"c0": [HALF, YES]}, "grade")
    assert (result.outcome, result.grade) == ("pass", None)


def test_strict_policy_corrects_errors_that_the_default_policy_accepts():
    script = {"gate": [NO] * 5 + [YES] * 99}
    assert run_confirmation(build_rubric(gate={}), script)[0].outcome == "fail"
    assert run_confirmation(build_rubric(gate={}), script, "strict")[0].outcome == "pass"


def test_strict_policy_corrects_a_reply_that_is_wrong_throughout():
    script = {f"c{n}": build_script(NO, YES) for n in range(12)}
    assert run_confirmation(build_rubric(), script, "strict")[0].outcome == "pass"


def test_strict_policy_seldom_decides_a_random_verdict():
    rng = random.Random(1)
    outcomes = [
        run_confirmation(build_rubric(0, gate={}), lambda *_: rng.choice([YES, NO]), "strict")[0].outcome
        for _ in range(40)
    ]
    assert outcomes.count("undecided") >= 36


def test_judge_that_does_not_sample_is_asked_once():
    judge = ScriptedJudge()
    steadyscore.score(build_rubric(gate={}), TEXT, judge=judge)
    assert len(judge.requests) == 1


labels = st.sampled_from([YES, MOSTLY, HALF, "mostly_unfulfilled", NO, "not_stated"])
criterion_fields = st.fixed_dictionaries(
    {
        "weight": st.integers(1, 9),
        "gate": st.booleans(),
        "expect": st.sampled_from(["present", "absent"]),
        "if_silent": st.sampled_from(["fail", "ask"]),
    }
)


@given(
    st.lists(st.tuples(criterion_fields, st.lists(labels, min_size=1, max_size=3)), min_size=1, max_size=6),
    st.integers(0, 100),
    st.sampled_from(["outcome", "grade", "strict"]),
)
def test_confirming_ends_and_never_changes_a_constant_judges_result(criteria, pass_mark, target):
    any_rubric = Rubric(
        criteria=[{"id": f"c{n}", "text": f"Criterion {n}."} | fields for n, (fields, _) in enumerate(criteria)],
        pass_mark=pass_mark,
        rules=[{"share": 0.5, "at_least": MOSTLY}],
    )
    _, asked = run_confirmation(any_rubric, {f"c{n}": cycle for n, (_, cycle) in enumerate(criteria)}, target)
    assert max(count_draws(asked).values()) <= (61 if target == "strict" else 19)

    constant = {f"c{n}": cycle[0] for n, (_, cycle) in enumerate(criteria)}
    (confirmed, asked), (single, _) = (run_confirmation(any_rubric, constant, each) for each in (target, "off"))
    assert (confirmed.outcome, confirmed.low, confirmed.high) == (single.outcome, single.low, single.high)
    assert len(asked) <= (10 if target == "strict" else 5)
