"""What a table says about each student, and which of its students are the log's."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import polars as pl

from core.data.actions import Labels
from core.data.recipe import Recipe
from core.errors import InputError
from core.reading.columns import Columns, compact, fold, per_row
from core.tables.cells import NUMBER_LIKE, numbers, simplified

MISSING_CODES = (-99, -999, -9999)


def near_matches(log: Sequence[str], scores: Sequence[str]) -> dict[str, str]:
    """From scores to log: the unmatched ids that differ only in case, spaces or zeros, where just one pair does."""
    groups: defaultdict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, (own, other) in enumerate(((scores, set(log)), (log, set(scores)))):
        for name in own:
            if name not in other:
                groups[re.sub(r"(?<!\d)0+(?=\d)|[.,]0+\b|[\s']|^#", "", fold(name))][side].append(name)
    return {ours[0]: theirs[0] for ours, theirs in groups.values() if len(ours) == len(theirs) == 1}


def owners(ids: Labels, students: Sequence[str], matches: dict[str, str]) -> np.ndarray:
    """Per row of the scores, its place among `students`, or -1."""
    place = {name: index for index, name in enumerate(students)}
    return per_row([place.get(matches.get(name, name), -1) for name in ids.names], ids.codes, -1, np.int32)


@dataclass(frozen=True, eq=False)
class Roster:
    """A table's columns as one value per student of the log."""

    columns: Columns
    owner: np.ndarray  # per row, its place among the students, or -1
    students: tuple[str, ...]
    recipe: Recipe
    is_log: bool = False  # where a student's value may be on only some of their rows

    def labels(self, column: str) -> Labels | None:
        labels = self.columns.folded(column)
        chosen = self._commonest(labels.codes) if self.is_log else self._only(column, labels.codes, -1)
        return compact(Labels(chosen, labels.names), np.arange(len(chosen)))

    def with_several(self, column: str) -> list[str]:
        owner = self._counts(self.columns.folded(column).codes)["owner"]
        return [self.students[at] for at in owner.filter(owner.is_duplicated()).unique().sort()]

    def is_steady(self, column: str) -> bool:
        """Return whether at least half of the students keep to one value of this column."""
        return len(self.with_several(column)) <= len(self.students) / 2

    def numbers(self, column: str) -> np.ndarray:
        labels, table = self.columns.labels(column), self.columns.table
        behind = table.numbers(column)
        names = pl.Series([*(behind.get(name, name) for name in labels.names), None], dtype=pl.String)
        cells = names.gather(np.where((self.owner < 0) | (labels.codes < 0), len(labels.names), labels.codes))
        with self.columns.reading(column, cells, "a number", self.recipe):
            values = numbers(cells, self.recipe.decimal_comma, table.source.separator)
        # Such a code stands for "missing", unless the scale itself runs below zero.
        coded = np.isin(values, MISSING_CODES)
        if coded.any() and (values[~coded & ~np.isnan(values)] > values[coded].max() / 4).all():
            values[coded] = np.nan
        return self._only(column, values, np.nan)

    def _only(self, column: str, values: np.ndarray, blank: float) -> np.ndarray:
        rows = np.flatnonzero((self.owner >= 0) & ~(self.is_log & np.isnan(values)))
        only = np.full(len(self.students), blank, values.dtype)
        only[self.owner[rows]] = values[rows]
        differ = rows[~np.isclose(only[self.owner[rows]], values[rows], rtol=1e-12, atol=0, equal_nan=True)]
        if len(differ):
            student = self.owner[differ[0]]
            (name, one), (other_name, other) = map(
                self.columns.place, (differ[0], rows[self.owner[rows] == student][-1])
            )
            second = other if other_name == name else f"{other} of {other_name}"
            raise InputError(
                f"Student {self.students[student]} has different values of “{column}” in {name}, "
                f"rows {one} and {second}. "
                "Keep one row per student or, if these are two students, choose all the columns that tell them apart."
            )
        return only

    def _counts(self, codes: np.ndarray) -> pl.DataFrame:
        # Runs are taken whole, since a log's rows mostly repeat the last.
        starts = np.flatnonzero((np.diff(self.owner, prepend=-2) != 0) | (np.diff(codes, prepend=-2) != 0))
        runs = pl.DataFrame(
            {"owner": self.owner[starts], "code": codes[starts], "len": np.diff(starts, append=len(codes))}
        )
        return runs.filter(pl.min_horizontal("owner", "code") >= 0).group_by("owner", "code").sum()

    def _commonest(self, codes: np.ndarray) -> np.ndarray:
        counts = self._counts(codes).sort("len", "code").unique("owner", keep="last")
        commonest = np.full(len(self.students), -1, np.int32)
        commonest[counts["owner"].to_numpy()] = counts["code"].to_numpy()
        return commonest


