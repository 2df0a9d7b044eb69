"""Which of the files that a user drops are the log, which are scores, and which are lookup tables."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from core.data.recipe import Recipe
from core.errors import InputError
from core.reading.assign import with_log_roles, with_student_roles
from core.reading.presets import preset_of
from core.reading.shelf import Shelf
from core.reading.student_column import MANY_FILES
from core.tables.table import SourceTable
from core.tables.wide import ACTION

# A row of sequences for each student looks much like a survey.
Kind = Literal["log", "wide", "scores"]


def sorted_files(recipe: Recipe, shelf: Shelf, paths: Sequence[Path]) -> tuple[list[Path], list[Path], list[Path]]:
    """The log's files, those of scores, and the lookup tables, to go with what the recipe has already."""
    beside_log = len(paths) > 1 or bool(recipe.log.paths)
    kinds, tables = _kinds(paths, shelf, beside_log)
    logs = [path for path in paths if kinds[path] == "log"]
    if not logs:
        own = {Path(path).name for path in recipe.log.paths}
        wide = [path for path in paths if kinds[path] == "wide"]
        logs = [path for path in wide if path.name in own] if own else _alike_largest(wide, tables)
    if not logs and len(paths) > 1 and not recipe.log.paths:
        logs = _alike_largest(paths, tables)[: None if len(paths) >= MANY_FILES else 1]
    others = [path for path in paths if path not in logs]
    of_log = Recipe.of(logs[0]) if logs else recipe
    lookups = [path for path in others if path in tables and _is_lookup(tables[path], of_log, shelf)]
    return logs, [path for path in others if path not in lookups], lookups


def _kinds(paths: Sequence[Path], shelf: Shelf, beside_log: bool) -> tuple[dict[Path, Kind], dict[Path, SourceTable]]:
    """And the tables that could be opened. Files with the same columns are of the kind that the largest shows."""
    kinds: dict[Path, Kind] = {}
    tables: dict[Path, SourceTable] = {}
    by_columns: dict[tuple[str, ...], Kind] = {}
    for path in sorted(paths, key=_size, reverse=True):
        try:
            # Hundreds of files would only crowd the shelf, since they are read as one table.
            table = tables[path] = (shelf if len(paths) < MANY_FILES else Shelf()).log(Recipe.of(path))
            if table.columns not in by_columns:
                by_columns[table.columns] = _kind(Recipe.of(path), table, beside_log)
            kinds[path] = by_columns[table.columns]
        except InputError:
            # Reading it will say what is wrong.
            kinds[path] = "scores" if any(word in path.stem.lower() for word in ("score", "grade", "result")) else "log"
    return kinds, tables


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def _alike_largest(paths: Sequence[Path], tables: dict[Path, SourceTable]) -> list[Path]:
    """The largest file, and then those with the same columns; or, of many files, those with the commonest."""
    columns = {path: tables[path].columns if path in tables else () for path in sorted(paths, key=_size, reverse=True)}
    every = list(columns.values())
    shape = max(every, key=every.count) if len(every) >= MANY_FILES else next(iter(every), ())
    return [path for path, own in columns.items() if own == shape]


def _kind(recipe: Recipe, table: SourceTable, beside_log: bool) -> Kind:
    if table.per_row > 1:
        own = with_student_roles(recipe, table.origin, [table.origin])
        are_marks = all(cell.isdecimal() for cell in table.sample(ACTION))
        return "scores" if are_marks and (own.role("post") or own.role("outcome")) else "wide"
    as_log = with_log_roles(recipe, table, preset_of(table, None))
    as_scores = with_student_roles(as_log, table, [table])
    ids = table.sample((as_scores.role("score-student") or table.columns)[0])
    one_row_each = len(set(ids)) > 0.8 * len(ids)
    is_timed = bool(as_log.role("time") or as_log.role("duration"))
    if as_log.role("action"):
        # A table of labels and their codes has each action once.
        labels = table.sample(as_log.role("action")[0])
        lists_labels = beside_log and len(set(labels)) == len(labels) and not (is_timed or as_log.role("student"))
        holds_scores = lists_labels or (one_row_each and bool(as_scores.role("post")))
    elif beside_log:
        # Where the ids take several columns, any one column that hardly repeats will do.
        has_ids = any(len(set(table.sample(name))) > 0.8 * len(table.head) for name in table.columns)
        is_one_students = is_timed and not as_scores.role("score-student") and not as_scores.role("outcome")
        holds_scores = not is_one_students and (one_row_each or (not is_timed and has_ids))
    else:
        holds_scores = one_row_each and bool(as_scores.role("post") or as_scores.role("outcome"))
    return "scores" if holds_scores else "log"


def _is_lookup(table: SourceTable, recipe: Recipe, shelf: Shelf) -> bool:
    """Whether its first column holds the log's problems, steps or labels, and no column of it the students."""
    with suppress(InputError):
        log = shelf.log(recipe)
        roles = with_log_roles(recipe, log, preset_of(log, recipe.preset))
        if with_student_roles(roles, log, [table.origin]).role("score-student"):
            return False
        first = table.origin.columns[0]
        keys = {cell for cell in table.origin.sample(first) if not cell.isdecimal()}
        places = (name for role in ("problem", "step", "action", "unit", "skill") for name in roles.role(role))
        return any(log.find(first) == name or not keys.isdisjoint(log.sample(name)) for name in places)
    return False
