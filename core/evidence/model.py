"""The results of the five checks."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.search.model import Replication
from core.sequences.alphabet import Coding

ALPHA = 0.05
RECURS = 0.7  # the least overlap at which a tactic counts as recurring at another setting


@dataclass(frozen=True, eq=False)
class Chance:
    """Could the link between the mix of tactics and the outcome be chance?"""

    p: float  # allows for every setting of a sweep, and every outcome that was tested
    observed: float  # mean squared correlation of tactic shares with the outcome
    shuffles: np.ndarray  # the same with the outcome shuffled
    students: int
    within_classes: bool
    work_r: float | None  # the amount of work against the outcome, tested apart; None if all did the same
    work_p: float | None
    detectable_r2: float | None  # the weakest link that would be found 4 times in 5; None if not even a strong one


@dataclass(frozen=True, eq=False)
class NewStudents:
    """Five-fold cross-validation by student. Arrays are per student of the log, NaN for those left out."""

    predicted: np.ndarray  # from tactics, by a search that never saw the student
    counted: np.ndarray  # from each symbol's share and the amount of work
    reference: np.ndarray  # what R² is measured against: the training mean, or classes and covariates alone
    r2: float
    counting_r2: float
    difference: tuple[float, float]  # 95% paired interval of r2 − counting_r2
    against_counting: Literal["better", "worse", "cannot tell"]
    auc: float | None = None  # for an outcome with two values
    counting_auc: float | None = None


@dataclass(frozen=True)
class PreTest:
    """The chance check on plain gain, and on the post-test with the pre-test as covariate."""

    gain_p: float
    post_p: float

    @property
    def agree(self) -> bool:
        return max(self.gain_p, self.post_p) <= ALPHA


@dataclass(frozen=True, eq=False)
class SweepRow:
    """One setting of a sweep. What needs an outcome is None without one."""

    coding: Coding
    hmms: int  # of its top collection
    states: int
    adjusted_r2: float | None
    test_r: float | None
    best_test_r: float | None  # an upper bound: picked after seeing the test data
    p: float | None  # allows for every setting of the sweep
    recurrence: np.ndarray  # per tactic of the main analysis, its overlap in actions with its match here, 0 to 1


@dataclass(frozen=True, eq=False)
class OutcomeTest:
    """One of the outcomes that an analysis has been asked about."""

    label: str
    p: float | None = None  # of the chance check, as if no other outcome had been tested
    new_student_r2: float | None = None


@dataclass(frozen=True, eq=False)
class Evidence:
    """About the leading collection. A check is None until it is done, and where it does not apply."""

    chance: Chance | None = None
    pre_test: PreTest | None = None
    new_students: NewStudents | None = None
    replication: Replication | None = None
    sweep: tuple[SweepRow, ...] = ()
