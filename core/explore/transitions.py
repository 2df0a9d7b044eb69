"""Which action comes straight after which, within a sequence."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from core.hmm.model import largest_first
from core.sequences.cut import Sequences

MOST_NODES = 25
OTHERS = "(all others)"


@dataclass(frozen=True, eq=False)
class Transitions:
    names: tuple[str, ...]  # of the nodes
    symbols: tuple[int, ...]  # for each node a symbol, whose colour it takes
    uses: np.ndarray  # per node, in the whole log
    of_pattern: csr_array  # (patterns, from × to): how often each holds each

    def among(self, sequences: Sequences, chosen: np.ndarray) -> np.ndarray:
        """(from, to), in the sequences marked True."""
        weights = np.bincount(sequences.pattern[chosen], minlength=len(sequences.patterns))
        return (weights @ self.of_pattern).reshape(len(self.names), -1)

    def by_student(self, sequences: Sequences, chosen: np.ndarray) -> np.ndarray:
        """(students, from, to), in the sequences marked True."""
        cells = (sequences.student[chosen], sequences.pattern[chosen])
        shape = (len(sequences.students), len(sequences.patterns))
        counts = csr_array((np.ones(len(cells[0])), cells), shape=shape) @ self.of_pattern
        return counts.toarray().reshape(-1, len(self.names), len(self.names))

    def patterns_with(self, source: int, target: int) -> np.ndarray:
        return self.of_pattern[:, [source * len(self.names) + target]].nonzero()[0]


def transitions_of(sequences: Sequences, paced: bool = False, most: int = MOST_NODES) -> Transitions:
    """Between action types or, if `paced`, symbols, the commonest first. Beyond `most`, the rarest are one node."""
    patterns = sequences.patterns
    named = [symbol.name if paced else symbol.type.name for symbol in sequences.alphabet.symbols]
    names = list(dict.fromkeys(named))
    node = np.array([names.index(name) for name in named])
    uses = np.bincount(node[patterns.values], np.repeat(sequences.counts, patterns.lengths), len(names))
    order = largest_first(uses)
    kept = order if len(order) <= most else order[: most - 1]
    place = np.full(len(names), len(kept))
    place[kept] = np.arange(len(kept))
    count, nodes = min(len(order), most), place[node][patterns.values]
    pattern = np.repeat(np.arange(len(patterns)), patterns.lengths)
    within = np.flatnonzero(np.diff(pattern) == 0)
    cells = pattern[within], nodes[within] * count + nodes[within + 1]
    return Transitions(
        names=(*(names[each] for each in kept), *[OTHERS] * (count - len(kept))),
        symbols=tuple(int(np.flatnonzero(node == each)[-1]) for each in order[:count]),
        uses=np.bincount(place[order], uses[order]),
        of_pattern=csr_array((np.ones(len(within)), cells), shape=(len(patterns), count * count)),
    )
