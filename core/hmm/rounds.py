"""The rounds of strict HMM clustering: share out the sequences, then refit each HMM on its share.

`models` stacks the packed HMMs, `scores` is (HMMs, sequences, 2) as `expect` writes it, and `held` is
(HMMs, sequences): how much of each sequence's weight an HMM holds. Arrays of 8 columns have one per HMM.
"""

import numpy as np

from core.hmm.kernel import LIFT, LOG_LIFT, baum_welch, compiled, expect
from core.hmm.lanes import WIDTH
from core.hmm.tree import Tree, grow

ITERATIONS = 20  # of Baum-Welch in one strict round
TOLERANCE = 1e-4
SMOOTHING = 1e-3


@compiled
def align(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Likelihoods that can be compared within a sequence, as (sequences, 8), and the log of each row's scale."""
    likelihoods, scales = np.zeros((scores.shape[1], WIDTH)), np.empty(scores.shape[1])
    for sequence in range(len(scales)):
        lifts = np.inf
        for hmm in range(len(scores)):
            lifts = min(lifts, scores[hmm, sequence, 1])
        for hmm in range(len(scores)):
            likelihoods[sequence, hmm] = scores[hmm, sequence, 0]
            if scores[hmm, sequence, 1] != lifts:
                likelihoods[sequence, hmm] *= LIFT ** (lifts - scores[hmm, sequence, 1])
        scales[sequence] = -lifts * LOG_LIFT
    return likelihoods, scales


@compiled
def give_to_likeliest(scores: np.ndarray, weights: np.ndarray, held: np.ndarray, changed: np.ndarray) -> float:
    """Update `held`, and mark the HMMs whose partition changed. Returns the weight that moved."""
    likelihoods, _ = align(scores)
    moved = 0.0
    for sequence in range(len(weights)):
        best = 0
        for hmm in range(1, len(held)):
            if likelihoods[sequence, hmm] > likelihoods[sequence, best]:
                best = hmm
        if held[best, sequence] == 0:
            for hmm in range(len(held)):
                changed[hmm] |= hmm == best or held[hmm, sequence] > 0
                held[hmm, sequence] = weights[sequence] if hmm == best else 0.0
            moved += weights[sequence]
    return moved


@compiled
def refit_partitions(
    models: np.ndarray,
    states: np.ndarray,
    symbols: np.ndarray,
    offsets: np.ndarray,
    tree: Tree,
    held: np.ndarray,
    changed: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Run Baum-Welch on each partition that changed, and score every sequence anew under its HMM."""
    members = np.empty(held.shape[1], np.int64)
    for hmm in range(len(models)):
        count = 0
        for sequence in range(held.shape[1]):
            members[count] = sequence
            count += held[hmm, sequence] > 0
        if changed[hmm] and count:
            partition = grow(symbols, offsets, members[:count])
            baum_welch(models[hmm], states[hmm], partition, held[hmm], ITERATIONS, TOLERANCE, SMOOTHING)
            expect(models[hmm], states[hmm], tree, np.empty(0), scores[hmm])
        changed[hmm] = False
