"""Reading a prompt: a judge labels each line, and then reads those that may hold format rules."""

from collections.abc import Sequence
from dataclasses import dataclass

from steadyscore.core.errors import UnscorableDocumentError
from steadyscore.core.rubric import MAX_CRITERIA
from steadyscore.core.verdict import Verdict
from steadyscore.drafting.format.assembly import assemble_rules
from steadyscore.drafting.format.clauses import label_clauses
from steadyscore.drafting.format.conflicts import reconcile_rules
from steadyscore.drafting.format.lines import MAX_PROMPT_CHARACTERS, Line, split_prompt
from steadyscore.drafting.format.mapping import map_lines
from steadyscore.drafting.format.rules import UNSURE, FormatRule, Reading
from steadyscore.drafting.format.tasks import ROLE, get_confident_label, get_possible_labels
from steadyscore.drafting.steps import Steps


@dataclass(frozen=True, slots=True)
class PromptRules:
    format_rules: tuple[FormatRule, ...]
    behaviour: tuple[str, ...]


def read_prompt(prompt: str) -> Steps[PromptRules]:
    """A chat judge writes the checks itself. Any other judge labels clauses, from which code builds them."""
    if len(prompt) > MAX_PROMPT_CHARACTERS:
        raise UnscorableDocumentError(f"The prompt is longer than the limit of {MAX_PROMPT_CHARACTERS:,} characters.")
    roles = yield from _classify_lines(split_prompt(prompt), prompt)
    candidates = [line for line, role in roles.items() if not get_possible_labels(role).isdisjoint({"format", None})]
    if (reading := (yield from map_lines(candidates, prompt))) is None:
        readable = [line for line in candidates if roles[line].label]
        reading = assemble_rules((yield from label_clauses(readable, prompt)), list(roles))
    rules = reconcile_rules(_account_for_lines(reading, candidates, roles))
    behaviour = [(line, text) for line, text in reading.behaviour if roles[line].label == "format"]
    behaviour += [(line, line.text) for line, role in roles.items() if role.label == "behaviour"]
    unchecked = {rule.line for rule in rules if not rule.check and not rule.from_request}
    indices = {line: index for index, line in enumerate(roles)}
    texts = (text for line, text in sorted(behaviour, key=lambda pair: indices[pair[0]]) if line not in unchecked)
    return PromptRules(tuple(sorted(rules, key=lambda rule: indices[rule.line])), tuple(dict.fromkeys(texts)))


def _classify_lines(lines: Sequence[Line], prompt: str) -> Steps[dict[Line, Verdict]]:
    """Return the role of each line outside the containers that certainly hold material."""

    def classify(subset: Sequence[Line]) -> Steps[dict[Line, Verdict]]:
        if len(subset) > MAX_CRITERIA:
            raise UnscorableDocumentError(f"The prompt has more sentences than the limit of {MAX_CRITERIA:,}.")
        verdicts = yield from ROLE.classify([(line.context, line.excerpt) for line in subset], instructions=prompt)
        return dict(zip(subset, verdicts, strict=True))

    containers = yield from classify([line for line in lines if line.kind == "container"])
    material = {line.number for line, role in containers.items() if get_confident_label(role) == "material"}
    remaining = [line for line in lines if line.kind != "container" and material.isdisjoint(line.containers)]
    return (yield from classify(remaining))


def _account_for_lines(reading: Reading, candidates: Sequence[Line], roles: dict[Line, Verdict]) -> list[FormatRule]:
    """Return the rules of `reading`, and an unchecked one for each line on which it disagrees with the line's role."""
    rules = []
    for rule in reading.rules:
        role = roles[rule.line]
        is_format = role.label == "format" and not role.contenders
        rules.append(rule if is_format else FormatRule(rule.line, error=role.error or UNSURE))
    ruled = {rule.line for rule in rules}
    for line in candidates:
        role = roles[line]
        is_likely = role.label in ("format", None) or "format" in role.contenders
        if is_likely and line not in ruled and not (line in reading.restatements and rules):
            rules.append(FormatRule(line, error=role.error or UNSURE))
    return rules
