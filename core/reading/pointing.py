"""For a user who chooses by pointing: which file is which, and what becomes of the rows on show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from core.data.recipe import Recipe, source_of
from core.data.roles import roles_in
from core.errors import InputError
from core.jobs import Job
from core.reading.assign import open_log, with_log_roles, with_student_roles
from core.reading.columns import Columns, natural_key
from core.reading.load import Reading
from core.reading.presets import preset_of
from core.tables.source import Source
from core.tables.table import SourceTable

MAX_VALUES = 10_000


@dataclass(frozen=True)
class Fate:
    """What a row of the log was read as."""

    text: str = ""
    seconds: float | None = None


def with_files(recipe: Recipe, paths: Sequence[Path]) -> Recipe:
    """Take each file for a log or for scores, by what it holds."""
    scores = [path for path in paths if _holds_scores(path, beside_log=len(paths) > 1 or bool(recipe.log.paths))]
    if len(scores) == len(paths) > 1 and not recipe.log.paths:
        scores.remove(max(scores, key=lambda path: path.stat().st_size))
    if logs := [path for path in paths if path not in scores]:
        recipe = with_log(recipe, logs)
    return with_scores(recipe, scores) if scores else recipe


def with_log(recipe: Recipe, paths: Sequence[Path]) -> Recipe:
    if _same_names(recipe.log, paths):
        return replace(recipe, log=replace(recipe.log, paths=source_of(paths).paths))
    fresh = Recipe(source_of(paths), recipe.scores, outcome=recipe.outcome, maximum=recipe.maximum)
    if recipe.scores is None:
        return replace(fresh, outcome=None)
    return replace(fresh, columns=recipe.without_roles(role.name for role in roles_in("log", "either")).columns)


def with_scores(recipe: Recipe, paths: Sequence[Path]) -> Recipe:
    if recipe.scores and _same_names(recipe.scores, paths):
        return replace(recipe, scores=replace(recipe.scores, paths=source_of(paths).paths))
    guessed = recipe.without_roles(role.name for role in roles_in("scores", "either"))
    return replace(
        guessed, scores=source_of(paths) if paths else None, outcome=None, score_tests=False, match_near=False
    )


def _same_names(source: Source, paths: Sequence[Path]) -> bool:
    """Files that have only moved keep the choices made for them."""
    return sorted(path.replace("\\", "/").rpartition("/")[2] for path in source.paths) == sorted(p.name for p in paths)


def _holds_scores(path: Path, beside_log: bool) -> bool:
    recipe = Recipe.of(path)
    try:
        table = open_log(recipe)
        as_log = with_log_roles(recipe, table, preset_of(table, None))
    except InputError:
        # Reading it will say what is wrong.
        return any(word in path.stem.lower() for word in ("score", "grade", "result"))
    as_scores = with_student_roles(as_log, table, table)
    ids = table.sample((as_scores.role("score-student") or table.columns)[0])
    one_row_each = len(set(ids)) > 0.8 * len(ids)
    if as_log.role("action"):
        return one_row_each and bool(as_scores.role("post"))
    is_timed = bool(as_log.role("time") or as_log.role("duration"))
    if beside_log:
        # Where the ids take several columns, any one column that hardly repeats will do.
        return one_row_each or (
            not is_timed and any(len(set(table.sample(name))) > 0.8 * len(table.head) for name in table.columns)
        )
    return one_row_each and bool(as_scores.role("post") or as_scores.role("outcome"))


def fates(reading: Reading) -> list[Fate]:
    """One for each of the log's first rows; none until the whole log has been read."""
    if reading.log is None or reading.check is None or reading.actions is None:
        return []
    first = reading.log.parts[0].header_row + 1
    found = [Fate()] * len(reading.log.head)
    for left in reading.check.left_out:
        for row in left.rows[left.rows < first + len(found)].tolist():
            found[row - first] = Fate(f"left out: {left.reason}")
    actions = reading.actions
    for at in np.flatnonzero(actions.row < first + len(found)).tolist():
        seconds = None if actions.duration is None else float(actions.duration[at])
        found[actions.row[at] - first] = Fate(actions.types[actions.type[at]].name, seconds)
    return found


def values_of(table: SourceTable, column: str, job: Job) -> list[tuple[str, int]]:
    """A column's values, a blank included, with how many rows have each."""
    labels = Columns(table, job, [column]).labels(column)
    if len(labels.names) > MAX_VALUES:
        raise InputError(f"“{column}” has more than {MAX_VALUES:,} different values, too many to choose among.")
    counts = np.bincount(labels.codes + 1, minlength=len(labels.names) + 1).tolist()
    values = [(name, count) for name, count in zip(("", *labels.names), counts, strict=True) if count]
    return sorted(values, key=lambda value: natural_key(value[0]))
