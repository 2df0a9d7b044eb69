"""A table of results, as both the window and the report show it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.wording.glossary import Statistic


@dataclass(frozen=True, eq=False)
class ResultColumn:
    statistic: Statistic
    values: Sequence[Any] | np.ndarray  # unrounded, for sorting and export

    def text(self, row: int) -> str:
        return self.statistic.text(self.values[row])


@dataclass(frozen=True, eq=False)
class ResultTable:
    """All its text is plain, and some is the user's: escape it wherever markup is read."""

    title: str
    columns: tuple[ResultColumn, ...]
    note: str = ""

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @property
    def header(self) -> list[str]:
        return [column.statistic.label for column in self.columns]

    @property
    def rows(self) -> list[list[str]]:
        return [[column.text(row) for column in self.columns] for row in range(len(self))]


def result_table(title: str, columns: Sequence[tuple[Statistic, Any]], note: str = "") -> ResultTable:
    """A table of those columns that have anything to show."""
    kept = [ResultColumn(statistic, values) for statistic, values in columns if values is not None]
    return ResultTable(title, (kept[0], *(c for c in kept[1:] if any(value is not None for value in c.values))), note)
