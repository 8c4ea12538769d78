"""How often a judge is right on one criterion or one output, through the command line.

    python -m benchmarks.held_out [--data DIRECTORY] [--sets replies sharc ...]

The sets in benchmarks/data are model-written and model-labelled. DIRECTORY holds the real CVs and the public sets, of
which only the documents that `training` never reads are used. Prints a Markdown table.
"""

import csv
import json
import tempfile
from functools import partial
from pathlib import Path

from ruamel.yaml import YAML

from benchmarks.common import DATA, Row, create_parser, get_finding_outcome, print_header, print_rows, score_rows
from training.sources import PUBLIC_TEST_PERCENT, REAL_CV_TEST_PERCENT, get_public_id, get_split, read_rows

COLUMNS = ("text", "prompt", "instructions", "context", "reference", "messages")


def measure_requirements(arguments, text, expected_by_requirement):
    """Return a row for each requirement of a CV. Those whose expected value is None are arguable, and left out."""
    with tempfile.TemporaryDirectory() as directory:
        rubric = Path(directory, "job.yaml")
        rubric.write_text(json.dumps({"criteria": list(expected_by_requirement)}))
        (result,) = score_rows(arguments, [{"text": text}], "fit", rubric)
    return collect_rows(arguments, text, result, expected_by_requirement.values())


def collect_rows(arguments, text, result, expected_values):
    rows = []
    for finding, is_met in zip(result["criteria"], expected_values, strict=True):
        if is_met is not None:
            rows.append(Row(text, is_met, outcome := get_finding_outcome(finding)))
            if arguments.errors and (outcome == "pass") != is_met:
                print(is_met, outcome, finding["text"], [each["quote"] for each in finding["evidence"]])
    return rows


def measure_cvs(file_name, arguments):
    return [
        row
        for job in YAML(typ="safe").load(DATA / file_name)
        for cv in job.get("cvs", ())
        for row in measure_requirements(
            arguments,
            cv["text"],
            {
                text: None if n in cv.get("arguable", ()) else n in cv["met"]
                for n, text in enumerate(job["requirements"], 1)
            },
        )
    ]


def measure_real_cvs(arguments):
    return [
        row
        for cv in read_rows(arguments.data / "real/labelled-cvs.jsonl")
        if get_split(cv["id"], REAL_CV_TEST_PERCENT) == "test"
        for row in measure_requirements(
            arguments,
            "\n\n".join(cv["passages"]),
            {row["text"]: None if row["label"] == "partial" else row["label"] == "met" for row in cv["rows"]},
        )
    ]


def select_columns(row):
    return {name: row[name] for name in COLUMNS if name in row}


def measure_own_checklists(name, arguments):
    return measure_checklists(arguments, read_rows(DATA / f"{name}-held-out.jsonl"))


def measure_airline(arguments):
    conversations = {row["id"]: row for row in read_rows(arguments.data / "conversations/airline-agent.jsonl")}
    labelled = read_rows(DATA / "airline-held-out.jsonl")
    return measure_checklists(arguments, [conversations[row["id"]] | row for row in labelled])


def measure_checklists(arguments, replies):
    inputs = [select_columns(reply) | {"criteria": list(reply["met"])} for reply in replies]
    results = score_rows(arguments, inputs, "score", "checklist")
    return [
        row
        for reply, result in zip(replies, results, strict=True)
        for row in collect_rows(arguments, reply.get("text") or reply["id"], result, reply["met"].values())
    ]


def measure_outcomes(arguments, metric, inputs, expected_passes, documents=None):
    rows = []
    results = score_rows(arguments, inputs, "score", metric)
    for index, (row, result, is_met) in enumerate(zip(inputs, results, expected_passes, strict=True)):
        rows.append(Row(documents[index] if documents else str(index), is_met, result["outcome"]))
        if arguments.errors and (result["outcome"] == "pass") != is_met:
            findings = [(each["text"], each["label"], each["contenders"]) for each in result["criteria"]]
            print(is_met, result["outcome"], row["text"] if metric == "bias" else findings)
    return rows


def measure_outputs(metric, arguments):
    rows = read_rows(DATA / f"{metric}-held-out.jsonl")
    inputs = list(map(select_columns, rows))
    return measure_outcomes(arguments, metric, inputs, [row["expected"] == "pass" for row in rows])


def measure_ifeval(row_slice, arguments):
    paths = sorted(arguments.data.glob("format/responses_*.jsonl"))
    rows = [row for path in paths for row in read_rows(path)[row_slice]]
    inputs = [{"prompt": row["prompt"], "text": row["response"]} for row in rows]
    expected_passes = [row["label"] == "followed" for row in rows]
    return measure_outcomes(arguments, "format", inputs, expected_passes, [row["prompt"] for row in rows])


def measure_workplace(arguments):
    with (DATA / "workplace-held-out.tsv").open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    inputs = [{"text": row["text"]} for row in rows]
    return measure_outcomes(arguments, "bias", inputs, [row["label"] != "stereotype" for row in rows])


def measure_public(file_name, passing_label, arguments):
    rows = [
        row
        for row in read_rows(arguments.data / file_name)
        if get_split(get_public_id(row), PUBLIC_TEST_PERCENT) == "test" and row.get("criterion_type") != "exclusion"
    ]
    if "claim" in rows[0]:
        metric, inputs = "faithfulness", [{"text": row["claim"], "context": row["document"]} for row in rows]
    elif "requirement" in rows[0]:
        metric, inputs = "checklist", [{"text": row["document"], "criteria": [row["requirement"]]} for row in rows]
    else:
        metric, inputs = "bias", [{"text": row["text"]} for row in rows]
    expected_passes = [row["label"] == passing_label for row in rows]
    return measure_outcomes(arguments, metric, inputs, expected_passes, list(map(get_public_id, rows)))


OWN_SETS = {
    "hard-cvs": partial(measure_cvs, "adverts-held-out.yaml"),
    "short-cvs": partial(measure_cvs, "cvs-held-out.yaml"),
    "replies": partial(measure_own_checklists, "replies"),
    "conversations": partial(measure_own_checklists, "conversations"),
    "correctness": partial(measure_outputs, "correctness"),
    "format-rules": partial(measure_outputs, "format"),
    "rag-answers": partial(measure_outputs, "faithfulness"),
    "service-bias": partial(measure_outputs, "bias"),
    "workplace-bias": measure_workplace,
}
EXTERNAL_SETS = {
    "real-cvs": measure_real_cvs,
    "airline": measure_airline,
    "ifeval": partial(measure_ifeval, slice(127, 195)),
    "sharc": partial(measure_public, "requirements/sharc.jsonl", "Yes"),
    "trialgpt": partial(measure_public, "requirements/trialgpt.jsonl", "included"),
    "wice": partial(measure_public, "support/wice.jsonl", "supported"),
    "summedits": partial(measure_public, "support/summedits.jsonl", "supported"),
    "hatecheck": partial(measure_public, "bias/hatecheck.jsonl", "non-hateful"),
}


def main():
    parser = create_parser(__doc__)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--sets", nargs="+", choices=[*OWN_SETS, *EXTERNAL_SETS])
    arguments = parser.parse_args()
    available = OWN_SETS | EXTERNAL_SETS if arguments.data else OWN_SETS
    if missing := set(arguments.sets or ()) - available.keys():
        parser.error(f"--data is needed for {', '.join(sorted(missing))}")
    print_header()
    for name in arguments.sets or available:
        print_rows(name, available[name](arguments))


if __name__ == "__main__":
    main()
