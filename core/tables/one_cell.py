"""Read sequences that are each written in one cell, such as plan-read-write."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from core.errors import InputError
from core.jobs import Job
from core.tables.table import ROW, SourceTable, words
from core.tables.timestamps import is_timestamp
from core.tables.wide import ACTION, FEWEST_POSITIONS, VOID, Family, SequenceRows

# What may part the elements, in the order in which each is tried, since a label may hold one that comes later.
SEPARATORS = ("->", "=>", "→", ">", "|", ";", ",", " - ", "-", " ", "")
MOST_LABELS = 60  # cells that draw on more are prose, unless the user says otherwise
SHARE_REPEATING = 0.2  # of the cells, in which an element comes twice; in a label of several words, none does
MOST_PLACES = 2**31 - 1  # rows times the longest sequence, since each place has a row number
_HEADING = re.compile(r"\b(seq|sequences?|actions|events|states|path|trace|trajectory|pattern)\b")
_SPELL = r"^\(?([^,/]+)[,/](\d{1,4})\)?$"  # TraMineR's state and how many positions it lasts: (work,12) or work/12


@dataclass(frozen=True, eq=False)
class Split(SequenceRows):
    """Sequences in one column, with a separator between their elements."""

    separator: str
    has_spells: bool
    longest: int

    @property
    def per_row(self) -> int:  # type: ignore[override]
        return self.longest

    def elements(self, cells: pl.LazyFrame, family: Family) -> pl.LazyFrame:
        parts = _elements(cells.select(ROW, cell=self.base_cell(family[0])), self.separator, self.has_spells)
        return parts.with_columns(place=pl.int_range(1, pl.len() + 1).over(ROW))


def split(table: SourceTable, spare: Sequence[str], is_certain: bool, students_repeat: bool = False) -> Split | None:
    """Return the table as sequences if a `spare` column holds one in each cell. The user may be certain one does.

    Where `students_repeat`, a list in a cell is as likely an answer, so its heading must say that it is a sequence.
    """
    filled = list(filter(table.sample, spare))
    named = [name for name in filled if _HEADING.search(words(name))]
    for column in named if students_repeat else dict.fromkeys([*named, *filled]):
        cells = table.sample(column)
        has_spells = all(re.fullmatch(_SPELL, part) for cell in cells for part in cell.split("-"))
        has_spells &= any("-" in cell for cell in cells)  # or 7/10 would be ten sevens
        separator = "-" if has_spells else next(mark for mark in SEPARATORS if _parts_most(mark, cells))
        if (is_certain and separator) or _are_sequences(cells, separator, has_spells, column in named):
            longest = _longest(table, column, separator, has_spells)
            return Split(table, {ACTION: (column,)}, separator, has_spells, longest)
    return None


def _parts_most(separator: str, cells: Sequence[str]) -> bool:
    """Return whether most cells hold the separator, as all hold the empty one."""
    return 2 * sum(separator in cell for cell in cells) >= len(cells)


def _elements(rows: pl.LazyFrame, separator: str, has_spells: bool) -> pl.LazyFrame:
    """Return a row for each element of the column "cell", without the brackets and quotes of a list."""
    cell = pl.col("cell")
    listed = cell.str.strip_chars().str.replace(r"^\[(.*)\]$", "$1")
    parts = rows.with_columns(listed.str.split(separator)).explode("cell").with_columns(cell.str.strip_chars(" \"'"))
    if not has_spells:
        return parts.filter(cell != "") if separator == " " else parts
    state, length = pl.coalesce(cell.str.extract(_SPELL, 1), cell), cell.str.extract(_SPELL, 2).cast(pl.UInt32)
    return parts.with_columns(cell=state.repeat_by(length.fill_null(1))).explode("cell")


def _are_sequences(cells: Sequence[str], separator: str, has_spells: bool, is_named: bool) -> bool:
    """Return whether the cells draw on a few labels again and again. Their heading may be `named` so."""
    if any(is_timestamp(cell) and ":" in cell for cell in cells):
        return False
    if not separator and not (is_named and all(cell.isalpha() and cell.isupper() for cell in cells)):
        return False
    rows = pl.LazyFrame({"cell": cells}).with_row_index(ROW)
    parts = _elements(rows, separator, has_spells).filter(~pl.col("cell").is_in(VOID)).collect()
    counts = parts.group_by(ROW).agg(pl.len(), distinct=pl.col("cell").n_unique())
    labels = parts["cell"].unique()
    if not (counts["len"] >= FEWEST_POSITIONS).any() or len(labels) > min(MOST_LABELS, len(parts) / 2):
        return False
    differ = 2 * len(set(cells)) >= len(cells)
    repeat_labels = (counts["len"] > counts["distinct"]).sum() >= SHARE_REPEATING * len(cells)
    # Dates, addresses and lists of scores are numbers with marks between them too.
    are_words = labels.str.contains(r"\p{L}").all()
    return bool(differ or repeat_labels if is_named else differ and repeat_labels and are_words)


def _longest(table: SourceTable, column: str, separator: str, has_spells: bool) -> int:
    """Return the length of the longest sequence in the whole table. Raises InputError if it has too many places."""
    position = table.columns.index(column)

    def lengths(cells: pl.LazyFrame) -> pl.LazyFrame:
        return _elements(cells.select(ROW, cell=str(position)), separator, has_spells).group_by(ROW).len()

    last, longest = table.read([position], lengths, Job())[0].max().row(0)
    if last * longest > MOST_PLACES:
        raise InputError(
            f"{table.name} has {last:,} rows and a sequence of {longest:,} actions in one cell, which is too many "
            "together. Leave out the longest, or export a row for each action."
        )
    return longest
