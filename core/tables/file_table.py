"""A table in one file, or in several of one shape."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import polars as pl

from core.errors import InputError
from core.jobs import Job
from core.tables.cells import trimmed
from core.tables.files import failures, grids_of
from core.tables.grid import TOP_ROWS, Grid
from core.tables.limits import MAX_ROWS, check_rows
from core.tables.source import Source
from core.tables.table import ROW, FileStarts, SourceTable, find_column, plain

Known = Callable[[str], bool]  # whether a cell is the usual name of a column


@dataclass(frozen=True, eq=False)
class TablePart:
    """A grid, and where its header is."""

    grid: Grid
    header_row: int

    @property
    def name(self) -> str:
        sheet = self.grid.sheet
        return self.grid.name if not sheet or sheet.endswith(self.grid.name) else f"{self.grid.name} ({sheet})"

    @cached_property
    def columns(self) -> tuple[str, ...]:
        header = [" ".join(cell.split()) for cell in trimmed(pl.Series(self.grid.top[self.header_row - 1]))]
        below = [row for row in self.grid.top[self.header_row :] if any(row)]
        has_last = any(row[-1] for row in below)
        if has_last and all(len(row) == len(header) + 1 and row[0] == str(at) for at, row in enumerate(below, 1)):
            header.insert(0, "")  # R writes row names with no heading
        seen: Counter[str] = Counter()
        names = []
        for position, cell in enumerate(header, 1):
            name = stem = cell or f"Column {position}"
            while seen[name]:
                seen[stem] += 1
                name = f"{stem} ({seen[stem]})"
            seen[name] += 1
            names.append(name)
        return tuple(names)

    def find(self, name: str) -> int | None:
        column = find_column(self.columns, name)
        return None if column is None else self.columns.index(column)

    def batches(self, names: Mapping[str, str]) -> Iterator[tuple[pl.DataFrame, float]]:
        """The rows below the header, with each of the columns in `names` under its key."""
        positions = {key: at for key, name in names.items() if (at := self.find(name)) is not None}
        width, before = len(self.columns), 0
        with failures(self.name):
            for cells, share in self.grid.batches(width, sorted({*positions.values(), width})):
                rows = cells.with_row_index(ROW, before + 1).slice(max(0, self.header_row - before))
                before += len(cells)
                self._check_width(rows.select(ROW, str(width)).drop_nulls())
                wanted = {
                    key: pl.col(str(positions[key])) if key in positions else pl.lit(None, pl.String) for key in names
                }
                yield rows.select(ROW, **wanted), share

    def _check_width(self, beyond: pl.DataFrame) -> None:
        for row, _ in beyond.filter(pl.nth(1).str.strip_chars() != "").head(1).rows():
            raise InputError(
                f"Row {row} of {self.name} has more cells than its header (row {self.header_row}) has names. Check the "
                "separator and the header row; a cell that holds the separator, such as 0,5, needs quotation marks."
            )


@dataclass(frozen=True, eq=False)
class FileTable(SourceTable):
    source: Source  # with the guesses that hold for every part filled in
    parts: tuple[TablePart, ...]
    sheets: tuple[str, ...]  # all that there are to choose from

    @property
    def name(self) -> str:
        return self.parts[0].grid.name

    @property
    def columns(self) -> tuple[str, ...]:
        return self.parts[0].columns

    @cached_property
    def head(self) -> dict[int, list[str]]:
        first, width = self.parts[0], len(self.columns)
        below = enumerate(first.grid.top[first.header_row :], first.header_row + 1)
        return {number: [cell.strip() for cell in (row + [""] * width)[:width]] for number, row in below}

    @property
    def unread_sheets(self) -> int:
        return len(self.sheets) - len(self.source.sheets or ())

    def numbers(self, column: str) -> Mapping[str, str]:
        return self.parts[0].grid.numbers.get(self.columns.index(column), {})

    def read(self, wanted: Sequence[pl.Expr], job: Job) -> tuple[pl.DataFrame, FileStarts]:
        positions = {position for expression in wanted for position in expression.meta.root_names()}
        names = {position: self.columns[int(position)] for position in sorted(positions)}
        for part in self.parts:
            if missing := [name for name in names.values() if part.find(name) is None]:
                raise InputError(
                    f"{part.name} has no column “{missing[0]}”, which {self.parts[0].name} has. "
                    "Files that are read together must have the same columns."
                )
        frames, starts = [], {}
        for part, before, rows in self._batches(names, job):
            starts[part] = before
            frames.append(rows.select(ROW, *wanted))
        if not sum(map(len, frames)):
            raise InputError(f"{self.name} has no rows below its header.")
        return pl.concat(frames), tuple((part.name, before) for part, before in starts.items())

    def rows(self, numbers: Sequence[int], job: Job) -> list[tuple]:
        found: list[tuple] = []
        for _, _, rows in self._batches({str(at): name for at, name in enumerate(self.columns)}, job):
            found += rows.filter(pl.col(ROW).is_in(list(numbers))).fill_null("").rows()
            if len(found) >= len(numbers):
                break
        return found

    def _batches(self, names: Mapping[str, str], job: Job) -> Iterator[tuple[TablePart, int, pl.DataFrame]]:
        last = 0
        for index, part in enumerate(self.parts):
            before = last
            for rows, share in part.batches(names):
                job.report((index + share) / len(self.parts), f"Reading {part.name}")
                last = before + (rows[-1, ROW] if len(rows) else 0)
                # A file that is on course for far more than the limit is refused at once.
                expected = (last - before) / max(share, 1e-9)
                check_rows(self.name, expected if expected > 1.5 * MAX_ROWS else last - len(self.parts))
                yield part, before, rows.with_columns(pl.col(ROW) + before)


def open_table(source: Source, known: Known) -> FileTable:
    """Look at the top of each file. `known` helps to tell the header from titles, and the right sheet from others."""
    if not source.paths:
        raise InputError("Choose a file to read.")
    parts: list[TablePart] = []
    sheets: list[str] = []
    for path in map(Path, source.paths):
        grids, zipped = grids_of(path, source)
        grids = [grid for grid in grids if any(cell.strip() for row in grid.top for cell in row)]
        if not grids:
            raise InputError(f"{path.name} is empty. Export or save it again.")
        sheets += [grid.sheet for grid in grids if grid.sheet]
        parts += _chosen([TablePart(grid, _header_row(grid, source, known)) for grid in grids], source, known, zipped)

    def shared(values: list) -> object:
        return values[0] if len(set(values)) == 1 else None

    texts = [part.grid.layout for part in parts if part.grid.layout.separator]
    layout = {name: shared([getattr(text, name) for text in texts]) for name in ("separator", "encoding", "quoted")}
    resolved = replace(
        source,
        sheets=tuple(dict.fromkeys(part.grid.sheet for part in parts if part.grid.sheet)) or None,
        **{**layout, "header_row": shared([part.header_row for part in parts])},  # type: ignore[arg-type]
    )
    return FileTable(resolved, tuple(parts), tuple(dict.fromkeys(sheets)))


def _chosen(parts: list[TablePart], source: Source, known: Known, zipped: bool) -> list[TablePart]:
    if source.sheets and parts[0].grid.sheet:
        if named := [part for part in parts if part.grid.sheet in source.sheets]:
            return named
        there = ", ".join(part.grid.sheet for part in parts)
        raise InputError(f"{parts[0].grid.name} has no sheet “{source.sheets[0]}”. It has: {there}.")

    def usual(part: TablePart) -> set[str]:
        return {plain(column) for column in part.columns if known(column)}

    best = max(parts, key=lambda part: (len(usual(part)), len(part.grid.top)))
    if not zipped:
        return [best]
    shape = usual if usual(best) else lambda part: set(part.columns)
    return [part for part in parts if shape(part) == shape(best)]


def _header_row(grid: Grid, source: Source, known: Known) -> int:
    if grid.header_row:
        return grid.header_row
    if source.header_row is not None:
        if not 1 <= source.header_row <= len(grid.top) or not grid.top[source.header_row - 1]:
            raise InputError(
                f"Row {source.header_row} of {grid.name} cannot be the header. "
                f"Choose a row that holds the columns' names, among the first {TOP_ROWS}."
            )
        return source.header_row
    words = [{cell.strip() for cell in row if re.search(r"[^\W\d_]", cell)} for row in grid.top[:60]]
    usual = set(filter(known, {word for word in set().union(*words) if len(word) < 80}))
    most = max(map(len, words))

    def rank(row: int) -> tuple[int, bool, bool]:
        named = len(words[row] & usual)
        return named if named > 1 else 0, len(words[row]) >= 0.75 * most, any(grid.top[row])

    return max(range(len(words)), key=rank) + 1
