"""Text cells as names and as numbers."""

from collections.abc import Callable

import numpy as np
import polars as pl

MISSING = ["", "NULL", "null", "NA", "N/A", "n/a", "NaN", "nan", "<NA>", "#N/A", "#NULL!", "\\N"]
DASHES = [".", "-", "--", "–", "—", "?"]  # missing too, except where a sign could be a name
NUMBER_LIKE = r"[-+−]?[\d.,% ]+"  # in any country's spelling
_NO_NUMBER = r"^(#.*|[+-]?inf(inity)?|na|nan|n\.a\.|none|null|missing|absent|abs)$"
_EDGES = " \t\r\n\0\xa0\u2007\u202f\u3000\u200b\ufeff"


class Unreadable(Exception):
    """A cell that is not what its column should hold. Whoever knows the file and the column words the message."""

    def __init__(self, index: int) -> None:
        self.index = index


class Ambiguous(Unreadable):
    """A number, such as 1,234, in which the mark could be the decimal or the thousands."""


def trimmed(cells: pl.Series) -> pl.Series:
    """Without padding, or the quotes that padding hid from the parser, and with accents and spaces in one form."""
    text = cells.str.replace(r'^ +"(.*)" *$', "$1").str.strip_chars(_EDGES)
    return text if _is_ascii(text) else text.str.replace_all("[\xa0\u202f]", " ").str.normalize("NFC")


def tidy(cells: pl.Series, dashes: bool = False) -> pl.Series:
    """Trimmed, and with null for every spelling of "missing"."""
    text = trimmed(cells)
    return text.set(text.is_in(MISSING + DASHES if dashes else MISSING).fill_null(False), None)


def _is_ascii(cells: pl.Series) -> bool:
    return cells.str.len_bytes().equals(cells.str.len_chars())


def by_distinct(cells: pl.Series, read: Callable[[pl.Series], np.ndarray]) -> np.ndarray:
    """Read each spelling once. The values are NaN where a cell is null."""
    distinct = cells.drop_nulls().unique(maintain_order=True)
    try:
        values = read(distinct)
    except Unreadable as error:
        raise type(error)(int((cells == distinct[error.index]).arg_true()[0])) from None
    return cells.replace_strict(distinct, values, default=None, return_dtype=pl.Float64).to_numpy(writable=True)


def refuse(bad: pl.Series | np.ndarray, kind: type[Unreadable] = Unreadable) -> None:
    flags = bad.fill_null(False).to_numpy() if isinstance(bad, pl.Series) else bad
    if flags.any():
        raise kind(int(flags.argmax()))


def simplified(cells: pl.Series) -> pl.Series:
    """In lower case and ordinary digits, and null for whatever stands for a missing number."""
    text = tidy(cells, dashes=True)
    if not _is_ascii(text):
        text = text.str.normalize("NFKC").str.replace("−", "-", literal=True)
    text = text.str.to_lowercase()
    return text.set(text.str.contains(_NO_NUMBER).fill_null(False), None)


def numbers(
    cells: pl.Series, decimal_comma: bool | None, separator: str | None, cast: pl.Series | None = None
) -> np.ndarray:
    """NaN where missing. The file's separator is a clue to which mark is the decimal one.

    A caller that has `cast` the cells to numbers already may pass that on.
    """
    quick = cells.cast(pl.Float64, strict=False) if cast is None else cast
    others = simplified(cells.filter(quick.is_null() & cells.is_not_null()).unique())
    if not others.count() and not decimal_comma and separator != ";":
        values = quick.to_numpy(writable=True)
    else:
        values = by_distinct(cells, lambda distinct: _spelled(distinct, decimal_comma, separator))
    values[np.isinf(values)] = np.nan
    return values


def _spelled(cells: pl.Series, decimal_comma: bool | None, separator: str | None) -> np.ndarray:
    text = simplified(cells)
    percent = text.str.ends_with("%").fill_null(False).to_numpy()
    text = text.str.replace(r"\s*%$", "").str.strip_prefix("'").str.replace_all(r"\b[ '’](\d{3})\b", "$1")

    def read(comma: bool) -> np.ndarray:
        group, mark = (r"\.", ",") if comma else (",", r"\.")
        fits = text.str.contains(rf"^[+-]?([1-9]\d{{0,2}}({group}\d{{3}})+|\d*)({mark}\d*)?(e[+-]?\d+)?$")
        digits = text.str.replace_all(group, "").str.replace(",", ".", literal=True)
        return np.where(fits.fill_null(False).to_numpy(), digits.cast(pl.Float64, strict=False).to_numpy(), np.nan)

    as_point, as_comma = read(False), read(True)
    no_point, no_comma = np.isnan(as_point), np.isnan(as_comma)
    refuse(no_point & no_comma & text.is_not_null().to_numpy())
    either = ~no_point & ~no_comma & (as_point != as_comma)
    if decimal_comma is None and either.any():
        commas, points = (no_point & ~no_comma).any(), (no_comma & ~no_point).any()
        has_comma = bool(text.filter(either).str.contains(",", literal=True).any())
        if commas != points:
            decimal_comma = bool(commas)
        elif separator == ";" and has_comma:
            decimal_comma = True
        elif has_comma or commas or (separator == ";" and (as_point == as_comma).any()):
            refuse(either, Ambiguous)
    values = np.where(no_point | (~no_comma & bool(decimal_comma)), as_comma, as_point)
    # 75% is 0.75, as in the spreadsheet that it came from, unless it stands beside a bare 80.
    if not (values[~percent] > 1).any():
        values[percent] /= 100
    return values
