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
        sets = [log.use(each).of_pattern[:, None] == np.arange(len(each)) for each in collections if len(each) > 1]
        # A single tactic is everyone's whole work, so nothing can go with its share.
        return cls.of_sets(sets or [np.zeros((len(log.sequences.patterns), 1), bool)], log, actions)

    @classmethod
    def of_sets(cls, sets: Sequence[np.ndarray], log: CodedLog, actions: Actions) -> "Pool":
        """Each set says which of the log's patterns (rows) some tactics (columns) hold."""
        sequences, done = log.sequences, np.maximum(log.sequences.per_student, 1)[:, None]
        shares = np.column_stack([log.corpus.counts.T @ holds / done for holds in sets])
        pool = cls(shares, sets[0].shape[1], amounts_of_work(sequences, actions))
        problem = problems_of(sequences, actions)
        if problem is None:
            return pool
        each = np.ones(len(problem))
        met = csr_array((each, (sequences.student, problem)), shape=(len(log.active), problem.max() + 1))
        solved_by, sizes = csr_array((each, (problem, sequences.pattern))), np.maximum(np.bincount(problem), 1)[:, None]
        return replace(pool, expected=np.column_stack([met @ (solved_by @ holds / sizes) / done for holds in sets]))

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


def problems_of(sequences: Sequences, actions: Actions) -> np.ndarray | None:
    """Each sequence's problem, or its step in a log with no problems. None unless students can be compared on them."""
    labels = actions.problem or actions.step
    if labels is None or sequences.coding.level not in ("step", "problem"):
        return None
    problem = labels.codes[sequences.first_actions].astype(np.int64) + 1
    # Problems that only one student met can be compared only with each other.
    meetings, meeting = np.unique(problem * len(sequences.students) + sequences.student, return_inverse=True)
    problem = without_loners(meetings // len(sequences.students))[meeting]
    return problem if np.ptp(problem) else None
