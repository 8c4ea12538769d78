"""Map a dataset's column names to document fields, by alias or by the user's `--column` options."""

from collections.abc import Collection, Mapping
from difflib import SequenceMatcher
from functools import lru_cache

from steadyscore.core.errors import InputError
from steadyscore.core.option_names import format_option
from steadyscore.readers.cells import Row, normalize_column_name, resolve_column_names
from steadyscore.readers.value_paths import is_path

COLUMN_ALIASES = {
    "id": ("key", "uid", "case_id", "test_id", "sample_id"),
    "text": (
        *("output", "actual_output", "model_output", "response", "model_response", "completion", "reply", "answer"),
        *("model_answer", "prediction", "predicted_answer", "generation", "generated_text", "generated_answer"),
        *("cv", "resume", "gen_ai.output.messages"),
    ),
    "messages": (),
    "prompt": ("input", "user_input", "question", "query", "gen_ai.input.messages"),
    "instructions": ("instruction", "system_prompt", "gen_ai.system_instructions"),
    "context": ("retrieval_context", "retrieved_contexts", "contexts"),
    "reference": ("expected_output", "ground_truth", "ideal", "reference_answer", "expected_answer"),
    "criteria": ("checklist",),
    "critical": (),
}

_MIN_TYPO_LENGTH = 5
_TYPO_FIELDS = ("id", "prompt", "instructions", "context", "criteria", "critical")
"""The other fields are one letter from unrelated names, such as `message` and `preference`."""

type ColumnMapping = tuple[tuple[str, str], ...]
"""Pairs of a field and the column that the user mapped to it. An empty name means that no column holds the field."""


def parse_column_mapping(columns: Mapping[str, str] | None) -> ColumnMapping:
    """Validate the user's `columns`, and give each known column name its canonical spelling."""
    for field in columns or ():
        if field not in COLUMN_ALIASES:
            raise InputError(f"A column cannot be mapped to {field!r}. Choose from {', '.join(COLUMN_ALIASES)}.")
    return tuple(
        (field, resolve_column_names([name or ""], get_known_columns(()), "")[0])
        for field, name in (columns or {}).items()
    )


@lru_cache(maxsize=64)
def get_known_columns(mapping: ColumnMapping) -> tuple[str, ...]:
    return (
        *COLUMN_ALIASES,
        *(alias for aliases in COLUMN_ALIASES.values() for alias in aliases),
        *filter(None, dict(mapping).values()),
    )


def get_candidate_columns(field: str, mapping: ColumnMapping) -> list[str]:
    """Return the column names that may hold `field`, in order of precedence."""
    name_by_field = dict(mapping)
    if field in name_by_field:
        return [name_by_field[field]]
    return [name for name in (field, *COLUMN_ALIASES.get(field, ())) if name not in name_by_field.values()]


@lru_cache(maxsize=64)
def resolve_source_columns(names: tuple[str, ...], mapping: ColumnMapping) -> dict[str, list[str]]:
    """Return, for each field, those of `names` that it is read from."""
    sources = {}
    for field in COLUMN_ALIASES:
        matches = [name for name in get_candidate_columns(field, mapping) if name in names]
        # A column with the field's own name wins over an alias, except for `text`: a wrong guess changes the score.
        if len(matches) > 1 and (matches[0] != field or field == "text"):
            option = format_option("columns", {field: "NAME"})
            raise InputError(f"{matches[0]!r} and {matches[1]!r} could both be the {field}. Choose one with {option}.")
        # deepeval's `context` is the ideal one, and `retrieval_context` is what the model saw. Either may be empty.
        sources[field] = (
            sorted(matches, key=lambda name: name != "retrieval_context") if field == "context" else matches[:1]
        )
    if not (sources["text"] or sources["messages"]):
        raise InputError(describe_missing_column(["text"], names, mapping))
    return sources


def reject_misspelled_columns(row: Row, mapping: ColumnMapping, required_columns: tuple[str, ...]) -> None:
    if typo := _find_misspelled_column(tuple(row.cells), mapping, required_columns):
        name, field = typo
        use_option, omit_option = (format_option("columns", {field: column}) for column in (name, ""))
        raise InputError(
            f"{row.location}: the column {name!r} looks like a misspelling. Use it with {use_option}, "
            f"or leave it out with {omit_option} (no name)."
        )


@lru_cache(maxsize=64)
def _find_misspelled_column(
    names: tuple[str, ...], mapping: ColumnMapping, required_columns: tuple[str, ...]
) -> tuple[str, str] | None:
    """Return an unknown column whose name is a misspelling of a missing field, and that field."""
    unknown = [name for name in names if name not in (*get_known_columns(mapping), *required_columns)]
    for field in _TYPO_FIELDS:
        candidates = get_candidate_columns(field, mapping)
        if field not in dict(mapping) and set(candidates).isdisjoint(names):
            for name in unknown:
                if any(_is_typo(name, candidate) for candidate in candidates):
                    return name, field
    return None


def _is_typo(name: str, expected: str) -> bool:
    """Whether one letter was inserted, deleted or moved. A substitution can be another word: `content`, `context`."""
    name, expected = normalize_column_name(name), normalize_column_name(expected)
    if len(expected) < _MIN_TYPO_LENGTH or abs(len(name) - len(expected)) > 1:
        return False
    common_length = sum(block.size for block in SequenceMatcher(None, name, expected).get_matching_blocks())
    if len(name) == len(expected):
        return sorted(name) == sorted(expected) and common_length >= len(name) - 1
    return common_length == min(len(name), len(expected))


def describe_missing_column(fields: list[str], names: Collection[str], mapping: ColumnMapping) -> str:
    expected = " or ".join(repr(dict(mapping).get(field, field)) for field in fields)
    available = ", ".join(repr(name[:40]) for name in list(names)[:12])
    option = format_option("columns", {fields[0]: "NAME"})
    remedy = f"Name the right one with {option}" if fields[0] in COLUMN_ALIASES else "Add or rename one"
    if is_path(path := dict(mapping).get(fields[0], "")):
        return f"the path {path!r} matches nothing in the columns {available}. {remedy}."
    return f"there is no column {expected}, only {available}. {remedy}."
