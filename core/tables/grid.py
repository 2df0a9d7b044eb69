"""A rectangle of text cells, whatever kind of file it came from."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import IO

import polars as pl

from core.tables.source import Source

TOP_ROWS = 250  # looked at to find the header, and shown as a preview


@dataclass(frozen=True)
class File:
    """A file on disk or in a zip."""

    name: str
    size: int
    open: Callable[[], AbstractContextManager[IO[bytes]]]


@dataclass(frozen=True, eq=False)
class Grid:
    """Rows as a spreadsheet would show them: titles, header and empty rows included."""

    name: str
    top: list[list[str]]
    # Given the header's width and the positions wanted: those columns, named by position, and the share now read.
    # The position equal to the width holds whatever lies past the header's last column.
    batches: Callable[[int, list[int]], Iterator[tuple[pl.DataFrame, float]]]
    layout: Source = field(default_factory=Source)  # of a text file
    quoted_header: bool = False
    sheet: str = ""
    header_row: int | None = None  # where the format fixes it
    numbers: Mapping[int, Mapping[str, str]] = field(default_factory=dict)  # by position, what value labels stand for

    @property
    def title(self) -> str:
        """The file and its sheet; or, in a zip, the file with its folder."""
        if not self.sheet or self.sheet.endswith(self.name):
            return self.sheet or self.name
        return f"{self.name} ({self.sheet})"
