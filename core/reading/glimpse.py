"""What a log's first rows show of its columns, for guessing roles from what they hold and not only from their names."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
import polars as pl

from core.jobs import Job
from core.tables.cells import Unreadable, numbers
from core.tables.durations import spans
from core.tables.table import SourceTable
from core.tables.times import SHEET_DAY_ZERO
from core.tables.timestamps import counted_times, is_recent, is_stopwatch, names_days, written_times

Roles = dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class Doubt:
    """A guess that the file leaves open: a question, and the roles that each answer gives."""

    question: str
    answers: Mapping[str, Roles]


@dataclass(frozen=True, eq=False)
class Measure:
    """A column of times or numbers."""

    kind: Literal["moment", "day", "time of day", "number"]
    values: np.ndarray  # per row, and in seconds unless they are plain numbers; NaN where blank


class Glimpse:
    def __init__(self, log: SourceTable, student: Sequence[str]) -> None:
        """With no `student` columns, all the rows count as one student's."""
        rows = [row for row in log.first_rows if any(row)]
        self._cells = {name: [row[at] for row in rows] for at, name in enumerate(log.columns)}
        keys = list(zip(*map(self.cells, student), strict=True)) if student else [()] * len(rows)
        codes = {key: code for code, key in enumerate(dict.fromkeys(keys))}
        self.student = np.array([codes[key] for key in keys], int)
        self.measure = cache(self._measure)

    def cells(self, column: str) -> list[str]:
        """One for each row, blanks too."""
        return self._cells[column]

    def steps(self, values: np.ndarray, in_order: bool = False) -> np.ndarray:
        """From each value to the student's next: in the file, or `in_order` of size."""
        known = np.flatnonzero(~np.isnan(values))
        rows = known[np.lexsort((values[known] if in_order else known, self.student[known]))]
        return np.diff(values[rows])[np.diff(self.student[rows]) == 0]

    def in_order(self, clock: np.ndarray) -> np.ndarray:
        """Return the rows' places, by student and then by this clock."""
        return np.lexsort((clock, self.student))

    def gaps_along(self, clock: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Return each value less the student's one before it, with the rows in the order of this clock."""
        rows = self.in_order(clock)
        return np.where(np.diff(self.student[rows], prepend=-1) == 0, np.diff(values[rows], prepend=np.nan), np.nan)

    def lengths(self, column: str) -> np.ndarray:
        """Return a column as durations, which are all NaN if it cannot be read so."""
        try:
            return spans(pl.Series(self.cells(column), dtype=pl.String), None, None)[0]
        except Unreadable:
            return np.full(len(self.student), np.nan)

    def tie_share(self, values: np.ndarray) -> float:
        """How many of a student's values are ones that they have had before."""
        steps = self.steps(values, in_order=True)
        return float(np.mean(steps == 0)) if len(steps) else 0.0

    def _measure(self, column: str) -> Measure | None:
        filled = [cell for cell in self.cells(column) if re.search(r"\w", cell) and cell.upper() not in ("NA", "NULL")]
        # A row of units, or the header again, has no digits.
        kept = {cell for cell in filled if re.search(r"\d", cell) and len(cell) < 60}
        if not kept or sum(cell in kept for cell in filled) < max(0.8 * len(filled), len(self.student) / 2):
            return None
        cells = pl.Series([cell if cell in kept else None for cell in self.cells(column)], dtype=pl.String)
        try:
            return _measured(cells.str.replace(SHEET_DAY_ZERO, ""), names_days(column))
        except Unreadable:
            return None


def _measured(cells: pl.Series, are_dates: bool) -> Measure | None:
    """Return what these cells hold, where their heading may say that they `are_dates`. Raises Unreadable."""
    clock = written_times(cells, Job())
    if clock is None:
        values = numbers(cells, None, None)
        clock = counted_times(values, are_dates)
        if clock is None or not is_recent(clock):
            return Measure("number", values)
    if not clock.dated:
        return Measure("number" if is_stopwatch(cells) else "time of day", clock.seconds)
    if not clock.is_whole_days:
        return Measure("moment", clock.seconds)
    # "Set 1" is the first of September only under a heading that says so.
    return Measure("day", clock.seconds) if are_dates or not clock.lacks_years else None
