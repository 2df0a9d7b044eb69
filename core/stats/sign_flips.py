"""A test of whether some columns go with the outcome, which holds even where some students' outcomes vary more.

Shuffling outcomes assumes that all vary alike. Here each student keeps the size of their residual, and only its sign is
drawn at random: a wild bootstrap.
"""

import numpy as np

from core.jobs import Job
from core.stats.design import Design

FLIPS = 1999
CELLS = 2_000_000  # signs drawn at a time
SOFTENING = 0.15  # a direction with this part of the columns' variance counts for half


def directions(columns: np.ndarray) -> np.ndarray:
    """The principal components of these residuals, each as long as it is to count.

    Counting all alike wastes power on noise, and counting them by their variance misses a link with a lesser one.
    """
    left, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    parts = np.square(sizes) / (np.square(sizes).sum() or 1)
    return (left * np.sqrt(parts / (parts + SOFTENING)))[:, parts > 1e-6]


def strength(design: Design, x: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """For each column of `outcomes`, the part of its residual variance that lies along the `directions` x."""
    return np.square(x.T @ design.unit_residual(outcomes)).sum(axis=0)


def flipped_strengths(design: Design, x: np.ndarray, seed: int, job: Job) -> np.ndarray:
    """The `strength` of the real outcome, and then of each flip. One seed gives every test the same flips."""
    # A residual is smaller than the error behind it, the more so the more its student decides the fit.
    errors = design.y_residual / np.sqrt(np.maximum(1 - design.leverage, 1e-9))
    errors /= np.linalg.norm(errors) or 1
    along = (np.column_stack([x, design.covariate_basis]).T * errors).astype(np.float32)
    of_classes = design.class_basis.multiply(errors).tocsr().astype(np.float32)
    rng, batch = np.random.default_rng([seed, 1]), max(1, CELLS // len(design))
    strengths = [strength(design, x, design.y[:, None])]
    for done in range(0, FLIPS, batch):
        job.check()
        signs = 2 * rng.integers(2, size=(len(design), min(batch, FLIPS - done)), dtype=bool).astype(np.float32) - 1
        with_x, with_covariates = np.vsplit(np.square(along @ signs), [x.shape[1]])
        left = 1 - with_covariates.sum(axis=0) - np.square(of_classes @ signs).sum(axis=0)
        strengths.append(with_x.sum(axis=0) / np.maximum(left, 1e-4))
    return np.concatenate(strengths)


def p_values(strengths: np.ndarray) -> np.ndarray:
    """For each, the share that are at least as large, itself included."""
    return 1 - np.searchsorted(np.sort(strengths), strengths * (1 - 1e-5)) / len(strengths)
