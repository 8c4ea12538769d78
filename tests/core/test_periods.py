"""Dates and amounts are structure, which code reads."""

import calendar

import pytest
from hypothesis import given
from hypothesis import strategies as st

from steadyscore.core.periods import Period, count_months, find_period, mark_future_dates
from steadyscore.core.quantities import find_quantities
from steadyscore.judges.local.amounts import mark_comparisons
from steadyscore.judges.local.places import find_countries, mark_free_movement

JANUARY_2027 = 12 * 2027


@pytest.mark.parametrize(
    ("text", "month_count"),
    [
        ("Jan '19 – now", 96),
        ("02/19 - 05/26", 88),
        ("June 2018 till date", 103),
        ("Summer 2018 –", 102),
        ("2018/04 ~ 2026/02", 95),
        ("Nurse, 2015-18", 36),
        ("Mar – Sep 2020", 7),
        ("Manager 03/2007 10/2013 Acme", 80),
        ("01/03/2019 - 30/06/2021", 30),
        ("since 2016", 126),
        ("2026 - 2030", 6),
    ],
)
def test_find_period_parses_common_date_formats(text, month_count):
    assert count_months([find_period(text)], JANUARY_2027) == month_count


@pytest.mark.parametrize("text", ["grew 10-20% in 2019", "call 555-2019", "$2000 - $2500 a month", "ISO 9001", "2019"])
def test_find_period_ignores_other_numbers(text):
    assert find_period(text) is None


FORMATS = ["{name} {year}", "{name:.3} '{short:02}", "{month:02}/{year}", "{year}/{month:02}", "{year}-{month:02}"]


@given(
    st.integers(12 * 1970, 12 * 2020),
    st.integers(0, 72),
    st.sampled_from(FORMATS),
    st.sampled_from([" - ", "–", " to "]),
)
def test_formatted_period_round_trips(start, length, date_format, separator):
    def format_date(months):
        year, month = months // 12, months % 12 + 1
        return date_format.format(name=calendar.month_name[month], month=month, year=year, short=year % 100)

    period = find_period(f"Welder, {format_date(start)}{separator}{format_date(start + length)}, Leeds")
    assert (period.start, period.end) == (start, start + length + 1)


@given(st.lists(st.tuples(st.integers(1, 50), st.integers(0, 20))))
def test_overlaps_count_once(pairs):
    months = {month for start, length in pairs for month in range(start, min(start + length, 60))}
    assert count_months([Period(start, start + length, (0, 0)) for start, length in pairs], 60) == len(months)


@pytest.mark.parametrize(
    "text", ["Jan2019-Dec2021", "From: Jan 2019 To: Dec 2021", "Nurse | Jan 2019 | Dec 2021", "01/2019 â€“ 12/2021"]
)
def test_dates_from_forms_and_tables(text):
    assert count_months([find_period(text)], JANUARY_2027) == 36


@pytest.mark.parametrize(
    ("criterion", "cv"),
    [
        ("Right to work in Northern Ireland", "Polish citizen"),
        ("Right to work in New South Wales", "Irish citizen"),
        ("Must be a German citizen", "Polish citizen"),
    ],
)
def test_free_movement_is_not_claimed_where_it_gives_nothing(criterion, cv):
    assert mark_free_movement(cv, find_countries(criterion)) == cv


def test_the_current_year_alone_is_not_a_future_date():
    assert mark_future_dates("Certified 2027; due May 2027 or 2028", JANUARY_2027) == (
        "Certified 2027; due May 2027 (future) or 2028 (future)"
    )


def test_only_future_dates_are_marked():
    assert mark_future_dates("From 03/2024 to March 2029, not 2027.", JANUARY_2027 + 8) == (
        "From 03/2024 to March 2029 (future), not 2027."
    )


@pytest.mark.parametrize(
    ("passage", "criterion", "expected"),
    [
        ("Mon-Fri 9:00-17:00", "9am to 5pm", "Mon-Fri 9:00 (= 9am)-17:00 (= 5pm)"),
        ("Within 14 days.", "two weeks", "Within 14 days (= two weeks)."),
        ("A budget of $1.2M.", "at least $500,000", "A budget of $1.2M (more)."),
        ("Notice: six months", "within 90 days", "Notice: six months (more)"),
        ("It fell from $50 to $40.", "$45", "It fell from $50 to $40."),
        ("It takes 1 hour 30 minutes.", "90 minutes", "It takes 1 hour 30 minutes (= 90 minutes)."),
        ("It costs ¥500.", "$500", "It costs ¥500."),
        ("5-7 business days", "5-7 days", "5-7 business days"),
    ],
)
def test_amounts_are_compared_in_one_dimension(passage, criterion, expected):
    assert mark_comparisons(passage, find_quantities(criterion)) == expected


@pytest.mark.parametrize(
    ("text", "country", "is_marked"),
    [
        ("Polish citizen", "Spain", True),
        ("Nationality: Irish", "UK", True),
        ("Citizen of New Zealand", "Australia", True),
        ("British citizen", "EU", False),
        ("Fluent Polish", "Spain", False),
    ],
)
def test_mark_free_movement_depends_on_the_country(text, country, is_marked):
    assert mark_free_movement(text, (country,)) == (f"{text} (free movement in {country})" if is_marked else text)


@pytest.mark.parametrize(
    ("text", "criterion", "is_marked"),
    [
        ("Nationality | Spanish", "Able to work in Germany", True),
        ("Nationality: British/Irish", "Able to work in Germany", True),
        ("French citizen", "A citizen of Austria or Germany", False),
    ],
)
def test_lists_of_nationalities(text, criterion, is_marked):
    expected = f"{text} (free movement in Germany)" if is_marked else text
    assert mark_free_movement(text, find_countries(criterion)) == expected
