"""Scoring and Baum-Welch over a prefix tree of weighted sequences: the one implementation of both."""

import math

import numpy as np
from numba import njit

from core.hmm.cache import cached_njit
from core.hmm.lanes import WIDTH, add_to, lane, load, spread, square, store, total
from core.hmm.packed import EMIT, END, INTO, START
from core.hmm.tree import Tree

# Probabilities near underflow are multiplied by a power of two, which is exact and needs no logarithm.
LIFT = 2.0**200
LOG_LIFT = math.log(LIFT)

compiled = cached_njit(nogil=True, error_model="numpy")
inner = njit(nogil=True, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)


def log_of(scores: np.ndarray) -> np.ndarray:
    """The log-likelihoods in what `expect` wrote; -inf for an impossible sequence."""
    with np.errstate(divide="ignore"):
        return np.log(scores[..., 0]) - scores[..., 1] * LOG_LIFT


@inner
def _forward_backward(
    size: tuple[int, ...],
    model: np.ndarray,
    tree: Tree,
    weights: np.ndarray,
    scores: np.ndarray,
    counts: np.ndarray,
    ahead: np.ndarray,
    behind: np.ndarray,
    lifts: np.ndarray,
) -> None:
    nodes, tips, blocks, _ = tree
    into, out_of, moves = square(), square(), square()  # transitions by column, by row, and their expected use
    for state in range(len(size)):
        store(into, state, load(model, INTO + state, size))
        for following in range(len(size)):
            out_of[state, following] = model[INTO + following, state]
    zero, end = spread(0.0, size), load(model, END, size)
    for block in range(len(blocks) - 1):
        base, count = blocks[block, 0] - 1, blocks[block + 1, 0] - blocks[block, 0]

        # Down the tree. `ahead` is the probability of a node's prefix and of the state that follows it.
        store(ahead, 0, load(model, START, size))
        store(behind, 0, zero)
        lifts[0] = 0
        for node in range(1, count + 1):
            parent, symbol = nodes[base + node, 0], nodes[base + node, 1]
            here = load(ahead, parent, size) * load(model, EMIT + symbol, size)
            onward = lane(here, 0) * load(out_of, 0, size)
            for state in range(1, len(size)):
                onward = onward + lane(here, state) * load(out_of, state, size)
            lifts[node] = lifts[parent]
            if total(here) < 1 / LIFT:
                onward = onward * spread(LIFT, size)
                lifts[node] += 1
            store(ahead, node, onward)
            store(behind, node, zero)

        for tip in range(blocks[block, 1], blocks[block + 1, 1]):
            parent, symbol, sequence = tips[tip, 0], tips[tip, 1], tips[tip, 2]
            closing = load(model, EMIT + symbol, size) * end
            here = load(ahead, parent, size) * closing
            likelihood = total(here)
            if len(scores):
                scores[sequence, 0], scores[sequence, 1] = likelihood, lifts[parent]
            if len(weights) and likelihood > 0:
                weight = spread(weights[sequence] / likelihood, size)
                add_to(counts, EMIT + symbol, here * weight)
                add_to(counts, END, here * weight)
                add_to(behind, parent, closing * weight)
        if not len(weights):
            continue

        # Up the tree. `behind` sums, over the sequences below a node, weight × P(rest | next state) / P(sequence).
        for node in range(count, 0, -1):
            parent, symbol = nodes[base + node, 0], nodes[base + node, 1]
            emitted = load(model, EMIT + symbol, size)
            if lifts[node] != lifts[parent]:
                emitted = emitted * spread(LIFT, size)
            here = load(ahead, parent, size) * emitted
            rest = zero
            for state in range(len(size)):
                following = spread(behind[node, state], size)
                rest = rest + following * load(into, state, size)
                add_to(moves, state, following * here)
            add_to(counts, EMIT + symbol, here * rest)
            add_to(behind, parent, emitted * rest)
        add_to(counts, START, load(behind, 0, size) * load(model, START, size))

    for state in range(len(size)):
        store(counts, INTO + state, load(moves, state, size) * load(into, state, size))


@compiled
def expect(model: np.ndarray, states: int, tree: Tree, weights: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Write each sequence's (lifted likelihood, lifts) to `scores`, and return the expected counts under `weights`.

    Pass an empty array for either to skip that work.
    """
    counts = np.zeros(model.shape)
    ahead, behind = np.empty((tree.largest + 1, WIDTH)), np.empty((tree.largest + 1, WIDTH))
    lifts = np.empty(tree.largest + 1, np.int32)

    # Each size is compiled apart, so odd numbers of states borrow the next one up.
    if states <= 2:
        _forward_backward((0, 0), model, tree, weights, scores, counts, ahead, behind, lifts)
    elif states <= 4:
        _forward_backward((0, 0, 0, 0), model, tree, weights, scores, counts, ahead, behind, lifts)
    elif states <= 6:
        _forward_backward((0, 0, 0, 0, 0, 0), model, tree, weights, scores, counts, ahead, behind, lifts)
    else:
        _forward_backward((0, 0, 0, 0, 0, 0, 0, 0), model, tree, weights, scores, counts, ahead, behind, lifts)
    return counts


@inner
def _normalise(model: np.ndarray, counts: np.ndarray, first: int, last: int, state: int, smoothing: float) -> None:
    mass = 0.0
    for row in range(first, last):
        mass += counts[row, state] + smoothing
    if mass > 0:
        for row in range(first, last):
            model[row, state] = (counts[row, state] + smoothing) / mass


@inner
def maximise(model: np.ndarray, states: int, ends: bool, counts: np.ndarray, smoothing: float) -> None:
    """Set the model's probabilities in proportion to the smoothed counts."""
    mass = 0.0
    for state in range(states):
        mass += counts[START, state] + smoothing
    for state in range(states):
        if mass > 0:
            model[START, state] = (counts[START, state] + smoothing) / mass
        _normalise(model, counts, END if ends else INTO, INTO + states, state, smoothing)
        _normalise(model, counts, EMIT, len(model), state, smoothing)


@inner
def _log_likelihood(tree: Tree, weights: np.ndarray, scores: np.ndarray) -> float:
    # A logarithm costs more than a node does. Most sequences occur once, and those can share one.
    logs, product = 0.0, 1.0
    for tip in range(len(tree.tips)):
        sequence = tree.tips[tip, 2]
        logs -= weights[sequence] * scores[sequence, 1] * LOG_LIFT
        if weights[sequence] != 1:
            logs += weights[sequence] * math.log(scores[sequence, 0])
            continue
        product *= scores[sequence, 0]
        if product < 1 / LIFT**2:
            logs, product = logs + math.log(product), 1.0
    return logs + math.log(product)


@compiled
def baum_welch(
    model: np.ndarray,
    states: int,
    tree: Tree,
    weights: np.ndarray,
    iterations: int,
    tolerance: float,
    smoothing: float,
) -> int:
    """Refit a model with no end in place, until its relative gain is under `tolerance`. Returns the iterations."""
    scores = np.empty((len(weights), 2))
    before = -np.inf
    for iteration in range(iterations):
        maximise(model, states, False, expect(model, states, tree, weights, scores), smoothing)
        now = _log_likelihood(tree, weights, scores)
        if now - before <= tolerance * abs(now):
            return iteration + 1
        before = now
    return iterations
