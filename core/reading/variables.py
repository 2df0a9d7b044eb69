"""The columns that only later questions use: skills, further variables, and what changes as students work."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from core.data.actions import SKILL_SEPARATOR, ActionColumn, Labels
from core.data.students import Grouping, Variable
from core.errors import InputError
from core.reading.columns import Columns, compact
from core.reading.roster import StudentColumns
from core.tables.table import Headings

MOST_VALUES = 50
# DataShop makes two models of its own for every data set, which say nothing of skills.
_KC_MODEL = re.compile(r"kc\s*[(._]+(?!single.kc|unique.step|category)", re.IGNORECASE)


def skill_models(table: Headings, any_name: bool = True) -> dict[str, tuple[str, ...]]:
    """Each column of skills, with its repeats: DataShop gives a step's second skill in a second column of that name."""
    named = re.compile(r"(?i)skill|^kc\b(?!\s*(\(|category))|knowledge.?component|concept|topic")
    models: dict[str, tuple[str, ...]] = {}
    for column in (name for name in table.columns if _KC_MODEL.match(name) or (any_name and named.search(name))):
        first = re.sub(r" \(\d+\)$", "", column)
        first = first if first in models else column
        models[first] = (*models.get(first, ()), column)
    return models


def skills_in(columns: Columns, names: tuple[str, ...], rows: np.ndarray) -> Labels | None:
    """In these rows. Those of several columns share a cell."""
    if not names:
        return None
    places, combined = columns.combinations(names)
    cells = Labels.of([SKILL_SEPARATOR.join(part for part in parts if part.strip(".")) for parts in combined])
    return compact(Labels(cells.codes[places], cells.names), rows)


def changing_columns(
    columns: Columns, names: Iterable[str], rows: np.ndarray, student: np.ndarray
) -> Iterator[ActionColumn]:
    """Those with few values, of which over a third of the students have several. `student` is per one of the `rows`."""
    for name in dict.fromkeys(names):
        labels = compact(columns.folded(name), rows) if len(columns.labels(name).names) <= 4 * MOST_VALUES else None
        if labels and 1 < len(labels.names) <= MOST_VALUES:
            has = np.zeros((student.max() + 1, len(labels.names) + 1), bool)
            has[student, labels.codes] = True
            if (has[:, :-1].sum(axis=1) > 1).mean() > 1 / 3:
                yield ActionColumn(name, labels)


def kept_variables(columns: StudentColumns, names: Iterable[str]) -> tuple[tuple[Variable, ...], tuple[Grouping, ...]]:
    """Of the columns that are only kept, those that give each student one number, or one of a few words."""
    measures, categories = [], []
    for name in names:
        with suppress(InputError):  # such as free text, or what changes from row to row
            labels = None if columns.is_in_log(name) and columns.log.with_several(name) else columns.labels(name)
            if labels and not columns.words(name):
                measures.append(Variable(name, columns.numbers(name)))
            elif labels and len(labels.names) <= min(MOST_VALUES, len(labels.codes) / 2):
                categories.append(Grouping(name, labels))
    return tuple(measures), tuple(categories)
