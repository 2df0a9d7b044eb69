"""Sequences as counts of what follows what.

A pair is a context and what came next: a symbol, or the end. Context 0 is the start, 1 + s is symbol s as a sequence's
first action, and 1 + symbols + s is symbol s at any later place. The first action is kept apart because so many
sequences are short: a wrong first attempt is not a wrong fifth one.
"""

from typing import NamedTuple

import numpy as np

from core.hmm.cache import cached_njit
from core.hmm.corpus import Corpus


class Pairs(NamedTuple):
    """Entries first[p] to first[p + 1] say which pairs pattern p holds, and how often."""

    first: np.ndarray
    pair: np.ndarray  # into a flattened table of `table_shape`
    times: np.ndarray


def table_shape(symbols: int) -> tuple[int, int]:
    """How many contexts there are, and how many things can follow one."""
    return 1 + 2 * symbols, symbols + 1


def stages(symbols: int) -> np.ndarray:
    """Each context's stage: 0 at the start, 1 after the first action, and 2 later."""
    return np.repeat(np.arange(3), [1, symbols, symbols])


def pairs_of(corpus: Corpus, most_actions: float) -> Pairs:
    """The counts of a pattern longer than `most_actions` are scaled down to that length."""
    patterns = corpus.patterns
    return Pairs(*_count(patterns.values, patterns.offsets, *table_shape(corpus.symbols), float(most_actions)))


@cached_njit(nogil=True)
def _count(
    values: np.ndarray, offsets: np.ndarray, contexts: int, width: int, most_actions: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    first, room = np.zeros(len(offsets), np.uint32), len(values) + len(offsets)
    pair, times = np.empty(room, np.uint32), np.empty(room, np.float32)
    entry_of, entries, end = np.full(contexts * width, -1), 0, width - 1
    for pattern in range(len(offsets) - 1):
        start, stop, context = offsets[pattern], offsets[pattern + 1], 0
        weight = min(1.0, most_actions / (stop - start))
        for place in range(start, stop + 1):
            following = values[place] if place < stop else end
            cell = context * width + following
            if entry_of[cell] < first[pattern]:
                entry_of[cell], pair[entries], times[entries] = entries, cell, 0.0
                entries += 1
            times[entry_of[cell]] += weight
            context = 1 + following + (end if place > start else 0)
        first[pattern + 1] = entries
    return first, pair[:entries], times[:entries]


def renumbered(table: np.ndarray, former: np.ndarray) -> np.ndarray:
    """A table of pairs for the same symbols in another order. `former` gives each one's number in the table."""
    symbols = len(former)
    return table[np.concatenate([[0], 1 + former, 1 + symbols + former])][:, np.append(former, symbols)]
