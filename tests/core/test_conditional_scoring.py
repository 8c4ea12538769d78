"""The arithmetic of criteria that may not apply, against rubrics from which those criteria are deleted."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_scoring import (
    FULL,
    HALF,
    MOST,
    NO,
    build_criteria,
    draw_labelled_rubrics,
    get_summary,
    replace_item,
    score_labels,
)

from steadyscore import InputError
from steadyscore.core.result import OUTCOMES
from steadyscore.core.scale import NOT_APPLICABLE
from steadyscore.readers.rubrics import build_rubric

WHEN = "The customer reports damage."


def test_a_section_keeps_its_weight_until_its_last_criterion_is_inapplicable():
    criteria = [*build_criteria("a", "b", section="x", when=WHEN), *build_criteria("c", section="y")]
    rubric = {"sections": {"x": {"weight": 3}, "y": {}}, "criteria": criteria}
    assert score_labels(rubric, FULL, NOT_APPLICABLE, NO).score == 75
    assert score_labels(rubric, NOT_APPLICABLE, NOT_APPLICABLE, HALF).score == 50


def test_a_rule_counts_only_the_applicable_criteria():
    rubric = {"criteria": build_criteria("a", "b", "c", "d", when=WHEN), "rules": [{"share": 0.5, "at_least": FULL}]}
    assert score_labels(rubric, FULL, MOST, NOT_APPLICABLE, NOT_APPLICABLE).outcome == "pass"
    result = score_labels(rubric, FULL, MOST, MOST, NOT_APPLICABLE)
    assert result.reason == "Broken rule: 1 of 3 criteria are fully fulfilled or better, and 2 must be."


def test_a_met_criterion_that_may_not_apply_can_leave_the_outcome_undecided():
    result = score_labels([*build_criteria("a"), *build_criteria("b", when=WHEN)], HALF, (FULL, NOT_APPLICABLE))
    assert get_summary(result) == ("undecided", None, 50, 75, 75, None)
    assert result.reason.startswith("Settle b: ")


@pytest.mark.parametrize(
    ("setting", "expected"),
    [("undecided", ("undecided", None, 0, 100, None, None)), ("pass", ("pass", 100, 100, 100, 100, "S"))],
)
def test_if_none_applies_sets_the_outcome_even_with_a_pass_mark_of_zero(setting, expected):
    result = score_labels(
        {"criteria": build_criteria("a", when=WHEN), "if_none_applies": setting, "pass_mark": 0}, NOT_APPLICABLE
    )
    assert (get_summary(result), result.reason) == (expected, "No criterion applies to this document.")


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ({"inapplicable": [FULL]}, "must have 0 points"),
        ({"inapplicable": ["not_stated"]}, "not be not_stated"),
        ({"inapplicable": ["gone"]}, "there is no label 'gone'"),
        (
            {"scale": {"no": {"points": 0, "description": "-"}, NOT_APPLICABLE: {"points": 100, "description": "-"}}},
            "is reserved",
        ),
    ],
)
def test_an_ambiguous_inapplicable_label_is_rejected(extra, message):
    with pytest.raises(InputError, match=message):
        build_rubric({"criteria": build_criteria("a", when=WHEN)} | extra)


@st.composite
def draw_conditional_rubrics(draw):
    """A rubric, a label for each criterion, whether each applies, and one index."""
    rubric, labels, index = draw(draw_labelled_rubrics())
    applicability = [draw(st.sampled_from(["yes", "no", "maybe", "unlikely"])) for _ in labels]
    return rubric | {"if_none_applies": draw(st.sampled_from(["undecided", "pass"]))}, labels, applicability, index


def score_conditionally(rubric, labels, applicability):
    verdicts = [
        {"yes": label, "no": NOT_APPLICABLE, "maybe": (label, NOT_APPLICABLE), "unlikely": (NOT_APPLICABLE, label)}[key]
        for label, key in zip(labels, applicability, strict=True)
    ]
    return score_labels(rubric | {"criteria": [each | {"when": WHEN} for each in rubric["criteria"]]}, *verdicts)


def score_after_deletion(rubric, labels, applies):
    """Return the outcome and bounds of the rubric that has only the criteria that apply."""
    kept = [
        (criterion, label) for criterion, label, keep in zip(rubric["criteria"], labels, applies, strict=True) if keep
    ]
    if not kept:
        return ("pass", 100, 100) if rubric["if_none_applies"] == "pass" else ("undecided", 0, 100)
    criteria, kept_labels = zip(*kept, strict=True)
    result = score_labels(rubric | {"criteria": criteria}, *kept_labels)
    return result.outcome, result.low, result.high


@settings(max_examples=300, deadline=None)
@given(draw_conditional_rubrics())
def test_bounds_are_the_exact_extremes_over_every_assignment_of_conditions(drawn):
    rubric, labels, applicability, _ = drawn
    choices = [{"yes": [True], "no": [False]}.get(key, [True, False]) for key in applicability]
    outcomes, lows, highs = zip(
        *(score_after_deletion(rubric, labels, each) for each in product(*choices)), strict=True
    )
    result = score_conditionally(rubric, labels, applicability)
    assert (result.low, result.high) == (min(lows), max(highs))
    expected = outcomes[0] if len(set(outcomes)) == 1 else "undecided"
    # A rule and the pass mark each take their own best case, so a fail that needs both may stay undecided.
    is_conservative = expected == "fail" and rubric["rules"] and len(outcomes) > 1
    assert result.outcome in ((expected, "undecided") if is_conservative else (expected,))
    if result.outcome == "undecided" and set(applicability) != {"no"}:
        assert result.reason.startswith("Settle ")


@given(draw_conditional_rubrics())
def test_a_better_verdict_never_lowers_a_conditional_score(drawn):
    rubric, labels, applicability, index = drawn
    ascending = [NO, HALF, MOST, FULL][:: -1 if rubric["criteria"][index]["expect"] == "absent" else 1]
    results = [score_conditionally(rubric, replace_item(labels, index, label), applicability) for label in ascending]
    for values in zip(*((r.low, r.high, -OUTCOMES.index(r.outcome)) for r in results), strict=True):
        assert list(values) == sorted(values)
