"""From a fitted collection to a candidate: its fit to the sequences, then its link to the outcome."""

import math
from dataclasses import dataclass, replace

import numpy as np

from core.hmm.cluster import membership, mixture_likelihood, score
from core.hmm.corpus import Corpus
from core.hmm.kernel import log_of
from core.hmm.model import HMM, Collection
from core.hmm.states import in_order
from core.search.model import Candidate
from core.search.tally import Tally, as_shares
from core.stats.design import Design
from core.stats.predictor import correlation, predictor_of
from core.stats.ridge import ridge
from core.stats.stepwise import forward_selection


@dataclass(frozen=True, eq=False)
class Found:
    """A candidate, with each student's sequences per HMM."""

    candidate: Candidate
    early: np.ndarray  # (students, HMMs)
    late: np.ndarray

    @property
    def usage(self) -> np.ndarray:
        return self.early + self.late

    def training_features(self, tally: Tally) -> np.ndarray:
        """The published method trains on each student's first 80%."""
        collection = self.candidate.collection
        return features(collection, self.early if collection.weights is None else self.usage, tally)

    def test_features(self, tally: Tally) -> np.ndarray:
        """From the last 20%, rescaled to the size of the first 80%; NaN for a student with a single sequence."""
        late = self.late.sum(axis=1, keepdims=True)
        scale = self.early.sum(axis=1, keepdims=True) / np.where(late > 0, late, np.nan)
        return features(self.candidate.collection, self.late * scale, tally)


def measured(number: int, k: int, n: int, collection: Collection, tally: Tally, training: Corpus) -> Found:
    """Drop HMMs that take no training sequence, put the rest in their fixed order, and measure the fit."""
    scores, priors, weights = score(collection.hmms, tally.corpus), collection.weights, training.weights
    taken = np.bincount(membership(scores, priors).argmax(axis=1), weights, len(collection))
    order = np.argsort(-taken, kind="stable")[: np.count_nonzero(taken)]
    scores, priors = scores[order], None if priors is None else priors[order] / priors[order].sum()
    collection = Collection(tuple(in_order(collection.hmms[place]) for place in order), priors)

    parts = membership(scores, priors)
    if priors is None:
        own = log_of(scores[parts.argmax(axis=1), np.arange(len(parts))])
        # Without the price of naming each sequence's HMM, more HMMs would always seem to fit better.
        log_likelihood = weights @ own + taken[order] @ np.log(taken[order] / taken.sum())
    else:
        log_likelihood = mixture_likelihood(scores, priors, training)
    parameters = sum(map(_parameters, collection.hmms)) + len(collection) - 1
    bic = parameters * math.log(weights.sum()) - 2 * log_likelihood
    candidate = Candidate(number, k, n, collection, float(log_likelihood), float(bic))
    return Found(candidate, tally.early @ parts, tally.late @ parts)


def _parameters(hmm: HMM) -> int:
    n, symbols = hmm.emission.shape
    return (n - 1) + n * (n - (hmm.end is None)) + n * (symbols - 1)


def judged(found: Found, tally: Tally, design: Design | None, searched_hmms: int) -> Found:
    """With its regression on the outcome. Extended BIC charges for having picked among `searched_hmms`."""
    if design is None:
        return found
    k, x = len(found.candidate.collection), found.training_features(tally)[design.rows]
    published = found.candidate.collection.weights is None
    # Without shrinkage, a second measure of work would be all but collinear with the shares and the first.
    fit = forward_selection(design, x[:, : k + 1], everything=not published)
    coefficients = fit.coefficients if published else ridge(design, x[:, :k], x[:, k:])
    predictor = predictor_of(design, x, coefficients, fit.columns if published else tuple(range(k)))

    test = found.test_features(tally)[design.rows] @ coefficients
    has_test = np.isfinite(test)
    tested = design if has_test.all() else design.among(has_test)
    test_r = correlation(tested.residual(test[has_test]), tested.y_residual) if len(tested) > 2 else None
    used = len(fit.columns)
    penalty = used * math.log(len(design)) + 2 * math.log(math.comb(searched_hmms + len(tally.work), used))
    extended_bic = len(design) * math.log(max(1 - fit.r2, 1e-12)) + penalty
    candidate = replace(
        found.candidate,
        adjusted_r2=float(fit.adjusted_r2),
        extended_bic=extended_bic,
        test_r=test_r,
        predictor=predictor,
    )
    return replace(found, candidate=candidate)


def features(collection: Collection, usage: np.ndarray, tally: Tally) -> np.ndarray:
    """From each student's sequences per HMM: those counts as published, or shares and then the amount of work."""
    if collection.weights is None:
        return usage
    return np.column_stack([as_shares(usage), *tally.work.values()])
