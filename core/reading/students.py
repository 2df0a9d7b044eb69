"""From the scores, and the log's own columns about students, to what is known of each student."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import compress

import numpy as np

from core.data.actions import Labels
from core.data.check import DataCheck
from core.data.recipe import Recipe
from core.data.remarks import Remark, clauses
from core.data.roles import roles_in
from core.data.students import Absent, Grouping, Students, Variable
from core.errors import InputError
from core.reading.assign import Unassigned, likely_columns, require, spare_columns
from core.reading.classes import classes_of, describes_students
from core.reading.columns import is_among
from core.reading.log import Log, student_lists
from core.reading.outcomes import Scored, kind_of, outcomes_of
from core.reading.roster import Roster, StudentColumns
from core.reading.score_checks import Scores
from core.reading.sheets import ScoreSheet, sheet_matches, unmatched_students
from core.reading.variables import kept_variables
from core.tables.table import SideBySide


def student_columns(recipe: Recipe) -> list[str]:
    return [column for role in roles_in("scores", "either") for column in recipe.role(role.name)]


def read_students(
    log: Log,
    sheets: Sequence[ScoreSheet],
    enclosing: Sequence[str],
    conditions: Sequence[str],
    recipe: Recipe,
    asked: Recipe,
) -> tuple[Students, DataCheck]:
    """The students' variables, and the log's data check with what was found about them.

    `recipe` is `asked` with its guesses filled in. The `enclosing` columns may tell classes apart, and the `conditions`
    are allowed for though they have no role.
    """
    ids = log.actions.students
    lists = unmatched_students(sheets, log, asked) if sheets else {}
    columns = _columns_of(ids, log.owner, log, sheets, asked)
    check, notes = log.check, [note for sheet in sheets for note in sheet.notes()]
    scores = Scores(columns, asked)
    scored = _outcomes(scores, log, recipe, asked)
    notes += [*sheet_matches(sheets, log), *dict.fromkeys(scores.notes)]
    lists |= {reason: list(compress(ids, whom)) for reason, whom in scores.lists.items()}
    if scored:
        lacking = np.isnan(scored[0].outcome.values)
        explained = is_among(ids, lists.get(Remark("unscored"), []))
        for reason, whom in {**scored[0].missing, Remark("no-score"): lacking}.items():
            lists[reason] = list(compress(ids, whom & ~explained))
            explained |= whom
        check = replace(check, outcome=scored[0].how, scored=int((~lacking).sum()))

    classes, class_columns = classes_of(columns, recipe, enclosing)
    if len(class_columns) > len(recipe.role("class")):
        notes.append(Remark("nested-classes", tuple(class_columns)))
    elif recipe.role("class") and not class_columns:
        notes.append(Remark("no-class", recipe.role("class")))
    compared_within = {("group", column.name) for column in log.actions.columns}
    for role, names in {"class": recipe.role("class") if class_columns else (), "group": recipe.role("group")}.items():
        in_log = [column for column in names if columns.is_in_log(column) and (role, column) not in compared_within]
        mixed = (student for column in in_log for student in columns.log.with_several(column))
        lists[Remark("several-values", (role,))] = list(dict.fromkeys(mixed))
    groupings = _groupings(columns, recipe.role("group"))
    controlled = _groupings(columns, [name for name in conditions if describes_students(columns, name)])
    divisions = {Remark("classless"): classes} if classes else {}
    divisions |= {Remark("groupless", (each.name,)): each.groups for each in (*groupings, *controlled)}
    unscored = is_among(ids, lists.get(Remark("unscored"), []))
    lists |= {reason: list(compress(ids, (labels.codes < 0) & ~unscored)) for reason, labels in divisions.items()}
    measures, categories = kept_variables(columns, recipe.role("extra"))
    absent = _columns_of(tuple(lists.get(Remark("unlogged"), ())), np.full_like(log.owner, -1), log, sheets, asked)
    students = Students(
        outcomes=tuple(each.outcome for each in scored),
        classes=classes,
        groupings=groupings,
        conditions=controlled,
        class_columns=tuple(class_columns) if classes else (),
        measures=measures,
        categories=categories,
        absent=_absent(absent, classes, recipe.with_roles({"class": tuple(class_columns)}), asked),
    )
    return students, replace(check, lists=check.lists + student_lists(lists), notes=(*check.notes, *notes))


def _columns_of(
    ids: tuple[str, ...], owner: np.ndarray, log: Log, sheets: Sequence[ScoreSheet], asked: Recipe
) -> StudentColumns:
    rosters = (Roster(sheet.columns, sheet.owners(ids, log.everyone), ids, asked) for sheet in sheets)
    return StudentColumns(tuple(rosters), Roster(log.columns, owner, ids, asked, is_log=True))


def _absent(columns: StudentColumns, known: Labels | None, recipe: Recipe, asked: Recipe) -> Absent | None:
    """What cannot be read of them is left unknown, since no analysis rests on them."""
    if not columns.log.students:
        return None
    absent, kind = Absent(np.full(len(columns.log.students), -1 if known else 0)), kind_of(recipe)
    with suppress(InputError):
        if known and (classes := classes_of(columns, recipe, ())[0]):
            code = {name: place for place, name in enumerate(dict.fromkeys((*known.names, *classes.names)))}
            absent = Absent(np.array([code.get(name, -1) for name in classes.texts]))
        if kind and not recipe.score_tests:
            scored = outcomes_of(Scores(columns, asked), kind, recipe.with_roles({"covariate": ()}), None)
            absent = replace(
                absent, outcomes=tuple(Variable(each.outcome.name, each.outcome.values) for each in scored)
            )
    return absent


def _groupings(columns: StudentColumns, names: Sequence[str]) -> tuple[Grouping, ...]:
    return tuple(Grouping(name, groups) for name in names if (groups := columns.labels(name)))


def _outcomes(scores: Scores, log: Log, recipe: Recipe, asked: Recipe) -> list[Scored]:
    kind, columns = kind_of(recipe), scores.columns
    table = SideBySide([roster.columns.table for roster in columns.sheets or [columns.log]])
    if kind is None:
        unclear = columns.sheets and (recipe.role("pre") or spare_columns(recipe, table))
        if unclear and "outcome" not in dict(asked.columns):
            question = f"Which column of {table.name} holds the outcome, or which two the pre- and post-test?"
            raise Unassigned(question, "outcome", table, likely_columns(recipe, table, "outcome"))
        return []
    if kind == "column" and not (recipe.role("post") or log.tests):
        require(recipe, table, "outcome")
    elif kind != "column" and not log.tests:
        require(recipe, table, "pre", "post")
    found = outcomes_of(scores, kind, recipe, log.tests)
    for scored in found:
        if np.isnan(scored.outcome.values).all():
            raise InputError(
                f"No student of the log has a value for the outcome ({clauses(scored.how)}). Check those columns."
            )
    return found
