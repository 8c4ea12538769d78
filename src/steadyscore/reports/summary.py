"""The summary of a run, and the estimate of a dry run."""

from collections import Counter
from collections.abc import Iterator, Mapping
from textwrap import wrap

from steadyscore.analysis.slices import SliceSummary
from steadyscore.analysis.summary import Summary
from steadyscore.core.document import Document
from steadyscore.core.rates import format_bounded, format_percent
from steadyscore.core.result import Outcome
from steadyscore.core.sanitizing import sanitize_text
from steadyscore.core.statistics import Interval
from steadyscore.engine.estimate import Estimate
from steadyscore.reports.formatting import format_count, format_id_list, format_usage
from steadyscore.storage.calibrations import PROMISE_CONFIDENCE, Accuracy

_LINE_WIDTH = 80
_MAX_LISTED = 3


def iter_summary_lines(summary: Summary) -> Iterator[str]:
    for title, paragraphs in iter_summary_entries(summary):
        yield from format_entry(title, *paragraphs)


def iter_summary_entries(summary: Summary) -> Iterator[tuple[str, list[str]]]:
    outcomes = summary.outcomes
    yield "Documents", [f"{summary.count:,}: {_format_outcomes(outcomes)}"]
    yield "Included", [f"{name}: {_format_outcomes(counts)}" for name, counts in summary.included.items()]
    yield "Abstentions", [f"{summary.abstention_count:,} of {summary.count:,}"] if summary.abstention_count else []
    yield "Pass rate", [_format_estimate(*summary.pass_rate, unit="%")]
    if accuracy := summary.accuracy:
        yield "Corrected", [_describe_corrected_pass_rate(summary, accuracy)]
        yield "Promise", [describe_promise(accuracy)]
    yield "Mean score", [_format_estimate(*summary.mean)]
    missed = [
        f"{criterion.missed:,} of {criterion.asked:,}{' (gate)' if criterion.gate else ''}: "
        f"{sanitize_text(criterion.text, 110)}"
        for criterion in summary.list_most_missed(_MAX_LISTED)
    ]
    yield "Most missed", missed
    causes = summary.list_causes(_MAX_LISTED)
    undecided = [f"{format_id_list(cause.ids, cause.count)}: {sanitize_text(cause.reason, 240)}" for cause in causes]
    if other_count := outcomes["undecided"] - sum(cause.count for cause in causes):
        undecided.append(f"and {other_count:,} for other reasons")
    yield "Undecided", undecided
    notes = summary.notes.most_common(_MAX_LISTED)
    yield "Notes", [f"{format_count(count, 'document')}: {sanitize_text(note, 240)}" for note, count in notes]


def describe_promise(accuracy: Accuracy) -> str:
    max_error = format_percent(accuracy.max_error, 2)
    if accuracy.promise is None:
        return f"None: the calibration's labels did not certify an error rate of {max_error}."
    confidence = format_percent(PROMISE_CONFIDENCE)
    return f"At most {max_error} of the outcomes that this judge decides are wrong, with {confidence} confidence."


def _describe_corrected_pass_rate(summary: Summary, accuracy: Accuracy) -> str:
    sample = format_count(accuracy.label_count, "labelled document")
    if rate := summary.corrected_pass_rate:
        return f"{_format_estimate(*rate, unit='%')}: the pass rate, allowing for the judge's errors on {sample}"
    return f"Unknown: the judge's errors on {sample} do not determine this run's pass rate."


def iter_slice_lines(slices: Mapping[str, SliceSummary]) -> Iterator[str]:
    for value, summary in slices.items():
        yield ""
        name = sanitize_text(value, 60) or "(blank)"
        yield from format_entry("Slice", f"{name}: {format_count(summary.document_count, 'document')}")
        yield from format_entry("Pass rate", _format_estimate(*summary.pass_rate, unit="%"))
        yield from format_entry("Mean score", _format_estimate(*summary.mean))
    if len(slices) > 1:
        yield ""
        yield f"The slices' intervals are widened to allow for {len(slices)} slices."


def iter_estimate_lines(estimate: Estimate) -> Iterator[str]:
    yield from format_entry("Documents", f"{estimate.documents:,}, of which {estimate.ready:,} need no request")
    for title, usage in {"At least": estimate.least, "Confirmed": estimate.likely}.items():
        if title == "At least" or usage != estimate.least:
            is_free = not usage.input_tokens and usage.cost == 0
            yield from format_entry(
                title, f"{format_count(usage.requests, 'request')}, at no cost" if is_free else format_usage(usage)
            )
    if estimate.likely != estimate.least:
        yield from format_entry(
            "", "An allowance: documents near the pass mark take more requests, and clear ones fewer."
        )
    if estimate.least.input_tokens:
        yield from format_entry("Not counted", "Reasoning tokens, which can cost more than all the rest.")


def iter_document_lines(document: Document) -> Iterator[str]:
    """Yield the start of each field of `document`, to show how its row was read."""
    roles = Counter(message.role for message in document.messages)
    calls = ", ".join(call.name for message in document.messages for call in message.calls)
    chunk_count = f"({format_count(document.chunk_count, 'chunk')}) " if document.chunk_count else ""
    fields = {
        "First row": document.id,
        "error": document.error or "",
        "messages": ", ".join(f"{count:,} {role}" for role, count in roles.items()),
        "calls": calls,
        "text": document.text or "(empty)",
        **document.background.get_texts(),
        "criteria": "; ".join(document.criteria),
        "columns": ", ".join(f"{name}={sanitize_text(cell, 20)}" for name, cell in document.columns.items()),
    }
    for name, text in fields.items():
        yield from format_entry(name, sanitize_text(chunk_count + text if name == "context" else text, 130))


def _format_outcomes(counts: Counter[Outcome]) -> str:
    return f"{counts['pass']:,} passed, {counts['undecided']:,} undecided, {counts['fail']:,} failed"


def format_entry(title: str, *paragraphs: str) -> Iterator[str]:
    for paragraph in paragraphs:
        hanging_indent = " " * (15 if len(paragraphs) > 1 else 13)
        yield from wrap(
            paragraph,
            _LINE_WIDTH,
            initial_indent=f"{title:13}",
            subsequent_indent=hanging_indent,
            break_on_hyphens=False,
        )
        title = ""


def _format_estimate(bounds: Interval, interval: Interval, unit: str = "") -> str:
    if interval.low < interval.high:
        return f"{_format_range(bounds, unit)} (95% interval {_format_range(interval, unit)})"
    return _format_range(bounds, unit)


def _format_range(interval: Interval, unit: str) -> str:
    endpoints = (format_bounded(value * 100 if unit else value, 100, 1) + unit for value in interval)
    return " to ".join(dict.fromkeys(endpoints))
