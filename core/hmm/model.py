"""Hidden Markov models, alone and in collections."""

from dataclasses import dataclass

import numpy as np

MAX_STATES = 8
MAX_HMMS = 8  # in a collection; like the states, they share one vector register in the kernel


@dataclass(frozen=True, eq=False)
class HMM:
    """With `end`, the model also says where a sequence stops, and a state's transitions and end sum to 1."""

    start: np.ndarray  # (states,)
    transition: np.ndarray  # (states, states), from row to column
    emission: np.ndarray  # (states, symbols)
    end: np.ndarray | None = None  # (states,)

    @property
    def states(self) -> int:
        return len(self.start)

    @property
    def parameters(self) -> int:
        """How many of its probabilities are free."""
        n, symbols = self.emission.shape
        return (n - 1) + n * (n - (self.end is None)) + n * (symbols - 1)


@dataclass(frozen=True, eq=False)
class Profiles:
    """What each tactic tends to do next, as scores that add up along a sequence. `pairs.py` numbers the contexts."""

    scores: np.ndarray  # (contexts, symbols and then the end, tactics), on the scale of log probabilities
    most_actions: float  # a longer sequence counts as this many actions


@dataclass(frozen=True, eq=False)
class Collection:
    """HMMs that share out the sequences, the one with the largest partition first."""

    hmms: tuple[HMM, ...]
    weights: np.ndarray | None = None  # a mixture's prior per HMM; None gives each sequence to the likeliest alone
    profiles: Profiles | None = None  # if set, these share out the sequences, and each HMM describes its partition

    def __len__(self) -> int:
        return len(self.hmms)

    @property
    def is_mixture(self) -> bool:
        """Whether a sequence can belong partly to several of its HMMs."""
        return self.weights is not None

    @property
    def states(self) -> int:
        """The most states in any of its HMMs."""
        return max(hmm.states for hmm in self.hmms)


def largest_first(sizes: np.ndarray) -> np.ndarray:
    """The places of those that are not empty. Equal ones keep their order, so that a seed always gives one result."""
    return np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
