"""Run a search by either method, and rank what it finds."""

from bisect import insort
from collections.abc import Callable
from threading import Lock

from core.jobs import Job
from core.search import published, recommended
from core.search.candidate import Found
from core.search.ranking import rank_key, ranking_of
from core.search.task import Task

METHODS = {"recommended": recommended, "published": published}


def planned(task: Task) -> int:
    return METHODS[task.settings.method].planned(task)


def is_sampled(task: Task) -> bool:
    """Whether its HMMs are fitted on a sample of the sequences."""
    training, fitted = METHODS[task.settings.method].fitted_on(task)
    return fitted is not training.occurring


def search(task: Task, job: Job, so_far: Callable[[list[Found]], None] = lambda ranked: None) -> list[Found]:
    """Best first. `so_far` gets the ranking as each candidate arrives."""
    method, ranking = METHODS[task.settings.method], ranking_of(task.settings, task.design is not None)
    ranked: list[Found] = []
    lock = Lock()

    def deliver(found: Found) -> None:
        with lock:
            insort(ranked, found, key=lambda each: rank_key(each.candidate, ranking))
            so_far(list(ranked))
            job.report(method.progress(task, len(ranked)), "Searching")

    method.search(task, job, deliver)
    return ranked
