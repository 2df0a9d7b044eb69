"""The difference between two groups of students, with their classes respected."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.stats.design import Design
from core.stats.least_squares import least_squares

GroupTest = Literal["students", "within classes", "between classes", "untestable"]


@dataclass(frozen=True)
class GroupDifference:
    """What cannot be estimated is NaN."""

    mean: float
    reference_mean: float
    difference: float
    g: float = math.nan  # Hedges'
    interval: tuple[float, float] = (math.nan, math.nan)  # 95%, of g
    p: float = math.nan


def group_difference(test: GroupTest, share: np.ndarray, member: np.ndarray, classes: np.ndarray) -> GroupDifference:
    """Each array has an entry per student of the two groups, and `member` is False for the reference group."""
    from scipy.stats import t

    mean, reference_mean = float(share[member].mean()), float(share[~member].mean())
    residuals = share - np.where(member, mean, reference_mean)
    if np.abs(residuals).max() < 1e-9:  # no spread to measure a difference against
        return GroupDifference(mean, reference_mean, mean - reference_mean)
    difference, error, freedom, p = _test(test, share, member, classes)
    students = len(share)
    scale = (1 - 3 / (4 * students - 9)) / np.sqrt(residuals @ residuals / (students - 2))
    g = difference * scale
    # The second term is the uncertainty of the standard deviation that g divides by.
    margin = t.ppf(0.975, freedom) * np.sqrt((error * scale) ** 2 + g**2 / (2 * students))
    return GroupDifference(mean, reference_mean, difference, g, (g - margin, g + margin), p)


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


def _test(test: GroupTest, share: np.ndarray, member: np.ndarray, classes: np.ndarray) -> tuple[float, ...]:
    """The difference, its standard error, the degrees of freedom and p."""
    from statsmodels.stats.weightstats import CompareMeans

    if test == "within classes":
        mixed = _in_mixed_class(member, classes)
        design = Design(np.flatnonzero(mixed), share[mixed], classes[mixed], np.empty((mixed.sum(), 0)), ())
        fit = least_squares(design, member[mixed, None].astype(float), robust=True)
        return (found := fit.term(0)).value, found.standard_error, fit.degrees, found.p
    sides = [share[member], share[~member]]
    if test == "between classes":
        sides = [_class_means(share[side], classes[side]) for side in (member, ~member)]
    difference = sides[0].mean() - sides[1].mean()
    if test == "untestable" or max(map(np.ptp, sides)) < 1e-9:
        return difference, np.nan, np.nan, np.nan
    welch = CompareMeans.from_data(*sides)
    _, p, freedom = welch.ttest_ind(usevar="unequal")
    return difference, welch.std_meandiff_separatevar, freedom, p


def _class_means(share: np.ndarray, classes: np.ndarray) -> np.ndarray:
    index = np.unique(classes, return_inverse=True)[1]
    return np.bincount(index, share) / np.bincount(index)
