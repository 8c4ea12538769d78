"""Date ranges as people write them in a CV. A point in time is a count of months since the year 0."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

_MONTH_BY_NAME = {
    name: index
    for index, name in enumerate("jan feb mar apr may jun jul aug sep oct nov dec".split(), 1)  # noqa: SIM905
} | {"win": 1, "spr": 4, "sum": 7, "aut": 10, "fal": 10}
_MONTH_NAME = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|winter|spring|summer|autumn|fall)(?![a-z])\.?"
)
_YEAR = r"(?:19[5-9]\d|20\d\d)"
_MONTH = r"(?:1[012]|0?[1-9])"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_DATE = (
    rf"(?:(?:{_DAY}(?:st|nd|rd|th)? )?{_MONTH_NAME}(?: {_DAY}(?:st|nd|rd|th)?(?=,? {_YEAR}))?"
    rf",?[ /-]?(?:{_YEAR}|['’‘]?\d\d)"
    rf"|{_YEAR}[-/.](?:0[1-9]|1[012])(?:[-/.]\d\d)?(?![/\d])"
    rf"|{_YEAR}[/. ](?:{_MONTH}(?![/\d ]\w)|{_MONTH_NAME}(?! ?['’]?\d))"
    rf"|(?:{_DAY}[/.-])?{_DAY}[/.-]{_YEAR}|(?:{_DAY}/)?{_DAY}/['’]?\d\d(?!/)|Q[1-4] {_YEAR}|{_YEAR}|['’]\d\d)(?![\d%])"
)
_DASH = r"[-‐‑‒–—―−~〜→]+>?"
_MOJIBAKE_DASH = r"[âï][^\x00-\x7f]{1,2}"
_SEPARATOR = (
    rf"(?: ?(?:{_DASH}|{_MOJIBAKE_DASH}) ?(?:to |till )?| (?:to:?|till?|until|through|thru|\|) "
    r"|(?:,| \|)? end(?: date)?: )"
)
_PRESENT = r"(?:the )?(?:present(?:ly)?|now|date|today|current(?:ly)?|ongoing)\b"
# `_PERIOD` and `_FULL_DATE` are slow to compile and most runs need neither, so `re` compiles them on first use.
_PERIOD = (
    rf"(?<![\w$£€/.])(?:(?P<start>{_DATE})"
    rf"(?:{_SEPARATOR}(?P<end>{_DATE})|(?:{_SEPARATOR}| ){_PRESENT}| onwards?\b| (?P<adjacent>(?=\D|\d\d/){_DATE})"
    rf"|(?<=\d{{4}}){_DASH}(?P<short_year>\d\d)(?![\d/])| ?{_DASH}(?= ?(?:$|[|,;)])))"
    rf"|since (?P<since>{_DATE})|(?P<start_month>{_MONTH_NAME}){_SEPARATOR}(?=[a-z])(?P<same_year>{_DATE}))"
)
_FULL_DATE = rf"(?<![\w$£€/.])(?=\S*(?: \S+){{0,2}}? ?\d{{4}}){_DATE}"
_ANY_YEAR = re.compile(rf"{_YEAR}|(?:['’‘/]|[a-z][ -])\d\d(?!\d)(?: ?[^\w\s.,]| t| u| on)")
_OPEN_END = re.compile(rf"{_PRESENT}|onward|since |{_DASH} ?(?:$|[|,;)])")
"""Matches the lower-case text of every open period, at a fraction of the cost of `_PERIOD`."""
_CENTURY_PIVOT = 50


@dataclass(frozen=True, slots=True)
class Period:
    start: int
    end: int | None
    """Exclusive. None for a period that runs to the present."""
    span: tuple[int, int]
    """The offsets of its text."""
    has_start_only: bool = False
    """It was written as "since 2016"."""


def to_months(day: date) -> int:
    return 12 * day.year + day.month - 1


def find_period(text: str) -> Period | None:
    """Return the first date range in `text`."""
    if not _ANY_YEAR.search(text):
        return None
    for match in re.finditer(_PERIOD, text, re.IGNORECASE):
        end_text = match["end"] or match["adjacent"] or match["same_year"]
        end = _parse_date(end_text, is_end=True) if end_text else None
        if match["start_month"] and end:
            start = end - 1 - (end - _MONTH_BY_NAME[match["start_month"][:3].lower()]) % 12
        else:
            start = _parse_date(match["start"] or match["since"], is_end=False)
        if match["short_year"]:
            end = _parse_date(f"'{match['short_year']}", is_end=True)
        if end is None or 0 <= end - start <= 12 * _CENTURY_PIVOT:
            return Period(start, end, match.span(), bool(match["since"]))
    return None


def has_open_period(text: str) -> bool:
    return bool(_OPEN_END.search(text.lower())) and (period := find_period(text)) is not None and period.end is None


def count_months(periods: Iterable[Period], present: int) -> int:
    """Return the length of `periods` up to `present`. Overlaps count once."""
    total = covered_until = 0
    for period in sorted(periods, key=lambda period: period.start):
        end = min(period.end or present, present)
        total += max(0, end - max(period.start, covered_until))
        covered_until = max(covered_until, end)
    return total


def mark_future_dates(text: str, present: int) -> str:
    """Return `text` with "(future)" after each date later than `present`, which a small model cannot work out."""
    if all(int(year) < present // 12 for year in re.findall(_YEAR, text)):
        return text

    def mark(date: re.Match[str]) -> str:
        is_future = date[0] != str(present // 12) and _parse_date(date[0], is_end=False) > present
        return f"{date[0]} (future)" if is_future else date[0]

    return re.sub(_FULL_DATE, mark, text, flags=re.IGNORECASE)


def _parse_date(text: str, *, is_end: bool) -> int:
    """A year without a month means its middle, and the last month of a period counts in full."""
    numbers = re.findall(r"\d+", text)
    year_text = next((number for number in numbers if len(number) == 4), numbers[-1])
    year = int(year_text)
    if year < 100:
        year += 2000 if year < _CENTURY_PIVOT else 1900
    numbers.remove(year_text)
    if name := re.search(_MONTH_NAME, text, re.IGNORECASE):
        month = _MONTH_BY_NAME[name[0][:3].lower()]
    elif text[0] in "Qq":
        month = 3 * int(numbers[0]) - 1
    else:  # in 03/04/2020 the month is ambiguous, which moves the result by less than a year
        month = next((int(number) for number in numbers if 1 <= int(number) <= 12), 0)
    return 12 * year + (month - 1 + is_end if month else 6)
