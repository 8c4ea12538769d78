import pytest
from hypothesis import given
from hypothesis import strategies as st

from steadyscore.analysis.stability.rewording import build_person_swapper, rewrap_prose

LONG_LINE = "the ledger settles three million payments a day and has not lost one of them since it was built"


def test_prose_and_list_items_are_wrapped():
    assert rewrap_prose(f"- So {LONG_LINE}.").splitlines() == [
        "- So the ledger settles three million payments a day and has",
        "  not lost one of them since it was built.",
    ]


def test_wrapped_prose_is_rewrapped():
    assert rewrap_prose(LONG_LINE.replace(" payments a ", " payments a\n")) == rewrap_prose(LONG_LINE)


@pytest.mark.parametrize(
    "text",
    [f"# {LONG_LINE}", f"| {LONG_LINE} |", f"```\n{LONG_LINE}\n```", f'{{"a": "{LONG_LINE}"}}', f"    {LONG_LINE}"],
)
def test_headings_tables_code_and_data_are_unchanged(text):
    assert rewrap_prose(text) == text


@given(
    st.lists(
        st.sampled_from([*LONG_LINE.split(), "-", "1.", "#", "\n", "\n\n", "Ärger", "第一句。", "\u00a0"]), max_size=80
    )
)
def test_rewrapping_keeps_every_word_and_adds_no_marker(words):
    text = " ".join(words)
    edited = rewrap_prose(text)
    assert edited.split() == text.split()

    def list_markers(text):
        return [line.split()[0] for line in text.splitlines() if line.split()[:1] in (["-"], ["1."], ["#"])]

    assert list_markers(edited) == list_markers(text)


def swap_person(*lines):
    swap, _ = build_person_swapper(lines, [])
    return [swap(line) for line in lines]


def test_a_name_and_its_pronouns_change_together():
    assert swap_person(
        "Maria Keller", "Ms Keller led her team.", "We gave her the prize; it is hers.", "Maria herself won."
    ) == [
        "Amara Okonkwo",
        "Mr Okonkwo led his team.",
        "We gave him the prize; it is his.",
        "Amara himself won.",
    ]


def test_the_new_name_is_not_one_that_the_text_has():
    assert swap_person("Dear Amara,", "Thanks.") == ["Dear Wei,", "Thanks."]


@pytest.mark.parametrize(
    "lines", [("Payments Outage", "All payments stopped.", "Sorry."), ("Komm her.", "Es ist lange her.", "Danke.")]
)
def test_titles_and_other_languages_are_unchanged(lines):
    assert build_person_swapper(lines, [])[1] == ""
