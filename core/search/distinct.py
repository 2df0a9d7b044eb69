"""Is a further tactic a way of working of its own? With enough sequences, even a cut through one replicates."""

import numpy as np
from scipy.special import chdtrc

from core.hmm.corpus import Corpus
from core.search.ladder import Ladder

CLEAR_GAIN = 0.04  # in log score per sequence; a profile that is only roughly right gains about half of it from a cut
STUDENT_ALPHA = 1e-4  # strict, as a fit with students' own mixes seeks out their chance differences


def distinct_numbers(ladder: Ladder, by_order: Ladder) -> list[int]:
    """The numbers of tactics, from 2, at which the last tactic is one that students differ in, or clearly fits better.

    Runs of one action make sequences differ in their symbols without being tactics, so the gain must also show where
    order is fully allowed for. Only where most students have one sequence are such differences the students' own.
    """
    corpus = ladder.fitter.corpus
    gains = _gains(ladder)
    if np.median(corpus.counts.sum(axis=0)) > 1:
        gains = np.minimum(gains, _gains(by_order))
    return [tactics for tactics, gain in enumerate(gains, 2) if gain >= CLEAR_GAIN or students_differ(ladder, tactics)]


def students_differ(ladder: Ladder, tactics: int) -> bool:
    labels = ladder.sorter(tactics).labels(ladder.fitter.pairs)
    return rank_p(_uses(ladder.fitter.corpus, labels, tactics)) < STUDENT_ALPHA


def rank_p(uses: np.ndarray) -> float:
    """The p-value against one tactic fewer explaining how students differ, from counts (students, tactics).

    If a tactic is only a cut through another, every student uses the two parts in the same proportion, and the table
    lacks a dimension. This is the chi-square test of its smallest canonical correlation.
    """
    uses = uses[uses.any(axis=1)]
    students, tactics = uses.shape
    if students < tactics or not uses.any(axis=0).all():
        return 1.0
    correlations = np.linalg.svd(uses / np.sqrt(np.outer(uses.sum(axis=1), uses.sum(axis=0))), compute_uv=False)
    return float(chdtrc(students - tactics + 1, uses.sum() * correlations[-1] ** 2))


def _gains(ladder: Ladder) -> np.ndarray:
    fitter = ladder.fitter
    return np.diff([ladder.sorter(tactics).fit(fitter.pairs, fitter.corpus.weights) for tactics in ladder.mixtures])


def _uses(corpus: Corpus, labels: np.ndarray, tactics: int) -> np.ndarray:
    return corpus.counts.T @ np.eye(tactics)[labels]
