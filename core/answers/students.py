"""Each student's mix of tactics, and how it changes over their work."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core import apa
from core.data.actions import Labels, Outcome
from core.data.dataset import Dataset
from core.search.model import Partition
from core.sequences.cut import Sequences
from core.wording import glossary
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table

FIFTHS = ("First fifth", "Second fifth", "Third fifth", "Fourth fifth", "Last fifth")
HALVES = ("Earlier half", "Later half")


@dataclass(frozen=True, eq=False)
class Shift:
    """The mix in successive parts of the students' work. Every student counts equally, however much they did."""

    parts: tuple[str, ...]
    part: np.ndarray  # per sequence, into parts; -1 where the student has fewer sequences than there are parts
    shares: np.ndarray  # (students with enough sequences, parts, tactics)

    @property
    def means(self) -> np.ndarray:
        return self.shares.mean(axis=0)


def mix(partition: Partition) -> np.ndarray:
    """Shares as (students, tactics), missing rather than 0 for a student with no sequence."""
    return np.where(partition.counts.any(axis=1, keepdims=True), partition.shares, np.nan)


def outcome_statistic(outcome: Outcome) -> Statistic:
    return glossary.OUTCOME.called(outcome.name[:1].upper() + outcome.name[1:])


def student_table(
    dataset: Dataset, partition: Partition, names: Sequence[str], predicted: np.ndarray | None = None
) -> ResultTable:
    """A row per student of the log. The tactics are the last columns."""
    outcome = dataset.outcome
    columns = [
        (glossary.STUDENT, dataset.actions.students),
        (glossary.CLASS, _text(outcome.classes if outcome else None)),
        (glossary.GROUP, _text(dataset.groups)),
        *([(outcome_statistic(outcome), outcome.values)] if outcome else []),
        (glossary.PREDICTED, predicted),
        (glossary.SEQUENCES, partition.counts.sum(axis=1)),
        *zip(map(glossary.STUDENT_SHARE.called, names), mix(partition).T, strict=True),
    ]
    return result_table("Each student’s mix of tactics", columns)


def timeline(sequences: Sequences, student: int) -> np.ndarray:
    """A student's sequences, in the order they began."""
    return np.arange(*np.searchsorted(sequences.student, [student, student + 1]))


def pooled(rows: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Runs of neighbouring rows averaged, so that at most `most` are left: the runs' edges, and their means."""
    edges = np.append(np.arange(0, len(rows), max(1, -(-len(rows) // most))), len(rows))
    return edges, np.add.reduceat(rows, edges[:-1], dtype=float) / np.diff(edges)[:, None]


def trend(shares: np.ndarray, outcomes: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """The x and y of the two ends of the least-squares line, if the shares vary."""
    known = np.isfinite(shares + outcomes)
    if known.sum() < 3 or np.ptp(shares[known]) < 1e-6:
        return None
    return np.polynomial.Polynomial.fit(shares[known], outcomes[known], 1).linspace(2)


def shift(sequences: Sequences, partition: Partition, parts: tuple[str, ...] | None = None) -> Shift | None:
    """In fifths where most students did enough, else in halves. None if no student has two sequences."""
    parts = parts or (FIFTHS if np.median(sequences.per_student) >= 2 * len(FIFTHS) else HALVES)
    enough = sequences.per_student >= len(parts)
    if not enough.any():
        return None
    part = sequences.position * len(parts) // sequences.per_student[sequences.student]
    cell, cells = sequences.student * len(parts) + part, len(enough) * len(parts)
    sums = [np.bincount(cell, membership[sequences.pattern], cells) for membership in partition.membership.T]
    totals = np.stack(sums, axis=-1).reshape(len(enough), len(parts), -1)[enough]
    return Shift(parts, np.where(enough[sequences.student], part, -1), totals / totals.sum(axis=2, keepdims=True))


def shift_table(sequences: Sequences, partition: Partition, names: Sequence[str]) -> ResultTable | None:
    """A row per tactic."""
    halves = shift(sequences, partition, HALVES)
    if halves is None:
        return None
    earlier, later = halves.shares[:, 0], halves.shares[:, 1]
    change = later - earlier
    columns = [
        (glossary.TACTIC, names),
        (glossary.MEAN_SHARE.called(HALVES[0]), earlier.mean(axis=0)),
        (glossary.MEAN_SHARE.called(HALVES[1]), later.mean(axis=0)),
        (glossary.SHIFT, change.mean(axis=0)),
        # A change too small to be shown is no change.
        (glossary.ROSE, (change >= 0.0005).sum(axis=0)),
        (glossary.FELL, (change <= -0.0005).sum(axis=0)),
    ]
    note = (
        f"Means of the {apa.counted(len(change), 'student')} with two sequences or more. This describes and does not "
        "test: later work is usually on other problems, which may call for other tactics."
    )
    return result_table("From earlier to later work", columns, note)


def _text(labels: Labels | None) -> list[str] | None:
    return None if labels is None else [labels.at(index) for index in range(len(labels.codes))]
