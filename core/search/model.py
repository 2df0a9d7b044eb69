"""What a search is asked, and what it finds."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.errors import InputError
from core.hmm.model import MAX_STATES, Collection
from core.stats.predictor import Predictor

MAX_HMMS = 8

Method = Literal["recommended", "published"]
Ranking = Literal["fit", "adjusted_r2", "extended_bic"]


@dataclass(frozen=True)
class SearchSettings:
    method: Method = "recommended"
    ranking: Ranking | None = None  # None: fit for the recommended method, adjusted R² for the published one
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


@dataclass(frozen=True, eq=False)
class Candidate:
    """One collection that a search found. What needs an outcome is None without one."""

    number: int  # its place in the search, from 1: unlike its rank, this never changes
    k: int  # the cell of the k × n grid that it came from
    n: int
    collection: Collection
    log_likelihood: float
    bic: float  # of the sequences; lower fits better
    adjusted_r2: float | None = None
    extended_bic: float | None = None  # of the regression; lower is better
    test_r: float | None = None  # None too where students have a single sequence
    predictor: Predictor | None = None


@dataclass(frozen=True, eq=False)
class Partition:
    """How a collection shares out a log's sequences."""

    log_likelihoods: np.ndarray  # (patterns, HMMs)
    membership: np.ndarray  # (patterns, HMMs), rows summing to 1; all 0 or 1 unless the collection is a mixture
    of_pattern: np.ndarray  # the HMM that takes each pattern
    of_sequence: np.ndarray  # the HMM that takes each sequence
    counts: np.ndarray  # (students, HMMs): sequences taken
    shares: np.ndarray  # (students, HMMs): mean membership; 0 throughout for a student with no sequence


@dataclass(frozen=True)
class Term:
    name: str
    tactic: int | None  # set where the term is a tactic's count or share, to be shown under that tactic's name
    coefficient: float
    standard_error: float
    t: float
    p: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Regression:
    """A candidate's least-squares regression, as statsmodels gives it."""

    terms: tuple[Term, ...]
    students: int
    r2: float
    adjusted_r2: float
    note: str  # what the coefficients mean, and how far their p-values hold
    predicted: np.ndarray  # per student of the log, by the candidate's predictor
    test_predicted: np.ndarray | None  # the same from the last 20% of each student's sequences
