"""The Recommended search: weighted mixtures of HMMs with ends, fitted without ever seeing the outcome."""

from collections.abc import Callable, Iterator

import numpy as np

from core.hmm.cluster import mixture_cluster, random_hmm
from core.hmm.corpus import Corpus
from core.hmm.model import HMM, Collection
from core.jobs import Job
from core.search.candidate import Found, judged, measured
from core.search.task import Task

STARTS = 4
TRIAL_ROUNDS = 24
TRIAL_SIZE = 4_000  # nodes and tips of the sample on which starts compete
ROUNDS = 200
TOLERANCE = 2e-6
MOST_FITTED = 30_000
PATIENCE = 2  # how many larger k may fail to improve BIC before the search gives up on more
WORTHWHILE = 0.01  # the relative gain in BIC for which it goes on to more states


def planned(task: Task) -> int:
    """At most: the search stops where larger collections no longer pay."""
    return len(task.hmms) * len(task.states)


def training(task: Task) -> tuple[np.ndarray, Corpus]:
    return task.tally.training(task.students, early_only=False)


def search(task: Task, job: Job, deliver: Callable[[Found], None]) -> None:
    for found in mixtures(task, job):
        deliver(judged(found, task.tally, task.design, task.searched_hmms))


def mixtures(task: Task, job: Job) -> Iterator[Found]:
    weights, corpus = training(task)
    corpus = corpus.sample(MOST_FITTED, task.rng(0))
    trial = corpus.sample(TRIAL_SIZE, task.rng(1))
    number, best = 0, np.inf
    for n in task.states:
        smaller: Collection | None = None
        row: list[float] = []
        for k in task.hmms:
            starts = [
                _start(smaller if s % 2 == 0 else None, k, n, corpus, task.rng(2, n, k, s)) for s in range(STARTS)
            ]
            tried = job.map(lambda start: mixture_cluster(start, trial, TRIAL_ROUNDS, TOLERANCE, job), starts)
            smaller, _ = mixture_cluster(max(tried, key=lambda fit: fit[1])[0], corpus, ROUNDS, TOLERANCE, job)
            number += 1
            found = measured(number, k, n, smaller, task.tally, weights)
            yield found
            row.append(found.candidate.bic)
            if len(row) - np.argmin(row) > PATIENCE:
                break
        if min(row) > best * (1 - WORTHWHILE):
            break
        best = min(row)


def _start(smaller: Collection | None, k: int, n: int, corpus: Corpus, rng: np.random.Generator) -> Collection:
    """Random HMMs, added to the last collection if there is one."""
    hmms = list(smaller.hmms if smaller else ())
    weights = list(smaller.weights * len(hmms) if smaller and smaller.weights is not None else ())
    length = np.average(corpus.patterns.lengths, weights=corpus.weights)
    while len(hmms) < k:
        hmm = random_hmm(n, corpus.symbols, rng)
        end = 1 / (1 + length * rng.uniform(0.2, 1.5, n))
        hmms.append(HMM(hmm.start, hmm.transition * (1 - end[:, None]), hmm.emission, end))
        weights.append(1)
    return Collection(tuple(hmms), np.array(weights) / sum(weights))
