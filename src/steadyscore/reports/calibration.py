"""A calibration in words, for the terminal and the page."""

from collections.abc import Iterator

from steadyscore.analysis.calibrate.promise import compute_required_count
from steadyscore.core.rates import format_percent
from steadyscore.core.sanitizing import sanitize_text
from steadyscore.reports.formatting import format_count
from steadyscore.reports.summary import describe_promise, format_entry
from steadyscore.storage.calibrations import PROMISE_CONFIDENCE, Accuracy, Calibration, CurvePoint, ExampleGain

CURVE_COLUMNS = ("Confidence", "Decided", "Wrong", "Error rate", f"{format_percent(PROMISE_CONFIDENCE)} bound")
_MAX_CURVE_ROWS = 10


def iter_calibration_lines(calibration: Calibration) -> Iterator[str]:
    for title, paragraphs in iter_calibration_entries(calibration):
        yield from format_entry(title, *paragraphs)
    if accuracy := calibration.accuracy:
        yield ""
        yield "".join(f"{name:>12}" for name in CURVE_COLUMNS)
        for point in select_curve_rows(accuracy):
            cells = "".join(f"{cell:>12}" for cell in format_curve_cells(point, accuracy))
            yield f"{cells}  <- promised" if point == accuracy.promise else cells


def iter_calibration_entries(calibration: Calibration) -> Iterator[tuple[str, list[str]]]:
    yield "Judge", [sanitize_text(calibration.judge_name)]
    yield "Documents", [f"{calibration.document_count:,}, of which {calibration.labelled_count:,} are labelled"]
    if noise := calibration.noise:
        yield (
            "Noise",
            [
                f"{noise.varying_count:,} of {format_count(noise.verdict_count, 'verdict')} varied in "
                f"{noise.repeat_count} runs of {format_count(noise.document_count, 'document')}. "
                "Confirmation asks again according to this."
            ],
        )
    thresholds = [f"{value:.2f}: {sanitize_text(text, 110)}" for text, value in calibration.thresholds.items()]
    if gain := calibration.threshold_gain:
        thresholds.append(
            f"Of {format_count(gain.verdict_count, 'held-out verdict')}, {gain.errors_after:,} are wrong with "
            f"learnt thresholds and {gain.errors_before:,} without{'' if thresholds else ', so none is used'}."
        )
    yield "Thresholds", thresholds
    if calibration.example_gain:
        yield "Examples", _describe_examples(calibration.example_gain, is_kept=bool(calibration.examples))
    yield "Promise", [" ".join(_iter_promise_sentences(calibration))]


def select_curve_rows(accuracy: Accuracy) -> list[CurvePoint]:
    """Return evenly spaced points that decide some document, with the last and the promised one."""
    points = [point for point in accuracy.curve if point.decided_count]
    step = len(points) // _MAX_CURVE_ROWS + 1
    return [
        point for index, point in enumerate(points, 1) if not index % step or point in (points[-1], accuracy.promise)
    ]


def format_curve_cells(point: CurvePoint, accuracy: Accuracy) -> tuple[str, ...]:
    return (
        f"{point.min_confidence:.3f}",
        format_percent(point.decided_count / accuracy.label_count),
        f"{point.error_count:,} of {point.decided_count:,}",
        format_percent(point.error_count / point.decided_count, 1),
        format_percent(point.error_bound, 1),
    )


def _describe_examples(gain: ExampleGain, *, is_kept: bool) -> list[str]:
    examples, documents = format_count(gain.example_count, "example"), format_count(gain.document_count, "document")
    before, after = (
        f"{counts.correct:,} correct, {counts.wrong:,} wrong, {counts.undecided:,} undecided"
        for counts in (gain.before, gain.after)
    )
    return [
        f"{examples} kept. This calibration holds excerpts of your documents, and sends them to the judge."
        if is_kept
        else f"None is kept: the judge did not do well enough with {examples}.",
        f"Verdicts on {documents} held out, without examples: {before}.",
        f"With examples: {after}.",
    ]


def _iter_promise_sentences(calibration: Calibration) -> Iterator[str]:
    if (accuracy := calibration.accuracy) is None:
        yield (
            "None: the labels cover only some documents, and were not drawn at random. Label a random sample with "
            "`review --blind`, or give only the labelled documents if they are such a sample."
            if calibration.labelled_count
            else "None: that needs labels."
        )
        return
    sample = format_count(accuracy.label_count, "labelled document")
    max_error = format_percent(accuracy.max_error, 1)
    if point := accuracy.promise:
        yield describe_promise(accuracy)
        yield f"Of {sample}, {point.decided_count:,} are decided and {point.error_count:,} of those wrong."
    elif accuracy.required_label_count:
        yield f"None: {max_error} needs about {accuracy.required_label_count:,} labelled documents,"
        yield f"and there are {accuracy.label_count:,} to test it on."
    elif accuracy.label_count < (min_count := compute_required_count(accuracy.max_error)):
        yield f"None: {max_error} needs {min_count:,} labelled documents even if no outcome is wrong,"
        yield f"and there are {accuracy.label_count:,} to test it on."
    else:
        yield f"None: in {sample}, too many of the judge's outcomes are wrong or undecided for {max_error}."
        yield "Allow a higher error rate, or choose another judge."
    if accuracy.unsettled_count:
        yield f"The labels of {format_count(accuracy.unsettled_count, 'document')} leave the outcome open,"
        yield "so any decision there counts as wrong: label their other criteria."
