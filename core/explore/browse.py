"""What the sequence browser shows for a set of filters."""

from dataclasses import dataclass

import numpy as np

from core.data.dataset import Dataset
from core.explore.pattern_counts import PatternCounts
from core.explore.selection import Selection
from core.explore.tree import on_branch
from core.jobs import Job
from core.search.model import Partition
from core.sequences.cut import Sequences


@dataclass(frozen=True, eq=False)
class Listing:
    partition: Partition
    picked: np.ndarray  # whether each sequence passes the selection and the motif
    held: PatternCounts  # of those that do, which is what the tree shows
    patterns: np.ndarray  # those of its patterns that lie on the tree's chosen branch, the commonest first
    counts: np.ndarray
    students: int  # with a sequence among them

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    def occurrences(self, sequences: Sequences, pattern: int) -> np.ndarray:
        return np.flatnonzero(self.picked & (sequences.pattern == pattern))


def browse(
    sequences: Sequences,
    partition: Partition,
    selection: Selection,
    patterns: np.ndarray | None,
    branch: tuple[int, ...] = (),
    from_end: bool = False,
) -> Listing:
    """The sequences in the `selection` that have one of the `patterns`, which is None for any."""
    picked = selection.pick(sequences, partition)
    if patterns is not None:
        picked &= np.isin(sequences.pattern, patterns, kind="table")
    held = PatternCounts.of(sequences, np.bincount(sequences.pattern[picked], minlength=len(sequences.patterns)))
    rows = held.commonest[np.isin(held.commonest, on_branch(held, branch, from_end), kind="table")]
    listed = picked & np.isin(sequences.pattern, held.patterns[rows], kind="table")
    students = int(np.count_nonzero(np.bincount(sequences.student[listed])))
    return Listing(partition, picked, held, held.patterns[rows], held.counts[rows], students)


def logged_cells(dataset: Dataset, actions: np.ndarray) -> dict[str, list[str]]:
    """For these actions, the log's own cells in the columns that the user keeps, and in those of right and skill."""
    recipe, table = dataset.recipe, dataset.tables[0] if dataset.tables else None
    if recipe is None or table is None:
        return {}
    names = [name for role in ("extra", "correct", "skill") for name in recipe.role(role) if name in table.held_columns]
    numbers = dataset.actions.row[actions].tolist()
    rows = {number: cells for number, *cells in table.rows(numbers, Job())} if names else {}
    return {name: [rows[number][table.columns.index(name)] for number in numbers] for name in names}
