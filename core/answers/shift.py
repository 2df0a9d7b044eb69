"""Does the mix of tactics change from early to late work? Every student counts equally, however much they did."""

from dataclasses import dataclass

import numpy as np

from core import apa
from core.answers.answer import Answer
from core.stats.agreement import cross_table
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.table import ResultTable, result_table

FIFTHS = ("First fifth", "Second fifth", "Third fifth", "Fourth fifth", "Last fifth")
HALVES = ("Earlier half", "Later half")
LEAST_CHANGE = 0.0005  # one too small to be shown is no change


@dataclass(frozen=True, eq=False)
class ShiftAnswer(Answer):
    parts: tuple[str, ...]  # fifths where most students did enough, else halves
    part: np.ndarray  # per sequence, into parts; -1 where the student has fewer sequences than there are parts
    means: np.ndarray  # (parts, tactics)
    halves: np.ndarray  # (students with two sequences or more, 2, tactics): their shares

    @property
    def table(self) -> ResultTable:
        earlier, later = self.halves[:, 0], self.halves[:, 1]
        change = later - earlier
        columns = [
            (glossary.TACTIC, self.tactics.labels),
            (glossary.MEAN_SHARE.called(HALVES[0]), earlier.mean(axis=0)),
            (glossary.MEAN_SHARE.called(HALVES[1]), later.mean(axis=0)),
            (glossary.SHIFT, change.mean(axis=0)),
            (glossary.ROSE, (change >= LEAST_CHANGE).sum(axis=0)),
            (glossary.FELL, (change <= -LEAST_CHANGE).sum(axis=0)),
        ]
        note = (
            f"Means of the {apa.counted(len(change), 'student')} with two sequences or more. This describes and does "
            "not test: later work is usually on other problems, which may call for other tactics."
        )
        return result_table("From earlier to later work", columns, note)


def shift_of(tactics: Tactics) -> ShiftAnswer | None:
    """None if no student has two sequences."""
    per_student = tactics.sequences.per_student
    if per_student.max() < len(HALVES):
        return None
    parts = FIFTHS if np.median(per_student) >= 2 * len(FIFTHS) else HALVES
    part, shares = _shares_by_part(tactics, len(parts))
    return ShiftAnswer(tactics, parts, part, shares.mean(axis=0), _shares_by_part(tactics, len(HALVES))[1])


def _shares_by_part(tactics: Tactics, parts: int) -> tuple[np.ndarray, np.ndarray]:
    """Each sequence's part of its student's work; and (students with enough sequences, parts, tactics) of shares."""
    sequences = tactics.sequences
    enough = sequences.per_student >= parts
    part = sequences.position * parts // sequences.per_student[sequences.student]
    cell, cells = sequences.student * parts + part, len(enough) * parts
    totals = cross_table(cell, tactics.partition.of_sequence, (cells, len(tactics))).reshape(len(enough), parts, -1)[
        enough
    ]
    return np.where(enough[sequences.student], part, -1), totals / totals.sum(axis=2, keepdims=True)
