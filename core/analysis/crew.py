"""Run an analysis's searches side by side, with one measure of progress."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from threading import Event
from typing import Self, TypeVar

from core.jobs import Job

T = TypeVar("T")


class Crew:
    """Searches start in the order they are submitted, and none outlives the `with` block."""

    def __init__(self, job: Job, searches: int) -> None:
        self._doing = "Searching for tactics"
        self._job = job
        self._fractions = [0.0] * searches
        self._submitted = 0
        self._leaving = Event()
        self._executor = ThreadPoolExecutor(min(job.threads, searches))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._leaving.set()
        self._executor.shutdown(cancel_futures=True)

    def say(self, doing: str) -> None:
        self._doing = doing
        self._job.progress(sum(self._fractions) / len(self._fractions), doing)

    def submit(self, work: Callable[[Job], T]) -> Future[T]:
        index, self._submitted = self._submitted, self._submitted + 1

        def progress(fraction: float, _: str) -> None:
            self._fractions[index] = fraction
            self.say(self._doing)

        def run() -> T:
            result = work(part)
            progress(1, "")
            return result

        # The last searches share out the threads that would otherwise stand idle.
        last = len(self._fractions) % self._job.threads
        part = replace(
            self._job,
            progress=progress,
            stopped=lambda: self._leaving.is_set() or self._job.stopped(),
            threads=self._job.threads // last if index >= len(self._fractions) - last else 1,
        )
        return self._executor.submit(run)
