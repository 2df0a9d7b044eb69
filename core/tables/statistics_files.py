"""SPSS and Stata files."""

import io
import re
from dataclasses import replace

import polars as pl

from core.tables.durations import stopwatch_text
from core.tables.frames import as_text, named_grid
from core.tables.grid import Grid
from core.tables.limits import check_rows
from core.tables.sav import check_variables


def is_spss(start: bytes) -> bool:
    return start.startswith((b"$FL2", b"$FL3"))


def is_stata(start: bytes) -> bool:
    """Before Stata 13 a file began with its version, its byte order and a 1."""
    return start.startswith(b"<stata_dta>") or re.match(rb"[\x68-\x73][\x01\x02]\x01", start) is not None


def labelled_grid(name: str, data: bytes, earlier_rules: bool) -> Grid:
    """Return the table with value labels in place of their codes. Under the `earlier_rules`, times wrap at 24 hours."""
    import pyreadstat

    if is_spss(data):
        check_variables(data)
    read = pyreadstat.read_sav if is_spss(data) else pyreadstat.read_dta
    try:
        check_rows(name, read(io.BytesIO(data), metadataonly=True, output_format="dict")[1].number_rows or 0)
        frame, details = read(io.BytesIO(data), output_format="polars")
        times = [column for column, kind in frame.schema.items() if kind == pl.Time]
        if times and is_spss(data) and not earlier_rules:
            # pyreadstat makes a duration a time of day, which loses its whole days.
            seconds, _ = read(io.BytesIO(data), usecols=times, disable_datetime_conversion=True, output_format="polars")
            frame = frame.with_columns(map(_as_stopwatch, seconds))
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, TypeError, KeyError) as error:
        raise ValueError(error) from error
    labelled = {
        frame.columns.index(column): {
            value if isinstance(value, str) else f"{value:.15g}": label for value, label in labels.items()
        }
        for column, labels in details.variable_value_labels.items()
        if column in frame.columns
    }
    shown = frame.lazy().with_columns(as_text(at, frame.dtypes[at]).replace(labels) for at, labels in labelled.items())
    numbers = {at: {label.strip(): value for value, label in labels.items()} for at, labels in labelled.items()}
    return replace(named_grid(name, shown), numbers=numbers)


def _as_stopwatch(seconds: pl.Series) -> pl.Series:
    """Return seconds as hours, minutes and seconds. A negative time is unknown."""
    known = seconds.fill_nan(None).set(seconds < 0, None)
    return stopwatch_text((known * 1e6).round().cast(pl.Int64).cast(pl.Duration("us")))
