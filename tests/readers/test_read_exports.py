"""Other tools' exports, paths into rows, and standard input."""

import csv
import io
import json
import random
import zipfile
from pathlib import Path

import pytest
from support import run_cli

import steadyscore
from steadyscore.core.errors import InputError
from steadyscore.core.messages import Message, ToolCall
from steadyscore.engine.inputs import open_inputs
from steadyscore.readers.value_paths import MISSING, get_path

QUESTION, ANSWER, CHUNKS = "When does it ship?", "On Friday.", ["Ships Friday.", "Returns are free."]
CONTEXT = "Ships Friday.\n\nReturns are free."
USER, ASSISTANT = {"role": "user", "content": QUESTION}, {"role": "assistant", "content": ANSWER}
TOOL_TURNS = (
    Message("user", QUESTION),
    Message("assistant", calls=(ToolCall("get_order", {"number": 7}, "call_1"),)),
    Message("tool", "Friday", call_id="call_1", name="get_order"),
    Message("assistant", ANSWER),
)


@pytest.fixture(autouse=True)
def use_directory_with_rubric(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rubric.yaml").write_text("criteria:\n  - check: {contains: Friday}\n")


def write_export(name, value):
    path = Path(name)
    with path.open("w", newline="") as stream:
        if path.suffix == ".csv":
            writer = csv.DictWriter(stream, list({key: None for row in value for key in row}))
            writer.writeheader()
            writer.writerows(value)
        else:
            stream.write(json.dumps(value, indent=1) if path.suffix == ".json" else "\n".join(map(json.dumps, value)))
    return path


def read_export(name, value, **options):
    return list(open_inputs([write_export(name, value)], **options))


def build_promptfoo_row(test_index, prompt_index=0, **fields):
    variables = {"question": QUESTION, "context": CHUNKS, "expected": "Friday", "answer": "unused"}
    return {
        "id": f"random-{test_index}-{prompt_index}",
        "testIdx": test_index,
        "promptIdx": prompt_index,
        "prompt": {"raw": f"Answer: {QUESTION}", "label": "short"},
        "provider": {"id": "openai:small", "label": ""},
        "response": {"output": ANSWER},
        "success": True,
        "testCase": {"description": "shipping", "vars": variables, "metadata": {"team": "sales"}},
        "vars": variables,
    } | fields


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_promptfoo_repeats_share_a_case_and_errors_are_undecided(name):
    rows = [
        build_promptfoo_row(0, response=None, error="HTTP 429", failureReason=2),
        build_promptfoo_row(0, 1),
        build_promptfoo_row(1, success=False, error="Expected Monday", failureReason=1),
        build_promptfoo_row(1, 1, response={"output": None}),
    ]
    value = {"evalId": "e", "results": {"prompts": [{"id": "p"}], "results": rows}} if name == "a.json" else rows
    results = steadyscore.score(Path("rubric.yaml"), [write_export(name, value)])
    document = results[1].document
    case = document.columns["case"]
    assert [(result.id.replace(case, "CASE"), result.outcome, result.document.error) for result in results] == [
        ("CASE:1", "undecided", "promptfoo recorded an error: HTTP 429"),
        ("CASE:2", "pass", None),
        ("CASE:1#2", "pass", None),
        ("CASE:2#2", "undecided", "promptfoo recorded no output."),
    ]
    assert (document.text, document.prompt) == (ANSWER, f"Answer: {QUESTION}")
    assert (document.context, document.chunk_count, document.reference) == (CONTEXT, 2, "Friday")
    assert document.columns.items() >= {"provider": "openai:small", "prompt_label": "short", "team": "sales"}.items()


def test_promptfoo_chat_prompts_tool_calls_and_overrides():
    call = {"id": "call_1", "type": "function", "function": {"name": "get_order", "arguments": '{"number": 7}'}}
    rows = [build_promptfoo_row(0, prompt={"raw": json.dumps([USER])}, response={"output": [call]})]
    assert read_export("a.jsonl", rows)[0].messages == TOOL_TURNS[:2]
    [document] = read_export("a.jsonl", rows, columns={"text": "vars.answer", "prompt": "", "id": "team"})
    assert (document.id, document.text, document.prompt) == ("sales", "unused", "")


def test_deepeval_test_run():
    calls = [{"name": "get_order", "inputParameters": {"number": 7}, "output": "Friday"}]
    case = {"name": "a", "input": QUESTION, "actualOutput": ANSWER, "expectedOutput": "Friday", "metricsData": []}
    run = {
        "testCases": [
            case | {"context": ["Ideal."], "retrievalContext": CHUNKS, "additionalMetadata": {"team": "sales"}},
            case | {"name": "b", "toolsCalled": calls},
            {"name": "c", "input": QUESTION, "metricsData": []},
        ],
        "conversationalTestCases": [
            {
                "name": "d",
                "metricsData": [],
                "turns": [USER, ASSISTANT | {"toolsCalled": calls, "retrievalContext": CHUNKS}],
            }
        ],
    }
    for value in (run, {"testRunData": run}):
        plain, with_calls, missing, conversation = read_export("a.json", value)
        assert (plain.id, plain.text, plain.prompt, plain.reference) == ("a", ANSWER, QUESTION, "Friday")
        assert (plain.context, conversation.context, plain.columns["team"]) == (CONTEXT, CONTEXT, "sales")
        assert with_calls.messages == conversation.messages == TOOL_TURNS
        assert missing.error == "deepeval recorded no output."


def test_deepeval_csv_joins_chunks_with_a_bar():
    row = {"input": QUESTION, "actual_output": ANSWER, "expected_output": "Friday", "context": "Ideal.|Also."}
    table = "| Day |\n|---|\n| Friday |"
    rows = [row | {"retrieval_context": cell, "source_file": ""} for cell in ("|".join(CHUNKS), "", table)]
    assert [(document.id, document.context, document.chunk_count) for document in read_export("a.csv", rows)] == [
        ("1", CONTEXT, 2),
        ("2", "Ideal.\n\nAlso.", 2),
        ("3", table, 0),
    ]


def test_retrieval_context_wins_in_an_ordinary_row_and_is_not_split():
    [document] = read_export("a.csv", [{"text": ANSWER, "context": "Ideal.", "retrieval_context": "a|b"}])
    assert document.context == "a|b"


@pytest.mark.parametrize("name", ["a.json", "a.eval"])
def test_inspect_epochs_share_a_case(name):
    call = {"id": "call_1", "function": "get_order", "arguments": {"number": 7}, "type": "function"}
    messages = [
        USER,
        {"role": "assistant", "content": "", "tool_calls": [call]},
        {"role": "tool", "content": "Friday", "tool_call_id": "call_1", "function": "get_order"},
        ASSISTANT,
    ]
    sample = {"input": QUESTION, "target": ["Friday", "Fri"], "messages": messages, "output": {"completion": ANSWER}}
    samples = [
        sample | {"id": 2, "epoch": 1, "metadata": {"team": "sales"}},
        sample | {"id": 2, "epoch": 2, "error": {"message": "Timeout"}},
        sample | {"id": 10, "epoch": 1, "messages": [USER, ASSISTANT | {"source": "input"}, USER], "output": {}},
    ]
    if name == "a.json":
        write_export(name, {"version": 2, "status": "success", "eval": {"task": "t"}, "samples": samples})
    else:
        with zipfile.ZipFile(name, "w", zipfile.ZIP_ZSTANDARD) as archive:
            for each in reversed(samples):
                archive.writestr(f"samples/{each['id']}_epoch_{each['epoch']}.json", json.dumps(each))
    documents = list(open_inputs([Path(name)]))
    assert [(document.id, document.columns["case"], document.error) for document in documents] == [
        ("2", "2", None),
        ("2#2", "2", "Inspect recorded an error: Timeout"),
        ("10", "10", "Inspect recorded no output."),
    ]
    first = documents[0]
    assert (first.messages, first.reference, first.columns["team"]) == (TOOL_TURNS, "Friday or Fri", "sales")


def build_observation(span_id, kind, parent_id, input=None, output=None):
    identity = {"id": span_id, "traceId": "t1", "type": kind, "parentObservationId": parent_id}
    return identity | {
        "name": "get_order",
        "startTime": span_id,
        "input": json.dumps(input),
        "output": json.dumps(output),
    }


OBSERVATIONS = [
    build_observation("4", "GENERATION", "1", [USER], ASSISTANT),
    build_observation("2", "RETRIEVER", "1", QUESTION, [{"page_content": chunk} for chunk in CHUNKS]),
    build_observation("3", "TOOL", "1", {"number": 7}, "Friday"),
    build_observation("1", "SPAN", None),
]
TRACE = {"id": "t1", "timestamp": "0", "projectId": "p", "input": json.dumps(QUESTION), "output": json.dumps(ANSWER)}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("a.json", {"trace": TRACE, "observations": OBSERVATIONS}),
        ("a.json", {"trace": TRACE | {"input": None, "output": None}, "observations": OBSERVATIONS}),
        ("a.json", TRACE | {"observations": OBSERVATIONS}),
        ("a.json", {"data": OBSERVATIONS, "meta": {}}),
        ("a.jsonl", OBSERVATIONS),
        ("a.csv", OBSERVATIONS),
    ],
)
def test_langfuse_trace_is_one_row(name, value):
    [document] = read_export(name, value)
    assert (document.id, document.text, document.context, document.messages) == ("t1", ANSWER, CONTEXT, TOOL_TURNS)


