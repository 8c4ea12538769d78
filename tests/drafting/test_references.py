"""Splitting a reference, and the answers that code compares with it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steadyscore.core.rubric import Criterion
from steadyscore.drafting.choices import parse_options
from steadyscore.drafting.references import match_reference, split_reference

QUESTION = "What is the capital of France?"
CHOICES = f"{QUESTION}\nA. Lyon\nB. Paris\nC. Nice\nAnswer with a letter."
INTEGERS = st.integers(-(10**12), 10**12)


@pytest.mark.parametrize(
    ("output", "reference", "expected"),
    [
        ("**paris**.", "Paris", True),
        ("Paris, not Lyon", "Paris", None),
        ("Lyon", "Paris", None),
        ("Paris?", "Paris", None),
        ("CO", "Co", None),
        ("if a:\n  b\nc", "if a:\n  b\n  c", None),
        ("no", "No.", True),
        ("Yes.", "no", False),
        ("Yes, but only in May.", "no", None),
        ("The answer is 42.", "42", True),
        ("**Final answer:** $\\boxed{42}$", "42", True),
        ("The answer is 43.", "42", False),
        ("-42", "42", False),
        ("not 42", "42", None),
        ("The answer is not 42.", "42", None),
        ("The answer is 42. No, 43.", "42", None),
        ("42 or 43", "42", None),
        ("42!", "42", None),
        ("42.0", "42", True),
        ("1,000", "1000", True),
        ("1.000", "1,000", None),
        ("1,5", "1.5", None),
        ("5,000,000", "5", None),
        ("$5.00", "$5", True),
        ("$6", "$5", False),
        ("$5", "5", None),
        ("€5", "$5", None),
        ("50%", "0.5", None),
        ("1/2", "0.5", True),
        ("0.50", "0.5", True),
        ("2/4", "1/2", None),
        ("3/4", "1/2", False),
        ("0.33", "1/3", None),
        ("3.1416", "3.14", None),
        ("3.15", "3.14", False),
        ("3.10", "3.1", None),
        ("007", "7", None),
        ("1/0", "1", None),
        ("9" * 5000, "1", None),
        ("(B)", "B", True),
        ("C", "B", False),
        ("b", "B", None),
        ("B. Paris", "B", None),
        ("B. Paris", "(B) Paris", True),
        ("A", "A. Lincoln", None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_code_settles_only_certain_answers(output, reference, expected):
    assert match_reference(output, reference, "") is expected


@pytest.mark.parametrize(
    ("output", "reference", "prompt", "expected"),
    [
        ("(b)", "B", CHOICES, True),
        ("B. Paris", "B", CHOICES, True),
        ("Paris", "B", CHOICES, True),
        ("The answer is B.", "Paris", CHOICES, True),
        ("C) Nice", "B", CHOICES, False),
        ("Lyon", "B. Paris", CHOICES, False),
        ("B. Lyon", "B", CHOICES, None),
        ("B. That one is wrong.", "B", CHOICES, None),
        ("A good answer is C", "A", CHOICES, None),
        ("B or C", "B", CHOICES, None),
        ("A", "B", "Which blood type?\nA. B\nB. A", None),
        ("1/2", "0.5", "Write 1/2 as a decimal.", None),
        ("1989", "2", "When?\n1. 1961\n2. 1989", None),
    ],
)
def test_the_question_decides_what_a_short_answer_means(output, reference, prompt, expected):
    assert match_reference(output, reference, prompt) is expected


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        (CHOICES, {"A": "Lyon", "B": "Paris", "C": "Nice"}),
        ("Which? (a) Lyon, (b) Paris", {"A": "Lyon", "B": "Paris"}),
        ("Who?\nA) J. Smith\nB) K. Jones", {"A": "J. Smith", "B": "K. Jones"}),
        (f"{CHOICES}\n{CHOICES}", {}),
        ("Was A. Lincoln a lawyer?", {}),
    ],
)
def test_options_are_read_from_exactly_one_lettered_list(prompt, expected):
    assert parse_options(prompt) == expected


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ("Paris.", [("The answer is: Paris", QUESTION)]),
        ("B. Paris", [("The answer is: B. Paris", QUESTION)]),
        ("the city on the river Seine", [("The answer is: the city on the river Seine", QUESTION)]),
        ("The sorted list is [1, 2, 3].", [("The sorted list is `[1, 2, 3]`.", "")]),
        ("Paris. It lies on the Seine.", [("Paris.", QUESTION), ("It lies on the Seine.", "Paris.")]),
        ("- Paris\n- Vichy", [("Paris", QUESTION), ("Vichy", QUESTION)]),
        (" \n", []),
    ],
)
def test_a_reference_becomes_points(reference, expected):
    assert split_reference(reference, QUESTION, keeps_option_letter=True) == expected


@settings(derandomize=True)
@given(INTEGERS, INTEGERS, st.sampled_from(["{}", "{:,}", "{}.00", "The answer is **{}**."]))
def test_a_settled_comparison_of_integers_is_correct(first, second, template):
    assert match_reference(template.format(first), str(first), "") is True
    assert match_reference(template.format(first), str(second), "") in (first == second, None)


@settings(derandomize=True)
@given(st.text("AaB12.,/$%*`()[] \n-\ud800", max_size=12), st.text("AB1.*`()[] \n-\ud800", max_size=70))
def test_any_text_gives_valid_criteria_and_matches_itself(reference, prompt):
    points = split_reference(reference, prompt, keeps_option_letter=False)
    assert [Criterion(text=point.text, context=point.context).text for point in points] == [
        point.text.strip() for point in points
    ]
    assert match_reference(reference, reference, prompt) is True
