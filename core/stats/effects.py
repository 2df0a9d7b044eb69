"""Whether several measures, taken together, differ with some terms such as groups."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc

from core.stats.design import Design, without_loners


@dataclass(frozen=True)
class Effect:
    """What cannot be tested is NaN."""

    f: float = math.nan
    degrees: tuple[float, float] = (math.nan, math.nan)
    p: float = math.nan
    explained: float = math.nan  # partial η²
    on_class_means: bool = False


def effect_of(terms: np.ndarray, measures: np.ndarray, classes: np.ndarray, held: np.ndarray | None = None) -> Effect:
    """Pillai's test, which for one measure is the analysis of variance. Arrays have a row per student.

    Students are compared within classes, unless the terms lie mostly between them; then class means are compared. The
    test assumes equal spreads, so its p is raised to that of a score test that does not.
    """
    held = np.empty((len(terms), 0)) if held is None else held
    design, everyone = (_design(each, held) for each in (without_loners(classes + 1), np.zeros_like(classes)))
    on_class_means = bool(np.square(design.residual(terms)).sum() < np.square(everyone.residual(terms)).sum() / 2)
    if on_class_means:
        by_class = _design(classes, held).class_basis.power(2)
        terms, measures, held = by_class @ terms, by_class @ measures, by_class @ held
        design = _design(np.zeros(len(terms), int), held)
    x = _basis(design.residual(terms), design.degrees)
    left = design.degrees - x.shape[1]
    y = _basis(design.residual(measures), max(1, left // 2))
    q, p = x.shape[1], y.shape[1]
    if min(q, p) < 1 or left < 2:
        return Effect(on_class_means=on_class_means)
    rank, trace = min(p, q), float(np.square(x.T @ y).sum())
    degrees = p * q, rank * (left - p + rank)
    f = degrees[1] / degrees[0] * trace / max(rank - trace, 1e-12)
    robust = mean_is_zero((x[:, :, None] * y[:, None, :]).reshape(len(x), -1))
    # A small group's residuals understate its spread, so the score test is discounted by leverage, as in HC3.
    leverage = np.square(x).sum(axis=1)
    robust_p = fdtrc(*robust.degrees, robust.f * (1 - np.average(leverage, weights=leverage)) ** 2)
    return Effect(f, degrees, float(np.fmax(fdtrc(*degrees, f), robust_p)), trace / rank, on_class_means)


def mean_is_zero(scores: np.ndarray) -> Effect:
    """Hotelling's test, with a row per student; for one column it is the t test.

    Many columns are cut down to their leading uncentred components, which leaves the test exact (Läuter).
    """
    students = len(scores)
    basis = _basis(scores, max(1, students // 3))
    p = basis.shape[1]
    if not 0 < p < students:
        return Effect()
    explained = float(np.square(basis.sum(axis=0)).sum()) / students
    f = (students - p) / p * explained / max(1 - explained, 1e-12)
    return Effect(f, (p, students - p), float(fdtrc(p, students - p, f)), explained)


def indicators(codes: np.ndarray) -> np.ndarray:
    """A column of 0 and 1 for each code that occurs."""
    return (codes[:, None] == np.unique(codes)).astype(float)


def _design(classes: np.ndarray, held: np.ndarray) -> Design:
    return Design(np.arange(len(classes)), np.zeros(len(classes)), classes, held, ())


def _basis(columns: np.ndarray, most: int) -> np.ndarray:
    """Orthonormal columns that span the `most` widest directions of these."""
    left, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    return left[:, sizes > max(1e-12, 1e-7 * sizes.max(initial=0))][:, :most]
