"""Is a further tactic a way of working of its own? Given enough sequences, even a cut through one tactic replicates."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from core.hmm.corpus import Corpus
from core.hmm.pairs import pairs_of
from core.jobs import Job
from core.search.ladder import Ladder

CLEAR_GAIN = 0.04  # in log score per sequence; a profile that is only roughly right gains about half of it from a cut
STUDENT_ALPHA = 1e-4  # strict, as a fit with students' own mixes seeks out their chance differences


@dataclass(frozen=True)
class Support:
    """The numbers of tactics on a ladder, from 2, at which the last tactic is distinct in either of two ways."""

    students_differ: frozenset[int]
    fits_better: frozenset[int]

    @property
    def distinct(self) -> frozenset[int]:
        return self.students_differ | self.fits_better


def support_of(ladder: Ladder, by_order: Ladder, training: Corpus, job: Job) -> Support:
    """`training` is the corpus of which the ladders may have fitted only a sample.

    Runs of one action make sequences differ in their symbols without being tactics, so a gain must also show where
    order is fully allowed for. Only where most students have one sequence are such differences the students' own.
    """
    gains = np.diff(list(ladder.gains.values()))
    if np.median(training.counts.sum(axis=0)) > 1:
        gains = np.minimum(gains, np.diff(list(by_order.gains.values())))
    pairs, numbers = pairs_of(training, ladder.fitter.lens.most_actions), range(2, len(gains) + 2)

    def students_differ(tactics: int) -> bool:
        job.check()
        return rank_p(training.counts.T @ np.eye(tactics)[ladder.sorter(tactics).labels(pairs)]) < STUDENT_ALPHA

    return Support(
        students_differ=frozenset(filter(students_differ, numbers)),
        fits_better=frozenset(k for k, gain in zip(numbers, gains, strict=True) if gain >= CLEAR_GAIN),
    )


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
