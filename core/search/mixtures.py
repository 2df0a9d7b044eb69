"""The search for weighted mixtures of HMMs with ends."""

from collections.abc import Iterator

import numpy as np

from core.hmm.cluster import mixture_cluster
from core.hmm.corpus import Corpus
from core.hmm.model import Collection
from core.jobs import Job
from core.search.candidate import candidate_of
from core.search.model import Candidate
from core.search.starts import deepened, topped_up, without
from core.search.task import Task

STARTS = 6
HEAT_ROUNDS = 16
HEAT_SIZE = 4_000  # nodes and tips of the sample on which starts compete
ROUNDS = 200
TOLERANCE = 5e-6
PATIENCE = 2  # how many larger k may fail to improve BIC before the search gives up on more
WORTHWHILE = 0.02  # the relative gain in BIC for which it goes on to more states

ScoredCollection = tuple[Collection, float]


def mixtures(task: Task, training: Corpus, corpus: Corpus, job: Job) -> Iterator[Candidate]:
    heat_corpus = corpus.sample(HEAT_SIZE, task.rng(1))
    simpler: dict[int, Collection] = {}  # by k, the fits with one state fewer

    def winner(starts: list[Collection]) -> tuple[int, Collection]:
        """Which start comes through heats that a third survive, and what it has become."""
        field = dict(enumerate(starts))
        while len(field) > 1:
            heat = job.map(
                lambda start: mixture_cluster(start, heat_corpus, HEAT_ROUNDS, TOLERANCE, job), field.values()
            )
            ranked = sorted(zip(field, heat, strict=True), key=lambda entry: -entry[1][1])
            field = {place: fit[0] for place, fit in ranked[: (len(heat) + 1) // 3]}
        return field.popitem()

    def grown(k: int, n: int, smaller: Collection | None) -> ScoredCollection:
        rng = task.rng(2, n, k)
        starts = [topped_up(smaller if start % 2 else None, k, n, corpus, rng) for start in range(STARTS)]
        _, start = winner([*starts, deepened(simpler[k], rng)] if k in simpler else starts)
        return mixture_cluster(start, corpus, ROUNDS, TOLERANCE, job)

    def challenged(fit: ScoredCollection, larger: Collection) -> ScoredCollection:
        """One HMM too many, and then one fewer, escapes optima that growing alone stays in."""
        place, start = winner([fit[0], *(without(larger, dropped) for dropped in range(len(larger)))])
        if place == 0:
            return fit
        return max(fit, mixture_cluster(start, corpus, ROUNDS, TOLERANCE, job), key=lambda each: each[1])

    number, best = 0, np.inf
    for n in task.states:
        bics: list[float] = []
        larger = grown(task.hmms[0], n, None)
        for k in task.hmms:
            fit = larger
            if k < task.hmms[-1]:
                larger = grown(k + 1, n, fit[0])
                fit = challenged(fit, larger[0])
            number, simpler[k] = number + 1, fit[0]
            found = candidate_of(simpler[k], number, (k, n), task.log, training)
            yield found
            bics.append(found.bic)
            if len(bics) - np.argmin(bics) > PATIENCE:
                break
        if min(bics) > best * (1 - WORTHWHILE):
            break
        best = min(bics)
