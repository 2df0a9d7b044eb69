"""A lookup table, such as each problem's skill, and the log with its columns joined on."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from core.tables.reshaped import Reshaped
from core.tables.table import SourceTable, find_column


@dataclass(frozen=True)
class Lookup:
    """It is small, so a recipe carries it whole, and it serves another class's log too."""

    path: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    on: tuple[str, ...] = ()  # the log's columns that it is joined by; none means "guess"


def as_key(cells: pl.Expr) -> pl.Expr:
    """What stays the same however a key was typed, or saved by a spreadsheet."""
    text = cells.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s+", " ").str.strip_chars()
    return text.str.replace(r"^(\d+)[.,]0+$", "$1")


@dataclass(frozen=True, eq=False)
class Joined(Reshaped):
    """The base's columns, and then those of the lookup that are not its key."""

    lookup: Lookup
    keys: tuple[tuple[str, str], ...]  # a column of the base, and the lookup's that matches it

    @cached_property
    def added(self) -> tuple[str, ...]:
        return tuple(name for name in self.lookup.header if name not in dict(self.keys).values())

    @cached_property
    def columns(self) -> tuple[str, ...]:
        names = list(self.base.columns)
        for name in self.added:
            while find_column(names, name):
                name += " (lookup)"
            names.append(name)
        return tuple(names)

    @property
    def stored(self) -> SourceTable:
        return self.base.stored

    @cached_property
    def entries(self) -> pl.DataFrame:
        """The lookup's distinct rows: its keys, and then its other columns under their positions here."""
        cells = pl.DataFrame(
            self.lookup.rows, dict.fromkeys(map(str, range(len(self.lookup.header))), pl.String), orient="row"
        )

        def own(name: str) -> pl.Expr:
            return pl.col(str(self.lookup.header.index(name)))

        keys = {f"key {at}": as_key(own(name)) for at, (_, name) in enumerate(self.keys)}
        added = {str(at): own(name) for at, name in enumerate(self.added, len(self.base.columns))}
        return cells.select(**keys, **added).filter(pl.col("key 0") != "").unique(maintain_order=True)

    def needs(self, positions: Collection[int]) -> set[int]:
        own = {at for at in positions if at < len(self.base.columns)}
        return own if len(own) == len(positions) else own | {self.base.columns.index(name) for name, _ in self.keys}

    def reshape(self, cells: pl.LazyFrame, positions: Collection[int]) -> pl.LazyFrame:
        if max(positions, default=0) < len(self.base.columns):
            return cells
        keys = {
            f"key {at}": as_key(pl.col(str(self.base.columns.index(name))).fill_null(""))
            for at, (name, _) in enumerate(self.keys)
        }
        return cells.with_columns(**keys).join(self.entries.lazy(), on=list(keys), how="left", maintain_order="left")
