"""Asks a judge what each line of a job advert is, and collects the lines that a CV can be scored on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from steadyscore.core.verdict import Verdict
from steadyscore.drafting.advert_lines import AdvertLine, split_advert
from steadyscore.drafting.steps import Steps, Task

GATE = "gate"
NICE = "nice"
DUTY = "duty"
WORK_RIGHTS = "work_rights"
CITIZENSHIP = "citizenship"
MERIT_SECTIONS = ("skills", "experience", "seniority", "education")

CHOICES_BY_TASK = {
    "advert_role": {
        GATE: (
            "A hard condition of eligibility that a candidate must already meet: a licence, registration, mandatory "
            "certificate, clearance, right to work or residence, or whatever the advert says rules applicants out. "
            "Not an ordinary must-have skill, degree or length of experience, and not paperwork."
        ),
        "required": "A skill, experience, knowledge or qualification that is asked for, and that a CV could show.",
        NICE: "The same, but only preferred, or to be obtained after starting.",
        DUTY: "What the person will do in the job.",
        "trait": "A personal quality or generic soft skill, a working condition, or a check made after an offer.",
        "protected": "A demand on age, sex, religion, race, family or looks.",
        "other": "A title, heading or lead-in, or about the employer, pay, benefits, applying or selection.",
    },
    "advert_section": {
        WORK_RIGHTS: "The right to work, or visa sponsorship.",
        CITIZENSHIP: "Citizenship.",
        "constraints": "A licence, registration or clearance, location, spoken languages, start date.",
        "skills": "Tools, technologies, methods and knowledge.",
        "experience": "Years, roles and industries.",
        "seniority": "Leading, managing and mentoring.",
        "education": "Degrees, courses and certificates.",
        "other": "What few CVs mention, such as travel, shifts and own transport.",
    },
    "advert_list": {
        "choice": "The line opens a list of alternatives, of which only one or some are needed.",
        "separate": "The line opens a list whose items each count by themselves.",
    },
    "advert_repeat": {
        "same": "The line asks for nothing more than the line that it follows.",
        "different": "The line asks for something else, or for more.",
    },
}
_REASON_BY_ROLE = {DUTY: "a duty", "other": "not a requirement"}
_MAX_COMPARED_GATES = 12
_MAX_FRAGMENT_WORDS = 3
_MAX_STEM_WORDS = 8
_MAX_CHOICE_CHARACTERS = 900


@dataclass(frozen=True, slots=True)
class Requirement:
    text: str
    role: str
    section: str = ""
    possible_gate: bool = False
    is_doubtful: bool = False
    """The line may be no requirement at all."""

    @property
    def may_be_gate(self) -> bool:
        return self.role == GATE or self.possible_gate

    @property
    def is_optional(self) -> bool:
        return self.role == NICE or self.is_doubtful


@dataclass
class AdvertDraft:
    title: str
    requirements: list[Requirement] = field(default_factory=list)
    not_scored: list[str] = field(default_factory=list)
    left_out: dict[str, list[str]] = field(default_factory=dict)
    """Every other line, by the reason why it is not scored."""
    errors: dict[str, Verdict] = field(default_factory=dict)
    """The verdicts that have no label, by the text of the line."""
    line_count: int = 0


def draft_advert(advert: str) -> Steps[AdvertDraft]:
    """Return every line of `advert` as a requirement, or with the reason why it is not one."""
    lines = list(dict.fromkeys(split_advert(advert)))
    draft = AdvertDraft(lines[0].text if lines and len(lines[0].text.split()) <= 12 else "", line_count=len(lines))

    def classify(task: str, pairs: Sequence[tuple[str, str]]) -> Steps[list[Verdict]]:
        verdicts = yield from Task(task, CHOICES_BY_TASK[task]).classify(pairs, context=advert)
        draft.errors |= {text: verdict for (_, text), verdict in zip(pairs, verdicts, strict=True) if verdict.error}
        return verdicts

    role_verdicts = yield from classify("advert_role", [(line.context, line.text) for line in lines])
    roles = dict(zip(lines, role_verdicts, strict=True))
    scored = {line: found for line, verdict in roles.items() if (found := _read_requirement(line, verdict))}
    section_verdicts = yield from classify("advert_section", [(line.context, line.text) for line in scored])
    scored = {
        line: replace(requirement, section=verdict.label or "skills")
        for (line, requirement), verdict in zip(scored.items(), section_verdicts, strict=True)
    }
    lead_ins = list(dict.fromkeys(line.lead_in for line in scored if line.lead_in))
    openers = list(dict.fromkeys(line.opener for line in scored if line.opener))
    list_kinds = yield from classify("advert_list", [(line.context, line.text) for line in (*lead_ins, *openers)])
    consumed: set[AdvertLine] = set()
    scorable = [line for line in lines if "protected" not in (roles[line].label, *roles[line].contenders)]
    verdict_by_opening = dict(zip((*lead_ins, *openers), list_kinds, strict=True))
    for line in lines:  # an outer list comes first, and a choice takes in its inner lists
        if line not in consumed and (verdict := verdict_by_opening.get(line)):
            items = [item for item in scorable if _is_under(item, line)]
            consumed |= _resolve_list(line, verdict, items, scored, is_lead_in=line in lead_ins)
    certain = {line: each for line, each in scored.items() if not each.is_doubtful}
    if not any(each.section in MERIT_SECTIONS and each.role == "required" for each in certain.values()):
        duties = {line: Requirement(line.text, DUTY, "experience") for line in lines if roles[line].label == DUTY}
        scored |= duties | certain

    candidates = [line for line in scored if scored[line].may_be_gate]
    pairs = list(combinations(sorted(candidates, key=lambda line: scored[line].role != GATE)[:_MAX_COMPARED_GATES], 2))
    repeats = yield from classify(
        "advert_repeat", [(scored[first].text, scored[second].text) for first, second in pairs]
    )
    for (earlier, later), verdict in zip(pairs, repeats, strict=True):
        if earlier in scored and later in scored:
            sections = {scored[earlier].section, scored[later].section}
            if sections == {WORK_RIGHTS} or (WORK_RIGHTS in sections and verdict.label == "same"):
                text = f"{scored[earlier].text} {scored.pop(later).text}"  # one names the country, one the terms
                scored[earlier] = replace(scored[earlier], text=text, section=WORK_RIGHTS)
                consumed.add(later)
            elif _is_repeat(scored[earlier].text, scored[later].text, verdict):
                draft.left_out.setdefault("repeats a gate", []).append(scored.pop(later).text)
                consumed.add(later)

    seen_texts = set()
    for line in sorted(scored, key=lambda line: (scored[line].role != GATE, scored[line].is_optional)):
        if (text := _normalize(scored[line].text)) in seen_texts:  # the strictest mention counts
            draft.left_out.setdefault("repeats a requirement", []).append(scored.pop(line).text)
            consumed.add(line)
        seen_texts.add(text)

    for line, verdict in roles.items():
        if line in scored:
            draft.requirements.append(scored[line])
        elif line in consumed:
            continue
        elif line.is_heading or line in lead_ins:
            draft.left_out.setdefault("a heading or lead-in", []).append(line.text)
        elif verdict.label in _REASON_BY_ROLE:
            draft.left_out.setdefault(_REASON_BY_ROLE[verdict.label], []).append(line.text)
        else:
            draft.not_scored.append(line.text)
    return draft


def _normalize(text: str) -> str:
    return " ".join(re.findall(r"[\w+#]+", text.casefold()))


def _is_repeat(earlier: str, later: str, verdict: Verdict) -> bool:
    """A lost gate passes a wrong CV, so `later` stays if the judge is unsure or it has a new abbreviation."""
    words = re.findall(r"\w+", earlier)
    known = f"{earlier.upper()} {''.join(word[0] for word in words if word[0].isupper())}"
    abbreviations = () if later.isupper() else re.findall(r"\b[A-Z]{2,5}\b", later)
    return verdict.label == "same" and not verdict.contenders and all(each in known for each in abbreviations)


def _read_requirement(line: AdvertLine, verdict: Verdict) -> Requirement | None:
    """A line is a gate only if the judge is sure. If it is unsure, the line is a possible gate."""
    labels = (verdict.label, *verdict.contenders)
    if "protected" in labels:
        return None
    if GATE in labels:
        return (
            Requirement(line.text, "required", possible_gate=True)
            if verdict.contenders
            else Requirement(line.text, GATE)
        )
    if verdict.label in ("required", NICE):
        return Requirement(line.text, verdict.label)
    if {"required", NICE}.isdisjoint(verdict.contenders) or line.is_heading or line.text.endswith(":"):
        return None
    return Requirement(line.text, "required", is_doubtful=True)


def _is_under(line: AdvertLine, opening: AdvertLine) -> bool:
    return opening in (line.lead_in, line.opener) or bool(line.lead_in and _is_under(line.lead_in, opening))


def _resolve_list(
    opening: AdvertLine,
    verdict: Verdict,
    items: list[AdvertLine],
    scored: dict[AdvertLine, Requirement],
    *,
    is_lead_in: bool,
) -> set[AdvertLine]:
    """Update `scored` for the `items` under `opening`, and return the lines that became part of a choice."""
    merged: set[AdvertLine] = set()
    if verdict.label == "choice" and (is_lead_in or not (verdict.contenders or verdict.remote)):
        routes = _select_routes(opening, items, scored)
        if _merge_choice(opening, routes, scored):
            merged = {opening, *routes}
    elif is_lead_in:
        _complete_items(opening, [item for item in items if item in scored], scored)
    if "choice" in (verdict.label, *verdict.contenders):  # one route may be enough, so none is a gate by itself
        for item in items:
            if item not in merged and item in scored and scored[item].role == GATE:
                scored[item] = replace(scored[item], role="required", possible_gate=True)
    return merged


def _select_routes(
    opening: AdvertLine, items: list[AdvertLine], scored: dict[AdvertLine, Requirement]
) -> list[AdvertLine]:
    """Return the `items` of a choice. In a flat list of ordinary requirements, a gate may be past its end."""
    gate_indices = (index for index, item in enumerate(items) if item in scored and scored[item].role == GATE)
    stop = next(gate_indices, 0)
    return items[:stop] if opening.opens_flat_list and stop > 1 else items


def _merge_choice(opening: AdvertLine, items: list[AdvertLine], scored: dict[AdvertLine, Requirement]) -> bool:
    """Replace `opening` and its `items` in `scored` by one requirement. Return False if that would be too long."""
    text = f"{opening.text} {'; '.join(line.text.rstrip('.') for line in items)}".replace(":;", ":")
    if scored.keys().isdisjoint(items) or len(text) > _MAX_CHOICE_CHARACTERS:
        return False
    routes = [scored.pop(line) for line in items if line in scored]
    # A choice is as strict as its most lenient route, unless its opening makes it a gate or optional.
    strictness = min(routes, key=lambda route: (route.role != NICE, route.role == GATE))
    if (own := scored.pop(opening, None)) and (own.may_be_gate or own.role == NICE):
        strictness = own
    scored[items[0]] = replace(strictness, text=text, is_doubtful=False)
    return True


def _complete_items(lead_in: AdvertLine, items: list[AdvertLine], scored: dict[AdvertLine, Requirement]) -> None:
    """Move a `lead_in` that asks for nothing by itself, such as "Experience with:", from `scored` into its `items`."""
    is_stem = lead_in.text.endswith((":", "…", "...")) and len(lead_in.text.split()) <= _MAX_STEM_WORDS
    if not is_stem or lead_in not in scored:
        return
    is_gate = scored[lead_in].may_be_gate
    if is_gate and not all(scored[line].role == GATE for line in items):
        return
    del scored[lead_in]
    for line in items:
        is_fragment = line.text[0].islower() or len(line.text.split()) <= _MAX_FRAGMENT_WORDS
        if line.lead_in == lead_in and (is_gate or is_fragment):
            scored[line] = replace(scored[line], text=f"{lead_in.text} {scored[line].text}")
