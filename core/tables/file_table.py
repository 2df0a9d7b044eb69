"""A table in one file, or in several of one shape."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePath

import polars as pl

from core.errors import InputError
from core.jobs import Job
from core.tables.files import MAX_FILES, failures, grids_of
from core.tables.grid import TOP_ROWS, Grid
from core.tables.header import NO_HEADER, Known, column_names, header_row
from core.tables.limits import check_rows
from core.tables.source import Source
from core.tables.table import FILE_NAME, ROW, FileStarts, Shape, SourceTable, find_column, plain


@dataclass(frozen=True, eq=False)
class TablePart:
    """A grid, and where its header is."""

    grid: Grid
    header_row: int
    columns: tuple[str, ...]
    above: int  # how many rows come before its data

    @classmethod
    def of(cls, grid: Grid, header_row: int) -> "TablePart":
        return cls(grid, header_row, *column_names(grid.top, header_row))

    @property
    def name(self) -> str:
        return self.grid.title

    @property
    def stem(self) -> str:
        return PurePath(self.grid.name).stem

    def first_rows(self, names: Sequence[str]) -> Iterator[list[str]]:
        """With a cell for each of these columns."""
        positions = [(self.find(name), self.stem if name == FILE_NAME else "") for name in names]
        for row in self.grid.top[self.above :]:
            yield [other if at is None or at >= len(row) else row[at].strip() for at, other in positions]

    def find(self, name: str) -> int | None:
        column = find_column(self.columns, name)
        return None if column is None else self.columns.index(column)

    def batches(self, names: Mapping[str, str]) -> Iterator[tuple[pl.DataFrame, float]]:
        """The rows below the header, with each of the columns in `names` under its key."""
        positions = {key: at for key, name in names.items() if (at := self.find(name)) is not None}
        width, before = len(self.columns), 0
        with failures(self.name):
            for cells, share in self.grid.batches(width, sorted({*positions.values(), width})):
                rows = cells.with_row_index(ROW, before + 1).slice(max(0, self.above - before))
                before += len(cells)
                self._check_width(rows.select(ROW, str(width)).drop_nulls())
                wanted = {
                    key: pl.col(str(positions[key]))
                    if key in positions
                    else pl.lit(self.stem if name == FILE_NAME else None, pl.String)
                    for key, name in names.items()
                }
                yield rows.select(ROW, **wanted), share

    def _check_width(self, beyond: pl.DataFrame) -> None:
        for row, _ in beyond.filter(pl.nth(1).str.strip_chars() != "").head(1).rows():
            header = f"its header (row {self.header_row}) has names" if self.header_row else "any of the first rows"
            raise InputError(
                f"Row {row} of {self.name} has more cells than {header}. Check the "
                "separator and the header row; a cell that holds the separator, such as 0,5, needs quotation marks."
            )


@dataclass(frozen=True, eq=False)
class FileTable(SourceTable):
    source: Source  # with the guesses that hold for every part filled in
    parts: tuple[TablePart, ...]
    sheets: tuple[str, ...]  # all that there are to choose from
    names_files: bool = False  # whether it has one more column, FILE_NAME

    @property
    def name(self) -> str:
        return self.parts[0].grid.name

    @cached_property
    def columns(self) -> tuple[str, ...]:
        # With no header, a file has only as many columns as its longest row.
        own = max((part.columns for part in self.parts), key=len) if self._is_headless else self.parts[0].columns
        return (*own, FILE_NAME) if self.names_files and not find_column(own, FILE_NAME) else own

    @property
    def _is_headless(self) -> bool:
        return self.source.header_row == NO_HEADER

    @cached_property
    def head(self) -> dict[int, list[str]]:
        return dict(enumerate(self.parts[0].first_rows(self.columns), self.parts[0].above + 1))

    @cached_property
    def first_rows(self) -> Sequence[Sequence[str]]:
        rows = (row for part in self.parts for row in part.first_rows(self.columns))
        return list(islice(rows, TOP_ROWS * min(len(self.parts), 4)))

    @property
    def unread_sheets(self) -> int:
        return len(self.sheets) - len(self.source.sheets or ())

    def numbers(self, column: str) -> Mapping[str, str]:
        return self.parts[0].grid.numbers.get(self.columns.index(column), {})

    def read(self, positions: Collection[int], shape: Shape, job: Job) -> tuple[pl.DataFrame, FileStarts]:
        names = {str(position): self.columns[position] for position in sorted(positions)}
        for part in () if self._is_headless else self.parts:
            if missing := [name for name in names.values() if part.find(name) is None and name != FILE_NAME]:
                raise InputError(
                    f"{part.name} has no column “{missing[0]}”, which {self.parts[0].name} has. "
                    "Files that are read together must have the same columns."
                )
        frames, starts, count = [], {}, 0
        for part, before, rows, share in self._batches(names, job):
            starts[part] = before
            frames.append(shape(rows.lazy()).collect(engine="in-memory"))
            count += len(frames[-1])
            # Of several files, the first may be by far the largest.
            check_rows(self.name, count, share if len(self.parts) == 1 else 1)
        if not count:
            raise InputError(f"{self.name} has no rows below its header.")
        return pl.concat(frames), tuple((part.name, before) for part, before in starts.items())

    def rows(self, numbers: Sequence[int], job: Job) -> list[tuple]:
        found: list[tuple] = []
        for _, _, rows, _ in self._batches({str(at): name for at, name in enumerate(self.columns)}, job):
            found += rows.filter(pl.col(ROW).is_in(list(numbers))).fill_null("").rows()
            if len(found) >= len(numbers):
                break
        return found

    def _batches(self, names: Mapping[str, str], job: Job) -> Iterator[tuple[TablePart, int, pl.DataFrame, float]]:
        last = 0
        for index, part in enumerate(self.parts):
            before = last
            for rows, share in part.batches(names):
                job.report((index + share) / len(self.parts), f"Reading {part.name}")
                last = before + rows[-1, ROW] if len(rows) else last
                yield part, before, rows.with_columns(pl.col(ROW) + before), share


def open_table(source: Source, known: Known, earlier_rules: bool = False) -> FileTable:
    """Look at the top of each file. `known` helps to tell the header from titles, and the right sheet from others.

    The `earlier_rules` are those of `Recipe`.
    """
    if not source.paths:
        raise InputError("Choose a file to read.")
    if len(source.paths) > MAX_FILES:
        raise InputError(f"{len(source.paths):,} files are more than the limit of {MAX_FILES:,}. Choose fewer.")
    parts: list[TablePart] = []
    sheets: list[str] = []
    for path in map(Path, source.paths):
        grids, zipped = grids_of(path, source, earlier_rules)
        grids = [grid for grid in grids if any(cell.strip() for row in grid.top for cell in row)]
        if not grids:
            raise InputError(f"{path.name} is empty. Export or save it again.")
        sheets += [grid.sheet for grid in grids if grid.sheet]
        own = [TablePart.of(grid, header_row(grid, source.header_row, known)) for grid in grids]
        parts += _chosen(_agreed(own) if zipped else own, source, known, zipped)
    parts = _agreed(parts)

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


def _agreed(parts: list[TablePart]) -> list[TablePart]:
    """A short file cannot show that it has no header, but most of those beside it can."""
    headless = sum(part.header_row == NO_HEADER for part in parts)
    if 2 * headless < len(parts) or headless == len(parts):
        return parts
    return [TablePart.of(part.grid, NO_HEADER) for part in parts]
