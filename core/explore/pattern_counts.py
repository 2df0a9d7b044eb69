"""A set of distinct sequences, with how often each occurs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.sequences.alphabet import Alphabet
from core.sequences.cut import Ragged, Sequences
from core.stats.agreement import cross_table


@dataclass(frozen=True, eq=False)
class PatternCounts:
    """Its rows are in dictionary order, as the log's patterns are."""

    alphabet: Alphabet
    patterns: np.ndarray  # per row, into the log's patterns
    rows: Ragged
    counts: np.ndarray  # per row, above 0

    @classmethod
    def of(cls, sequences: Sequences, counts: np.ndarray) -> "PatternCounts":
        """From a count for each of the log's patterns."""
        held = np.flatnonzero(counts)
        return cls(sequences.alphabet, held, sequences.patterns.take(held), counts[held])

    def __len__(self) -> int:
        return len(self.patterns)

    @cached_property
    def total(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def commonest(self) -> np.ndarray:
        """Its rows, the commonest first and, among equals, the shortest."""
        return np.lexsort((self.rows.lengths, -self.counts))

    @cached_property
    def row_of(self) -> np.ndarray:
        """For each of `rows.values`, its row."""
        return np.repeat(np.arange(len(self)), self.rows.lengths)

    @cached_property
    def position_of(self) -> np.ndarray:
        """For each of `rows.values`, its place in its row, from 0."""
        return np.arange(len(self.rows.values)) - self.rows.offsets[self.row_of]

    @cached_property
    def symbol_shares(self) -> np.ndarray:
        """Each symbol's share of the actions."""
        return self.shares(self.rows.values, self.counts[self.row_of])

    @cached_property
    def symbol_shares_per_sequence(self) -> np.ndarray:
        """Each symbol's mean share of a sequence, so that a long one counts for no more than a short one."""
        return self.shares(self.rows.values, (self.counts / self.rows.lengths)[self.row_of])

    @cached_property
    def first_shares(self) -> np.ndarray:
        return self.shares(self.rows.values[self.rows.offsets[:-1]], self.counts)

    @cached_property
    def last_shares(self) -> np.ndarray:
        return self.shares(self.rows.values[self.rows.offsets[1:] - 1], self.counts)

    @cached_property
    def pair_shares(self) -> np.ndarray:
        """(symbols, symbols): each pair's share of all the times that one action follows another."""
        later, symbols = np.flatnonzero(self.position_of), len(self.alphabet)
        values, weights = self.rows.values, self.counts[self.row_of[later]]
        return cross_table(values[later - 1], values[later], (symbols, symbols), weights) / max(weights.sum(), 1)

    def shares(self, symbols: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return np.bincount(symbols, weights, len(self.alphabet)) / max(weights.sum(), 1)

    def length_at(self, quantile: float) -> int:
        return int(np.quantile(self.rows.lengths, quantile, weights=self.counts, method="inverted_cdf"))
