"""Read a log and its scores into a data set."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

import numpy as np

from core.apa import counted
from core.data.actions import Actions, Labels
from core.data.check import NEAR, UNSCORED, DataCheck, first_few
from core.data.dataset import Dataset
from core.data.recipe import ReadingQuestion, Recipe
from core.data.roles import ROLES, roles_in
from core.errors import InputError
from core.jobs import Job
from core.reading.assign import (
    Unassigned,
    locate,
    open_log,
    open_scores,
    place_columns,
    require,
    spare_columns,
    with_log_roles,
    with_student_roles,
)
from core.reading.columns import JOIN, Columns, is_among
from core.reading.log import Log, NoActions, read_log, student_lists
from core.reading.outcomes import kind_of, score
from core.reading.presets import preset_of
from core.reading.roster import Roster, near_matches, owners
from core.tables.table import SourceTable


@dataclass(frozen=True, eq=False)
class Reading:
    """As much as could be read: a data set, or the error and all that came before it."""

    recipe: Recipe  # with the guesses made so far
    log: SourceTable | None = None
    scores: SourceTable | None = None
    check: DataCheck | None = None
    actions: Actions | None = None
    dataset: Dataset | None = None
    error: InputError | None = None


def load(recipe: Recipe, job: Job | None = None) -> Dataset:
    *_, reading = _stages(recipe, job or Job())
    assert reading.dataset is not None
    return reading.dataset


def examine(recipe: Recipe, job: Job, reached: Callable[[Reading], object] = lambda reading: None) -> Reading:
    """Like `load`, for a user who is still pointing out columns. It tells of each stage that it has `reached`."""
    reading = Reading(recipe)
    try:
        for reading in _stages(recipe, job):
            reached(reading)
    except InputError as error:
        check = error.check if isinstance(error, NoActions) else reading.check
        # The traceback would keep every column alive.
        error.__context__ = None
        return replace(reading, check=check, error=error.with_traceback(None))
    return reading


def recipe_like(saved: Recipe | None, new: Recipe) -> Recipe:
    """Read other files the way a study's were read, wherever `new` makes no choice and the same columns exist."""
    if saved is None:
        return new
    log = open_log(new)
    scores = open_scores(new, new.scores) if new.scores else None
    tables = {"log": [log], "scores": [scores or log], "either": [scores or log, log]}
    roles = {
        name: columns
        for name, columns in saved.columns
        if columns and all(any(table.find(column) for table in tables[ROLES[name].file]) for column in columns)
    }
    of_log = {name: columns for name, columns in saved.columns if ROLES[name].file == "log"}
    if all(name in roles for name, columns in of_log.items() if columns):
        roles |= of_log  # the same kind of export, so what the study did without stays out
    if scores is None and saved.scores is not None:
        roles = {name: columns for name, columns in roles.items() if ROLES[name].file != "scores"}
    has_tests = "pre" in roles and "post" in roles and not new.role("outcome")
    return replace(
        new,
        columns=tuple({**roles, **dict(new.columns)}.items()),
        meanings=tuple({**dict(saved.meanings), **dict(new.meanings)}.items()),
        split_correct=saved.split_correct,
        hints_until_next=saved.hints_until_next,
        time_unit=new.time_unit or (saved.time_unit if "time" in roles else None),
        duration_unit=new.duration_unit or (saved.duration_unit if "duration" in roles else None),
        units=tuple({**dict(saved.units), **dict(new.units)}.items()),
        outcome=new.outcome or (saved.outcome if has_tests or new.score_tests else None),
        maximum=new.maximum or saved.maximum,
        unique_ids=new.unique_ids or saved.unique_ids,
    )


def _stages(asked: Recipe, job: Job) -> Iterator[Reading]:
    job.report(0, "Opening the files")
    table = open_log(asked)
    yield Reading(replace(asked, log=table.source), table)
    recipe = with_log_roles(asked, table, preset_of(table, asked.preset))
    yield Reading(recipe, table)
    scores = open_scores(asked, asked.scores) if asked.scores else None
    yield Reading(recipe, table, scores)
    recipe = with_student_roles(recipe, table, scores)
    yield Reading(recipe, table, scores)

    require(recipe, table, "student", "action")
    for rule in recipe.filters:
        if (holder := locate(rule.column, table, *filter(None, [scores]))[0]) is scores:
            require(recipe, holder, "score-student")
    sheet = _Scores(scores, table, recipe, job) if scores and recipe.role("score-student") else None
    extra = [column for column in _student_columns(recipe) if not (scores and scores.find(column))]
    extra += place_columns(recipe, table)
    log = read_log(table, recipe, asked, extra, sheet.filtered if sheet else lambda students: (), job)
    recipe = replace(
        recipe,
        meanings=tuple((use.label, use.meaning) for use in log.check.labels),
        units=tuple(
            (unit.name, unit.use) for unit in log.check.units if unit.use != "keep" or _chosen(unit.name, asked)
        ),
    )
    _check_ids(log, recipe, asked)
    yield Reading(recipe, table, scores, log.check, log.actions)

    if scores:
        require(recipe, scores, "score-student")
    dataset = _dataset(log, sheet, recipe, asked)
    job.report(1, "Done")
    yield Reading(dataset.recipe or recipe, table, scores, dataset.check, log.actions, dataset)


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
            " ".join(f"--column student={column}" for column in key) + ", or --unique-ids",
            {
                f"Yes, tell them apart by {' and '.join(columns)}": asked.with_roles({"student": key}),
                "No, each id is one student": replace(asked, unique_ids=True),
            },
        )


