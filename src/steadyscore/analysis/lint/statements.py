"""Splits a prompt into the sentences that address the model, excluding embedded input data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from steadyscore.drafting.format.lines import Line, split_prompt
from steadyscore.drafting.format.spans import QUOTATION

# Each quotation is replaced by one private-use character, so that no rule matches its content.
_FIRST_MASK_CODE_POINT = 0xF0000
_MASK = "[\U000f0000-\U000ffffd]"
_INPUT_NOUN = (
    r"(?:text|passage|article|document|paragraph|sentence|e-?mail|message|transcript|review|essay|story|poem|note|"
    r"report|excerpt|post|code|data|input|context|content|conversation|letter|statement|ticket|draft|example|source)s?"
)
_DATA_TAG = re.compile(rf"<(?:\w+[_-])?{_INPUT_NOUN}[\s>]", re.IGNORECASE)
_INPUT_INTRODUCTION = re.compile(
    rf"(?:\b(?:following|this|these|here(?: is|'s| are)(?: \w+)?) (?:[\w-]+ ){{0,3}}?{_INPUT_NOUN}\b"
    rf"|\b{_INPUT_NOUN} below\b)"
    r"(?![^:]*\b(?:rules|format|headers|headings|sections|requirements"
    rf"|constraints|instructions|words)\s*:)[^:.]{{0,120}}:"
    rf"|^(?:the |(?:user|customer|original|source|input) )?{_INPUT_NOUN}(?: is| \d+)?:",
    re.IGNORECASE,
)
_QUOTATION_OR_PLACEHOLDER = re.compile(r'["“{].*["”}]\.?')
_MAX_STATEMENT_CHARACTERS = 2_000


@dataclass(frozen=True)
class Statement:
    line: int
    masked: str
    quotations: tuple[str, ...] = field(repr=False)
    lead_in: str = ""
    """The sentence that introduces the list that contains it."""
    is_template: bool = False
    """It is a row of JSON or of a code fence."""

    @property
    def text(self) -> str:
        return self.unmask(self.masked)

    def unmask(self, masked: str) -> str:
        return re.sub(_MASK, lambda mask: self.quotations[ord(mask[0]) - _FIRST_MASK_CODE_POINT], masked)


def build_statement(line_number: int, text: str, lead_in: str = "") -> Statement:
    quotations: list[str] = []

    def mask_quotation(quotation: re.Match[str]) -> str:
        quotations.append(quotation[0])
        return chr(_FIRST_MASK_CODE_POINT + len(quotations) - 1)

    text = re.sub(_MASK, "\ufffd", text[:_MAX_STATEMENT_CHARACTERS])
    masked = re.sub(r"\*\*(\w[^*]{0,200})\*\*", r"\1", re.sub(QUOTATION, mask_quotation, text).replace("’", "'"))
    return Statement(line_number, masked, tuple(quotations), lead_in)


def parse_statements(prompt: str) -> Iterator[Statement]:
    rows, lines = prompt.splitlines(), split_prompt(prompt)
    input_containers: set[int] = set()
    fences: set[int] = set()
    input_end_line = 0
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if (
            line.number <= input_end_line
            or not input_containers.isdisjoint(line.containers)
            or _DATA_TAG.match(line.text)
        ):
            if line.kind == "container":
                input_containers.add(line.number)
        elif line.kind == "container":
            if not line.text.startswith("<"):
                fences.add(line.number)
        elif line.kind == "json" or not fences.isdisjoint(line.containers):
            for number in range(line.number, following.number if following else len(rows) + 1):
                yield replace(build_statement(number, rows[number - 1].strip()), is_template=True)
        elif line.kind != "heading" and not line.text.startswith(">"):
            statement = build_statement(_find_row_number(line, rows), line.text, line.lead_in)
            if introduction := _INPUT_INTRODUCTION.search(statement.masked):
                rest = statement.masked[introduction.end() :].strip()
                statement = replace(statement, masked=statement.masked[: introduction.end()])
                if not re.fullmatch(rf"{_MASK}\W*", rest):
                    input_end_line = _find_input_end_line(following, rows) if following and not rest else line.number
            yield statement


def _find_row_number(line: Line, rows: list[str]) -> int:
    """Return the row on which a sentence of a wrapped paragraph starts."""
    paragraph, row_ends = "", []
    for row in rows[line.number - 1 : line.number + 50]:
        paragraph += " ".join(row.split()) + " "
        row_ends.append(len(paragraph))
    offset = paragraph.find(line.text)
    return line.number + sum(end <= offset for end in row_ends)


def _find_input_end_line(first: Line, rows: list[str]) -> int:
    """Input is the next paragraph, or only its first row if that is a container, a quotation or a placeholder."""
    if first.kind == "container" or _QUOTATION_OR_PLACEHOLDER.fullmatch(rows[first.number - 1].strip()):
        return first.number
    return next((index for index in range(first.number, len(rows)) if not rows[index].strip()), len(rows))
