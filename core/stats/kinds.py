"""Kinds among points: a mixture of normal distributions with one covariance, and whether it is more than a cut."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

STARTS = 10
ROUNDS = 40
STEADYING = 0.02  # of the mean variance, added to the covariance so that no thin direction decides the fit


@dataclass(frozen=True, eq=False)
class Gaussians:
    weights: np.ndarray
    means: np.ndarray  # (kinds, dimensions)
    precision: np.ndarray

    def scores(self, points: np.ndarray) -> np.ndarray:
        """(points, kinds): the log density, but for a part that all kinds share."""
        pulls = self.means @ self.precision
        return points @ pulls.T - (pulls * self.means).sum(axis=1) / 2 + np.log(self.weights)

    def labels(self, points: np.ndarray) -> np.ndarray:
        return self.scores(points).argmax(axis=1)


def fit_mixture(points: np.ndarray, kinds: int, rng: np.random.Generator) -> Gaussians:
    """The likeliest of several starts, by EM."""
    centre = points.mean(axis=0)
    centred = points - centre
    scatter = centred.T @ centred / len(points)
    floor = (STEADYING * scatter.trace() / len(scatter) + 1e-9) * np.eye(len(scatter))
    # All the starts at once, as (starts, points, kinds).
    parts = np.stack([np.eye(kinds)[_spread_out(centred, kinds, rng)] for _ in range(STARTS)])
    parts[::2] = _k_means(centred, parts[::2], 5)  # a poor start stretches the covariance, and stays poor
    before = np.full(STARTS, -np.inf)
    for _ in range(ROUNDS):
        weights = parts.mean(axis=1) + 1e-9
        means = parts.mT @ centred / (len(points) * weights[:, :, None])
        precision = np.linalg.inv(scatter + floor - means.mT * weights[:, None] @ means)
        pulls = means @ precision
        scores = centred @ pulls.mT + (np.log(weights) - (pulls * means).sum(axis=2) / 2)[:, None]
        top = scores.max(axis=2, keepdims=True)
        parts = np.exp(scores - top)
        totals = parts.sum(axis=2, keepdims=True)
        parts /= totals
        shared = np.linalg.slogdet(precision)[1] - (precision * (scatter + floor)).sum(axis=(1, 2))
        fits = (top + np.log(totals)).mean(axis=(1, 2)) + shared / 2
        if (fits - before).max() < 1e-3:
            break
        before = fits
    best = fits.argmax()
    return Gaussians(weights[best], means[best] + centre, precision[best])


def fit_centres(points: np.ndarray, kinds: int, rng: np.random.Generator) -> Gaussians:
    """By k-means. Where points differ only by degrees it cuts them along their widest direction, and so repeatably."""
    starts = np.stack([np.eye(kinds)[_spread_out(points, kinds, rng)] for _ in range(STARTS)])
    parts = _k_means(points, starts, ROUNDS)
    sizes = parts.sum(axis=1)[:, :, None] + 1e-9
    means = parts.mT @ points / sizes
    return Gaussians(np.ones(kinds), means[(sizes * means**2).sum(axis=(1, 2)).argmax()], np.eye(points.shape[1]))


def are_apart(mixture: Gaussians, points: np.ndarray) -> bool:
    """Whether fewer points lie halfway between any two kinds than at the heart of either, as no cut through one has."""
    labels = mixture.labels(points)
    for one, other in combinations(range(len(mixture.weights)), 2):
        gap = mixture.means[other] - mixture.means[one]
        direction = mixture.precision @ gap
        along = (points[np.isin(labels, (one, other))] - mixture.means[one]) @ direction / max(gap @ direction, 1e-12)
        first, between, second = (np.sum(np.abs(along - place) < 0.25) for place in (0, 0.5, 1))
        if between >= min(first, second):
            return False
    return True


def _k_means(points: np.ndarray, parts: np.ndarray, rounds: int) -> np.ndarray:
    """`parts` say which kind each point is of, as (starts, points, kinds)."""
    for _ in range(rounds):
        means = parts.mT @ points / (parts.sum(axis=1)[:, :, None] + 1e-9)
        parts = np.eye(parts.shape[2])[(points @ means.mT - np.square(means).sum(axis=2)[:, None] / 2).argmax(axis=2)]
    return parts


def _spread_out(points: np.ndarray, kinds: int, rng: np.random.Generator) -> np.ndarray:
    """Each point's nearest among some that are drawn far apart, as k-means++ draws them."""
    distances = [np.square(points - points[rng.integers(len(points))]).sum(axis=1)]
    for _ in range(kinds - 1):
        far = np.min(distances, axis=0) + 1e-12
        distances.append(np.square(points - points[rng.choice(len(points), p=far / far.sum())]).sum(axis=1))
    return np.argmin(distances, axis=0)
