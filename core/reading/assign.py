"""Give each role its columns: the user's choice, else the format's, else by the usual names."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from core.data.recipe import Recipe
from core.data.remarks import first_few
from core.data.roles import ROLES, roles_in, usual_column
from core.errors import InputError, Remedy
from core.reading.presets import MOODLE, PLAIN, Preset, Roles
from core.tables.table import Headings, SideBySide, SourceTable, plain, words

TableType = TypeVar("TableType", bound=Headings)


def with_log_roles(recipe: Recipe, log: SourceTable, preset: Preset) -> Recipe:
    roles = _chosen(recipe, "log", log)
    if preset.roles:
        guessed = preset.roles(log)
    else:
        guessed = _usual("log", log, roles)
        guessed["student"] = guessed["student"] or _repeating(log, "id") or _repeating(log, "name")
        guessed["action"] = guessed["action"] or _flags(log) or _found(log, "outcome")
        guessed["view"] = guessed["view"] or _numbering(log, "view") or _numbering(log, "visit")
        time = roles.get("time", guessed["time"])
        if not time or not all(map(_is_time_of_day, log.sample(time[0])[1:20])):
            guessed["date"] = ()
        if not time or "start" not in plain(time[0]):
            guessed["end"] = ()
    filled = {role.name: roles.get(role.name, guessed.get(role.name, ())) for role in roles_in("log")}
    return replace(recipe, preset=preset.name, log=log.source).with_roles(filled)


def with_student_roles(recipe: Recipe, log: Headings, sheets: Sequence[SourceTable]) -> Recipe:
    """Fill in the roles that describe students. The log may hold them, but is guessed at only without `sheets`."""
    scores = SideBySide(sheets) if sheets else None
    tables = [table for table in (scores, log) if table is not None]
    roles = _chosen(recipe, "scores", *tables)
    guessed = _usual("scores", scores or log, roles)
    if scores is None:
        # In a log, a column called "outcome" or "score" is about one action.
        guessed["outcome"] = _found(log, "MCAS") or _found(log, "gain")
        roles["score-student"] = ()
    else:
        roles["score-student"] = _keys(recipe, sheets, roles)
        guessed |= _tests(scores, guessed)
    if "outcome" not in roles and all(roles.get(name, guessed[name]) for name in ("pre", "post")):
        guessed["outcome"] = () if recipe.outcome != "column" else guessed["outcome"]
    elif "post" in roles:
        guessed["outcome"] = ()
    filled = {role.name: roles.get(role.name, guessed[role.name]) for role in roles_in("scores")}

    chosen = _chosen(recipe, "either", *tables)
    taken = {**dict(recipe.columns), **filled, "covariate": (), "extra": ()}
    # The school in a key of school and number is still where the student was taught.
    taken |= {key: () for key in ("student", "score-student") if len(taken.get(key, ())) > 1}
    for role in roles_in("either"):
        filled[role.name] = chosen.get(role.name, _usual("either", SideBySide(tables), taken)[role.name])
    recipe = replace(recipe, scores=tuple(sheet.source for sheet in sheets)).with_roles(filled)
    # Where a table holds just one thing about each student, that is the outcome.
    spare = spare_columns(recipe, scores) if scores and filled["score-student"] else ()
    if len(spare) == 1 and "outcome" not in roles and not any(filled[name] for name in ("pre", "post", "outcome")):
        return recipe.with_roles({"outcome": spare})
    return recipe


def key_of(recipe: Recipe, sheet: Headings) -> tuple[str, ...]:
    """The columns that name the student in one file of scores. Files may call them differently."""
    return tuple(column for name in recipe.role("score-student") if (column := sheet.find(name)))


def _keys(recipe: Recipe, sheets: Sequence[Headings], chosen: Roles) -> tuple[str, ...]:
    """The chosen columns of ids, and a guess for each file that has none of them."""
    keys = chosen.get("score-student")
    if keys == ():
        return ()
    keys = keys or ()
    others = {role: columns for role, columns in chosen.items() if role != "score-student"}
    for sheet in sheets:
        if not any(map(sheet.find, keys)):
            # Moodle's log has full names, and its grade book has them in two parts.
            parts = _found(sheet, "First name", "Last name") or _found(sheet, "First name", "Surname")
            names = parts if recipe.preset == MOODLE.name else ()
            keys += _found(sheet, *recipe.role("student")) or names or _usual("scores", sheet, others)["score-student"]
    return keys


def spare_columns(recipe: Recipe, scores: Headings) -> tuple[str, ...]:
    """Those that hold something, and have no role and no filter."""
    used = [column for role in roles_in("scores", "either") for column in recipe.role(role.name)]
    used += [scores.find(rule.column) or "" for rule in recipe.filters]
    return tuple(column for column in scores.columns if column not in used and scores.sample(column))


def place_columns(recipe: Recipe, log: Headings) -> list[str]:
    """Columns such as the school, within which ids often start again, that are not part of the student's key."""
    if recipe.unique_ids or recipe.preset != PLAIN.name:
        return []
    place = re.compile("(country|cnt|site|school|class(room)?)(id|name|code)?")
    return [column for column in log.columns if place.fullmatch(plain(column)) and column not in recipe.role("student")]


