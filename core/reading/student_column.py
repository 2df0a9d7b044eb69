"""Who acted, in a log where no column's name says so beyond doubt."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from core.reading.glimpse import Glimpse, Roles
from core.tables.table import FILE_NAME, Headings, SourceTable, words
from core.tables.wide import SEQUENCE

VAGUE_NAMES = ("subject", "id", "name")  # which may as well be a school subject's, a row's or an event's
MANY_FILES = 10
MOST_OFFERED = 4


def student_column(log: SourceTable, roles: Roles, spare: Sequence[str]) -> tuple[str, ...]:
    """One of the `spare` columns, if what they hold leaves little doubt."""
    glimpse = Glimpse(log, ())
    repeating = likely_students(log, [*spare, *roles["session"]], most=len(spare) + 1)
    for column in filter(None, map(log.find, VAGUE_NAMES)):
        is_plausible = column in repeating or (column in spare and words(column) == "subject")
        if is_plausible and not any(_goes_with(glimpse.cells(column), glimpse.cells(a)) for a in roles["action"]):
            # Observation tools call whoever is observed the subject.
            is_observed = roles["status"] or any(re.fullmatch("behaviou?r", words(name)) for name in roles["action"])
            rivals = (other for other in repeating if other != column and _is_rival(glimpse, other, column))
            is_doubtful = any(rivals) or _reads_like_events(glimpse.cells(column))
            return () if is_doubtful and words(column) != "id" and not is_observed else (column,)
    if log.per_row > 1:
        return _of_wide_rows(glimpse, log, spare)
    if FILE_NAME in spare:
        is_clear = len(log.source.sheets or log.source.paths) >= MANY_FILES or repeating in ([], [FILE_NAME])
        return (FILE_NAME,) if is_clear and not any(_names_file(glimpse, other) for other in repeating) else ()
    return ()


def likely_students(log: Headings, columns: Sequence[str], most: int = MOST_OFFERED) -> list[str]:
    """Those whose values repeat, as students' do; first those that change least from row to row."""
    samples = {name: log.sample(name) for name in columns}
    repeating = [name for name, cells in samples.items() if len(set(cells)) < len(cells) or name == FILE_NAME]
    return sorted(repeating, key=lambda name: (name != FILE_NAME, _changes(samples[name])))[:most]


def _changes(cells: Sequence[str]) -> int:
    return sum(before != after for before, after in pairwise(cells))


def _values_by(keys: Sequence[str], cells: Sequence[str]) -> list[Counter[str]]:
    groups: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for key, cell in zip(keys, cells, strict=True):
        groups[key][cell] += 1
    return list(groups.values())


def _determines(keys: Sequence[str], cells: Sequence[str]) -> bool:
    return all(len(values) == 1 for values in _values_by(keys, cells))


def _goes_with(cells: Sequence[str], actions: Sequence[str]) -> bool:
    """Whether the action mostly tells what the column holds. It does not tell who acted."""
    blind = len(cells) - max(Counter(cells).values(), default=0)
    informed = sum(values.total() - max(values.values()) for values in _values_by(actions, cells))
    return len(cells) >= 3 * len(set(actions)) and informed < blind / 2


def _reads_like_events(cells: Sequence[str]) -> bool:
    """Words in lower case, which change from row to row."""
    return all(re.fullmatch("[a-z_ ]*", cell) for cell in cells) and 3 * _changes(cells) > max(len(cells), 10)


def _is_rival(glimpse: Glimpse, other: str, column: str) -> bool:
    """Whether the `other` could as well be the student. A student's class, or one of their sessions, could not."""
    theirs, ours = glimpse.cells(other), glimpse.cells(column)
    if _determines(ours, theirs) or _determines(theirs, ours):
        return False
    return _changes(theirs) < _changes(ours) or (re.search(r"\bid$", words(other)) is not None)


def _names_file(glimpse: Glimpse, column: str) -> bool:
    """Whether the column has several values in a file, each in a long run, as students in a class's file would."""
    cells = glimpse.cells(column)
    is_named_apart = re.search("answer|source|platform|item|page", words(column)) is not None
    runs_once = _changes(cells) < len(set(cells)) <= len(cells) / 3
    return column != FILE_NAME and not is_named_apart and runs_once and not _determines(glimpse.cells(FILE_NAME), cells)


def _of_wide_rows(glimpse: Glimpse, log: SourceTable, spare: Sequence[str]) -> tuple[str, ...]:
    """The first column, if it differs from each row to the next; else the row's own number."""
    first, rows = log.columns[0], glimpse.cells(SEQUENCE)
    return (first,) if first in spare and _determines(glimpse.cells(first), rows) else (SEQUENCE,)
