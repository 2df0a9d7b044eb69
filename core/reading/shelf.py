"""The tables that are already open, or that a study holds, so that a changed choice need not go back to the files."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

from core.data.recipe import Recipe
from core.data.roles import roles_in
from core.reading.layout import laid_out
from core.reading.presets import as_exported
from core.tables.file_table import FileTable, open_table
from core.tables.header import Known
from core.tables.held import HeldTable
from core.tables.source import Source
from core.tables.table import SourceTable, plain

FileRole = Literal["log", "scores"]


class Shelf:
    def __init__(self, held: Sequence[HeldTable] = (), real: Recipe | None = None) -> None:
        """`held` are a data set's tables, the log first. If they are stand-ins, `real` is how its files were read."""
        self.real, self._held = real, tuple(held)
        self._tables: dict[FileRole, list[SourceTable]] = {"log": list(held[:1]), "scores": list(held[1:])}
        self._stamps: dict[SourceTable, object] = {}  # of the files, when each table was opened

    def log(self, recipe: Recipe) -> SourceTable:
        """With one row per action, and with the recipe's lookup tables joined to it."""
        return laid_out(self._table("log", recipe.log, lambda: _open_log(recipe)), recipe)

    def scores(self, recipe: Recipe) -> tuple[SourceTable, ...]:
        known = _known(recipe, "scores")
        return tuple(self._table("scores", source, partial(open_table, source, known)) for source in recipe.scores)

    def held_before(self, table: SourceTable) -> list[str]:
        """The columns of this table that the study held, which it should go on holding."""
        return [name for held in self._held if held.source.paths == table.source.paths for name in held.held_columns]

    def forget(self, paths: Iterable[str | Path]) -> None:
        """These files are to be read again. Where one is missing, what the study holds of it stays."""
        there = {str(Path(path).absolute()) for path in paths if Path(path).is_file()}
        for tables in self._tables.values():
            tables[:] = [table for table in tables if not there.issuperset(table.source.paths)]

    def _table(self, file: FileRole, source: Source, opened: Callable[[], SourceTable]) -> SourceTable:
        for table in self._tables[file]:
            if source.admits(table.source) and (table in self._held or self._stamps[table] == _stamp(source)):
                return table
        stamp, table = _stamp(source), opened()
        self._stamps[table] = stamp
        self._tables[file].append(table)
        return table


def _stamp(source: Source) -> object:
    """What changes when one of its files is saved again."""
    try:
        return [(status.st_mtime_ns, status.st_size) for status in map(os.stat, source.paths)]
    except OSError:
        return None


def _open_log(recipe: Recipe) -> FileTable:
    known = _known(recipe, "log")
    table = open_table(recipe.log, known)
    exported = as_exported(table, recipe.log)
    return table if exported in (recipe.log, table.source) else open_table(exported, known)


def _known(recipe: Recipe, file: str) -> Known:
    roles = roles_in(file, "either")
    usual = re.compile("|".join(pattern for role in roles for pattern in role.usual))
    chosen = {plain(column) for role in roles for column in recipe.role(role.name)}
    return lambda cell: plain(cell) in chosen or bool(usual.fullmatch(plain(cell)))
