"""Ridge regression on blocks of columns, averaged over how much each block counts and how far all are shrunk.

Each choice is weighed by its evidence (marginal likelihood), since picking one is noisy in a small class.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from core.stats.design import Design

SIGNALS = np.array([0, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97])  # the R² that each strength expects
RATIOS = (SIGNALS / (1 - SIGNALS))[:, None]
WORK_PARTS = (0.0, 0.5, 0.95)  # how much of it the amount of work may hold

Blend = Mapping[str, float]  # the part of the signal that each block holds


@dataclass(frozen=True, eq=False)
class RidgeFit:
    """Arrays have an entry per column of all the blocks."""

    coefficients: np.ndarray
    freedom: np.ndarray  # each coefficient's prior variance, as a multiple of the errors'
    evidence: float  # its logarithm


class Ridge:
    """The columns of a block keep their common scale, so that a share that hardly varies counts for little."""

    def __init__(self, design: Design, blocks: Mapping[str, np.ndarray]) -> None:
        x, y = design.residual(np.column_stack(list(blocks.values()))), design.y_residual
        self._degrees, self._gram, self._along, self._total = design.degrees, x.T @ x, x.T @ y, float(y @ y)
        self._block = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks.values()])
        sizes = np.bincount(self._block, self._gram.diagonal(), len(blocks)) / max(design.degrees, 1)
        self._sizes = dict(zip(blocks, np.where(sizes > 0, sizes, np.inf), strict=True))

    def fit(self, blend: Blend) -> RidgeFit:
        variances = np.array([blend.get(name, 0) / size for name, size in self._sizes.items()])[self._block]
        used, coefficients = np.flatnonzero(variances), np.zeros(len(variances))
        if not self._total:
            return RidgeFit(coefficients, coefficients, 0.0)
        scale = np.sqrt(variances[used])
        sizes, axes = np.linalg.eigh(self._gram[np.ix_(used, used)] * scale * scale[:, None])
        along, growth = (self._along[used] * scale) @ axes, 1 + RATIOS * sizes
        unexplained = self._total - (RATIOS * along**2 / growth).sum(axis=1)
        evidence = -0.5 * (np.log(growth).sum(axis=1) + self._degrees * np.log(unexplained))
        weights, overall = _weights(evidence)
        coefficients[used] = axes @ (weights @ (RATIOS * along / growth)) * scale
        return RidgeFit(coefficients, variances * (weights @ RATIOS), overall)


def averaged(fits: Sequence[RidgeFit]) -> RidgeFit:
    weights, overall = _weights(np.array([fit.evidence for fit in fits]))
    return RidgeFit(weights @ [fit.coefficients for fit in fits], weights @ [fit.freedom for fit in fits], overall)


def ridge(design: Design, shares: np.ndarray, work: np.ndarray) -> np.ndarray:
    """Coefficients for the shares and then the work."""
    model = Ridge(design, {"shares": shares, "work": work})
    return averaged([model.fit({"shares": 1 - part, "work": part}) for part in WORK_PARTS]).coefficients


def logistic_ridge(design: Design, x: np.ndarray, linear: RidgeFit) -> tuple[np.ndarray, float]:
    """For an outcome of 0 and 1: the coefficients of `x` and the covariates, and the log odds at their means.

    The columns are shrunk as far as they were in the `linear` fit.
    """
    noise = max(np.var(design.residual(design.y - x @ linear.coefficients)), 0.02)
    covariates = design.within(design.covariates)
    # Where the errors have this variance, a slope in log odds is the linear slope divided by it.
    scale = np.concatenate([np.sqrt(linear.freedom / noise), 2.5 / np.maximum(covariates.std(axis=0), 1e-9), [10]])
    table = np.column_stack([design.within(x), covariates, np.ones(len(design))]) * scale
    usual, slopes = logit(np.clip(design.y.mean(), 0.01, 0.99)), np.zeros(len(scale))
    for _ in range(50):  # Newton's method
        chances = expit(usual + table @ slopes)
        curvature = (table.T * chances * (1 - chances)) @ table + np.eye(len(scale))
        step = np.linalg.solve(curvature, table.T @ (design.y - chances) - slopes)
        slopes += step / max(1, np.abs(table @ step).max() / 4)
        if np.abs(step).max() < 1e-7:
            break
    return (slopes * scale)[:-1], float(usual + slopes[-1] * scale[-1])


def _weights(evidence: np.ndarray) -> tuple[np.ndarray, float]:
    """In proportion to the evidence, and the logarithm of its mean."""
    weights = np.exp(evidence - evidence.max())
    return weights / weights.sum(), float(evidence.max() + np.log(weights.mean()))
