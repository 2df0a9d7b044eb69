"""A set of sequences in one line of facts."""

from collections.abc import Sequence

import numpy as np

from core import apa
from core.explore.pattern_counts import PatternCounts
from core.wording.contrast import Contrast

LONG = 12  # in sequences of more actions, the two ends say little


def describe_sequences(held: PatternCounts) -> str:
    """In the symbols' own names."""
    if not len(held):
        return "No sequence in this log belongs to it."

    def top(shares: np.ndarray, rank: int = 0) -> tuple[str, str]:
        index = np.argsort(-shares, kind="stable")[rank]
        symbol = held.alphabet.symbols[index]
        return apa.share(shares[index]), f"“{symbol.name}” ({symbol.letter})"

    low, high = held.length_at(0.25), held.length_at(0.75)
    length = apa.counted(low, "action") if low == high else f"{low:,} to {high:,} actions"
    if high == 1:
        share, symbol = top(held.symbol_shares)
        return f"Usually a single action; {share} of its actions are {symbol}."
    if high > LONG:
        ranks = (0, 1) if np.count_nonzero(held.symbol_shares) > 1 else (0,)
        parts = (" are ".join(top(held.symbol_shares, rank)) for rank in ranks)
        return f"Usually {length}, of which {' and '.join(parts)}."
    (starts, opening), (ends, closing) = top(held.first_shares), top(held.last_shares)
    return f"Usually {length}; {starts} start with {opening} and {ends} end with {closing}."


def describe_contrasts(partitions: Sequence[PatternCounts]) -> list[str]:
    """For each partition of one collection, a sentence on the action that most sets it apart; blank if none does."""
    used = [index for index, held in enumerate(partitions) if len(held)]
    contrasts = [Contrast([partitions[index] for index in used], paced) for paced in (False, True)] if used else []
    sentences = [""] * len(partitions)
    for place, index in enumerate(used):
        if contrast := next((each for each in contrasts if each.telling(place)), None):
            term = contrast.telling(place)[0]
            shares = contrast.shares[:, 0, term]
            sentences[index] = (
                f"It has the most {contrast.terms[term].many}: {apa.share(shares[place])} of its actions, against at "
                f"most {apa.share(np.delete(shares, place).max())} in another tactic."
            )
    return sentences
