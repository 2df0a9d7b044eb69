"""Leave out the rows of a log that are not events, or not wanted, each for the first reason that applies."""

import numpy as np
import polars as pl

from core.data.actions import Labels
from core.data.check import LeftOut
from core.data.recipe import Recipe
from core.data.remarks import Remark
from core.reading.columns import Columns
from core.reading.screening import Screened
from core.tables.table import FILE_NAME


class Sieve:
    def __init__(self, columns: Columns) -> None:
        self.row = columns.row
        self.kept = np.ones(len(columns), bool)
        self.left_out: list[LeftOut] = []

    def drop(self, reason: Remark, rows: np.ndarray) -> None:
        rows = rows & self.kept
        if rows.any():
            self.kept &= ~rows
            self.left_out.append(LeftOut(reason, self.row[rows]))


def logged_events(columns: Columns, recipe: Recipe, screened: Screened, sample: str | None) -> Sieve:
    """What is left once the rows are gone that record nothing, or nothing new, of a student."""
    sieve = Sieve(columns)
    sieve.drop(Remark("empty-row"), columns.empty())
    # A column that the file does not have, such as its name, has no heading to repeat.
    keys = [column for column in recipe.role("student") + recipe.role("action") if column != FILE_NAME]
    sieve.drop(Remark("header-row"), np.logical_and.reduce([columns.holds(column, [column]) for column in keys]))
    for reason, rows in screened.left_out.items():
        sieve.drop(reason, rows)
    sieve.drop(Remark("no-student"), screened.student.codes < 0)
    sieve.drop(Remark("repeated-row"), _repeats(columns, recipe, screened.student, sample))
    return sieve


def _repeats(columns: Columns, recipe: Recipe, student: Labels, sample: str | None) -> np.ndarray:
    """Transactions that an overlapping sample has already given."""
    if columns.identity is not None:
        keys = columns.identity ^ pl.Series(student.codes).hash()
        if np.diff(np.sort(keys.drop_nulls().to_numpy())).all():  # as in most logs, and far quicker to see
            return np.zeros(len(columns), bool)
        return (~keys.is_first_distinct() & keys.is_not_null()).to_numpy()
    if sample is None or len(columns.labels(sample).names) < 2:
        return np.zeros(len(columns), bool)
    # Old exports have no ids. One sample may rightly hold a row twice, so the copies within each are numbered.
    cells = [columns.labels(column).codes for role in ("problem", "step", "action") for column in recipe.role(role)]
    times = [columns.text(column, student.codes >= 0) for column in recipe.role("time")]
    content = pl.DataFrame({str(at): values for at, values in enumerate([student.codes, *cells, *times])}).hash_rows()
    rows = pl.DataFrame({"content": content, "sample": columns.labels(sample).codes})
    numbered = rows.select("content", copy=pl.int_range(pl.len()).over("content", "sample"))
    return ~numbered.hash_rows().is_first_distinct().to_numpy()
