"""The names in columns that a study does not use or hold, which the guard must still be able to recognize."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from core.data.names import digest, folded, telling_words
from core.data.recipe import Recipe
from core.errors import InputError
from core.jobs import Job
from core.reading.columns import Columns
from core.tables.held import HeldTable
from core.tables.table import SourceTable, plain

_WHOSE = "((student|pupil|learner|participant|user)s?)"
_NAMES = re.compile(
    f"{_WHOSE}?((first|last|given|family|middle|sur|fore|nick|full|preferred)?name|email(address)?)(of{_WHOSE})?"
    "|(vor|nach|familien)name|(pre)?nom|nombre|apellidos?|(cog|sobre)?nome|(voor|achter)?naam|(for|e[ft]ter)?na[vm]n"
    "|姓名|氏名"
)


def name_digests(log: SourceTable, scores: Sequence[SourceTable], recipe: Recipe, job: Job) -> tuple[int, ...]:
    """Of every telling word in the tables' columns of names. Those of held tables were taken when they were read."""
    in_use = {column for _, columns in recipe.columns for column in columns}
    # In a log, a bare "name" is likelier an event's or a problem's.
    words = set(_words(log, [name for name in log.columns if name not in in_use and plain(name) != "name"], job))
    words.update(word for table in scores for word in _words(table, table.columns, job))
    return tuple(sorted(set(map(digest, words))))


def _words(table: SourceTable, among: Sequence[str], job: Job) -> Iterator[str]:
    names = [column for column in among if _NAMES.fullmatch(folded(plain(column)))]
    if names and not isinstance(table, HeldTable):
        with suppress(InputError):  # one file of a log may lack a column that is not in use
            columns = Columns(table, job, names)
            yield from (word for name in names for word in telling_words(columns.labels(name).names))