def test_langfuse_tables_of_traces_and_of_generations():
    wrapped = {"input": json.dumps({"args": [QUESTION], "kwargs": {}}), "output": json.dumps({"answer": ANSWER})}
    documents = read_export("a.csv", [TRACE, TRACE | wrapped])
    assert [(document.prompt, document.text) for document in documents] == [(QUESTION, ANSWER)] * 2
    failed = OBSERVATIONS[0] | {"id": "5", "level": "ERROR", "statusMessage": "Timeout"}
    assert [(document.id, document.error) for document in read_export("a.jsonl", [OBSERVATIONS[0], failed])] == [
        ("4", None),
        ("5", "Langfuse recorded an error: Timeout"),
    ]


def test_langfuse_strings_are_decoded_and_tool_definitions_are_left_out():
    definition = {"role": "tool", "content": {"type": "function", "function": {"name": "get_order"}}}
    state = json.dumps(json.dumps({"messages": [USER, ASSISTANT], "draft": "Soon."}))
    rows = [
        TRACE | {"output": state, "input": json.dumps({"messages": [USER]})},
        TRACE | {"input": json.dumps([USER, definition])},
        TRACE | {"output": "{'day': 'Friday'}"},
        TRACE | {"output": json.dumps({"messages": [USER]})},
    ]
    encoded_twice, with_definition, not_json, unanswered = read_export("a.jsonl", rows)
    assert encoded_twice.messages == with_definition.messages == (TOOL_TURNS[0], TOOL_TURNS[-1])
    assert (not_json.text, unanswered.error) == ("{'day': 'Friday'}", "Langfuse recorded no output.")
    assert read_export("a.jsonl", rows[:1], columns={"text": "output.draft"})[0].text == "Soon."


