"""Stepwise-HMM-Cluster, as Shih, Koedinger and Scheines published it."""

from collections.abc import Callable
from itertools import product

from core.hmm.cluster import random_hmm, strict_cluster
from core.hmm.corpus import Corpus
from core.hmm.model import HMM
from core.jobs import Job
from core.search.candidate import Found, judged, measured
from core.search.task import Task

PASSES = 2
MOST_FITTED = 200_000  # nodes and tips; a larger corpus is fitted on a sample


def planned(task: Task) -> int:
    return PASSES * len(task.hmms) * len(task.states)


def progress(task: Task, done: int) -> float:
    return done / planned(task)


def fitted_on(task: Task) -> tuple[Corpus, Corpus]:
    """The training sequences, and the sample of them that is fitted."""
    training = task.tally.training(task.students, early_only=True)
    return training, training.sample(MOST_FITTED, task.rng(0))


def search(task: Task, job: Job, deliver: Callable[[Found], None]) -> None:
    training, corpus = fitted_on(task)

    def one_pass(index: int) -> None:
        rng = task.rng(1, index)
        good: list[HMM] = []
        for number, (n, k) in enumerate(product(task.states, task.hmms), 1 + index * planned(task) // PASSES):
            hmms = good[: k - 1]
            hmms += [random_hmm(n, corpus.symbols, rng) for _ in range(k - len(hmms))]
            found = measured(number, k, n, strict_cluster(hmms, corpus, job), task.tally, training)
            found = judged(found, task.tally, task.design, task.searched_hmms)
            deliver(found)
            # With no outcome to select by, the largest partitions carry on.
            collection, predictor = found.candidate.collection, found.candidate.predictor
            good = [collection.hmms[place] for place in (predictor.selected if predictor else range(len(collection)))]

    job.map(one_pass, range(PASSES))
