"""Progress, stopping and threads for long work."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Stopped(Exception):
    """The user stopped the job."""


@dataclass(frozen=True)
class Job:
    """How long work talks to whoever started it. The callbacks may be called from any thread."""

    progress: Callable[[float, str], None] = lambda fraction, doing: None
    stopped: Callable[[], bool] = lambda: False
    publish: Callable[[object], None] = lambda partial_result: None
    threads: int = field(default_factory=lambda: os.cpu_count() or 1)

    def check(self) -> None:
        if self.stopped():
            raise Stopped

    def report(self, fraction: float, doing: str) -> None:
        self.check()
        self.progress(fraction, doing)

    def part(self, start: float, end: float) -> "Job":
        """A job whose progress from 0 to 1 is this job's from `start` to `end`."""
        return replace(self, progress=lambda fraction, doing: self.progress(start + fraction * (end - start), doing))

    def map(self, work: Callable[[T], R], items: Iterable[T]) -> list[R]:
        """Independent pieces of work, on up to `threads` threads, in the order given."""
        if self.threads == 1:
            return [work(item) for item in items]
        with ThreadPoolExecutor(self.threads) as executor:
            return list(executor.map(work, items))
