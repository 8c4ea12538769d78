"""Selects the examples for each criterion from labelled results. Pure."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from steadyscore.analysis.compare.human_labels import find_labelled_finding, pair_with_outcome
from steadyscore.core.examples import Example, compute_text_hash
from steadyscore.core.passages import Passage
from steadyscore.core.result import Finding, Result
from steadyscore.core.rubric import Rubric
from steadyscore.engine.excerpts import Excerpt, build_excerpts
from steadyscore.readers.labels import HumanLabel

MAX_EXCERPT_LENGTH = 600
MAX_BACKGROUND_LENGTH = 400
MAX_NOTE_LENGTH = 300

_GAP = "[...]"


@dataclass(frozen=True, slots=True)
class _Candidate:
    example: Example
    should_pass: bool
    priority: tuple[bool, ...]
    """Lower is better."""


def select_examples(labelled: Iterable[tuple[HumanLabel, Result]], max_count: int) -> tuple[Example, ...]:
    """Return up to `max_count` examples for each criterion. `labelled` pairs each label with the judge's result."""
    by_criterion: dict[str, list[_Candidate]] = {}
    for label, result in labelled:
        if candidate := _build_candidate(label, result):
            by_criterion.setdefault(candidate.example.criterion, []).append(candidate)
    return tuple(each for name in sorted(by_criterion) for each in _select_best(by_criterion[name], max_count))


def _select_best(candidates: Sequence[_Candidate], max_count: int) -> list[Example]:
    ranked = sorted(candidates, key=lambda each: (each.priority, each.example.source_hash, each.example.background))
    by_source: dict[tuple[str, str], _Candidate] = {}
    for candidate in ranked:
        by_source.setdefault((candidate.example.excerpt, candidate.example.background), candidate)
    best, *others = by_source.values()
    # Examples that all have one label would teach the judge to prefer that label.
    contrasting = [each for each in others if each.should_pass != best.should_pass][:1]
    return [each.example for each in dict.fromkeys([best, *contrasting, *others])][:max_count]


def _build_candidate(label: HumanLabel, result: Result) -> _Candidate | None:
    """Return None unless the judge answered the criterion of `label` in one request, and the scale has `label`."""
    match, pair = find_labelled_finding(label, result), pair_with_outcome(label, result)
    if label.criterion is None or match is None or pair is None:
        return None
    (case, finding), (should_pass, outcome) = match, pair
    rubric = case.rubric
    if case is not result.case or not finding.judged or finding.label not in rubric.scale.points:
        return None
    excerpts = build_excerpts(case, [finding.criterion])
    scale_label = _resolve_scale_label(label, rubric, finding, should_pass=should_pass)
    if len(excerpts) != 1 or not excerpts[0].request.passages or scale_label is None:
        return None
    request = excerpts[0].request
    text, is_complete = _format_excerpt(excerpts[0], finding, label.note)
    example = Example(
        criterion=finding.text,
        label=scale_label,
        excerpt=text,
        source_hash=compute_text_hash(passage.text for passage in request.passages),
        background=_shorten_text(request.background, MAX_BACKGROUND_LENGTH),
        note=_shorten_text(label.note, MAX_NOTE_LENGTH),
    )
    expected_outcome, opposite_outcome = ("pass", "fail") if should_pass else ("fail", "pass")
    is_correct = outcome == expected_outcome and scale_label == finding.label
    return _Candidate(example, should_pass, (outcome != opposite_outcome, is_correct, not label.note, not is_complete))


def _resolve_scale_label(label: HumanLabel, rubric: Rubric, finding: Finding, *, should_pass: bool) -> str | None:
    if label.value in rubric.scale.points:
        return label.value
    if label.value in rubric.inapplicable_labels:
        return None
    resolved = rubric.get_label(should_pass != (finding.criterion.expect == "absent"))
    # "No" does not say whether the document denies the criterion or is silent, so the judge's choice stands.
    points = rubric.scale.points
    is_equivalent = points.get(finding.label or "") == points[resolved] and finding.label not in rubric.inapplicable
    return finding.label if is_equivalent else resolved


def _format_excerpt(excerpt: Excerpt, finding: Finding, note: str) -> tuple[str, bool]:
    """Return the passages that fit MAX_EXCERPT_LENGTH, with gaps marked, and whether that is all of the text.

    Cited passages come first, and then those that share the most words with the criterion and `note`.
    """
    passages, cited = excerpt.request.passages, {each.passage for each in finding.evidence}
    keywords = _extract_words(f"{finding.text} {note}")

    def get_rank(passage: Passage) -> tuple[bool, int]:
        shared_words = keywords & _extract_words(passage.text)
        return excerpt.sources[passage.number - 1].number not in cited, -sum(map(len, shared_words))

    selected: dict[int, str] = {}
    for passage in sorted(passages, key=get_rank):
        text = _shorten_text(passage.text, MAX_EXCERPT_LENGTH)
        if len(" ".join([*selected.values(), text])) > MAX_EXCERPT_LENGTH:
            break
        selected[passage.number] = text
    parts: list[str] = []
    for passage in passages:
        if passage.number in selected:
            parts.append(selected[passage.number])
        elif parts[-1:] != [_GAP]:
            parts.append(_GAP)
    text = " ".join(parts)
    return text, _GAP not in text


def _extract_words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _shorten_text(text: str, max_length: int) -> str:
    """Return `text` on one line. If it is longer than `max_length`, its middle is replaced with a gap."""
    text = " ".join(text.split())
    half = (max_length - len(_GAP)) // 2 - 1
    return text if len(text) <= max_length else f"{text[:half]} {_GAP} {text[-half:]}"
