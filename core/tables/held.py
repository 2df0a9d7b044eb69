"""The columns of a table that a study holds itself, so that it can be read again without its files."""

import io
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from core.errors import InputError
from core.jobs import Job
from core.tables.cells import NUMBER_LIKE
from core.tables.files import failures
from core.tables.grid import TOP_ROWS
from core.tables.limits import check_rows
from core.tables.source import Source
from core.tables.table import ROW, FileStarts, Headings, Shape, SourceTable


@dataclass(frozen=True, eq=False)
class HeldTable(SourceTable):
    source: Source
    title: str
    header: tuple[str, ...]  # all that the file has, held or not
    files: FileStarts
    cells: np.ndarray  # the bytes of a Parquet table: ROW, and each held column under its position in the header
    value_labels: tuple[tuple[str, str, str], ...] = ()  # a column, a label, and the number that it stands for
    other_sheets: int = 0
    measures: tuple[str, ...] = ()  # the columns, held or not, that could be an outcome
    categories: tuple[str, ...] = ()  # and those that could be groups
    per_row: int = 1

    @classmethod
    def of(cls, table: SourceTable, cells: pl.DataFrame, files: FileStarts) -> "HeldTable":
        """From those of the table's cells that were read."""
        held = [table.columns[int(position)] for position in cells.columns if position != ROW]
        labels = tuple((column, *pair) for column in held for pair in table.numbers(column).items())
        return cls(
            table.source,
            table.name,
            table.columns,
            files,
            packed(cells),
            labels,
            table.unread_sheets,
            measures_in(table),
            categories_in(table),
            table.per_row,
        )

    @property
    def name(self) -> str:
        return self.title

    @property
    def columns(self) -> tuple[str, ...]:
        return self.header

    @property
    def unread_sheets(self) -> int:
        return self.other_sheets

    @cached_property
    def held_columns(self) -> tuple[str, ...]:
        positions = sorted(int(position) for position in self._scan().collect_schema() if position != ROW)
        return tuple(self.header[position] for position in positions)

    @cached_property
    def head(self) -> dict[int, list[str]]:
        rows = self._in_full(self._scan().head(TOP_ROWS))
        return {number: [cell.strip() for cell in cells] for number, *cells in rows}

    def numbers(self, column: str) -> Mapping[str, str]:
        return {label: number for name, label, number in self.value_labels if name == column}

    def holds(self, column: str) -> bool:
        return column in self.held_columns

    def read(self, positions: Collection[int], shape: Shape, job: Job) -> tuple[pl.DataFrame, FileStarts]:
        for position in positions:
            if not self.holds(self.header[position]):
                raise NotHeld(self, self.header[position])
        job.report(0, f"Reading {self.name}")
        with failures(self.name):
            return shape(self._scan()).collect(engine="streaming"), self.files

    def rows(self, numbers: Sequence[int], job: Job) -> list[tuple]:
        return self._in_full(self._scan().filter(pl.col(ROW).is_in(list(numbers))))

    def agrees_with(self, table: SourceTable, in_any_order: bool) -> bool:
        """Return whether the table still has the held columns, with the same cells. Blank rows do not count."""
        if not set(self.held_columns) <= set(table.columns):
            return False

        def cells(of: SourceTable) -> pl.DataFrame:
            positions = [of.columns.index(name) for name in self.held_columns]
            wanted = [pl.col(str(at)).replace("", None).alias(str(place)) for place, at in enumerate(positions)]
            frame = of.read(positions, lambda rows: rows.select(ROW, *wanted), Job())[0].drop(ROW)
            frame = frame.filter(pl.any_horizontal(pl.all().is_not_null()))
            return frame.sort(pl.all()) if in_any_order else frame

        return cells(self).equals(cells(table))

    def check_size(self) -> None:
        """Raises InputError if it has more rows than any file may."""
        check_rows(self.name, self._scan().select(pl.len()).collect().item())

    def _scan(self) -> pl.LazyFrame:
        return pl.scan_parquet(self.cells.tobytes()).with_columns(pl.exclude(ROW).cast(pl.String))

    def _in_full(self, rows: pl.LazyFrame) -> list[tuple]:
        cells = (
            (pl.col(str(position)).fill_null("") if name in self.held_columns else pl.lit("")).alias(str(position))
            for position, name in enumerate(self.header)
        )
        return rows.select(ROW, *cells).collect().rows()


class NotHeld(InputError):
    """A column is needed that only the table's files have."""

    def __init__(self, table: HeldTable, column: str) -> None:
        super().__init__(
            f"The study does not hold the column “{column}”, and {table.name} is not where it was. "
            f"Choose that file again, or use a column that the study holds: {', '.join(table.held_columns)}."
        )
        self.table = table


def measures_in(table: Headings) -> tuple[str, ...]:
    """The columns whose first cells are mostly numbers, or take two values."""

    def is_measure(cells: list[str]) -> bool:
        numbers = sum(bool(re.fullmatch(NUMBER_LIKE, cell)) for cell in cells)
        return len(set(cells)) == 2 or (len(set(cells)) > 2 and numbers > len(cells) / 2)

    return tuple(column for column in table.columns if is_measure(table.sample(column)))


def categories_in(table: Headings) -> tuple[str, ...]:
    """The columns whose first cells take a few values, each several times."""
    samples = {column: table.sample(column) for column in table.columns}
    return tuple(column for column, cells in samples.items() if 2 <= len(set(cells)) <= min(20, len(cells) / 3))


def packed(cells: pl.DataFrame) -> np.ndarray:
    """As text, a log's columns take many times this memory."""
    buffer = io.BytesIO()
    cells.write_parquet(buffer, compression="zstd", compression_level=1, statistics=False)
    return np.frombuffer(buffer.getvalue(), np.uint8)
