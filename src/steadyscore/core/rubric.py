"""The rubric: what is asked of a document, and what each answer is worth."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from hashlib import sha256
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, field_validator, model_validator

from steadyscore.core.base_model import StrictModel, to_fraction
from steadyscore.core.checks import Check
from steadyscore.core.checks.calls import CallPatterns, describe_patterns
from steadyscore.core.document import Document
from steadyscore.core.errors import FieldValidationError, InputError
from steadyscore.core.locked import Locked
from steadyscore.core.scale import (
    CONDITION_SCALE,
    DEFAULT_SCALE,
    FULL_POINTS,
    NOT_APPLICABLE,
    NOT_STATED,
    LabelName,
    Scale,
)
from steadyscore.core.turns import Speaker
from steadyscore.core.verdict import Question

RUBRIC_VERSION = 1
MAX_CRITERIA = 10_000
MAX_CRITERION_CHARACTERS = 10_000

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_CRITERION_CHARACTERS)]


def derive_id(text: str) -> str:
    """An id that depends on the text alone, so that adding or moving other criteria never changes it."""
    words = re.findall(r"[a-z0-9]+", text.lower())[:4]
    digest = sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()[:6]
    return f"{'-'.join(words)[:32].rstrip('-')}-{digest}".lstrip("-")


class Section(StrictModel):
    weight: float = Field(default=1, ge=0)


class Criterion(StrictModel):
    id: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=64)] = Field(default="")
    """Derived from the text when left out."""
    text: Text = Field(default="")
    """A statement about the document. A check describes itself when this is left out."""
    section: str | None = None
    weight: float = 1
    """Its weight within its section. A negative weight is a penalty: where `text` holds, it subtracts points."""
    gate: bool = False
    """Fewer than 75 points here make the whole score 0."""
    possible_gate: bool = False
    """It is not known whether this is a gate. Fewer than 75 points here leave undecided what would have passed."""
    if_silent: Literal["fail", "ask"] = "fail"
    """With `ask`, silence is unknown instead of 0 points, so a gate leaves the outcome undecided."""
    expect: Literal["present", "absent"] = "present"
    """`absent` gives credit when the document does not do this."""
    each_passage: bool = False
    """The text holds if any one passage makes it true, so the judge must examine them all."""
    context: str = Field(default="", max_length=MAX_CRITERION_CHARACTERS)
    """The heading, list lead-in or previous sentence that `text` depends on. It is not judged."""
    check: Check | None = None
    """Decided by code, with no model."""
    when: Text | None = None
    """A judged statement about the document or its prompt. Unless it holds, the criterion is `not_applicable`."""
    of: Speaker = "assistant"
    """In a conversation, whose turns are the evidence. The judge reads the other turns, and cannot cite them."""
    before_each: CallPatterns = ()
    """`text` is judged for every call of these tools, on what came before it. With no call it is `not_applicable`."""
    before_turn: int | None = Field(default=None, ge=1)
    """`text` is judged on the turns before this one. Every message is a turn, counting from 1."""

    @model_validator(mode="before")
    @classmethod
    def _parse_plain_text(cls, data: Any) -> Any:
        return {"text": data} if isinstance(data, str) else data

    @model_validator(mode="after")
    def _fill_derived_fields(self) -> Self:
        if self.is_penalty:  # so that more points are better on every criterion, as gates, rules and bounds assume
            self.__dict__["expect"] = "absent"
        if not self.text:
            if self.check is None:
                raise FieldValidationError("a criterion needs `text` or `check`")
            self.__dict__["text"] = self.check.describe()
        if not self.id:
            self.__dict__["id"] = derive_id(self.text)
        return self

    @model_validator(mode="after")
    def _validate_scope(self) -> Self:
        if self.before_each and self.check:
            raise FieldValidationError("with a check, `before_each` goes inside `check`, beside `calls`", "before_each")
        if self.before_turn and (self.check or self.before_each):
            raise FieldValidationError("`before_turn` cannot be combined with `check` or `before_each`", "before_turn")
        return self

    @property
    def scope(self) -> tuple[str, str, int | None]:
        """All that selects the turns on which the criterion is judged."""
        return self.of, describe_patterns(self.before_each), self.before_turn

    @property
    def is_conditional(self) -> bool:
        """Whether its label can be `not_applicable`."""
        return bool(self.when or self.before_each)

    @property
    def is_penalty(self) -> bool:
        return self.weight < 0

    @property
    def may_be_gate(self) -> bool:
        return self.gate or self.possible_gate

    @cached_property
    def question(self) -> Question:
        return Question(self.id, self.text, self.each_passage, self.context)

    @cached_property
    def condition(self) -> Criterion | None:
        """`when` as a criterion for the judge. Baselines store its id, which therefore has none of its words."""
        if self.when is None:
            return None
        digest = sha256(self.when.encode(errors="replace")).hexdigest()[:12]
        return Criterion(id=f"when-{digest}", text=self.when, of="any")


class Rule(StrictModel):
    """A share of the criteria must reach a label. A broken rule fails the document; the score stands."""

    share: float = Field(gt=0, le=1)
    at_least: LabelName
    per: Literal["rubric", "section"] = "rubric"
    sections: tuple[str, ...] | None = Field(default=None, min_length=1)
    """Count only the criteria of these sections."""


class PinnedJudge(StrictModel):
    """The judge that a team chose for this rubric, and why."""

    name: str = Field(min_length=1)
    reason: str = ""


class ResolvedRule(StrictModel):
    """A rule worked out for one group of criteria: `needed` of `members` must reach `points`."""

    members: tuple[int, ...]
    needed: int
    share: float
    points: int
    label: str
    scope: str

    def with_members(self, members: Sequence[int]) -> Self:
        return self.model_copy(
            update={"members": tuple(members), "needed": math.ceil(to_fraction(self.share) * len(members))}
        )


class Rubric(StrictModel):
    version: Literal[1] = 1
    name: str = "rubric"
    pass_mark: float = Field(default=55, ge=0, le=100)
    kind: Literal["criterion", "requirement", "claim", "bias"] = "criterion"
    """What the criteria are: statements about a text, a job's requirements, an output's claims or grounds of bias."""
    judge: PinnedJudge | None = None
    scale: Scale = DEFAULT_SCALE
    excused: tuple[LabelName, ...] = ()
    """Labels that count as if the criterion's text did not hold at all."""
    inapplicable: tuple[LabelName, ...] = ()
    """Labels with 0 points that take a criterion out of the score, its gate and every rule."""
    gate_labels: tuple[LabelName, ...] = ()
    """Labels with 0 points that make the whole score 0, on whichever criterion they fall."""
    if_none_applies: Literal["undecided", "pass"] = "undecided"
    """The outcome of a document to which no criterion applies."""
    sections: dict[str, Section] = Field(default={})
    criteria: tuple[Criterion, ...] = Field(default=(), max_length=MAX_CRITERIA)
    include: tuple[str, ...] = ()
    """Built-in metrics, such as format and faithfulness, that a document must pass as well."""
    rules: tuple[Rule, ...] = ()
    locked: Locked | None = None
    not_scored: tuple[str, ...] = ()
    """What the source asked for that no document can show. Listed, and never judged."""
    left_out: dict[str, tuple[str, ...]] = Field(default={})
    """The source's other lines, by the reason why they are not criteria. Only a draft shows them."""

    @field_validator("scale")
    @classmethod
    def _validate_scale(cls, scale: Scale) -> Scale:
        if not {0, FULL_POINTS} <= set(scale.points.values()):
            raise ValueError("a scale needs a label with 0 points and one with 100")
        if scale.points.get(NOT_STATED):
            raise ValueError(f"{NOT_STATED} must have 0 points, since silence can cite nothing")
        return scale if NOT_STATED in scale.root else Scale(scale.root | {NOT_STATED: DEFAULT_SCALE.root[NOT_STATED]})

    @model_validator(mode="after")
    def _validate_fields(self) -> Self:
        if not self.criteria and (not self.include or self.locked or self.rules):
            problem = "is empty: add at least one" if "criteria" in self.model_fields_set else "is missing: add it"
            raise FieldValidationError(f"'criteria' {problem}", "criteria")
        self._validate_criteria()
        self._validate_rules()
        self._validate_special_labels()
        self._validate_gate_labels()
        self._validate_penalties()
        if self.criteria and not any(self.weights):
            raise FieldValidationError("every weight is 0: give some criterion and its section a weight", "criteria")
        return self

    def _validate_criteria(self) -> None:
        seen_ids: set[str] = set()
        reserved_prefixes = tuple(f"{name}/" for name in self.include)
        for index, criterion in enumerate(self.criteria):
            if criterion.id in seen_ids:
                problem = f"criterion {criterion.id!r} appears twice: remove or rename one"
                raise FieldValidationError(problem, "criteria", index)
            seen_ids.add(criterion.id)
            if criterion.id.startswith(reserved_prefixes):
                problem = f"the id {criterion.id!r} is reserved for an included metric"
                raise FieldValidationError(problem, "criteria", index)
            if self.sections or criterion.section is not None:
                self._validate_section(criterion.section, "criteria", index, "section")
            if self.locked and criterion.may_be_gate:
                remedy = "make it a signal or a rule" if criterion.check else "remove `gate`, or use a rule"
                problem = f"a gate would move the score out of a locked band: {remedy}"
                raise FieldValidationError(problem, "criteria", index, "gate")

    def _validate_rules(self) -> None:
        for index, rule in enumerate(self.rules):
            self._validate_label(rule.at_least, "rules", index, "at_least")
            for section in rule.sections or ():
                self._validate_section(section, "rules", index, "sections")

    def _validate_special_labels(self) -> None:
        """Validate `excused`, `inapplicable` and the label that conditional criteria reserve."""
        for label in self.excused:
            self._validate_label(label, "excused")
        for label in self.inapplicable:
            self._validate_label(label, "inapplicable")
            if self.scale.points[label] or label == NOT_STATED:
                problem = f"the inapplicable label {label!r} must have 0 points and not be {NOT_STATED}"
                raise FieldValidationError(problem, "inapplicable")
        if self._has_conditional_criteria and NOT_APPLICABLE in self.scale.points:
            problem = f"the label {NOT_APPLICABLE} is reserved in a rubric that uses `when`: rename it"
            raise FieldValidationError(problem, "scale")

    def _validate_gate_labels(self) -> None:
        for label in self.gate_labels:
            self._validate_label(label, "gate_labels")
            if self.scale.points[label] or label in (*self.inapplicable, *self.excused):
                problem = f"the gate label {label!r} must have 0 points, and be neither inapplicable nor excused"
                raise FieldValidationError(problem, "gate_labels")
        if self.gate_labels and (self.locked or any(each.expect == "absent" for each in self.criteria)):
            problem = "`gate_labels` cannot be combined with `locked`, `expect: absent` or a negative weight"
            raise FieldValidationError(problem, "gate_labels")

    def _validate_penalties(self) -> None:
        """A penalty is relative to the positive weights of its section, so one of those must always apply."""
        scored_sections = {each.section for each in self.criteria if each.weight > 0 and not each.is_conditional}
        for index, criterion in enumerate(self.criteria):
            if criterion.is_penalty and self.inapplicable:
                problem = "a negative weight cannot be combined with `inapplicable`: use `when`, or `expect: absent`"
                raise FieldValidationError(problem, "criteria", index, "weight")
            if criterion.is_penalty and criterion.section not in scored_sections:
                scope = "the rubric" if criterion.section is None else f"the section {criterion.section!r}"
                problem = (
                    f"a negative weight has nothing to subtract from: give {scope} a criterion "
                    "with a positive weight and no `when`, or use `expect: absent`"
                )
                raise FieldValidationError(problem, "criteria", index, "weight")

    def _validate_section(self, name: str | None, *path: str | int) -> None:
        if name not in self.sections:
            problem = "the section is missing" if name is None else f"there is no section {name!r}"
            remedy = f"use one of {', '.join(self.sections)}" if self.sections else "list it under `sections`"
            raise FieldValidationError(f"{problem}: {remedy}", *path)

    def _validate_label(self, name: str, *path: str | int) -> None:
        if name not in self.scale.points:
            raise FieldValidationError(f"there is no label {name!r}: use one of {', '.join(self.scale.points)}", *path)

    @cached_property
    def weights(self) -> tuple[int, ...]:
        """How far each criterion moves the score, as a share of `total_weight`. Whole numbers keep this exact."""
        totals: Counter[str | None] = Counter()
        own_weights = [abs(to_fraction(criterion.weight)) for criterion in self.criteria]
        for criterion, weight in zip(self.criteria, own_weights, strict=True):
            totals[criterion.section] += 0 if criterion.is_penalty else weight  # type: ignore[assignment]
        parts = [
            weight and weight * self.get_section_weight(criterion.section) / totals[criterion.section]
            for criterion, weight in zip(self.criteria, own_weights, strict=True)
        ]
        denominator = math.lcm(*(part.denominator for part in parts))
        return tuple(int(part * denominator) for part in parts)

    @cached_property
    def penalty_indices(self) -> frozenset[int]:
        return frozenset(index for index, criterion in enumerate(self.criteria) if criterion.is_penalty)

    @cached_property
    def total_weight(self) -> int:
        """The sum of the `weights` that can earn points, which excludes penalties."""
        return sum(weight for index, weight in enumerate(self.weights) if index not in self.penalty_indices)

    def get_section_weight(self, name: str | None) -> Fraction:
        return Fraction(1) if name is None else to_fraction(self.sections[name].weight)

    @cached_property
    def resolved_rules(self) -> tuple[ResolvedRule, ...]:
        resolved_rules = []
        for rule in self.rules:
            groups: dict[str, list[int]] = {}
            for index, criterion in enumerate(self.criteria):
                if rule.sections is None or criterion.section in rule.sections:
                    scope = (criterion.section or "") if rule.per == "section" else ", ".join(rule.sections or ())
                    groups.setdefault(scope, []).append(index)
            points = self.scale.points[rule.at_least]
            for scope, members in sorted(groups.items()):
                resolved = ResolvedRule(
                    members=(), needed=0, share=rule.share, points=points, label=rule.at_least, scope=scope
                )
                resolved_rules.append(resolved.with_members(members))
        return tuple(resolved_rules)

    @cached_property
    def conditions(self) -> dict[str, Criterion]:
        """The distinct conditions of the criteria, by id."""
        return {criterion.condition.id: criterion.condition for criterion in self.criteria if criterion.condition}

    @property
    def _has_conditional_criteria(self) -> bool:
        return any(criterion.is_conditional for criterion in self.criteria)

    @cached_property
    def inapplicable_labels(self) -> frozenset[str]:
        return frozenset((*self.inapplicable, NOT_APPLICABLE) if self._has_conditional_criteria else self.inapplicable)

    @cached_property
    def passes_unless_missed(self) -> bool:
        """Whether a document passes exactly when no applicable criterion has fewer than full points."""
        requires_all = (self.pass_mark == FULL_POINTS and all(self.weights)) or any(
            rule.points == FULL_POINTS and rule.share == 1 and len(rule.members) == len(self.criteria)
            for rule in self.resolved_rules
        )
        always_scored = not self.inapplicable and any(
            weight and not criterion.is_conditional
            for criterion, weight in zip(self.criteria, self.weights, strict=True)
        )
        return requires_all and (always_scored or self.if_none_applies == "pass")

    def get_labels(self, criterion: Criterion) -> set[str]:
        """Return the labels that a finding of `criterion`, which may be a condition, can have."""
        if criterion.id in self.conditions:
            return set(CONDITION_SCALE.points)
        return {*self.scale.points, NOT_APPLICABLE} if criterion.is_conditional else set(self.scale.points)

    def get_label(self, holds: bool) -> str:
        """Return the label of a criterion whose text certainly holds, or certainly does not."""
        scale = self.scale
        if self.inapplicable:
            scale = Scale({name: label for name, label in scale.root.items() if name not in self.inapplicable})
        return scale.best if holds else scale.worst

    def points(self, criterion: Criterion, label: str) -> int:
        """What a label earns on a criterion. The judge says how far the text holds; inverting is done here."""
        if label in self.inapplicable_labels:
            return FULL_POINTS  # nothing is missed; sums leave the criterion out
        points = 0 if label in self.excused else self.scale.points[label]
        return FULL_POINTS - points if criterion.expect == "absent" else points

    def with_signals(self, functions: Mapping[str, Callable[[Document], float]]) -> Self:
        """A copy whose locked signals of these names are measured by Python functions of the document."""
        if self.locked is None:
            raise InputError(f"The rubric {self.name} has no `locked` part, so it has no signals.")
        return self.model_copy(update={"locked": self.locked.with_functions(functions)})

    def as_data(self) -> dict[str, Any]:
        """The rubric as plain data, without defaults. `Rubric.model_validate` reads it back."""
        data = self.model_dump(mode="json", exclude_defaults=True, by_alias=True)
        for criterion, written in zip(self.criteria, data.get("criteria", ()), strict=True):
            if criterion.check and criterion.text == criterion.check.describe():
                del written["text"]  # it would go stale when the check is edited
        return {"version": self.version, "name": self.name, "pass_mark": self.pass_mark} | data
