"""A table of results, as both the window and the report show it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from core import apa
from core.explore.selection import Selection
from core.wording.glossary import Statistic


@dataclass(frozen=True, eq=False)
class ResultColumn:
    statistic: Statistic
    values: Sequence[Any] | np.ndarray  # unrounded, for sorting and export
    shade: int | None = None  # the place in the palette of the colour that its cells take, by their values from 0 to 1

    def text(self, row: int) -> str:
        return self._alike.text(self.values[row])

    @cached_property
    def _alike(self) -> Statistic:
        """Its statistic, written with the same decimals in every row."""
        if self.statistic.write is not apa.number:
            return self.statistic
        each = (value if isinstance(value, tuple) else (value,) for value in self.values)
        places = apa.decimals(end for ends in each for end in ends if end is not None)
        return replace(self.statistic, write=partial(apa.number, places=places))


@dataclass(frozen=True, eq=False)
class ResultTable:
    """All its text is plain, and some is the user's: escape it wherever markup is read."""

    title: str
    columns: tuple[ResultColumn, ...]
    note: str = ""
    colours: Sequence[int] = ()  # where rows are about tactics, each row's place in the palette
    behind: Callable[[int], Selection] | None = None  # the sequences that a row is about

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @property
    def header(self) -> list[str]:
        return [column.statistic.label for column in self.columns]

    @property
    def rows(self) -> list[list[str]]:
        return [[column.text(row) for column in self.columns] for row in range(len(self))]


def result_table(
    title: str,
    columns: Sequence[tuple[Statistic, Any] | ResultColumn],
    note: str = "",
    colours: Sequence[int] = (),
    behind: Callable[[int], Selection] | None = None,
) -> ResultTable:
    """A table of those columns that have anything to show."""
    every = (each if isinstance(each, ResultColumn) else ResultColumn(*each) for each in columns)
    first, *others = (column for column in every if column.values is not None)
    shown = (column for column in others if any(value is not None for value in column.values))
    return ResultTable(title, (first, *shown), note, colours, behind)
