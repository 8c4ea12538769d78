"""Lint rule: a prompt with several jobs. It reports their conflicts and how to split them."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from steadyscore.analysis.lint.advice import Advice, PromptJob
from steadyscore.analysis.lint.grammar import get_clause_before
from steadyscore.analysis.lint.statements import Statement


class _JobType(NamedTuple):
    pattern: str
    metric: str


_CREATE_VERB = r"(?:write|give|provide|produce|create|include|offer|add)(?: me| us)? (?:an?|the|your)(?: [\w-]+){0,2}"
_WRITING_NOUNS = (
    r"(?:grammar|grammatical|spelling|typos?|punctuation|wording|style|prose|clarity|readability|tone|flow)"
)
_PROBLEM_NOUNS = (
    r"(?:root causes?|(?:likely |underlying )?causes?|problems|issues|weaknesses|flaws|what(?:'s| is| went) wrong)"
)
_ENTITY_NOUNS = (
    r"(?:names?|dates?|figures?|numbers?|amounts?|action items?|entit(?:y|ies)|deadlines?|medications?|prices?)"
)
_JOB_TYPES = {
    "summarise": _JobType(
        rf"summari[sz](?:e|ing)|condens(?:e|ing)|sum (?:it |this )?up|recap|boil (?:\w+ ){{0,2}}down"
        rf"|{_CREATE_VERB} (?:summary|recap|synopsis|tl;?dr)",
        "faithfulness, with the source as context",
    ),
    "edit": _JobType(
        r"edit(?:ing)?|rewrit(?:e|ing)|proofread(?:ing)?|copy-?edit"
        r"|rephrase|reword|revise|polish|(?:clean|tidy) (?:it )?up"
        rf"|(?:fix|correct|improv)(?:e|ing)? (?:\w+ ){{0,3}}{_WRITING_NOUNS}"
        r"|(?:fix|correct) (?:any|all) (?:errors|mistakes)",
        "checklist, with one criterion for each change that you want",
    ),
    "diagnose": _JobType(
        r"diagnos(?:e|ing)|troubleshoot|critique|(?:explain|work out|figure out|determine|analy[sz]e|tell me) why"
        r"|(?:identify|find|determine|explain|work out|figure out|point out|spot|tell me)"
        rf"(?:ing)? (?:\w+ ){{0,3}}{_PROBLEM_NOUNS}"
        rf"|{_CREATE_VERB} diagnosis",
        "a rubric that lists the findings you expect",
    ),
    "extract": _JobType(
        r"extract(?:ing)?|pull out|(?:list|capture|collect|record|identify) "
        rf"(?:all|every|each|the|any)(?: \w+){{0,3}} {_ENTITY_NOUNS}",
        "format with a JSON Schema, and faithfulness for the values",
    ),
    "translate": _JobType(r"translat(?:e|ing)", "format, for the language"),
    "classify": _JobType(r"classify(?:ing)?|categori[sz](?:e|ing)|triage", "format, for the allowed labels"),
}
_CONFLICTS = {
    ("summarise", "edit"): "Summarising cuts the text that editing must hand back whole.",
    ("summarise", "diagnose"): "Summarising must add nothing to the source, and diagnosing must go beyond it.",
    ("summarise", "extract"): "Summarising drops details that extracting must keep.",
    ("edit", "diagnose"): "Editing removes the faults that diagnosing must point to.",
    ("edit", "extract"): "Editing changes the wording that extracting must copy exactly.",
    ("diagnose", "extract"): "Diagnosing infers, and extracting must report only what is stated.",
    ("edit", "translate"): "Editing changes what translating must carry over unchanged.",
    ("extract", "translate"): "Translating changes the wording that extracting must copy exactly.",
}
_IMPERATIVE_PREFIX = (
    r"(?:^\W*|[,;:)] |\b(?:and|then|to|also|please|must|should|will|you|first|next|finally|by|for|while|that|who) )"
)
_IMPERATIVE_BY_JOB = {
    name: re.compile(rf"{_IMPERATIVE_PREFIX}(?P<verb>{job.pattern})\b(?! (?:is|was|are)\b|:)", re.IGNORECASE)
    for name, job in _JOB_TYPES.items()
}
_NEGATION_OR_CONDITION = re.compile(
    r"\b(?:not|never|without|no|avoid|instead of|rather than|how to|about|if|wants?)\b|n't", re.I
)
_THIRD_PERSON_VERB = r"\b(summari[sz]e|edit|rewrite|proofread|correct|fix|diagnose|extract|translate)e?s\b"
_MAX_COMPATIBLE_JOBS = 2


def find_multiple_jobs(statements: Sequence[Statement]) -> Iterator[Advice]:
    statements_by_job: dict[str, Statement] = {}
    for statement in statements:
        for _, name in sorted(_find_jobs(statement)):
            statements_by_job.setdefault(name, statement)
    pairs = combinations([name for name in _JOB_TYPES if name in statements_by_job], 2)
    conflicts = tuple(_CONFLICTS[pair] for pair in pairs if pair in _CONFLICTS)
    job_count = len(statements_by_job)
    if conflicts or job_count > _MAX_COMPATIBLE_JOBS:
        first = next(iter(statements_by_job.values()))
        names = ", ".join(statements_by_job)
        yield Advice(
            first.line,
            "several-jobs",
            first.text,
            f"The prompt does {job_count} jobs ({names}), so one score cannot tell which went wrong.",
            "Give each job its own prompt, run on the original text, and score each by itself.",
            conflicts,
            tuple(
                PromptJob(name, statement.line, _JOB_TYPES[name].metric)
                for name, statement in statements_by_job.items()
            ),
        )


def _find_jobs(statement: Statement) -> Iterator[tuple[int, str]]:
    """Yield the offset and the name of each job that `statement` requests."""
    text = statement.masked
    if re.match(r"(?i)\W*you are .* (?:that|who) ", text):
        text = re.sub(_THIRD_PERSON_VERB, r"\1", text)
    if re.search(r"(?i)\b(?:not|never|avoid):$|n't:$", statement.lead_in):
        return
    prohibition = re.match(r"(?i)\W*(?:you (?:must|should) )?(?:do not|don't|not|never)\b[^;]*", text)
    for name, imperative in _IMPERATIVE_BY_JOB.items():
        for match in imperative.finditer(text, prohibition.end() if prohibition else 0):
            clause = re.sub(r"(?i)\b(?:I|we) want\b", "", get_clause_before(text, match.start("verb")))
            if not _NEGATION_OR_CONDITION.search(clause):
                yield match.start(), name
