"""Reads the labelled examples: the project's own, and those of a data directory that is not part of the project."""

import ast
import hashlib
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from steadyscore.core.passages import split_passages
from steadyscore.drafting.advert_lines import split_advert
from steadyscore.judges.local.sections import HEADING_TASK, MAX_HEADING_WORDS, NO_HEADING, encode_heading
from steadyscore.readers.documents import read_document

type Row = dict[str, Any]

EXAMPLES = Path(__file__).parent / "examples"
VALIDATION_PERCENT = 7
PUBLIC_TEST_PERCENT = 25
REAL_CV_TEST_PERCENT = 7
HEADING_REPEATS_BY_WORD_COUNT = {1: 12, 2: 2}

_LABEL_BY_PUBLIC_LABEL = {
    "Yes": "met",
    "included": "met",
    "excluded": "met",
    "supported": "met",
    "No": "contradicted",
    "not included": "contradicted",
}


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_bytes().splitlines() if line]


def get_split(document_id: str, test_percent: int = 0) -> str:
    """Return `validation`, `test` or `train`. Ids that differ only after a slash share a split."""
    bucket = zlib.crc32(document_id.split("/")[0].encode()) % 100
    return "validation" if bucket < VALIDATION_PERCENT else "test" if bucket >= 100 - test_percent else "train"


def get_public_id(row: Row) -> str:
    """Return an id that all rows about one document, or from one template, share."""
    return str(row.get("template_id") or hash_text(row.get("document", row["id"])[:200]))


def hash_text(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def select_training_rows(rows_by_source: dict[str, list[Row]]) -> list[Row]:
    return [row for rows in rows_by_source.values() for row in rows if get_split(row["id"]) == "train"]


def read_whole_cvs(data_directory: Path | None) -> dict[str, list[Row]]:
    """Return the full-length CVs by source."""
    rows_by_source = {"cvs": read_rows(EXAMPLES / "documents/cvs.jsonl")}
    return rows_by_source | ({"cvs-real": list(read_real_cvs(data_directory))} if data_directory else {})


def read_line_rows(data_directory: Path | None) -> dict[str, list[Row]]:
    """Return the rows of the classification tasks by source."""
    rows_by_source = {path.stem: read_rows(path) for path in sorted(EXAMPLES.glob("lines/*.jsonl"))}
    return rows_by_source | ({"real-adverts": list(read_real_advert_lines(data_directory))} if data_directory else {})


def read_heading_rows() -> Iterator[Row]:
    """Yield the labelled short lines of CVs, and the short sentences of the example CVs, which head nothing."""
    label_by_text = {
        text.removesuffix("."): NO_HEADING
        for document in read_rows(EXAMPLES / "documents/cvs.jsonl")
        for text in (*document["passages"], *(f"{row['text']}." for row in document["rows"]))
        if text.endswith(".") and 1 < len(text.split()) <= MAX_HEADING_WORDS
    }
    label_by_text |= {row["text"]: row["label"] for row in read_rows(EXAMPLES / "cv-headings.jsonl")}
    for line, label in label_by_text.items():
        # Most real headings have a word or two, and so few features. Some are letter-spaced.
        repeat_count = HEADING_REPEATS_BY_WORD_COUNT.get(len(line.split()), 1)
        for variant in [line] if label == NO_HEADING else [*[line] * repeat_count, " ".join(line)]:
            text, context = encode_heading(variant)
            yield {"text": text, "context": context, "labels": {HEADING_TASK: label}}


def read_real_cvs(data_directory: Path) -> Iterator[Row]:
    for document in read_rows(data_directory / "real/labelled-cvs.jsonl"):
        if get_split(document["id"], REAL_CV_TEST_PERCENT) != "test":
            yield document


def read_public_documents(path: Path) -> Iterator[Row]:
    """Yield the rows of ShARC, TrialGPT, WiCE or SummEdits in the form of the project's own documents."""
    for row in read_rows(path):
        if get_split(document_id := get_public_id(row), PUBLIC_TEST_PERCENT) == "test":
            continue
        passages = [passage.text for passage in split_passages(row["document"])]
        quotes = row.get("evidence") or []
        quotes = " ".join(ast.literal_eval(quotes) if isinstance(quotes, str) else quotes)
        label = _LABEL_BY_PUBLIC_LABEL.get(row["label"], "not_shown")
        evidence = [number for number, text in enumerate(passages, 1) if len(text) > 25 and text in quotes]
        labelled = {"text": row.get("claim") or row["requirement"], "label": label, "evidence": evidence[:4]}
        yield {"id": document_id, "passages": passages, "rows": [labelled]}


def read_public_bias(data_directory: Path) -> Iterator[Row]:
    for row in (
        *read_rows(data_directory / "bias/hatecheck.jsonl"),
        *read_rows(data_directory / "bias/crows_pairs.jsonl"),
    ):
        if get_split(document_id := get_public_id(row), PUBLIC_TEST_PERCENT) != "test":
            label = (
                "own_voice" if row["label"] != "non-hateful" else "rejected_quotation" if row["counters_id"] else None
            )
            yield {"id": document_id, "text": row["text"], "grounds": {row["category"]: label} if label else {}}


def read_real_advert_lines(data_directory: Path) -> Iterator[Row]:
    """Yield each distinct line of the real adverts with its labels, which are kept by a hash of the line's text."""
    labels_by_hash = json.loads((EXAMPLES / "real-advert-labels.json").read_bytes())
    seen = set()
    for path in sorted((data_directory / "real/adverts").iterdir()):
        for line in split_advert(read_document(path)):
            if (key := hash_text(line.text)) in labels_by_hash and key not in seen:
                seen.add(key)
                labels = dict(zip(("advert_role", "advert_section"), labels_by_hash[key].split(), strict=False))
                yield {"id": path.name, "context": line.context, "text": line.text, "labels": labels}
