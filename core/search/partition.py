"""How a collection shares out a log's sequences."""

from functools import lru_cache

import numpy as np

from core.hmm.cluster import membership, score
from core.hmm.kernel import log_of
from core.hmm.model import Collection
from core.search.candidate import Found
from core.search.model import Candidate, Partition
from core.search.tally import as_shares, tally_of
from core.sequences.cut import Sequences


@lru_cache(maxsize=4)
def partition(collection: Collection, sequences: Sequences) -> Partition:
    tally = tally_of(sequences)
    scores = score(collection.hmms, tally.corpus)
    parts = membership(scores, collection.weights)
    of_pattern = parts.argmax(axis=1)
    of_sequence = of_pattern[sequences.pattern]
    students, k = len(sequences.students), len(collection)
    counts = np.bincount(sequences.student * np.int64(k) + of_sequence, minlength=students * k).reshape(students, k)
    shares = as_shares(tally.early @ parts + tally.late @ parts)
    return Partition(log_of(scores).T, parts, of_pattern, of_sequence, counts, shares)


def used(candidate: Candidate, sequences: Sequences) -> Found:
    """How much each student of this log used the candidate's HMMs."""
    tally, parts = tally_of(sequences), partition(candidate.collection, sequences).membership
    return Found(candidate, tally.early @ parts, tally.late @ parts)
