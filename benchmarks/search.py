"""The published search on one core, against the same search with hmmlearn doing Baum-Welch.

The whole baseline takes many minutes. So every Baum-Welch fit of the real search is recorded, a sample of them (drawn
in proportion to their work) is run again on hmmlearn from the same start for the same iterations, and the total is
estimated from those. Only hmmlearn's fitting counts toward the baseline; everything counts toward our time.
"""

import argparse
import statistics
import time
import timeit
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

import numpy as np
from hmmlearn.base import ConvergenceMonitor

from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.data.actions import Level
from core.hmm import cluster, rounds
from core.hmm.kernel import baum_welch, expect, log_of
from core.hmm.packed import unpack
from core.hmm.states import as_hmmlearn
from core.hmm.tree import grow
from core.jobs import Job
from core.search.model import SearchSettings
from core.sequences.alphabet import Coding
from core.sequences.cut import Ragged
from core.simulate.students import World, simulate


@dataclass(frozen=True, eq=False)
class Fit:
    start: np.ndarray
    states: int
    patterns: Ragged
    weights: np.ndarray
    iterations: int
    log_likelihood: float

    @property
    def work(self) -> float:
        """Roughly in proportion to hmmlearn's time. A poor guess widens the estimate's error, but does not bias it."""
        return self.iterations * float(self.weights @ (20 + self.patterns.lengths * self.states / 8))

    def on_hmmlearn(self) -> tuple[float, float]:
        """Its seconds there, and the difference in log-likelihood reached, per action."""
        sequences = self.patterns.take(np.repeat(np.arange(len(self.weights)), self.weights.astype(int)))
        prior = 1 + rounds.SMOOTHING
        model = as_hmmlearn(unpack(self.start, self.states, ends=False))
        model.set_params(n_iter=self.iterations, startprob_prior=prior, transmat_prior=prior, emissionprob_prior=prior)
        model.monitor_ = ConvergenceMonitor(-np.inf, self.iterations, verbose=False)
        data = sequences.values.astype(np.int64)[:, None], sequences.lengths
        began = time.perf_counter()
        model.fit(*data)
        return time.perf_counter() - began, abs(model.score(*data) - self.log_likelihood) / len(data[0])


def recorder(fits: list[Fit]) -> Any:
    def record(*arguments: Any) -> None:
        models, states, symbols, offsets, _, held, changed, _ = arguments
        for hmm in np.flatnonzero(changed & held.any(axis=1)):
            members = np.flatnonzero(held[hmm])
            patterns, weights, model = Ragged(symbols, offsets).take(members), held[hmm, members], models[hmm].copy()
            tree, scores = grow(patterns.values, patterns.offsets, np.arange(len(members))), np.empty((len(members), 2))
            stopping = rounds.ITERATIONS, rounds.TOLERANCE, rounds.SMOOTHING
            iterations = baum_welch(model, states[hmm], tree, weights, *stopping)
            expect(model, states[hmm], tree, np.empty(0), scores)
            fits.append(Fit(models[hmm].copy(), states[hmm], patterns, weights, iterations, log_of(scores) @ weights))
        rounds.refit_partitions(*arguments)

    return record


def measure(level: Level, seed: int, sampled: int) -> dict[str, float]:
    dataset = simulate(World(actions=57_204), seed).dataset
    settings = Settings(Coding(level), SearchSettings("published", seed=seed), evidence=False)
    fits: list[Fit] = []
    with patch.object(cluster, "refit_partitions", recorder(fits)):
        analyze(dataset, settings, Job(threads=1))
    ours = statistics.median(
        timeit.repeat(lambda: analyze(dataset, settings, Job(threads=1)), "gc.enable()", repeat=5, number=1)
    )

    work = np.array([fit.work for fit in fits])
    drawn = np.random.default_rng(seed).choice(len(fits), sampled, p=work / work.sum())
    seconds, differences = np.array([fits[index].on_hmmlearn() for index in drawn]).T
    estimates = seconds / work[drawn] * work.sum()
    return {
        "ours, s": ours,
        "hmmlearn, s": estimates.mean(),
        "its standard error": estimates.std(ddof=1) / np.sqrt(sampled),
        "times faster": estimates.mean() / ours,
        "fits": len(fits),
        "largest difference in log-likelihood per action": differences.max(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=90_000)
    parser.add_argument("--sampled", type=int, default=30, help="how many fits to run on hmmlearn")
    args = parser.parse_args()
    for level in ("step", "problem"):
        figures = measure(level, args.seed, args.sampled)
        print(f"{level} level: " + "; ".join(f"{name} {value:.4g}" for name, value in figures.items()), flush=True)


if __name__ == "__main__":
    main()
