"""The one window: the rail, and the panel of the stage that is open."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, Qt, Signal, Slot
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from app.panels.panel import Panel, panel_class
from app.shell.appearance import Appearance
from app.shell.menus import Menus
from app.shell.rail import Rail
from app.shell.study_files import StudyFiles
from app.state.session import Session
from app.state.stages import STAGES, landing
from app.support import preferences
from app.support.later import later
from app.support.worker import Worker
from app.widgets.layout import holder, row
from app.widgets.messages import ButtonRole, ask
from app.widgets.text import literal
from app.widgets.toast import Toast


class Window(QMainWindow):
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.session = Session(self)
        self.appearance = Appearance(self, self.session)
        self.files = StudyFiles(self, self.session)
        self._panels: dict[str, Panel] = {}
        self._stack = QStackedWidget()
        self.rail = Rail(self.session)
        self.setCentralWidget(holder(row(self.rail, (self._stack, 1), spacing=0)))
        self.toast = Toast(self)
        self.menus = Menus(self, self.session, self.files, self.appearance)
        self.rail.switch.offer([self.menus.actions[name] for name in ("duplicate", "rename", "compare", "delete")])
        self.menus.stage_chosen.connect(self.rail.steps.setFocus)
        self.setAcceptDrops(True)
        self.setMinimumSize(1090, 580)
        self.resize(1280, 720)
        restored = self.restoreGeometry(QByteArray.fromHex(preferences.recall("geometry").encode()))
        if not restored and 600 <= self.screen().availableSize().height() < 760:  # no room for a title bar too
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.session.went.connect(self._go)
        self.session.said.connect(self.toast.say)
        self.session.replaced.connect(self._drop_panels)
        self.session.changed.connect(self._retitle)
        self.session.searched.connect(self._leave_search)
        self.session.analyst.failed.connect(self._search_failed, Qt.ConnectionType.QueuedConnection)
        self.session.reader.failed.connect(self.show_error, Qt.ConnectionType.QueuedConnection)
        self.session.reader.asked.connect(self._ask_about_data, Qt.ConnectionType.QueuedConnection)
        self._retitle()
        self.session.go("start")

    @property
    def busy(self) -> bool:
        return any(worker.busy for worker in self.findChildren(Worker))

    def panel(self, key: str) -> Panel:
        if key not in self._panels:
            self._panels[key] = panel_class(STAGES[key])(self.session, STAGES[key])
            self._stack.addWidget(self._panels[key])
        return self._panels[key]

    @Slot(str)
    def show_error(self, message: str) -> None:
        self.panel(self.session.stage).show_error(message)

    def shut_down(self) -> None:
        """Give up any unsaved work, and leave nothing running."""
        self.hide()
        self.session.open(None)
        self.files.recovery.clear()
        workers = self.findChildren(Worker)
        for worker in workers:
            worker.cancel()
        for worker in workers:
            worker.wait()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_leave():
            event.ignore()
            return
        preferences.remember("geometry", bytes(self.saveGeometry().data()).hex())
        self.shut_down()
        self.closed.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _paths(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the file manager would delete the file
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        paths, join = _paths(event.mimeData()), self.session.stage != "start"
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        # Later, so that the file manager is not held up by a question about unsaved work.
        later(0, self, lambda: self.files.open_files(paths, join))

    @Slot(str, object)
    def _go(self, key: str, request: object) -> None:
        panel = self.panel(key)
        self.rail.show_stage(key)
        self._stack.setCurrentWidget(panel)
        if request is not None:
            panel.request(request)

    @Slot(str, object)
    def _ask_about_data(self, question: str, answers: Mapping[str, Callable[[], object]]) -> None:
        captions = {literal(text): answer for text, answer in answers.items()}
        if chosen := ask(self, "A question about the data", question, dict.fromkeys(captions, ButtonRole.AcceptRole)):
            captions[chosen]()

    @Slot()
    def _leave_search(self) -> None:
        if self.session.stage == "search":
            self.session.go(landing(self.session.study))

    @Slot(str)
    def _search_failed(self, message: str) -> None:
        self.session.switch(self.session.searched_number or self.session.study.current)
        self.session.go("search")
        self.show_error(message)

    @Slot()
    def _retitle(self) -> None:
        name = self.session.name.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] – TacticLens" if name else "TacticLens[*]")
        self.setWindowModified(self.session.unsaved)
        self.setWindowFilePath(str(self.session.path or ""))

    @Slot()
    def _drop_panels(self) -> None:
        """So that nothing of one study, such as a filter or a file being read, carries over into the next."""
        # The one on show goes last, or the stack would show each of the others in turn.
        for place, panel in enumerate(sorted(self._panels.values(), key=Panel.isVisible), 1):
            self._stack.removeWidget(panel)
            panel.cancel_work()
            later(200 * place, panel, panel.retire)  # all at once would stall the window
        self._panels.clear()


def _paths(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]
