"""The unfolding tree: sequences grouped by how they start, or by how they end."""

from dataclasses import dataclass

import numpy as np

from core.explore.pattern_counts import PatternCounts

THINNEST = 0.002  # of the branch in view; thinner ones could not be seen


@dataclass(frozen=True)
class Branch:
    path: tuple[int, ...]  # symbols from the root, so the last action comes first in a tree of endings
    count: int
    before: int  # how many sequences lie to its left


def on_branch(held: PatternCounts, path: tuple[int, ...], from_end: bool) -> np.ndarray:
    """The rows that start, or end, with `path`."""
    rows = np.flatnonzero(held.rows.lengths >= len(path))
    for depth, symbol in enumerate(path):
        rows = rows[_symbols(held, rows, depth, from_end) == symbol]
    return rows


def unfold(held: PatternCounts, path: tuple[int, ...], from_end: bool, levels: int) -> list[Branch]:
    """The branch at `path` and then, level by level, those that grow from it."""
    rows, size = on_branch(held, path, from_end), len(held.alphabet)
    parents = [Branch(path, int(held.counts[rows].sum()), 0)]
    branches, parent_of = list(parents), np.zeros(len(rows), np.int64)
    for depth in range(len(path), len(path) + levels):
        going_on = (held.rows.lengths[rows] > depth) & (parent_of >= 0)
        rows = rows[going_on]
        cell = parent_of[going_on] * size + _symbols(held, rows, depth, from_end)
        counts = np.bincount(cell, held.counts[rows], len(parents) * size).astype(int).reshape(-1, size)
        before, kept = counts.cumsum(axis=1) - counts, counts > THINNEST * branches[0].count
        parents = [
            Branch((*parents[i].path, symbol), int(counts[i, symbol]), parents[i].before + int(before[i, symbol]))
            for i, symbol in np.argwhere(kept).tolist()
        ]
        branches += parents
        parent_of = np.where(kept.ravel(), kept.cumsum() - 1, -1)[cell]
    return branches


def _symbols(held: PatternCounts, rows: np.ndarray, depth: int, from_end: bool) -> np.ndarray:
    offsets = held.rows.offsets
    return held.rows.values[offsets[rows + 1] - 1 - depth if from_end else offsets[rows] + depth]
