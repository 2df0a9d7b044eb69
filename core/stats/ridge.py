"""Ridge regression on shares and the amount of work."""

import numpy as np

from core.stats.design import Design

SIGNALS = np.array([0, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97])  # the R² that each strength expects
WORK_PARTS = (0.0, 0.5, 0.95)  # how much of it the amount of work may hold


def ridge(design: Design, shares: np.ndarray, work: np.ndarray) -> np.ndarray:
    """Coefficients for the shares and then the work, averaged over strengths of shrinkage by their likelihood.

    Picking one strength is noisy in a small class. Shares keep their common scale, so that a rare one counts for
    little.
    """
    y, blocks = design.y_residual, [design.residual(shares), design.residual(work)]
    x = np.column_stack(blocks)
    if not y.any():
        return np.zeros(x.shape[1])
    sizes = [np.square(block).sum() / design.degrees or np.inf for block in blocks]
    ratios = (SIGNALS / (1 - SIGNALS))[:, None]
    fits, evidence = [], []
    for part in WORK_PARTS:
        scale = np.sqrt(np.repeat([(1 - part) / sizes[0], part / sizes[1]], [shares.shape[1], work.shape[1]]))
        left, singular, right = np.linalg.svd(x * scale, full_matrices=False)
        along, growth = left.T @ y, 1 + ratios * singular**2
        fits.append((ratios * singular * along / growth) @ right * scale)
        unexplained = y @ y - (along**2 * (1 - 1 / growth)).sum(axis=1)
        evidence.append(-0.5 * (np.log(growth).sum(axis=1) + design.degrees * np.log(unexplained)))
    weights = np.exp(np.concatenate(evidence) - np.max(evidence))
    return weights @ np.concatenate(fits) / weights.sum()
