"""Which actions a tactic has more of than any other tactic of its collection."""

from collections.abc import Sequence

import numpy as np

from core.explore.pattern_counts import PatternCounts
from core.wording.terms import Term

MORE = 1.25  # times as common as in any other tactic
LEAST_EXCESS = 0.03  # and commoner by this much
SECOND = 0.5  # a second action is named if it is at least this telling, beside the first


class Contrast:
    """The partitions of one collection, none of them empty, by their action types or else by their `paced` symbols."""

    def __init__(self, partitions: Sequence[PatternCounts], paced: bool) -> None:
        alphabet = partitions[0].alphabet
        self.terms = list(dict.fromkeys(Term.of(symbol, paced) for symbol in alphabet.symbols))
        symbols = np.array([[held.symbol_shares, held.symbol_shares_per_sequence] for held in partitions])
        # (tactics, 2, terms): of all the actions, and of the typical sequence. What is said must be true of both.
        self.shares = symbols @ np.array([term.covers(alphabet) for term in self.terms]).T

    def telling(self, tactic: int) -> list[int]:
        """Up to two places among the terms, the most telling first."""
        by = excess(self.shares, tactic).min(axis=0)
        return [term for term in np.argsort(-by, kind="stable")[:2].tolist() if by[term] > SECOND * by.max()]


def excess(shares: np.ndarray, index: int) -> np.ndarray:
    """By how much this tactic's shares pass the highest of the other tactics'; 0 where that is not clearly so."""
    own, others = shares[index], np.delete(shares, index, axis=0).max(axis=0, initial=0 if len(shares) > 1 else 1)
    return np.where((own >= MORE * others) & (own - others >= LEAST_EXCESS), own - others, 0)
