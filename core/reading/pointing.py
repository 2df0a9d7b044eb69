"""For a user who chooses by pointing: which file is which, and what becomes of the rows on show."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

import numpy as np

from core.data.recipe import Recipe, files_in, source_of
from core.data.roles import roles_in
from core.errors import InputError
from core.jobs import Job
from core.reading.assign import with_log_roles, with_student_roles
from core.reading.columns import Columns, natural_key
from core.reading.file_kinds import sorted_files
from core.reading.load import Reading
from core.reading.lookups import open_lookup, with_lookup
from core.reading.outcomes import kind_of
from core.reading.presets import preset_of
from core.reading.shelf import Shelf
from core.tables.source import Source
from core.tables.table import SideBySide, SourceTable

MAX_VALUES = 10_000


@dataclass(frozen=True)
class Fate:
    """What a row of the log was read as."""

    text: str = ""
    seconds: float | None = None


def with_files(recipe: Recipe, shelf: Shelf, paths: Sequence[Path]) -> Recipe:
    """Take each file for a log, for scores or for a lookup table, by what it holds."""
    paths = files_in(paths)
    shelf.forget(paths)
    logs, scores, lookups = sorted_files(recipe, shelf, paths)
    recipe = _with_log_and_scores(recipe, shelf, logs, scores)
    return reduce(with_lookup, map(open_lookup, lookups), recipe)


def _with_log_and_scores(recipe: Recipe, shelf: Shelf, logs: Sequence[Path], scores: Sequence[Path]) -> Recipe:
    is_same_log = _same_names(recipe.log, logs)
    if logs:
        recipe = _with_log(recipe, shelf, logs)
    if not scores:
        return recipe
    # Another log with its own scores is another class, unless the log was only read again.
    if not recipe.scores or (logs and not is_same_log):
        return with_scores(recipe, shelf, scores)
    return _with_newer_scores(recipe, shelf, scores)


def _with_newer_scores(recipe: Recipe, shelf: Shelf, paths: Sequence[Path]) -> Recipe:
    """Each file takes the place of one that it is a newer copy of, or else is joined to the others."""
    for path in paths:
        places = range(len(recipe.scores))
        copies = [place for place in places if _same_names(recipe.scores[place], [path])]
        if copies:
            moved = replace(recipe.scores[copies[0]], paths=source_of(path).paths)
            recipe = replace(recipe, scores=tuple(moved if at == copies[0] else recipe.scores[at] for at in places))
            continue
        copies = [place for place in places if _shares_a_measure(recipe, shelf, recipe.scores[place], path)]
        if len(copies) == len(recipe.scores):
            recipe = with_scores(recipe, shelf, [path])
            continue
        for place in reversed(copies):
            recipe = without_scores(recipe, shelf, place)
        recipe = with_more_scores(recipe, shelf, [path])
    return recipe


def with_log(recipe: Recipe, shelf: Shelf, paths: Sequence[Path]) -> Recipe:
    """Another export of the same kind keeps every choice, whatever it is called. Any other log starts afresh."""
    shelf.forget(paths)
    return _with_log(recipe, shelf, paths)


def _with_log(recipe: Recipe, shelf: Shelf, paths: Sequence[Path]) -> Recipe:
    if recipe.log.stand_in and shelf.real and _same_names(shelf.real.log, paths):
        recipe = of_real_files(recipe, shelf)
    if _same_names(recipe.log, paths):
        return replace(recipe, log=replace(recipe.log, paths=source_of(paths).paths))
    fresh = Recipe(source_of(paths), recipe.scores, outcome=recipe.outcome, maximum=recipe.maximum)
    if recipe.log.paths and not recipe.log.stand_in and _has_same_columns(recipe, fresh, shelf):
        return replace(recipe, log=fresh.log, earlier_rules=False)
    if not recipe.scores:
        return replace(fresh, outcome=None)
    return replace(fresh, columns=recipe.without_roles(role.name for role in roles_in("log", "either")).columns)


def of_real_files(recipe: Recipe, shelf: Shelf) -> Recipe:
    """In place of a recipe that reads a stand-in, the one for the files behind it, with the labels merged since."""
    return shelf.real.with_types_of(recipe) if recipe.log.stand_in and shelf.real else recipe


def _has_same_columns(recipe: Recipe, fresh: Recipe, shelf: Shelf) -> bool:
    """Whether the fresh log has the columns that the recipe uses of its own."""
    try:
        old, new = shelf.log(recipe), shelf.log(fresh)
        in_use = with_log_roles(recipe, old, preset_of(old, recipe.preset))
    except InputError:
        return False
    names = [*(name for _, columns in in_use.columns for name in columns), *(rule.column for rule in recipe.filters)]
    return bool(in_use.role("action")) and all(new.find(name) for name in names if old.find(name))


def with_scores(recipe: Recipe, shelf: Shelf, paths: Sequence[Path]) -> Recipe:
    """With these files of scores in place of the others. Files that have only moved keep the choices made for them."""
    shelf.forget(paths)
    moved = [
        replace(old, paths=source_of(path).paths) for old in recipe.scores for path in paths if _same_names(old, [path])
    ]
    if paths and len(moved) == len(paths) == len(recipe.scores):
        return replace(recipe, scores=tuple(moved))
    guessed = recipe.without_roles(role.name for role in roles_in("scores", "either"))
    # A class or group that the log itself holds has nothing to do with the scores.
    for role in roles_in("either"):
        if recipe.role(role.name) and all(map(shelf.log(recipe).find, recipe.role(role.name))):
            guessed = guessed.with_roles({role.name: recipe.role(role.name)})
    guessed = replace(guessed, pre_maximum=None, post_maximum=None, missing_scores=(), real_scores=())
    return replace(guessed, scores=tuple(map(source_of, paths)), outcome=None, score_tests=False, match_near=False)


def with_more_scores(recipe: Recipe, shelf: Shelf, paths: Sequence[Path]) -> Recipe:
    """With these files joined to the others by student. The outcome stays, and empty roles are guessed again."""
    shelf.forget(paths)
    added = tuple(map(source_of, paths))
    kept = tuple(old for old in recipe.scores if old.paths not in [source.paths for source in added])
    if recipe.log.paths and kept:
        log, before = shelf.log(recipe), replace(recipe, scores=kept)
        with suppress(InputError):  # reading will say what is wrong
            known = with_student_roles(
                with_log_roles(before, log, preset_of(log, recipe.preset)), log, shelf.scores(before)
            )
            # The log's roles stay guesses, since there may be a question about them.
            recipe = recipe.with_roles({role.name: known.role(role.name) for role in roles_in("scores", "either")})
    settled = ("pre", "post", "outcome") if kind_of(recipe) else ()
    empty = (
        role.name for role in roles_in("scores", "either") if not recipe.role(role.name) and role.name not in settled
    )
    return replace(recipe.without_roles(empty), scores=kept + added)


def without_scores(recipe: Recipe, shelf: Shelf, place: int) -> Recipe:
    """Without the file of scores at this place, and the roles and filters of the columns that only it has."""
    recipe = replace(recipe, scores=recipe.scores[:place] + recipe.scores[place + 1 :])
    there = SideBySide([*shelf.scores(recipe), shelf.log(recipe)])
    filters = tuple(rule for rule in recipe.filters if there.find(rule.column))
    for role in roles_in("scores", "either"):
        kept = tuple(filter(there.find, recipe.role(role.name)))
        if kept != recipe.role(role.name):
            recipe = with_role(recipe, role.name, kept)
    return replace(recipe, filters=filters)


def without_lookup(recipe: Recipe, shelf: Shelf, place: int) -> Recipe:
    """Without the lookup table at this place. The roles of its columns are guessed again, and their filters go."""
    header = recipe.lookups[place].header
    recipe = replace(recipe, lookups=recipe.lookups[:place] + recipe.lookups[place + 1 :])
    gone = {*header, *(f"{name} (lookup)" for name in header)} - set(shelf.log(replace(recipe, lookups=())).columns)
    gone -= {name for other in recipe.lookups for name in other.header}
    recipe = recipe.without_roles(role for role, columns in recipe.columns if gone & set(columns))
    return replace(recipe, filters=tuple(rule for rule in recipe.filters if rule.column not in gone))


def _shares_a_measure(recipe: Recipe, shelf: Shelf, source: Source, path: Path) -> bool:
    """Whether this file looks like a newer copy of the `source`, and not like more about the same students."""
    try:
        old, new = shelf.scores(replace(recipe, scores=(source, source_of(path))))
    except InputError:
        return True
    return sum(bool(old.find(column)) for column in new.columns) > max(1, len(recipe.role("score-student")))


def with_role(recipe: Recipe, role: str, columns: tuple[str, ...]) -> Recipe:
    """With the user's choice of columns for a role, and without the choices that it outdates."""
    if dict(recipe.columns).get(role) == columns:
        return recipe
    recipe = recipe.with_roles({role: columns})
    if role == "student":
        return replace(recipe, unique_ids=False)
    if role in ("pre", "post", "outcome"):
        # What is to be predicted follows the columns, unless they still suit the user's choice.
        keeps_kind = columns and role != "outcome" and recipe.outcome != "column"
        recipe = recipe if role == "outcome" else replace(recipe, pre_maximum=None, post_maximum=None)
        return replace(recipe, outcome=recipe.outcome if keeps_kind else None, score_tests=False)
    return recipe


