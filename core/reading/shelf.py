"""The tables that are already open, or that a study holds, so that a changed choice need not go back to the files."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

from core.data.recipe import Recipe
from core.data.roles import roles_in
from core.errors import InputError
from core.reading.layout import laid_out
from core.reading.presets import as_exported
from core.tables.file_table import FileTable, open_table
from core.tables.header import Known
from core.tables.held import HeldTable
from core.tables.source import Source
from core.tables.table import SourceTable, plain

FileRole = Literal["log", "scores"]


class Shelf:
    """A file that has been edited since a data set was read from it is used only once the user asks for that."""

    def __init__(self, held: Sequence[HeldTable] = (), real: Recipe | None = None) -> None:
        """`held` are a data set's tables, the log first. If they are stand-ins, `real` is how its files were read."""
        self.real, self._held = real, tuple(held)
        self._opened: dict[FileRole, dict[SourceTable, object]] = {"log": {}, "scores": {}}  # with their files' stamps
        self.rely_on(held)

    def rely_on(self, held: Sequence[HeldTable]) -> None:
        """Take these tables, the log first, for the data in use, which their files must go on matching."""
        self._in_use: dict[FileRole, list[HeldTable]] = {"log": list(held[:1]), "scores": list(held[1:])}
        self._lacking: set[HeldTable] = set()

    def log(self, recipe: Recipe) -> SourceTable:
        """With one row per action, and with the recipe's lookup tables joined to it."""
        return laid_out(self._table("log", recipe.log, lambda: _open_log(recipe), partial(_as_held, recipe)), recipe)

    def scores(self, recipe: Recipe) -> tuple[SourceTable, ...]:
        known = _known(recipe, "scores")
        return tuple(self._table("scores", source, partial(open_table, source, known)) for source in recipe.scores)

    def held_before(self, table: SourceTable) -> list[str]:
        """The columns of this table that the study held, which it should go on holding."""
        return [name for held in self._held if held.source.paths == table.source.paths for name in held.held_columns]

    def look_beyond(self, held: HeldTable) -> None:
        """From now on open this table's files, for a column that it lacks."""
        self._lacking.add(held)

    def forget(self, paths: Iterable[str | Path]) -> None:
        """These files are to be read again as they now are. Where one is missing, what the study holds of it stays."""
        there = {str(Path(path).absolute()) for path in paths if Path(path).is_file()}
        for file, opened in self._opened.items():
            self._opened[file] = {table: at for table, at in opened.items() if not there.issuperset(table.source.paths)}
            self._in_use[file] = [table for table in self._in_use[file] if not there.issuperset(table.source.paths)]

    def _table(
        self,
        file: FileRole,
        source: Source,
        opened: Callable[[], SourceTable],
        as_held: Callable[[SourceTable], SourceTable] = lambda table: table,
    ) -> SourceTable:
        """Return the table if it is open and its files are unchanged, or else the study's copy, or else open it."""
        stamp = _stamp(source)
        for table, then in self._opened[file].items():
            if source.admits(table.source) and then == stamp:
                return table
        held = next((table for table in self._in_use[file] if source.admits(table.source)), None)
        if held and held not in self._lacking:
            return held
        table = opened()
        if held and not held.agrees_with(as_held(table), in_any_order=file == "scores"):
            raise InputError(
                f"{held.name} has been edited since it was read, and this takes one of its columns that the study does "
                "not hold. Nothing was changed. To use the edited file, press “Read the files again” under Data, or "
                "name the file on the command line."
            )
        self._opened[file][table] = stamp
        return table


def _as_held(recipe: Recipe, log: SourceTable) -> SourceTable:
    return laid_out(log, recipe).stored


def _stamp(source: Source) -> object:
    """What changes when one of its files is saved again."""
    try:
        return [(status.st_mtime_ns, status.st_size) for status in map(os.stat, source.paths)]
    except OSError:
        return None


def _open_log(recipe: Recipe) -> FileTable:
    known = _known(recipe, "log")
    table = open_table(recipe.log, known, recipe.earlier_rules)
    exported = as_exported(table, recipe.log)
    return table if exported in (recipe.log, table.source) else open_table(exported, known, recipe.earlier_rules)


def _known(recipe: Recipe, file: str) -> Known:
    roles = roles_in(file, "either")
    usual = re.compile("|".join(pattern for role in roles for pattern in role.usual))
    chosen = {plain(column) for role in roles for column in recipe.role(role.name)}
    return lambda cell: plain(cell) in chosen or bool(usual.fullmatch(plain(cell)))
