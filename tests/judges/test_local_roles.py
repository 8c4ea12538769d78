"""The sections and dated roles of a CV, with the shipped model of headings."""

import pytest

from steadyscore.judges.local.ngrams import load_ngram_models
from steadyscore.judges.local.roles import find_roles
from steadyscore.judges.local.sections import HEADING_TASK, find_sections
from steadyscore.judges.local.store import DEFAULT_ADAPTER


def find_cv_roles(texts, heading_indices=()):
    model = load_ngram_models(DEFAULT_ADAPTER)[HEADING_TASK]
    return find_roles(texts, find_sections(texts, model, heading_indices), heading_indices)


@pytest.mark.parametrize("heading", ["Education", "E D U C A T I O N", "EDUCATION & TRAINING:", "Higher Education"])
def test_education_periods_are_excluded_from_tenure(heading):
    texts = ["Experience", "Welder", "2020 - 2022", "Built boats.", heading, "Leeds College, 2010 - 2019"]
    (role,) = find_cv_roles(texts)
    assert (role.title_indices, role.indices) == (range(1, 3), range(1, 4))


@pytest.mark.parametrize(
    ("cv", "expected"),
    [
        (
            "Experience|2020 - Present|Engineer|Built pipelines|Wrote tests|2010 - 2020|Chef|Made soup",
            [("2020 - Present|Engineer", 4), ("2010 - 2020|Chef", 3)],
        ),
        ("Experience|May 2015 to|Current|Engineer|Built pipelines.", [("May 2015 to|Current|Engineer", 4)]),
        (
            "Head Chef, 2015 - 2024|Cut costs in FY 2019-20.|Made soup.",
            [("Head Chef, 2015 - 2024", 3), ("Cut costs in FY 2019-20.", 1)],
        ),
        ("Education|Leeds College|Employment Record|Head Chef, 2015 - 2024", [("Head Chef, 2015 - 2024", 1)]),
    ],
)
def test_each_role_has_its_own_title_and_passages(cv, expected):
    texts = cv.split("|")
    roles = find_cv_roles(texts)
    assert [("|".join(texts[index] for index in role.title_indices), len(role.indices)) for role in roles] == expected


def test_a_heading_above_an_employer_is_the_title():
    texts = ["Experience", "Registered Nurse", "Leeds General Infirmary | 2010 - 2020"]
    (role,) = find_cv_roles(texts, heading_indices=[0, 1])
    assert role.title_indices == range(1, 3)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["EDUCATION", "EMPLOYMENT HISTORY (most recent first)", "Nurse, Leeds, 2015-2020"], [2]),
        (["Education", "Teaching Positions", "Teacher, Leeds, 2015-2020"], [2]),
        (["EXPERIENCE", "EDUCATION & CPD", "BA History, Leeds, 2015-2020"], []),
        (["PROFILE", "SKILLS", "EXPERIENCE", "Training", "Nurse, Leeds, 2015-2020"], [4]),
        (["Education", "Work Experiences", "Baker", "Start Date: Jan 2015 | End Date: Dec 2020"], [3]),
        (["Experience", "Nurse, Leeds, 2010-2012 and 2015-2026"], [1, 1]),
    ],
)
def test_work_is_found_under_any_form_of_heading(texts, expected):
    assert [role.date_index for role in find_cv_roles(texts)] == expected


def test_dates_below_the_description_belong_to_the_heading_above():
    texts = ["Experience", "Baker", "Acme", "Baked bread.", "2019 - 2022", "Driver", "Drove vans.", "2015 - 2019"]
    roles = find_cv_roles(texts, heading_indices=[0, 1, 5])
    assert [(role.title_indices, role.indices) for role in roles] == [
        (range(1, 3), range(1, 5)),
        (range(5, 6), range(5, 8)),
    ]


@pytest.mark.parametrize(
    "heading",
    [
        "Clinical Experience",
        "TEACHING EXPERIENCE",
        "Research and Teaching Experience:",
        "Places I have worked",
        "EARLIER JOBS",
        "== Career so far ==",
    ],
)
def test_work_after_education_is_not_study(heading):
    texts = ["Education", "Leeds College, 2010 - 2013", heading, "Ward Nurse, St Anne's, 2014 - 2020"]
    assert [role.date_index for role in find_cv_roles(texts)] == [3]


@pytest.mark.parametrize(
    "line", ["Training Coordinator", "EDUCATION OFFICER", "Department for Education", "Staff training"]
)
def test_a_line_that_shares_words_with_a_heading_hides_no_job(line):
    texts = ["Experience", "Clerk, Leeds, 2020 - 2024", line, "Tutor, York, 2014 - 2020"]
    assert [role.date_index for role in find_cv_roles(texts)] == [1, 3]
