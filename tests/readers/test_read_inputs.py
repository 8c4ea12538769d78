import csv
import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sample_files import write_xlsx
from support import run_cli

import steadyscore
from steadyscore.core.document import Document
from steadyscore.core.errors import InputError
from steadyscore.engine.inputs import open_inputs
from steadyscore.readers import delimited, json_rows
from steadyscore.readers.datasets import build_document_from_row
from steadyscore.readers.tables import read_table

ROWS = [{"id": "00042", "text": 'Zoë said "yes, gladly";\nthen left.'}, {"id": "None", "text": "None"}]
DOCUMENTS = [Document(row["id"], row["text"]) for row in ROWS]
ASSISTANT = {"role": "assistant", "content": "Yes"}
CELL = '"Zoë said ""yes, gladly"";\nthen left."'


@pytest.fixture(autouse=True)
def use_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_file(name, text, encoding="utf-8"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def read_documents(name, text, **options):
    return list(open_inputs([write_file(name, text)], **options))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", f"id,text\n00042,{CELL}\nNone,None\n"),
        ("a.csv", f"Replies, March;;\n\n ID ;Actual Output;\n00042;{CELL};\n;;\nNone;None\n\n".replace("\n", "\r\n")),
        ("a.CSV", f"sep=,\nid, text\n00042, {CELL}\nid,text\nNone,None"),
        ("a.tsv", f"id\ttext\n00042\t{CELL}\nNone\tNone\n"),
        ("a.jsonl", "\n\n".join(json.dumps(row, ensure_ascii=False) for row in ROWS)),
        ("a.json", "\n".join(json.dumps(row) for row in ROWS)),
        ("a.json", json.dumps(ROWS, indent=2)),
        ("a.json", json.dumps({"version": 1, "data": ROWS})),
        ("a.json", json.dumps({"tags": [{"name": "x"}], "output": {"march": ROWS}})),
        ("a.json", json.dumps({row["id"]: {"text": row["text"]} for row in ROWS})),
        ("a.json", json.dumps({name: dict(enumerate(row[name] for row in ROWS)) for name in ("id", "text")})),
        ("a.jl", "\n".join(json.dumps(row) for row in ROWS)),
        ("a.yaml", "# March\n" + "".join(f"- id: {row['id']}\n  text: {json.dumps(row['text'])}\n" for row in ROWS)),
        ("a.yml", f"version: 1\nreplies: {json.dumps(ROWS)}"),
        ("a.txt", f"id\ttext\r\n00042\t{CELL}\r\nNone\tNone\r\n"),
        ("a.csv", f"Output\n\nid,text\n00042,{CELL}\nNone,None\n"),
        ("a.csv", f"Prompt,Be kind\nModel,Large\n\nid,text\n00042,{CELL}\nNone,None\n"),
    ],
)
def test_dataset_is_independent_of_format_and_encoding(name, text, encoding):
    inputs = open_inputs([write_file(name, text, encoding)])
    assert (len(inputs), list(inputs), list(inputs)) == (2, DOCUMENTS, DOCUMENTS)


def test_workbook_is_read_from_sheet_with_known_columns():
    rows = [[], [None, "Replies"], [None, "Id", "Text"], *([None, *row.values()] for row in ROWS), [], [None, 7, 2.5]]
    path = write_xlsx(Path("a.xlsx"), {"Notes": [["Ask", "Ada"]], "Empty": [], "Replies": rows})
    assert list(open_inputs([path])) == [*DOCUMENTS, Document("7", "2.5")]
    assert [row.location for row in read_table(path, ["id"])] == ["a.xlsx, row 4", "a.xlsx, row 5", "a.xlsx, row 7"]


