"""`gate_labels`: a label that makes the score 0."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ScriptedJudge
from test_scoring import FULL, HALF, NO, SILENT, build_criteria, score_labels

from steadyscore import InputError, score
from steadyscore.core.scale import DEFAULT_SCALE
from steadyscore.readers.rubrics import build_rubric

RUBRIC = {"criteria": build_criteria("a", "b", "c"), "gate_labels": [NO]}
CANDIDATES = st.lists(st.sampled_from([NO, SILENT, HALF, FULL]), min_size=1, max_size=3, unique=True).map(tuple)


@settings(deadline=None, derandomize=True)
@given(st.tuples(CANDIDATES, CANDIDATES, CANDIDATES))
def test_bounds_are_the_exact_extremes_over_every_choice_of_labels(labels):
    scores = [
        0 if NO in choice else round(sum(map(DEFAULT_SCALE.points.get, choice)) / 3, 9) for choice in product(*labels)
    ]
    result = score_labels(RUBRIC, *labels)
    assert (result.low, result.high) == (min(scores), max(scores))
    assert result.reason.startswith("Settle ") == (min(scores) < 55 <= max(scores))


def test_a_missing_verdict_may_be_a_gate_label():
    result = score_labels(RUBRIC, FULL, FULL, None)
    assert (result.outcome, result.low, result.reason) == ("undecided", 0, "Settle c: it timed out.")


@pytest.mark.parametrize(("first", "modal", "expected"), [(NO, SILENT, "pass"), (SILENT, NO, "fail")])
def test_confirmation_overturns_a_label_with_the_same_points(first, modal, expected):
    judge = ScriptedJudge({"c": [first, *[modal] * 30]}, samples=True)
    assert score(RUBRIC, "A reply.", judge=judge).outcome == expected


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"gate_labels": ["gone"]}, "there is no label 'gone'"),
        ({"gate_labels": [FULL]}, "must have 0 points"),
        ({"inapplicable": [NO]}, "neither inapplicable nor excused"),
        ({"criteria": build_criteria("a", expect="absent")}, "cannot be combined with"),
    ],
)
def test_an_ambiguous_gate_label_is_rejected(changes, message):
    with pytest.raises(InputError, match=message):
        build_rubric(RUBRIC | changes)
