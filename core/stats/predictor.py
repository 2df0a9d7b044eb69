"""Predictions of the outcome."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from core.stats.design import Design


@dataclass(frozen=True, eq=False)
class Predictor:
    """A linear or logistic model of the outcome. It holds no student's data."""

    columns: tuple[str, ...]  # names the covariates, whose coefficients follow those of the tactics and the work
    intercept: float
    coefficients: np.ndarray
    means: np.ndarray  # per column, among the training students
    selected: tuple[int, ...]  # the HMMs that it uses
    binary: tuple[float, float] | None = None  # the outcome's two values, if it has only two
    logistic: bool = False  # its coefficients are then in log odds


def predictor_of(design: Design, x: np.ndarray, coefficients: np.ndarray, selected: tuple[int, ...]) -> Predictor:
    """Complete the coefficients of `x` with those of the covariates and an intercept."""
    rest = design.y - x @ coefficients
    if design.covariate_names:
        of_covariates = np.linalg.lstsq(design.within(design.covariates), design.within(rest))[0]
        coefficients = np.concatenate([coefficients, of_covariates])
    means = np.column_stack([x, design.covariates]).mean(axis=0)
    low, high = design.y.min(), design.y.max()
    binary = (float(low), float(high)) if ((design.y == low) | (design.y == high)).all() else None
    intercept = float(design.y.mean() - means @ coefficients)
    return Predictor(design.covariate_names, intercept, coefficients, means, selected, binary)


def expected(predictor: Predictor, x: np.ndarray, covariates: np.ndarray) -> np.ndarray:
    """On the outcome's scale, but not yet `bounded`. What is missing takes its training mean."""
    table = np.column_stack([x, covariates])
    values = predictor.intercept + np.where(np.isfinite(table), table, predictor.means) @ predictor.coefficients
    return expit(values) if predictor.logistic else values


def bounded(predictor: Predictor, values: np.ndarray) -> np.ndarray:
    """Between an outcome's two values, a prediction is the probability of the higher."""
    return values if predictor.binary is None else values.clip(*predictor.binary)


def predict(predictor: Predictor, x: np.ndarray, covariates: Mapping[str, np.ndarray]) -> np.ndarray:
    """Covariates are found by their names."""
    known = [covariates.get(name, np.full(len(x), np.nan)) for name in predictor.columns]
    return bounded(predictor, expected(predictor, x, np.column_stack([x[:, :0], *known])))


def correlation(x: np.ndarray, y: np.ndarray) -> float | None:
    """None where either does not vary."""
    if len(x) < 3 or any(np.ptp(values) <= 1e-12 * np.abs(values).max() for values in (x, y)):
        return None
    x, y = x - x.mean(), y - y.mean()
    return float(np.clip(x @ y / np.sqrt((x @ x) * (y @ y)), -1, 1))


def auc(actual: np.ndarray, predicted: np.ndarray) -> float | None:
    """How often, of two students with different outcomes, the higher is predicted higher. None unless binary."""
    if len(np.unique(actual)) != 2:
        return None
    false, true = roc_curve(actual, predicted)
    return float(np.trapezoid(true, false))


def roc_curve(actual: np.ndarray, predicted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As the bar is lowered: the parts of the students with the lower, and with the higher, outcome who pass it."""
    _, place = np.unique(-predicted, return_inverse=True)
    is_high = actual == actual.max()
    false, true = (np.append(0, np.bincount(place, side).cumsum() / side.sum()) for side in (~is_high, is_high))
    return false, true


def as_shares(counts: np.ndarray) -> np.ndarray:
    """Each row as parts of its sum; a row of zeros stays so."""
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)
