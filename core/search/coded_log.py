"""A log's sequences in the forms that searches and questions read. It owns what is cached about them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from core.data.draw_order import draw_places, ranks_by_work
from core.data.students import Students
from core.hmm.cluster import sorting
from core.hmm.corpus import Corpus
from core.hmm.model import Collection
from core.search.model import Partition
from core.sequences.alphabet import Coding
from core.sequences.cut import Sequences
from core.stats.agreement import cross_table
from core.stats.predictor import as_shares

TRAINING_SHARE = 0.8
KEPT_PARTITIONS = 4  # each is as large as the log's distinct sequences times the tactics


@dataclass(frozen=True, eq=False)
class TacticUse:
    """How many of each student's sequences each HMM of a collection holds, as (students, HMMs)."""

    early: np.ndarray  # among the student's first 80% of sequences
    late: np.ndarray  # among the rest
    held: np.ndarray  # among all, each whole and under its likeliest HMM, where those two may split a sequence
    of_pattern: np.ndarray  # int8: each pattern's likeliest HMM

    @property
    def shares(self) -> np.ndarray:
        """The part of each student's sequences that each tactic holds, which is all that "share" ever means."""
        return as_shares(self.held)

    @property
    def whole(self) -> np.ndarray:
        return self.early + self.late


class CodedLog:
    def __init__(self, sequences: Sequences) -> None:
        self.sequences = sequences
        self.active = sequences.per_student > 0  # the students who have a sequence
        kept = np.maximum(1, np.floor(TRAINING_SHARE * sequences.per_student + 1e-9))
        is_early = sequences.position < kept[sequences.student]
        self.early, self.late = self._counts(is_early), self._counts(~is_early)  # (students, patterns)
        self.corpus = Corpus(sequences.patterns, csr_array((self.early + self.late).T), len(sequences.alphabet))
        actions = np.bincount(sequences.student, sequences.actions.lengths, len(sequences.students))
        amounts = {"sequences": sequences.per_student, "actions": actions}
        # Per student, the logarithm of each measure of their amount of work.
        self.work = {name: np.log(np.maximum(1, amounts[name])) for name in work_measures(sequences.coding)}
        self._partitions: tuple[tuple[Collection, Partition], ...] = ()
        self._uses: dict[Collection, TacticUse] = {}

    @cached_property
    def ranks(self) -> np.ndarray:
        """Each student's rank by their sequences, which no name or id has any part in."""
        return ranks_by_work(self.sequences.pattern, self.sequences.student, len(self.sequences.students))

    def draw_places(self, students: Students) -> np.ndarray:
        """Return each student's place in the random draws of the checks, which also see their scores and groups."""
        numbers = [values for each in students.outcomes for values in (each.values, *each.held_equal.values())]
        labels = [students.classes, *(each.groups for each in students.every_grouping)]
        return draw_places(self.ranks, numbers, [each.codes for each in labels if each])

    def in_draw_order(self, students: np.ndarray) -> np.ndarray:
        """Return the students who are marked True, by rank. To a search, those of one rank are interchangeable."""
        order = np.argsort(self.ranks, kind="stable")
        return order[students[order]]

    def training(self, students: np.ndarray, early_only: bool) -> Corpus:
        """Every pattern, counted among the students marked True."""
        counts = self.early if early_only else self.early + self.late
        return replace(self.corpus, counts=csr_array(counts[self.in_draw_order(students)].T))

    def partition(self, collection: Collection) -> Partition:
        """How the collection shares out these sequences."""
        for known, partition in self._partitions:
            if known is collection:
                return partition
        sequences, k = self.sequences, len(collection)
        log_scores, parts = sorting(collection, self.corpus)
        of_pattern = parts.argmax(axis=1)
        of_sequence = of_pattern[sequences.pattern]
        partition = Partition(
            log_scores=log_scores,
            membership=parts,
            of_pattern=of_pattern,
            of_sequence=of_sequence,
            counts=cross_table(sequences.student, of_sequence, (len(sequences.students), k)),
            shares=self.use(collection, parts).shares,
        )
        self._partitions = ((collection, partition), *self._partitions[: KEPT_PARTITIONS - 1])
        return partition

    def use(self, collection: Collection, parts: np.ndarray | None = None) -> TacticUse:
        """Pass each pattern's membership as `parts` if it is at hand, to spare scoring the log."""
        if collection not in self._uses:
            parts = sorting(collection, self.corpus)[1] if parts is None else parts
            early, late = self.early @ parts, self.late @ parts
            held, likeliest = early + late, parts.argmax(axis=1).astype(np.int8)
            if collection.is_mixture:
                held = self.corpus.counts.T @ np.eye(len(collection))[likeliest]
            self._uses[collection] = TacticUse(early, late, held, likeliest)
        return self._uses[collection]

    def _counts(self, chosen: np.ndarray) -> csr_array:
        sequences = self.sequences
        cells = sequences.student[chosen], sequences.pattern[chosen]
        return csr_array((np.ones(len(cells[0])), cells), shape=(len(sequences.students), len(sequences.patterns)))


def work_measures(coding: Coding) -> tuple[str, ...]:
    """What measures a student's amount of work, the main one first."""
    return ("actions",) if coding.level == "student" else ("sequences", "actions")
