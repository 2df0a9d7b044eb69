"""Times and durations in their usual spellings, as seconds."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl

from core.jobs import Job
from core.tables.cells import Unreadable, by_distinct, numbers, refuse, simplified

DAY = 86400
SLICE = 200_000
_CLOCK = (
    r"^(?<before>.*?)(?<hour>\d{1,2}):(?<minute>\d{2})(?::(?<second>\d{2})(?:[.,:](?<part>\d+))?)?"
    r"\s*(?:(?<half>[ap])\.?\s?m\.?)?\s*(?:z|utc|gmt|[a-z]{1,3}[sde]t)?"
    r"\s*(?:(?<sign>[+-])(?<zone>\d{1,2}):?(?<zone_minute>\d{2})?)?(?<after>|[\s,].*)$"
)
# How months begin in English, German, Dutch, the Nordic languages, French, Spanish, Portuguese and Italian.
_MONTHS = (
    "jan|ene|gen", "feb|fev", "mar|mrz|maa|mrt", "apr|avr|abr", "may|mai|mei|maj|mag", "jun|juin|giu", "jul|juil|lug",
    "aug|aou|ago", "sep|set", "oct|okt|out|ott", "nov", "dec|dez|dic|des",
)  # fmt: skip
_AMOUNT = r"(\d+(?:[.,]\d+)?)\s*"
_WORDS = (
    rf"^p?(?:{_AMOUNT}d(?:ays?)?)?[\s,t]*(?:{_AMOUNT}h(?:rs?|ours?)?)?[\s,]*(?:{_AMOUNT}m(?:ins?|inutes?)?)?[\s,]*"
    rf"(?:{_AMOUNT}s(?:e[ck]s?|econds?)?)?[\s,]*(?:{_AMOUNT}(?:ms|msecs?|milliseconds?))?\.?$"
)
# A spreadsheet holds a duration as a moment on its day zero.
_STOPWATCH = r"^(?:(\d+) days?,? |(?:1899-12-3[01]|1904-01-01) )?(?:(\d+):)?(\d+):(\d{2}(?:[.,]\d+)?)$"


@dataclass(frozen=True, eq=False)
class Clock:
    seconds: np.ndarray  # NaN where blank
    month_first: np.ndarray | None = None  # the other reading, if day and month could be swapped
    dated: bool = True


def written_clock(cells: pl.Series, day_first: bool | None, job: Job) -> Clock:
    """Dates and times of day. Raises Unreadable."""
    quick = cells.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", time_unit="us", strict=False)
    seconds = (quick.to_physical() / 1e6).to_numpy(writable=True)
    # That format would take 14-03-21 for the year 14.
    others = np.flatnonzero(~(seconds > 0) & cells.is_not_null().to_numpy())
    if not len(others):
        return Clock(seconds)
    pieces = []
    for start in range(0, len(others), SLICE):
        job.check()
        pieces.append(_split(cells.gather(others[start : start + SLICE])))
    split = pl.concat(pieces)
    within, days = split["within"].to_numpy(), split["day"].cast(pl.String)
    has_day = (days != "").fill_null(False).to_numpy()
    dated = bool(has_day.any()) or len(others) < cells.count()
    try:
        refuse(split["bad"].to_numpy() | (~has_day & ~np.isnan(within) & dated))
        readings = _days(days.set(days == "", None), day_first) if dated else [np.zeros(len(others))]
    except Unreadable as error:
        raise Unreadable(int(others[error.index])) from None
    filled = []
    for reading in readings:
        filled.append(seconds.copy())
        filled[-1][others] = reading * DAY + within
    return Clock(filled[0], filled[1] if len(filled) > 1 else None, dated)


def _split(cells: pl.Series) -> pl.DataFrame:
    """The text of each date, and the seconds since its midnight."""
    text = simplified(cells).str.replace(r"^(\d{8})t?(\d\d)(\d\d)(\d\d)", "$1 $2:$3:$4")
    text = text.str.replace(r"(\s\d{1,2})\.(\d\d)\.(\d\d)$", "$1:$2:$3")
    hour, minute, second, part, zone, zone_minute = (
        pl.col(name).cast(pl.Float64, strict=False).fill_null(0)
        for name in ("hour", "minute", "second", "part", "zone", "zone_minute")
    )
    hours = pl.when(pl.col("half").is_null()).then(hour).otherwise(hour % 12 + 12 * (pl.col("half") == "p"))
    offset = (zone * 3600 + zone_minute * 60) * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    fraction = part / 10.0 ** pl.col("part").str.len_bytes().fill_null(0)
    day = pl.coalesce(pl.col("before") + pl.col("after"), "text").str.strip_chars(" ,t")
    return (
        text.str.extract_groups(_CLOCK)
        .struct.unnest()
        .with_columns(text=text)
        .select(
            within=pl.when(pl.col("text").is_not_null()).then(hours * 3600 + minute * 60 + second + fraction - offset),
            day=day.cast(pl.Categorical(pl.Categories("days"))),
            bad=(hour > 24) | (minute > 59) | (second > 60),
        )
    )


def _days(days: pl.Series, day_first: bool | None) -> list[np.ndarray]:
    """Days since 1970: one reading, or two if both orders of day and month fit."""
    readings, errors = [], []
    for order in (True, False) if day_first is None else (day_first,):
        try:
            readings.append(by_distinct(days, lambda distinct, order=order: _distinct_days(distinct, order)))  # type: ignore[misc]
        except Unreadable as error:
            errors.append(error)
    if not readings:
        raise max(errors, key=lambda error: error.index)
    return readings[:1] if np.array_equal(readings[0], readings[-1], equal_nan=True) else readings


def _distinct_days(days: pl.Series, day_first: bool) -> np.ndarray:
    found = np.empty(len(days))
    for index, text in enumerate(days):
        try:
            found[index] = (_date(text, day_first) - date(1970, 1, 1)).days
        except (ValueError, OverflowError):
            raise Unreadable(index) from None
    return found


def _date(text: str, day_first: bool) -> date:
    if re.fullmatch(r"\d{8}", text):
        return date(int(text[:4]), int(text[4:6]), int(text[6:]))
    digits = re.findall(r"\d+", text)
    words = re.findall(r"[a-z]{3,}", unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode())
    named = [number for word in words for number, start in enumerate(_MONTHS, 1) if re.match(start, word)]
    if named and len(digits) == 2:
        month = str(named[-1])  # the last, since "mardi" and "martes" are weekdays
        day, year = reversed(digits) if len(digits[0]) == 4 else digits
    elif digits and len(digits[0]) == 4:
        year, month, day = digits
    elif day_first or re.search(r"\d\. ?\d+\.", text):
        day, month, year = digits
    else:
        month, day, year = digits
    return date(int(year) + (2000 if len(year) <= 2 else 0), int(month), int(day))


def is_written(cells: pl.Series) -> bool:
    """Whether a column holds dates or times in writing, and not plain numbers."""
    sample = simplified(cells.drop_nulls().head(200)).drop_nulls()
    written = r"\d:\d|\d[/-]\d+[/-]\d|\d\. ?\d\d?\. ?\d|[a-df-z].*\d|^(19|20)\d\d[01]\d[0-3]\d[0-2]\d[0-5]\d[0-5]\d$"
    return bool(sample.str.contains(written).sum() * 2 > len(sample))


def spans(cells: pl.Series, decimal_comma: bool | None, separator: str | None) -> tuple[np.ndarray, np.ndarray]:
    """Durations, and which of them were written with their unit and so are in seconds. Raises Unreadable."""
    others = cells.filter(cells.cast(pl.Float64, strict=False).is_null()).drop_nulls().unique()
    if np.isnan(_written_spans(others)).all():
        return numbers(cells, decimal_comma, separator), np.zeros(len(cells), bool)
    seconds = by_distinct(cells, _written_spans)
    written = ~np.isnan(seconds)
    return np.where(written, seconds, numbers(cells.set(pl.Series(written), None), decimal_comma, separator)), written


def _written_spans(cells: pl.Series) -> np.ndarray:
    text = simplified(cells)

    def total(pattern: str, weights: tuple[float, ...]) -> np.ndarray:
        parts = text.str.extract_groups(pattern).struct.unnest()
        amounts = parts.select(pl.all().str.replace(",", ".").cast(pl.Float64, strict=False)).to_numpy()
        return np.where(np.isnan(amounts).all(axis=1), np.nan, np.nan_to_num(amounts) @ weights)

    return np.fmax(total(_WORDS, (DAY, 3600, 60, 1, 0.001)), total(_STOPWATCH, (DAY, 3600, 60, 1)))
