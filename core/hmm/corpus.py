"""Distinct sequences with their weights, ready for the kernel."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.hmm.tree import Tree, grow
from core.sequences.cut import Ragged

FEWEST_SAMPLED = 100


@dataclass(frozen=True, eq=False)
class Corpus:
    patterns: Ragged
    weights: np.ndarray  # float64
    symbols: int  # the size of the alphabet

    @cached_property
    def tree(self) -> Tree:
        return grow(self.patterns.values, self.patterns.offsets, np.arange(len(self.patterns)))

    @property
    def size(self) -> int:
        """The work of one pass over it: its tree's nodes and tips."""
        return int(self.tree.blocks[-1].sum())

    def reweighted(self, weights: np.ndarray) -> "Corpus":
        """Without the patterns of no weight."""
        return self._keeping(np.flatnonzero(weights), weights)

    def sample(self, size: int, rng: np.random.Generator) -> "Corpus":
        """A corpus of about this size with the same expected likelihood; itself if it is no larger.

        Common patterns all stay. Each rare one stays by chance, and then weighs more to stand for those left out.
        """
        if self.size <= size:
            return self
        allowed = size * len(self.patterns.values) / self.size
        low, high = 0.0, 1 / self.weights.min()
        for _ in range(20):
            rate = (low + high) / 2
            chance = np.minimum(1, rate * self.weights)
            too_many = chance @ self.patterns.lengths > allowed and chance.sum() > FEWEST_SAMPLED
            low, high = (low, rate) if too_many else (rate, high)
        # Evenly spaced draws through dictionary order cover every kind of beginning.
        kept = np.flatnonzero(np.diff(np.floor(np.cumsum(chance) + rng.random()), prepend=0))
        sample = self._keeping(kept, self.weights / chance)
        if len(sample.patterns.values) < 2 * allowed:
            return sample
        # A few very long sequences: keep each one's beginning.
        return Corpus(sample.patterns.clipped(int(2 * allowed / len(kept)) + 1), sample.weights, self.symbols)

    def _keeping(self, kept: np.ndarray, weights: np.ndarray) -> "Corpus":
        return Corpus(self.patterns.take(kept), weights[kept], self.symbols)
