"""Short names that tell a collection's tactics apart, in any alphabet.

Each tactic has a list of true things to say of it, the plainest first. Its name is the first that no other shares.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from core.explore.pattern_counts import PatternCounts
from core.sequences.alphabet import Alphabet
from core.wording.contrast import Contrast, excess
from core.wording.runs import run_name
from core.wording.terms import Term

ONLY = 0.9  # of its sequences have nothing else, for "only"
MOST = 0.5  # of its actions, for "mostly"
MIX = 0.7  # of its actions, for two types to name a mix
LONGER = 1.5  # times the median length


def automatic_names(partitions: Sequence[PatternCounts]) -> list[str]:
    """A name for each partition of one collection, no two alike."""
    used = [held for held in partitions if len(held)]
    found = iter(_distinct_names(used) if used else ())
    names = [next(found) if len(held) else "unused" for held in partitions]
    numbered = (
        f"{name} ({names[: place + 1].count(name)})" if names.count(name) > 1 else name
        for place, name in enumerate(names)
    )
    return [name[0].upper() + name[1:] for name in numbered]


def terms_in(name: str, alphabet: Alphabet) -> list[Term]:
    """Return the actions that an automatic name speaks of, in the order that it gives them."""
    terms = dict.fromkeys(Term.of(symbol, paced) for symbol in alphabet.symbols for paced in (False, True))
    by_words = {words: term for term in terms for words in (term.one, term.one[0].upper() + term.one[1:])}
    # The longest first, so that "quick hint" is not also read as "hint".
    pattern = "|".join(map(re.escape, sorted(by_words, key=len, reverse=True)))
    return list(dict.fromkeys(by_words[words] for words in re.findall(pattern, name)))


def _distinct_names(partitions: list[PatternCounts]) -> list[str]:
    types, paced = (Contrast(partitions, paced) for paced in (False, True))
    truths = [
        [
            name
            for name in (
                run_name(held),
                _only(paced.terms, held),
                _only(types.terms, held),
                _mostly(types, index),
                _mostly(paced, index),
                _more(types, index),
                _more(paced, index),
                _follows(partitions, index),
            )
            if name
        ]
        for index, held in enumerate(partitions)
    ]
    times_true = Counter(name for own in truths for name in set(own))
    names = []
    for index, own in enumerate(truths):
        unshared = [name for name in own if times_true[name] == 1]
        names.append((unshared or own or [_mix(types, index)])[0])
    return _told_by_length(names, [held.length_at(0.5) for held in partitions])


def _mix(types: Contrast, index: int) -> str:
    shares = types.shares[index].min(axis=0)
    commonest = np.argsort(-shares, kind="stable")[:2]
    named = " and ".join(types.terms[term].many for term in commonest)
    return f"a mix of {named if shares[commonest].sum() >= MIX else 'actions'}"


def _only(terms: list[Term], held: PatternCounts) -> str | None:
    commonest = held.symbol_shares.argmax()
    for term in terms:
        if (covers := term.covers(held.alphabet))[commonest]:
            is_pure = np.bincount(held.row_of, ~covers[held.rows.values]) == 0
            return f"only {term.many}" if held.counts[is_pure].sum() >= ONLY * held.total else None
    return None


def _mostly(contrast: Contrast, index: int) -> str | None:
    most = np.flatnonzero(contrast.shares[index].min(axis=0) > MOST)
    return f"mostly {contrast.terms[most[0]].many}" if len(most) else None


def _more(contrast: Contrast, index: int) -> str | None:
    named = [contrast.terms[term].many for term in contrast.telling(index)]
    return f"more {' and '.join(named)}" if named else None


def _follows(partitions: list[PatternCounts], index: int) -> str | None:
    """For tactics that have the same actions in another order."""
    symbols = partitions[0].alphabet.symbols
    telling = excess(np.array([held.pair_shares for held in partitions]), index)
    if not telling.any():
        return None
    before, after = (Term.of(symbols[each]) for each in np.unravel_index(telling.argmax(), telling.shape))
    return f"runs of {before.many}" if before == after else f"{after.one} after {before.one}"


def _told_by_length(names: list[str], lengths: list[int]) -> list[str]:
    told = []
    for index, name in enumerate(names):
        others = [lengths[other] for other, same in enumerate(names) if same == name and other != index]
        is_longer = others and lengths[index] >= LONGER * max(others)
        is_shorter = others and LONGER * lengths[index] <= min(others)
        told.append(f"{name}, longer" if is_longer else f"{name}, shorter" if is_shorter else name)
    return told
