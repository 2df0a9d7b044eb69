"""The students whose outcome a regression may use, and what it must hold equal among them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from core.data.actions import Labels
from core.data.students import Outcome
from core.errors import InputError

GROUP_TERM = ""  # the name of a covariate that stands for a group, and is never shown
FEWEST_STUDENTS = 8
FEWEST_DEGREES = 5
TINY_CLASS = 4  # students, on average
MOST_TERMS = 20  # a grouping with more values is absorbed like the classes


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

    def in_order(self, places: np.ndarray) -> "Design":
        """Return it with its students sorted by `places`, which has an entry per student of the log."""
        return self.among(np.argsort(places[self.rows]))

    def holding(self, name: str, values: np.ndarray) -> "Design":
        """With one more covariate, or a column for each of several, given per student of the log."""
        covariates = np.column_stack([self.covariates, values[self.rows]])
        return Design(
            self.rows,
            self.y,
            self.classes,
            covariates,
            (*self.covariate_names, *[name] * (covariates.shape[1] - len(self.covariate_names))),
        )

    def within_groups(self, groups: Labels) -> "Design":
        """With these groups of the log's students held equal too. Those in none form one more."""
        values, group = np.unique(groups.codes[self.rows], return_inverse=True)
        if len(values) > MOST_TERMS:
            return replace(self, classes=without_loners(self.classes * len(values) + group))
        terms = group[:, None] == np.arange(1, len(values))
        names = (*self.covariate_names, *[GROUP_TERM] * terms.shape[1])
        return replace(self, covariates=np.column_stack([self.covariates, terms]), covariate_names=names)

    @property
    def for_prediction(self) -> "Design":
        """Without its classes if they are tiny, since fitting within those throws much of the data away."""
        return replace(self, classes=0 * self.classes) if len(self) < TINY_CLASS * self.class_count else self

    @cached_property
    def class_count(self) -> int:
        return len(np.unique(self.classes))

    @property
    def is_binary(self) -> bool:
        return bool(np.isin(self.y, (0, 1)).all())

    @property
    def degrees(self) -> int:
        """The degrees of freedom that classes and covariates leave."""
        return len(self) - self.class_count - self.covariate_basis.shape[1]

    def within(self, values: np.ndarray) -> np.ndarray:
        """Each value less its class's mean."""
        if self.class_count == 1:
            return values - values.mean(axis=0)
        return values - self.class_basis.T @ (self.class_basis @ values)

    def residual(self, values: np.ndarray) -> np.ndarray:
        """What classes and covariates do not explain. Rounding dust, where they explain it all, becomes 0."""
        centred = self.within(values)
        left = centred - self.covariate_basis @ (self.covariate_basis.T @ centred)
        return left * (np.square(left).sum(axis=0) > 1e-20 * np.square(values).sum(axis=0))

    def unit_residual(self, columns: np.ndarray) -> np.ndarray:
        """Residuals of length 1; a column with none stays 0."""
        residual = self.residual(columns)
        return residual / np.maximum(np.linalg.norm(residual, axis=0), 1e-300)

    @cached_property
    def y_residual(self) -> np.ndarray:
        return self.residual(self.y)

    @cached_property
    def leverage(self) -> np.ndarray:
        """How far each student's own outcome decides what classes and covariates expect of them, from 0 to 1."""
        return self.class_basis.power(2).sum(axis=0) + np.square(self.covariate_basis).sum(axis=1)

    @cached_property
    def class_basis(self) -> csr_array:
        """A row of length 1 per class. It is sparse, so thousands of classes cost no more than one."""
        _, place, sizes = np.unique(self.classes, return_inverse=True, return_counts=True)
        return csr_array((sizes[place] ** -0.5, (place, np.arange(len(self)))), shape=(len(sizes), len(self)))

    @cached_property
    def covariate_basis(self) -> np.ndarray:
        """Orthonormal columns that span the covariates within classes."""
        scale = np.linalg.norm(self.covariates, axis=0)
        basis, sizes, _ = np.linalg.svd(self.within(self.covariates) / np.where(scale, scale, 1), full_matrices=False)
        return basis[:, sizes > 1e-10]


def design_of(outcome: Outcome, classes: Labels | None, active: np.ndarray) -> Design:
    """For the students marked `active` who have an outcome and every covariate."""
    covariates = outcome.held_equal
    low, high = outcome.two_values or (0, 1)
    table = np.column_stack([(outcome.values - low) / (high - low), *covariates.values()])
    rows = np.flatnonzero(active & np.isfinite(table).all(axis=1))
    class_of = np.zeros(len(rows), int) if classes is None else classes.codes[rows] + 1
    return Design(rows, table[rows, 0], without_loners(class_of), table[rows, 1:], tuple(covariates))


def without_loners(classes: np.ndarray) -> np.ndarray:
    """A student alone in a class has no classmate to resemble. Such students join class 0, of those with none."""
    _, place, sizes = np.unique(classes, return_inverse=True, return_counts=True)
    return np.where(sizes[place] > 1, classes, 0)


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
