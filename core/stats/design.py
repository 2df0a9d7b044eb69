"""The students whose outcome a regression may use, and what it must hold equal among them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.data.actions import Labels
from core.data.students import Outcome
from core.errors import InputError

FEWEST_STUDENTS = 8
FEWEST_DEGREES = 5


@dataclass(frozen=True, eq=False)
class Design:
    """Arrays have a row per student in `rows`."""

    rows: np.ndarray  # into the log's students
    y: np.ndarray
    classes: np.ndarray  # all 0 where classes are unknown
    covariates: np.ndarray  # (students, covariates)
    covariate_names: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.rows)

    def among(self, chosen: np.ndarray) -> "Design":
        return Design(
            self.rows[chosen], self.y[chosen], self.classes[chosen], self.covariates[chosen], self.covariate_names
        )

    def holding(self, name: str, values: np.ndarray) -> "Design":
        """With one more covariate, given per student of the log."""
        covariates = np.column_stack([self.covariates, values[self.rows]])
        return Design(self.rows, self.y, self.classes, covariates, (*self.covariate_names, name))

    @cached_property
    def class_count(self) -> int:
        return len(self._classes[2])

    @property
    def degrees(self) -> int:
        """The degrees of freedom that classes and covariates leave."""
        return len(self) - self.class_count - self._basis.shape[1]

    def within(self, values: np.ndarray) -> np.ndarray:
        """Each value less its class's mean."""
        place, order, sizes = self._classes
        sums = np.add.reduceat(values[order], np.cumsum(sizes) - sizes, axis=0)
        return values - (sums.T / sizes).T[place]

    def residual(self, values: np.ndarray) -> np.ndarray:
        """What classes and covariates do not explain. Rounding dust, where they explain it all, becomes 0."""
        centred = self.within(values)
        left = centred - self._basis @ (self._basis.T @ centred)
        return left * (np.square(left).sum(axis=0) > 1e-20 * np.square(values).sum(axis=0))

    def unit_residual(self, columns: np.ndarray) -> np.ndarray:
        """Residuals of length 1; a column with none stays 0."""
        residual = self.residual(columns)
        return residual / np.maximum(np.linalg.norm(residual, axis=0), 1e-300)

    @cached_property
    def y_residual(self) -> np.ndarray:
        return self.residual(self.y)

    @cached_property
    def _classes(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        _, place, sizes = np.unique(self.classes, return_inverse=True, return_counts=True)
        return place, np.argsort(place, kind="stable"), sizes

    @cached_property
    def _basis(self) -> np.ndarray:
        scale = np.linalg.norm(self.covariates, axis=0)
        basis, sizes, _ = np.linalg.svd(self.within(self.covariates) / np.where(scale, scale, 1), full_matrices=False)
        return basis[:, sizes > 1e-10]


def design_of(outcome: Outcome, classes: Labels | None, active: np.ndarray) -> Design:
    """For the students marked `active` who have an outcome and every covariate."""
    covariates = outcome.held_equal
    table = np.column_stack([outcome.values, *covariates.values()])
    rows = np.flatnonzero(active & np.isfinite(table).all(axis=1))
    class_of = np.zeros(len(rows), int) if classes is None else classes.codes[rows] + 1
    # A student alone in a class has no classmate to resemble; such students, and those of no class, form one.
    class_of = np.where(np.bincount(class_of)[class_of] > 1, class_of, 0)
    return Design(rows, table[rows, 0], class_of, table[rows, 1:], tuple(covariates))


def require_usable(design: Design, outcome: Outcome) -> None:
    if len(design) < FEWEST_STUDENTS:
        raise InputError(
            f"Too few students: {len(design)} have both a log and an outcome"
            f"{' and every covariate' if design.covariate_names else ''}, and at least {FEWEST_STUDENTS} are needed. "
            "Check that the two files name students alike, or explore the tactics without scores."
        )
    if np.ptp(design.y) <= 1e-12 * np.abs(design.y).max():
        raise InputError(
            f"Every student has the same {outcome.name}, so there is nothing to predict. "
            "Check the score columns, or explore the tactics without scores."
        )
    if design.degrees < FEWEST_DEGREES:
        raise InputError(
            f"Too few students for so many classes and covariates: {len(design)} students leave "
            f"{design.degrees} degrees of freedom, and at least {FEWEST_DEGREES} are needed. Use fewer covariates."
        )
    if not design.y_residual.any():
        raise InputError(
            f"The classes and covariates explain {outcome.name} completely, so nothing is left to predict. "
            "Take away the covariate or class column that repeats it."
        )
