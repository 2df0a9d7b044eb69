"""Known formats: each is a set of column roles and label meanings."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from core.data.actions import ATTEMPT, HINT, Labels
from core.data.recipe import Recipe
from core.data.remarks import Remark
from core.errors import InputError
from core.reading.columns import Columns
from core.reading.datashop import datashop_label, datashop_roles, screen_datashop
from core.reading.glimpse import Roles
from core.reading.moodle import is_moodle, moodle_columns, moodle_roles, screen_moodle
from core.reading.screening import Screened
from core.tables import xapi
from core.tables.file_table import FileTable
from core.tables.source import Source
from core.tables.table import SourceTable, plain

# From an action's cells, by plain column name: its label, and what that means if the format says.
Labeller = Callable[[Mapping[str, str]], tuple[str, str | None]]


@dataclass(frozen=True)
class Preset:
    name: str
    caption: str
    fits: Callable[[SourceTable], bool] = lambda table: True
    roles: Callable[[SourceTable], Roles] | None = None  # None: guess from the usual names
    label: Labeller | None = None
    identity: str = ""  # the column in which a repeated value is a repeated row
    newest_first: bool = False
    has_attempts: bool = True
    notes: tuple[Remark, ...] = ()
    further: Callable[[SourceTable], tuple[str, ...]] = lambda table: ()  # the columns that `screen` may look at
    screen: Callable[[Columns, Recipe, Labels], Screened] = lambda columns, recipe, student: Screened(student)
    scored_attempt: str = ""  # the label that is an attempt in a log that has scores but no other attempts


def _has(*names: str) -> Callable[[SourceTable], bool]:
    return lambda table: all(map(table.find, names))


def _first(table: SourceTable, *names: str) -> tuple[str, ...]:
    return table.find_all(*names)[:1]


_GRADERS_EVENTS = ("Compile", "Compile.Error", "Compile.Warning", "Run.Test")


def _progsnap_roles(table: SourceTable) -> Roles:
    return {
        "student": table.find_all("SubjectID"),
        "action": table.find_all("EventType") + _first(table, "InterventionCategory", "InterventionType"),
        "time": tuple(name for name in table.find_all("ServerTimestamp", "ClientTimestamp") if table.sample(name))[:1],
        "order": table.find_all("Order"),
        "problem": _first(table, "ProblemID", "AssignmentID"),
        "session": table.find_all("SessionID"),
        "correct": _first(table, "Score", "Correct"),
    }


def _progsnap_label(cells: Mapping[str, str]) -> tuple[str, str | None]:
    event = cells.get("eventtype", "")
    category = cells.get("interventioncategory") or cells.get("interventiontype", "")
    if plain(event) == "intervention" and category:
        return f"{event}: {category}", HINT.name if plain(category) == "hint" else None
    return event, {"submit": ATTEMPT.name, "xhintrequest": HINT.name}.get(plain(event))


def _screen_progsnap(columns: Columns, recipe: Recipe, student: Labels) -> Screened:
    """Where there is no Submit, events are actions unless another event caused them, as a run does a compile."""
    unknown = student.names.index("UNKNOWN") if "UNKNOWN" in student.names else -1
    student = Labels(np.where(student.codes == unknown, -1, student.codes), student.names)
    event, parent = (columns.table.find(name) or "" for name in ("EventType", "ParentEventID"))
    if not (columns.has(event) and columns.has(parent)) or columns.holds(event, ["Submit"]).any():
        return Screened(student)
    caused = (columns.labels(parent).codes >= 0) & columns.holds(event, _GRADERS_EVENTS)
    return Screened(student, {Remark("grader-row"): caused})


def _xapi_roles(table: SourceTable) -> Roles:
    roles = {"student": "Actor", "action": "Verb", "problem": "Object", "time": "Timestamp", "duration": "Duration"}
    return {role: table.find_all(name) for role, name in (roles | {"correct": "Success"}).items()}


def _screen_xapi(columns: Columns, recipe: Recipe, student: Labels) -> Screened:
    voiding = {Remark("voided-row"): columns.labels("Voiding").codes >= 0} if columns.has("Voiding") else {}
    return Screened(student, voiding)


def _assistments_roles(table: SourceTable) -> Roles:
    return {
        "student": _first(table, "studentId", "ITEST_id"),
        "action": table.find_all("hint", "correct"),
        "time": table.find_all("startTime"),
        "duration": table.find_all("timeTaken"),
        "problem": table.find_all("assignmentId", "assistmentId"),
        "step": table.find_all("problemId"),
    }


def flag_label(cells: Mapping[str, str]) -> tuple[str, str | None]:
    """For logs that mark hints and right answers with 1 and 0. A hint counts as wrong there, so it is tested first."""

    def flag(name: str) -> bool | None:
        return {"1": True, "true": True, "0": False, "false": False}.get(
            re.sub(r"[.,]0*$", "", cells.get(name, "").lower())
        )

    if flag("hint"):
        return "hint", HINT.name
    return {True: "correct", False: "incorrect", None: ""}[flag("correct")], ATTEMPT.name


DATASHOP = Preset(
    "datashop",
    "DataShop transaction export",
    _has("Anon Student Id", "Time", "Problem Name"),
    datashop_roles,
    datashop_label,
    identity="Transaction Id",
    screen=screen_datashop,
)
MOODLE = Preset(
    "moodle",
    "Moodle log report",
    is_moodle,
    moodle_roles,
    newest_first=True,
    has_attempts=False,
    notes=(Remark("staff"),),
    further=moodle_columns,
    screen=screen_moodle,
)
PROGSNAP = Preset(
    "progsnap2",
    "ProgSnap2 main table",
    _has("EventType", "EventID", "SubjectID"),
    _progsnap_roles,
    _progsnap_label,
    further=lambda table: ("ParentEventID",),
    screen=_screen_progsnap,
    scored_attempt="Run.Program",
)
XAPI = Preset(
    "xapi",
    "xAPI statements",
    _has(*xapi.COLUMNS),
    _xapi_roles,
    identity="Statement id",
    further=lambda table: ("Voiding",),
    screen=_screen_xapi,
)
ASSISTMENTS = Preset(
    "assistments",
    "ASSISTments 2017",
    _has("assistmentId", "timeTaken", "bottomHint"),
    _assistments_roles,
    flag_label,
)
PLAIN = Preset("plain", "Table with one row per action")
PRESETS = {preset.name: preset for preset in (DATASHOP, MOODLE, PROGSNAP, ASSISTMENTS, XAPI, PLAIN)}


def preset_of(table: SourceTable, name: str | None) -> Preset:
    if name is not None:
        if name not in PRESETS:
            raise InputError(f"“{name}” is not a known format. Choose one of: {', '.join(PRESETS)}.")
        return PRESETS[name]
    if _has("Incorrects", "Hints")(table) and _first(table, "Problem Hierarchy", "Anon Student Id"):
        raise InputError(
            f"{table.name} is a DataShop rollup: it holds totals, and not the order of actions. "
            "In DataShop, export the data set “By Transaction” instead."
        )
    if _has("attempt_count", "hint_count")(table) and _first(table, "order_id", "problem_log_id"):
        raise InputError(
            f"{table.name} is an ASSISTments skill-builder file: it holds totals per problem, and not the order of "
            "actions. Export an action-level log instead, with one row per transaction (attempt or hint)."
        )
    return next(preset for preset in PRESETS.values() if preset.fits(table))


def as_exported(table: FileTable, asked: Source) -> Source:
    """DataShop writes UTF-8, though with stray bytes, and never quotes. A copy that R has written quotes its header."""
    if table.source.separator != "\t" or not DATASHOP.fits(table):
        return asked
    # Excel saves a copy in Windows-1252. The ids must come out right, so they decide.
    ids = "".join(table.sample(table.find_all("Anon Student Id")[0])).encode("cp1252", "ignore")
    is_stray = not asked.encoding and table.source.encoding == "cp1252" and "\ufffd" not in ids.decode(errors="replace")
    return replace(
        table.source,
        quoted=table.parts[0].grid.quoted_header if asked.quoted is None else asked.quoted,
        encoding="utf-8" if is_stray else table.source.encoding,
    )
