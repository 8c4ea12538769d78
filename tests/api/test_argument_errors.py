"""A wrong argument to a Python call raises an error that names it, before any request."""

import pytest
from support import ScriptedJudge

import steadyscore
from steadyscore import InputError

CRITERIA = ["Offers a refund."]


@pytest.mark.parametrize(
    ("judge", "message"),
    [(ScriptedJudge, r"not a class: give ScriptedJudge\(\)"), (len, "builtin_function_or_method has no `identity`")],
)
def test_invalid_judge_is_rejected(judge, message):
    with pytest.raises(InputError, match=message):
        steadyscore.score(CRITERIA, "Hello.", judge=judge)
    with pytest.raises(InputError, match=message):
        steadyscore.score(CRITERIA, "Hello.", judge=ScriptedJudge(), escalate=judge)
    with pytest.raises(InputError, match=message):
        steadyscore.compare(CRITERIA, ["Hello."], [ScriptedJudge(), judge])


@pytest.mark.parametrize(
    ("rubric", "message"), [(steadyscore.Bias, r"not a class: give Bias\(\)"), (None, "or a dict, not NoneType")]
)
def test_invalid_rubric_type_is_rejected(rubric, message):
    with pytest.raises(InputError, match=message):
        steadyscore.score(rubric, "Hello.", judge=ScriptedJudge())


def test_string_for_a_numeric_option_is_rejected():
    with pytest.raises(InputError, match="timeout= must be a number, not the string '30'"):
        steadyscore.score(CRITERIA, "Hello.", judge=ScriptedJudge(), timeout="30")


def test_check_requires_baseline():
    with pytest.raises(TypeError, match="missing a required keyword argument 'baseline'"):
        steadyscore.check(CRITERIA, [{"id": "a", "text": "Hello."}], judge=ScriptedJudge())


def test_labels_must_be_rows():
    with pytest.raises(InputError, match="label 1 must be a dict with `id` and `label`, not str"):
        steadyscore.compare(CRITERIA, ["Hello."], [ScriptedJudge()], labels={"1": "pass"})
