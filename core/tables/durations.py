"""Read durations in their usual spellings, as seconds."""

import numpy as np
import polars as pl

from core.tables.cells import by_distinct, numbers, simplified
from core.tables.times import DAY

_AMOUNT = r"(\d+(?:[.,]\d+)?)\s*"
_WORDS = (
    rf"^p?(?:{_AMOUNT}d(?:ays?)?)?[\s,t]*(?:{_AMOUNT}h(?:rs?|ours?)?)?[\s,]*(?:{_AMOUNT}m(?:ins?|inutes?)?)?[\s,]*"
    rf"(?:{_AMOUNT}s(?:e[ck]s?|econds?)?)?[\s,]*(?:{_AMOUNT}(?:ms|msecs?|milliseconds?))?\.?$"
)
# A spreadsheet holds a duration as a moment on its day zero, or on the days of 1900 that follow.
_STOPWATCH = (
    r"^(?:(?:1900-01-)?(\d+)(?: days?,?)? |(?:1899-12-3[01]|1904-01-01) )?(?:(\d+):)?(\d+):(\d{2}(?:[.,]\d+)?)$"
)
# ISO 8601 in full. A year counts as 365 days and a month as 30, since the duration does not say which it was.
_ISO = "^p{}{}{}{}(?:t{}{}{})?$".format(*(f"(?:{_AMOUNT}{unit})?" for unit in "ymwdhms"))
_ISO_SECONDS = (365 * DAY, 30 * DAY, 7 * DAY, DAY, 3600, 60, 1)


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

    seconds = np.fmax(total(_WORDS, (DAY, 3600, 60, 1, 0.001)), total(_STOPWATCH, (DAY, 3600, 60, 1)))
    # The words come first, since P5M is far likelier five minutes without their T than five months.
    return np.where(np.isnan(seconds), total(_ISO, _ISO_SECONDS), seconds)


def stopwatch_text(lengths: pl.Series) -> pl.Series:
    """Return durations as text such as 26:01:05, which reads as a duration and, below 24 hours, as a time of day."""
    within_hour = lengths.dt.total_microseconds().cast(pl.Datetime("us")).dt.to_string(":%M:%S%.f")
    return lengths.dt.total_hours().cast(pl.String).str.zfill(2) + within_hour
