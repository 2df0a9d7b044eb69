"""Read a log and its scores into a data set."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from core.apa import counted
from core.data.actions import Actions
from core.data.check import DataCheck
from core.data.dataset import Dataset
from core.data.recipe import ReadingQuestion, Recipe
from core.errors import InputError
from core.jobs import Job
from core.reading.assign import (
    key_of,
    locate,
    place_columns,
    require,
    with_log_roles,
    with_student_roles,
)
from core.reading.classes import condition_columns, enclosing_columns
from core.reading.log import Log, NoActions, read_log
from core.reading.name_columns import name_digests
from core.reading.outcomes import kind_of
from core.reading.presets import preset_of
from core.reading.roster import Roster
from core.reading.sheets import ScoreSheet, filtered_students
from core.reading.shelf import Shelf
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
        shelf.forget(lacking.table.source.paths)
        yield from _stages(asked, job, shelf)


def _read(asked: Recipe, job: Job, shelf: Shelf) -> Iterator[Reading]:
    job.report(0, "Opening the files")
    table = shelf.log(asked)
    yield Reading(replace(asked, log=table.source), table)
    recipe = with_log_roles(asked, table, preset_of(table, asked.preset))
    yield Reading(recipe, table)
    scores = shelf.scores(asked)
    yield Reading(recipe, table, scores)
    recipe = with_student_roles(recipe, table, scores)
    yield Reading(recipe, table, scores)

    require(recipe, table, "student", "action")
    rules = [rule for rule in recipe.filters if locate(rule.column, table, *scores)[0] is not table]
    enclosing = enclosing_columns(recipe, [*scores, table])
    conditions = condition_columns(recipe, [*scores, table])
    about_students = [*student_columns(recipe), *enclosing, *conditions]

    def read_sheets() -> list[ScoreSheet]:
        wanted = [*about_students, *(rule.column for rule in rules)]
        return [ScoreSheet(each, [*wanted, *shelf.held_before(each)], recipe, job.part(0, 0)) for each in scores]

    # Where a file's ids have yet to be pointed out, the log is read first, so that its check can be shown meanwhile.
    sheets = read_sheets() if rules or all(key_of(recipe, each) for each in scores) else []
    in_log = [name for name in about_students if not SideBySide(scores).find(name)] + place_columns(recipe, table)
    extra = filter(None, map(table.find, [*in_log, *recipe.role("extra")]))
    log = read_log(table, recipe, asked, extra, partial(filtered_students, sheets, rules), job)
    recipe = replace(
        log.recipe,
        meanings=tuple((use.label, use.meaning) for use in log.check.labels),
        units=tuple(
            (unit.name, unit.use) for unit in log.check.units if unit.use != "keep" or _chosen(unit.name, asked)
        ),
    )
    _check_ids(log, recipe, asked)
    yield Reading(recipe, table, scores, log.check, log.actions)

    sheets = sheets or read_sheets()
    students, check = read_students(log, sheets, enclosing, conditions, recipe, asked)
    recipe = replace(recipe, outcome=kind_of(recipe))
    dataset = Dataset(
        name=Path(recipe.log.paths[0]).stem,
        actions=log.actions,
        students=students,
        simulated=table.find("simulated") is not None,
        recipe=recipe,
        check=check,
        tables=(log.columns.held, *(sheet.columns.held for sheet in sheets)),
        name_digests=name_digests(table, scores, recipe, job.part(1, 1)),
    )
    job.report(1, "Done")
    yield Reading(recipe, table, scores, check, log.actions, dataset)


def _check_ids(log: Log, recipe: Recipe, asked: Recipe) -> None:
    """Students of two schools who share a number must not become one."""
    roster = Roster(log.columns, log.owner, log.actions.students, recipe, is_log=True)
    shared = {column: roster.with_several(column) for column in place_columns(recipe, log.columns.table)}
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
