"""Could something else explain a link: the students' conditions, their problems, or who dropped out?"""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from core.data.students import Grouping, Outcome, Students
from core.evidence.model import Unscored
from core.evidence.pool import Pool
from core.stats.design import FEWEST_DEGREES, Design, design_of
from core.stats.least_squares import independent_columns, least_squares
from core.stats.predictor import correlation

FEWEST_UNSCORED = 3


def rival_groupings(students: Students, design: Design) -> list[Grouping]:
    """Those that divide the design's students, and are not just their outcome again, as pass and fail would be."""
    return [each for each in students.every_grouping if not _follow_from(each.groups.codes[design.rows], design.y)]


def within_groups(design: Design, groupings: list[Grouping]) -> Design:
    for grouping in groupings:
        design = design.within_groups(grouping.groups)
    return design


class Dropout:
    """Whether the students with no outcome work differently, and what link their leaving could have made."""

    def __init__(self, pool: Pool, design: Design, active: np.ndarray) -> None:
        scored = np.isin(np.arange(len(active)), design.rows).astype(float)
        everyone = design_of(Outcome("scored", "column", scored), None, active)  # who is missing often has no class
        self._part, self._design = float(everyone.y.mean()), design
        self.unscored: Unscored | None = None
        shares = pool.leading[:, independent_columns(everyone, pool.leading[everyone.rows])]
        count, terms = len(everyone) - len(design), shares.shape[1]
        if (
            count >= FEWEST_UNSCORED
            and terms
            and everyone.y_residual.any()
            and everyone.degrees > FEWEST_DEGREES + terms
        ):
            fit = least_squares(everyone, shares[everyone.rows], robust=True)
            self.unscored = Unscored(count, fit.omnibus(terms).p)
            self._staying = shares @ fit.coefficients[:terms]  # how like those who stayed each student works
            self._r = correlation(everyone.residual(self._staying[everyone.rows]), everyone.y_residual) or 0.0

    def discounted(self) -> Design:
        """The design without as much of the link as dropping out could have made, where `unscored` is known."""
        design, staying = self._design, self._design.unit_residual(self._staying[self._design.rows])
        most = selection_bias(self._r, self._part) * np.linalg.norm(design.y_residual)
        # If low scorers leave, those who stay despite working like leavers score high, which is a negative link. A
        # positive one takes high scorers leaving, which is rarer, and so is allowed half as much.
        return replace(design, y=design.y - np.clip(staying @ design.y, -most, most / 2) * staying)


def selection_bias(r: float, stayed: float) -> float:
    """The strongest correlation that can arise among those who stayed, between two unrelated normal measures.

    One correlates at `r` with staying. The worst case is that the other decides all the rest of who stays.
    """
    bar = NormalDist().inv_cdf(1 - stayed)
    shift = NormalDist().pdf(bar) / stayed
    narrowing = shift * (shift - bar)  # the part of the variance in readiness to stay that the bar cuts off
    by_one = min(r**2 * stayed * (1 - stayed) / NormalDist().pdf(bar) ** 2, 0.5)
    by_other = 1 - by_one
    return float(narrowing * np.sqrt(by_one * by_other / (1 - narrowing * by_one) / (1 - narrowing * by_other)))


def _follow_from(groups: np.ndarray, outcome: np.ndarray) -> bool:
    """Whether each group is one range of the outcome. So is a single group."""
    order = np.lexsort((groups, outcome))
    changes = np.diff(groups[order]) != 0
    return bool(changes.sum() < len(np.unique(groups)) and np.diff(outcome[order])[changes].all())
