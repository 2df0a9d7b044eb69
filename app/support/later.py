"""Doing something in a moment, on the window's thread."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


def later(milliseconds: int, owner: QObject, action: Callable[[], object]) -> None:
    """Unless `owner` is deleted first. QTimer.singleShot would lose the action's errors in the Mac's PySide6 6.9."""
    timer = QTimer(owner, singleShot=True)
    timer.timeout.connect(action)
    timer.timeout.connect(timer.deleteLater)
    timer.start(milliseconds)
