"""The step between a table and the roles of its columns: it makes a table with one row per action out of another."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from core.jobs import Job
from core.tables.grid import TOP_ROWS
from core.tables.source import Source
from core.tables.table import ROW, FileStarts, Shape, SourceTable


@dataclass(frozen=True, eq=False)
class Reshaped(SourceTable):
    """Here and in its base, a column of cells is named by its position."""

    base: SourceTable

    @abstractmethod
    def needs(self, positions: Collection[int]) -> set[int]:
        """The columns of the base that these are made from."""

    @abstractmethod
    def reshape(self, cells: pl.LazyFrame, positions: Collection[int]) -> pl.LazyFrame:
        """ROW and at least these columns, from some rows of the base."""

    @property
    def source(self) -> Source:  # type: ignore[override]
        return self.base.source

    @property
    def name(self) -> str:
        return self.base.name

    @property
    def origin(self) -> SourceTable:
        return self.base.origin

    @property
    def per_row(self) -> int:  # type: ignore[override]
        return self.base.per_row

    @property
    def unread_sheets(self) -> int:
        return self.base.unread_sheets

    @cached_property
    def head(self) -> dict[int, list[str]]:
        rows = self._in_full([(number, *cells) for number, cells in self.base.head.items()])
        return {number: cells for number, *cells in rows[:TOP_ROWS]}

    @cached_property
    def first_rows(self) -> Sequence[Sequence[str]]:
        numbered = enumerate(self.base.first_rows, min(self.base.head, default=1))
        rows = self._in_full([(number, *cells) for number, cells in numbered])
        return [row[1:] for row in rows[: 20 * TOP_ROWS]]

    def holds(self, column: str) -> bool:
        return all(self.base.holds(self.base.columns[at]) for at in self.needs([self.columns.index(column)]))

    def numbers(self, column: str) -> Mapping[str, str]:
        return self.base.numbers(column) if column in self.base.columns else {}

    def read(self, positions: Collection[int], shape: Shape, job: Job) -> tuple[pl.DataFrame, FileStarts]:
        return self.base.read(self.needs(positions), lambda cells: shape(self.reshape(cells, positions)), job)

    def rows(self, numbers: Sequence[int], job: Job) -> list[tuple]:
        wanted, step = set(numbers), self.per_row // self.base.per_row
        rows = self._in_full(self.base.rows(sorted({(number - 1) // step + 1 for number in wanted}), job))
        return [row for row in rows if row[0] in wanted]

    def _in_full(self, rows: Sequence[tuple]) -> list[tuple]:
        schema = {ROW: pl.UInt32, **{str(at): pl.String for at in range(len(self.base.columns))}}
        positions = range(len(self.columns))
        cells = self.reshape(pl.DataFrame(rows, schema, orient="row").lazy(), positions)
        return cells.select(ROW, *map(str, positions)).fill_null("").collect().rows()


@dataclass(frozen=True, eq=False)
class Extracted(Reshaped):
    """With one more column, which is a part of another."""

    heading: str
    whole: str  # the column that it is part of
    pattern: str  # whose first group is that part

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.base.columns, self.heading)

    def needs(self, positions: Collection[int]) -> set[int]:
        return {at if at < len(self.base.columns) else self.base.columns.index(self.whole) for at in positions}

    def reshape(self, cells: pl.LazyFrame, positions: Collection[int]) -> pl.LazyFrame:
        part = pl.col(str(self.base.columns.index(self.whole))).str.extract(self.pattern)
        last = len(self.base.columns)
        return cells.with_columns(part.alias(str(last))) if last in positions else cells
