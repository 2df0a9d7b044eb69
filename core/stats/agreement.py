"""How alike two ways of sorting the same things are."""

import numpy as np


def cross_table(
    ours: np.ndarray, theirs: np.ndarray, shape: tuple[int, int], weights: np.ndarray | None = None
) -> np.ndarray:
    """How much falls in each pair of a kind of ours (rows) and a kind of theirs (columns)."""
    return np.bincount(ours * np.int64(shape[1]) + theirs, weights, shape[0] * shape[1]).reshape(shape)


def overlap(table: np.ndarray) -> np.ndarray:
    """Per row of a cross table, its best Jaccard index with a column."""
    return jaccard(table).max(axis=1)


def rand_index(table: np.ndarray) -> float:
    """Hubert and Arabie's adjusted Rand index."""
    both, rows, columns, every = (
        float(np.sum(counts * (counts - 1.0))) for counts in (table, table.sum(1), table.sum(0), table.sum())
    )
    expected = rows * columns / max(every, 1)
    most = (rows + columns) / 2 - expected
    return (both - expected) / most if most else 1.0


def jaccard(table: np.ndarray) -> np.ndarray:
    """For each row and column of a cross table: what both hold, out of what either holds."""
    either = table.sum(axis=1, keepdims=True) + table.sum(axis=0) - table
    return table / np.maximum(either, 1)


def matches(table: np.ndarray) -> np.ndarray:
    """For each row of a cross table its own column, given out from the closest pair down."""
    overlaps, columns = jaccard(table), np.empty(len(table), int)
    for _ in range(len(table)):
        row, column = np.unravel_index(overlaps.argmax(), overlaps.shape)
        columns[row] = column
        overlaps[row] = overlaps[:, column] = -1
    return columns
