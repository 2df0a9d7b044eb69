"""A table's columns, and their text for the clipboard."""

from __future__ import annotations

import csv
import html
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from core.apa import MISSING
from core.errors import InputError
from core.jobs import Job

if TYPE_CHECKING:
    from core.sequences.alphabet import Alphabet
    from core.wording.table import ResultColumn

MOST_COPIED = 1_000_000


@dataclass(frozen=True, eq=False)
class ViewColumn:
    """The functions take a row's index into `values`, and are called only for rows on screen or being copied."""

    title: str
    values: np.ndarray | Sequence[Any]  # one per row, and what the column sorts by; None and NaN are missing
    format: str = ""  # such as ".2f" or ".0%"; by default counts get commas and other numbers two decimals
    text: Callable[[int], str] | None = None  # shown in place of the value, such as a name for its code
    tip: str = ""  # what the column means, in one sentence
    colour: Callable[[int], str] | None = None  # of a dot before the text, or of the bar
    bar: bool = False  # draws values from 0 to 1 as bars
    shade: str = ""  # the colour that a cell takes, fully at the column's largest value
    chips: tuple[Alphabet, Callable[[int], np.ndarray]] | None = None  # draws the row's symbols
    stretch: bool = False  # takes the spare width; chips always do
    number: bool = False  # `text` writes a number

    @classmethod
    def of(cls, column: ResultColumn, **looks: Any) -> ViewColumn:
        """A column of one of core's tables of results."""
        about = column.statistic
        return cls(about.label, column.values, text=column.text, tip=about.meaning, number=about.numeric, **looks)

    @cached_property
    def largest(self) -> float:
        return float(np.nanmax(self.values)) or 1

    @property
    def numeric(self) -> bool:
        """Whether it reads as numbers, and so is set to the right."""
        if self.format or self.number:
            return True
        first = next((value for value in self.values[:50] if value is not None), None)
        return not (self.text or self.chips) and isinstance(first, int | float | np.number)

    def cell(self, row: int) -> str:
        if self.text:
            return self.text(row)
        if self.chips:
            alphabet, symbols = self.chips
            return alphabet.spell(symbols(row))
        value = self.values[row]
        if value is None or value != value:
            return MISSING
        if isinstance(value, str):
            return value
        return format(value, self.format or ("," if isinstance(value, int | np.integer) else ".2f"))

    def order(self, descending: bool) -> np.ndarray:
        """Its rows sorted, with missing values last and ties in their first order."""
        import polars as pl

        values = pl.Series(self.values, strict=False)
        if values.dtype.is_float():
            values = values.fill_nan(None)
        rows = pl.DataFrame({"value": values}).with_row_index()
        return rows.sort("value", descending=descending, nulls_last=True, maintain_order=True)["index"].to_numpy()


def clipboard_text(columns: Sequence[ViewColumn], rows: Sequence[int], job: Job) -> tuple[str, str]:
    """Rows as tab-separated text and as an HTML table. In both, a spreadsheet will not take text for a formula."""
    numeric = [column.numeric for column in columns]
    lines = [[(column.title, False) for column in columns]]
    lines += [list(zip(cells, numeric, strict=True)) for cells in _cells(columns, rows, job)]

    def plain(text: str, number: bool) -> str:
        if number:
            return _bare_number(text)
        return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text

    def marked(text: str, number: bool, tag: str) -> str:
        if number:
            return f'<{tag} align="right">{html.escape(_bare_number(text))}</{tag}>'
        return f"<{tag} style='mso-number-format:\"\\@\"'>{html.escape(text)}</{tag}>"

    tabbed = io.StringIO()
    csv.writer(tabbed, delimiter="\t", lineterminator="\n").writerows([plain(*cell) for cell in line] for line in lines)
    body = "".join(
        f"<tr>{''.join(marked(*cell, 'td' if index else 'th') for cell in line)}</tr>"
        for index, line in enumerate(lines)
    )
    return tabbed.getvalue(), f'<html><head><meta charset="utf-8"></head><body><table>{body}</table></body></html>'


def latex_text(title: str, note: str, columns: Sequence[ViewColumn], rows: Sequence[int], job: Job) -> tuple[str, str]:
    """Like `clipboard_text`, with no HTML."""
    from core.report.latex import latex_table

    header, numeric = [column.title for column in columns], [column.numeric for column in columns]
    return latex_table(title, header, _cells(columns, rows, job), numeric, note), ""


def _cells(columns: Sequence[ViewColumn], rows: Sequence[int], job: Job) -> Iterator[list[str]]:
    if len(rows) * len(columns) > MOST_COPIED:
        raise InputError(
            f"At most {MOST_COPIED:,} cells can be copied. Select fewer rows, or choose File > Export a table."
        )
    for row in rows:
        job.check()
        yield [column.cell(row) for column in columns]


def _bare_number(text: str) -> str:
    # Where the comma is the decimal mark, a spreadsheet would read 1,399 as 1.399.
    return "" if text == MISSING else re.sub(r"(?<=\d),(?=\d)", "", text).replace("−", "-")
