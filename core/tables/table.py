"""One table of named columns, wherever its cells are."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from core.jobs import Job
from core.tables.source import Source

ROW = "row"  # the column of row numbers
FILE_NAME = "File name"  # a column that no file needs to have: each row's file, without folder or ending
FileStarts = tuple[tuple[str, int], ...]  # each file of a table, and how many row numbers come before its own
Shape = Callable[[pl.LazyFrame], pl.LazyFrame]  # what to make of some rows, whose columns are named by position


def place_of(number: int, files: FileStarts, per_row: int) -> tuple[str, str]:
    """The file that a row number falls in, and the row as that file numbers it."""
    row, position = divmod(number - 1, per_row)
    name, before = [file for file in files if file[1] <= row][-1] if files else ("", 0)
    return name, f"{row + 1 - before}" + (f", position {position + 1}" if per_row > 1 else "")


def plain(name: str) -> str:
    """A column's name without case, spaces and punctuation, so that `Duration..sec.` is `Duration (sec)`."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def words(name: str) -> str:
    """In lower case, with a space wherever a new word begins."""
    return " ".join(re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def find_column(columns: Sequence[str], name: str) -> str | None:
    """How `columns` spell this name, if it is among them."""
    if name in columns:
        return name
    return next((column for column in columns if plain(column) == plain(name) != ""), None)


class Headings(ABC):
    """The names and first cells of some columns, which is all that guessing their roles takes."""

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def columns(self) -> tuple[str, ...]: ...

    @abstractmethod
    def sample(self, column: str) -> list[str]:
        """The column's first cells, without the blank ones."""

    def find(self, name: str) -> str | None:
        return find_column(self.columns, name)

    def find_all(self, *names: str) -> tuple[str, ...]:
        """Return those of these columns that it has, as it spells them."""
        return tuple(column for name in names if (column := self.find(name)))


class SourceTable(Headings):
    """Cells under named columns, in files or held by a study."""

    source: Source  # with the guesses filled in
    per_row: int = 1  # how many row numbers each row of its file takes: in wide sequences, one for each position

    @property
    @abstractmethod
    def head(self) -> dict[int, list[str]]:
        """The first rows below the header, by their numbers."""

    @property
    @abstractmethod
    def unread_sheets(self) -> int:
        """How many other tables its workbook or zip has."""

    @abstractmethod
    def numbers(self, column: str) -> Mapping[str, str]:
        """The numbers that a column's value labels stand for."""

    @abstractmethod
    def read(self, positions: Collection[int], shape: Shape, job: Job) -> tuple[pl.DataFrame, FileStarts]:
        """Every row, as `shape` makes it from ROW and the columns at these positions."""

    @abstractmethod
    def rows(self, numbers: Sequence[int], job: Job) -> list[tuple]:
        """These rows in full, each beginning with its number."""

    @property
    def origin(self) -> "SourceTable":
        """The table as it was before any reshaping."""
        return self

    @property
    def stored(self) -> "SourceTable":
        """The table whose columns a study holds in order to read this one again."""
        return self

    @property
    def first_rows(self) -> Sequence[Sequence[str]]:
        """The rows that guesses are made from."""
        return list(self.head.values())

    def holds(self, column: str) -> bool:
        """Whether the column can be read without going back to a file that is not open."""
        return True

    def sample(self, column: str) -> list[str]:
        position = self.columns.index(column)
        return [row[position] for row in self.first_rows if row[position]]


@dataclass(frozen=True, eq=False)
class SideBySide(Headings):
    """The columns of several tables, each name once."""

    tables: Sequence[Headings]

    @property
    def name(self) -> str:
        return " and ".join(table.name for table in self.tables)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        names: list[str] = []
        for table in self.tables:
            names += [column for column in table.columns if not find_column(names, column)]
        return tuple(names)

    def sample(self, column: str) -> list[str]:
        return [cell for table in self.tables if (own := table.find(column)) for cell in table.sample(own)]
