"""The HMM that describes each tactic's sequences, with as many states as they support."""

import math

import numpy as np

from core.hmm.cluster import random_hmm, score
from core.hmm.corpus import Corpus
from core.hmm.kernel import baum_welch, expect, log_of
from core.hmm.model import HMM, Collection
from core.hmm.packed import pack, unpack
from core.hmm.pairs import pairs_of
from core.hmm.profiles import Sorter
from core.hmm.rounds import SMOOTHING
from core.hmm.states import in_order, reachable
from core.jobs import Job
from core.search.candidate import candidate_of
from core.search.model import Candidate

MOST_FITTED = 4_000  # nodes and tips
RANDOM_STARTS = 2
HEAT_ITERATIONS = 8
ITERATIONS = 40
TOLERANCE = 1e-4
PATIENCE = 2  # how many more states may fail to improve BIC
STIRRED = 0.2  # how much of a deepened HMM's start and transitions is random


def portrayed(sorter: Sorter, corpus: Corpus, states: range, rng: np.random.Generator, job: Job) -> Candidate:
    """The sorter's tactics that take any sequence, largest first, each with the HMM of the sequences that it takes.

    The candidate's number is that of the tactics that the sorter has.
    """
    k, pairs = len(sorter), pairs_of(corpus, sorter.profiles.most_actions)
    sorter = sorter.tidied(pairs, corpus.weights)
    labels, generators = sorter.labels(pairs), rng.spawn(len(sorter))

    def of_tactic(tactic: int) -> tuple[HMM, float]:
        partition = corpus.among(np.flatnonzero(labels == tactic))
        hmm = portrait(partition, states, generators[tactic], job)
        return hmm, _log_likelihood(hmm, partition)

    hmms, fits = zip(*job.map(of_tactic, range(len(sorter))), strict=True)
    collection = Collection(hmms, sorter.weights, sorter.profiles)
    return candidate_of(collection, k, (k, collection.states), sum(fits), np.bincount(labels, corpus.weights))


def portrait(partition: Corpus, states: range, rng: np.random.Generator, job: Job) -> HMM:
    """The HMM of lowest BIC among those whose states are all reachable; failing that, the one with the fewest states.

    It is fitted without an end, so that no state is spent on counting out the sequences' lengths. Where each state
    ends a sequence is measured afterwards.
    """
    sample = partition.sample(MOST_FITTED, rng)
    # A sample's weights stand for all of the sequences, but it holds only its own share of their evidence.
    evidence = len(sample.patterns.values) / len(partition.patterns.values)
    price = math.log(max(evidence * sample.weights @ sample.patterns.lengths, 2))

    fits: list[HMM] = []
    bics: list[float] = []
    for count in states:
        job.check()
        starts = [random_hmm(count, sample.symbols, rng) for _ in range(RANDOM_STARTS)]
        starts += [_deepened(fits[-1], rng)] if fits else []
        heat = [_fitted(start, sample, HEAT_ITERATIONS) for start in starts]
        hmm = _fitted(max(heat, key=lambda hmm: _log_likelihood(hmm, sample)), sample, ITERATIONS)
        fits.append(hmm)
        bics.append(price * hmm.parameters - 2 * evidence * _log_likelihood(hmm, sample))
        if len(bics) - np.argmin(bics) > PATIENCE:
            break
    ended = (_with_ends(fits[place], partition) for place in np.argsort(bics, kind="stable"))
    return in_order(next((hmm for hmm in ended if reachable(hmm).all()), None) or _with_ends(fits[0], partition))


def _fitted(start: HMM, corpus: Corpus, iterations: int) -> HMM:
    model = pack(start)
    baum_welch(model, start.states, corpus.tree, corpus.weights, iterations, TOLERANCE, SMOOTHING)
    return unpack(model, start.states, ends=False)


def _log_likelihood(hmm: HMM, corpus: Corpus) -> float:
    return float(log_of(score([hmm], corpus))[0] @ corpus.weights)


def _deepened(hmm: HMM, rng: np.random.Generator) -> HMM:
    """With one more, random, state."""
    fresh = random_hmm(hmm.states + 1, hmm.emission.shape[1], rng)
    transition = fresh.transition.copy()
    transition[:-1] = STIRRED * transition[:-1] + (1 - STIRRED) * np.pad(hmm.transition, ((0, 0), (0, 1)))
    start = STIRRED * fresh.start + (1 - STIRRED) * np.append(hmm.start, 0)
    return HMM(start, transition, np.vstack([hmm.emission, fresh.emission[-1]]))


def _with_ends(hmm: HMM, corpus: Corpus) -> HMM:
    """One step of Baum-Welch that also counts where the sequences end."""
    expected = expect(pack(hmm), hmm.states, corpus.tree, corpus.weights, np.empty((0, 2)))
    counts = unpack(expected + SMOOTHING, hmm.states, ends=True)
    assert counts.end is not None
    visits = counts.transition.sum(axis=1) + counts.end
    emission = counts.emission / counts.emission.sum(axis=1, keepdims=True)
    return HMM(counts.start / counts.start.sum(), counts.transition / visits[:, None], emission, counts.end / visits)
