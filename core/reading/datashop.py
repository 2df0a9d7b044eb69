"""Read DataShop's transaction export: its columns, its labels, its conditions and the hints that it logs twice."""

import re
from collections.abc import Mapping

import numpy as np
import polars as pl

from core.data.actions import ATTEMPT, HINT, Labels
from core.data.recipe import IGNORE, Recipe
from core.data.remarks import Remark
from core.reading.columns import Columns, per_row
from core.reading.glimpse import Roles
from core.reading.screening import Screened
from core.reading.variables import skill_models
from core.tables.reshaped import Extracted
from core.tables.table import SourceTable, find_column, plain

NAMED_CONDITION = re.compile(r"Condition \(.+\)")  # the heading of a column that `with_named_conditions` adds
CONDITION_NAME = re.compile(r"conditionname\d*")  # and the plain heading of one that it copies


def datashop_roles(table: SourceTable) -> Roles:
    levels = tuple(column for column in table.columns if re.match(r"level\s*[(._]", column, re.IGNORECASE))
    return {
        "student": table.find_all("Anon Student Id"),
        "action": table.find_all("Student Response Type", "Student Response Subtype", "Outcome"),
        "time": table.find_all("Time"),
        "duration": table.find_all("Duration (sec)"),
        "problem": levels + table.find_all("Problem Name"),
        "view": table.find_all("Problem View"),
        "step": table.find_all("Step Name"),
        "session": table.find_all("Session Id"),
        "unit": levels,
        "skill": next(iter(skill_models(table, any_name=False).values()), ()),
    }


def datashop_label(cells: Mapping[str, str]) -> tuple[str, str | None]:
    kind, subtype, outcome = (
        cells.get(name, "") for name in ("studentresponsetype", "studentresponsesubtype", "outcome")
    )
    if plain(subtype) == "tutorperformed":
        return subtype, IGNORE
    for cell in (kind, subtype, outcome):
        if plain(cell) in ("viewpage", "saveattempt", "submitattempt", "study"):
            return cell, IGNORE
    if re.search("hint|help|glossary", plain(outcome)):
        return outcome, HINT.name
    if plain(kind) in ("hintrequest", "glossaryitem"):
        return kind, HINT.name
    if plain(kind) == "attempt" or plain(outcome) in ("ok", "correct", "error", "bug", "incorrect"):
        return outcome or kind, ATTEMPT.name
    return outcome or kind, None


def with_named_conditions(table: SourceTable, recipe: Recipe) -> SourceTable:
    """Return the table with a copy of each Condition Name, headed by the Condition Type beside it.

    An export may have several, and "Condition (feedback)" says more than "Condition Name (2)". A column that the
    recipe already gives a role is left as it is.
    """
    in_use = [name for _, columns in recipe.columns for name in columns]
    headings: dict[str, str] = {}
    for name, following in zip(table.columns, table.columns[1:], strict=False):
        if CONDITION_NAME.fullmatch(plain(name)) and not find_column(in_use, name):
            kinds = set(table.sample(following)) if plain(following).startswith("conditiontype") else set()
            headings[name] = kinds.pop() if len(kinds) == 1 else ""
    if recipe.earlier_rules or not any(headings.values()):
        return table
    for number, (name, kind) in enumerate(headings.items(), 1):
        is_distinct = kind and not table.find(f"Condition ({kind})")
        table = Extracted(table, f"Condition ({kind if is_distinct else number})", name, "(.*)")
    return table


def screen_datashop(columns: Columns, recipe: Recipe, student: Labels) -> Screened:
    """Leave out each hint with no step that shares its second with another hint: it is one request, logged again."""
    if recipe.keeps_repeats or not (recipe.role("step") and recipe.role("time")):
        return Screened(student)
    is_stepless = columns.labels(recipe.role("step")[0]).codes < 0
    if not is_stepless.any():
        return Screened(student)
    names = recipe.role("action")
    places, combined = columns.combinations(names)
    meanings = (datashop_label(dict(zip(map(plain, names), cells, strict=True)))[1] for cells in combined)
    hints = np.flatnonzero(per_row([meaning == HINT.name for meaning in meanings], places, False, bool))
    times = columns.text(recipe.role("time")[0], student.codes >= 0).gather(hints)
    # Excel drops the seconds, and hints that only share their minute are different hints.
    if times.str.contains(r"(^|[ T])\d\d?:\d\d(:00)?([^:]|$)").all():
        return Screened(student)
    second = times.str.replace(r"(:\d\d)[.,]\d+", "$1")
    rows = pl.DataFrame(
        {"at": hints, "student": student.codes[hints], "second": second, "stepless": is_stepless[hints]}
    )
    # Of each second's hints, those with a step come first.
    rows = rows.drop_nulls().sort("stepless", maintain_order=True)
    again = rows.filter(pl.col("stepless") & ~pl.struct("student", "second").is_first_distinct())
    is_again = np.zeros(len(columns), bool)
    is_again[again["at"].to_numpy()] = True
    return Screened(student, {Remark("repeated-hint"): is_again})
