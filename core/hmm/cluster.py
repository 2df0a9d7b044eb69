"""Sharing out sequences among a collection, and the paper's HMM-Cluster."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from core.hmm.corpus import Corpus
from core.hmm.kernel import baum_welch, expect, log_of
from core.hmm.model import HMM, Collection
from core.hmm.packed import pack, unpack
from core.hmm.pairs import pairs_of
from core.hmm.profiles import STRIDE, Fitter, Lens, Sorter
from core.hmm.rounds import align, give_to_likeliest, refit_partitions
from core.jobs import Job
from core.sequences.cut import Ragged

STRICT_ROUNDS = 30
FEWEST_MOVED = 10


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


def sorting(collection: Collection, corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """Each pattern's log scores and its membership, both as (patterns, HMMs). Profiles decide, where there are any."""
    if collection.profiles is None:
        scores = score(collection.hmms, corpus)
        return log_of(scores).T, membership(scores, collection.weights)
    sorter, pairs = Sorter.of(collection), pairs_of(corpus, collection.profiles.most_actions)
    return sorter.scores(pairs), sorter.membership(pairs)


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


def warm_up() -> None:
    """Compile the kernel, or load it from the cache, before anyone waits for it."""
    corpus = Corpus(Ragged.of(np.zeros(2, np.int16), np.array([2])), csr_array(np.ones((1, 1))), 1)
    fitter = Fitter(corpus, Lens(order_weight=1, most_actions=1, own_mixes=True))
    fitter.sorter(fitter.improved(fitter.everyone, STRIDE, Job()))
    hmm = HMM(np.ones(1), np.ones((1, 1)), np.ones((1, 1)))
    baum_welch(pack(hmm), 1, corpus.tree, corpus.weights, 1, 0.0, 0.0)
    strict_cluster([hmm], corpus, Job())


def _stacked(hmms: Sequence[HMM]) -> tuple[np.ndarray, np.ndarray]:
    return np.stack([pack(hmm) for hmm in hmms]), np.array([hmm.states for hmm in hmms], np.int64)
