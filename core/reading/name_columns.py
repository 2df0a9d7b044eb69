"""The names in columns that a study does not use or hold, which the guard must still be able to recognize."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from core.data.names import MOSTLY, PARTICLES, SHORTEST_NUMBER, digest, folded, telling_words
from core.data.recipe import Recipe
from core.errors import InputError
from core.jobs import Job
from core.reading.columns import Columns, dense
from core.tables.table import SourceTable, plain

MOST_WORDS = 6  # of a name. Longer text is a comment
MOST_WORDS_UNCAPITALIZED = 3
MANY_VALUES = 50  # more than any column of groups has. In a large course, fewer than half of the first names differ
_WORD = re.compile(r"[^\W\d_][^\d\s,()]*")
_WHOSE = "((student|pupil|learner|participant|user)s?)"
# Under these headings, even a few values that many share are names.
_HEADINGS = re.compile(
    f"{_WHOSE}?((first|last|given|family|middle|sur|fore|nick|full|preferred)?name|email(address)?)(of{_WHOSE})?"
    "|(vor|nach|familien)name|(pre)?nom|nombre|apellidos?|(cog|sobre)?nome|(voor|achter)?naam|(for|e[ft]ter)?na[vm]n"
    "|姓名|氏名"
)


def name_digests(log: SourceTable, scores: Sequence[SourceTable], recipe: Recipe, job: Job) -> tuple[int, ...]:
    """Return a digest of every telling word in the columns that name students, whatever their headings."""
    columns = [*_in_log(log, recipe, job), *(names for table in scores for names in _in_scores(table, recipe, job))]
    return tuple(sorted({digest(word) for names in columns for word in telling_words(names)}))


def _in_scores(table: SourceTable, recipe: Recipe, job: Job) -> Iterator[Sequence[str]]:
    """Yield the values of each column of names. The guard has the ids already, and a class is no student."""
    spoken_for = [name for role in ("score-student", "class", "group", "outcome") for name in recipe.role(role)]
    others = [name for name in table.columns if table.holds(name)]
    likely = {name for name in others if _begins_with_names(table, name)} - set(table.find_all(*spoken_for))
    if wanted := [name for name in others if _is_headed_so(name) or name in likely]:
        columns = Columns(table, job, wanted)
        for name in wanted:
            if _is_headed_so(name) or _tells_apart(columns.labels(name).codes):
                yield columns.labels(name).names


def _in_log(table: SourceTable, recipe: Recipe, job: Job) -> Iterator[Sequence[str]]:
    """Yield the values of each column of names. Unlike a problem's or an event's, a student's name never changes."""
    key = recipe.role("student")
    in_use = {name for role, names in recipe.columns if role != "extra" for name in names}
    others = [name for name in table.columns if name not in in_use and table.holds(name)]
    # In a log, a bare "name" is likelier an event's or a problem's, so it is judged by what it holds.
    headed = [name for name in others if _is_headed_so(name) and plain(name) != "name"]
    likely = [name for name in others if _begins_with_names(table, name) and _begins_per_student(table, key, name)]
    if not headed and not likely:
        return
    with suppress(InputError):  # one file of a log may lack a column that is not in use
        columns = Columns(table, job, [*key, *headed, *likely])
        yield from (columns.labels(name).names for name in headed)
        student = columns.combinations(key)[0].astype(np.int64)
        for labels in map(columns.labels, likely):
            pairs, _ = dense((student * len(labels.names) + labels.codes)[labels.codes >= 0])
            owner, code = np.divmod(pairs, len(labels.names))
            if MOSTLY * len(owner) <= len(np.unique(owner)) and _tells_apart(code):
                yield labels.names


def _begins_with_names(table: SourceTable, column: str) -> bool:
    """Return whether most of the column's first cells look like names."""
    cells = set(table.sample(column))
    return bool(cells) and sum(map(_looks_like_a_name, cells)) >= MOSTLY * len(cells)


def _begins_per_student(table: SourceTable, key: Sequence[str], column: str) -> bool:
    """Return whether the log's first rows have about one value per student. This spares reading most columns."""
    *parts, place = (table.columns.index(name) for name in (*key, column))
    pairs = {(tuple(row[at] for at in parts), row[place]) for row in table.first_rows if row[place]}
    students, values = (len({pair[side] for pair in pairs}) for side in (0, 1))
    return MOSTLY * len(pairs) <= students < 2 * values


def _tells_apart(codes: np.ndarray) -> bool:
    """Return whether these values, one per student, are too many to be groups."""
    known = codes[codes >= 0]
    return len(np.unique(known)) > max(2, min(len(known) / 2, MANY_VALUES))


def _is_headed_so(column: str) -> bool:
    return _HEADINGS.fullmatch(folded(plain(column))) is not None


def _looks_like_a_name(cell: str) -> bool:
    """Return whether it is a few words such as "Berg, Mary van der", a login, an address or a student number."""
    if " " not in cell:
        return len(cell) >= SHORTEST_NUMBER if cell.isdecimal() else _WORD.search(cell) is not None
    words = [word for word in _WORD.findall(cell) if word not in PARTICLES]
    are_capitalized = not any(word[0].islower() for word in words)
    return 0 < len(words) <= (MOST_WORDS if are_capitalized else MOST_WORDS_UNCAPITALIZED if cell.islower() else 0)
