"""What is known of each student besides their actions. Every array has one entry per student of the log."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from core.data.actions import Labels

OutcomeKind = Literal["gain", "normalized", "post", "column"]
PRE_TEST, POST_TEST = "pre-test", "post-test"


@dataclass(frozen=True, eq=False)
class Outcome:
    """Something to predict. A missing value is NaN."""

    name: str  # as it reads in a sentence: "gain", "post-test" or a column's name
    kind: OutcomeKind  # with "post", the pre-test is a covariate
    values: np.ndarray  # float64; an outcome with two text values, such as pass and fail, is 1 and 0
    pre: np.ndarray | None = None
    post: np.ndarray | None = None
    covariates: tuple[tuple[str, np.ndarray], ...] = ()  # numeric, so text is dummy-coded; without the pre-test
    tests: tuple[str, str] = (PRE_TEST, POST_TEST)  # the names of `pre` and `post`

    @property
    def label(self) -> str:
        return outcome_label(self.name, self.kind, self.tests)

    @cached_property
    def two_values(self) -> tuple[float, float] | None:
        """The lower and the higher, if it has just two. Every model then reads them as 0 and 1."""
        known = np.unique(self.values[np.isfinite(self.values)])
        is_two = len(known) == 2 and np.ptp(known) > 1e-12 * np.abs(known).max()
        return (float(known[0]), float(known[1])) if is_two else None

    @property
    def held_equal(self) -> dict[str, np.ndarray]:
        """Its covariates by name, with the pre-test where that is one."""
        pre_test = {PRE_TEST: self.pre} if self.kind == "post" and self.pre is not None else {}
        return dict(self.covariates) | pre_test


@dataclass(frozen=True, eq=False)
class Grouping:
    """One way to divide the students, such as by condition."""

    name: str
    groups: Labels


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    values: np.ndarray


@dataclass(frozen=True, eq=False)
class Absent:
    """The students who are in the scores but never in the log. Arrays have an entry for each of them."""

    classes: np.ndarray  # codes like the others' classes; -1 where it is unknown
    outcomes: tuple[Variable, ...] = ()

    @property
    def count(self) -> int:
        return len(self.classes)


@dataclass(frozen=True, eq=False)
class Students:
    outcomes: tuple[Outcome, ...] = ()  # the first is on show
    classes: Labels | None = None
    groupings: tuple[Grouping, ...] = ()  # to be compared
    conditions: tuple[Grouping, ...] = ()  # others that the files name, which the verdict allows for unasked
    class_columns: tuple[str, ...] = ()  # where the classes came from, such as "teacher"
    measures: tuple[Variable, ...] = ()  # further columns that the user keeps: numbers,
    categories: tuple[Grouping, ...] = ()  # and words
    absent: Absent | None = None

    @property
    def every_grouping(self) -> tuple[Grouping, ...]:
        return (*self.groupings, *self.conditions)


def outcome_label(name: str, kind: OutcomeKind, tests: Sequence[str]) -> str:
    """An outcome's name, with whatever tells it from others of that name."""
    return name if kind == "column" else f"{name} ({tests[0]} to {tests[1]})"
