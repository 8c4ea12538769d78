"""A metric turns a document into a case: a rubric, and the passages to judge it on. It does no I/O."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from steadyscore.core.document import Document
from steadyscore.core.errors import InputError
from steadyscore.core.result import Case
from steadyscore.core.rubric import Rubric
from steadyscore.drafting.steps import DraftPlan


class Metric(ABC):
    name: str
    required_columns: tuple[str, ...] = ()
    """The dataset columns that every row must have; "a|b" means either."""
    rubric: Rubric | None = None
    """Set when every document gets the same rubric."""
    included: Mapping[str, Metric] = MappingProxyType({})
    """Other metrics, by name, that a document must pass as well."""
    judges_output: bool = True
    """False if the metric reads only other fields, so that an empty output does not fail."""

    def build_requests(self, document: Document) -> DraftPlan | None:
        """Return what the judge must be asked before the case of `document` can be built, if anything."""
        return None

    @abstractmethod
    def build_case(self, document: Document, draft: Any) -> Case:
        """`draft` is the result of `build_requests`, or None. Raise UnscorableDocumentError if there is no case."""

    def get_definition(self) -> dict[str, Any]:
        """Return all that defines the metric, as JSON data. A baseline is stale once this changes."""
        return self.rubric.as_data() if self.rubric else {"name": self.name}


class RubricMetric(Metric):
    """One rubric for every document."""

    rubric: Rubric

    def __init__(self, rubric: Rubric, included: Mapping[str, Metric] | None = None) -> None:
        self.name, self.rubric, self.included = rubric.name, rubric, included or {}
        if missing := [name for name in rubric.include if name not in self.included]:
            raise InputError(
                f"The rubric {rubric.name} includes {missing[0]}, which this command cannot run: use `score`."
            )
        columns = (column for metric in self.included.values() for column in metric.required_columns)
        self.required_columns = (*(rubric.locked.columns if rubric.locked else ()), *columns)

    def build_case(self, document: Document, draft: None) -> Case:
        return Case.from_document(self.rubric, document)

    def get_definition(self) -> dict[str, Any]:
        definitions = {name: metric.get_definition() for name, metric in self.included.items()}
        return self.rubric.as_data() | ({"included": definitions} if definitions else {})
