"""Which rows a filter is about: those with one of its values, or those within its range."""

import re

import numpy as np
import polars as pl

from core.data.recipe import Filter, Recipe
from core.data.remarks import first_few
from core.errors import InputError, Remedy
from core.jobs import Job
from core.reading.columns import Columns, per_row
from core.tables.cells import NUMBER_LIKE, Unreadable, numbers
from core.tables.table import Headings
from core.tables.times import DAY, written_clock
from core.tables.timestamps import counted_times, is_timestamp, written_times

LOOKED_AT = 50  # cells, which show what a column holds
_WRITTEN_END = re.compile(r"\d{4}-\d\d?-\d\d?([ T]\d\d?:\d\d(:\d\d)?)?|\d\d?:\d\d(:\d\d)?")


def matching(columns: Columns, column: str, rule: Filter, wanted: np.ndarray, asked: Recipe) -> np.ndarray:
    """Only the `wanted` rows need to be readable. A blank is in no range."""
    if not rule.is_range:
        return columns.holds(column, rule.values)
    labels = columns.labels(column)
    used = labels.counts(wanted) > 0
    names = pl.Series(labels.names, dtype=pl.String).set(pl.Series(~used), None)
    low, high = _end(rule.low, is_last=False), _end(rule.high, is_last=True)
    is_of_times = any(map(_WRITTEN_END.fullmatch, (rule.low, rule.high)))
    first = names.drop_nulls().head(LOOKED_AT)
    if not is_of_times and 2 * sum(map(is_timestamp, first)) > len(first):
        raise InputError(f"“{column}” holds dates or times, so write the ends of its range like 2024-03-14 or 09:30.")
    try:
        readings = _times(names, rule, asked) if is_of_times else [_numbers(columns, column, names, asked)]
    except Unreadable as error:
        row = int(np.argmax(wanted & (labels.codes == error.index)))
        raise InputError(
            f"{columns.where(row)} has “{first_few([labels.names[error.index]])}” in “{column}”, which cannot be "
            "placed in a range. Correct that cell or leave it empty, or filter by values."
        ) from None
    within, *others = ((low <= values) & (values <= high) for values in readings)
    if any((other != within).any() for other in others):
        raise InputError(
            f"The dates in “{column}” can be read in two orders, and it changes what the filter keeps. Say which.",
            Remedy("day_first"),
        )
    return per_row(within, labels.codes, False, bool)


def check_keeps_some(columns: Columns, column: str, rule: Filter, matches: np.ndarray) -> None:
    if rule.keep and not matches.any():
        raise InputError(
            f"No row of {columns.table.name} has {rule.wording} in “{column}”, so that filter would keep nothing. "
            f"The column holds: {first_few(columns.labels(column).names)}."
        )


def can_range(table: Headings, column: str) -> bool:
    """Whether the column's first cells are mostly numbers or dates."""
    cells = table.sample(column)[:LOOKED_AT]
    ordered = sum(bool(re.fullmatch(NUMBER_LIKE, cell)) or is_timestamp(cell) for cell in cells)
    return 2 * ordered > len(cells)


def _numbers(columns: Columns, column: str, names: pl.Series, asked: Recipe) -> np.ndarray:
    behind = columns.table.numbers(column)
    return numbers(names.replace(behind) if behind else names, asked.decimal_comma, columns.table.source.separator)


def _times(names: pl.Series, rule: Filter, asked: Recipe) -> list[np.ndarray]:
    """Each reading that fits, by the clock on the wall: a user who writes 09:00 means the 09:00 of the file."""
    clock = written_times(names, Job(), asked.date_order) or counted_times(
        numbers(names, asked.decimal_comma, None), are_dates=True
    )
    names_days = "-" in rule.low + rule.high
    if clock is None or (names_days and not clock.dated):
        raise InputError(f"“{rule.column}” holds no dates. Write the ends of its range as its own cells are written.")
    if names_days and clock.lacks_years:
        raise InputError(f"The dates in “{rule.column}” have no year, so they fall in no range. Filter by values.")
    readings = [seconds + clock.offset for seconds in (clock.seconds, *clock.others.values())]
    return readings if names_days else [seconds % DAY for seconds in readings]


def _end(text: str, is_last: bool) -> float:
    """The last day of a range, or its last minute, counts in full."""
    if not text:
        return np.inf if is_last else -np.inf
    try:
        if _WRITTEN_END.fullmatch(text):
            rest = (DAY, 60, 1)[text.count(":")] - 1e-4 if is_last else 0
            return float(written_clock(pl.Series([text]), None, Job()).seconds[0]) + rest
        if not np.isnan(number := numbers(pl.Series([text]), None, None)[0]):
            return float(number)
    except Unreadable:
        pass
    raise InputError(
        f"“{text}” cannot end a range. Write a number, a date such as 2024-03-14, or a time such as 09:30."
    )
