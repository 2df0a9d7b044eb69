"""Run any job of core off the window's thread."""

import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QThread, QTimer, Signal, Slot

from app.support.errors import explain
from core.jobs import Job, Stopped

T = TypeVar("T")

STACK_BYTES = 16 * 2**20  # macOS gives a thread 512 KB, too little for OpenBLAS and the compiler
NICENESS = 10
_POLL_MS = 100


@dataclass(frozen=True)
class Progress:
    fraction: float = 0.0
    doing: str = ""
    seconds_left: float | None = None

    @property
    def time_left(self) -> str:
        if self.seconds_left is None:
            return ""
        if self.seconds_left >= 90:
            return f"about {round(self.seconds_left / 60)} minutes left"
        return f"about {5 * round(self.seconds_left / 5)} seconds left" if self.seconds_left > 5 else "nearly done"


class _Run(QThread):
    """One job. It only leaves its latest news in attributes, so a chatty job cannot flood the window with events."""

    def __init__(
        self, work: Callable[[Job], Any], done: Callable[[Any], object], partial: Callable[[Any], object] | None
    ) -> None:
        super().__init__()
        self.setStackSize(STACK_BYTES)
        self.work, self.done, self.partial = work, done, partial
        self.stopping = self.dropped = False
        self.progress = Progress()
        self.published: object = None
        self.delivered: object = None
        self.result: object = None
        self.error: BaseException | None = None
        self._first: tuple[float, float] | None = None

    def run(self) -> None:
        if sys.platform == "linux":
            # There this lowers only the thread and those it starts. Other systems favour the window unasked.
            os.nice(NICENESS)
        try:
            self.result = self.work(Job(self._report, lambda: self.stopping, self._publish))
        except BaseException as error:  # a panic in polars is no Exception
            self.error = error

    def _publish(self, partial_result: object) -> None:
        self.published = partial_result

    def _report(self, fraction: float, doing: str) -> None:
        # The pace is taken from the first real progress on, so that loading libraries does not count.
        now = time.monotonic()
        if self._first is None and fraction > 0:
            self._first = now, fraction
        since, begun = self._first or (now, fraction)
        known = now - since > 1 and fraction - begun > 0.02
        self.progress = Progress(
            fraction, doing, (now - since) * (1 - fraction) / (fraction - begun) if known else None
        )


class Worker(QObject):
    """Runs one job at a time. Starting another stops the one before and drops its replies.

    Every callback and signal arrives on the window's thread.
    """

    progressed = Signal(Progress)
    failed = Signal(str)  # in plain words
    busy_changed = Signal(bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._run: _Run | None = None
        self._next: _Run | None = None
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._run is not None

    def start(
        self, work: Callable[[Job], T], done: Callable[[T], object], partial: Callable[[Any], object] | None = None
    ) -> None:
        self.cancel()
        self._next = _Run(work, done, partial)
        if not self.busy:
            self._begin()
            self.busy_changed.emit(True)

    def stop(self) -> None:
        """Ask the job to end. If it returns what it has finished, that is still delivered."""
        self._next = None
        if self._run:
            self._run.stopping = True

    def cancel(self) -> None:
        """Stop the job, and hear no more of it."""
        self.stop()
        if self._run:
            self._run.dropped = True

    def wait(self) -> None:
        if self._run:
            self._run.wait()

    def _begin(self) -> None:
        self._run, self._next = self._next, None
        if self._run:
            self._run.finished.connect(self._finish)
            self._run.start()
            self._timer.start()

    @Slot()
    def _poll(self) -> None:
        run = self._run
        if run is None or run.dropped:
            return
        self.progressed.emit(run.progress)
        published = run.published
        if run.partial and published is not run.delivered:
            run.delivered = published
            run.partial(published)

    @Slot()
    def _finish(self) -> None:
        run = self._run
        assert run is not None
        run.wait()
        self._timer.stop()
        self._begin()
        try:
            if run.dropped or isinstance(run.error, Stopped):
                return
            if run.error:
                self.failed.emit(explain(run.error))
            else:
                run.done(run.result)
        finally:
            if not self.busy:
                self.busy_changed.emit(False)
