"""Who is whose classmate, and who was taught under the same condition."""

import re
from collections.abc import Sequence

import numpy as np

from core.data.actions import Actions, Labels
from core.data.recipe import Recipe
from core.data.roles import CONDITION, TEACHER
from core.reading.columns import JOIN
from core.reading.datashop import CONDITION_NAME, NAMED_CONDITION
from core.reading.roster import Roster, StudentColumns
from core.tables.table import Headings, SideBySide, find_column, plain

# From the largest place to the smallest. Numbers often start again within each.
_PLACES = ("country|cnt", "region|district|site|campus", "school", TEACHER)
COUNTRY = 0
SHARE_CHANGING = 0.05  # of the steps from one action to the next; a condition holds for longer than 20 actions


def enclosing_columns(recipe: Recipe, tables: Sequence[Headings]) -> list[str]:
    """The columns, such as country and school, within which the names of classes may start again."""
    if len(recipe.role("class")) != 1 or recipe.unique_classes:
        return []
    (column,), key = recipe.role("class"), recipe.role("student")
    ranks = {name: rank for name in SideBySide(tables).columns if (rank := _rank(name)) < _rank(column)}
    if set(ranks.values()) == {COUNTRY} and _rank(column) == len(_PLACES):
        # With no school between them, this is likelier where the students of an online class live.
        ranks = {name: rank for name, rank in ranks.items() if find_column(key, name)}
    in_key = find_column(key, column)
    before = key[: key.index(in_key)] if in_key and _rank(column) > COUNTRY else ()
    unnamed = [name for name in before if _rank(name) == len(_PLACES)]
    return [*sorted(ranks, key=ranks.__getitem__), *unnamed]


def condition_columns(recipe: Recipe, tables: Sequence[Headings]) -> list[str]:
    """The columns that are named as conditions, and have no role."""
    in_use = [column for role, columns in recipe.columns if role != "extra" for column in columns]
    names = SideBySide(tables).columns
    named = [name for name in names if NAMED_CONDITION.fullmatch(name)]
    named += [
        name
        for name in names
        if re.fullmatch(CONDITION, plain(name)) and name not in named and not (named and _is_original(name))
    ]
    return [name for name in named if not find_column(in_use, name)]


def _is_original(column: str) -> bool:
    """Return whether this is one of DataShop's own columns of conditions, of which there are named copies."""
    return CONDITION_NAME.fullmatch(plain(column)) is not None


def describes_students(columns: StudentColumns, name: str) -> bool:
    """False for a column of the log that changes as students work, such as a section of the textbook."""
    return not columns.is_in_log(name) or columns.log.is_steady(name)


def without_answers_as_group(recipe: Recipe, actions: Actions, log: Roster, conditions: Sequence[str]) -> Recipe:
    """Return the recipe without a guessed group that describes single answers, such as how each was given.

    Of the log's `conditions` that describe students, the one with the fewest groups takes its place.
    """
    if not any(each.name in recipe.role("group") and _is_per_answer(each.labels, actions) for each in actions.columns):
        return recipe
    sizes = {name: len(groups.names) for name in conditions if log.is_steady(name) and (groups := log.labels(name))}
    dividing = sorted((name for name in sizes if sizes[name] > 1), key=sizes.__getitem__)
    return recipe.with_roles({"group": tuple(dividing[:1])})


def _is_per_answer(labels: Labels, actions: Actions) -> bool:
    """Return whether a column changes often, even within a problem. A condition is set for a problem or a period."""

    def changes_often(within: np.ndarray) -> bool:
        order = np.argsort(within, kind="stable")
        changes = (np.diff(labels.codes[order]) != 0)[np.diff(within[order]) == 0]
        return bool(changes.sum() > SHARE_CHANGING * len(changes))

    work = actions.student.astype(np.int64)
    if actions.problem:
        work = work * (len(actions.problem.names) + 1) + actions.problem.codes
    return changes_often(actions.student) and changes_often(work)


def classes_of(columns: StudentColumns, recipe: Recipe, enclosing: Sequence[str]) -> tuple[Labels | None, list[str]]:
    """Each student's class, and the columns that it took to tell classes apart."""
    names = list(recipe.role("class"))
    if len(names) == 1 and "section" in plain(names[0]) and not describes_students(columns, names[0]):
        return None, []
    classes = _combined(columns, names)
    for place in enclosing:
        finer = _combined(columns, [*names[:-1], place, names[-1]])
        if classes and finer and _splits(classes, columns.labels(place)):
            names.insert(-1, place)
            classes = finer
    return classes, names


def _rank(column: str) -> int:
    found = (
        rank for rank, place in enumerate(_PLACES) if re.fullmatch(f"({place})(id|name|code|no|nr)?", plain(column))
    )
    return next(found, len(_PLACES))


def _splits(classes: Labels, places: Labels | None) -> bool:
    """Whether some class lies in two places."""
    if places is None:
        return False
    pairs = np.unique(np.column_stack([classes.codes, places.codes]), axis=0)
    known = pairs[(pairs >= 0).all(axis=1), 0]
    return len(np.unique(known)) < len(known)


def _combined(columns: StudentColumns, names: Sequence[str]) -> Labels | None:
    """Blank where the last column is."""
    parts = [labels for labels in map(columns.labels, names) if labels]
    if len(parts) < 2:
        return next(iter(parts), None)
    return Labels.of(
        [JOIN.join(cells) if cells[-1] else "" for cells in zip(*(part.texts for part in parts), strict=True)]
    )