def test_second_sheet_with_data_is_an_error_until_one_is_chosen():
    path = write_xlsx(Path("a.xlsx"), {"A": [["id", "text"], ["a", "Yes"]], "B": [["ref", "body"], ["b", "No"]]})
    rubric = write_file("rubric.yaml", "criteria:\n  - check: {one_of: ['No']}\n")
    assert "several sheets ('A', 'B'). Choose a dataset's sheet with --sheet NAME" in run_cli("score", rubric, path).err
    assert run_cli("score", rubric, path, "--sheet", "b", "--column", "text=body").status == 0
    assert [result.id for result in steadyscore.score_many(rubric, path, sheet="A")] == ["a"]
    assert "has no sheet 'C', only 'A', 'B'" in run_cli("score", rubric, path, "--sheet", "C").err


def test_stray_cell_is_rejected_before_sheet_is_loaded():
    rows = {1: ["id", "text"], 2: ["a", "Yes"], 1_048_576: [*[None] * 25, " "]}
    with pytest.raises(InputError, match="5 filled cells that reaches column Z and row 1,048,576"):
        open_inputs([write_xlsx(Path("a.xlsx"), {"A": rows})])


def test_vertically_merged_cell_is_repeated_in_each_row():
    rows = [[], [None, "prompt", "text"], [None, "Why?", "A"], [None, None, "B"], [None, None, "C"]]
    path = write_xlsx(Path("a.xlsx"), {"Replies": rows}, merged="B3:B4")
    assert [(document.prompt, document.text) for document in open_inputs([path])] == [
        ("Why?", "A"),
        ("Why?", "B"),
        ("", "C"),
    ]


def test_column_aliases_and_list_values_are_converted():
    row = {"input": "Why?", "actual_output": {"a": 1.5}, "context": None, "retrieval_context": ["One.", "Two."]}
    row |= {"criteria": ["Is short.", "Is kind."], "critical": True, "Team": 7}
    expected = Document(
        id="1",
        text='{"a": 1.5}',
        prompt="Why?",
        context="One.\n\nTwo.",
        chunk_count=2,
        criteria=("Is short.", "Is kind."),
        critical=True,
        columns={"context": "", "Team": "7"},
        named=False,
    )
    assert read_documents("a.jsonl", json.dumps(row)) == [expected]
    assert build_document_from_row(row, 1) == expected


@pytest.mark.parametrize(
    "cell",
    [
        "- Is short.\n\n2. Is kind.",
        "['Is short.', 'Is kind.']",
        '[\'Is short.\'\n ""Is kind.""]',
        '[""Is short."", ""Is kind.""]',
    ],
)
def test_criteria_cell_is_split_into_criteria(cell):
    [document] = read_documents("a.csv", f'text,criteria\nHi,"{cell}"', required_columns=["criteria"])
    assert document.criteria == ("Is short.", "Is kind.")


@pytest.mark.parametrize(
    ("cell", "expected"), [(" Yes ", True), (1.0, True), ("X", True), ("FALSE", False), ("-", False), (None, False)]
)
def test_critical_cell_accepts_booleans_and_spreadsheet_marks(cell, expected):
    assert build_document_from_row({"text": "Hi", "critical": cell}, 1).critical is expected


def test_cell_values_keep_their_source_text():
    documents = read_documents("a.jsonl", '{"id": 1.10, "text": null}\n{"id": 0, "text": "\\ud83d"}')
    assert documents == [Document("1.10", ""), Document("0", "\ufffd")]
    assert build_document_from_row({"id": "00042", "text": float("nan")}, 1) == Document("00042", "")


def test_column_mapping_overrides_default_names():
    [document] = read_documents("a.csv", "text,Model B\nSource,Summary", columns={"text": "model_b", "context": "Text"})
    assert (document.text, document.context) == ("Summary", "Source")


