"""The rounds of HMM clustering: share out the sequences, then refit each HMM on its share.

`models` stacks the packed HMMs, `scores` is (HMMs, sequences, 2) as `expect` writes it, and `held` is
(HMMs, sequences): how much of each sequence's weight an HMM holds.
"""

import math

import numpy as np

from core.hmm.kernel import LIFT, LOG_LIFT, baum_welch, compiled, expect, maximise
from core.hmm.tree import Tree, grow

ITERATIONS = 20  # of Baum-Welch in one strict round
TOLERANCE = 1e-4
SMOOTHING = 1e-3


@compiled
def share_out(scores: np.ndarray, priors: np.ndarray, weights: np.ndarray, held: np.ndarray) -> float:
    """Fill `held` by posterior probability or, with no priors, all to the likeliest. Returns the log-likelihood."""
    log_likelihood = 0.0
    for sequence in range(len(weights)):
        lifts = np.inf
        for hmm in range(len(held)):
            lifts = min(lifts, scores[hmm, sequence, 1])
        mass, best = 0.0, 0
        for hmm in range(len(held)):
            likelihood = scores[hmm, sequence, 0] * (priors[hmm] if len(priors) else 1.0)
            if scores[hmm, sequence, 1] != lifts:
                likelihood *= LIFT ** (lifts - scores[hmm, sequence, 1])
            held[hmm, sequence] = likelihood
            mass += likelihood
            if likelihood > held[best, sequence]:
                best = hmm
        if len(priors):
            scale = weights[sequence] / mass
            for hmm in range(len(held)):
                held[hmm, sequence] *= scale
        else:
            mass = held[best, sequence]
            for hmm in range(len(held)):
                held[hmm, sequence] = weights[sequence] if hmm == best else 0.0
        log_likelihood += weights[sequence] * (math.log(mass) - lifts * LOG_LIFT)
    return log_likelihood


@compiled
def strict_round(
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
            if held[hmm, sequence] > 0:
                members[count] = sequence
                count += 1
        if changed[hmm] and count:
            partition = grow(symbols, offsets, members[:count])
            baum_welch(models[hmm], states[hmm], partition, held[hmm], ITERATIONS, TOLERANCE, SMOOTHING)
            expect(models[hmm], states[hmm], tree, np.empty(0), scores[hmm])


@compiled
def mixture_rounds(
    models: np.ndarray,
    states: np.ndarray,
    priors: np.ndarray,
    tree: Tree,
    weights: np.ndarray,
    rounds: int,
    last_counts: np.ndarray,
    run: int,
    before: float,
) -> tuple[int, float]:
    """EM steps on a weighted mixture, with momentum that restarts whenever the likelihood falls.

    `last_counts`, `run` (steps since a restart) and `before` (the last log-likelihood) carry it between calls.
    """
    scores, held = np.empty((len(models), len(weights), 2)), np.empty((len(models), len(weights)))
    for _ in range(rounds):
        for hmm in range(len(models)):
            expect(models[hmm], states[hmm], tree, np.empty(0), scores[hmm])
        now = share_out(scores, priors, weights, held)
        run = run + 1 if now >= before else 1
        before, momentum, mass = now, (run - 1) / (run + 2), 0.0
        for hmm in range(len(models)):
            counts = expect(models[hmm], states[hmm], tree, held[hmm], np.empty((0, 2)))
            for row in range(len(counts)):
                for state in range(states[hmm]):
                    count = counts[row, state] + SMOOTHING
                    pushed = count * (count / last_counts[hmm, row, state]) ** momentum
                    counts[row, state], last_counts[hmm, row, state] = max(pushed - SMOOTHING, 0.0), count
            priors[hmm] = maximise(models[hmm], states[hmm], True, counts, SMOOTHING)
            mass += priors[hmm]
        for hmm in range(len(models)):
            priors[hmm] /= mass
    return run, before
