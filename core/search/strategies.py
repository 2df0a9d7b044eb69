"""Kinds of student, by how much of each tactic they use and when. Like tactics, they must replicate."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.hmm.model import largest_first
from core.search.model import Replication
from core.stats.agreement import cross_table, jaccard, matches, rand_index
from core.stats.kinds import Gaussians, are_apart, fit_centres, fit_mixture
from core.stats.predictor import as_shares

MOST_STRATEGIES = 6
FEWEST_MEMBERS = 5
FEWEST_STUDENTS = 20
DIMENSIONS = 6
SPLITS = 4
AMOUNT = 0.3  # the weight of the logarithm of a student's sequences, beside the roots of their shares
MOST_FITTED = 600  # students


@dataclass(frozen=True, eq=False)
class Kinds:
    of_student: np.ndarray  # from 0 for the largest kind
    replication: Replication | None  # None for a single kind
    recommended: int  # how many kinds are distinct and replicate

    @property
    def count(self) -> int:
        return int(self.of_student.max()) + 1


def find_kinds(counts: np.ndarray, seed: int, wanted: int | None = None) -> Kinds:
    """From each student's sequences per period and tactic: the most kinds that hold up, or else as many as `wanted`."""
    return _kinds(counts.astype(float).tobytes(), len(counts), seed, wanted)


@lru_cache(maxsize=4)  # the exports and the masked report ask again of the same counts
def _kinds(packed: bytes, students: int, seed: int, wanted: int | None) -> Kinds:
    counts = np.frombuffer(packed).reshape(students, -1)
    if len(counts) < FEWEST_STUDENTS:
        return Kinds(np.zeros(len(counts), int), None, 1)
    points = _points(counts)
    sample = points[np.random.default_rng([seed, 20]).permutation(len(points))[:MOST_FITTED]]
    numbers = range(2, min(MOST_STRATEGIES, len(sample) // (2 * FEWEST_MEMBERS)) + 1)
    wholes = {k: fit_mixture(sample, k, np.random.default_rng([seed, 21, k])) for k in numbers}
    recommended = next((k for k in reversed(numbers) if _holds_up(wholes[k], sample, seed)), 1)
    k = min(wanted or recommended, numbers[-1])
    if k == 1:
        return Kinds(np.zeros(len(counts), int), None, recommended)
    fit = fit_mixture if k == recommended else fit_centres
    whole = wholes[k] if k == recommended else fit(sample, k, np.random.default_rng([seed, 24]))
    labels = whole.labels(points)
    sizes = np.bincount(labels, minlength=k)
    order = largest_first(sizes)
    # Measured on other splits than those that made the choice.
    found = _replication(whole, fit, sample, np.random.default_rng([seed, 23]))
    replication = Replication(found.agreement[:, order], found.rand_index, of_halves=True)
    return Kinds(np.argsort(np.argsort(-sizes, kind="stable"))[labels], replication, recommended)


def _points(counts: np.ndarray) -> np.ndarray:
    """How each student's work is shared out, and how much there is of it. Only the widest directions are kept.

    Square roots even out the spread of shares.
    """
    cells = counts.reshape(len(counts), -1)
    columns = np.column_stack([np.sqrt(as_shares(cells + 0.375)), AMOUNT * np.log1p(cells.sum(axis=1))])
    left, sizes, _ = np.linalg.svd(columns - columns.mean(axis=0), full_matrices=False)
    return (left * sizes)[:, :DIMENSIONS]


def _holds_up(whole: Gaussians, points: np.ndarray, seed: int) -> bool:
    sizes = np.bincount(whole.labels(points), minlength=len(whole.weights))
    if sizes.min() < FEWEST_MEMBERS or not are_apart(whole, points):
        return False
    return _replication(whole, fit_mixture, points, np.random.default_rng([seed, 22])).is_whole


def _replication(
    whole: Gaussians, fit: Callable[..., Gaussians], points: np.ndarray, rng: np.random.Generator
) -> Replication:
    """How far the counterparts of each kind in two halves of the students hold the same ones."""
    k, ours, overlaps, indices = len(whole.weights), whole.labels(points), [], []
    for _ in range(SPLITS):
        first = rng.permutation(len(points)) % 2 == 0
        one, other = (fit(points[half], k, rng).labels(points) for half in (first, ~first))
        table = cross_table(one, other, (k, k))
        overlaps.append(jaccard(table)[tuple(matches(cross_table(ours, each, (k, k))) for each in (one, other))])
        indices.append(rand_index(table))
    return Replication(np.array(overlaps), float(np.mean(indices)), of_halves=True)
