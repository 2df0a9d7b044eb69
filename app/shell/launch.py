"""Start the application."""

import os
import signal
import sys
import threading
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from app.shell.window import Window
from app.support import warm_up
from app.support.collector import collect_between_events, no_collection
from app.support.diagnostics import start_log
from app.support.errors import explain
from app.support.fonts import choose_font, find_fonts
from app.support.imports import import_in_turn
from app.support.later import later
from app.support.paths import RESOURCES, use_numba_cache
from app.support.worker import STACK_BYTES
from core import __version__


class Application(QApplication):
    """What is set up once for the whole process."""

    def __init__(self) -> None:
        find_fonts()
        super().__init__(_process_arguments())
        choose_font()
        self.setApplicationName("TacticLens")
        self.setApplicationVersion(__version__)
        self.setDesktopFileName("tacticlens")
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        use_numba_cache()
        start_log()
        threading.stack_size(STACK_BYTES)
        # Each call from Qt into Python waits this long for a busy worker, and one repaint makes hundreds.
        sys.setswitchinterval(0.0002)
        self._asked_for: list[Path] = []
        self.window = open_window()
        self.window.closed.connect(self.quit)
        sys.excepthook = self._survive
        later(50, self, warm_up.start)

    def open_soon(self, path: Path) -> None:
        """Open the file together with any others that are asked for at the same moment, each of them once."""
        if os.path.realpath(path) not in map(os.path.realpath, self._asked_for):
            self._asked_for.append(path)
        later(0, self, self._open)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):  # from Finder or the Dock, one event for each file
            self.open_soon(Path(event.file()))
            return True
        return super().event(event)

    def _open(self) -> None:
        if self.activeModalWidget():
            later(200, self, self._open)
        elif self._asked_for:
            paths, self._asked_for = self._asked_for, []
            self.window.files.open_files(paths)

    def _survive(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if sys.stderr:
            sys.__excepthook__(kind, error, trace)
        self.window.show_error(explain(error))


def _process_arguments() -> list[str]:
    """Return every argument of this process, Python's own included.

    macOS sends them again as requests to open files, and Qt drops only those that it has been given.
    """
    # PySide crashes on a file name that is not valid Unicode.
    return [word.encode(errors="replace").decode() for word in (sys.argv[0], *sys.orig_argv[1:])]


def open_window() -> Window:
    import_in_turn()
    with no_collection():
        window = Window()
    collect_between_events(window)
    window.show()
    return window


def launch(file: str | None = None) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would otherwise turn Ctrl+C into an error banner
    app = Application()
    if file:
        app.open_soon(Path(file))
    status = app.exec()
    warm_up.finish()
    return status
