"""Mixtures of profiles: fitting them to a corpus, and sharing out any corpus by them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from core.hmm.corpus import Corpus, Uses
from core.hmm.lanes import WIDTH
from core.hmm.model import Collection, Profiles, largest_first
from core.hmm.pairs import Pairs, pairs_of, stages, table_shape
from core.hmm.profile_kernel import Scoring, profile_rounds, scores_from
from core.jobs import Job

STRIDE = 6  # rounds between two looks at convergence and at Stop
TOLERANCE = 5e-5  # the gain per sequence and round under which a fit has converged
UNSEEN = 0.5  # how often each symbol is taken to have occurred besides, so that none is impossible


@dataclass(frozen=True)
class Lens:
    """How sequences are compared."""

    order_weight: float  # 1 scores each symbol in its context, as a Markov chain; 0 ignores order
    most_actions: float  # a longer sequence counts as this many actions
    own_mixes: bool  # whether each student has a mix of tactics of their own while fitting
    sharpness: float = 1.0  # multiplies every score; a high one shares out sequences almost strictly


@dataclass(frozen=True, eq=False)
class Mixture:
    """Profiles in the making."""

    counts: np.ndarray  # (contexts, symbols + 1, tactics): how much of each pair each tactic holds
    weights: np.ndarray  # (tactics,)
    mixes: np.ndarray | None = None  # the students' own, as the kernel holds them, once fitting has begun
    objective: float = -np.inf  # per sequence; higher fits better

    def __len__(self) -> int:
        return len(self.weights)


@dataclass(frozen=True, eq=False)
class Sorter:
    """Fitted profiles and their weights. The `pairs` that it is given must be counted with its `most_actions`."""

    profiles: Profiles
    weights: np.ndarray

    @classmethod
    def of(cls, collection: Collection) -> "Sorter":
        assert collection.profiles is not None
        assert collection.weights is not None
        return cls(collection.profiles, collection.weights)

    def __len__(self) -> int:
        return len(self.weights)

    def tidied(self, pairs: Pairs, counts: np.ndarray) -> "Sorter":
        """With just the tactics that take any of the sequences that hold each pattern `counts` times, largest first."""
        taken = np.bincount(self.labels(pairs), counts, len(self))
        kept = largest_first(taken)
        weights = self.weights[kept]
        return Sorter(replace(self.profiles, scores=self.profiles.scores[:, :, kept]), weights / weights.sum())

    def labels(self, pairs: Pairs) -> np.ndarray:
        """The tactic that takes each pattern."""
        return self._joint(pairs).argmax(axis=1)

    def membership(self, pairs: Pairs) -> np.ndarray:
        """(patterns, tactics), rows summing to 1."""
        return softmax(self._joint(pairs), axis=1)

    def fit(self, pairs: Pairs, counts: np.ndarray) -> float:
        """The mean log score of sequences that hold each pattern `counts` times."""
        joint = np.ascontiguousarray(self._joint(pairs).T)  # numpy reduces long rows far faster than short ones
        highest = joint.max(axis=0)
        return float(np.average(highest + np.log(np.exp(joint - highest).sum(axis=0)), weights=counts))

    def scores(self, pairs: Pairs) -> np.ndarray:
        """(patterns, tactics), on the scale of log-likelihoods."""
        table = self.profiles.scores
        return _as_matrix(pairs, table.shape) @ table.reshape(-1, len(self))

    def _joint(self, pairs: Pairs) -> np.ndarray:
        return self.scores(pairs) + np.log(self.weights)


@dataclass(frozen=True, eq=False)
class Fitter:
    """A corpus seen through a lens. Every pattern of the corpus must occur."""

    corpus: Corpus
    lens: Lens

    @cached_property
    def pairs(self) -> Pairs:
        return pairs_of(self.corpus, self.lens.most_actions)

    @cached_property
    def everyone(self) -> Mixture:
        """The mixture of one tactic."""
        return self.mixture_of(np.ones((len(self.corpus.patterns), 1)))

    def mixture_of(self, membership: np.ndarray) -> Mixture:
        """The mixture whose tactics hold the patterns in these proportions, (patterns, tactics)."""
        shape, held = table_shape(self.corpus.symbols), membership * self.corpus.weights[:, None]
        return Mixture((_as_matrix(self.pairs, shape).T @ held).reshape(*shape, -1), held.sum(axis=0) / held.sum())

    def improved(self, start: Mixture, rounds: int, job: Job) -> Mixture:
        """After this many rounds of EM, or fewer if it converges."""
        counts, weights, objective = _in_lanes(start.counts), start.weights.copy(), start.objective
        students = self.corpus.counts.shape[1] if self.lens.own_mixes else 1
        mixes = _in_lanes(np.tile(weights, (students, 1))) if start.mixes is None else start.mixes.copy()
        data, sequences = (self._scoring, self.pairs, self._occurring, self._uses), self.corpus.weights.sum()
        for _ in range(rounds // STRIDE):
            job.check()
            before, objective = objective, profile_rounds(counts, weights, mixes, *data, STRIDE) / sequences
            if abs(objective - before) <= STRIDE * TOLERANCE:
                break
        return Mixture(counts[:, : len(start)].reshape(start.counts.shape), weights, mixes, objective)

    def sorter(self, mixture: Mixture) -> Sorter:
        counts = _in_lanes(mixture.counts)
        scores = scores_from(counts, len(mixture), self._scoring, np.arange(len(counts)))
        table = scores[:, : len(mixture)].reshape(mixture.counts.shape).astype(float)
        return Sorter(Profiles(table, float(self.lens.most_actions)), mixture.weights)

    @cached_property
    def _scoring(self) -> Scoring:
        counts, lens = self.everyone.counts[:, :, 0], self.lens
        stage, symbols = stages(self.corpus.symbols), counts[:, :-1].sum(axis=0) + UNSEEN
        at_stage = np.stack([counts[stage == each].sum(axis=0) for each in np.unique(stage)]) + UNSEEN
        return Scoring(
            usual=at_stage / at_stage.sum(axis=1, keepdims=True),
            stage=stage,
            usual_symbols=symbols / symbols.sum(),
            order_weight=float(lens.sharpness * lens.order_weight),
            symbol_weight=float(lens.sharpness * (1 - lens.order_weight)),
        )

    @cached_property
    def _occurring(self) -> np.ndarray:
        return np.flatnonzero(self.everyone.counts)

    @cached_property
    def _uses(self) -> Uses:
        if self.lens.own_mixes:
            return self.corpus.uses
        patterns = len(self.corpus.patterns)
        return Uses(np.arange(patterns + 1, dtype=np.uint32), np.zeros(patterns, np.uint32), self.corpus.weights)


def _as_matrix(pairs: Pairs, shape: tuple[int, ...]) -> csr_array:
    return csr_array((pairs.times, pairs.pair, pairs.first), (len(pairs.first) - 1, shape[0] * shape[1]))


def _in_lanes(values: np.ndarray) -> np.ndarray:
    """As (rows, 8), from an array whose last axis is the tactics."""
    rows = values.reshape(-1, values.shape[-1])
    lanes = np.zeros((len(rows), WIDTH), np.float32)
    lanes[:, : rows.shape[1]] = rows
    return lanes
