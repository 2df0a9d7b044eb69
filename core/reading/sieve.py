"""Leave out the rows of a log that are not events, or not wanted, each for the first reason that applies."""

import numpy as np

from core.data.check import LeftOut
from core.data.recipe import Recipe
from core.data.remarks import Remark
from core.reading.columns import Columns
from core.reading.repeats import repeated_transactions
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
    sieve.drop(Remark("repeated-row"), repeated_transactions(columns, recipe, screened.student, sample))
    return sieve
