"""Read dates and times of day in their usual spellings, as seconds."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from core.jobs import Job
from core.tables.cells import Unreadable, simplified, tidy
from core.tables.dates import DateOrder, days_of, lack_years

DAY = 86400
SLICE = 200_000
SHEET_DAYS_TO_1970 = 25569
SHEET_DAY_ZERO = r"^1899-\S+ "  # the date that a spreadsheet gives a time of day
_MOST_COUNTED_DAYS = 99_999  # a larger number is a date written without marks, such as 20240314
_CLOCK = (
    r"^(?<before>|.*?\D)(?<hour>\d{1,2}):(?<minute>\d{2})(?::(?<second>\d{2})(?:[.,:](?<part>\d+))?)?"
    r"\s*(?:(?<half>[ap])\.?\s?m\.?)?\s*(?:z|utc|gmt|[a-z]{1,3}[sde]t)?"
    r"\s*(?:(?<sign>[+-])(?<zone>\d{1,2}):?(?<zone_minute>\d{2})?)?(?<after>|[\s,].*)$"
)


@dataclass(frozen=True, eq=False)
class Clock:
    seconds: np.ndarray  # NaN where blank
    dated: bool = True
    order: DateOrder = "day"
    others: Mapping[DateOrder, np.ndarray] = field(default_factory=dict)  # the other readings of its dates that fit
    offset: np.ndarray | float = 0.0  # what turns `seconds` into `wall`: each time's zone, or a spreadsheet's day zero
    lacks_years: bool = False

    @property
    def wall(self) -> np.ndarray:
        """Return the times as a clock on the student's wall showed them. Only `seconds` can order and time actions."""
        return self.seconds + self.offset

    @property
    def is_whole_days(self) -> bool:
        return not np.nansum(self.wall % DAY)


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
    day, offset = np.empty(len(others), np.int32), np.zeros(len(cells), np.int32)
    spellings: dict[str | None, int] = {None: 0, "": 1}  # no time at all, and a time of day alone
    for start in range(0, len(others), SLICE):
        job.check()
        rows = others[start : start + SLICE]
        split = _split(cells.gather(rows))
        if split["bad"].any():
            raise Unreadable(int(rows[split["bad"].arg_true()[0]]))
        seconds[rows], offset[rows] = split["within"].to_numpy(), split["offset"].to_numpy()
        seen = {text: spellings.setdefault(text, len(spellings)) for text in split["day"].unique(maintain_order=True)}
        day[start : start + SLICE] = split["day"].replace_strict(seen, return_dtype=pl.Int32).to_numpy()
    if len(spellings) == 2 and len(others) == cells.count():
        return Clock(seconds, dated=False, offset=offset)
    if (day == 1).any():
        raise Unreadable(int(others[(day == 1).argmax()]))
    dates = [re.sub(r"(?<=\d) ?t$", "", text or "") for text in spellings]  # without the T that leads to a time
    yearless = lack_years(dates, have_times=":" in cell)
    try:
        readings = days_of(dates, order, yearless)
    except Unreadable as error:
        raise type(error)(int(others[(day == error.index).argmax()])) from None
    clocks = {each: seconds.copy() if len(readings) > 1 else seconds for each in readings}
    for each, days in readings.items():
        clocks[each][others] += (days * DAY)[day]
    first = next(iter(clocks))
    return Clock(clocks.pop(first), order=first, others=clocks, offset=offset, lacks_years=yearless)


def _split(cells: pl.Series) -> pl.DataFrame:
    """Return the text of each date, the seconds since its midnight in UTC, and the offset of its zone."""
    text = simplified(cells).str.replace(r"^(\d{8})t?(\d\d)(\d\d)(\d\d)", "$1 $2:$3:$4")
    text = text.str.replace(r"(\s\d{1,2})\.(\d\d)\.(\d\d)$", "$1:$2:$3")
    hour, minute, second, part, zone, zone_minute = (
        pl.col(name).cast(pl.Float64, strict=False).fill_null(0)
        for name in ("hour", "minute", "second", "part", "zone", "zone_minute")
    )
    hours = pl.when(pl.col("half").is_null()).then(hour).otherwise(hour % 12 + 12 * (pl.col("half") == "p"))
    offset = (zone * 3600 + zone_minute * 60) * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    fraction = part / 10.0 ** pl.col("part").str.len_bytes().fill_null(0)
    day = (
        pl.coalesce(pl.col("before") + pl.col("after"), "text").str.strip_chars_start(" ,:t").str.strip_chars_end(" ,:")
    )
    return (
        text.str.extract_groups(_CLOCK)
        .struct.unnest()
        .with_columns(text=text)
        .select(
            within=pl.when(pl.col("text").is_not_null()).then(hours * 3600 + minute * 60 + second + fraction - offset),
            day=day,
            offset=offset,
            bad=(hour > 24) | (minute > 59) | (second > 60),
        )
    )


def dated(times: pl.Series, dates: pl.Series, below_zero: bool) -> pl.Series:
    """Join times of day to their dates. A spreadsheet gives each half a dummy other half, or counts the days.

    Unless a count of days may run `below_zero`, it stops at day 0.
    """
    counted = dates.cast(pl.Float64, strict=False).cast(pl.Int32, strict=False)
    counted = counted.clip(-_MOST_COUNTED_DAYS if below_zero else 0, _MOST_COUNTED_DAYS)
    spelled = (counted - SHEET_DAYS_TO_1970).cast(pl.Date).cast(pl.String)
    is_count = (counted < _MOST_COUNTED_DAYS).fill_null(False)
    days = spelled.zip_with(is_count, dates.str.replace(r"[ T]0?0:00(:00(\.0+)?)?\s*$", ""))
    return tidy(days, dashes=True) + " " + tidy(times, dashes=True).str.replace(SHEET_DAY_ZERO, "")
