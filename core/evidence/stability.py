"""Would another run find these tactics?"""

from collections.abc import Sequence

import numpy as np

from core.evidence.model import Stability
from core.hmm.model import Collection
from core.search.partition import partition
from core.sequences.cut import Sequences


def stability(top: Collection, others: Sequence[Collection], sequences: Sequences) -> Stability:
    """Against searches with other starts, each on other students."""
    ours = partition(top, sequences).of_pattern
    tables = [cross_table(ours, partition(other, sequences).of_pattern, len(top), sequences.counts) for other in others]
    return Stability(np.stack([overlap(table) for table in tables]), float(np.mean([rand_index(t) for t in tables])))


def recurrence(top: Collection, sequences: Sequences, other: Collection, other_sequences: Sequences) -> np.ndarray:
    """Each tactic's overlap with its match under another coding. Actions are all that two codings share."""
    size = 1 + max(each.actions.values.max() for each in (sequences, other_sequences))
    labels = np.full((2, size), -1, np.int8)
    for row, collection, each in zip(labels, (top, other), (sequences, other_sequences), strict=True):
        row[each.actions.values] = np.repeat(partition(collection, each).of_sequence, each.actions.lengths)
    ours, theirs = labels[:, (labels >= 0).all(axis=0)]
    return overlap(cross_table(ours, theirs, len(top), None))


def cross_table(ours: np.ndarray, theirs: np.ndarray, tactics: int, weights: np.ndarray | None) -> np.ndarray:
    """How much falls in each pair of tactics."""
    width = int(theirs.max(initial=0)) + 1
    return np.bincount(ours * np.int64(width) + theirs, weights, tactics * width).reshape(tactics, width)


def overlap(table: np.ndarray) -> np.ndarray:
    """Per row, its best Jaccard index with a column: what both hold, out of what either holds."""
    either = table.sum(axis=1, keepdims=True) + table.sum(axis=0) - table
    return (table / np.maximum(either, 1)).max(axis=1)


def rand_index(table: np.ndarray) -> float:
    """Hubert and Arabie's adjusted Rand index."""
    both, rows, columns, every = (
        float(np.sum(counts * (counts - 1.0))) for counts in (table, table.sum(1), table.sum(0), table.sum())
    )
    expected = rows * columns / max(every, 1)
    most = (rows + columns) / 2 - expected
    return (both - expected) / most if most else 1.0
