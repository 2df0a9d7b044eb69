"""What a search is asked, and what it finds."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.errors import InputError
from core.hmm.model import MAX_HMMS, MAX_STATES, Collection
from core.stats.predictor import Predictor

Ranking = Literal["replication", "fit", "adjusted_r2", "extended_bic"]
BLIND_RANKINGS = ("replication", "fit")  # these never look at the outcome

Reason = Literal[
    "replicates",  # the richest collection whose tactics are distinct and all replicate
    "one_way",  # students do not differ, and no more tactics fit new students better than one
    "not_replicated",  # no collection in the user's range replicates; this one comes closest
    "not_distinct",  # it replicates, but the user's range asks for more tactics than are distinct
    "untested",  # there is a single student, or the user allows a single tactic
]

# The least overlap at which a tactic counts as found again. Searches that share most of their students agree more
# easily than two that share none and have half as many, so they are held to more.
FOUND_IN_HALVES = 0.6
FOUND_IN_REFITS = 0.7
LEAST_RAND_INDEX = 0.5


@dataclass(frozen=True)
class SearchSettings:
    method: str = "recommended"  # a key of METHODS
    ranking: Ranking | None = None  # None: the method's own
    hmms: tuple[int, int] = (1, MAX_HMMS)  # k, from and to
    states: tuple[int, int] = (1, MAX_STATES)  # n, from and to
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
class Replication:
    """How far separate searches find a collection's tactics."""

    agreement: np.ndarray  # (comparisons, tactics): the Jaccard overlap of each tactic's counterparts, 0 to 1
    rand_index: float  # the mean adjusted Rand index: 1 is the same partition, and 0 no more alike than by chance
    of_halves: bool = False  # two halves of the students were compared; otherwise all of them with four fifths

    @property
    def per_tactic(self) -> np.ndarray:
        return self.agreement.mean(axis=0)

    @property
    def threshold(self) -> float:
        return FOUND_IN_HALVES if self.of_halves else FOUND_IN_REFITS

    @property
    def found_again(self) -> np.ndarray:
        """True for each tactic that is."""
        return self.per_tactic >= self.threshold

    @property
    def is_whole(self) -> bool:
        return bool(self.found_again.all())

    @property
    def holds(self) -> bool:
        """Whether the collection replicates, taken as a whole: half of its tactics do, and halves agree well enough."""
        return bool(self.found_again.mean() >= 0.5 and (self.rand_index >= LEAST_RAND_INDEX or not self.of_halves))


@dataclass(frozen=True, eq=False)
class Rung:
    """What the Recommended search learned about its collection for one number of tactics."""

    gain: float  # its fit: log score per sequence above a single tactic's
    distinct: bool  # whether its last tactic is more than a cut through another
    order_needed: bool  # whether some tactic is lost when sequences are told apart by their symbols alone
    reason: Reason | None = None  # why it is the recommended one; None for the others
    replication: Replication | None = None  # from splits with no part in the choice, once they have been searched


@dataclass(frozen=True, eq=False)
class Candidate:
    """One collection that a search found, and how well it describes the sequences."""

    number: int  # its place in the search, from 1: unlike its rank, this never changes
    k: int  # the cell of the k × n grid that it came from
    n: int
    collection: Collection
    log_likelihood: float
    bic: float  # of the sequences; lower fits better
    rung: Rung | None = None  # if it is one of a ladder of collections, with a tactic more on each

    @property
    def replication(self) -> Replication | None:
        return self.rung.replication if self.rung else None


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

    log_scores: np.ndarray  # (patterns, HMMs): log-likelihoods, or the scores of the profiles if there are any
    membership: np.ndarray  # (patterns, HMMs), rows summing to 1; all 0 or 1 unless the collection is a mixture
    of_pattern: np.ndarray  # the HMM that takes each pattern
    of_sequence: np.ndarray  # the HMM that takes each sequence
    counts: np.ndarray  # (students, HMMs): sequences taken
    shares: np.ndarray  # (students, HMMs): the part of their sequences that each takes; all 0 for one with none

    @property
    def mix(self) -> np.ndarray:
        """The shares, but missing rather than 0 for a student with no sequence."""
        return np.where(self.counts.any(axis=1, keepdims=True), self.shares, np.nan)