def test_mutated_exports_are_scored_only_if_they_have_an_output():
    generator = random.Random(0)
    calls = [{"name": "get_order", "inputParameters": {}}]
    exports = [
        [build_promptfoo_row(0)],
        OBSERVATIONS,
        [{"trace": TRACE, "observations": OBSERVATIONS}],
        [{"id": 1, "epoch": 1, "target": ["a"], "messages": [USER, ASSISTANT], "output": {"completion": ANSWER}}],
        [{"name": "a", "metricsData": [], "turns": [USER, ASSISTANT | {"toolsCalled": calls}], "context": CHUNKS}],
        [
            {
                "id": "r",
                "run_type": "llm",
                "inputs": {"messages": [[USER]]},
                "outputs": {"choices": [{"message": ASSISTANT}]},
            }
        ],
    ]

    def mutate(value):
        if generator.random() < 0.1:
            return generator.choice([None, 1, "x", [], {}, [1], [[]], {"type": 1}, [None]])
        if isinstance(value, dict):
            return {key: mutate(item) for key, item in value.items()}
        return list(map(mutate, value)) if isinstance(value, list) else value

    for rows in exports * 50:
        try:
            documents = read_export("a.jsonl", [*rows, *map(mutate, rows)])
        except InputError:
            continue
        assert all(document.error or document.text or document.messages for document in documents)


