"""Negative weights, against a direct computation of the score."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ScriptedJudge
from test_scoring import FULL, HALF, NO, build_criteria, score_labels

from steadyscore import InputError, score
from steadyscore.core.scale import DEFAULT_SCALE, NOT_APPLICABLE, NOT_STATED
from steadyscore.readers.rubrics import build_rubric

WHEN = "The customer reports damage."
CRITERIA = [*build_criteria("a", weight=3), *build_criteria("b"), *build_criteria("penalty", weight=-2)]
LABELS = st.sampled_from(list(DEFAULT_SCALE.points))


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ((FULL, FULL, NOT_STATED), 100),
        ((FULL, FULL, HALF), 75),
        ((FULL, FULL, FULL), 50),
        ((NO, NO, NOT_STATED), 0),
        ((NO, FULL, FULL), 0),
    ],
)
def test_a_penalty_subtracts_points_and_never_adds_any(labels, expected):
    assert score_labels(CRITERIA, *labels).score == expected


def test_a_missing_verdict_for_a_penalty_lowers_only_the_low_bound():
    result = score_labels(CRITERIA, FULL, FULL, None)
    assert (result.outcome, result.low, result.high) == ("undecided", 50, 100)
    assert result.reason.startswith("Settle penalty: ")


@pytest.mark.parametrize(("label", "expected"), [(NOT_STATED, "pass"), (FULL, "fail")])
def test_gates_and_rules_count_a_penalty_as_met_where_its_text_does_not_hold(label, expected):
    gated = [*build_criteria("a", weight=9), *build_criteria("penalty", weight=-1, gate=True)]
    ruled = {"criteria": CRITERIA, "pass_mark": 0, "rules": [{"share": 1, "at_least": FULL}]}
    assert (score_labels(gated, FULL, label).outcome, score_labels(ruled, FULL, FULL, label).outcome) == (
        expected,
        expected,
    )


def test_confirmation_overturns_a_decisive_penalty():
    judge = ScriptedJudge({"penalty": [FULL, *[NOT_STATED] * 30]}, samples=True)
    result = score(CRITERIA, "A reply.", judge=judge)
    assert (result.outcome, result.score, result.criteria[2].votes[FULL]) == ("pass", 100, 1)


def test_a_rubric_with_a_penalty_survives_serialization():
    rubric = build_rubric(CRITERIA)
    assert build_rubric(rubric.as_data()).as_data() == rubric.as_data()


@pytest.mark.parametrize(
    ("rubric", "message"),
    [
        (build_criteria("a", weight=-1), "give the rubric a criterion with a positive weight"),
        ([*build_criteria("a", when=WHEN), *build_criteria("b", weight=-1)], "and no `when`"),
        (
            {
                "sections": {"x": {}, "y": {}},
                "criteria": [*build_criteria("a", section="x"), *build_criteria("b", section="y", weight=-1)],
            },
            "give the section 'y' a criterion",
        ),
        ({"criteria": CRITERIA, "inapplicable": [NO]}, "cannot be combined with `inapplicable`"),
    ],
)
def test_a_penalty_with_nothing_to_subtract_from_is_rejected(rubric, message):
    with pytest.raises(InputError, match=message):
        build_rubric(rubric)


@st.composite
def draw_rubrics(draw):
    """Return a rubric with two sections, and the possible labels of each criterion."""
    criteria = [{"section": section, "weight": draw(st.integers(1, 5))} for section in "xy"]
    labels = [(draw(LABELS),) for _ in criteria]
    for _ in range(draw(st.integers(1, 4))):
        criteria.append({"section": draw(st.sampled_from("xy")), "weight": draw(st.integers(-6, 4)), "when": WHEN})
        labels.append(tuple(draw(st.lists(LABELS | st.just(NOT_APPLICABLE), min_size=1, max_size=3, unique=True))))
    criteria = [criterion | {"text": f"Criterion {index}."} for index, criterion in enumerate(criteria)]
    return {"sections": {"x": {"weight": draw(st.integers(0, 3))}, "y": {"weight": 2}}, "criteria": criteria}, labels


def compute_expected_score(rubric, labels):
    weighted_sum = 0
    for name, section in rubric["sections"].items():
        terms = [
            (criterion["weight"], DEFAULT_SCALE.points[label])
            for criterion, label in zip(rubric["criteria"], labels, strict=True)
            if criterion["section"] == name and label != NOT_APPLICABLE
        ]
        earned = sum(weight * points for weight, points in terms)
        weighted_sum += section["weight"] * Fraction(max(earned, 0), sum(max(weight, 0) for weight, _ in terms))
    return round(float(weighted_sum / sum(section["weight"] for section in rubric["sections"].values())), 9)


@settings(max_examples=200, deadline=None, derandomize=True)
@given(draw_rubrics())
def test_bounds_are_the_exact_extremes_over_every_choice_of_labels(drawn):
    rubric, labels = drawn
    scores = [compute_expected_score(rubric, choice) for choice in product(*labels)]
    result = score_labels(rubric, *labels)
    assert (result.low, result.merit, result.high) == (min(scores), scores[0], max(scores))
    assert result.outcome == ("pass" if min(scores) >= 55 else "fail" if max(scores) < 55 else "undecided")
    assert result.reason.startswith("Settle ") == (result.outcome == "undecided")
