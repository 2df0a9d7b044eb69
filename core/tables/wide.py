"""Wide sequences: a row for each sequence, and a column for each position in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

import polars as pl

from core.tables.cells import DASHES, MISSING
from core.tables.reshaped import Reshaped
from core.tables.source import Source
from core.tables.table import FILE_NAME, ROW, SourceTable, find_column
from core.tables.timestamps import is_timestamp

SEQUENCE, ACTION = "Sequence", "Action"
VOID = [*MISSING, *DASHES, "%", "*"]  # TraMineR pads with the last two
FEWEST_POSITIONS = 3

Family = tuple[str, ...]  # the columns that hold one thing at each position, in order


@dataclass(frozen=True, eq=False)
class Unpivoted(Reshaped):
    """The base's other columns, then a number for its row, and then a column for each family."""

    families: Mapping[str, Family]  # by the name of the column that each becomes; the actions first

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

    @property
    def per_row(self) -> int:  # type: ignore[override]
        return len(self.families[ACTION])

    def needs(self, positions: Collection[int]) -> set[int]:
        names = [self._others[at] for at in positions if at < len(self._others)]
        names += [name for family in self.families.values() for name in family]
        return set(map(self.base.columns.index, names))

    def reshape(self, cells: pl.LazyFrame, positions: Collection[int]) -> pl.LazyFrame:
        def cell(name: str) -> pl.Expr:
            return pl.col(str(self.base.columns.index(name)))

        def unpivoted(family: Family, position: int) -> pl.LazyFrame:
            places = cells.select(ROW, *(cell(name).alias(str(place)) for place, name in enumerate(family, 1)))
            long = places.unpivot(index=ROW, variable_name="place", value_name="cell")
            filled = long.filter(~pl.col("cell").str.strip_chars().is_in(VOID))
            whole = pl.col("cell").str.replace(r"^(\d+)\.0$", "$1")  # codes become 1.0 in a column that has blanks
            return filled.select(ROW, pl.col("place").cast(pl.UInt32), whole.alias(str(position)))

        above = min(self.base.head, default=1) - 1
        own = {str(at): cell(self._others[at]) for at in positions if at < len(self._others)}
        rows = cells.select(ROW, **own, **{str(len(self._others)): (pl.col(ROW) - above).cast(pl.String)})
        actions, *beside = (
            unpivoted(each, at) for at, each in enumerate(self.families.values(), len(self._others) + 1)
        )
        for other in beside:
            actions = actions.join(other, on=[ROW, "place"], how="left")
        # A row with no action stays as one blank, so that the data check tells of it.
        number = (pl.col(ROW) - 1) * self.per_row + pl.col("place").fill_null(1)
        return rows.join(actions, on=ROW, how="left").with_columns(number.alias(ROW)).sort(ROW)


def unpivoted(table: SourceTable, spare: Sequence[str], is_certain: bool) -> Unpivoted | None:
    """If some of the `spare` columns hold the positions of sequences. The user may be certain that they do."""
    values = {name: {cell.removesuffix(".0") for cell in table.sample(name)} - set(VOID) for name in table.columns}
    numbered = _numbered_families(table.columns)
    found = [family for family in numbered.values() if _share_labels(family, values, are_numbered=True)]
    # Beside "action 1" there may be a "duration 1", whose numbers recur too.
    found.sort(key=lambda family: (_are_words(family, values), len(family)), reverse=True)
    actions = found[0] if found else _unnumbered_run(table, spare, values)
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
        re.match(r"[\W\d]*[^\W\d]", value) and not is_timestamp(value) for name in family for value in values[name]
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
