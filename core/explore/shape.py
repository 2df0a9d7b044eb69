"""The shape of a set of sequences: a sample of them, their symbols by position, and their lengths."""

from dataclasses import dataclass

import numpy as np

from core.explore.pattern_counts import PatternCounts

MOST_BINS = 24


def even_sample(held: PatternCounts, size: int) -> np.ndarray:
    """Rows at equal steps through the sorted sequences, so that a common one comes as often as it should."""
    size = min(size, held.total)
    return np.searchsorted(held.counts.cumsum(), (np.arange(size) + 0.5) * held.total / max(size, 1))


def by_position(held: PatternCounts, positions: int) -> np.ndarray:
    """(positions, symbols): how many sequences have each symbol at each place."""
    early, symbols = held.position_of < positions, len(held.alphabet)
    cells = held.position_of[early] * symbols + held.rows.values[early]
    counts = np.bincount(cells, held.counts[held.row_of[early]], positions * symbols)
    return counts.reshape(positions, symbols).astype(int)


def with_symbols_at(held: PatternCounts, position: int, symbols: list[int]) -> np.ndarray:
    """The patterns that have one of these symbols at this place."""
    return held.patterns[held.row_of[(held.position_of == position) & np.isin(held.rows.values, symbols)]]


@dataclass(frozen=True)
class LengthBin:
    shortest: int
    longest: int
    count: int

    @property
    def span(self) -> str:
        return f"{self.shortest:,}" if self.shortest == self.longest else f"{self.shortest:,}–{self.longest:,}"

    def patterns(self, held: PatternCounts) -> np.ndarray:
        return held.patterns[(held.rows.lengths >= self.shortest) & (held.rows.lengths <= self.longest)]


def length_bins(held: PatternCounts) -> list[LengthBin]:
    """Bins of equal width, but for the last, which also takes the longest 1%."""
    usual = held.length_at(0.99)
    width = -(-usual // MOST_BINS)
    starts = np.arange(1, usual + 1, width)
    counts = np.bincount(np.minimum((held.rows.lengths - 1) // width, len(starts) - 1), held.counts, len(starts))
    ends = np.append(starts[1:] - 1, held.rows.lengths.max())
    return [LengthBin(*map(int, row)) for row in zip(starts, ends, counts, strict=True)]
