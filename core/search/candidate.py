"""From a fitted collection to a candidate."""

import math

import numpy as np

from core.hmm.cluster import membership, mixture_likelihood, score
from core.hmm.corpus import Corpus
from core.hmm.kernel import log_of
from core.hmm.model import HMM, Collection
from core.hmm.states import in_order
from core.search.coded_log import CodedLog
from core.search.model import Candidate


def candidate_of(
    collection: Collection, number: int, cell: tuple[int, int], log: CodedLog, training: Corpus
) -> Candidate:
    """Drop HMMs that take no training sequence, put the rest in their fixed order, and measure the fit.

    `cell` is the k and n that the search was trying.
    """
    hmms, priors, weights = [in_order(hmm) for hmm in collection.hmms], collection.weights, training.weights
    scores = score(hmms, log.corpus)
    taken = np.bincount(membership(scores, priors).argmax(axis=1), weights, len(collection))
    order = np.argsort(-taken, kind="stable")[: np.count_nonzero(taken)]
    scores, priors = scores[order], None if priors is None else priors[order] / priors[order].sum()
    collection = Collection(tuple(hmms[place] for place in order), priors)
    parts = membership(scores, priors)
    log.use(collection, parts)
    if priors is None:
        own = log_of(scores[parts.argmax(axis=1), np.arange(len(parts))])
        # Without the price of naming each sequence's HMM, more HMMs would always seem to fit better.
        log_likelihood = weights @ own + taken[order] @ np.log(taken[order] / taken.sum())
    else:
        log_likelihood = mixture_likelihood(scores, priors, training)
    parameters = sum(map(_free_parameters, collection.hmms)) + len(collection) - 1
    bic = parameters * math.log(weights.sum()) - 2 * log_likelihood
    return Candidate(number, *cell, collection, float(log_likelihood), float(bic))


def _free_parameters(hmm: HMM) -> int:
    n, symbols = hmm.emission.shape
    transitions = n * (n - 1) if hmm.end is None else n * n
    return (n - 1) + transitions + n * (symbols - 1)