def test_langsmith_runs_and_experiments():
    root = {"id": "r", "run_type": "chain", "inputs": {"question": QUESTION}, "reference_example_id": "e1"}
    root["outputs"] = {"question": QUESTION, "answer": ANSWER}
    retriever = {"id": "s", "run_type": "retriever", "parent_run_id": "r", "inputs": {}}
    retriever["outputs"] = {"documents": [{"page_content": chunk, "metadata": {}} for chunk in CHUNKS]}
    flattened = {"inputs.question": QUESTION, "outputs.answer": ANSWER, "example_id": "e1"}
    for name, rows in [
        ("a.jsonl", [retriever, root]),
        ("a.json", [root | {"child_runs": [retriever]}]),
        ("a.csv", [flattened | {"outputs.context": json.dumps(CHUNKS)}]),
    ]:
        [document] = read_export(name, rows)
        assert (document.id, document.columns["case"]) == ("e1", "e1")
        assert (document.prompt, document.text, document.context) == (QUESTION, ANSWER, CONTEXT)
    assert read_export("a.jsonl", [root, retriever | {"outputs": {"documents": []}}])[0].context == ""
    rows = [root | {"error": "Timeout"}, root | {"id": "q", "outputs": {"question": QUESTION, "answer": None}}]
    assert [(document.id, document.error) for document in read_export("a.jsonl", rows)] == [
        ("e1", "LangSmith recorded an error: Timeout"),
        ("e1#2", "LangSmith recorded no output."),
    ]


def test_opentelemetry_span():
    attributes = {"gen_ai.input.messages": json.dumps([USER]), "gen_ai.output.messages": json.dumps([ASSISTANT])}
    [document] = read_export("a.jsonl", [{"span_id": "s", "attributes": attributes}])
    assert (document.id, document.messages) == ("s", (TOOL_TURNS[0], TOOL_TURNS[-1]))


@pytest.mark.parametrize("value", [[USER, ASSISTANT], {"messages": [USER, ASSISTANT]}])
def test_file_of_one_conversation_is_one_document(value):
    assert [document.messages for document in read_export("a.json", value)] == [(TOOL_TURNS[0], TOOL_TURNS[-1])]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("a.0.b", 1),
        ("a[-1].b", 2),
        ("a[].b", [1, 2]),
        ("x.y.z", 3),
        ("Camel_case", None),
        ("x", {"y": '{"z": 3}'}),
        ("a.2.b", MISSING),
        ("a.c", MISSING),
        ("a.0.b.c", MISSING),
    ],
)
def test_path_selects_a_value(path, expected):
    assert get_path({"a": [{"b": 1}, {"b": 2}], "x.y": '{"z": 3}', "camelCase": None}, path) == expected


NESTED = {"run": {"items": [{"out": {"body": ANSWER}, "hits": [{"body": chunk} for chunk in CHUNKS]}, {"out": {}}]}}


def test_rows_and_column_paths():
    documents = read_export("a.json", NESTED, rows="run.items", columns={"text": "out.body", "context": "hits.body"})
    assert [(document.text, document.context, document.error) for document in documents] == [
        (ANSWER, CONTEXT, None),
        ("", "", "The row has no value at out.body."),
    ]


@pytest.mark.parametrize(
    ("name", "value", "flags", "message"),
    [
        ("a.json", NESTED, ["--rows", "run.item"], "--rows run.item matches nothing. The keys under run are 'items'."),
        ("a.json", NESTED, ["--rows", "run"], "--rows run is not a list of rows"),
        ("a.json", NESTED, ["--rows", "run.items", "--column", "text=out.bdy"], "the path 'out.bdy' matches nothing"),
        ("a.json", NESTED, ["--column", "text=out.body"], "the path 'out.body' matches nothing"),
        ("a.jsonl", [build_promptfoo_row(0)], ["--column", "context=vars.x"], "the path 'vars.x' matches nothing"),
        ("a.md", ["Friday"], ["--rows", "items"], "a.md is one document, so --rows items matches nothing"),
        ("a.json", {"evalId": "e", "results": {"results": []}}, [], "a.json has no rows"),
        ("a.json", {"testCases": [], "conversationalTestCases": []}, [], "a.json has no rows"),
        ("a.json", {"version": 2, "status": "error", "eval": {"task": "t"}}, [], "a.json has no rows"),
        ("a.eval", ["Friday"], [], "a.eval is not a complete Inspect log"),
        ("a.jsonl", [build_observation("1", "SPAN", "1")], [], "the parents of the span '1' form a cycle"),
    ],
)
def test_input_without_rows_to_score_is_an_error(name, value, flags, message):
    output = run_cli("score", "rubric.yaml", write_export(name, value), *flags)
    assert output.status == 2
    assert message in output.err


