"""`--pass-mark`: any metric, with another pass mark."""

from dataclasses import replace
from typing import Any

from steadyscore.core.base_model import replace_fields
from steadyscore.core.document import Document
from steadyscore.core.errors import InputError
from steadyscore.core.result import Case
from steadyscore.core.rubric import Rubric
from steadyscore.core.scale import FULL_POINTS
from steadyscore.drafting.steps import DraftPlan
from steadyscore.metrics.base import Metric, RubricMetric


def override_pass_mark(metric: Metric, pass_mark: float | None) -> Metric:
    if pass_mark is None:
        return metric
    if isinstance(pass_mark, bool) or not isinstance(pass_mark, int | float) or not 0 <= pass_mark <= FULL_POINTS:
        raise InputError(f"The pass mark must be a number from 0 to 100, not {pass_mark!r}.")
    if type(metric) is RubricMetric:
        return RubricMetric(replace_fields(metric.rubric, pass_mark=float(pass_mark)), metric.included)
    return _PassMarkOverride(metric, float(pass_mark))


class _PassMarkOverride(Metric):
    def __init__(self, metric: Metric, pass_mark: float) -> None:
        self._metric, self._pass_mark = metric, pass_mark
        self.name, self.required_columns = metric.name, metric.required_columns
        self.rubric = metric.rubric and self._override(metric.rubric)

    def get_definition(self) -> dict[str, Any]:
        return self._metric.get_definition() | {"pass_mark": self._pass_mark}

    def build_requests(self, document: Document) -> DraftPlan | None:
        return self._metric.build_requests(document)

    def build_case(self, document: Document, draft: Any) -> Case:
        case = self._metric.build_case(document, draft)
        shared = self.rubric if case.rubric is self._metric.rubric else None
        return replace(case, rubric=shared or self._override(case.rubric))

    def _override(self, rubric: Rubric) -> Rubric:
        """A built-in metric states a pass mark of 100 as a rule too, which would make a lower mark ineffective."""
        is_lowered = self._pass_mark < rubric.pass_mark == FULL_POINTS
        return replace_fields(rubric, pass_mark=self._pass_mark, rules=() if is_lowered else rubric.rules)
