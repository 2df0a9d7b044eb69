"""Moodle's log report, in any language. Its users' ids are only in the descriptions, which are always in English."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from core.data.actions import Labels
from core.data.names import is_unspaced
from core.data.recipe import Recipe
from core.data.remarks import Remark
from core.reading.columns import Columns, in_natural_order, natural_key
from core.reading.screening import Screened
from core.tables.reshaped import Extracted
from core.tables.table import FILE_NAME, SourceTable
from core.tables.timestamps import is_timestamp

USER_ID = "User id"
# Each column's English heading, and how far before Origin it stands.
_COLUMNS = {"User full name": 6, "Event context": 4, "Event name": 2, "Description": 1}
_ORIGINS = {"web", "ws", "cli", "restore"}
_ANONYMOUS = "-"


def is_moodle(table: SourceTable) -> bool:
    return all(map(table.find, ("Time", "User full name", "Event context", "Event name"))) or bool(_origin(table))


def _origin(table: SourceTable) -> int | None:
    """Return where the column is that says how each event came: the eighth of nine, or the ninth in a site's log.

    The last columns are often removed for anonymity. The first ones then show where it would have been.
    """
    places = range(7, min(9, len(table.columns))) if len(table.columns) <= 16 else ()
    stated = (at for at in places if set() < set(table.sample(table.columns[at])) <= _ORIGINS)
    return next(stated, None) or next((at + 7 for at in (0, 1) if _begins_at(table, at)), None)


def _begins_at(table: SourceTable, first: int) -> bool:
    """Return whether the columns from this one on are the time, user, affected user, context, component and event."""
    names = _own_columns(table)[first:]
    if not 6 <= len(names) <= 9:
        return False
    time, _, affected, context, _, event = map(table.sample, names[:6])
    # Few events affect another user, and a context reads "Forum: News".
    return (
        bool(event)
        and 2 * sum(map(is_timestamp, time)) > len(event)
        and _ANONYMOUS in affected
        and 2 * sum(re.match(r"[^\d:]+[:：]\s*[^/\s]", cell) is not None for cell in context) > len(event)
    )


def _own_columns(table: SourceTable) -> list[str]:
    return [name for name in table.columns if name not in (USER_ID, FILE_NAME)]


def _column(table: SourceTable, english: str) -> tuple[str, ...]:
    if column := table.find(english):
        return (column,)
    at = (_origin(table) or 7) - _COLUMNS[english]
    return tuple(_own_columns(table)[at : at + 1]) if not table.find("Event name") else ()


def _time(table: SourceTable) -> str:
    timed = (name for name in table.columns[:2] if any(map(is_timestamp, table.sample(name)[:1])))
    return table.find("Time") or next(timed, table.columns[0])


def _course(table: SourceTable) -> tuple[str, ...]:
    """Only a whole site's log has that column."""
    own = _own_columns(table)
    if course := table.find("Course"):
        return (course,)
    if _origin(table) == 8:
        return tuple(name for name in own[:2] if name != _time(table))
    return tuple(own[9:]) if len(own) == 10 and not table.find("Event name") else ()


def moodle_roles(table: SourceTable) -> dict[str, tuple[str, ...]]:
    roles = {"student": "User full name", "problem": "Event context", "action": "Event name"}
    return {"time": (_time(table),), **{role: _column(table, english) for role, english in roles.items()}}


def with_user_ids(table: SourceTable) -> SourceTable:
    description = _column(table, "Description")
    if not description or table.find(USER_ID):
        return table
    return Extracted(table, USER_ID, description[0], r"(?i)\buser with (?:the )?id '?([1-9]\d*)")


def moodle_columns(table: SourceTable) -> tuple[str, ...]:
    return USER_ID, *_course(table)


def screen_moodle(columns: Columns, recipe: Recipe, student: Labels) -> Screened:
    """Tell namesakes and nameless users apart by their ids, and leave out what staff did in a student's name."""
    table = columns.table
    courses = (set(columns.labels(name).names) - {_ANONYMOUS} for name in _course(table) if columns.has(name))
    notes = tuple(Remark("courses", _course(table), len(names)) for names in courses if len(names) > 1)
    name_column, id_column = _column(table, "User full name"), table.find(USER_ID)
    if recipe.role("student") != name_column or not id_column or not columns.has(id_column):
        return Screened(student, notes=notes)
    places, pairs = columns.combinations([*name_column, id_column])
    rows = Counter(dict(zip(pairs, np.bincount(places, minlength=len(pairs)).tolist(), strict=True)))
    if not set(student.names) - set(name_column):
        return Screened(in_natural_order([user for _, user in pairs], places), notes=(*notes, Remark("nameless-users")))

    known, borrowed = set(student.names), _logged_in_as(pairs)
    # An event can name somebody else first, so an id is taken for that of the name that it mostly comes with.
    name_of: dict[str, str] = {}
    for (name, user), _ in rows.most_common():
        if user and name in known and name not in borrowed:
            name_of.setdefault(user, name)
    bearers = Counter(name_of.values())

    def told_apart(name: str, user: str) -> str:
        if bearers[name] > 1:
            return f"{name} ({user})" if name_of.get(user) == name else ""
        return name if name in known and name not in borrowed else ""

    namesakes = sorted({told_apart(name, user) for user, name in name_of.items() if bearers[name] > 1}, key=natural_key)
    return Screened(
        in_natural_order([told_apart(*pair) for pair in pairs], places),
        {
            Remark("logged-in-as"): np.array([name in borrowed for name, _ in pairs])[places],
            Remark("which-namesake"): np.array([bearers[n] > 1 and name_of.get(u) != n for n, u in pairs])[places],
        },
        {Remark("namesakes"): namesakes},
        notes,
    )


def _logged_in_as(pairs: Iterable[tuple[str, ...]]) -> set[str]:
    """The names such as "A as B". In other languages they are known by holding a user's whole name, and much more."""
    names_of: Mapping[str, set[str]] = defaultdict(set)
    for name, user in pairs:
        names_of[user].add(name)
    everyone = set().union(*names_of.values()) - {"", _ANONYMOUS}

    def holds_another(name: str, others: Iterable[str]) -> bool:
        rests = (name.replace(other, "") for other in others if other in name)
        return any(len(rest.split()) > 1 or (is_unspaced(rest) and len(rest) > 4) for rest in rests)

    def is_borrowed(name: str) -> bool:
        parts = name.split()
        begins_with_user = any(" ".join(parts[:size]) in everyone for size in range(2, len(parts) - 2))
        return re.search(r"\S \S.* as \S+ \S", name) is not None or (begins_with_user and len(parts) > 4)

    same_id = {
        name for user, names in names_of.items() if user for name in names if holds_another(name, names & everyone)
    }
    return same_id | set(filter(is_borrowed, everyone))
