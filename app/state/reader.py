"""Read a study's own data again, one change after another, so that none is lost to the next."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal, Slot

from app.support.worker import Worker

if TYPE_CHECKING:
    from core.data.dataset import Dataset
    from core.data.recipe import Recipe
    from core.jobs import Job
    from core.reading.shelf import Shelf

Change = Callable[["Recipe", "Shelf"], "Recipe"]


class Reader(Worker):
    asked = Signal(str, object)  # a question about the data, and by each answer's caption the call that gives it

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._turns: deque[Callable[[], object]] = deque()
        self._other: Worker | None = None
        self.busy_changed.connect(self._take_turns)

    @property
    def pending(self) -> bool:
        """Whether a change is being read, or waits to be."""
        return self.busy or bool(self._turns)

    def give_way_to(self, other: Worker) -> None:
        """Another worker that changes the data. Nothing here begins while it is busy."""
        self._other = other
        other.busy_changed.connect(self._take_turns)

    def read(self, dataset: Callable[[], Dataset | None], change: Change, done: Callable[[Dataset], object]) -> None:
        """The `dataset` is looked up when its turn comes, and so has the changes before this one."""
        from core.data.recipe import ReadingQuestion
        from core.reading.again import read_again

        def work(now: Dataset, job: Job) -> Dataset | ReadingQuestion:
            try:
                return read_again(now, change, job)
            except ReadingQuestion as question:
                return question.with_traceback(None)

        def answer(recipe: Recipe) -> None:
            self.read(dataset, lambda *_: recipe, done)

        def finish(found: Dataset | ReadingQuestion) -> None:
            if isinstance(found, ReadingQuestion):
                self.asked.emit(str(found), {text: partial(answer, recipe) for text, recipe in found.answers.items()})
            else:
                done(found)

        def begin() -> None:
            if now := dataset():
                self.start(partial(work, now), finish)

        self.afterwards(begin)

    def afterwards(self, action: Callable[[], object]) -> None:
        """Once every change that has been made so far is read, which may be at once."""
        self._turns.append(action)
        self._take_turns()

    def clear(self) -> None:
        self._turns.clear()
        self._other = None

    @Slot()
    def _take_turns(self) -> None:
        while self._turns and not self.busy and not (self._other and self._other.busy):
            self._turns.popleft()()
