"""HMM-Cluster, in the paper's strict form and as a weighted mixture."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from core.hmm.corpus import Corpus
from core.hmm.kernel import expect
from core.hmm.lanes import WIDTH
from core.hmm.model import HMM, Collection
from core.hmm.packed import pack, unpack
from core.hmm.rounds import PULL, align, give_to_likeliest, mixture_rounds, refit_partitions, share_by_student
from core.jobs import Job
from core.sequences.cut import Ragged

STRICT_ROUNDS = 30
FEWEST_MOVED = 10
STRIDE = 8  # mixture rounds between two looks at convergence and at Stop
MIX_ROUNDS = 12  # to settle the students' mixes under fixed HMMs


def random_hmm(states: int, symbols: int, rng: np.random.Generator) -> HMM:
    def rows(*shape: int) -> np.ndarray:
        draws = rng.exponential(size=shape)
        return draws / draws.sum(axis=-1, keepdims=True)

    return HMM(rows(states), rows(states, states), rows(states, symbols))


def score(hmms: Sequence[HMM], corpus: Corpus) -> np.ndarray:
    """(HMMs, patterns, 2), as the kernel writes it."""
    scores = np.empty((len(hmms), len(corpus.patterns), 2))
    for hmm, row in zip(hmms, scores, strict=True):
        expect(pack(hmm), hmm.states, corpus.tree, np.empty(0), row)
    return scores


def membership(scores: np.ndarray, priors: np.ndarray | None) -> np.ndarray:
    """(patterns, HMMs): posterior probabilities or, with no priors, 1 for the likeliest."""
    likelihoods = align(scores)[0][:, : len(scores)]
    if priors is None:
        return np.eye(len(scores))[likelihoods.argmax(axis=1)]
    return likelihoods * priors / (likelihoods @ priors)[:, None]


def strict_cluster(hmms: Sequence[HMM], corpus: Corpus, job: Job) -> Collection:
    """Give each sequence to its likeliest HMM and refit, until fewer than 10 sequences move."""
    (models, states), scores, patterns = _stacked(hmms), score(hmms, corpus), corpus.patterns
    held, changed = np.zeros(scores.shape[:2]), np.zeros(len(hmms), bool)
    give_to_likeliest(scores, corpus.weights, held, changed)
    for _ in range(STRICT_ROUNDS):
        job.check()
        refit_partitions(models, states, patterns.values, patterns.offsets, corpus.tree, held, changed, scores)
        if give_to_likeliest(scores, corpus.weights, held, changed) < FEWEST_MOVED:
            break
    return Collection(tuple(unpack(model, n, ends=False) for model, n in zip(models, states, strict=True)))


def mixture_cluster(
    start: Collection, corpus: Corpus, rounds: int, tolerance: float, job: Job
) -> tuple[Collection, float]:
    """Fit a mixture of HMMs with ends until its relative gain per round is under `tolerance`; and how well it fits.

    Each student has a mix of their own. That is what settles which HMM a short, common sequence belongs to: the one
    whose other sequences the same students produce.
    """
    assert start.weights is not None
    (models, states), (priors, mixes, last_mixes) = _stacked(start.hmms), _mixes(start.weights, corpus)
    last_counts, run, now = np.ones(models.shape), 0, -np.inf
    for _ in range(rounds // STRIDE):
        job.check()
        before = now
        now = mixture_rounds(
            models, states, last_counts, corpus.tree, corpus.uses, priors, mixes, last_mixes, run, STRIDE
        )
        if abs(now - before) <= STRIDE * tolerance * abs(now):
            break
        run = run + STRIDE if now > before else 0
    return Collection(tuple(unpack(model, n, ends=True) for model, n in zip(models, states, strict=True)), priors), now


def mixture_likelihood(scores: np.ndarray, weights: np.ndarray, corpus: Corpus) -> float:
    """The log-likelihood with each student's mix integrated out, by Laplace's approximation."""
    aligned, mixes, held = align(scores), _mixes(weights, corpus), np.empty(scores.shape[:2])
    for run in range(MIX_ROUNDS):
        objective = share_by_student(*aligned, corpus.uses, *mixes, run, held, run == MIX_ROUNDS - 1)
    return objective - (len(weights) - 1) / 2 * np.log1p(corpus.counts.sum(axis=0) / PULL).sum()


def warm_up() -> None:
    """Compile the kernel, or load it from the cache, before anyone waits for it."""
    corpus = Corpus(Ragged.of(np.zeros(2, np.int16), np.array([2])), csr_array(np.ones((1, 1))), 1)
    hmm = HMM(np.ones(1), np.full((1, 1), 0.5), np.ones((1, 1)), np.full(1, 0.5))
    mixture_cluster(Collection((hmm,), np.ones(1)), corpus, STRIDE, 0, Job())
    mixture_likelihood(score([hmm], corpus), np.ones(1), corpus)
    strict_cluster([hmm], corpus, Job())


def _stacked(hmms: Sequence[HMM]) -> tuple[np.ndarray, np.ndarray]:
    return np.stack([pack(hmm) for hmm in hmms]), np.array([hmm.states for hmm in hmms], np.int64)


def _mixes(weights: np.ndarray, corpus: Corpus) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The priors, each student's mix and room for the last one, for the kernel to update."""
    mixes = np.zeros((corpus.counts.shape[1], WIDTH))
    mixes[:, : len(weights)] = weights
    return weights.copy(), mixes, np.ones(mixes.shape)
