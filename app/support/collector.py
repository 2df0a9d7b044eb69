"""Collect Python's garbage only on the window's thread, between events.

Left to itself, the collector runs wherever an allocation happens to be. On a worker's thread, or while Qt is going
through its widgets, destroying one of Qt's objects crashes the process.

Inside the constructor of a widget or a graphics item it does harm that shows only later. Such an object has several
C++ bases, and PySide lists it under the address of each. While it constructs one, it can forget the offsets of
those addresses for the whole class, so another of that class that is freed just then stays on the list. PySide goes
through the list at exit, and crashes on the freed object.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, QTimer

from app.support import warm_up


@contextmanager
def no_collection() -> Iterator[None]:
    """For making widgets or graphics items where `collect_between_events` may not be in force."""
    automatic = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if automatic:
            gc.enable()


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
