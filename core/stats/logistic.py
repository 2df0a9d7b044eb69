"""Logistic regression, for an outcome of 0 and 1."""

import math

import numpy as np
from numpy.typing import ArrayLike

from core.stats.design import Design
from core.stats.least_squares import independent_columns
from core.stats.regression import Regression


def logistic(design: Design, x: np.ndarray) -> Regression:
    """Its coefficients are those of the columns of `x`, of the covariates, and then the intercept, in log odds.

    Students are compared within classes by holding the classes' means of every column equal (Mundlak), since a term
    per class would inflate the odds ratios where classes are small.
    """
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    table, students = np.column_stack([x, design.covariates]), len(design)
    means = table - design.within(table)
    as_one_class = Design(design.rows, design.y, np.zeros(students, int), table, ())
    means = means[:, independent_columns(as_one_class, means)]
    table = np.column_stack([table, np.ones(students), means - means.mean(axis=0)])
    # A small class is often split perfectly, which would make the odds infinite. So one made-up student per
    # coefficient, with the average outcome, is spread over the real ones (Clogg and others).
    added = table.shape[1] / students
    outcome = (design.y + added * design.y.mean()) / (1 + added)
    fit = GLM(outcome, table, Binomial(), var_weights=np.full(students, 1 + added)).fit()
    kept = table.shape[1] - means.shape[1]
    return Regression(fit.params[:kept], (fit.cov_params()[:kept, :kept],), math.inf)


def odds_ratios(log_odds: ArrayLike) -> np.ndarray:
    """Infinite where the data set no limit."""
    with np.errstate(over="ignore"):
        return np.exp(log_odds)