def test_standard_input_is_read_as_json_lines(monkeypatch):
    def run_with_input(text):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return run_cli("score", "rubric.yaml", "-", "--json")

    rows = run_with_input('{"text": "Friday"}\n{"text": "Monday"}\n').rows
    assert [(row["id"], row["outcome"]) for row in rows] == [("1", "pass"), ("2", "fail")]
    assert "error: stdin, line 2: not valid JSON" in run_with_input('{"text": "Friday"}\nMonday').err
    assert "error: stdin has no rows." in run_with_input("").err


def test_dry_run_shows_the_first_row():
    rows = [{"id": "a\x1b", "messages": [USER, ASSISTANT], "contexts": CHUNKS, "ideal": "Friday", "team": "sales"}]
    arguments = ("score", "rubric.yaml", write_export("a.jsonl", rows), "--dry-run")
    assert run_cli(*arguments).out.split("\n\n")[1].splitlines() == [
        "First row    a\\x1b",
        "messages     1 user, 1 assistant",
        "text         On Friday.",
        "context      (2 chunks) Ships Friday. Returns are free.",
        "reference    Friday",
        "columns      team=sales",
    ]
    assert run_cli(*arguments, "--json").rows[0]["first_document"]["context"] == CONTEXT


@pytest.mark.parametrize(
    ("name", "status", "expected"),
    [
        ("a.json", "cancelled", "cancelled"),
        ("a.json", "success", None),
        ("a.eval", "error", "error"),
        ("a.eval", "success", None),
        ("a.eval", None, "started"),
    ],
)
def test_an_incomplete_inspect_log_has_a_note(name, status, expected):
    header = {"version": 2, "status": status, "eval": {"task": "t"}}
    sample = {"id": 1, "epoch": 1, "target": "Friday", "messages": [USER, ASSISTANT]}
    if name == "a.json":
        write_export(name, header | {"samples": [sample]})
    else:
        with zipfile.ZipFile(name, "w") as archive:
            archive.writestr("samples/1_epoch_1.json", json.dumps(sample))
            if status:
                archive.writestr("header.json", json.dumps(header))
    [result] = steadyscore.score_many(Path("rubric.yaml"), Path(name))
    note = f"The status of the Inspect log is {expected!r}, so samples may be missing from it."
    assert result.case.notes == ((note,) if expected else ())


def test_deepeval_calls_without_outputs_are_in_order():
    calls = [{"name": "get_order"}, {"name": "cancel_order"}]
    case = {"name": "a", "input": QUESTION, "actualOutput": ANSWER, "metricsData": [], "toolsCalled": calls}
    rubric = {"criteria": [{"check": {"calls": "get_order", "before_each": "cancel_*"}}]}
    [result] = steadyscore.score_many(rubric, write_export("a.json", {"testCases": [case]}))
    assert result.outcome == "pass"


@pytest.mark.parametrize(
    ("span_inputs", "expected"),
    [
        ([{"number": 7}], [{"number": 7}]),
        ([{"number": 7, "verbose": False}], [{"number": 7}]),
        ([{"number": 7}, {"number": 7}], [{"number": 7}, {"number": 7}]),
        ([{"number": 8}], [{"number": 7}, {"number": 8}]),
        ([{"args": [], "kwargs": {"number": 8}}], [{"number": 7}, {"number": 8}]),
        ([{"input": "{'number': 8}"}], [{"number": 7}, {"number": 8}]),
        ([{"number": 7}, {"args": [8], "kwargs": {}}], [{"number": 7}, "[8, {}]"]),
    ],
)
def test_each_tool_span_counts_once(span_inputs, expected):
    call = {"role": "assistant", "tool_calls": [{"id": "c1", "name": "get_order", "args": {"number": 7}}]}
    spans = [{"run_type": "tool", "name": "get_order", "inputs": each, "outputs": "Friday"} for each in span_inputs]
    run = {"run_type": "chain", "inputs": {"messages": [USER, call, USER]}, "outputs": ANSWER, "child_runs": spans}
    [document] = read_export("a.jsonl", [run])
    assert [call.arguments for message in document.messages for call in message.calls] == expected


def test_rows_is_refused_for_a_saved_run():
    steadyscore.score_many(Path("rubric.yaml"), [ANSWER], out="run.jsonl")
    with pytest.raises(InputError, match=r"run\.jsonl is a saved run, so .* matches nothing"):
        open_inputs([Path("run.jsonl")], rows="results")
