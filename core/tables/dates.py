"""Read written dates as days since 1970."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date
from typing import Literal

import numpy as np

from core.tables.cells import Unreadable

DateOrder = Literal["day", "month", "year"]  # what comes first
# How months begin in English, German, Dutch, the Nordic languages, French, Spanish, Portuguese and Italian.
MONTHS = (
    "jan|ene|gen", "feb|fev", "mar|mrz|maa|mrt", "apr|avr|abr", "may|mai|mei|maj|mag", "jun|juin|giu", "jul|juil|lug",
    "aug|aou|ago", "sep|set", "oct|okt|out|ott", "nov", "dec|dez|dic|des",
)  # fmt: skip
# And how the days of the week begin, in the same languages.
WEEKDAYS = (
    "mon|tue|wed|thu|fri|sat|sun|die|mit|don|fre|sam|son|maa|din|woe|vri|zat|zon|m[aå]n|ti[rs]|ons|tor|l[øö]r|s[øö]n|"
    "lun|mar|mer|jeu|ven|dim|mi[eé]|jue|vie|s[aá]b|dom|seg|ter|qua|qui|sex|gio"
)
SHORTEST_BREAK = 21  # days of silence; with none as long, dates without years do not show where the log begins
# Dates without years are put in these, which are too early to be shown as any log's own.
_PLAIN_YEAR, _LEAP_YEAR = 1974, 1972
_EPOCH = date(1970, 1, 1)
_COUNTED_DAY = re.compile(r"(?:day|tag|jour|d[ií]a|dag) ?(-?\d{1,4})")


class YearsNeeded(Unreadable):
    """Dates without years that go all round the calendar, so that nothing shows which came first."""


def named_month(text: str) -> int | None:
    """Return the number of the month that the text names: the last, since "mardi" and "martes" are weekdays."""
    words = re.findall(r"[a-z]{3,}", unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode())
    named = [number for word in words for number, start in enumerate(MONTHS, 1) if re.match(start, word)]
    return named[-1] if named else None


def lack_years(dates: Sequence[str], have_times: bool) -> bool:
    """Return whether every date gives only a day and a month. With no time beside it, Mar 21 may be March 2021."""
    written = [text for text in dates if text]
    if not have_times and all(re.fullmatch(r"\D+\d\d", text) for text in written):
        return False
    return all(len(re.findall(r"\d+", text)) == (1 if named_month(text) else 2) for text in written)


def days_of(dates: Sequence[str], chosen: DateOrder | None, yearless: bool) -> dict[DateOrder, np.ndarray]:
    """Return the days since 1970, by each order that fits and gives other days than the rest. Raises Unreadable."""
    readings: dict[DateOrder, np.ndarray] = {}
    orders: tuple[DateOrder, ...] = (chosen,) if chosen else ("day", "month", "year")
    reached = 0
    for order in orders:
        found: list[date] = []
        try:
            found.extend((_day_and_month if yearless else _date)(text, order) if text else _EPOCH for text in dates)
        except (ValueError, OverflowError):
            reached = max(reached, len(found))
        else:
            days = [(each - _EPOCH).days for each in (_within_one_year(found) if yearless else found)]
            if not any(np.array_equal(days, other) for other in readings.values()):
                readings[order] = np.array(days, float)
    if "year" in readings and not chosen:
        # Nearly any 25/06/02 fits both ways round, but the wrong way spreads a few weeks over many years.
        spans = {order: np.ptp(days[[bool(text) for text in dates]]) for order, days in readings.items()}
        own, other = spans.pop("year"), min(spans.values(), default=2 * 365)
        if 4 * own < other:
            return {"year": readings["year"]}
        if own >= other:
            del readings["year"]
    if not readings:
        raise Unreadable(reached)
    return readings


def _date(text: str, order: DateOrder) -> date:
    if re.fullmatch(r"\d{8}", text):
        return date(int(text[:4]), int(text[4:6]), int(text[6:]))
    if counted := _COUNTED_DAY.fullmatch(text):
        return date.fromordinal(_EPOCH.toordinal() + int(counted[1]))
    digits, named = re.findall(r"\d+", text), named_month(text)
    if named and len(digits) == 2:
        month = str(named)
        day, year = reversed(digits) if len(digits[0]) == 4 else digits
    elif digits and (len(digits[0]) == 4 or (order == "year" and len(digits[-1]) <= 2)):
        year, month, day = digits
    elif order != "month" or re.search(r"\d\. ?\d+\.", text):
        day, month, year = digits
    else:
        month, day, year = digits
    return date(int(year) + (2000 if len(year) <= 2 else 0), int(month), int(day))


def _day_and_month(text: str, order: DateOrder) -> date:
    """Return a date that has no year as one of a leap year, in which every day exists."""
    return _date(f"{text} {_LEAP_YEAR}", "day" if order == "day" else "month")


def _within_one_year(dates: Sequence[date]) -> list[date]:
    """Return the dates in the twelve months that follow their longest silence, so that January can follow December."""
    seen = sorted(set(dates) - {_EPOCH})
    silences = np.diff([each.toordinal() for each in seen], prepend=seen[-1].toordinal() - 366)
    if silences.max() < SHORTEST_BREAK:
        raise YearsNeeded(dates.index(seen[0]))
    first, leap_day = seen[silences.argmax()], date(_LEAP_YEAR, 2, 29)
    year = _LEAP_YEAR - (leap_day < first) if leap_day in seen else _PLAIN_YEAR
    return [each if each == _EPOCH else each.replace(year=year + (each < first)) for each in dates]
