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
TOLERANCE = 2e-6
MOST_FITTED = 30_000
PATIENCE = 2  # how many larger k may fail to improve BIC before the search gives up on more
WORTHWHILE = 0.01  # the relative gain in BIC for which it goes on to more states

Fit = tuple[Collection, float]


def planned(task: Task) -> int:
    """At most: the search stops where larger collections no longer pay."""
    return len(task.hmms) * len(task.states)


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

    def best_of(starts: list[Collection]) -> Fit:
        """A third of the starts survive each heat, and the last one left is fitted in full."""
        while len(starts) > 1:
            heat = job.map(lambda start: mixture_cluster(start, heat_corpus, HEAT_ROUNDS, TOLERANCE, job), starts)
            starts = [fit for fit, _ in sorted(heat, key=lambda each: -each[1])[: (len(heat) + 1) // 3]]
        return mixture_cluster(starts[0], corpus, ROUNDS, TOLERANCE, job)

    def grown(k: int, n: int, smaller: Collection | None) -> Fit:
        rng = task.rng(2, n, k)
        starts = [topped_up(smaller if start % 2 else None, k, n, corpus, rng) for start in range(STARTS)]
        return best_of([*starts, deepened(simpler[k], rng)] if k in simpler else starts)

    number, best = 0, np.inf
    for n in task.states:
        bics: list[float] = []
        larger = grown(task.hmms[0], n, None)
        for k in task.hmms:
            fits = [larger]
            if k < task.hmms[-1]:
                # One HMM too many, and then one fewer, escapes optima that growing alone stays in.
                larger = grown(k + 1, n, larger[0])
                fits.append(best_of([without(larger[0], place) for place in range(k + 1)]))
            number, simpler[k] = number + 1, max(fits, key=lambda fit: fit[1])[0]
            found = measured(number, k, n, simpler[k], task.tally, training)
            yield found
            bics.append(found.candidate.bic)
            if len(bics) - np.argmin(bics) > PATIENCE:
                break
        if min(bics) > best * (1 - WORTHWHILE):
            break
        best = min(bics)
