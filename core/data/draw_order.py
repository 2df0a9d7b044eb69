"""The order in which random numbers are given to students.

Folds, halves and permutations are drawn place by place. If students stood in the order of their ids, renaming or coding
them would change every such result, so they stand in an order that follows from their data alone.
"""

from collections.abc import Sequence

import numpy as np


def ranks_by_work(values: np.ndarray, student: np.ndarray, students: int) -> np.ndarray:
    """Return each student's rank by their own run of `values`. Students whose runs are the same share a rank.

    `student` says whose each value is, and never decreases.
    """
    runs = np.split(values, np.searchsorted(student, np.arange(1, students)))
    return np.unique(np.array([run.tobytes() for run in runs], object), return_inverse=True)[1]


def draw_places(ranks: np.ndarray, numbers: Sequence[np.ndarray], groups: Sequence[np.ndarray]) -> np.ndarray:
    """Return each student's place, from 0: by their rank, then by these numbers about them, then by these groups.

    Groups are codes, with -1 for none. A group counts by the ranks of its members, since its code comes from its name.
    """
    by_members = [np.bincount(codes + 1, np.sqrt(ranks))[codes + 1].round(6) for codes in groups]
    return np.argsort(np.lexsort([*reversed(by_members), *reversed(numbers), ranks]))
