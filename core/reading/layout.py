"""From a log as its file lays it out to a table with one row per action, whose columns can be given roles."""

from dataclasses import replace

from core.data.recipe import Recipe
from core.data.roles import ROLES, usual_column
from core.errors import InputError
from core.reading.datashop import with_named_conditions
from core.reading.lookups import joined
from core.reading.moodle import with_user_ids
from core.reading.presets import DATASHOP, MOODLE, PLAIN, PRESETS
from core.tables.file_table import FileTable
from core.tables.one_cell import split
from core.tables.table import FILE_NAME, SourceTable, find_column, plain
from core.tables.wide import SEQUENCE, unpivoted


def laid_out(table: SourceTable, recipe: Recipe) -> SourceTable:
    """What a study holds is already laid out, but for its lookup tables."""
    if isinstance(table, FileTable):
        named = [name for _, columns in recipe.columns for name in columns]
        named += [rule.column for rule in recipe.filters] + [name for each in recipe.lookups for name in each.on]
        is_one_file = len({part.stem for part in table.parts}) == 1
        table = table if is_one_file and not find_column(named, FILE_NAME) else replace(table, names_files=True)
        if MOODLE.fits(table):
            table = with_user_ids(table)
        elif DATASHOP.fits(table) and not table.source.wide:
            table = with_named_conditions(table, recipe)
        else:
            table = _one_row_per_action(table, recipe)
    for lookup in recipe.lookups:
        table = joined(table, lookup)
    return table


def _one_row_per_action(table: SourceTable, recipe: Recipe) -> SourceTable:
    is_wide = table.source.wide
    if is_wide is False or (is_wide is None and _is_long(table, recipe)):
        return table
    chosen = [name for role, columns in recipe.columns if role != "action" for name in columns]
    taken = [*chosen, *filter(None, (_usual(table, role) for role in ("student", "class", "group", "session")))]
    spare = [name for name in table.columns if not find_column(taken, name)]
    long: SourceTable | None = unpivoted(table, spare, False, recipe.earlier_rules)
    if long is None and not recipe.earlier_rules:
        # A column of sequences may well be headed like the number that each row is given.
        ids = _students(table)
        long = split(table, [*spare, *table.find_all(SEQUENCE)], False, students_repeat=len(set(ids)) < len(ids))
    if long is None and is_wide:
        long = unpivoted(table, spare, True, recipe.earlier_rules) or split(table, spare, True)
        if long is None:
            raise InputError(f"{table.name} has too few columns for each row to be a sequence.")
    return long or table


def _is_long(table: SourceTable, recipe: Recipe) -> bool:
    """Whether the table, or the user, says that each row is one action."""
    if any(preset.fits(table) for preset in PRESETS.values() if preset is not PLAIN):
        return True
    if any(map(table.find, recipe.role("action"))):
        return True
    ids = _students(table)
    has_one_row_each = len(set(ids)) == len(ids) > 1
    return bool(_usual(table, "action") or _usual(table, "time")) and not has_one_row_each


def _students(table: SourceTable) -> list[str]:
    """Return the first cells of the column that is named as the student's, if there is one."""
    return table.sample(student) if (student := _usual(table, "student")) else []


def _usual(table: SourceTable, role: str) -> str | None:
    return usual_column(ROLES[role], ((name, plain(name)) for name in table.columns))
