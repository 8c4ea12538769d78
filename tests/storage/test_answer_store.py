"""Editing an answers file in place."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steadyscore import Answer, InputError
from steadyscore.storage.answer_store import AnswerStore
from steadyscore.storage.answers import load_answers

IDS = ["a", "007", "cvs/b.md", "null", "x: #y", "---", "第一", "./c\\d", "long " * 40]
HASH = "v1-0123456789ab"
COMMENTED = """\
# Header
---
a:  # After a key
  # Before an answer
  one: yes  # After an answer
  two:
    answer: no  # Inside a record
    note: 'Not a # comment'

# Between entries
007: {one: no}  # After a flow mapping
b.md:
    one: yes
# Footer"""


def open_store(path):
    store = AnswerStore(path, IDS, None)
    store.reload()
    return store


def test_an_edit_changes_only_its_entry(tmp_path):
    path = tmp_path / "answers.yaml"
    path.write_bytes(COMMENTED.replace("\n", "\r\n").encode())
    store = open_store(path)
    store.write_answer("007", "one", Answer(True, "Seen.", HASH))
    store.write_answer("null", "format/x", Answer("not_stated", hash=HASH, blind=True))
    expected = COMMENTED.replace("{one: no}  #", f'{{one: {{answer: yes, note: "Seen.", hash: {HASH}}}}} #')
    expected += f'\n"null":\n  format/x: {{answer: not_stated, hash: {HASH}, blind: true}}\n'
    assert path.read_bytes() == expected.replace("\n", "\r\n").encode()


@pytest.mark.parametrize("answer", [None, Answer(False, hash=HASH)])
def test_comments_survive_when_every_answer_is_replaced_or_removed(tmp_path, answer):
    path = tmp_path / "answers.yaml"
    path.write_text(COMMENTED)
    store, keys = open_store(path), {"a": ["one", "two"], "007": ["one"], "cvs/b.md": ["one"]}
    for document_id, criterion_ids in keys.items():
        for criterion_id in criterion_ids:
            store.write_answer(document_id, criterion_id, answer)
    expected_comments = {line.partition("#")[2] for line in COMMENTED.splitlines() if "note:" not in line} - {""}
    assert {line.partition("#")[2] for line in path.read_text().splitlines()} - {""} == expected_comments
    expected = {name: dict.fromkeys(ids, answer) for name, ids in keys.items() if answer}
    assert load_answers(path, IDS, None) == expected


INITIAL_TEXTS = [
    "",
    "{}",
    COMMENTED,
    '{\n"a": {"one": true},\n"007": {"one": "no"}\n}',
    "  a: {one: yes}\n  007: {one: no}\n",
    "%YAML 1.2\n---\na: {one: yes}\n...\n",
    "b.md: {one: yes, two: no}\ncvs/b.md: {one: no}\n",
    "a:\n  one:\n    answer: yes\n    note: |\n      Two\n      lines\n",
]
ANSWERS = st.builds(
    Answer, st.sampled_from([True, False, "not_stated", "null"]), st.text(max_size=8), st.just(HASH), st.booleans()
)
EDITS = st.tuples(st.sampled_from(IDS), st.sampled_from(["one", "two", "1", "a/b c"]), st.none() | ANSWERS)


@pytest.mark.parametrize("initial_text", INITIAL_TEXTS)
@settings(max_examples=12)
@given(edits=st.lists(EDITS, min_size=2, max_size=5))
def test_the_file_holds_exactly_the_edits(initial_text, edits):
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "answers.yaml")
        path.write_text(initial_text)
        store, expected = open_store(path), load_answers(path, IDS, None)
        for document_id, criterion_id, answer in edits:
            store.write_answer(document_id, criterion_id, answer)
            expected.setdefault(document_id, {})[criterion_id] = answer
        expected = {name: {key: each for key, each in entry.items() if each} for name, entry in expected.items()}
        assert load_answers(path, IDS, None) == {name: entry for name, entry in expected.items() if entry}


def test_a_file_with_an_alias_is_refused(tmp_path):
    (tmp_path / "answers.yaml").write_text("a: &shared {one: yes}\n007: *shared\n")
    with pytest.raises(InputError, match="has a YAML alias"):
        open_store(tmp_path / "answers.yaml")
