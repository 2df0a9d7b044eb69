"""A change to one analysis, as a step that can be undone."""

import time
from collections.abc import Callable

from PySide6.QtGui import QUndoCommand

MOST_STEPS = 50  # a step that changes the data keeps the earlier data in memory
ONE_GESTURE = 0.5  # seconds. Changes that follow each other faster, as those of a dragged line do, are one step


class Edit(QUndoCommand):
    """Undoing or redoing it also calls `show`, which puts its analysis on show, so that nothing changes unseen."""

    def __init__(
        self, text: str, do: Callable[[], object], undo: Callable[[], object], show: Callable[[], object]
    ) -> None:
        super().__init__(text)
        self._do, self._undo, self._show = do, undo, show
        self._was_undone = False

    def redo(self) -> None:
        self._do()
        if self._was_undone:
            self._show()

    def undo(self) -> None:
        self._was_undone = True
        self._undo()
        self._show()


class Adjustment(Edit):
    """A change of settings, which joins the one before it if both are of one gesture."""

    def __init__(
        self, text: str, do: Callable[[], object], undo: Callable[[], object], show: Callable[[], object]
    ) -> None:
        super().__init__(text, do, undo, show)
        self._made = time.monotonic()

    def id(self) -> int:
        return 1  # Qt offers a command to the one before it only if they share an id

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, Adjustment) or other._made - self._made > ONE_GESTURE:
            return False
        self._do, self._made = other._do, other._made
        return True
