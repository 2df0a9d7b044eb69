"""The Recommended search: weighted mixtures of HMMs with ends, fitted without ever seeing the outcome."""

from collections.abc import Callable, Iterator

import numpy as np

from core.hmm.cluster import mixture_cluster
from core.hmm.corpus import Corpus
from core.hmm.model import Collection
from core.jobs import Job
from core.search.candidate import Found, judged, measured
from core.search.starts import deepened, topped_up, without
from core.search.task import Task

STARTS = 6
HEAT_ROUNDS = 16
HEAT_SIZE = 4_000  # nodes and tips of the sample on which starts compete
ROUNDS = 200
TOLERANCE = 5e-6
MOST_FITTED = 60_000
PATIENCE = 2  # how many larger k may fail to improve BIC before the search gives up on more
WORTHWHILE = 0.02  # the relative gain in BIC for which it goes on to more states

Fit = tuple[Collection, float]


def planned(task: Task) -> int:
    """At most: the search stops where larger collections no longer pay."""
    return len(task.hmms) * len(task.states)


def progress(task: Task, done: int) -> float:
    """A guess, as most searches end after two numbers of states."""
    return done / min(planned(task), max(2 * len(task.hmms), done + len(task.hmms)))


def fitted_on(task: Task) -> tuple[Corpus, Corpus]:
    """The training sequences, and the sample of them that is fitted."""
    training = task.tally.training(task.students, early_only=False)
    return training, training.sample(MOST_FITTED, task.rng(0))


def search(task: Task, job: Job, deliver: Callable[[Found], None]) -> None:
    for found in mixtures(task, job):
        deliver(judged(found, task.tally, task.design, task.searched_hmms))


def mixtures(task: Task, job: Job) -> Iterator[Found]:
    training, corpus = fitted_on(task)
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

    def grown(k: int, n: int, smaller: Collection | None) -> Fit:
        rng = task.rng(2, n, k)
        starts = [topped_up(smaller if start % 2 else None, k, n, corpus, rng) for start in range(STARTS)]
        _, start = winner([*starts, deepened(simpler[k], rng)] if k in simpler else starts)
        return mixture_cluster(start, corpus, ROUNDS, TOLERANCE, job)

    def challenged(fit: Fit, larger: Collection) -> Fit:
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
            found = measured(number, k, n, simpler[k], task.tally, training)
            yield found
            bics.append(found.candidate.bic)
            if len(bics) - np.argmin(bics) > PATIENCE:
                break
        if min(bics) > best * (1 - WORTHWHILE):
            break
        best = min(bics)
