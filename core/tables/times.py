"""Times and durations in their usual spellings, as seconds."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

import numpy as np
import polars as pl

from core.jobs import Job
from core.tables.cells import Unreadable, by_distinct, numbers, simplified, tidy

DateOrder = Literal["day", "month", "year"]  # what comes first
DAY = 86400
SERIAL_DAYS = (32874, 58440)  # 1990 to 2060, as spreadsheets count
SLICE = 200_000
_SHEET_DAYS_TO_1970 = 25569
_CLOCK = (
    r"^(?<before>|.*?\D)(?<hour>\d{1,2}):(?<minute>\d{2})(?::(?<second>\d{2})(?:[.,:](?<part>\d+))?)?"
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
    dated: bool = True
    order: DateOrder = "day"
    others: Mapping[DateOrder, np.ndarray] = field(default_factory=dict)  # the other readings of its dates that fit

    @property
    def is_whole_days(self) -> bool:
        return not np.nansum(self.seconds % DAY)


def written_clock(cells: pl.Series, order: DateOrder | None, job: Job) -> Clock:
    """Dates and times of day. Raises Unreadable."""
    # Most logs keep to one ISO spelling, which polars reads many times faster than a pattern does.
    cell = str(cells.drop_nulls().first())
    iso = f"%Y-%m-%d{'T' if 'T' in cell else ' '}%H:%M:%S{'%.f' if '.' in cell else ''}{'Z' if 'Z' in cell else ''}"
    quick = cells.str.to_datetime(iso, time_unit="us", strict=False, cache=False)
    seconds = (quick.to_physical() / 1e6).to_numpy(writable=True)
    # That format would take 14-03-21 for the year 14.
    others = np.flatnonzero(~(seconds > 0) & cells.is_not_null().to_numpy()).astype(np.int32)
    if not len(others):
        return Clock(seconds)
    day = np.empty(len(others), np.int32)
    spellings: dict[str | None, int] = {None: 0, "": 1}  # no time at all, and a time of day alone
    for start in range(0, len(others), SLICE):
        job.check()
        rows = others[start : start + SLICE]
        split = _split(cells.gather(rows))
        if split["bad"].any():
            raise Unreadable(int(rows[split["bad"].arg_true()[0]]))
        seconds[rows] = split["within"].to_numpy()
        seen = {text: spellings.setdefault(text, len(spellings)) for text in split["day"].unique(maintain_order=True)}
        day[start : start + SLICE] = split["day"].replace_strict(seen, return_dtype=pl.Int32).to_numpy()
    if len(spellings) == 2 and len(others) == cells.count():
        return Clock(seconds, dated=False)
    if (day == 1).any():
        raise Unreadable(int(others[(day == 1).argmax()]))
    try:
        readings = _days([text or "" for text in spellings], order)
    except Unreadable as error:
        raise Unreadable(int(others[(day == error.index).argmax()])) from None
    clocks = {each: seconds.copy() if len(readings) > 1 else seconds for each in readings}
    for each, days in readings.items():
        clocks[each][others] += (days * DAY)[day]
    first = next(iter(clocks))
    return Clock(clocks.pop(first), order=first, others=clocks)


def since_1970(values: np.ndarray) -> np.ndarray | None:
    """As seconds, if these numbers are moments: seconds or finer since 1970, or a spreadsheet's count of days."""
    known = values[~np.isnan(values)]
    middle = np.median(known) if len(known) else 0
    if middle > 1e8:
        return values / 1000 ** int(np.log10(middle / 1e8) // 3)
    return (values - _SHEET_DAYS_TO_1970) * DAY if SERIAL_DAYS[0] < middle < SERIAL_DAYS[1] else None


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
    day = pl.coalesce(pl.col("before") + pl.col("after"), "text").str.strip_chars(" ,:t")
    return (
        text.str.extract_groups(_CLOCK)
        .struct.unnest()
        .with_columns(text=text)
        .select(
            within=pl.when(pl.col("text").is_not_null()).then(hours * 3600 + minute * 60 + second + fraction - offset),
            day=day,
            bad=(hour > 24) | (minute > 59) | (second > 60),
        )
    )


def _days(dates: list[str], chosen: DateOrder | None) -> dict[DateOrder, np.ndarray]:
    """Days since 1970, by each order that fits and gives other days than the rest."""
    readings: dict[DateOrder, np.ndarray] = {}
    orders: tuple[DateOrder, ...] = (chosen,) if chosen else ("day", "month", "year")
    reached = 0
    for order in orders:
        days: list[int] = []
        try:
            days.extend((_date(text, order) - date(1970, 1, 1)).days if text else 0 for text in dates)
        except (ValueError, OverflowError):
            reached = max(reached, len(days))
        else:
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
    digits = re.findall(r"\d+", text)
    words = re.findall(r"[a-z]{3,}", unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode())
    named = [number for word in words for number, start in enumerate(_MONTHS, 1) if re.match(start, word)]
    if named and len(digits) == 2:
        month = str(named[-1])  # the last, since "mardi" and "martes" are weekdays
        day, year = reversed(digits) if len(digits[0]) == 4 else digits
    elif digits and (len(digits[0]) == 4 or (order == "year" and len(digits[-1]) <= 2)):
        year, month, day = digits
    elif order != "month" or re.search(r"\d\. ?\d+\.", text):
        day, month, year = digits
    else:
        month, day, year = digits
    return date(int(year) + (2000 if len(year) <= 2 else 0), int(month), int(day))


def dated(times: pl.Series, dates: pl.Series) -> pl.Series:
    """Join times of day to their dates. A spreadsheet gives each half a dummy other half, or counts the days."""
    counted = dates.cast(pl.Float64, strict=False).cast(pl.Int32, strict=False).clip(0, 99_999)
    spelled = (counted - _SHEET_DAYS_TO_1970).cast(pl.Date).cast(pl.String)
    days = spelled.zip_with((counted < 99_999).fill_null(False), dates.str.replace(r"[ T]0?0:00(:00(\.0+)?)?\s*$", ""))
    return tidy(days, dashes=True) + " " + tidy(times, dashes=True).str.replace(r"^1899-\S+ ", "")


def is_written(cells: pl.Series) -> bool:
    """Whether a column holds dates or times in writing, and not plain numbers."""
    sample = simplified(cells.drop_nulls().head(200)).drop_nulls()
    written = r"\d:\d|\d[/-]\d+[/-]\d|\d\. ?\d\d?\. ?\d|[a-df-z].*\d|^(19|20)\d\d[01]\d[0-3]\d[0-2]\d[0-5]\d[0-5]\d$"
    return bool(sample.str.contains(written).sum() * 2 > len(sample))


def is_stopwatch(cells: pl.Series, in_seconds: bool) -> bool:
    """Whether times such as 12:30 are minutes and seconds, and not the time of day."""
    if not cells.drop_nulls().head(200).str.contains(r"^\s*\d+:\d\d([.,]\d+)?\s*$").any():
        return False
    return in_seconds or cells.str.contains(r"^\s*(\d+:\d\d[.,]\d+|(2[5-9]|[3-9]\d|\d{3,}):\d\d)\s*$").any()


def spans(cells: pl.Series, decimal_comma: bool | None, separator: str | None) -> tuple[np.ndarray, np.ndarray]:
    """Durations, and which of them were written with their unit and so are in seconds. Raises Unreadable."""
    quick = cells.cast(pl.Float64, strict=False)
    others = cells.filter(quick.is_null() & cells.is_not_null())
    if not len(others) or np.isnan(_written_spans(others.unique())).all():
        return numbers(cells, decimal_comma, separator, quick), np.zeros(len(cells), bool)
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