def test_single_column_csv_keeps_commas_and_long_cell():
    assert [document.text for document in read_documents("a.csv", f"text\nYes, gladly\n{'x' * 200_000}")] == [
        "Yes, gladly",
        "x" * 200_000,
    ]


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("a.csv", "id,text\n", {}, "a.csv has no rows"),
        ("a.json", "[]", {}, "a.json has no rows"),
        ("a.txt", " \n", {}, "a.txt is empty"),
        ("a.csv", "name,body\nx,y\nz,answer\nq,r", {}, "no column 'text', only 'name', 'body'"),
        ("a.json", '[{"body": "x"}]', {}, "no column 'text', only 'body'"),
        ("a.csv", "output,response\nx,y", {}, "'output' and 'response' could both be the text"),
        ("a.csv", "text,output\nx,y", {}, "'text' and 'output' could both be the text. .* columns={'text': 'NAME'}"),
        ("a.csv", "answer,prediction\nx,y", {}, "'answer' and 'prediction' could both be the text"),
        ("a.csv", "text,promt\nx,y", {}, "'promt' looks like a misspelling. Use it with columns={'prompt': 'promt'}"),
        (
            "a.jsonl",
            '{"text": "x"}\n{"text": "x", "critcial": "yes"}',
            {},
            "line 2: .* columns={'critical': 'critcial'}",
        ),
        ("a.csv", "name,body\nx,y\nquestion,answer\nq,r", {}, "no column 'text', only 'name', 'body'"),
        ("a.csv", "id,text,,\n1,Yes, gladly,", {}, "line 2: the header has 2 cells and this row has 3"),
        ("a.csv", "```csv\ntext\nHi\n```", {}, "wrapped in a Markdown code fence"),
        ("a.jsonl", '```json\n{"text": "Hi"}\n```', {}, "wrapped in a Markdown code fence"),
        ("a.csv", "text,criteria\nx,['a' ... 'z']", {}, "NumPy shortened this list"),
        ("a.yaml", "- body: x", {}, "no column 'text', only 'body'"),
        ("a.yaml", "cases:\n  - text: a\n   id: [", {}, "not valid YAML"),
        ("a.json", '{"train": [{"text": "a"}], "test": [{"text": "b"}]}', {}, r"several keys \('train', 'test'\)"),
        ("a.json", '{"replies": [{"text": "a"}, {"text": ', {}, "not valid JSON"),
        pytest.param("a.csv", "text\n" + "x" * 5_000_001, {}, "line 2: .* limit of 5,000,000 characters", id="long"),
        ("a.csv", "text,Text\nx,y", {}, "more than one column is called 'text'"),
        ("a.csv", 'id,text\n1,"a\nb"\n2,Yes, gladly', {}, "line 4: the header has 2 cells and this row has 3"),
        ("a.csv", "id,text\n1,Hello\nagain", {}, "line 3: the header has 2 cells and this row has 1"),
        ("a.csv", 'id,text\n1,"Open\n2,b', {}, "line 2: a quoted cell is broken"),
        ("a.csv", "text,critical\nx,maybe", {}, "line 2: critical must be yes or no"),
        ("a.jsonl", '{"text": "a"}\n\n{"text": "b\n{"text": "c"}', {}, "line 3: not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n{"id": 2}', {}, "line 2: there is no column 'text'"),
        ("a.jsonl", '{"text": "a", "text": "b"}', {}, "line 1: the key 'text' appears twice"),
        ("a.jsonl", '"a"', {}, "line 1: a row must be an object"),
        ("a.jsonl", '{"text": "a", "criteria": [{"b": 1}]}', {}, "criteria must be a list of sentences"),
        pytest.param("a.jsonl", '{"text":' + "[" * 100_000, {}, "nested deeper", id="deep"),
        ("a.json", '{"rows": [\n{"text": "a"},\n{"text": "b",}]}', {}, "line 3: not valid JSON"),
        ("a.yaml", "```yaml\n- text: Hi\n```", {}, "wrapped in a Markdown code fence"),
        ("a.json", '[{"text": "a"},', {}, "is cut off"),
        ("a.json", '// March\n[{"text": "a"}]', {}, "line 1: not valid JSON"),
        ("a.xlsx", "id,text", {}, "not a spreadsheet"),
        ("a.csv", "text\nx", {"required_columns": ["prompt|instructions"]}, "no column 'prompt' or 'instructions'"),
        ("a.csv", "text\nx", {"columns": {"id": "ref"}}, "no column 'ref'"),
        ("a.csv", "text\nx", {"columns": {"txt": "text"}}, "cannot be mapped to 'txt'"),
        ("a.txt", "Hello", {"required_columns": ["context"]}, "needs a dataset with context"),
    ],
)
def test_invalid_input_is_rejected_by_open_inputs(name, text, options, message):
    with pytest.raises(InputError, match=message):
        open_inputs([write_file(name, text)], **options)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.csv", "text,topic\nOne,x\nTwo,y\nanswer,question\nFour,z", ["One", "Two", "answer", "Four"]),
        ("a.csv", "text,topic\nOne,x\nid;reply;prompt,y", ["One", "id;reply;prompt"]),
        ("a.csv", 'text\nOne\n""\n\nThree\n \n', ["One", "", "Three"]),
        ("a.tsv", 'id\ttext\na\t"Sorry" is all.\nb\t"Open', ['"Sorry" is all.', '"Open']),
        ("a.csv", "text,content,question_id\nOne,x,y", ["One"]),
    ],
)
def test_ambiguous_rows_are_all_read(name, text, expected):
    assert [document.text for document in read_documents(name, text)] == expected


