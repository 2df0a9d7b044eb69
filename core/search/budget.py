"""How much of a log the Recommended search fits, and how often it splits the students."""

import numpy as np

from core.hmm.corpus import Corpus
from core.hmm.pairs import pairs_of

PATTERN_WORK = 10  # a pattern takes as long as this many of its pairs
MOST_WORK = 200_000
SPLITS_WORK = 600_000
FEWEST_SPLITS = 4
MOST_SPLITS = 8


def affordable(corpus: Corpus, rng: np.random.Generator) -> Corpus:
    """A sample of a large corpus; a small one itself. Every pattern of the corpus must occur."""
    return corpus.sample(int(corpus.tree.blocks[-1].sum()) * MOST_WORK // _work(corpus), rng)


def split_count(corpus: Corpus) -> int:
    """The smaller a log, the noisier and the cheaper its splits, and the more it gets."""
    return int(np.clip(SPLITS_WORK // _work(corpus), FEWEST_SPLITS, MOST_SPLITS))


def _work(corpus: Corpus) -> int:
    """In proportion to the time of a round of fitting."""
    return len(pairs_of(corpus, np.inf).pair) + PATTERN_WORK * len(corpus.patterns)
