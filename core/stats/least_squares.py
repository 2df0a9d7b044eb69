"""Ordinary least squares, on columns that can be told apart."""

from dataclasses import replace

import numpy as np

from core.stats.design import Design
from core.stats.regression import Regression


def least_squares(design: Design, x: np.ndarray, robust: bool = False) -> Regression:
    """Its coefficients are those of the columns of `x`, of the covariates, and the intercept of the average class.

    Classes are absorbed. With `robust`, each standard error is the larger of the ordinary one and HC3's.
    """
    table = np.column_stack([x, design.covariates])
    centred, outcome = design.within(table), design.within(design.y)
    scale = np.maximum(np.linalg.norm(centred, axis=0), 1e-300)
    slopes = np.linalg.pinv(centred / scale) / scale[:, None]
    weights = np.vstack([slopes, 1 / len(design) - table.mean(axis=0) @ slopes])  # of each student in each coefficient
    residuals, degrees = outcome - centred @ (slopes @ outcome), design.degrees - x.shape[1]
    ordinary = weights @ weights.T * (residuals @ residuals) / degrees
    if not robust:
        return Regression(weights @ design.y, (ordinary,), degrees)
    unexplained = 1 - design.class_basis.power(2).sum(axis=0) - (centred * slopes.T).sum(axis=1)
    alone = unexplained < 1e-8
    spread = weights[:, ~alone] * (residuals[~alone] / unexplained[~alone])
    return Regression(weights @ design.y, (ordinary, spread @ spread.T), degrees, weights[:, alone])


def independent_columns(design: Design, x: np.ndarray) -> list[int]:
    """The columns that are not fixed by classes, covariates and the columns before them."""
    residual = design.unit_residual(x)
    kept: list[int] = []
    for column in range(x.shape[1]):
        if len(kept) < design.degrees - 1 and np.linalg.matrix_rank(residual[:, [*kept, column]], 3e-5) > len(kept):
            kept.append(column)
    return kept


def without_redundant(design: Design) -> Design:
    """Without the covariates that classes and the other covariates already fix."""
    kept = independent_columns(replace(design, covariates=design.covariates[:, :0]), design.covariates)
    names = tuple(design.covariate_names[place] for place in kept)
    return replace(design, covariates=design.covariates[:, kept], covariate_names=names)
