"""Do two halves of the students, searched apart, give the same tactics?"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.hmm.corpus import Corpus
from core.hmm.profiles import Fitter, Sorter
from core.jobs import Job
from core.search.model import Replication
from core.stats.agreement import cross_table, jaccard, matches, rand_index

HalfSearch = Callable[[Corpus, np.random.Generator, Job], Mapping[int, Sorter]]  # sorters by number of tactics


@dataclass(frozen=True, eq=False)
class Half:
    """What a search of half of the students makes of the whole corpus, by number of tactics."""

    labels: dict[int, np.ndarray]  # the tactic that takes each pattern
    unseen_fit: dict[int, float]  # the mean log score of the other half's sequences


Split = tuple[Half, Half]


def searched_halves(
    whole: Fitter, search: HalfSearch, generators: Sequence[np.random.Generator], job: Job
) -> list[Split]:
    """One random split of the students for each generator; none if there are not two students."""
    corpus, alone = whole.corpus, replace(job, threads=1)
    if len(corpus.active) < 2:
        return []

    def searched(part: tuple[np.ndarray, np.random.Generator]) -> Half:
        chosen, rng = part
        own = replace(corpus, counts=corpus.counts[:, np.sort(chosen)])
        unseen, half = np.maximum(corpus.weights - own.weights, 0), Half({}, {})
        for tactics, sorter in search(own.occurring, rng, alone).items():
            # A tactic that holds nothing would take whatever is new, and so pass for one that only the others have.
            held = sorter.tidied(whole.pairs, own.weights)
            half.labels[tactics] = held.labels(whole.pairs)
            half.unseen_fit[tactics] = held.fit(whole.pairs, unseen)
        return half

    parts = [
        part
        for rng in generators
        for part in zip(np.array_split(rng.permutation(corpus.active), 2), rng.spawn(2), strict=True)
    ]
    halves = job.map(searched, parts)
    return list(zip(halves[::2], halves[1::2], strict=True))


def replication_of(labels: np.ndarray, tactics: int, splits: Sequence[Split], weights: np.ndarray) -> Replication:
    """Of the `tactics` tactics that give the corpus's patterns these labels. One that takes nothing overlaps by 0."""
    indices, overlaps, shape = [], [], (tactics, tactics)
    for split in splits:
        one, other = (half.labels[tactics] for half in split)
        table = cross_table(one, other, shape, weights)
        # Each counterpart serves one tactic only, so two tactics that the halves merge cannot both be found again.
        rows, columns = (matches(cross_table(labels, theirs, shape, weights)) for theirs in (one, other))
        indices.append(rand_index(table))
        overlaps.append(jaccard(table)[rows, columns])
    taken = np.bincount(labels, minlength=tactics) > 0
    return Replication(np.array(overlaps) * taken, float(np.mean(indices)), of_halves=True)


def unseen_gain(tactics: int, splits: Sequence[Split]) -> float:
    """How much better this many tactics fit new students' sequences than one does, in log score per sequence."""
    return float(np.mean([half.unseen_fit[tactics] - half.unseen_fit[1] for split in splits for half in split]))
