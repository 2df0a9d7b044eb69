"""Tests that were logged as units of the course."""

import re
from collections import Counter

import numpy as np

from core.data.check import Unit
from core.data.recipe import Recipe, UnitUse
from core.errors import InputError, Remedy
from core.reading.columns import Columns, dense, fold, natural_key
from core.tables.table import words

MAX_LISTED = 500
_TEST = r"(tests?|quiz(zes)?|assess(ments?)?|exams?|examination)"
_FINAL = rf"\b(final|summative|end of \w+|exit) {_TEST}\b|^((quiz|test) )?(the )?exam(ination)?$"
_ABOUT_A_TEST = r"\b(practi[cs]e|prep\w*|review|revision|mock|sample|info\w*|guide|forum|file|page|folder|url)\b"


class NoTest(InputError):
    """The tests inside the log are to be scored, but one of them is not there."""


def guessed_use(name: str) -> UnitUse:
    text = words(name)
    found = re.search(rf"\b(pre|post|mid|delayed|retention) ?{_TEST}\b", text) or re.fullmatch(
        r"(pre|post)( \w)?", text
    )
    if not found:
        return "test" if re.search(_FINAL, text) and not re.search(_ABOUT_A_TEST, text) else "keep"
    if re.search("delayed|retention|mid", text):
        return "test"
    return "pre" if found[1] == "pre" else "post"


def find_units(columns: Columns, recipe: Recipe, wanted: np.ndarray) -> tuple[Unit, ...]:
    """The units of the `wanted` rows, and the problems that are named as tests. Tests come first."""
    chosen = {fold(name): use for name, use in recipe.units}
    scores = {_bare(column) for role in ("outcome", "post") for column in recipe.role(role)} - {""}
    rows: Counter[str] = Counter()
    for column in _unit_columns(recipe):
        labels = columns.labels(column)
        counts = labels.counts(wanted)
        listed = column in recipe.role("unit") and len(labels.names) <= MAX_LISTED
        for name, count in zip(labels.names, counts.tolist(), strict=True):
            is_test = guessed_use(name) != "keep" or (scores and _bare(name) in scores)
            if count and (listed or is_test or (chosen and fold(name) in chosen)):
                rows[name] = max(rows[name], count)
    guessed = {name: guessed_use(name) for name in rows}
    if "pre" not in guessed.values():
        # With no "pre" beside it, a bare "post" may well be a forum's.
        guessed |= {name: "keep" for name in rows if not re.search(_TEST, words(name))}
    guessed |= {name: "test" for name in rows if guessed[name] == "keep" and _bare(name) in scores}
    units = [Unit(name, chosen.get(fold(name), guessed[name]), rows[name]) for name in sorted(rows, key=natural_key)]
    if not chosen and not (wanted & ~in_units(columns, recipe, tuple(units), "pre", "post", "test")).any():
        # The log is nothing but tests, so they are what is being studied.
        units = [Unit(unit.name, "keep", unit.rows) for unit in units]
    return tuple(sorted(units, key=lambda unit: unit.use == "keep"))


def in_units(columns: Columns, recipe: Recipe, units: tuple[Unit, ...], *uses: UnitUse) -> np.ndarray:
    names = [unit.name for unit in units if unit.use in uses]
    found = np.zeros(len(columns), bool)
    for column in _unit_columns(recipe) if names else ():
        found |= columns.holds(column, names)
    return found


def _bare(name: str) -> str:
    """The name of a unit or of a column of scores, without what a grade book adds to it."""
    return re.sub(r"( (real|percent(age)?|score|grade|mark|total|points))+$", "", words(name))


def _unit_columns(recipe: Recipe) -> tuple[str, ...]:
    return tuple(dict.fromkeys(recipe.role("unit") + recipe.role("problem")))


def first_try_scores(test: str, student: np.ndarray, item: np.ndarray, right: np.ndarray, students: int) -> np.ndarray:
    """From one test's attempts and hints in order: each student's share of items right at the first try."""
    if not len(student):
        raise NoTest(f"No unit is marked as the {test}-test, so it cannot be scored.", Remedy("units", value=test))
    if not (right >= 0).any():
        raise InputError(
            f"Nothing says which answers in the {test}-test were right, so it cannot be scored. "
            "Point out the column that does.",
            Remedy("columns", "correct"),
        )
    _, item = dense(item)
    _, first = np.unique(student.astype(np.int64) * (item.max() + 1) + item, return_index=True)
    tried = np.bincount(student[first], minlength=students)
    return np.bincount(student[first], right[first] == 1, students) / np.where(tried, tried, np.nan)
