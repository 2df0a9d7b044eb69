"""The data check: what was read, what was left out and why, and who was matched."""

from dataclasses import dataclass

import numpy as np

from core.data.recipe import UnitUse
from core.data.remarks import Remark
from core.tables.table import place_of


@dataclass(frozen=True, eq=False)
class LeftOut:
    reason: Remark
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
    reason: Remark
    count: int
    ids: tuple[str, ...] = ()


@dataclass(frozen=True)
class DataCheck:
    format: str  # the name of a preset
    files: tuple[tuple[str, int], ...]  # each file of the log, and how many row numbers come before its own
    rows: int
    actions: int
    students: int
    timing: tuple[Remark, ...]  # where durations came from, or why there are none
    unknown_durations: int = 0
    left_out: tuple[LeftOut, ...] = ()
    labels: tuple[LabelUse, ...] = ()
    units: tuple[Unit, ...] = ()
    outcome: tuple[Remark, ...] = ()  # how the one on show was worked out
    scored: int = 0  # students with both actions and an outcome
    lists: tuple[StudentList, ...] = ()
    notes: tuple[Remark, ...] = ()
    per_row: int = 1  # how many row numbers each row of the log takes
    in_file_order: bool = False  # nothing else says which action came first

    def locate(self, row: int) -> str:
        """A row's number in its own file, with that file's name if the log has several."""
        name, own = place_of(row, self.files, self.per_row)
        return own if len(self.files) < 2 else f"{own} of {name}"
