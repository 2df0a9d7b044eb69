"""Wait for a job that the next step depends on, such as saving before closing, while the window stays alive."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QDialog, QWidget

from app.support.worker import Worker
from app.widgets.cards import ProgressStrip
from app.widgets.layout import column
from app.widgets.messages import tell
from app.widgets.text import label
from core.jobs import Job

T = TypeVar("T")
_UNNOTICED_MS = 400


class _Waiting(QDialog):
    def __init__(self, parent: QWidget, doing: str, stoppable: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle("TacticLens")
        self.worker = Worker(self)
        self.worker.busy_changed.connect(self._ended)
        strip = ProgressStrip(self.worker)
        if not stoppable:
            strip.doing.hide()
            strip.stop.hide()
        self.setLayout(column(label(doing, "heading"), strip))
        self.setContentsMargins(20, 18, 20, 18)
        self.setMinimumWidth(420)

    def reject(self) -> None:
        self.worker.stop()

    def _ended(self, busy: bool) -> None:
        if not busy:
            self.accept()


def wait_for(parent: QWidget, doing: str, failure: str, work: Callable[[Job], T], stoppable: bool = False) -> T | None:
    """The job's result, or None if it was stopped or failed. A failure is shown under the headline `failure`."""
    dialog = _Waiting(parent, doing, stoppable)
    results: list[T] = []
    errors: list[str] = []
    dialog.worker.failed.connect(errors.append)
    dialog.worker.start(work, results.append)
    # Most such jobs are over before a dialog could be read.
    brief = QEventLoop(dialog)
    dialog.accepted.connect(brief.quit)
    QTimer.singleShot(_UNNOTICED_MS, brief, brief.quit)
    brief.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    if dialog.worker.busy:
        dialog.exec()
    dialog.worker.wait()
    dialog.deleteLater()
    if errors:
        tell(parent, failure, errors[0])
    return results[0] if results else None
