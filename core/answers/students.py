"""Who uses which tactics? Each student's mix."""

from collections.abc import Sequence

import numpy as np

from core.data.dataset import Dataset
from core.data.students import Outcome
from core.search.model import Partition
from core.sequences.cut import Sequences
from core.wording import glossary
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table


def outcome_statistic(outcome: Outcome) -> Statistic:
    return glossary.OUTCOME.called(outcome.name[:1].upper() + outcome.name[1:])


def student_table(
    dataset: Dataset, partition: Partition, names: Sequence[str], predicted: np.ndarray | None = None
) -> ResultTable:
    """A row per student of the log. The tactics are the last columns."""
    students = dataset.students
    columns = [
        (glossary.STUDENT, dataset.actions.students),
        (glossary.CLASS, students.classes.texts if students.classes else None),
        *((glossary.GROUP.called(each.name), each.groups.texts) for each in students.groupings),
        *((outcome_statistic(outcome), outcome.values) for outcome in students.outcomes),
        (glossary.PREDICTED, predicted),
        (glossary.SEQUENCES, partition.counts.sum(axis=1)),
        *zip(map(glossary.STUDENT_SHARE.called, names), partition.mix.T, strict=True),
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
