"""The words that a judge may pick, and the points that code gives each."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Self

from pydantic import ConfigDict, Field, RootModel, StringConstraints

from steadyscore.core.base_model import StrictModel

NOT_STATED = "not_stated"
NOT_APPLICABLE = "not_applicable"
HOLDS = "holds"
ABSTENTION = "abstention"
FULL_POINTS = 100

LabelName = Annotated[str, StringConstraints(to_lower=True, strip_whitespace=True, min_length=1, max_length=64)]


class Label(StrictModel):
    points: int = Field(ge=0, le=FULL_POINTS)
    description: str = Field(min_length=1)
    """One line that shows the judge where this label begins."""


class Scale(RootModel[dict[LabelName, Label]]):
    """Labels by name."""

    model_config = ConfigDict(frozen=True)

    @classmethod
    def of(cls, **labels: tuple[int, str]) -> Self:
        """A scale from `name=(points, description)`."""
        return cls({name: Label(points=points, description=text) for name, (points, text) in labels.items()})

    @classmethod
    def choices(cls, descriptions: Mapping[str, str]) -> Self:
        """A pick from a fixed list: no label is better than another, and none needs a citation."""
        return cls.of(**{name: (0, text) for name, text in descriptions.items()})

    @cached_property
    def points(self) -> dict[str, int]:
        return {name: label.points for name, label in self.root.items()}

    @cached_property
    def descriptions(self) -> dict[str, str]:
        return {name: label.description for name, label in self.root.items()}

    @property
    def ordered(self) -> bool:
        return any(self.points.values())

    @property
    def best(self) -> str:
        return max(self.points, key=self.points.__getitem__)

    @property
    def worst(self) -> str:
        """The lowest label that says more than that the document is silent."""
        return min(self.points, key=lambda name: (self.points[name], name == NOT_STATED))


DEFAULT_SCALE = Scale.of(
    unfulfilled=(0, "The document shows that this is not so."),
    mostly_unfulfilled=(25, "Only a small or loosely related part holds."),
    partially_fulfilled=(50, "About half holds; an important part is missing."),
    mostly_fulfilled=(75, "The substance holds; a minor part is missing or only implied."),
    fully_fulfilled=(100, "All of it clearly holds."),
    not_stated=(0, "The document is silent on this."),
)

CONDITION_SCALE = Scale.of(
    holds=(100, "The background or the document shows that this is so."),
    not_stated=(0, "This is not so, or nothing shows it."),
)
