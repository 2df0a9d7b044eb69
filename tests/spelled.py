"""Sequences from plain strings, for tests that work out the right answers on those."""

import numpy as np

from core.data.actions import ATTEMPT, HINT, Actions, Labels
from core.explore.pattern_counts import PatternCounts
from core.sequences.alphabet import Coding
from core.sequences.cut import cut


def log_of(words, types=(ATTEMPT, HINT), problems=None):
    """One student's visits, each spelled as a word."""
    letters, visit = "".join(words), np.repeat(np.arange(len(words), dtype=np.int32), list(map(len, words)))
    names, codes = np.unique(problems or ["p"] * len(words), return_inverse=True)
    return Actions(
        ("s",),
        types,
        np.zeros(len(letters), np.int32),
        np.array([[kind.letter for kind in types].index(letter.lower()) for letter in letters], np.int16),
        np.arange(len(letters), dtype=np.int32),
        np.array([9.0 if letter.isupper() else 1.0 for letter in letters]),
        Labels(codes[visit], tuple(names)),
        visit,
    )


def tallies_of(*groups, types=(ATTEMPT, HINT), tau=(6.0,)):
    sequences = cut(log_of([word for group in groups for word in group], types), Coding(tau=tau))
    group = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    counts = [np.bincount(sequences.pattern[group == g], minlength=len(sequences.patterns)) for g in range(len(groups))]
    return sequences, [PatternCounts.of(sequences, each) for each in counts]


def random_words(seed, letters="aAhH", count=120):
    rng = np.random.default_rng(seed)
    odds = rng.dirichlet(np.ones(len(letters)))
    return ["".join(rng.choice(list(letters), length, p=odds)) for length in rng.geometric(0.3, count)]
