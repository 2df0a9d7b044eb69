"""Ordinary least squares, as statsmodels gives it, on columns that can be told apart."""

from dataclasses import replace
from typing import Any

import numpy as np

from core.stats.design import Design


def least_squares(design: Design, x: np.ndarray, robust: bool = False) -> Any:
    """statsmodels' fit. Its parameters are the columns of `x`, the covariates, the intercept, then the classes."""
    from statsmodels.regression.linear_model import OLS

    classes = design.classes[:, None] == np.unique(design.classes)[1:]
    table = np.column_stack([x, design.covariates, np.ones(len(design)), classes])
    return OLS(design.y, table).fit(cov_type="HC3" if robust else "nonrobust", use_t=True)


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
