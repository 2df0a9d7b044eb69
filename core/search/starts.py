"""Starting points for fitting a mixture."""

import numpy as np

from core.hmm.cluster import random_hmm
from core.hmm.corpus import Corpus
from core.hmm.model import HMM, Collection

STIRRED = 0.2  # how much of a deepened HMM's start and transitions is random


def topped_up(base: Collection | None, k: int, n: int, corpus: Corpus, rng: np.random.Generator) -> Collection:
    """With random HMMs up to k, whose sequences are about as long as the corpus's."""
    hmms, weights = ([], []) if base is None else (list(base.hmms), list(_weights(base) * len(base)))
    length = np.average(corpus.patterns.lengths, weights=corpus.weights)
    while len(hmms) < k:
        hmm, end = random_hmm(n, corpus.symbols, rng), 1 / (1 + length * rng.uniform(0.2, 1.5, n))
        hmms.append(HMM(hmm.start, hmm.transition * (1 - end[:, None]), hmm.emission, end))
        weights.append(1)
    return Collection(tuple(hmms), np.array(weights) / sum(weights))


def without(collection: Collection, place: int) -> Collection:
    weights = np.delete(_weights(collection), place)
    return Collection(collection.hmms[:place] + collection.hmms[place + 1 :], weights / weights.sum())


def deepened(collection: Collection, rng: np.random.Generator) -> Collection:
    """With one more, random, state in each HMM."""
    hmms = []
    for hmm in collection.hmms:
        assert hmm.end is not None
        fresh, end = random_hmm(hmm.states + 1, hmm.emission.shape[1], rng), np.append(hmm.end, hmm.end.mean())
        transition = fresh.transition * (1 - end[:, None])
        transition[:-1] = STIRRED * transition[:-1] + (1 - STIRRED) * np.pad(hmm.transition, ((0, 0), (0, 1)))
        start = STIRRED * fresh.start + (1 - STIRRED) * np.append(hmm.start, 0)
        hmms.append(HMM(start, transition, np.vstack([hmm.emission, fresh.emission[-1]]), end))
    return Collection(tuple(hmms), collection.weights)


def _weights(collection: Collection) -> np.ndarray:
    assert collection.weights is not None
    return collection.weights
