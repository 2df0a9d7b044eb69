"""Run one search, by whichever method."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from core.jobs import Job
from core.search.methods import METHODS
from core.search.model import Candidate, OutcomeFit
from core.search.task import Task


@dataclass(frozen=True, eq=False)
class Found:
    """What a search has found, in the order of the candidates' numbers."""

    candidates: tuple[Candidate, ...] = ()
    fits: tuple[OutcomeFit, ...] = ()  # only from a search that saw the outcome


def run_search(task: Task, job: Job, so_far: Callable[[Found], None] = lambda found: None) -> Found:
    """`so_far` hears of each new candidate, from one thread at a time."""
    method, found, lock = METHODS[task.settings.method], Found(), threading.Lock()

    def deliver(candidate: Candidate, fit: OutcomeFit | None) -> None:
        nonlocal found
        with lock:
            others = (each for each in found.candidates if each.number != candidate.number)
            candidates = sorted((*others, candidate), key=lambda each: each.number)
            fits = sorted((*found.fits, fit), key=lambda each: each.candidate) if fit else []
            found = Found(tuple(candidates), tuple(fits))
            so_far(found)

    method.search(task, job, deliver)
    return found
