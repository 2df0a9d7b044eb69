"""The rounds of HMM clustering: share out the sequences, then refit each HMM on its share.

`models` stacks the packed HMMs, `scores` is (HMMs, sequences, 2) as `expect` writes it, and `held` is
(HMMs, sequences): how much of each sequence's weight an HMM holds. Arrays of 8 columns have one per HMM.
"""

import math

import numpy as np

from core.hmm.corpus import Uses
from core.hmm.kernel import LIFT, LOG_LIFT, baum_welch, compiled, expect, inner, maximise
from core.hmm.lanes import WIDTH, add_to, load, spread, store, total
from core.hmm.tree import Tree, grow

ITERATIONS = 20  # of Baum-Welch in one strict round
TOLERANCE = 1e-4
SMOOTHING = 1e-3
PULL = 10.0  # a student's mix is drawn toward the class's with the weight of this many sequences
EVERY_HMM = (0,) * WIDTH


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


@inner
def _pushed(count: float, last: float, run: int) -> float:
    """EM creeps along ridges. Carrying on in the direction of the last step gets there in far fewer."""
    return count * (count / last) ** (run / (run + 3))


@compiled
def share_by_student(
    likelihoods: np.ndarray,
    scales: np.ndarray,
    uses: Uses,
    priors: np.ndarray,
    mixes: np.ndarray,
    last_mixes: np.ndarray,
    run: int,
    held: np.ndarray,
    measure: bool,
) -> float:
    """Share out each student's sequences under that student's own mix of HMMs; then update the mixes and priors.

    If asked to `measure`, returns the log-likelihood, less what the mixes pay for straying from the priors.
    """
    used, shared, objective = np.zeros(mixes.shape), np.empty((1, WIDTH)), 0.0
    for sequence in range(len(scales)):
        likelihood, parts = load(likelihoods, sequence, EVERY_HMM), spread(0.0, EVERY_HMM)
        for use in range(uses.first[sequence], uses.first[sequence + 1]):
            joint = likelihood * load(mixes, uses.student[use], EVERY_HMM)
            mass = total(joint)
            part = joint * spread(uses.times[use] / mass, EVERY_HMM)
            parts = parts + part
            add_to(used, uses.student[use], part)
            if measure:
                objective += uses.times[use] * (math.log(mass) + scales[sequence])
        store(shared, 0, parts)
        for hmm in range(len(held)):
            held[hmm, sequence] = shared[0, hmm]

    everything = 0.0
    for hmm in range(len(priors)):
        everyone = SMOOTHING
        for student in range(len(mixes)):
            everyone += used[student, hmm]
            if measure:
                objective += PULL * priors[hmm] * math.log(mixes[student, hmm] / priors[hmm])
        priors[hmm] = everyone
        everything += everyone
    for hmm in range(len(priors)):
        priors[hmm] /= everything
    for student in range(len(mixes)):
        for hmm in range(len(priors)):
            count = used[student, hmm] + PULL * priors[hmm]
            # Momentum is not worth its power function where the pull outweighs the student's own sequences.
            mixes[student, hmm] = _pushed(count, last_mixes[student, hmm], run) if used[student, hmm] > 1 else count
            last_mixes[student, hmm] = count
        mix = load(mixes, student, EVERY_HMM)
        store(mixes, student, mix * spread(1 / total(mix), EVERY_HMM))
    return objective


@compiled
def mixture_rounds(
    models: np.ndarray,
    states: np.ndarray,
    last_counts: np.ndarray,
    tree: Tree,
    uses: Uses,
    priors: np.ndarray,
    mixes: np.ndarray,
    last_mixes: np.ndarray,
    first_run: int,
    rounds: int,
) -> float:
    """EM steps on a mixture of HMMs with ends, after `first_run` steps of momentum. Returns the last objective."""
    scores, held = np.empty((len(models), len(tree.tips), 2)), np.empty((len(models), len(tree.tips)))
    objective = 0.0
    for run in range(first_run, first_run + rounds):
        for hmm in range(len(models)):
            expect(models[hmm], states[hmm], tree, np.empty(0), scores[hmm])
        likelihoods, scales = align(scores)
        measure = run == first_run + rounds - 1
        objective = share_by_student(likelihoods, scales, uses, priors, mixes, last_mixes, run, held, measure)
        for hmm in range(len(models)):
            counts = expect(models[hmm], states[hmm], tree, held[hmm], np.empty((0, 2)))
            for row in range(len(counts)):
                for state in range(states[hmm]):
                    count = counts[row, state] + SMOOTHING
                    counts[row, state] = max(_pushed(count, last_counts[hmm, row, state], run) - SMOOTHING, 0.0)
                    last_counts[hmm, row, state] = count
            maximise(models[hmm], states[hmm], True, counts, SMOOTHING)
    return objective