@dataclass(frozen=True, eq=False)
class StudentColumns:
    """The students' columns, joined by student: from whichever files of scores have them, or else from the log."""

    sheets: tuple[Roster, ...]
    log: Roster

    def is_in_log(self, column: str) -> bool:
        return self._holders(column)[0][0] is self.log

    def numbers(self, column: str) -> np.ndarray:
        """Per student; NaN where it is missing."""
        parts = [roster.numbers(name) for roster, name in self._holders(column)]
        return self._joined(column, parts, [~np.isnan(part) for part in parts])

    def labels(self, column: str) -> Labels | None:
        """Per student; None if all are blank."""
        parts = [labels for roster, name in self._holders(column) if (labels := roster.labels(name))]
        if len(parts) < 2:
            return next(iter(parts), None)
        spelling = {fold(name): name for part in reversed(parts) for name in part.names} | {"": ""}
        texts = [np.array([spelling[fold(text)] for text in part.texts], object) for part in parts]
        return Labels.of(self._joined(column, texts, [part.codes >= 0 for part in parts]).tolist())

    def words(self, column: str) -> list[str]:
        """The column's values, if they are words and not numbers."""
        labels = self.labels(column)
        every = labels.names if labels else ()
        names = list(compress(every, simplified(pl.Series(every, dtype=pl.String))))
        has_number = any(re.fullmatch(rf"{NUMBER_LIKE}(e[-+]?\d+)?", name, re.IGNORECASE) for name in names)
        return [] if has_number else names

    def has_percent(self, column: str) -> bool:
        cells = (cell for roster, name in self._holders(column) for cell in roster.columns.labels(name).names)
        return any(cell.endswith("%") for cell in cells)

    def has_bare_number(self, column: str) -> bool:
        """Other than 0, which is the same with a % sign or without."""
        cells = (cell for roster, name in self._holders(column) for cell in roster.columns.labels(name).names)
        return any(re.fullmatch(r"[\d.,]*[1-9][\d.,]*", cell) for cell in cells)

    def is_settled(self, column: str) -> bool:
        """Whether its cells were made from a study's own values, which were checked when they were first read."""
        return all(roster.columns.table.source.stand_in for roster, _ in self._holders(column))

    def value_labels(self, column: str) -> dict[str, str]:
        """The number that each of an SPSS or Stata column's labels stands for."""
        tables = [(roster.columns.table, name) for roster, name in self._holders(column)]
        return {label: number for table, name in tables for label, number in table.numbers(name).items()}

    def _holders(self, column: str) -> list[tuple[Roster, str]]:
        """Each table that has the column, and how it spells the name."""
        found = [(sheet, name) for sheet in self.sheets if (name := sheet.columns.table.find(column))]
        return found or [(self.log, self.log.columns.table.find(column) or column)]

    def _joined(self, column: str, parts: Sequence[np.ndarray], known: Sequence[np.ndarray]) -> np.ndarray:
        joined, taken = parts[0].copy(), known[0].copy()
        for part, there in zip(parts[1:], known[1:], strict=True):
            for student in np.flatnonzero(taken & there & (joined != part))[:1]:
                files = " and ".join(roster.columns.table.name for roster, _ in self._holders(column))
                raise InputError(
                    f"Student {self.log.students[student]} has different values of “{column}” in {files}. "
                    "If these are two measures, give their columns different names."
                )
            joined[there], taken = part[there], taken | there
        return joined
