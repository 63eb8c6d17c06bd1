"""Dates as people write them, and the weeks, months or quarters that they fall in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial

import numpy as np

from spacy_ssa.analysis.tally import Ints
from spacy_ssa.core.errors import SsaError

ORDERS = ("dmy", "mdy")
_LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl", "nb", "ca", "pl", "zh", "ja"]
_TIME = re.compile(
    r"(T|[\s,]+(at |um |à )?)\d{1,2}:\d\d(:[\d.,]+)?"
    r"\s*([ap]\.?m\.?)?\s*(Z|UTC|GMT)?([-+][\d:]{4,5})?",
    re.I,
)
_NUMERIC = re.compile(r"(\d{1,2})([-/. ])(\d{1,2})\2(\d\d|\d{4})")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.]?(\d\d?)(?:[-/.]?(\d\d?))?")
_DAYS = {"day": 1, "week": 7, "month": 30.4, "quarter": 91.3, "year": 365.2}
_MOST_PERIODS, _THIN = 42, 20
_MOST_WORDED = 20_000


class AmbiguousDates(SsaError):
    """No date of the column tells whether the day or the month comes first."""


@dataclass(frozen=True, slots=True)
class Periods:
    """`numbers` has each review's period, or -1."""

    unit: str
    labels: list[str]
    numbers: Ints


def read_dates(cells: Sequence[str], column: str, order: str | None = None) -> list[date | None]:
    """One order of day and month holds for the whole column."""
    days = [_day_of(cell) for cell in cells]
    distinct = list(dict.fromkeys(days))
    read = partial(_read, order=order or _order(distinct, column))
    found = {day: read(day, is_worded=n < _MOST_WORDED) for n, day in enumerate(distinct)}
    return [found[day] for day in days]


def in_periods(days: Sequence[date | None]) -> Periods | None:
    """The shortest that are few enough, and not thin. Dates far from the rest are left out."""
    known = sorted(filter(None, days))
    if not known:
        return None
    first, last = known[len(known) // 100], known[-1 - len(known) // 100]
    span = (last - first).days
    units = [unit for unit, size in _DAYS.items() if span / size <= _MOST_PERIODS] or ["year"]
    if all(day.day == 1 for day in known):
        units = [unit for unit in units if _DAYS[unit] > 7]
    unit = units[0]
    for longer in units[1:]:
        if len(known) * _DAYS[unit] < _THIN * span and span >= 4 * _DAYS[longer]:
            unit = longer
    margin = timedelta(max(span, 366))
    serials = np.array(
        [_serial(d, unit) if d and first - d <= margin and d - last <= margin else -1 for d in days]
    )
    low, high = serials[serials >= 0].min(), serials.max()
    labels = [_label(serial, unit) for serial in range(low, high + 1)]
    return Periods(unit, labels, np.where(serials < 0, -1, serials - low))


def _day_of(cell: str) -> str:
    """Without its time, so that few distinct cells are left to read."""
    cell = _TIME.sub("", cell.strip().rpartition(" on ")[2]).strip()[:60]
    if re.fullmatch(r"[12]\d{9}(\d{3})?(\.\d+)?", cell):  # Unix time, in seconds or milliseconds.
        return str(date(1970, 1, 1) + timedelta(seconds=int(cell[:10])))
    if re.fullmatch(r"[3-5]\d{4}(\.\d+)?", cell):  # Excel's count of days.
        return str(date(1899, 12, 30) + timedelta(int(cell[:5])))
    return cell


def _order(days: Sequence[str], column: str) -> str:
    matches = [match for day in days if (match := _NUMERIC.fullmatch(day))]
    day_first, month_first = (any(int(m[group]) > 12 for m in matches) for group in (1, 3))
    if day_first != month_first:
        return "dmy" if day_first else "mdy"
    unclear = (m[0] for m in matches if int(m[1]) != int(m[3]) and (m[2] != "." or month_first))
    if example := next(unclear, None):
        raise AmbiguousDates(
            f'The column "{column}" does not tell whether the day or the month comes first, as in '
            f"{example}. Give --date-order dmy or --date-order mdy."
        )
    return "dmy"


def _read(day: str, *, order: str, is_worded: bool) -> date | None:
    try:
        if match := _NUMERIC.fullmatch(day):
            first, second, year = int(match[1]), int(match[3]), int(match[4])
            year += 0 if year > 99 else 2000 if year < 70 else 1900
            return date(year, second, first) if order == "dmy" else date(year, first, second)
        if match := re.fullmatch(r"Q([1-4])\W*(\d{4})|(\d{4})\W*Q([1-4])", day, re.IGNORECASE):
            return date(int(match[2] or match[3]), 3 * int(match[1] or match[4]) - 2, 1)
        if match := _YEAR_FIRST.fullmatch(day):
            return date(int(match[1]), int(match[2]), int(match[3] or 1))
    except ValueError:
        return None
    if not (is_worded and re.search(r"\d\d", day)) or day.isdecimal():
        return None
    # Imported late: it is slow to load. It is slow on each date too, so the usual forms are above.
    import dateparser

    settings = {
        "PARSERS": ["absolute-time"],
        "REQUIRE_PARTS": ["month", "year"],
        "PREFER_DAY_OF_MONTH": "first",
    }
    found = dateparser.parse(day, languages=_LANGUAGES, settings=settings)
    return found.date() if found else None


def _serial(day: date, unit: str) -> int:
    if unit in ("day", "week"):
        return (day.toordinal() - 1) // (7 if unit == "week" else 1)
    return (12 * day.year + day.month - 1) // {"month": 1, "quarter": 3, "year": 12}[unit]


def _label(serial: int, unit: str) -> str:
    if unit in ("day", "week"):
        day = date.fromordinal(serial * (7 if unit == "week" else 1) + 1)
        return f"{day.day} {day:%b %Y}"
    if unit == "month":
        return f"{date(serial // 12, serial % 12 + 1, 1):%b %Y}"
    return f"Q{serial % 4 + 1} {serial // 4}" if unit == "quarter" else str(serial)