def _same_names(source: Source, paths: Sequence[Path]) -> bool:
    return sorted(path.replace("\\", "/").rpartition("/")[2] for path in source.paths) == sorted(p.name for p in paths)


def fates(reading: Reading) -> list[Fate]:
    """One for each of the log's first rows; none until the whole log has been read."""
    if reading.log is None or reading.check is None or reading.actions is None:
        return []
    actions, shown = reading.actions, list(reading.log.head)
    found, duration = dict.fromkeys(shown, Fate()), actions.known_duration
    for left in reading.check.left_out:
        found |= dict.fromkeys(left.rows[np.isin(left.rows, shown)].tolist(), Fate(f"left out: {left.reason}"))
    for at in np.flatnonzero(np.isin(actions.row, shown)).tolist():
        seconds = None if duration is None else float(duration[at])
        found[int(actions.row[at])] = Fate(actions.types[actions.type[at]].name, seconds)
    return list(found.values())


def values_of(table: SourceTable, column: str, job: Job) -> list[tuple[str, int]]:
    """A column's values, a blank included, with how many rows have each."""
    labels = Columns(table, job, [column]).labels(column)
    if len(labels.names) > MAX_VALUES:
        raise InputError(f"“{column}” has more than {MAX_VALUES:,} different values, too many to choose among.")
    counts = [int((labels.codes < 0).sum()), *labels.counts().tolist()]
    values = [(name, count) for name, count in zip(("", *labels.names), counts, strict=True) if count]
    return sorted(values, key=lambda value: natural_key(value[0]))
