"""Distinct sequences, and how often each student produced them, ready for the kernel."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from core.hmm.tree import Tree, grow
from core.sequences.cut import Ragged

FEWEST_SAMPLED = 100  # sequences, or students
USES_PER_NODE = 2  # a student's use of a pattern costs about half of what a node of the tree does


class Uses(NamedTuple):
    """Entries first[p] to first[p + 1] say which students produced pattern p, and how often."""

    first: np.ndarray
    student: np.ndarray
    times: np.ndarray


@dataclass(frozen=True, eq=False)
class Corpus:
    patterns: Ragged
    counts: csr_array  # (patterns, students)
    symbols: int  # the size of the alphabet

    @cached_property
    def weights(self) -> np.ndarray:
        return self.counts.sum(axis=1)

    @cached_property
    def active(self) -> np.ndarray:
        """The students who produced any sequence."""
        return np.flatnonzero(self.counts.sum(axis=0))

    @cached_property
    def uses(self) -> Uses:
        return Uses(self.counts.indptr.astype(np.uint32), self.counts.indices.astype(np.uint32), self.counts.data)

    @cached_property
    def tree(self) -> Tree:
        return grow(self.patterns.values, self.patterns.offsets, np.arange(len(self.patterns)))

    @property
    def occurring(self) -> "Corpus":
        """Without the patterns that nobody produced."""
        # A corpus that cached itself would stay in memory until the collector ran.
        return self if self.weights.all() else self._produced

    @cached_property
    def _produced(self) -> "Corpus":
        return self.among(np.flatnonzero(self.weights))

    def among(self, kept: np.ndarray) -> "Corpus":
        """With just these patterns."""
        return self._keeping(kept, np.ones(len(kept)))

    def sample(self, size: int, rng: np.random.Generator) -> "Corpus":
        """A corpus with a tree of about this many nodes and tips; `occurring` if that is small enough."""
        return self.occurring._fewer_students(USES_PER_NODE * size, rng)._fewer_patterns(size, rng)

    def _fewer_students(self, uses: int, rng: np.random.Generator) -> "Corpus":
        students = self.counts.shape[1]
        wanted = max(FEWEST_SAMPLED, students * uses // self.counts.nnz)
        if wanted >= students:
            return self
        chosen = np.sort(rng.choice(students, wanted, replace=False))
        return Corpus(self.patterns, self.counts[:, chosen], self.symbols).occurring

    def _fewer_patterns(self, size: int, rng: np.random.Generator) -> "Corpus":
        """Common patterns all stay. Each rare one stays by chance, and then weighs more to stand for those left out."""
        allowed = size * len(self.patterns.values) / self.tree.blocks[-1].sum()
        if allowed >= len(self.patterns.values):
            return self
        low, high = 0.0, 1 / self.weights.min()
        for _ in range(20):
            rate = (low + high) / 2
            chance = np.minimum(1, rate * self.weights)
            too_many = chance @ self.patterns.lengths > allowed and chance.sum() > FEWEST_SAMPLED
            low, high = (low, rate) if too_many else (rate, high)
        chance = np.minimum(1, high * self.weights)
        # Evenly spaced draws through dictionary order cover every kind of beginning.
        kept = np.flatnonzero(np.diff(np.floor(np.cumsum(chance) + rng.random()), prepend=0))
        sample = self._keeping(kept, 1 / chance[kept])
        if len(sample.patterns.values) < 2 * allowed:
            return sample
        # A few very long sequences: keep each one's beginning.
        return Corpus(sample.patterns.clipped(int(2 * allowed / len(kept)) + 1), sample.counts, self.symbols)

    def _keeping(self, kept: np.ndarray, factors: np.ndarray) -> "Corpus":
        return Corpus(self.patterns.take(kept), csr_array(self.counts[kept] * factors[:, None]), self.symbols)
