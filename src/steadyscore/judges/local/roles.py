"""The dated roles of a CV, with their titles."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from steadyscore.core.periods import Period, find_period
from steadyscore.judges.local.sections import Section

_DEGREE = re.compile(r"\b(?:(?i:degree|bachelor|master['’]?s|master of|diploma|gpa)|[BM]\.?(?:Sc|Eng)|Ph\.?D)\b")
_MAX_TITLE_WORDS = 9
_MAX_SEPARATOR_LENGTH = 3


@dataclass(frozen=True, slots=True)
class Role:
    period: Period
    date_index: int
    title_indices: range
    indices: range
    """The title and the passages below it."""


def find_roles(
    texts: Sequence[str], sections: Sequence[Section | None], heading_indices: Sequence[int] = ()
) -> list[Role]:
    """Return each dated position outside the sections about study and credentials."""
    periods = {index: period for index in range(len(texts)) if (period := _find_period_at(texts, index))}
    headings = [section.heading_index if section else None for section in sections]

    def is_title(index: int) -> bool:
        if not 0 <= index < len(texts) or index in periods or headings[index] == index:
            return False
        return len(texts[index].split()) <= _MAX_TITLE_WORDS and not texts[index].endswith(".")

    def find_title(index: int) -> range:
        start, stop = periods[index].span
        word_count = len(re.findall(r"\w+", texts[index][:start]))
        if word_count >= 2 or (word_count == 0 and len(texts[index][stop:].split()) > 5):
            return range(index - (index - 1 in heading_indices and is_title(index - 1)), index + 1)
        if (section := headings[index]) is not None and section + 1 in periods:  # each job starts with its dates
            is_wrapped = stop > len(texts[index])
            return range(index, min(len(texts), index + 1 + is_wrapped + (index + 1 not in periods)))
        above = 0 if not is_title(index - 1) else 2 if is_title(index - 2) else 1
        if not above and section is not None and section + 1 in heading_indices:  # the dates end each job
            heading = max(each for each in heading_indices if each < index)
            if periods.keys().isdisjoint(range(heading, index)):
                return range(heading, heading + 1 + is_title(heading + 1))
        return range(index - above, index + 1 + (above < 2 and is_title(index + 1)))

    titles = {index: find_title(index) for index in periods}
    # "Since 2016" dates its own sentence only, unless it is all that the line says about a title.
    # So does a range within the dates of the role above.
    starts: list[int] = []
    for index, period in periods.items():
        is_aside = starts and texts[index].endswith(".") and _contains_period(periods[starts[-1]], period)
        if not is_aside and (not period.has_start_only or is_short(texts[index])):
            starts.append(index)
    stops = {index: max(titles[following].start, index + 1) for index, following in pairwise(starts)}
    roles: list[Role] = []
    for index, period in periods.items():
        if ((section := sections[index]) and not section.may_list_jobs) or _DEGREE.search(texts[index]):
            continue
        stop = stops.get(index, len(texts)) if index in starts else index + 1
        stop = next((other for other in range(index + 1, stop) if headings[other] == other), stop)
        periods_of_role = _find_listed_periods(texts[index], period)
        roles += (Role(each, index, titles[index], range(titles[index].start, stop)) for each in periods_of_role)
    return roles


def _find_period_at(texts: Sequence[str], index: int) -> Period | None:
    """A PDF may put the start, the separator and the end on lines of their own."""
    if period := find_period(texts[index]):
        return period
    following = texts[index + 1 : index + 3]
    if not following or any(map(find_period, following)):
        return None
    if len(following[0]) > _MAX_SEPARATOR_LENGTH and len(texts[index].rpartition(" ")[2]) > _MAX_SEPARATOR_LENGTH:
        return None
    period = find_period(" ".join([texts[index], *following]))
    return period if period and period.span[0] < len(texts[index]) else None


def _find_listed_periods(text: str, first: Period) -> list[Period]:
    """Return `first` and the periods that directly follow it, as in "2010-2012 and 2015-2026"."""
    periods = [first]
    while (period := find_period(text[(offset := periods[-1].span[1]) :])) and period.span[0] <= len(", and "):
        periods.append(replace(period, span=(offset + period.span[0], offset + period.span[1])))
    return periods


def _contains_period(outer: Period, inner: Period) -> bool:
    return outer.start <= inner.start and (outer.end is None or (inner.end is not None and inner.end <= outer.end))


def is_short(text: str) -> bool:
    return len(text.split()) <= _MAX_TITLE_WORDS + 3 and not text.endswith(".")
