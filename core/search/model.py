"""What a search is asked, and what it finds."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.errors import InputError
from core.hmm.model import MAX_HMMS, MAX_STATES, Collection
from core.stats.predictor import Predictor

Ranking = Literal["fit", "adjusted_r2", "extended_bic"]


@dataclass(frozen=True)
class SearchSettings:
    method: str = "recommended"  # a key of METHODS
    ranking: Ranking | None = None  # None: the method's own
    hmms: tuple[int, int] = (2, 8)  # k, from and to
    states: tuple[int, int] = (2, 8)  # n, from and to
    seed: int = 0

    def __post_init__(self) -> None:
        for name, (low, high), most in (("HMMs", self.hmms, MAX_HMMS), ("states", self.states, MAX_STATES)):
            if not 1 <= low <= high <= most:
                raise InputError(
                    f"The number of {name} must run from a smaller to a larger number, within 1 to {most}."
                )
        if self.seed < 0:
            raise InputError("The seed must be a whole number, 0 or above.")

    @property
    def searched_hmms(self) -> int:
        """How many HMMs the whole grid of k × n holds."""
        return sum(range(self.hmms[0], self.hmms[1] + 1)) * (self.states[1] - self.states[0] + 1)


@dataclass(frozen=True, eq=False)
class Candidate:
    """One collection that a search found, and how well it describes the sequences."""

    number: int  # its place in the search, from 1: unlike its rank, this never changes
    k: int  # the cell of the k × n grid that it came from
    n: int
    collection: Collection
    log_likelihood: float
    bic: float  # of the sequences; lower fits better


@dataclass(frozen=True, eq=False)
class OutcomeFit:
    """How well one candidate accounts for one outcome, among the students it was fitted to."""

    candidate: int  # its number
    adjusted_r2: float
    extended_bic: float  # of the regression; lower is better
    test_r: float | None  # None where students have a single sequence
    predictor: Predictor


@dataclass(frozen=True, eq=False)
class Partition:
    """How a collection shares out a log's sequences."""

    log_likelihoods: np.ndarray  # (patterns, HMMs)
    membership: np.ndarray  # (patterns, HMMs), rows summing to 1; all 0 or 1 unless the collection is a mixture
    of_pattern: np.ndarray  # the HMM that takes each pattern
    of_sequence: np.ndarray  # the HMM that takes each sequence
    counts: np.ndarray  # (students, HMMs): sequences taken
    shares: (
        np.ndarray
    )  # (students, HMMs): the part of their sequences that each takes; 0 throughout for a student with no sequence

    @property
    def mix(self) -> np.ndarray:
        """The shares, but missing rather than 0 for a student with no sequence."""
        return np.where(self.counts.any(axis=1, keepdims=True), self.shares, np.nan)
