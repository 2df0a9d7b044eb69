"""The shape of a set of sequences: a sample of them, their symbols by position, and their lengths."""

from dataclasses import dataclass

import numpy as np

from core.explore.pattern_counts import PatternCounts

MOST_BINS = 24


def even_sample(tally: PatternCounts, size: int) -> np.ndarray:
    """Rows at equal steps through the sorted sequences, so that a common one comes as often as it should."""
    size = min(size, tally.total)
    return np.searchsorted(tally.counts.cumsum(), (np.arange(size) + 0.5) * tally.total / max(size, 1))


def by_position(tally: PatternCounts, positions: int) -> np.ndarray:
    """(positions, symbols): how many sequences have each symbol at each place."""
    early, symbols = tally.position_of < positions, len(tally.alphabet)
    cells = tally.position_of[early] * symbols + tally.rows.values[early]
    counts = np.bincount(cells, tally.counts[tally.row_of[early]], positions * symbols)
    return counts.reshape(positions, symbols).astype(int)


def with_symbols_at(tally: PatternCounts, position: int, symbols: list[int]) -> np.ndarray:
    """The patterns that have one of these symbols at this place."""
    return tally.patterns[tally.row_of[(tally.position_of == position) & np.isin(tally.rows.values, symbols)]]


@dataclass(frozen=True)
class LengthBin:
    shortest: int
    longest: int
    count: int

    @property
    def span(self) -> str:
        return f"{self.shortest:,}" if self.shortest == self.longest else f"{self.shortest:,}–{self.longest:,}"

    def patterns(self, tally: PatternCounts) -> np.ndarray:
        return tally.patterns[(tally.rows.lengths >= self.shortest) & (tally.rows.lengths <= self.longest)]


def length_bins(tally: PatternCounts) -> list[LengthBin]:
    """Bins of equal width, but for the last, which also takes the longest 1%."""
    usual = tally.length_at(0.99)
    width = -(-usual // MOST_BINS)
    starts = np.arange(1, usual + 1, width)
    counts = np.bincount(np.minimum((tally.rows.lengths - 1) // width, len(starts) - 1), tally.counts, len(starts))
    ends = np.append(starts[1:] - 1, tally.rows.lengths.max())
    return [LengthBin(*map(int, row)) for row in zip(starts, ends, counts, strict=True)]
