"""HMM-Cluster, in the paper's strict form and as a weighted mixture."""

from collections.abc import Sequence

import numpy as np

from core.hmm.corpus import Corpus
from core.hmm.kernel import expect
from core.hmm.model import HMM, Collection
from core.hmm.packed import pack, unpack
from core.hmm.rounds import mixture_rounds, share_out, strict_round
from core.jobs import Job
from core.sequences.cut import Ragged

STRICT_ROUNDS = 30
FEWEST_MOVED = 10
STRIDE = 8  # mixture rounds between two looks at convergence and at Stop
NONE = np.empty(0)


def random_hmm(states: int, symbols: int, rng: np.random.Generator) -> HMM:
    def rows(*shape: int) -> np.ndarray:
        draws = rng.exponential(size=shape)
        return draws / draws.sum(axis=-1, keepdims=True)

    return HMM(rows(states), rows(states, states), rows(states, symbols))


def score(hmms: Sequence[HMM], corpus: Corpus) -> np.ndarray:
    scores = np.empty((len(hmms), len(corpus.patterns), 2))
    for hmm, row in zip(hmms, scores, strict=True):
        expect(pack(hmm), hmm.states, corpus.tree, NONE, row)
    return scores


def assign(scores: np.ndarray, priors: np.ndarray | None, weights: np.ndarray) -> tuple[np.ndarray, float]:
    """How much of each pattern's weight each HMM holds, as (HMMs, patterns), and the log-likelihood."""
    held = np.empty(scores.shape[:2])
    return held, share_out(scores, NONE if priors is None else priors, weights, held)


def strict_cluster(hmms: Sequence[HMM], corpus: Corpus, job: Job) -> Collection:
    """Give each sequence to its likeliest HMM and refit, until fewer than 10 sequences move."""
    models, states = _stacked(hmms)
    scores = score(hmms, corpus)
    held, _ = assign(scores, None, corpus.weights)
    gained = held
    for _ in range(STRICT_ROUNDS):
        job.check()
        changed = gained.any(axis=1)
        strict_round(
            models, states, corpus.patterns.values, corpus.patterns.offsets, corpus.tree, held, changed, scores
        )
        before, (held, _) = held, assign(scores, None, corpus.weights)
        gained = np.abs(held - before)
        if gained.sum() / 2 < FEWEST_MOVED:
            break
    return Collection(tuple(unpack(model, n, ends=False) for model, n in zip(models, states, strict=True)))


def mixture_cluster(
    start: Collection, corpus: Corpus, rounds: int, tolerance: float, job: Job
) -> tuple[Collection, float]:
    """Fit a mixture of HMMs with ends until its relative gain per round is under `tolerance`; and its likelihood."""
    assert start.weights is not None
    (models, states), priors = _stacked(start.hmms), start.weights.copy()
    last_counts, run, now = np.ones(models.shape), 0, -np.inf
    for _ in range(rounds // STRIDE):
        job.check()
        before = now
        run, now = mixture_rounds(models, states, priors, corpus.tree, corpus.weights, STRIDE, last_counts, run, now)
        if abs(now - before) <= STRIDE * tolerance * abs(now):
            break
    return Collection(tuple(unpack(model, n, ends=True) for model, n in zip(models, states, strict=True)), priors), now


def warm_up() -> None:
    """Compile the kernel, or load it from the cache, before anyone waits for it."""
    corpus = Corpus(Ragged.of(np.zeros(2, np.int16), np.array([2])), np.ones(1), 1)
    hmm = HMM(np.ones(1), np.full((1, 1), 0.5), np.ones((1, 1)), np.full(1, 0.5))
    mixture_cluster(Collection((hmm,), np.ones(1)), corpus, STRIDE, 0, Job())
    strict_cluster([hmm], corpus, Job())


def _stacked(hmms: Sequence[HMM]) -> tuple[np.ndarray, np.ndarray]:
    return np.stack([pack(hmm) for hmm in hmms]), np.array([hmm.states for hmm in hmms], np.int64)
