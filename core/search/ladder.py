"""A ladder: mixtures of one, two, three and more tactics, each grown from its neighbours so that they tend to nest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from core.hmm.corpus import Corpus
from core.hmm.model import MAX_HMMS
from core.hmm.profiles import STRIDE, Fitter, Lens, Mixture, Sorter
from core.jobs import Job
from core.search.starts import scattered, split, without

LATER_HEAT = 2 * STRIDE
FINAL_ROUNDS = 20 * STRIDE
FEWEST_SPLITS = 3
SHARPNESS = (4.0, 16.0)  # tried in turn where a tactic would take no sequence


@dataclass(frozen=True)
class Effort:
    """How many starts compete for each number of tactics."""

    splits_per_tactic: int
    scattered: int
    first_heat: int  # rounds


THOROUGH = Effort(splits_per_tactic=2, scattered=6, first_heat=2 * STRIDE)
QUICK = Effort(splits_per_tactic=1, scattered=2, first_heat=STRIDE)


@dataclass(frozen=True, eq=False)
class Ladder:
    fitter: Fitter
    mixtures: dict[int, Mixture]  # by number of tactics, from 1

    def sorter(self, tactics: int) -> Sorter:
        return self.fitter.sorter(self.mixtures[tactics])

    @cached_property
    def gains(self) -> dict[int, float]:
        """By number of tactics, how far the log score per sequence is above a single tactic's."""
        fits = {k: self.sorter(k).fit(self.fitter.pairs, self.fitter.corpus.weights) for k in self.mixtures}
        return {k: fit - fits[1] for k, fit in fits.items()}


def climb(
    corpus: Corpus, lenses: Sequence[Lens], most: int, effort: Effort, rng: np.random.Generator, job: Job
) -> list[Ladder]:
    """A ladder of up to `most` tactics through each lens. Each also starts from the mixtures of the one before."""
    ladders: list[Ladder] = []
    for lens in lenses:
        ladders.append(_climb(Fitter(corpus, lens), ladders[-1] if ladders else None, most, effort, rng, job))
    return ladders


def filled(ladder: Ladder, rng: np.random.Generator, job: Job) -> dict[int, Sorter]:
    """The ladder's sorters, by number of tactics, with every tactic taking some sequence wherever that can be done.

    Asked for more tactics than there are, a mixture makes copies, of which the largest takes every sequence. Sharper
    scores cut such a tactic in two instead.
    """
    fitter, sorters, smaller = ladder.fitter, {}, ladder.fitter.everyone
    sharper = [Fitter(fitter.corpus, replace(fitter.lens, sharpness=sharpness)) for sharpness in SHARPNESS]
    for tactics, mixture in ladder.mixtures.items():
        sorters[tactics] = fitter.sorter(mixture)
        for sharp in sharper:
            if len(np.unique(sorters[tactics].labels(fitter.pairs))) >= min(tactics, len(fitter.corpus.patterns)):
                break
            mixture = _winner(sharp, _splits(smaller, QUICK, rng), QUICK, job)
            sorters[tactics] = sharp.sorter(mixture)
        smaller = mixture
    return sorters


def _climb(
    fitter: Fitter, coarser: Ladder | None, most: int, effort: Effort, rng: np.random.Generator, job: Job
) -> Ladder:
    mixtures = {1: fitter.everyone}
    for tactics in range(2, min(most + 1, MAX_HMMS) + 1):
        starts = _splits(mixtures[tactics - 1], effort, rng)
        starts += [scattered(fitter.everyone, tactics, rng) for _ in range(effort.scattered)]
        if coarser and tactics <= most:
            starts.append(fitter.mixture_of(coarser.sorter(tactics).membership(coarser.fitter.pairs)))
        mixtures[tactics] = _winner(fitter, starts, effort, job)
    # One tactic too many, and then one fewer, escapes optima that growing alone stays in.
    for tactics in range(len(mixtures) - 1, 1, -1):
        larger = mixtures[tactics + 1]
        pruned = _winner(fitter, [without(larger, tactic) for tactic in range(len(larger))], effort, job)
        mixtures[tactics] = max(mixtures[tactics], pruned, key=lambda mixture: mixture.objective)
    return Ladder(fitter, {tactics: mixtures[tactics] for tactics in range(1, most + 1)})


def _splits(mixture: Mixture, effort: Effort, rng: np.random.Generator) -> list[Mixture]:
    count = effort.splits_per_tactic * max(len(mixture), FEWEST_SPLITS)
    return [split(mixture, number % len(mixture), rng) for number in range(count)]


def _winner(fitter: Fitter, starts: list[Mixture], effort: Effort, job: Job) -> Mixture:
    """The start that comes through heats that a third survive, fitted until it converges."""
    rounds = effort.first_heat
    while len(starts) > 1:
        heat = job.map(partial(fitter.improved, rounds=rounds, job=job), starts)
        starts = sorted(heat, key=lambda mixture: mixture.objective, reverse=True)[: (len(heat) + 2) // 3]
        rounds = LATER_HEAT
    return fitter.improved(starts[0], FINAL_ROUNDS, job)
