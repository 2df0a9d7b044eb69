"""The results of the checks."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.search.model import Replication
from core.sequences.alphabet import Coding

ALPHA = 0.05
HINT_OF_A_LINK = 0.2  # a p-value
LEAST_R2 = 0.01  # a smaller R², or gain in R², is never a win, however many students make it sure
RECURS = 0.7  # the least overlap at which a tactic counts as recurring at another setting

Work = Literal["sequences", "actions", "time"]


@dataclass(frozen=True, eq=False)
class Chance:
    """Could the link between the mix of tactics and the outcome be chance?"""

    p: float  # allows for every setting of a sweep, and every outcome that was tested
    observed: float  # the strength of the link
    shuffles: np.ndarray  # the same with the outcome scrambled
    students: int
    within_classes: bool
    work_r: float | None  # the amount of work against the outcome, tested apart; None if all did the same
    work_p: float | None
    detectable_r2: float | None  # the weakest link that would be found 4 times in 5; None if not even a strong one
    # The measures of work that were held equal in turn, the one that left the link weakest first. Version 1.0.0 did
    # not record them; it shuffled the outcome, and tested no rival.
    work_held: tuple[Work, ...] = ()
    inseparable_from: Work | None = None  # a measure that tactics largely decide, and that leaves no link if held equal


@dataclass(frozen=True)
class Rival:
    """Another explanation of a link, and the chance check once that is taken away."""

    kind: Literal["groups", "problems", "dropout"]
    p: float
    names: tuple[str, ...] = ()  # of the groups' columns


@dataclass(frozen=True)
class Unscored:
    """The students who have sequences but no outcome."""

    count: int
    p: float  # that their mix of tactics differs from the others' by chance alone


@dataclass(frozen=True, eq=False)
class NewStudents:
    """Cross-validation by student. Arrays are per student of the log, NaN for those left out.

    Version 1.0.0 measured only tactics and counting, and compared those two.
    """

    predicted: np.ndarray  # from tactics and the amount of work
    counted: np.ndarray  # from counts of actions and the amount of work
    reference: np.ndarray  # what R² is measured against: the training mean, or classes and covariates alone
    r2: float
    counting_r2: float
    difference: tuple[float, float]  # 95% paired interval of what tactics add to counting
    against_counting: Literal["better", "worse", "cannot tell"]
    auc: float | None = None  # for an outcome with two values
    counting_auc: float | None = None
    work_r2: float | None = None
    combined_r2: float | None = None  # counting and tactics together
    best_r2: float | None = None  # with pairs of actions too
    folds: int = 5

    @property
    def predicts(self) -> bool:
        """Whether tactics predict new students better than the amount of work alone does."""
        return self.r2 - max(0, self.work_r2 or 0) >= LEAST_R2


@dataclass(frozen=True)
class PreTest:
    """The chance check, allowing for the pre-test in three ways."""

    gain_p: float
    post_p: float  # with the pre-test as covariate
    standing_p: float | None = None  # on the change in standing among the students; version 1.0.0 lacked it
    same_way: bool = True  # whether the same tactics look good in all three
    before_p: float = 0.0  # on the pre-test itself

    @property
    def p_values(self) -> tuple[float, ...]:
        """Those that must pass. Standing is the weakest test, and needless if tactics do not go with the pre-test."""
        if self.standing_p is None or self.before_p > HINT_OF_A_LINK:
            return self.gain_p, self.post_p
        return self.gain_p, self.post_p, self.standing_p

    @property
    def agree(self) -> bool:
        return max(self.p_values) <= ALPHA and self.same_way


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
    rivals: tuple[Rival, ...] = ()  # those that these data allow to be tested
    unscored: Unscored | None = None

    @property
    def standing_rivals(self) -> tuple[Rival, ...]:
        """Those that the link does not survive."""
        return tuple(rival for rival in self.rivals if rival.p > ALPHA)

    @property
    def link_p(self) -> float | None:
        """The largest p of the tests that a link must pass."""
        return max([self.chance.p, *(rival.p for rival in self.rivals)]) if self.chance else None

    @property
    def has_link(self) -> bool:
        return self.link_p is not None and self.link_p <= ALPHA
