"""Collect Python's garbage only on the window's thread, between events.

Left to itself, the collector runs wherever an allocation happens to be. On a worker's thread, or while Qt is going
through its widgets, destroying one of Qt's objects crashes the process.
"""

import gc

from PySide6.QtCore import QObject, QTimer

from app.support import warm_up


def collect_between_events(owner: QObject) -> None:
    gc.disable()
    timer = QTimer(owner, interval=500)
    timer.timeout.connect(_collect)
    timer.start()


def _collect() -> None:
    if warm_up.loading():
        return
    counts = zip(gc.get_count(), gc.get_threshold(), strict=True)
    due = [generation for generation, (count, most) in enumerate(counts) if count > most]
    if due:
        gc.collect(max(due))
