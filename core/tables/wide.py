"""Wide sequences: a row for each sequence, and a column for each position in it."""

import re
from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, takewhile

import polars as pl

from core.tables.cells import DASHES, MISSING
from core.tables.dates import WEEKDAYS, named_month
from core.tables.reshaped import Reshaped
from core.tables.source import Source
from core.tables.table import FILE_NAME, ROW, SourceTable, find_column, words
from core.tables.timestamps import is_timestamp

SEQUENCE, ACTION = "Sequence", "Action"
VOID = [*MISSING, *DASHES, "%", "*"]  # TraMineR pads with the last two
FEWEST_POSITIONS = 3
FEWEST_IN_A_CYCLE = 3  # families with the same labels; two may be a child's and a parent's, or two coders'
LONGEST_STEP = 6  # months from one heading to the next; more is a step back, as where a pivot table has sorted them
FIRST_OLD_YEAR = 30  # as in a spreadsheet, the years 00 to 29 follow 99
_WEEKDAY = re.compile(WEEKDAYS)
_TERM = re.compile("spring|summer|autumn|fall|winter|am|pm|morning|afternoon|evening")

Family = tuple[str, ...]  # the columns that hold one thing at each position, in order


@dataclass(frozen=True, eq=False)
class SequenceRows(Reshaped):
    """A table with a sequence in each row, read as a row for each position.

    Its columns are the base's other ones, then a number for the row, and then a column for each family.
    """

    families: Mapping[str, Family]  # by the name of the column that each becomes; the actions first

    @abstractmethod
    def elements(self, cells: pl.LazyFrame, family: Family) -> pl.LazyFrame:
        """Return ROW, the "place" counted from 1 and the "cell" of each of a family's elements."""

    @cached_property
    def _others(self) -> tuple[str, ...]:
        spread = {name for family in self.families.values() for name in family}
        return tuple(name for name in self.base.columns if name not in spread)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        own = (SEQUENCE, *self.families)
        return (*(f"{name} (of the row)" if find_column(own, name) else name for name in self._others), *own)

    @property
    def source(self) -> Source:  # type: ignore[override]
        return replace(self.base.source, wide=True)

    def needs(self, positions: Collection[int]) -> set[int]:
        names = [self._others[at] for at in positions if at < len(self._others)]
        names += [name for family in self.families.values() for name in family]
        return set(map(self.base.columns.index, names))

    def base_cell(self, name: str) -> pl.Expr:
        return pl.col(str(self.base.columns.index(name)))

    def reshape(self, cells: pl.LazyFrame, positions: Collection[int]) -> pl.LazyFrame:
        def filled(family: Family, position: int) -> pl.LazyFrame:
            there = self.elements(cells, family).filter(~pl.col("cell").str.strip_chars().is_in(VOID))
            whole = pl.col("cell").str.replace(r"^(\d+)\.0$", "$1")  # codes become 1.0 in a column that has blanks
            return there.select(ROW, pl.col("place").cast(pl.UInt32), whole.alias(str(position)))

        above = min(self.base.head, default=1) - 1
        own = {str(at): self.base_cell(self._others[at]) for at in positions if at < len(self._others)}
        rows = cells.select(ROW, **own, **{str(len(self._others)): (pl.col(ROW) - above).cast(pl.String)})
        actions, *beside = (filled(each, at) for at, each in enumerate(self.families.values(), len(self._others) + 1))
        for other in beside:
            actions = actions.join(other, on=[ROW, "place"], how="left")
        # A row with no action stays as one blank, so that the data check tells of it.
        number = (pl.col(ROW) - 1) * self.per_row + pl.col("place").fill_null(1)
        return rows.join(actions, on=ROW, how="left").with_columns(number.alias(ROW)).sort(ROW)


@dataclass(frozen=True, eq=False)
class Unpivoted(SequenceRows):
    """Sequences with a column for each position."""

    @property
    def per_row(self) -> int:  # type: ignore[override]
        return len(self.families[ACTION])

    def elements(self, cells: pl.LazyFrame, family: Family) -> pl.LazyFrame:
        places = cells.select(ROW, *(self.base_cell(name).alias(str(place)) for place, name in enumerate(family, 1)))
        return places.unpivot(index=ROW, variable_name="place", value_name="cell")


def unpivoted(table: SourceTable, spare: Sequence[str], is_certain: bool, earlier_rules: bool) -> Unpivoted | None:
    """Return the table as sequences if some `spare` columns hold their positions. The user may be certain they do.

    Under the `earlier_rules`, columns such as Jan.21, Feb.21… Jan.22 are a family for each month.
    """
    values = {name: {cell.removesuffix(".0") for cell in table.sample(name)} - set(VOID) for name in table.columns}
    numbered = _numbered_families(table.columns)
    found = [family for family in numbered.values() if _share_labels(family, values, are_numbered=True)]
    # Beside "action 1" there may be a "duration 1", whose numbers recur too.
    found.sort(key=lambda family: (_are_words(family, values), len(family)), reverse=True)
    actions = found[0] if found else _unnumbered_run(table, spare, values)
    if not earlier_rules and len(periods := _periods(table.columns, found, values)) > len(actions):
        actions = periods
        numbered = {stem: family for stem, family in numbered.items() if set(family).isdisjoint(periods)}
    if len(actions) < 2 and is_certain:
        actions = max(numbered.values(), key=len, default=tuple(spare))
    beside = {stem: family for stem, family in numbered.items() if family != actions and len(family) == len(actions)}
    is_most = 2 * len(actions) * (1 + len(beside)) >= len(table.columns)
    if len(actions) < 2 or not (is_certain or (len(actions) >= FEWEST_POSITIONS and (is_most or len(actions) > 7))):
        return None
    if not is_certain and _could_be_long(table, actions, [name for each in beside.values() for name in each]):
        return None
    renamed = {f"{stem} 2" if find_column((SEQUENCE, ACTION), stem) else stem: each for stem, each in beside.items()}
    return Unpivoted(table, {ACTION: actions, **renamed})


