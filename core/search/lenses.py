"""The two ways in which the Recommended search compares sequences, and whether order was needed."""

from dataclasses import replace

import numpy as np

from core.hmm.corpus import Corpus
from core.hmm.profiles import Fitter, Lens, Sorter
from core.search.model import FOUND_IN_HALVES
from core.stats.agreement import cross_table, jaccard

# Real students' actions depend on each other in more ways than any chain knows. Scoring them mostly by their symbols,
# and letting no long sequence outweigh the rest, is what makes tactics replicate on real logs.
BY_SYMBOLS = Lens(order_weight=0.25, most_actions=8, own_mixes=False)
# A short, common sequence often fits two chains equally well. Which students produce it settles that.
BY_ORDER = Lens(order_weight=1, most_actions=32, own_mixes=True)
USUAL_LENGTH = 20


def lenses_for(corpus: Corpus) -> tuple[Lens, Lens]:
    """Mostly by symbols, and by order.

    Where the median sequence is longer than usual, `most_actions` grows with it. It would otherwise blur the small
    differences that are all that long sequences have.
    """
    median = np.quantile(corpus.patterns.lengths, 0.5, weights=corpus.weights, method="inverted_cdf")
    scale = max(1.0, float(median) / USUAL_LENGTH)
    by_symbols, by_order = (replace(lens, most_actions=scale * lens.most_actions) for lens in (BY_SYMBOLS, BY_ORDER))
    return by_symbols, by_order


def order_needed(sorter: Sorter, fitter: Fitter) -> bool:
    """Whether one of the sorter's tactics is lost when each is known by its counts of symbols alone."""
    taken, labels = np.unique(sorter.labels(fitter.pairs), return_inverse=True)
    blind = Fitter(fitter.corpus, replace(fitter.lens, order_weight=0))
    without_order = blind.sorter(blind.mixture_of(np.eye(len(taken))[labels])).labels(fitter.pairs)
    overlaps = jaccard(cross_table(labels, without_order, (len(taken),) * 2, fitter.corpus.weights)).diagonal()
    return bool(overlaps.min() < FOUND_IN_HALVES)
