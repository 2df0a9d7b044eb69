"""From a fitted collection to a candidate."""

import math

import numpy as np

from core.hmm.model import Collection
from core.search.model import Candidate


def candidate_of(
    collection: Collection, number: int, cell: tuple[int, int], own_fit: float, taken: np.ndarray
) -> Candidate:
    """`own_fit` is the log-likelihood of each sequence under its own HMM, summed; `taken` counts them per HMM."""
    # Without the price of naming each sequence's HMM, more HMMs would always seem to fit better.
    log_likelihood = own_fit + taken @ np.log(taken / taken.sum())
    parameters = sum(hmm.parameters for hmm in collection.hmms) + len(collection) - 1
    bic = parameters * math.log(taken.sum()) - 2 * log_likelihood
    return Candidate(number, *cell, collection, float(log_likelihood), float(bic))
