"""Code splits an advert into lines by its layout alone."""

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from steadyscore import InputError
from steadyscore.drafting.advert_lines import MAX_ADVERT_CHARACTERS, split_advert
from steadyscore.readers.documents import read_document


def list_lines(advert):
    return [(line.context, line.text) for line in split_advert(advert) if not line.is_heading]


def test_each_line_has_its_heading_and_lead_in():
    advert = "# Welder\n\nWe build boats. Join us.\n\n## About you\n\nYou will have:\n- TIG\n- MIG\n\nApply today."
    assert list_lines(advert) == [
        ("Welder", "We build boats."),
        ("Welder", "Join us."),
        ("About you", "You will have:"),
        ("About you > You will have:", "TIG"),
        ("About you > You will have:", "MIG"),
        ("About you", "Apply today."),
    ]


def test_a_long_item_ends_a_scraped_list_of_short_ones():
    gate = "Must hold a full driving licence valid in Wales"
    assert list_lines(f"Experience in one of these areas:Retail workBar workHotel work{gate}")[-2:] == [
        ("Experience in one of these areas:", "Hotel work"),
        ("", gate),
    ]


@pytest.mark.parametrize(
    ("advert", "expected"),
    [
        ("Knows SQL (Postgres).Holds a forklift licence.", ["Knows SQL (Postgres).", "Holds a forklift licence."]),
        ("Uses (Microsoft).NET and node.JS daily.", ["Uses (Microsoft).NET and node.JS daily."]),
        ("Skills * Packs boxes * Lifts crates * Drives vans", ["Packs boxes", "Lifts crates", "Drives vans"]),
        ("Knows *both* Go and *some* Rust.", ["Knows both Go and some Rust."]),
        ("Forklift licence. (Preferred)", ["Forklift licence. (Preferred)"]),
        ("\\- A degree.\n\\- A licence.", ["A degree.", "A licence."]),
        ("$50,000\n\nYou must be able to work nights.", ["$50,000", "You must be able to work nights."]),
    ],
)
def test_lines_are_cut_only_between_requirements(advert, expected):
    assert [text for _, text in list_lines(advert)] == expected


def test_a_nested_list_ends_where_its_indent_does():
    assert list_lines("## Skills\n- One of these:\n    - SAP\n    - Sage\n- Excel") == [
        ("Skills", "One of these:"),
        ("Skills > One of these:", "SAP"),
        ("Skills > One of these:", "Sage"),
        ("Skills", "Excel"),
    ]


def test_routes_joined_by_or_are_one_line():
    advert = (
        "REQUIREMENTS\n\n1. A licence; and\n2. One year as a driver; or\n3. Either:\na. a course; or\nb. a diploma."
    )
    assert list_lines(advert) == [
        ("REQUIREMENTS", "A licence"),
        ("REQUIREMENTS", "One year as a driver; or Either: a. a course; or b. a diploma."),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Strong JavaScript skillsExperience with PowerPoint and ASP.NET toolsAbility to travel",
        "• Strong JavaScript skills • Experience with PowerPoint and ASP.NET tools• Ability to travel",
    ],
)
def test_a_list_that_lost_its_line_breaks_is_split(text):
    assert [line for _, line in list_lines(f"Requirements\n{text}")] == [
        "Strong JavaScript skills",
        "Experience with PowerPoint and ASP.NET tools",
        "Ability to travel",
    ]


def test_one_lost_break_is_split_in_an_advert_that_has_lost_others():
    advert = (
        "At least one year of teaching experienceGood report writingClear speechFirst aid\n"
        "A degree is not necessaryCanadian passport holders only\n"
        "Certified for grades 7-12.Able to coach"
    )
    assert [line.text for line in split_advert(advert)] == [
        "At least one year of teaching experience",
        "Good report writing",
        "Clear speech",
        "First aid",
        "A degree is not necessary",
        "Canadian passport holders only",
        "Certified for grades 7-12.",
        "Able to coach",
    ]


def test_a_scraped_list_whose_breaks_became_spaces_is_split_except_before_a_name():
    items = ["Must read Polish manuals", "Must own good tools", "Two years of welding", "Good eyesight"]
    advert = f"Work in Polish workshopsRequirements:Steady hands{' '.join(items)}"
    assert [line.text for line in split_advert(advert)][-4:] == items


def test_names_do_not_split_a_scraped_requirement():
    gate = "Must hold valid Texas license or current Oklahoma license or active Kansas license"
    assert split_advert(f"Bachelor degreeStrong writing skills{gate}")[-1].text == gate


def test_camel_case_names_are_no_lost_breaks():
    texts = ["Knows the useEffect hook.", "Knows useState, useMemo and localStorage", "Has used addEventListener"]
    assert [text for _, text in list_lines("{}\n\n- {}\n- {}".format(*texts))] == texts


@pytest.mark.parametrize(
    "table",
    [
        "| Essential | Desirable |\n|-|-|\n| Joinery skills | Knowledge of COSHH |",
        "| Criterion | E/D |\n|-|-|\n| Joinery skills | E |\n| Knowledge of COSHH | D |",
        "| Criteria | Essential | Desirable |\n|-|-|-|\n| Joinery skills | ✓ | |\n| Knowledge of COSHH | | ✓ |",
    ],
)
def test_a_table_cell_has_its_priority_as_context(table):
    lines = list_lines(f"# Caretaker\n\n{table}")
    assert lines[-2:] == [("Essential", "Joinery skills"), ("Desirable", "Knowledge of COSHH")]


def test_lists_in_the_cells_of_a_word_table_keep_their_column(tmp_path):
    document = docx.Document()
    table = document.add_table(2, 2)
    for column, (header, *items) in enumerate([("Essential", "CSCS card", "SAP"), ("Desirable", "HGV", "Sage")]):
        table.cell(0, column).text = header
        for item in items:
            table.cell(1, column).add_paragraph(item, style="List Bullet")
    document.save(path := tmp_path / "job.docx")
    assert list_lines(read_document(path)) == [
        ("Essential", "CSCS card"),
        ("Essential", "SAP"),
        ("Desirable", "HGV"),
        ("Desirable", "Sage"),
    ]


def test_an_overlong_advert_is_refused():
    with pytest.raises(InputError, match="limit of 200,000 characters"):
        split_advert("x" * (MAX_ADVERT_CHARACTERS + 1))


SEPARATORS = [
    "\n",
    "\n\n",
    "\n- ",
    "\n    - ",
    "\n## ",
    "\n1. ",
    " | ",
    ": ",
    ":\n",
    ". ",
    "; or\n",
    " • ",
    " **",
    "… ",
]


@given(st.lists(st.sampled_from(SEPARATORS), max_size=25))
def test_no_word_vanishes_whatever_the_layout(separators):
    words = [f"Word{chr(97 + index)}" for index in range(len(separators))]
    advert = "".join(separator + word for separator, word in zip(separators, words, strict=True))
    text = " ".join(line.text for line in split_advert(advert))
    assert [word for word in words if word not in text] == []
    assert split_advert(advert.replace("\n", "\r\n")) == split_advert(advert)
