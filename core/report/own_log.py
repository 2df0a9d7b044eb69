"""The user's own log, with a tactic on every row."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from core.data.dataset import Dataset
from core.data.same import same
from core.errors import InputError
from core.jobs import Job
from core.reading.load import load
from core.reading.shelf import Shelf
from core.report.sequences import SortedLog, classified_actions, tactics_of_actions
from core.report.tables import frame_of
from core.tables.table import ROW, SourceTable

# Longer numbers lose digits in a spreadsheet, and those with a leading zero are codes.
PLAIN_NUMBER = r"^-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?$"


@dataclass(frozen=True, eq=False)
class LogExport:
    frame: pl.DataFrame
    lacking: str = ""  # what it does not have of the log, and why


def log_with_tactics(log: SortedLog, with_numbers: bool, job: Job) -> LogExport:
    """Every row and column of the log, and then each row's sequence, tactic and reason for being left out.

    Its cells are the log's own text or, `with_numbers`, numbers where a whole column is, ids apart.
    """
    dataset, recipe = log.dataset, log.dataset.recipe
    table, lacking = _from_files(dataset, job.part(0, 0.5)), ""
    if table is None and recipe and dataset.tables and not recipe.log.stand_in:
        table = Shelf(dataset.tables).log(recipe)
        lacking = "The log’s file has been moved or changed, so this has only the columns that the study holds."
    if table is None or recipe is None:
        return LogExport(classified_actions(log), "The study does not have its log, so this lists only its actions.")
    names = {str(at): name for at, name in enumerate(table.columns) if table.holds(name)}
    cells, _ = table.read(list(map(int, names)), lambda rows: rows.select(ROW, *names), job.part(0.5, 1))
    rows = pl.Series(ROW, dataset.actions.row).cast(cells[ROW].dtype)
    cells = cells.join(tactics_of_actions(log).with_columns(rows), on=ROW, how="left", maintain_order="left")
    own = (
        (name, _as_numbers(cells[at]) if with_numbers and name not in recipe.role("student") else cells[at])
        for at, name in names.items()
    )
    added = {"sequence": cells["sequence"], "tactic": cells["tactic"], "left out": _reasons(dataset, cells)}
    return LogExport(frame_of([*own, *added.items()]), lacking)


def _from_files(dataset: Dataset, job: Job) -> SourceTable | None:
    """The log as its files have it, if they still give the very actions that were analysed."""
    recipe = dataset.recipe
    if recipe is None or recipe.log.stand_in or not all(Path(path).is_file() for path in recipe.log.paths):
        return None
    shelf = Shelf(dataset.tables)
    shelf.forget(recipe.log.paths)
    with suppress(InputError):
        if same(load(recipe, job, shelf).actions, dataset.actions):
            return shelf.log(recipe)
    return None


def _reasons(dataset: Dataset, cells: pl.DataFrame) -> pl.Series:
    """Why each row that has no tactic has none."""
    reason = pl.when(pl.col("tactic").is_not_null()).then(pl.lit(None, pl.String))
    for left in dataset.check.left_out if dataset.check else ():
        rows = pl.Series(left.rows).cast(cells[ROW].dtype).implode()
        reason = reason.when(pl.col(ROW).is_in(rows)).then(pl.lit(str(left.reason)))  # type: ignore[assignment]
    return cells.select(reason.otherwise(pl.lit("in no sequence"))).to_series()


def _as_numbers(cells: pl.Series) -> pl.Series:
    filled = cells.replace("", None)
    return filled.cast(pl.Float64) if filled.count() and filled.str.contains(PLAIN_NUMBER).all() else cells
