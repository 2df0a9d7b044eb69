"""Where a grid's header is, if it has one, and the names that it gives the columns."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise, zip_longest

import polars as pl

from core.errors import InputError
from core.tables.cells import DASHES, MISSING, NUMBER_LIKE, trimmed
from core.tables.grid import TOP_ROWS, Grid
from core.tables.timestamps import is_timestamp

Known = Callable[[str], bool]  # whether a cell is the usual name of a column
NO_HEADER = 0

Rows = Sequence[Sequence[str]]


def header_row(grid: Grid, asked: int | None, known: Known) -> int:
    """As a spreadsheet would number it, or NO_HEADER."""
    if grid.header_row:
        return grid.header_row
    if asked is not None:
        if asked != NO_HEADER and not (1 <= asked <= len(grid.top) and grid.top[asked - 1]):
            raise InputError(
                f"Row {asked} of {grid.title} cannot be the header. "
                f"Choose a row that holds the columns' names, among the first {TOP_ROWS}."
            )
        return asked
    words = [{cell.strip() for cell in row if re.search(r"[^\W\d_]", cell)} for row in grid.top[:60]]
    usual = set(filter(known, {word for word in set().union(*words) if len(word) < 80}))
    first = next(row for row, cells in enumerate(grid.top) if any(cells))
    if _numbers_positions(grid.top[first]):
        return first + 1
    most = max(map(len, words))

    def rank(row: int) -> tuple[int, bool, bool]:
        named = len(words[row] & usual)
        return named if named > 1 else 0, len(words[row]) >= 0.75 * most, any(grid.top[row])

    best = max(range(len(words)), key=rank)
    row, below = grid.top[best], [other for other in grid.top[best + 1 : best + 60] if any(other)]
    above = [other for other in grid.top[:best] if any(other)]
    if not _is_data(row, below, is_named=bool(words[best] & usual)):
        return best + 1
    # A header with few words, such as "student, 2021, 2022", loses to the rows below it.
    is_header = (
        above and len(above[0]) >= len(row) and not _is_data(above[0], [row, *below], bool(words[first] & usual))
    )
    return first + 1 if is_header and all(above[0][1:]) else NO_HEADER


def column_names(top: Rows, header: int) -> tuple[tuple[str, ...], int]:
    """The names, each different, and how many rows come before the first row of data."""
    if header == NO_HEADER:
        return _distinct([""] * max(map(len, top))), 0
    names = _tidied(top[header - 1])
    below = [row for row in top[header:] if any(row)]
    has_last = any(row[-1] for row in below)
    if has_last and all(len(row) == len(names) + 1 and row[0] == str(at) for at, row in enumerate(below, 1)):
        names.insert(0, "")  # R writes row names with no heading
    elif "" in names or len(set(names)) < len(names):
        # The rest of each name may be in a row below, or in the row above.
        for upper, lower in (*((header - 1, row) for row in range(header, header + 3)), (header - 2, header - 1)):
            if upper >= 0 and lower < len(top) - 1 and (both := _of_two_rows(top[upper], top[lower], top[lower + 1 :])):
                return _distinct(both), lower + 1
    return _distinct(names), header


def _of_two_rows(upper: Sequence[str], lower: Sequence[str], below: Rows) -> list[str] | None:
    """Such as "Pre-test Total", where the upper row names groups of columns. None if they are not such a header."""
    pairs = list(zip_longest(_tidied(upper), _tidied(lower), fillvalue=""))
    groups = pl.Series([top or None for top, _ in pairs], dtype=pl.String).forward_fill().fill_null("").to_list()
    kinds = [_usual_kind(column) for column in zip_longest(*below[:60], fillvalue="")]
    members: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)  # each column's lower cell, and its kind
    for group, (_, name), kind in zip(groups, pairs, kinds, strict=False):
        members[group] += [(name, kind)] if kind or name else []
    # A row of data would have a student in it.
    alone = [own[0][0] in ("", group) for group, own in members.items() if len(own) == 1]

    def is_split(own: list[tuple[str, str]]) -> bool:
        names = {name for name, _ in own} - {""}
        are_headings = all(_kind(name) == "text" for name in names) or (any(alone) and all(alone))
        return len(names) == len(own) > 1 and are_headings and any(kind in ("number", "date") for _, kind in own)

    if len(members) < 2 or not any(is_split(own) for group, own in members.items() if group):
        return None
    return [
        " ".join(dict.fromkeys(filter(None, (group, name)))) if name else top
        for group, (top, name) in zip(groups, pairs, strict=True)
    ]


def _numbers_positions(row: Sequence[str]) -> bool:
    """Whether it ends in a run such as 1, 2, 3, 4, which heads positions or questions though it holds no words."""
    numbers = [int(found[1]) for cell in row[1:] if (found := re.fullmatch(r"\W*([0-9]{1,4})\W*", cell))]
    return len(numbers) >= max(3, len(row) - 3) and all(after == before + 1 for before, after in pairwise(numbers))


def _is_data(row: Sequence[str], below: Rows, is_named: bool) -> bool:
    """Whether the row is like those below it in every column, and shows it: by a date, its words or its numbers.

    Numbers show nothing in a row that `is_named` like a header.
    """
    cells, below = [cell.strip() for cell in row], [other for other in below if other != row]
    columns = [[cell.strip() for cell in column] for column in zip_longest(*below, fillvalue="")]
    pairs = [(cell, column) for cell, column in zip(cells, columns, strict=False) if _kind(cell) and any(column)]
    if not pairs or any(_usual_kind(column) not in ("", _kind(cell)) for cell, column in pairs):
        return False
    words, elsewhere = [cell for cell, _ in pairs if _kind(cell) == "text"], set().union(*columns)
    numbers = [(cell, column) for cell, column in pairs if _kind(cell) == "number"]
    return (
        any(_kind(cell) == "date" and ":" in cell for cell, _ in pairs)
        or 2 * sum(word in elsewhere for word in words) >= len(words) + is_named > is_named
        or (bool(numbers) and not is_named and all(len(cell) <= max(map(len, column)) for cell, column in numbers))
    )


def _kind(cell: str) -> str:
    cell = cell.strip()
    if cell in MISSING or cell in DASHES:
        return ""
    if is_timestamp(cell):
        return "date"
    return "number" if re.fullmatch(NUMBER_LIKE, cell) else "text"


def _usual_kind(column: Sequence[str]) -> str:
    kinds = Counter(filter(None, map(_kind, column)))
    return kinds.most_common(1)[0][0] if kinds else ""


def _tidied(row: Sequence[str]) -> list[str]:
    return list(_tidied_once(tuple(row)))


@lru_cache(maxsize=4)  # a thousand files may have one header
def _tidied_once(row: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(" ".join(cell.split()) for cell in trimmed(pl.Series(row, dtype=pl.String)))


def _distinct(header: Sequence[str]) -> tuple[str, ...]:
    seen: Counter[str] = Counter()
    names = []
    for position, cell in enumerate(header, 1):
        name = stem = cell or f"Column {position}"
        while seen[name]:
            seen[stem] += 1
            name = f"{stem} ({seen[stem]})"
        seen[name] += 1
        names.append(name)
    return tuple(names)
