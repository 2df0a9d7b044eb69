"""Find the rows that repeat an earlier event, as when it was sent twice or two exports overlap."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from core.data.actions import Labels
from core.data.recipe import Recipe
from core.data.remarks import Remark
from core.data.roles import roles_in
from core.jobs import Job
from core.reading.columns import Columns
from core.tables.table import FILE_NAME, SourceTable, plain

LOOKED_AT = 200  # cells or rows, which show what the rest are like
SHARE_OWN_ID = 0.9  # of the events; where fewer have an id to themselves, the id is that of something else
SHARE_FINE = 0.5  # of the times, since a fine clock too sometimes falls on a tenth of a second
_EVENT_ID = re.compile(
    "(event|log|record|row|message|statement|transaction|action|interaction|entry|click|insert|unique|order)?"
    "(id|uuid|guid)"
)
# A time with hundredths of a second or finer: after a decimal mark, or in a count since 1970.
_FINE_TIME = r"(^\d+|:\d\d)[.,]\d\d?[1-9]0*($|\D)|(^\d{10}|:\d\d)[.,]\d+[1-9]|^\d{11,}[1-9]"


@dataclass(frozen=True, eq=False)
class Repeats:
    rows: np.ndarray  # whether each row is to be left out
    keep: bool | None  # the recipe's choice, with any guess that rests on columns which a study does not hold
    notes: tuple[Remark, ...] = ()


def event_id(table: SourceTable, recipe: Recipe) -> tuple[str, ...]:
    """Return the column that is named like an id of each event, if there is one."""
    if recipe.keeps_repeats:
        return ()
    in_use = _telling_columns(recipe)
    named = [name for name in table.columns if _EVENT_ID.fullmatch(plain(name)) and name not in in_use]
    # A bare "id" may only number the export's rows.
    return tuple(sorted(filter(table.holds, named), key=lambda name: name.lower() == "id"))[:1]


def repeated_events(columns: Columns, recipe: Recipe, kept: np.ndarray, job: Job) -> Repeats:
    """Return the `kept` rows that are the same as an earlier one in every column with a role.

    They are left out if they share an event's id, or a fraction of a second and all their other cells too. Two clicks
    can share a second, so there the data check only tells of them.
    """
    nothing = Repeats(np.zeros(len(columns), bool), recipe.keep_repeats)
    ids = event_id(columns.table, recipe)
    if recipe.keeps_repeats or not (ids or recipe.role("time") or recipe.keep_repeats is False):
        return nothing
    rows, keys = np.flatnonzero(kept), _keys(columns, recipe, ids, kept)
    if _are_distinct(keys):
        return nothing
    again = np.zeros(len(columns), bool)
    again[rows] = ~keys.is_first_distinct().to_numpy()
    if recipe.keep_repeats is False:
        return Repeats(again, False)
    for cells in (columns.text(name, kept) for name in ids):
        if cells.n_unique() >= SHARE_OWN_ID * (len(rows) - again.sum()):
            return Repeats(again & cells.is_not_null().to_numpy(), None)
    times = [columns.text(name, kept).drop_nulls().head(LOOKED_AT) for name in recipe.role("time")]
    if any(cells.str.contains(_FINE_TIME).sum() >= SHARE_FINE * len(cells) > 0 for cells in times):
        are_copies = _are_copies(columns, rows, keys, job)
        return Repeats(again if are_copies else nothing.rows, not are_copies)
    return Repeats(nothing.rows, None, (Remark("same-rows", count=int(again.sum())),))


def _telling_columns(recipe: Recipe) -> list[str]:
    """Return the columns that say what happened and when. An order may only number the rows, copies included."""
    return [name for role in roles_in("log") if role.name != "order" for name in recipe.role(role.name)]


def _keys(columns: Columns, recipe: Recipe, ids: tuple[str, ...], kept: np.ndarray) -> pl.Series:
    """Return a number for each `kept` row, which is the same where all their columns with a role are."""
    names = dict.fromkeys([*ids, *_telling_columns(recipe), *(() if recipe.role("time") else recipe.role("order"))])
    cells = [columns.labels(name).codes if columns.has(name) else columns.text(name, kept) for name in names]
    return _hashed(cells).filter(kept)


def _hashed(columns: list) -> pl.Series:
    return pl.DataFrame({str(at): values for at, values in enumerate(columns)}).hash_rows()


def _are_copies(columns: Columns, rows: np.ndarray, keys: pl.Series, job: Job) -> bool:
    """Return whether the first rows that share a key are the same in every cell, as the parts of one answer are not."""
    shared = keys.is_in(keys.filter(keys.is_duplicated()).head(LOOKED_AT).implode())
    numbers, table = columns.row[rows[shared.to_numpy()]].tolist(), columns.table
    own = [at for at, name in enumerate(table.columns, 1) if name != FILE_NAME]
    found = {tuple(row[at] for at in own) for row in table.rows(numbers, Job(stopped=job.stopped))}
    return len(found) <= keys.filter(shared).n_unique()


def repeated_transactions(columns: Columns, recipe: Recipe, student: Labels, sample: str | None) -> np.ndarray:
    """Return which rows of a known format have the id of an earlier one, or are in an earlier, overlapping sample."""
    if columns.identity is not None:
        keys = columns.identity ^ pl.Series(student.codes).hash()
        if _are_distinct(keys.drop_nulls()):
            return np.zeros(len(columns), bool)
        return (~keys.is_first_distinct() & keys.is_not_null()).to_numpy()
    if sample is None or len(columns.labels(sample).names) < 2:
        return np.zeros(len(columns), bool)
    # Old exports have no ids. One sample may rightly hold a row twice, so the copies within each are numbered.
    cells = [columns.labels(column).codes for role in ("problem", "step", "action") for column in recipe.role(role)]
    times = [columns.text(column, student.codes >= 0) for column in recipe.role("time")]
    rows = pl.DataFrame({"content": _hashed([student.codes, *cells, *times]), "sample": columns.labels(sample).codes})
    numbered = rows.select("content", copy=pl.int_range(pl.len()).over("content", "sample"))
    return ~numbered.hash_rows().is_first_distinct().to_numpy()


def _are_distinct(keys: pl.Series) -> bool:
    """Return whether no key repeats. So it is in most logs, and sorting shows it far quicker than finding them."""
    return bool(np.diff(np.sort(keys.to_numpy())).all())
