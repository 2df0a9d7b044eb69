"""Slopes among many observations of each student, with a term for every student, skill or problem."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from core.stats.regression import Estimate, Regression

FEWEST_CLUSTERS = 5


def without_effects(columns: np.ndarray, factors: Sequence[np.ndarray]) -> np.ndarray:
    """What a term for each value of each factor leaves of the columns. Each factor has a code per row, from 0."""
    from scipy.sparse.linalg import cg

    rows = np.arange(len(columns))
    terms = hstack([csr_array((np.ones(len(rows)), (rows, codes))) for codes in factors], "csr")
    terms = terms @ diags_array(np.maximum(terms.sum(axis=0), 1) ** -0.5)
    gram, sums = (terms.T @ terms).tocsr(), terms.T @ columns
    # The terms overlap, which a little ridge makes harmless.
    gram += diags_array(np.full(gram.shape[0], 1e-10))
    return columns - terms @ np.column_stack([cg(gram, each, rtol=1e-9, atol=1e-9)[0] for each in sums.T])


def clustered_slope(x: np.ndarray, y: np.ndarray, student: np.ndarray) -> Estimate | None:
    """Of two columns from `without_effects`; None if too few students differ in `x`.

    Its error comes from leaving out each student in turn, since a student's observations resemble each other.
    """
    spreads = np.bincount(student, x * x)
    whole, students = spreads.sum(), int((spreads > 1e-8).sum())
    if students < FEWEST_CLUSTERS:
        return None
    slope = x @ y / whole
    pulls = np.bincount(student, x * (y - slope * x)) / (whole - spreads)
    return Regression(np.array([slope]), (np.array([[pulls @ pulls]]),), students - 1).term(0)
