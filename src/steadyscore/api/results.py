"""The results of several documents."""

from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING

from steadyscore.core.result import Outcome, Result
from steadyscore.core.verdict import Usage

if TYPE_CHECKING:
    from steadyscore.analysis.slices import SliceSummary
    from steadyscore.analysis.summary import Summary


class Results(list[Result]):
    """A list of results in input order, with the totals of their run."""

    usage: Usage = Usage()
    """All that the run spent, including drafting."""
    stopped: str | None = None
    """Why the run stopped sending requests before its end, if it did."""
    slices: Mapping[str, SliceSummary] = MappingProxyType({})
    """The `document_count`, `pass_rate` and `mean` for each value of the column `by`."""

    @cached_property
    def summary(self) -> Summary:
        from steadyscore.analysis.summary import Summary

        summary = Summary()
        for result in self:
            summary.add(result)
        return summary

    @property
    def outcome(self) -> Outcome:
        """The outcome behind the command's exit status. A run that lacks verdicts never passes."""
        outcomes = self.summary.outcomes
        if outcomes["fail"]:
            return "fail"
        return "undecided" if outcomes["undecided"] or self.stopped or self.summary.no_verdict_count else "pass"