def _chosen(unit: str, asked: Recipe) -> bool:
    return unit.casefold() in {name.casefold() for name, _ in asked.units}


def _student_columns(recipe: Recipe) -> list[str]:
    return [column for role in roles_in("scores", "either") for column in recipe.role(role.name)]


class _Scores:
    """The scores file, read."""

    def __init__(self, table: SourceTable, log: SourceTable, recipe: Recipe, job: Job) -> None:
        self.recipe = recipe
        self.rules = [(table.find(rule.column), rule) for rule in recipe.filters if not log.find(rule.column)]
        names = [*map(table.find, _student_columns(recipe)), *(column for column, _ in self.rules)]
        self.columns = Columns(table, job.part(0, 0), filter(None, names))
        self.ids = self.columns.students(recipe.role("score-student"), JOIN if len(recipe.role("student")) > 1 else " ")

    def matches(self, students: tuple[str, ...]) -> dict[str, str]:
        return near_matches(students, self.ids.names) if self.recipe.match_near else {}

    def filtered(self, students: tuple[str, ...]) -> Iterator[tuple[str, np.ndarray]]:
        for column, rule in self.rules:
            assert column is not None
            owner = owners(self.ids, students, self.matches(students))
            # A student with no row here has none of the filter's values.
            fails = np.full(len(students) + 1, rule.keep and "" not in rule.values)
            fails[owner] = self.columns.fails(column, rule)
            yield f"student filtered by “{column}”", fails[:-1]

    def unmatched(self, log: Log, asked: Recipe) -> dict[str, list[str]]:
        students, near = log.actions.students, near_matches(log.everyone, self.ids.names)
        matches = near if self.recipe.match_near else {}
        scored, logged = {matches.get(name, name) for name in self.ids.names}, set(log.everyone)
        pairs = [f"{ours} ≈ {theirs}" for ours, theirs in near.items()]
        if not scored.intersection(students):
            text = f"No student in {self.columns.table.name} is in the log."
            if near and not matches:
                raise ReadingQuestion(
                    f"{text} Some ids differ only in case or leading zeros: {first_few(pairs, 3)}. Are they the same?",
                    "--match-near",
                    {"Yes, match them": replace(asked, match_near=True)},
                )
            raise InputError(
                f"{text} Its ids look like {first_few(self.ids.names[:3]) or 'blanks'}, and the log’s like "
                f"{first_few(students[:3])}. Check the student columns of both files."
            )
        return {
            UNSCORED: [name for name in students if name not in scored],
            "Students in the scores but not in the log": [
                name for name in self.ids.names if matches.get(name, name) not in logged
            ],
            "Near matches, accepted (scores ≈ log)" if matches else NEAR: pairs,
        }

    def notes(self) -> Iterator[str]:
        table = self.columns.table
        if nameless := int(((self.ids.codes < 0) & ~self.columns.empty()).sum()):
            yield f"Left out of the scores, for having no student: {counted(nameless, 'row')}."
        if unread := len(table.sheets) - len(table.source.sheets or ()):
            yield f"Not read: {counted(unread, 'other table')} in the scores’ workbook or zip."


def _dataset(log: Log, sheet: _Scores | None, recipe: Recipe, asked: Recipe) -> Dataset:
    students, table = log.actions.students, log.columns.table
    roster = in_log = Roster(log.columns, log.owner, students, asked, is_log=True)
    lists, notes = {}, log.check.notes
    if sheet:
        lists, notes = sheet.unmatched(log, asked), (*notes, *sheet.notes())
        roster = Roster(sheet.columns, owners(sheet.ids, students, sheet.matches(log.everyone)), students, asked)

    def labels(role: str) -> Labels | None:
        sources = ((roster if roster.columns.table.find(column) else in_log, column) for column in recipe.role(role))
        return next((source.labels(source.columns.table.find(column) or column) for source, column in sources), None)

    check, outcome, kind = log.check, None, kind_of(recipe)
    unclear = sheet and (recipe.role("pre") or spare_columns(recipe, sheet.columns.table))
    if kind is None and sheet and unclear and "outcome" not in dict(asked.columns):
        raise Unassigned(
            f"Which column of {sheet.columns.table.name} holds the outcome, or which two the pre- and post-test?",
            "outcome",
            sheet.columns.table,
        )
    if kind:
        if kind == "column" and not recipe.role("post"):
            require(recipe, roster.columns.table, "outcome")
        elif kind != "column" and not log.tests:
            require(recipe, roster.columns.table, "pre", "post")
        scored = score(roster, kind, recipe, log.tests)
        outcome = replace(scored.outcome, classes=labels("class"))
        lacking = np.isnan(outcome.values)
        if lacking.all():
            raise InputError(f"No student of the log has a value for the outcome ({scored.how}). Check those columns.")
        explained = is_among(students, lists.get(UNSCORED, []))
        for reason, whom in {**scored.missing, "Students with a missing score": lacking}.items():
            lists[reason] = list(compress(students, whom & ~explained))
            explained |= whom
        check = replace(check, outcome=scored.how, scored=int((~lacking).sum()))
    for role in ("class", "group"):
        for column in recipe.role(role):
            if not (sheet and sheet.columns.table.find(column)):
                lists[f"Students in more than one {role}, given their commonest"] = in_log.with_several(column)
    check = replace(check, lists=check.lists + student_lists(lists), notes=notes)
    simulated = table.find("simulated") is not None
    name = Path(recipe.log.paths[0]).stem
    return Dataset(name, log.actions, outcome, labels("group"), simulated, replace(recipe, outcome=kind), check)
