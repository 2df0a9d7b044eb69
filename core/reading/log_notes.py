"""What the data check has to say about a log that has been read."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from core.data.actions import Actions
from core.data.check import DataCheck
from core.data.recipe import Recipe
from core.data.remarks import Remark
from core.reading.columns import Columns, fold
from core.reading.lookups import lookup_notes
from core.reading.meanings import unclear_correctness
from core.reading.start_stop import paired_labels
from core.tables.header import NO_HEADER
from core.tables.table import FILE_NAME
from core.tables.wide import SEQUENCE

_YES = ("yes", "y", "true", "t", "1", "1.0", "simulated")


def layout_notes(columns: Columns, recipe: Recipe, kept: np.ndarray) -> Iterable[Remark]:
    """How the table was taken, where that is not plain to see."""
    table, key = columns.table, recipe.role("student")
    if table.source.header_row == NO_HEADER:
        yield Remark("no-header")
    if table.per_row > 1:
        yield Remark("wide", count=table.per_row)
        if key == (SEQUENCE,):
            yield Remark("row-students")
    if key == (FILE_NAME,):
        yield Remark("file-students")
    if recipe.role("action") == recipe.role("correct"):
        yield Remark("only-answers", recipe.role("correct"))
    if any(map(columns.whole_numbers, key)):
        yield Remark("whole-ids")
    if unclear := unclear_correctness(columns, recipe, kept):
        yield Remark("unclear-correct", unclear)
    yield from lookup_notes(columns, kept)


def simulated_rows(columns: Columns, kept: np.ndarray) -> int:
    """How many of the `kept` rows a column named "simulated" says yes for."""
    column = columns.table.find("simulated")
    if column is None:
        return 0
    # Nothing is known of a column that a study does not hold, and calling made-up data real is the worse mistake.
    return int((kept & columns.holds(column, _YES) if columns.has(column) else kept).sum())


def alike_ids(students: tuple[str, ...]) -> list[str]:
    counts = Counter(name.casefold() for name in students)
    return [name for name in students if counts[name.casefold()] > 1]


def action_notes(columns: Columns, actions: Actions, recipe: Recipe, check: DataCheck) -> Iterable[Remark]:
    for level, codes in (
        ("step", actions.step.codes if actions.step else None),
        ("problem", actions.visit),
        ("session", actions.session),
    ):
        if codes is not None and (blank := int((codes < 0).sum())):
            yield Remark("no-level", (level,), blank)
    if actions.step and (alike := len(actions.step.names) - len({name.casefold() for name in actions.step.names})):
        yield Remark("steps-alike", count=alike)
    if pairs := paired_labels([kind.name for kind in actions.types]):
        yield Remark("paired-labels", pairs)
    if tests := [unit.name for unit in check.units if unit.use != "keep"]:
        yield Remark("tests", tuple(tests))
    there = {fold(use.label) for use in check.labels} | {fold(unit.name) for unit in check.units}
    if absent := [name for name, _ in recipe.meanings + recipe.units if fold(name) not in there]:
        yield Remark("unused-meanings", tuple(absent))
    for rule in recipe.filters:
        column = columns.table.find(rule.column)
        if column and (unseen := sum(not columns.holds(column, [value]).any() for value in rule.values[:50])):
            yield Remark("unused-filter", (column,), unseen)
    if unread := columns.table.unread_sheets:
        yield Remark("unread-log", count=unread)
