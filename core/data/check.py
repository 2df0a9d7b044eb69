"""The data check: what was read, what was left out and why, and who was matched."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.data.recipe import UnitUse

UNSCORED = "Students in the log but not in the scores"
NEAR = "Near matches, not assumed (scores ≈ log)"


@dataclass(frozen=True, eq=False)
class LeftOut:
    reason: str
    rows: np.ndarray  # int32, numbered like Actions.row


@dataclass(frozen=True)
class LabelUse:
    label: str
    meaning: str  # the name of an action type, or IGNORE
    rows: int


@dataclass(frozen=True)
class Unit:
    name: str
    use: UnitUse
    rows: int


@dataclass(frozen=True)
class StudentList:
    reason: str
    count: int
    ids: tuple[str, ...]


@dataclass(frozen=True)
class DataCheck:
    """Only `files` and the ids in `lists` can name a file or a student."""

    format: str
    files: tuple[tuple[str, int], ...]  # each file of the log, and how many row numbers come before its own
    rows: int
    actions: int
    students: int
    timing: str  # where durations came from, or why there are none
    unknown_durations: int = 0
    left_out: tuple[LeftOut, ...] = ()
    labels: tuple[LabelUse, ...] = ()
    units: tuple[Unit, ...] = ()
    outcome: str = ""  # how it was worked out; blank without one
    scored: int = 0  # students with both actions and an outcome
    lists: tuple[StudentList, ...] = ()
    notes: tuple[str, ...] = ()

    def locate(self, row: int) -> str:
        """A row's number in its own file, with that file's name if the log has several."""
        if len(self.files) < 2:
            return str(row)
        name, before = [file for file in self.files if file[1] < row][-1]
        return f"{row - before} of {name}"

    def table(self, ids: bool = False) -> list[tuple[str, str]]:
        """The check as pairs of item and value. Students are named only if `ids` is set."""
        rows = [("Format", self.format), ("Rows read", f"{self.rows:,}")]
        rows += [(f"Rows left out: {left.reason}", f"{len(left.rows):,}") for left in self.left_out]
        rows += [("Actions", f"{self.actions:,}"), ("Students", f"{self.students:,}"), ("Durations", self.timing)]
        if self.unknown_durations:
            rows.append(("Unknown durations, counted as long", f"{self.unknown_durations:,}"))
        if self.outcome:
            rows += [("Outcome", self.outcome), ("Students with actions and an outcome", f"{self.scored:,}")]
        for listed in self.lists:
            named = f" ({first_few(listed.ids, 20)})" if ids and listed.ids else ""
            rows.append((listed.reason, f"{listed.count:,}{named}"))
        return rows + [("Note", note) for note in self.notes]

    def lines(self, ids: bool = False) -> list[str]:
        return [f"{item}: {value}" for item, value in self.table(ids)]


def first_few(names: Sequence[str], most: int = 8) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(name if len(name) <= 60 else name[:59] + "…" for name in names[:most]) + more