def test_misspelled_column_can_be_mapped_or_ignored():
    row = {"text": "Hi", "promt": "Why?"}
    with pytest.raises(InputError, match="Row 1: the column 'promt'"):
        build_document_from_row(row, 1)
    assert build_document_from_row(row, 1, {"prompt": "promt"}).prompt == "Why?"
    assert build_document_from_row(row, 1, required_columns=["promt"]).columns == {"promt": "Why?"}
    rubric = write_file("rubric.yaml", "criteria:\n  - check: {one_of: [Hi]}\n")
    assert run_cli("score", rubric, write_file("a.jsonl", json.dumps(row)), "--column", "prompt=").status == 0


@pytest.mark.parametrize(
    "value",
    [
        ASSISTANT,
        [{"role": "user", "content": "Well?"}, {"role": "assistant", "content": None}, ASSISTANT],
        {"role": "assistant", "content": [{"type": "thinking", "thinking": "No"}, {"type": "text", "text": "Yes"}]},
        repr([ASSISTANT]),
    ],
)
def test_chat_message_is_read_as_its_content(value):
    assert (
        read_documents("a.jsonl", json.dumps({"text": value}))[0].text
        == build_document_from_row({"text": value}, 1).text
        == "Yes"
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "text,other\nHi," + "x" * 4_000_000),
        ("a.csv", 'text,other\nHi,"' + "x\n" * 2_000_000),
        ("a.csv", "text,other\nHi," + "語" * 40_000),
        ("a.jsonl", '{"text": "Hi"}\n{"text": "Hi", "other": "' + "x" * 4_000_000 + '"}'),
        ("a.jsonl", '{"text": "Hi"}\n{"text": "Hi", "other": "' + "x" * 100_000 + '"}'),
    ],
    ids=["line", "lines", "multibyte", "json", "json just over"],
)
def test_oversized_row_is_rejected_with_bounded_memory(monkeypatch, name, text):
    for module in (delimited, json_rows):
        monkeypatch.setattr(module, "MAX_ROW_BYTES", 100_000)
    monkeypatch.setattr(delimited, "_HEAD_CHARACTERS", 1000)
    path = write_file(name, text)
    tracemalloc.start()
    with pytest.raises(InputError, match="line 2: a row is over the limit"):
        open_inputs([path])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 3_000_000


def test_row_equal_to_single_column_header_is_kept():
    assert [document.text for document in read_documents("a.csv", "answer\nanswer\nNo")] == ["answer", "No"]


