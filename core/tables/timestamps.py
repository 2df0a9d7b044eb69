"""Decide what is a timestamp. Finding the header, guessing roles, filtering and reading the clock all ask here."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from core.jobs import Job
from core.tables.cells import simplified
from core.tables.dates import MONTHS, WEEKDAYS, DateOrder
from core.tables.durations import spans
from core.tables.table import words
from core.tables.times import DAY, SHEET_DAY_ZERO, SHEET_DAYS_TO_1970, Clock, written_clock

LOOKED_AT = 200  # cells, which show how a column is written
LEAST_SINCE_1970 = 1e8  # seconds; a smaller number counts from the start of something else
SERIAL_DAYS = (32874, 58440)  # 1990 to 2060, as spreadsheets count
RECENT = (9.4e8, 2.3e9)  # 2000 to 2042, in seconds since 1970
SHARE_RECENT = 0.9  # of the times, since a clock that was never set writes 0, and a row of totals far more
_MONTH = rf"(?:{'|'.join(MONTHS)}|f[eé]v|d[eé]c|m[aä]r|ao[uû])[^\W\d]*\.?"
_TIMESTAMP = re.compile(
    rf"(?:(?:{WEEKDAYS})\S* )?"
    r"(?:\d{1,4}[-/.]\d\d?[-/.]\d"  # 14/03/21
    rf"|(?:{_MONTH} )?(?:\d.*)?\d:\d\d"  # 10:07, alone or after a date
    rf"|(?:\d\d?\W*{_MONTH}|{_MONTH} \d\d?\b)\W*\d{{4}})",  # 14 March 2021
    re.IGNORECASE,
)
_NO_PLAIN_NUMBER = (
    r"\d:\d|\d[/-]\d+[/-]\d|\d\. ?\d\d?\. ?\d|[a-df-z].*\d|^\d\d?\W*[a-z]{3}"
    r"|^(19|20)\d\d[01]\d[0-3]\d[0-2]\d[0-5]\d[0-5]\d$"
)
_PACKED_DAY = r"^(19|20)\d\d(0\d|1[0-2])[0-3]\d$"


def is_timestamp(cell: str) -> bool:
    """Return whether one cell, with nothing else to go by, is written as a date or a time."""
    return _TIMESTAMP.match(cell) is not None


def is_time_of_day(cell: str) -> bool:
    """Return whether a cell is a time with no date."""
    return ":" in cell and bool(re.fullmatch(r"[\d:.,]+ ?([ap]\.?m\.?)?", re.sub(SHEET_DAY_ZERO, "", cell).lower()))


def names_days(heading: str) -> bool:
    """Return whether a heading says that its column holds dates, or counts days."""
    return re.search(r"\b(dates?|days?)\b", words(heading)) is not None


def is_stopwatch(cells: pl.Series, in_seconds: bool = False) -> bool:
    """Return whether times such as 12:30 or 26:00:00 count from a start, and are not the time of day."""
    first = cells.drop_nulls().head(LOOKED_AT)
    if first.str.contains(r"^\s*\d+:\d\d([.,]\d+)?\s*$").any():
        return in_seconds or cells.str.contains(r"^\s*(\d+:\d\d[.,]\d+|(2[5-9]|[3-9]\d|\d{3,}):\d\d)\s*$").any()
    return first.str.contains(r"^\s*\d+:").all() and cells.str.contains(r"^\s*(2[5-9]|[3-9]\d|\d{3,}):").any()


def written_times(
    cells: pl.Series, job: Job, order: DateOrder | None = None, unit: str | None = None, comma: bool | None = None
) -> Clock | None:
    """Return a column of written dates or times as a clock, or None if it holds plain numbers. Raises Unreadable.

    The `unit` and the decimal `comma` are the user's choices, if any.
    """
    if is_stopwatch(cells, unit == "s"):
        return Clock(spans(cells, comma, None)[0], dated=False)
    first = cells.drop_nulls().head(LOOKED_AT)
    known = simplified(first).drop_nulls()
    is_written = 2 * known.str.contains(_NO_PLAIN_NUMBER).sum() > len(known)
    are_packed_days = not unit and first.str.contains(_PACKED_DAY).all()
    return written_clock(cells, order, job) if is_written or are_packed_days else None


def counted_times(values: np.ndarray, are_dates: bool) -> Clock | None:
    """Return numbers as a clock if they count seconds or finer since 1970, or a spreadsheet's days; else None.

    Whole numbers are taken for a spreadsheet's days only if something says that they `are_dates`.
    """
    known = values[~np.isnan(values)]
    if not len(known):
        return None
    if (middle := np.median(known)) > LEAST_SINCE_1970:
        return Clock(values / 1000 ** int(np.log10(middle / LEAST_SINCE_1970) // 3))
    is_serial = SERIAL_DAYS[0] < known.min() and known.max() < SERIAL_DAYS[1]
    if is_serial and (are_dates or (known.round(3) != known).any()):
        return replace(counted_days(values), offset=-SHEET_DAYS_TO_1970 * DAY)
    return None


def counted_days(values: np.ndarray) -> Clock:
    """Return a count of days as a clock. Spreadsheets round their counts, which leaves whole seconds a little off."""
    days = values[~np.isnan(values)]
    digits = next((digits for digits in range(5, 9) if (days.round(digits) == days).all()), 8)
    are_whole_seconds = (np.abs(days * DAY - (days * DAY).round()) <= DAY * 10.0**-digits).all()
    return Clock((values * DAY).round(0 if are_whole_seconds else 3))


def is_recent(clock: Clock) -> bool:
    """Return whether the times fall in the years of computer logs, as large numbers of other kinds seldom do."""
    known = clock.wall[~np.isnan(clock.seconds)]
    return bool(np.mean((RECENT[0] < known) & (known < RECENT[1])) >= SHARE_RECENT)
