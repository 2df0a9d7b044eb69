"""Give each role its columns: the user's choice, else the format's, else by their names and what they hold."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from core.data.recipe import Recipe
from core.data.remarks import first_few
from core.data.roles import ROLES, is_weight, roles_in, usual_columns
from core.errors import InputError, Remedy
from core.reading.answers_only import answer_roles
from core.reading.clock_columns import clock_roles
from core.reading.contents import could_hold
from core.reading.datashop import CONDITION_NAME, NAMED_CONDITION
from core.reading.glimpse import Doubt, Glimpse, Roles
from core.reading.presets import MOODLE, PLAIN, XAPI, Preset
from core.reading.score_columns import course_total, matching_key, named_total, tests_among
from core.reading.start_stop import status_column, status_doubt
from core.reading.student_column import MOST_OFFERED, VAGUE_NAMES, likely_students, student_column
from core.reading.timing import TIMED_ROLES
from core.tables.held import measures_in
from core.tables.table import Headings, SideBySide, SourceTable, plain
from core.tables.timestamps import is_time_of_day
from core.tables.wide import SEQUENCE

TableType = TypeVar("TableType", bound=Headings)


def with_log_roles(recipe: Recipe, log: SourceTable, preset: Preset) -> Recipe:
    return log_roles_and_doubt(recipe, log, preset)[0]


def log_roles_and_doubt(recipe: Recipe, log: SourceTable, preset: Preset) -> tuple[Recipe, Doubt | None]:
    """The recipe with every role of the log filled in, and what the user must still be asked about them."""
    chosen, doubt = _chosen(recipe, "log", log), None
    if preset.roles:
        guessed = preset.roles(log)
        if not guessed["time"] and "time" not in chosen:
            guessed, doubt = _with_other_clock(log, guessed | chosen)
        guessed["skill"] = guessed.get("skill") or _usual("log", log, chosen)["skill"]
    else:
        others = {role: columns for role, columns in recipe.columns if role not in chosen and role != "extra"}
        guessed, doubt = _plain_roles(log, chosen, [name for columns in others.values() for name in columns])
    filled = {role.name: chosen.get(role.name, guessed.get(role.name, ())) for role in roles_in("log")}
    return replace(recipe, preset=preset.name, log=log.source).with_roles(filled), doubt


def _with_other_clock(log: SourceTable, roles: Roles) -> tuple[Roles, Doubt | None]:
    """Return a known format's roles with any clock that it holds under a name of its own."""
    settled = {role: columns for role, columns in roles.items() if columns} | {"order": (), "end": ()}
    every = {role.name: roles.get(role.name, ()) for role in roles_in("log")}
    return clock_roles(Glimpse(log, every["student"]), every, settled, log.columns)


def _plain_roles(log: SourceTable, chosen: Roles, of_students: Sequence[str]) -> tuple[Roles, Doubt | None]:
    def spare(roles: Roles) -> list[str]:
        taken = {*of_students, *(name for columns in roles.values() for name in columns)}
        return [name for name in log.columns if name not in taken]

    roles = _usual("log", log, chosen) | chosen
    if "status" not in chosen and (status := status_column(log, spare(chosen))):
        # Unless it is all that says what was done.
        beside = _usual("log", log, chosen | {"status": status}) | chosen | {"status": status}
        roles = beside if beside["action"] or not roles["action"] else roles
    if "action" not in chosen:
        # Free text is refused later, with its reason.
        named = usual_columns(ROLES["action"], ((name, plain(name)) for name in spare(roles)))
        roles["action"] = roles["action"] or _flags(log) or _found(log, "outcome") or tuple(named)[:1]
    if "view" not in chosen:
        roles["view"] = roles["view"] or _numbering(log, "view") or _numbering(log, "visit")
    if "student" not in chosen and all(plain(name) in VAGUE_NAMES for name in roles["student"]):
        roles["student"] = student_column(log, roles, spare(roles | {"student": ()}))
    if log.per_row > 1:
        return _wide_roles(log, roles, chosen), None
    if "action" not in chosen and not roles["action"]:
        roles |= answer_roles(log, roles, spare(roles))
    if "date" not in chosen and not (roles["time"] and all(map(is_time_of_day, log.sample(roles["time"][0])[1:20]))):
        roles["date"] = ()
    if "end" not in chosen and not (roles["time"] and "start" in plain(roles["time"][0])):
        roles["end"] = ()
    glimpse = Glimpse(log, roles["student"])
    roles, doubt = clock_roles(glimpse, roles, chosen, spare(roles))
    in_turn = None if "status" in chosen else status_doubt(glimpse, roles, spare(roles))
    return roles, doubt or in_turn


