"""The tactics that a link is tested on, and the amounts of work that it must not merely reflect."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from core.data.actions import Actions
from core.evidence.model import Work
from core.hmm.model import Collection
from core.search.coded_log import CodedLog
from core.sequences.cut import Sequences
from core.stats.design import Design, without_loners
from core.stats.predictor import as_shares
from core.stats.sign_flips import directions


@dataclass(frozen=True, eq=False)
class Pool:
    """Every tactic of a search that never saw the outcome. Arrays have a row per student of the log."""

    shares: np.ndarray  # (students, tactics)
    top: int  # the first columns, this many, are the leading collection's
    work: dict[Work, np.ndarray]
    expected: np.ndarray | None = None  # the shares that a student's problems would give anyone; None without problems

    @classmethod
    def of(cls, collections: Sequence[Collection], log: CodedLog, actions: Actions) -> "Pool":
        """The leading collection comes first."""
        uses = [log.use(each) for each in collections if len(each) > 1]
        work, problem = amounts_of_work(log.sequences, actions), _problems(log.sequences, actions)
        if not uses:  # a single tactic is everyone's whole work, so nothing can go with its share
            return cls(np.zeros((len(log.active), 1)), 1, work)
        pool = cls(np.column_stack([use.shares for use in uses]), uses[0].held.shape[1], work)
        if problem is None:
            return pool
        each, sequences = np.ones(len(problem)), log.sequences
        met = csr_array((each, (sequences.student, problem)), shape=(len(log.active), problem.max() + 1))
        solved_by = csr_array((each, (problem, sequences.pattern)))
        usual = (as_shares(solved_by @ np.eye(use.held.shape[1])[use.of_pattern]) for use in uses)
        return replace(pool, expected=np.column_stack([as_shares(met @ mix) for mix in usual]))

    @property
    def leading(self) -> np.ndarray:
        return self.shares[:, : self.top]

    @property
    def within_problems(self) -> "Pool":
        """How far each student departs from what everyone does on the same problems."""
        return self if self.expected is None else replace(self, shares=self.shares - self.expected, expected=None)

    def directions(self, design: Design) -> np.ndarray:
        """What the outcome is tested against. The leading collection counts as much as the whole pool."""
        every = design.unit_residual(self.shares[design.rows])
        return directions(np.column_stack([every / np.sqrt(every.shape[1]), every[:, : self.top] / np.sqrt(self.top)]))


def amounts_of_work(sequences: Sequences, actions: Actions) -> dict[Work, np.ndarray]:
    """Per student, the logarithm of their number of sequences, of actions, and of seconds if the log times them."""
    students = len(sequences.students)
    amounts: dict[Work, np.ndarray] = {
        "sequences": sequences.per_student,
        "actions": np.bincount(sequences.student, sequences.actions.lengths, students),
    }
    if actions.duration is not None:
        amounts["time"] = np.bincount(actions.student, np.nan_to_num(actions.duration), students)
    return {measure: np.log(np.maximum(1, amount)) for measure, amount in amounts.items()}


def _problems(sequences: Sequences, actions: Actions) -> np.ndarray | None:
    """Each sequence's problem, or its step in a log with no problems. None unless students can be compared on them."""
    labels = actions.problem or actions.step
    if labels is None or sequences.coding.level not in ("step", "problem"):
        return None
    problem = labels.codes[sequences.actions.values[sequences.actions.offsets[:-1]]].astype(np.int64) + 1
    # Problems that only one student met can be compared only with each other.
    meetings, meeting = np.unique(problem * len(sequences.students) + sequences.student, return_inverse=True)
    problem = without_loners(meetings // len(sequences.students))[meeting]
    return problem if np.ptp(problem) else None