def require(recipe: Recipe, table: Headings, *names: str) -> None:
    for role in map(ROLES.__getitem__, names):
        if not recipe.role(role.name):
            raise Unassigned(f"Which column of {table.name} holds the {role.caption.lower()}?", role.name, table)


class Unassigned(InputError):
    """A role that must have a column has none."""

    def __init__(self, question: str, role: str, table: Headings) -> None:
        super().__init__(f"{question} The columns are: {first_few(table.columns, 25)}.", Remedy("columns", role))
        self.question, self.role, self.columns = question, role, table.columns


def _found(table: Headings, *names: str) -> tuple[str, ...]:
    """All of these columns, or none."""
    columns = tuple(column for name in names if (column := table.find(name)))
    return columns if len(columns) == len(names) else ()


def _is_time_of_day(cell: str) -> bool:
    """Spreadsheets put a time without a date in 1899."""
    return ":" in cell and bool(re.fullmatch(r"(1899-\S+ )?[\d:.,]+ ?([ap]\.?m\.?)?", cell.lower()))


def _repeating(log: Headings, name: str) -> tuple[str, ...]:
    """An id that differs in every row is the row's."""
    return tuple(column for column in _found(log, name) if len(set(log.sample(column))) < len(log.sample(column)))


def _numbering(log: Headings, name: str) -> tuple[str, ...]:
    return tuple(column for column in _found(log, name) if "".join(log.sample(column)).isdecimal())


def _tests(scores: Headings, guessed: Roles) -> Roles:
    """The pre- and post-test under longer names, such as "Pre-test (maths)", if there is just one of each."""
    named = {
        test: guessed[test]
        or tuple(column for column in scores.columns if {test, f"{test}test"} & set(words(column).split()))
        for test in ("pre", "post")
    }
    if len(named["pre"]) == len(named["post"]) == 1 and named["pre"] != named["post"]:
        return named
    # With several pre-tests to choose from, the post-test alone is not what the user means.
    return {"post": ()} if len(named["pre"]) > 1 else {}


def _flags(log: Headings) -> tuple[str, ...]:
    columns = _found(log, "hint", "correct")
    return (
        columns if columns and {cell.lower() for cell in log.sample(columns[0])} <= {"0", "1", "true", "false"} else ()
    )


def _chosen(recipe: Recipe, file: str, *tables: Headings) -> Roles:
    roles = {}
    for name, columns in recipe.columns:
        if name not in ROLES:
            raise InputError(f"“{name}” is not a role. Choose one of: {', '.join(ROLES)}.")
        if ROLES[name].file != file:
            continue
        if len(columns) > 1 and not ROLES[name].several:
            raise InputError(f"The {name} role takes one column, but was given {first_few(columns)}.")
        roles[name] = tuple(dict.fromkeys(locate(column, *tables)[1] for column in columns))
    return roles


def locate(column: str, *tables: TableType) -> tuple[TableType, str]:
    """The first table that has this column, and how it spells the name."""
    for table in tables:
        if found := table.find(column):
            return table, found
    there = first_few([name for table in tables for name in table.columns], 25)
    raise InputError(f"{' and '.join(table.name for table in tables)}: no column “{column}”. The columns are: {there}.")


def _usual(file: str, table: Headings, chosen: Roles) -> Roles:
    """No column is guessed for two roles."""
    taken = {column for columns in chosen.values() for column in columns}
    roles: Roles = {}
    for role in roles_in(file):
        free = [(column, plain(column)) for column in table.columns if column not in taken]
        column = None if role.name in chosen else usual_column(role, free)
        roles[role.name] = (column,) if column else ()
        taken.update(roles[role.name])
    return roles
