"""Would another run find these tactics?"""

from collections.abc import Sequence

import numpy as np

from core.hmm.model import Collection
from core.search.coded_log import CodedLog
from core.search.model import Replication
from core.stats.agreement import cross_table, overlap, rand_index


def against_refits(collection: Collection, others: Sequence[Collection], log: CodedLog) -> Replication:
    """Against the `others`, which searches with other starts found, each on other students."""
    ours, counts = log.partition(collection).of_pattern, log.sequences.counts
    tables = [
        cross_table(ours, log.partition(other).of_pattern, (len(collection), len(other)), counts) for other in others
    ]
    return Replication(np.stack([overlap(table) for table in tables]), float(np.mean([rand_index(t) for t in tables])))


def tactic_of_action(collection: Collection, log: CodedLog, actions: int) -> np.ndarray:
    """For each of the log's `actions`, the tactic that holds its sequence; -1 if it is in none."""
    return np.append(log.partition(collection).of_sequence, -1).astype(np.int8)[log.sequences.of_action(actions)]


def actions_in_common(ours: np.ndarray, theirs: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """The cross table of two sortings of the same actions, each of which may leave some out."""
    in_both = (ours >= 0) & (theirs >= 0)
    return cross_table(ours[in_both], theirs[in_both], shape)
