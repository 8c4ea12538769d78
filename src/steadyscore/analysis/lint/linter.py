"""Runs every lint rule on a prompt or a rubric."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from steadyscore.analysis.lint.advice import Advice
from steadyscore.analysis.lint.compound import find_compound_criteria
from steadyscore.analysis.lint.grammar import is_instruction
from steadyscore.analysis.lint.jobs import find_multiple_jobs
from steadyscore.analysis.lint.opinion import build_opinion_advice
from steadyscore.analysis.lint.scores import find_numeric_score_requests
from steadyscore.analysis.lint.statements import Statement, build_statement, parse_statements
from steadyscore.analysis.lint.vague import find_vague_terms
from steadyscore.core.errors import InputError
from steadyscore.core.rubric import Rubric
from steadyscore.drafting.format.lines import MAX_PROMPT_CHARACTERS, split_prompt
from steadyscore.drafting.format.spans import NUMBER
from steadyscore.readers.documents import read_document
from steadyscore.readers.rubrics import is_rubric_file, parse_rubric_file
from steadyscore.readers.yaml import YamlFile

_JUDGING_VERB = r"(?:evaluate|assess|judge|grade|check|verify|decide|determine|rate|score)"
_CRITERIA_LEAD_IN = re.compile(rf"\b(?:criteria|rubric|checklist|{_JUDGING_VERB})\b", re.IGNORECASE)
_INLINE_CRITERION = re.compile(rf"\b{_JUDGING_VERB} (?:whether|if|that)\b", re.IGNORECASE)
_PROCEDURE_STEP = re.compile(
    r"\W*(?:read|answer|reply|respond|return|output|quote|cite|give|write|list|use|do)\b", re.I
)
_ROLE_ASSIGNMENT = re.compile(r"\W*(?:you are|you're|act as) (?:an?|the)\b", re.IGNORECASE)
_INLINE_DEFINITION = re.compile(
    r"(?:\bthat is|\bi\.e\.|\bmeaning|\bwhich means|[:(]).*(?:\d|\b(?:at (?:most|least)|no)\b)", re.I
)

# A vague term of one of these kinds is not reported if another instruction defines it.
_DEFINITION_BY_KIND = {
    "length": re.compile(
        rf"{NUMBER}\+?[- ](?:\w+ )?(?:word|sentence|character|paragraph|line)s?\b|\bword (?:limit|count)\b",
        re.IGNORECASE,
    ),
    "structure": re.compile(r"\b(?:headers|headings|sections|columns|keys|fields|schema|template)\b", re.IGNORECASE),
}


def lint_file(path: Path) -> list[Advice]:
    if not is_rubric_file(path):
        return lint_prompt(read_document(path), str(path))
    file = YamlFile(path)
    return lint_rubric(parse_rubric_file(file), lambda index: file.get_line_number(("criteria", index, "text")))


def lint_prompt(prompt: str, name: str = "The prompt") -> list[Advice]:
    if not prompt.strip():
        raise InputError(f"{name} is empty.")
    if len(prompt) > MAX_PROMPT_CHARACTERS:
        raise InputError(f"{name} is longer than the limit of {MAX_PROMPT_CHARACTERS:,} characters.")
    statements = list(parse_statements(prompt))
    instructions = [
        statement
        for statement in statements
        if not statement.is_template and (is_instruction(statement) or _ROLE_ASSIGNMENT.match(statement.masked))
    ]
    defined_kinds = {
        kind
        for kind, pattern in _DEFINITION_BY_KIND.items()
        if any(pattern.search(statement.masked) for statement in instructions)
    }
    findings = [advice for statement in statements for advice in _lint_statement(statement, defined_kinds)]
    findings += find_multiple_jobs(instructions)
    return sorted(dict.fromkeys(findings), key=lambda advice: advice.line)


def _lint_statement(statement: Statement, defined_kinds: set[str]) -> Iterator[Advice]:
    if statement.is_template:
        yield from find_numeric_score_requests(statement)
        return
    text = statement.masked
    is_in_criteria_list = _CRITERIA_LEAD_IN.search(statement.lead_in) and not _PROCEDURE_STEP.match(text)
    is_criterion = bool(is_in_criteria_list or _INLINE_CRITERION.search(text))
    if not (is_criterion or is_instruction(statement) or (text.endswith("?") and not statement.quotations)):
        return
    if not _ROLE_ASSIGNMENT.match(text) and not _INLINE_DEFINITION.search(text):
        terms = [term for term in find_vague_terms(text, ignore_context=is_criterion) if term.kind not in defined_kinds]
        yield from build_opinion_advice(statement, terms, in_rubric=False)
    if is_criterion:
        yield from find_compound_criteria(statement)
    yield from find_numeric_score_requests(statement)


def lint_rubric(rubric: Rubric, get_line_number: Callable[[int], int] = lambda index: index + 1) -> list[Advice]:
    """`get_line_number` maps a criterion's index to its line in the file."""
    findings: list[Advice] = []
    for index, criterion in enumerate(rubric.criteria):
        if criterion.check is None:
            for line in split_prompt(" ".join(criterion.text.split())):
                statement = build_statement(get_line_number(index), line.text)
                if not _INLINE_DEFINITION.search(statement.masked):
                    findings += build_opinion_advice(
                        statement, find_vague_terms(statement.masked, ignore_context=True), in_rubric=True
                    )
                findings += [*find_compound_criteria(statement), *find_numeric_score_requests(statement)]
    return findings
