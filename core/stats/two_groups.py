"""The difference between two groups of students, with their classes respected, or within each student."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import stdtrit

from core.stats.design import Design
from core.stats.least_squares import least_squares
from core.stats.regression import Regression

GroupTest = Literal["students", "within classes", "between classes", "paired", "untestable"]


@dataclass(frozen=True)
class GroupDifference:
    """What cannot be estimated is NaN."""

    difference: float
    g: float = math.nan  # Hedges'
    interval: tuple[float, float] = (math.nan, math.nan)  # 95%, of g
    t: float = math.nan
    degrees: float = math.nan
    p: float = math.nan


def group_difference(test: GroupTest, values: np.ndarray, member: np.ndarray, classes: np.ndarray) -> GroupDifference:
    """Each array has an entry per student of the two groups, and `member` is False for the reference group.

    For a paired test a student has an entry in each group, and the `classes` are the students.
    """
    mean, reference_mean = float(values[member].mean()), float(values[~member].mean())
    residuals = values - np.where(member, mean, reference_mean)
    # With no spread there is nothing to measure a difference against.
    fit = _fit(test, values, member, classes) if np.abs(residuals).max() > 1e-9 else None
    if fit is None or not fit.term(0).standard_error > 1e-12:
        return GroupDifference(mean - reference_mean)
    found, students = fit.term(0), len(values)
    scale = (1 - 3 / (4 * students - 9)) / np.sqrt(residuals @ residuals / (students - 2))
    g = found.value * scale
    # The second term is the uncertainty of the standard deviation that g divides by.
    margin = stdtrit(fit.degrees, 0.975) * np.sqrt((found.standard_error * scale) ** 2 + g**2 / (2 * students))
    return GroupDifference(found.value, g, (g - margin, g + margin), found.t, fit.degrees, found.p)


def fitting_test(member: np.ndarray, classes: np.ndarray) -> GroupTest:
    """The test that suits how two groups lie across classes."""
    if min(member.sum(), (~member).sum()) < 2:
        return "untestable"
    if len(np.unique(classes)) == 1:
        return "students"
    mixed = _in_mixed_class(member, classes)
    if mixed.mean() >= 0.5 and min(member[mixed].sum(), (~member[mixed]).sum()) >= 2:
        return "within classes"
    fewest_classes = min(len(np.unique(classes[side])) for side in (member, ~member))
    return "between classes" if fewest_classes >= 2 else "untestable"


def _in_mixed_class(member: np.ndarray, classes: np.ndarray) -> np.ndarray:
    return np.isin(classes, np.intersect1d(classes[member], classes[~member]))


def _fit(test: GroupTest, values: np.ndarray, member: np.ndarray, classes: np.ndarray) -> Regression | None:
    """Its first coefficient is the difference."""
    if test in ("within classes", "paired"):
        mixed = _in_mixed_class(member, classes)
        if mixed.sum() < 4:
            return None
        design = Design(np.flatnonzero(mixed), values[mixed], classes[mixed], np.empty((mixed.sum(), 0)), ())
        return least_squares(design, member[mixed, None].astype(float), robust=test != "paired")
    sides = [values[member], values[~member]]
    if test == "between classes":
        sides = [_class_means(values[side], classes[side]) for side in (member, ~member)]
    if test == "untestable" or max(map(np.ptp, sides)) < 1e-9:
        return None
    # Welch's test
    variances = np.array([side.var(ddof=1) / len(side) for side in sides])
    degrees = variances.sum() ** 2 / sum(variances**2 / [len(side) - 1 for side in sides])
    return Regression(np.array([sides[0].mean() - sides[1].mean()]), (np.array([[variances.sum()]]),), degrees)


def _class_means(share: np.ndarray, classes: np.ndarray) -> np.ndarray:
    index = np.unique(classes, return_inverse=True)[1]
    return np.bincount(index, share) / np.bincount(index)
