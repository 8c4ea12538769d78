import pytest

from steadyscore.core.quantities import find_quantities
from steadyscore.judges.local.amounts import find_unstated_amounts, has_unit_conflict, is_changed_amount


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5\u20117 business\u00a0days", [(5, 7, "day")]),
        ("US$50 or CNY 500", [(50, 50, "$"), (500, 500, "¥")]),
        ("9,99 € or 1.200 € or 1,200 €", [(9.99, 9.99, "€"), (1200, 1200, "€"), (1200, 1200, "€")]),
        ("€19,99 or €1,200 or €1.859", [(19.99, 19.99, "€"), (1200, 1200, "€"), (1.859, 1.859, "€")]),
        ("between $500 and $2k, or $2-3k", [(500, 2000, "$"), (2000, 3000, "$")]),
        ("between 9 and 5pm", [(1020, 1020, "")]),
        ("between 5 and 7 days, or 2 and 3 days", [(5, 7, "day"), (3, 3, "day")]),
        ("1 week 2 days, then 3 days 4 days", [(9, 9, "week"), (3, 3, "day"), (4, 4, "day")]),
        ("Tuesday, 14:30–15:00", [(870, 870, ""), (900, 900, "")]),
    ],
)
def test_amounts_as_people_type_them(text, expected):
    assert [(quantity.low, quantity.high, quantity.unit) for quantity in find_quantities(text)] == expected


def has_any_unit_conflict(claim, evidence, sources):
    return any(has_unit_conflict(*pair) for pair in find_unstated_amounts(claim, evidence, sources))


@pytest.mark.parametrize(
    ("source", "has_conflict"),
    [("Refunds take 5 days.", True), ("Refunds take 3-5 business days if requested within 5 days.", False)],
)
def test_a_number_inside_a_range_of_the_same_unit_is_no_conflict(source, has_conflict):
    assert has_any_unit_conflict("It takes up to 5 business days.", [source], [source]) == has_conflict


@pytest.mark.parametrize(
    ("claim", "evidence", "has_conflict"),
    [
        ("It takes 5-7 days.", "It takes between 5 and 7 business days.", True),
        ("It takes 7 days.", "It takes 7 business days.", True),
        ("It takes one business day.", "It takes 24 hours on business days.", False),
    ],
)
def test_business_days_conflict_with_plain_days(claim, evidence, has_conflict):
    assert has_any_unit_conflict(claim, [evidence], [evidence, "The trial lasts one week."]) == has_conflict


@pytest.mark.parametrize(
    ("claim", "evidence", "expected"),
    [
        ("Open from 9am to 5pm.", "Open 9-5pm.", set()),
        ("It costs between $10 and $20.", "From $10 up to $20.", set()),
        ("Open until 5 pm.", "Open until 17:00.", set()),
        ("Open until 4 pm.", "Open until 14:00.", {"4 pm"}),
    ],
)
def test_an_amount_is_changed_only_if_the_evidence_has_neither_its_value_nor_its_digits(claim, evidence, expected):
    pairs = find_unstated_amounts(claim, [evidence], [evidence])
    assert {claimed.text for claimed, cited in pairs if is_changed_amount(claimed, cited, [evidence])} == expected