def test_missing_path_and_empty_directory_are_rejected():
    with pytest.raises(InputError, match=r"gone\.md does not exist"):
        open_inputs([write_file("a.md", "Hi"), Path("gone.md")])
    with pytest.raises(InputError, match="has no files"):
        open_inputs([write_file("cvs/.DS_Store", "x").parent])


def test_directory_yields_every_file_including_unreadable_ones():
    files = {"b.md": "Bo", "a/z.txt": "Zed", "c.doc": "x", "d.txt": "", "e.csv": "text\nEve", "f.csv": "x,y\n1,2"}
    for name, text in {**files, "g.json": '[{"sum": 1}]', "~$b.docx": "x", ".git/h": "x", "Thumbs.db": "x"}.items():
        write_file(f"cvs/{name}", text)
    inputs = open_inputs([Path("cvs")])
    assert len(inputs) == 7
    assert [(document.id, document.text, bool(document.error)) for document in inputs] == [
        ("cvs/a/z.txt", "Zed", False),
        ("cvs/b.md", "Bo", False),
        ("cvs/c.doc", "", True),
        ("cvs/d.txt", "", True),
        ("cvs/e.csv:1", "Eve", False),
        ("cvs/f.csv", "", True),
        ("cvs/g.json", '[{"sum": 1}]', False),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("out.json", '{"answer": "Paris"}'),
        ("out.json", '["a", "b"]'),
        ("out.json", '{"items": [{"price": 2}]}'),
        ("out.json", '{"answer": '),
        ("out.json", '{"answer": "Paris", "citations": [{"text": "It is Paris."}]}'),
        ("out.yaml", "answer: Paris\nsteps:\n  - text: Look it up.\n"),
        ("out.txt", "Resume\tAda Byrne\nNurse since 2019\nWard\tElm\n"),
    ],
)
def test_structured_output_is_one_document(name, text):
    assert read_documents(name, text) == [Document(name, text)]


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv"])
def test_rows_are_streamed(name):
    rows = [json.dumps({"text": "word " * 2000})] * 2000
    text = {"a.jsonl": "\n".join(rows), "a.json": f"[{','.join(rows)}]", "a.csv": "text\n" + "\n".join(rows)}[name]
    path = write_file(name, text)
    tracemalloc.start()
    count = sum(1 for _ in open_inputs([path]))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 2000
    assert peak < len(text) / 4


cells = st.text("ab é語\"',;\t|\n\\{}[]", max_size=12).map(lambda text: f"x{text}")


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.fixed_dictionaries({"id": cells, "text": cells}), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_cells_round_trip_through_csv_and_json(monkeypatch, rows, delimiter):
    monkeypatch.setattr(json_rows, "_CHUNK_CHARACTERS", 7)
    with Path("a.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter=delimiter).writerows([["id", "text"], *([row["id"], row["text"]] for row in rows)])
    for path in (Path("a.csv"), write_file("a.json", json.dumps(rows))):
        assert [row.cells for row in read_table(path, ["id", "text"])] == rows


words = st.sampled_from(["answer", "question", "id", "text", "prompt", "Hello there", "7"])


@settings(
    derandomize=True, max_examples=100, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.lists(st.tuples(words, words), min_size=1, max_size=6), st.sampled_from(["", "March\n", "March,\n\n"]))
def test_data_row_is_never_detected_as_header(rows, title):
    text = title + "reply,topic\n" + "".join(f"{reply},{topic}\n" for reply, topic in rows)
    assert [document.text for document in read_documents("a.csv", text)] == [reply for reply, _ in rows]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text("ab '\",\\\n.", min_size=1, max_size=40).map(lambda text: f"x{text}x"), min_size=1, max_size=5))
def test_numpy_array_cell_is_parsed_as_list(criteria):
    assert build_document_from_row({"text": "Hi", "criteria": np.array(criteria)}, 1).criteria == tuple(criteria)