def _wide_roles(log: SourceTable, roles: Roles, chosen: Roles) -> Roles:
    """Each row is a session. A time that a whole row shares does not time its actions."""
    per_position = log.columns[log.columns.index(SEQUENCE) + 1 :]
    timed = {role: tuple(name for name in roles[role] if name in per_position) for role in TIMED_ROLES}
    session = () if roles["student"] == (SEQUENCE,) or roles["problem"] else (SEQUENCE,)
    return roles | timed | {"session": roles["session"] or session} | chosen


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
        guessed["outcome"] = (
            guessed["outcome"] or next(filter(None, map(course_total, sheets)), ()) or named_total(scores)
        )
        guessed |= tests_among(sheets, scores, guessed)
    if "outcome" not in roles and all(roles.get(name, guessed[name]) for name in ("pre", "post")):
        guessed["outcome"] = () if recipe.outcome != "column" else guessed["outcome"]
    elif "post" in roles:
        guessed["outcome"] = ()
    filled = {role.name: roles.get(role.name, guessed[role.name]) for role in roles_in("scores")}

    chosen = _chosen(recipe, "either", *tables)
    taken = {**dict(recipe.columns), **filled, "covariate": (), "extra": ()}
    # The school in a key of school and number is still where the student was taught.
    taken |= {key: () for key in ("student", "score-student") if len(taken.get(key, ())) > 1}
    usual = _usual("either", SideBySide(tables), taken)
    if any(CONDITION_NAME.fullmatch(plain(name)) and log.find(name) for name in usual["group"]):
        usual["group"] = tuple(filter(NAMED_CONDITION.fullmatch, log.columns))[:1] or usual["group"]
    filled |= {role.name: chosen.get(role.name, usual[role.name]) for role in roles_in("either")}
    recipe = replace(recipe, scores=tuple(sheet.source for sheet in sheets)).with_roles(filled)
    # Where a table holds just one thing about each student, that is the outcome.
    spare = spare_columns(recipe, scores) if scores and filled["score-student"] else ()
    spare = tuple(name for name in spare if not is_weight(name))
    if len(spare) == 1 and "outcome" not in roles and not any(filled[name] for name in ("pre", "post", "outcome")):
        return recipe.with_roles({"outcome": spare})
    return recipe


def key_of(recipe: Recipe, sheet: Headings) -> tuple[str, ...]:
    """The columns that name the student in one file of scores. Files may call them differently."""
    return tuple(column for name in recipe.role("score-student") if (column := sheet.find(name)))


def with_matching_keys(
    recipe: Recipe, asked: Recipe, log: Headings, sheets: Sequence[SourceTable], students: Sequence[str]
) -> Recipe:
    """Like `with_student_roles`, with those columns of each file as its key that hold the log's `students`."""
    guessed = with_student_roles(recipe, log, sheets)
    if dict(asked.columns).get("score-student") == ():
        return guessed
    keys = (matching_key(each, key_of(guessed, each), bool(key_of(asked, each)), guessed, students) for each in sheets)
    key = tuple(dict.fromkeys(name for own in keys for name in own))
    return with_student_roles(recipe.with_roles({"score-student": key}), log, sheets) if key else guessed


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
    if recipe.unique_ids or recipe.preset not in (PLAIN.name, XAPI.name):
        return []
    place = re.compile("(country|cnt|site|school|class(room)?)(id|name|code)?")
    return [column for column in log.columns if place.fullmatch(plain(column)) and column not in recipe.role("student")]


def require(recipe: Recipe, table: Headings, *names: str) -> None:
    for role in map(ROLES.__getitem__, names):
        if not recipe.role(role.name):
            question = f"Which column of {table.name} holds the {role.caption.lower()}?"
            raise Unassigned(question, role.name, table, likely_columns(recipe, table, role.name))


def likely_columns(recipe: Recipe, table: Headings, role: str) -> list[str]:
    """The few columns with no role that could have this one, for the user to choose among."""
    taken = {name for other, columns in recipe.columns if other not in ("session", "extra") for name in columns}
    spare = [name for name in table.columns if name not in taken]
    if role == "student":
        return likely_students(table, [name for name in spare if could_hold(role, table, name)])
    if role == "action":
        spare = [name for name in spare if any(re.match(r"\W*[^\W\d]", cell) for cell in table.sample(name)[:5])]
        return likely_students(table, spare, most=len(spare))[::-1][:MOST_OFFERED]
    if role != "outcome":
        return []
    # Totals come last in a grade book.
    return [name for name in reversed(measures_in(table)) if name in spare and not is_weight(name)][:MOST_OFFERED]


class Unassigned(InputError):
    """A role that must have a column has none."""

    def __init__(self, question: str, role: str, table: Headings, likely: Sequence[str] = ()) -> None:
        super().__init__(f"{question} The columns are: {first_few(table.columns, 25)}.", Remedy("columns", role))
        self.question, self.role, self.columns, self.likely = question, role, table.columns, tuple(likely)


def _found(table: Headings, *names: str) -> tuple[str, ...]:
    """All of these columns, or none."""
    columns = tuple(column for name in names if (column := table.find(name)))
    return columns if len(columns) == len(names) else ()


def _numbering(log: Headings, name: str) -> tuple[str, ...]:
    return tuple(column for column in _found(log, name) if "".join(log.sample(column)).isdecimal())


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
        named = () if role.name in chosen else usual_columns(role, free)
        column = next((name for name in named if could_hold(role.name, table, name)), None)
        roles[role.name] = (column,) if column else ()
        taken.update(roles[role.name])
    return roles
