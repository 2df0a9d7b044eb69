"""Who produced which sequences, in the form that every search and check reads."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array

from core.hmm.corpus import Corpus
from core.sequences.alphabet import Coding
from core.sequences.cut import Sequences

TRAINING_SHARE = 0.8


@dataclass(frozen=True, eq=False)
class Tally:
    corpus: Corpus
    early: csr_array  # (students, patterns): counts in each student's first 80% of sequences
    late: csr_array  # and in the rest
    work: dict[str, np.ndarray]  # per student, the log of each measure of their amount of work

    def training(self, students: np.ndarray, early_only: bool) -> Corpus:
        """Every pattern, counted among the students marked True."""
        counts = self.early if early_only else self.early + self.late
        return replace(self.corpus, counts=csr_array(counts[np.flatnonzero(students)].T))


_TALLIES: WeakKeyDictionary[Sequences, Tally] = WeakKeyDictionary()


def work_measures(coding: Coding) -> tuple[str, ...]:
    """What measures a student's amount of work, the main one first."""
    return ("actions",) if coding.level == "student" else ("sequences", "actions")


def tally_of(sequences: Sequences) -> Tally:
    if sequences not in _TALLIES:
        _TALLIES[sequences] = _tally(sequences)
    return _TALLIES[sequences]


def _tally(sequences: Sequences) -> Tally:
    students, patterns = len(sequences.students), len(sequences.patterns)
    kept = np.maximum(1, np.floor(TRAINING_SHARE * sequences.per_student + 1e-9))
    early = sequences.position < kept[sequences.student]

    def counts(chosen: np.ndarray) -> csr_array:
        cells = sequences.student[chosen], sequences.pattern[chosen]
        return csr_array((np.ones(len(cells[0])), cells), shape=(students, patterns))

    actions = np.bincount(sequences.student, sequences.actions.lengths, students)
    amounts = {"sequences": sequences.per_student, "actions": actions}
    work = {name: np.log(np.maximum(1, amounts[name])) for name in work_measures(sequences.coding)}
    first, rest = counts(early), counts(~early)
    return Tally(Corpus(sequences.patterns, csr_array((first + rest).T), len(sequences.alphabet)), first, rest, work)


def as_shares(counts: np.ndarray) -> np.ndarray:
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)
