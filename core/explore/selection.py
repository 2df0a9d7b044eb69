"""The sequences behind a mark in a plot, or behind the browser's filters."""

from dataclasses import dataclass

import numpy as np

from core.search.model import Partition
from core.sequences.cut import Sequences


@dataclass(frozen=True, eq=False)
class Selection:
    """The sequences that meet every condition that is set."""

    tactic: int | None = None  # of the collection on show
    students: tuple[int, ...] = ()  # into the log's students
    patterns: np.ndarray | None = None  # into Sequences.patterns
    sequences: np.ndarray | None = None  # into Sequences
    label: str = ""  # what `patterns`, `sequences` or several students stand for, such as "3 actions long"

    def pick(self, sequences: Sequences, partition: Partition) -> np.ndarray:
        """Whether each sequence is selected."""
        picked = np.ones(len(sequences), bool)
        if self.tactic is not None:
            picked &= partition.of_sequence == self.tactic
        if self.students:
            picked &= np.isin(sequences.student, self.students)
        if self.patterns is not None:
            picked &= np.isin(sequences.pattern, self.patterns, kind="table")
        if self.sequences is not None:
            picked &= np.isin(np.arange(len(sequences)), self.sequences, kind="table")
        return picked
