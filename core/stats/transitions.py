"""Transition networks from each student's counts, with students as the unit of every interval and test."""

from collections.abc import Iterator

import numpy as np

from core.data.actions import by_first_use

RESAMPLES = 499
PERMUTATIONS = 999
BATCH = 250
FEWEST_TESTED = 10  # times that an edge occurs


def probabilities(counts: np.ndarray) -> np.ndarray:
    """Counts of (…, from, to) as parts of their row; NaN for an action that nothing follows."""
    totals = counts.sum(axis=-1, keepdims=True)
    return counts / np.where(totals > 0, totals, np.nan).astype(np.result_type(counts, np.float32))


def bootstrap_intervals(counts: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """From (students, from, to), the two ends of each probability's 95% interval."""
    counts = counts[counts.any(axis=(1, 2))].astype(np.float32)
    weights = rng.multinomial(len(counts), np.full(len(counts), 1 / len(counts)), RESAMPLES).astype(np.float32)
    drawn = np.sort(probabilities(np.tensordot(weights, counts, 1)), axis=0)
    known = np.isfinite(drawn).sum(axis=0)
    return np.take_along_axis(drawn, np.round([0.025 * (known - 1), 0.975 * (known - 1)]).astype(int), axis=0)


def difference_test(
    counts: np.ndarray, member: np.ndarray, classes: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Each edge's probability among the members less that among the others, and its p allowing for all edges.

    The p is by the largest studentised difference over permutations of students (Westfall and Young), and NaN for a
    rare edge.
    """
    flat, shape = counts.reshape(len(counts), -1).astype(np.float32), counts.shape[1:]
    leaving, usual = counts.sum(axis=2).astype(np.float32), np.nan_to_num(probabilities(counts.sum(axis=0)))
    # Each student's pull on an edge. Its spread in each group gives the error, so unequal groups are allowed for.
    pulls = (counts - leaving[:, :, None] * usual).reshape(len(counts), -1).astype(np.float32)
    squares = np.square(pulls)

    def statistics(members: np.ndarray) -> np.ndarray:
        sides = members.astype(np.float32), (~members).astype(np.float32)
        sizes = [np.maximum(side @ leaving, 1e-9).repeat(shape[1], axis=1) for side in sides]
        gap = sides[0] @ pulls * (1 / sizes[0] + 1 / sizes[1])
        variance = sum(side @ squares / np.square(size) for side, size in zip(sides, sizes, strict=True))
        return np.abs(gap) / np.sqrt(variance + 1e-12) * is_tested

    is_tested = flat.sum(axis=0) >= FEWEST_TESTED
    observed = statistics(member[None])[0]
    largest = np.concatenate([statistics(each).max(axis=1) for each in _permutations(member, classes, rng)])
    p = (1 + (largest[:, None] >= observed * (1 - 1e-4)).sum(axis=0)) / (1 + len(largest))
    gaps = probabilities(counts[member].sum(axis=0)) - probabilities(counts[~member].sum(axis=0))
    return gaps, np.where(is_tested.reshape(shape) & np.isfinite(gaps), p.reshape(shape), np.nan)


def _permutations(member: np.ndarray, classes: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Batches of shuffled memberships: within classes or, where each class lies in one group, of whole classes."""
    _, first, place = np.unique(by_first_use(classes), return_index=True, return_inverse=True)
    are_whole, in_order = (member == member[first][place]).all(), np.argsort(place, kind="stable")
    for done in range(0, PERMUTATIONS, BATCH):
        size = min(BATCH, PERMUTATIONS - done)
        if are_whole:
            yield rng.permuted(np.tile(member[first], (size, 1)), axis=1)[:, place]
        else:
            shuffled = np.empty((size, len(member)), bool)
            shuffled[:, in_order] = member[np.argsort(place + rng.random((size, len(member))), axis=1)]
            yield shuffled