def _periods(columns: Sequence[str], found: Sequence[Family], values: Mapping[str, set[str]]) -> Family:
    """Return the columns of one sequence whose headings go round in a cycle, as months and weekdays do.

    They are known by their headings, or else as several of the families `found` that hold the same words.
    """
    for period_of, fewest in (
        (named_month, FEWEST_IN_A_CYCLE),
        (_WEEKDAY.match, FEWEST_IN_A_CYCLE),
        (_TERM.fullmatch, 2),
    ):
        stems = {name: stem for name in columns if (stem := _stem(name)) and period_of(stem)}
        positions = Counter(value for name in stems for value in values[name])
        # "Marks 1" begins as March does, but holds none of the months' labels.
        named = tuple(name for name in stems if not values[name] or any(positions[each] > 1 for each in values[name]))
        if len({stems[name] for name in named}) >= fewest and _share_labels(named, values, are_numbered=True):
            return _in_calendar_order(named) if period_of is named_month else named
    labels = {each: set().union(*map(values.__getitem__, each)) for each in found if _are_words(each, values)}
    alike = [each for each, own in labels.items() if 2 * len(own & labels[found[0]]) > len(own)]
    in_cycle = {name for family in alike for name in family}
    return tuple(name for name in columns if name in in_cycle) if len(alike) >= FEWEST_IN_A_CYCLE else ()


def _stem(heading: str) -> str:
    """Return the word of a heading that is one word and one number, such as Jul.93 or jan00; else blank."""
    parts = sorted(words(heading).split(), key=str.isdecimal)
    return parts[0] if [part.isdecimal() for part in parts] == [False, True] else ""


def _in_calendar_order(headings: Family) -> Family:
    """Return headings such as Jul.93 as they are if their months run forward, and else by year and month."""
    months = [named_month(heading) or 0 for heading in headings]
    if all((after - before) % 12 <= LONGEST_STEP for before, after in pairwise(months)):
        return headings
    years = [int(re.sub(r"\D", "", heading)) for heading in headings]
    years = [year + 100 if year < FIRST_OLD_YEAR else year for year in years]
    return tuple(heading for *_, heading in sorted(zip(years, months, headings, strict=True)))


def _could_be_long(table: SourceTable, actions: Family, beside: Sequence[str]) -> bool:
    """A few columns that are always filled, such as x1, x2 and x3, beside one that repeats as students do."""
    others = (table.sample(name) for name in table.columns if name not in (*actions, *beside, FILE_NAME))
    is_ragged = len(table.sample(actions[-1])) < len(table.sample(actions[0]))
    return len(actions) < 8 and not is_ragged and any(2 * len(set(cells)) <= len(cells) > 0 for cells in others)


def _numbered_families(columns: Sequence[str]) -> dict[str, Family]:
    """Such as T1, T2, T3, by what they share. The names of a table with no header say nothing."""
    families: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    for name in columns:
        if (found := re.fullmatch(r"(\D*)(\d{1,6})(\D*)", name)) and found[1] != "Column ":
            families[(found[1] + found[3]).strip(" ._-()") or "Value"].append((int(found[2]), name))
    for stem, each in families.items():
        # A heading that repeats is numbered from its second column on: action, action.1, action.2.
        if bare := find_column(columns, stem):
            each += [(-1, bare)] * (columns.index(bare) == columns.index(min(each)[1]) - 1)
    return {stem: tuple(name for _, name in sorted(each)) for stem, each in families.items() if len(each) > 1}


def _are_words(family: Family, values: Mapping[str, set[str]]) -> bool:
    return all(
        re.match(r"[\W\d]*[^\W\d]", value) and not (":" in value and is_timestamp(value))
        for name in family
        for value in values[name]
    )


def _share_labels(family: Family, values: Mapping[str, set[str]], are_numbered: bool) -> bool:
    """Whether the same few labels turn up at several positions. Under numbered headings they may be codes."""
    positions = Counter(value for name in family for value in values[name])
    is_shared = 3 * sum(count > 1 for count in positions.values()) >= len(positions) > 0
    are_codes = are_numbered and len(positions) <= 50 and all(value.isdecimal() for value in positions)
    return is_shared and (are_codes or _are_words(family, values))


def _unnumbered_run(table: SourceTable, spare: Sequence[str], values: Mapping[str, set[str]]) -> Family:
    """The columns, whatever they are called, from the first to the last that shares a word with another."""
    positions = Counter(value for name in spare for value in values[name])
    shared = [at for at, name in enumerate(spare) if any(positions[value] > 1 for value in values[name])]
    if not shared:
        return ()
    # The last positions may have only a rare label or none, but a grade beside them fills its column.
    tail = takewhile(
        lambda name: len(table.sample(name)) <= min(3, len(table.sample(spare[shared[-1]]))), spare[shared[-1] + 1 :]
    )
    run = tuple(name for name in (*spare[shared[0] : shared[-1] + 1], *tail) if name != FILE_NAME)
    return run if _share_labels(run, values, are_numbered=False) else ()
