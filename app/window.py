"""The one window: the rail, and the panel of the stage that is open."""

from PySide6.QtCore import Slot
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from app.panel import Panel
from app.rail import Rail
from app.session import Session
from app.stages import STAGES
from app.widgets.layout import holder, row
from app.widgets.toast import Toast
from app.worker import Worker


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.session = Session(self)
        self.stage = "start"
        self._panels: dict[str, Panel] = {}
        self._stack = QStackedWidget()
        self.rail = Rail(self.session)
        self.setCentralWidget(holder(row(self.rail, (self._stack, 1), spacing=0)))
        self.toast = Toast(self)
        self.resize(1280, 720)
        self.session.went.connect(self._go)
        self.session.said.connect(self.toast.say)
        self.session.replaced.connect(self._drop_panels)

    def panel(self, key: str) -> Panel:
        if key not in self._panels:
            self._panels[key] = STAGES[key].panel_class()(self.session, STAGES[key])
            self._stack.addWidget(self._panels[key])
        return self._panels[key]

    def shut_down(self) -> None:
        """Leave nothing running."""
        workers = self.findChildren(Worker)
        for worker in workers:
            worker.cancel()
        for worker in workers:
            worker.wait()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.shut_down()

    @Slot(str, object)
    def _go(self, key: str, request: object) -> None:
        panel = self.panel(key)
        self.stage = key
        self.rail.show_stage(key)
        self._stack.setCurrentWidget(panel)
        if request is not None:
            panel.request(request)

    @Slot()
    def _drop_panels(self) -> None:
        """So that nothing of one study, such as a filter or a file being read, carries over into the next."""
        # The one on show goes last, or the stack would show each of the others in turn.
        for panel in sorted(self._panels.values(), key=Panel.isVisible):
            self._stack.removeWidget(panel)
            panel.retire()
        self._panels.clear()
