"""Open a lookup table, find the columns that join it to the log, and say what matched."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from core.data.recipe import Recipe
from core.data.remarks import Remark, first_few
from core.errors import InputError, Remedy
from core.jobs import Job
from core.reading.columns import JOIN, Columns
from core.tables.cells import trimmed
from core.tables.file_table import open_table
from core.tables.lookup import Joined, Lookup, as_key
from core.tables.source import Source
from core.tables.table import ROW, SourceTable, find_column

MAX_LOOKUP_CELLS = 1_000_000


def small_table(path: str | Path) -> tuple[tuple[str, ...], tuple[tuple[str, ...], ...]]:
    """A file's header, and all its rows that are not empty."""
    table = open_table(Source((str(path),)), lambda cell: False)
    cells, _ = table.read(range(len(table.columns)), lambda rows: rows.head(MAX_LOOKUP_CELLS + 1), Job())
    if len(cells) * len(table.columns) > MAX_LOOKUP_CELLS:
        raise InputError(f"{table.name} has more than the limit of {MAX_LOOKUP_CELLS:,} cells for such a table.")
    rows = pl.DataFrame([trimmed(column).fill_null("") for column in cells.drop(ROW)]).rows()
    return table.columns, tuple(row for row in rows if any(row))


def open_lookup(path: str | Path, on: tuple[str, ...] = ()) -> Lookup:
    header, rows = small_table(path)
    if len(header) < 2:
        raise InputError(f"{Path(path).name} needs two columns: one that the log has too, and one to add to it.")
    return Lookup(str(Path(path).absolute()), header, rows, on)


def with_lookup(recipe: Recipe, lookup: Lookup) -> Recipe:
    """In place of an older copy of its file. A skill that it brings is taken, if there is none yet."""
    others = tuple(old for old in recipe.lookups if Path(old.path).name != Path(lookup.path).name)
    return replace(recipe if recipe.role("skill") else recipe.without_roles(["skill"]), lookups=(*others, lookup))


def joined(log: SourceTable, lookup: Lookup) -> Joined:
    """Raises InputError unless each key has one row."""
    table = Joined(log, lookup, _chosen_keys(log, lookup) if lookup.on else _likely_keys(log, lookup))
    keys = table.entries.select("^key .*$")
    for key in keys.filter(keys.is_duplicated()).head(1).rows():
        raise InputError(
            f"{Path(lookup.path).name} has two different rows for “{first_few([JOIN.join(key)])}”, and each action can "
            "take only one. Keep one row for each, or join it by more columns."
        )
    return table


def _keys_among(cells: list[str]) -> set[str]:
    return set(pl.select(as_key(pl.lit(pl.Series(cells, dtype=pl.String)))).to_series()) - {""}


def _own_keys(lookup: Lookup, name: str) -> set[str]:
    position = lookup.header.index(name)
    return _keys_among([row[position] for row in lookup.rows])


def _share_found(log: SourceTable, column: str, keys: set[str]) -> float:
    values = _keys_among(log.sample(column))
    return len(values & keys) / max(len(values), 1)


def _chosen_keys(log: SourceTable, lookup: Lookup) -> tuple[tuple[str, str], ...]:
    """Each of the log's chosen columns goes with the lookup's that holds its values, by preference its namesake."""

    def partner(column: str) -> str:
        def fit(name: str) -> tuple[float, bool]:
            return _share_found(log, column, _own_keys(lookup, name)), find_column([name], column) is not None

        namesake = find_column(lookup.header, column)
        return namesake if namesake and fit(namesake)[0] else max(lookup.header, key=fit)

    if absent := [name for name in lookup.on if not log.find(name)]:
        raise InputError(f"{log.name} has no column “{absent[0]}”, by which {Path(lookup.path).name} is joined.")
    return tuple((column, partner(column)) for column in filter(None, map(log.find, lookup.on)))


def _likely_keys(log: SourceTable, lookup: Lookup) -> tuple[tuple[str, str], ...]:
    """The columns that both have, with the same values; else the log's column that holds the lookup's first."""
    shared = [(column, name) for name in lookup.header if (column := log.find(name))]
    agreeing = [(column, name) for column, name in shared if _share_found(log, column, _own_keys(lookup, name))]
    if agreeing:
        return tuple(agreeing[: len(lookup.header) - 1])
    keys = _own_keys(lookup, lookup.header[0])
    shares = {column: _share_found(log, column, keys) for column in log.columns}
    best = [column for column, share in shares.items() if share >= 0.5]
    if len(best) == 1:
        return ((best[0], lookup.header[0]),)
    if shared and not best:
        return (shared[0],)
    raise InputError(
        f"Which column of {log.name} holds what “{lookup.header[0]}” does in {Path(lookup.path).name}? "
        "Give the two columns the same name, or point out the log's.",
        Remedy("lookups"),
    )


def joins_of(log: SourceTable) -> list[Joined]:
    """In the order of the recipe's lookups."""
    return [*joins_of(log.base), log] if isinstance(log, Joined) else []


def lookup_notes(columns: Columns, wanted: np.ndarray) -> Iterator[Remark]:
    """How many of the `wanted` rows each lookup table has a row for, and what it lacks."""
    for join in joins_of(columns.table):
        names = [column for column, _ in join.keys]
        places, combined = columns.combinations(names)
        keys = pl.DataFrame(combined, [f"key {at}" for at in range(len(names))], orient="row").select(as_key(pl.all()))
        lacking = keys.with_row_index().join(join.entries, on=keys.columns, how="anti", maintain_order="left")["index"]
        counts = np.bincount(places[wanted], minlength=len(combined))
        unmatched = [at for at in lacking if counts[at]]
        missed = int(counts[unmatched].sum())
        yield Remark("lookup", (", ".join(join.added), ", ".join(names)), int(wanted.sum()) - missed)
        if unmatched:
            yield Remark("lookup-lacks", tuple(JOIN.join(combined[at]) or "(blank)" for at in unmatched[:200]), missed)
