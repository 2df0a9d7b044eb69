"""Starting points for fitting a mixture of profiles."""

import numpy as np
from scipy.special import expit

from core.hmm.profiles import Mixture

UNEVENNESS = 0.7  # of a split: the spread of its log odds, by symbol and again by pair


def split(mixture: Mixture, tactic: int, rng: np.random.Generator) -> Mixture:
    """With one more tactic, which takes a random part of each of this tactic's counts."""
    own = mixture.counts[:, :, tactic]
    taken = own * expit(UNEVENNESS * (rng.normal(size=own.shape) + rng.normal(size=own.shape[1])))
    counts, weights = np.dstack([mixture.counts, taken]), np.append(mixture.weights, mixture.weights[tactic])
    counts[:, :, tactic] = own - taken
    weights[[tactic, -1]] /= 2
    return Mixture(counts, weights)


def scattered(everyone: Mixture, tactics: int, rng: np.random.Generator) -> Mixture:
    """Tactics that each stray at random from the whole log's single one."""
    shape = (*everyone.counts.shape[:2], tactics)
    counts = everyone.counts / tactics * rng.exponential(size=shape[1:]) * rng.exponential(size=shape)
    return Mixture(counts, np.full(tactics, 1 / tactics))


def without(mixture: Mixture, tactic: int) -> Mixture:
    weights = np.delete(mixture.weights, tactic)
    return Mixture(np.delete(mixture.counts, tactic, axis=2), weights / weights.sum())
