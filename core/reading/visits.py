"""The problems, visits and sessions that a log's events fall in."""

from collections import Counter
from dataclasses import replace

import numpy as np

from core.data.actions import Actions, Labels
from core.data.recipe import Recipe
from core.reading.columns import JOIN, Columns, dense
from core.reading.timing import EventOrder, last_known


def problems_of(columns: Columns, recipe: Recipe) -> Labels | None:
    """Each goes by the last part of its key, such as its name, unless another has that too."""
    if not recipe.role("problem"):
        return None
    places, keys = columns.combinations(recipe.role("problem"), folded=True)
    lasts = Counter(key[-1] for key in keys)
    names = tuple(key[-1] if lasts[key[-1]] == 1 else JOIN.join(filter(None, key)) for key in keys)
    return Labels(np.array([at if key[-1] else -1 for at, key in enumerate(keys)], np.int32)[places], names)


def _numbered(*parts: np.ndarray) -> np.ndarray:
    """One number for each distinct combination of codes. Runs are taken whole, since rows mostly repeat the last."""
    changes = np.logical_or.reduce([np.diff(part, prepend=-2) != 0 for part in parts])
    number = np.zeros(changes.sum(), np.int32)
    for part in parts:
        _, number = dense(number * np.int64(part.max() + 2) + (part[changes] + 1))
    return number[np.cumsum(changes, dtype=np.int32) - 1]


def visits_of(columns: Columns, recipe: Recipe, line: EventOrder, problems: Labels) -> np.ndarray:
    problem = problems.codes[line.rows]
    views = [labels for labels in map(columns.labels, recipe.role("view")) if labels.names]
    if views:
        visit = _numbered(np.cumsum(line.first, dtype=np.int32), problem, views[0].codes[line.rows])
    else:
        # A row with no problem is not another problem.
        latest = problem[last_known((problem >= 0) | line.first)]
        visit = np.cumsum(line.first | (np.diff(latest, prepend=-1) != 0), dtype=np.int32) - 1
    return np.where(problem < 0, np.int32(-1), visit)


def sessions_of(columns: Columns, recipe: Recipe, line: EventOrder) -> np.ndarray | None:
    for labels in map(columns.labels, recipe.role("session")):
        session = labels.codes[line.rows]
        if (session >= 0).any():
            return np.where(session < 0, np.int32(-1), _numbered(np.cumsum(line.first, dtype=np.int32), session))
    return None if line.pause is None else np.cumsum(line.first | line.pause, dtype=np.int32) - 1


def parted_at_gaps(actions: Actions, filled: np.ndarray, per_row: int) -> tuple[Actions, int]:
    """Return wide sequences with a new session and visit after each gap, and the number of gaps.

    What came between the two sides is unknown, so neither follows the other. `filled` has the row number of every
    position that holds something, in order, and each row of the file takes `per_row` numbers.
    """
    ends = filled[1:][(np.diff(filled) > 1) & (np.diff((filled - 1) // per_row) == 0)]
    is_in_row = np.diff((actions.row - 1) // per_row, prepend=-1) == 0
    after_gap = is_in_row & (np.diff(np.searchsorted(ends, actions.row, "right"), prepend=0) != 0)
    if not after_gap.any():
        return actions, 0
    part = np.cumsum(after_gap, dtype=np.int32)

    def parted(numbers: np.ndarray) -> np.ndarray:
        return np.where(numbers < 0, np.int32(-1), _numbered(numbers, part))

    session = parted(actions.student if actions.session is None else actions.session)
    visit = None if actions.visit is None else parted(actions.visit)
    return replace(actions, session=session, visit=visit, after_gap=after_gap), int(after_gap.sum())
