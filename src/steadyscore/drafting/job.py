"""CV fit: a job advert as a rubric."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

from steadyscore.core.errors import InputError, JudgeUnusable
from steadyscore.core.passages import split_sentences
from steadyscore.core.rubric import Rubric, derive_id
from steadyscore.core.verdict import REQUIREMENT
from steadyscore.drafting.advert import CITIZENSHIP, DUTY, GATE, MERIT_SECTIONS, WORK_RIGHTS, Requirement, draft_advert
from steadyscore.drafting.function_words import FUNCTION_WORDS
from steadyscore.drafting.keywords.stop_words import QUALIFIER_WORDS
from steadyscore.drafting.steps import Steps
from steadyscore.readers.rubrics import build_rubric

WEIGHT_BY_SECTION = {
    "constraints": 5,
    "skills": 3,
    "experience": 3,
    "seniority": 2,
    "education": 1,
    "other": 1,
    "nice-to-have": 1,
}
_REQUIREMENT_SHARE = 0.6
"""A CV from the next speciality often meets the general half of an advert's requirements, and none of the rest."""
_DUTY_SHARE = 0.5
_DRY_RUN_REQUIREMENT_COUNT = 16
_MAX_UNREAD_SHARE = 0.2

log = logging.getLogger("steadyscore")


def draft_rubric(advert: str, *, is_dry_run: bool = False) -> Steps[Rubric]:
    """Return the requirements of `advert` as a rubric. The judge's labels are cached, so an advert keeps its rubric."""
    draft = yield from draft_advert(advert)
    if draft.errors and is_dry_run:
        log.info("A dry run drafts nothing, so the estimate assumes up to %d requirements.", _DRY_RUN_REQUIREMENT_COUNT)
        return adapt_rubric(build_rubric(list(draft.errors)[:_DRY_RUN_REQUIREMENT_COUNT]))
    # A few lines that the judge cannot read are listed as not scored. Any other failure could pass, so it is an error.
    tolerates_unreadable = len(draft.errors) <= _MAX_UNREAD_SHARE * draft.line_count
    for verdict in draft.errors.values():
        if not (verdict.is_unreadable and tolerates_unreadable):
            raise JudgeUnusable(f"The advert cannot be drafted: {str(verdict.error).rstrip('.')}.")
    for text, verdict in draft.errors.items():
        log.warning('The line "%.60s" is not scored, although it could be a gate: %s.', text, verdict.error)
    if not draft.requirements:
        raise InputError("The advert states no requirements or duties that a CV could show.")
    used_sections = {_get_section(requirement) for requirement in draft.requirements}
    sections = [name for name in WEIGHT_BY_SECTION if name in used_sections]
    requirements = sorted(draft.requirements, key=lambda requirement: sections.index(_get_section(requirement)))
    # The rule counts no constraints, or a CV could pass on living in the right town with the right passport.
    counted = [name for name in sections if name in MERIT_SECTIONS] or [name for name in sections if name == "other"]
    share = _DUTY_SHARE if any(requirement.role == DUTY for requirement in requirements) else _REQUIREMENT_SHARE
    return build_rubric(
        {
            "name": "-".join(re.findall(r"\w+", draft.title.lower())[:8]) or "job",
            "kind": REQUIREMENT,
            "sections": {name: {"weight": WEIGHT_BY_SECTION[name]} for name in sections},
            "criteria": list(map(_build_criterion, _derive_ids(requirements), requirements, strict=True)),
            "rules": [{"share": share, "at_least": "mostly_fulfilled", "sections": counted}] if counted else [],
            "not_scored": draft.not_scored,
            "left_out": draft.left_out,
        }
    )


def adapt_rubric(rubric: Rubric) -> Rubric:
    """Return `rubric` as one whose criteria are a job's requirements."""
    return rubric.model_copy(update={"kind": REQUIREMENT})


def _get_section(requirement: Requirement) -> str:
    if requirement.is_optional:
        return "nice-to-have"
    is_constraint = requirement.role == GATE or requirement.section in (WORK_RIGHTS, CITIZENSHIP)
    return "constraints" if is_constraint else requirement.section


def _derive_ids(requirements: Sequence[Requirement]) -> list[str]:
    """Return short ids, since people read them in reasons and type them in answer files."""
    ids = [
        requirement.section.replace("_", "-")
        if requirement.section in (WORK_RIGHTS, CITIZENSHIP)
        else _abbreviate_text(requirement.text)
        for requirement in requirements
    ]
    use_counts = Counter(ids)
    return [
        name if name and use_counts[name] == 1 else derive_id(requirement.text)
        for name, requirement in zip(ids, requirements, strict=True)
    ]


def _abbreviate_text(text: str) -> str:
    """Return the first three words that set `text` apart from other requirements, in lower-case ASCII."""
    words = re.findall(r"\w+", next(split_sentences(text), "").lower())
    kept = (word for word in words if word not in FUNCTION_WORDS and word not in QUALIFIER_WORDS and not word.isdigit())
    folded = (unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode() for word in kept)
    return "-".join([word for word in folded if word][:3])[:40].strip("-")


def _build_criterion(criterion_id: str, requirement: Requirement) -> dict[str, Any]:
    section = _get_section(requirement)
    return {
        "id": criterion_id,
        "text": requirement.text,
        "section": section,
        "gate": requirement.role == GATE,
        "possible_gate": requirement.possible_gate,
        # Most CVs never mention a visa or a language, so silence is a question to ask and no reason to reject.
        "if_silent": "ask" if section == "constraints" else "fail",
    }
