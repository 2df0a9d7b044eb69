"""Read a log and its scores into a data set."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from core.apa import counted
from core.data.actions import Actions
from core.data.check import DataCheck
from core.data.dataset import Dataset
from core.data.recipe import ReadingQuestion, Recipe
from core.data.remarks import Remark
from core.data.roles import roles_in
from core.errors import InputError
from core.jobs import Job
from core.reading.assign import (
    locate,
    log_roles_and_doubt,
    place_columns,
    require,
    with_matching_keys,
    with_student_roles,
)
from core.reading.classes import condition_columns, enclosing_columns, without_answers_as_group
from core.reading.codebook import chosen_labels
from core.reading.columns import fold
from core.reading.log import NoActions, read_log
from core.reading.name_columns import name_digests
from core.reading.outcomes import kind_of
from core.reading.presets import preset_of
from core.reading.roster import Roster
from core.reading.sheets import ScoreSheet, filtered_students
from core.reading.shelf import Shelf
from core.reading.student_column import MANY_FILES
from core.reading.students import read_students, student_columns
from core.tables.held import NotHeld
from core.tables.table import SideBySide, SourceTable


@dataclass(frozen=True, eq=False)
class Reading:
    """As much as could be read: a data set, or the error and all that came before it."""

    recipe: Recipe  # with the guesses made so far
    log: SourceTable | None = None
    scores: tuple[SourceTable, ...] = ()
    check: DataCheck | None = None
    actions: Actions | None = None
    dataset: Dataset | None = None
    error: InputError | None = None


def load(recipe: Recipe, job: Job | None = None, shelf: Shelf | None = None) -> Dataset:
    """Raises InputError. Tables that are on the `shelf` are not opened again."""
    *_, reading = _stages(recipe, job or Job(), shelf or Shelf())
    assert reading.dataset is not None
    return reading.dataset


def examine(
    recipe: Recipe, job: Job, shelf: Shelf, reached: Callable[[Reading], object] = lambda reading: None
) -> Reading:
    """Like `load`, for a user who is still pointing out columns. It tells of each stage that it has `reached`."""
    reading = Reading(recipe)
    try:
        for reading in _stages(recipe, job, shelf):
            reached(reading)
    except InputError as error:
        check = error.check if isinstance(error, NoActions) else reading.check
        # The traceback would keep every column alive.
        error.__context__ = None
        return replace(reading, check=check, error=error.with_traceback(None))
    return reading


def _stages(asked: Recipe, job: Job, shelf: Shelf) -> Iterator[Reading]:
    """From what the study holds as far as that goes, and from the files where it does not."""
    try:
        yield from _read(asked, job, shelf)
    except NotHeld as lacking:
        if not all(Path(path).is_file() for path in lacking.table.source.paths):
            raise
        shelf.look_beyond(lacking.table)
        yield from _stages(asked, job, shelf)


def _read(asked: Recipe, job: Job, shelf: Shelf) -> Iterator[Reading]:
    job.report(0, "Opening the files")
    if asked.lookups:  # one that cannot be joined leaves the log on show
        yield Reading(asked, shelf.log(replace(asked, lookups=())))
    table = shelf.log(asked)
    yield Reading(replace(asked, log=table.source), table)
    of_log, doubt = log_roles_and_doubt(asked, table, preset_of(table, asked.preset))
    yield Reading(of_log, table)
    scores = shelf.scores(asked)
    yield Reading(of_log, table, scores)
    recipe = with_student_roles(of_log, table, scores)
    yield Reading(recipe, table, scores)

    require(recipe, table, "student", "action")
    if doubt:
        answers = {caption: asked.with_roles(roles) for caption, roles in doubt.answers.items()}
        raise ReadingQuestion(doubt.question, asked, answers)
    rules = [rule for rule in recipe.filters if locate(rule.column, table, *scores)[0] is not table]
    enclosing = enclosing_columns(recipe, [*scores, table])
    conditions = condition_columns(recipe, [*scores, table])
    about_students = [*student_columns(recipe), *enclosing, *conditions]
    in_log = [name for name in about_students if not SideBySide(scores).find(name)] + place_columns(recipe, table)
    extra = [column for name in (*in_log, *recipe.role("extra")) if (column := table.find(name))]
    if not asked.earlier_rules:
        extra.sort(key=table.columns.index)  # so that the actions are the same whichever condition is the group

    # The scores are read after the log, since only its ids show for certain which of their columns name the student.
    keyed = cache(partial(with_matching_keys, of_log, asked, table, scores))

    @cache
    def sheets_for(ids: tuple[str, ...]) -> list[ScoreSheet]:
        wanted = [*student_columns(keyed(ids)), *enclosing, *conditions, *(rule.column for rule in rules)]
        quiet = Job(stopped=job.stopped)
        return [ScoreSheet(each, [*wanted, *shelf.held_before(each)], keyed(ids), ids, quiet) for each in scores]

    def filters(ids: tuple[str, ...]) -> Iterable[tuple[Remark, np.ndarray]]:
        return filtered_students(sheets_for(ids), rules, ids, asked) if rules else ()

    log = read_log(table, recipe, asked, extra, filters, job)
    of_scores = {role.name: keyed(log.everyone).role(role.name) for role in roles_in("scores")}
    chosen = chosen_labels(asked)
    recipe = replace(
        log.recipe.with_roles(of_scores),
        meanings=tuple((use.label, use.meaning) for use in log.check.labels),
        guessed=tuple(use.label for use in log.check.labels if fold(use.label) not in chosen),
        units=tuple(
            (unit.name, unit.use) for unit in log.check.units if unit.use != "keep" or _chosen(unit.name, asked)
        ),
    )
    if log.tests and log.tests[0] is None and recipe.outcome is None:
        recipe = replace(recipe.with_roles({"outcome": ()}), outcome="column")
    roster = Roster(log.columns, log.owner, log.actions.students, recipe, is_log=True)
    _check_ids(roster, recipe, asked)
    if "group" not in dict(asked.columns):
        recipe = without_answers_as_group(recipe, log.actions, roster, [name for name in conditions if name in in_log])
        conditions = condition_columns(recipe, [*scores, table])
    yield Reading(recipe, table, scores, log.check, log.actions)

    sheets = sheets_for(log.everyone)
    students, check = read_students(log, sheets, enclosing, conditions, recipe, asked)
    recipe = replace(recipe, outcome=kind_of(recipe))
    dataset = Dataset(
        name=_name_of(recipe.log.paths),
        actions=log.actions,
        students=students,
        simulated=log.simulated,
        recipe=recipe,
        check=check,
        tables=(log.columns.held, *(sheet.columns.held for sheet in sheets)),
        name_digests=name_digests(table, scores, recipe, job.part(1, 1)),
    )
    job.report(1, "Done")
    yield Reading(recipe, table, scores, check, log.actions, dataset)


def _name_of(paths: tuple[str, ...]) -> str:
    """Many files are likely named after students, so they go by their folder."""
    first = Path(paths[0])
    return (first.parent.name or first.stem) if len(paths) >= MANY_FILES else first.stem


def _check_ids(roster: Roster, recipe: Recipe, asked: Recipe) -> None:
    """Students of two schools who share a number must not become one."""
    shared = {column: roster.with_several(column) for column in place_columns(recipe, roster.columns.table)}
    # A few students do change class.
    few = {column: max(1, len(roster.students) // 3) if "class" in column.lower() else 0 for column in shared}
    if columns := tuple(column for column, ids in shared.items() if len(ids) > few[column]):
        key, ids = columns + recipe.role("student"), shared[columns[0]]
        raise ReadingQuestion(
            f"{counted(len(ids), 'id')}, such as {ids[0]}, can be found under more than one “{columns[0]}”. "
            "Are those different students?",
            asked,
            {
                f"Yes, tell them apart by {' and '.join(columns)}": asked.with_roles({"student": key}),
                "No, each id is one student": replace(asked, unique_ids=True),
            },
        )


def _chosen(unit: str, asked: Recipe) -> bool:
    return unit.casefold() in {name.casefold() for name, _ in asked.units}
