"""Linear predictions of the outcome."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.stats.design import Design


@dataclass(frozen=True, eq=False)
class Predictor:
    """A linear model of the outcome. It holds no student's data."""

    columns: tuple[str, ...]  # names the covariates, whose coefficients follow those of the tactics and the work
    intercept: float
    coefficients: np.ndarray
    means: np.ndarray  # per column, among the training students
    selected: tuple[int, ...]  # the HMMs that it uses
    binary: tuple[float, float] | None = None  # the outcome's two values, if it has only two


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


def linear(predictor: Predictor, x: np.ndarray, covariates: np.ndarray) -> np.ndarray:
    return predictor.intercept + np.column_stack([x, covariates]) @ predictor.coefficients


def bounded(predictor: Predictor, values: np.ndarray) -> np.ndarray:
    """Between an outcome's two values, a prediction is the probability of the higher."""
    return values if predictor.binary is None else values.clip(*predictor.binary)


def predict(predictor: Predictor, x: np.ndarray, covariates: Mapping[str, np.ndarray]) -> np.ndarray:
    """A covariate that is missing takes its training mean."""
    known = np.tile(predictor.means[x.shape[1] :], (len(x), 1))
    for place, name in enumerate(predictor.columns):
        if name in covariates:
            known[:, place] = np.where(np.isfinite(covariates[name]), covariates[name], known[:, place])
    return bounded(predictor, linear(predictor, x, known))


def correlation(x: np.ndarray, y: np.ndarray) -> float | None:
    """None where either does not vary."""
    if len(x) < 3 or any(np.ptp(values) <= 1e-12 * np.abs(values).max() for values in (x, y)):
        return None
    x, y = x - x.mean(), y - y.mean()
    return float(np.clip(x @ y / np.sqrt((x @ x) * (y @ y)), -1, 1))


def auc(actual: np.ndarray, predicted: np.ndarray, classes: np.ndarray) -> float | None:
    """How often, of two classmates with different outcomes, the higher is predicted higher. None unless binary."""
    if len(np.unique(actual)) != 2:
        return None
    wins, pairs, passed = 0.0, 0, actual == actual.max()
    for label in np.unique(classes):
        lower, higher = np.sort(predicted[(classes == label) & ~passed]), predicted[(classes == label) & passed]
        wins += (np.searchsorted(lower, higher, "left") + np.searchsorted(lower, higher, "right")).sum() / 2
        pairs += len(lower) * len(higher)
    return float(wins / pairs) if pairs else None


def as_shares(counts: np.ndarray) -> np.ndarray:
    """Each row as parts of its sum; a row of zeros stays so."""
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)
