"""What every stage's panel has in common."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import ClassVar, Literal, TypeVar

from PySide6.QtCore import QTimer, Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from app.state.session import Session
from app.state.stages import Stage
from app.support import theme
from app.support.errors import explain
from app.support.later import later
from app.support.worker import Worker
from app.widgets.cards import Banner, EmptyState
from app.widgets.layout import column, row
from app.widgets.text import ElidedLabel, label

T = TypeVar("T")


@dataclass(frozen=True)
class Empty:
    """Why there is nothing to show, and the stage that would put it right."""

    title: str
    text: str
    button: str = ""
    stage: str = ""


class Panel(QWidget):
    """Subclasses make their widgets in `build` and fill them in `refresh`. Both run only while the panel is seen."""

    needs: ClassVar[Literal["nothing", "dataset", "analysis"]] = "analysis"

    def __init__(self, session: Session, stage: Stage) -> None:
        super().__init__()
        self.session = session
        self.setAccessibleName(stage.title)
        self._stage = stage
        self._built = False
        self._shown: tuple[object, ...] | None = None
        self._request: object = None
        self._workers: dict[str, Worker] = {}

        self.subtitle = ElidedLabel(stage.purpose, "muted")
        self.tools = row()  # for buttons at the right of the title
        self._tools = QWidget()
        self._tools.setLayout(self.tools)
        self.header = QWidget()
        self.header.setLayout(row(label(stage.title, "title"), (self.subtitle, 1), self._tools, spacing=14))
        self._working = label("Working…", "caption")
        self._working.hide()
        self.tools.addWidget(self._working)
        self._slow = QTimer(self, singleShot=True, interval=250)
        self._slow.timeout.connect(self._working.show)

        self.error = Banner("bad")
        self.error.add_button("Dismiss", partial(self.show_error, ""))
        self.provisional = Banner("info")
        self.stale = Banner("caution")
        self._search_again = self.stale.add_button("Search again", lambda: session.command("search"))
        self.empty_state = EmptyState()
        self.body = column(spacing=12)
        self._body = QWidget()
        self._body.setLayout(self.body)
        banners = self.error, self.provisional, self.stale
        self.setLayout(column(self.header, *banners, (self.empty_state, 1), (self._body, 1), spacing=10))
        self.setContentsMargins(20, 14, 20, 16)

        session.changed.connect(self._catch_up)
        session.restyled.connect(self._catch_up)

    def build(self) -> None:
        """Add widgets to `self.body` and `self.tools`. Called once, when there first is something to show."""

    def refresh(self) -> None:
        """Show the session as it is now. Called when `inputs` or the theme have changed."""

    def reveal(self, request: object) -> None:
        """Show what `Session.go` asked for. Called after `refresh`."""

    def inputs(self) -> tuple[object, ...]:
        """What the panel is drawn from. Panels that show evidence add it, since it arrives later."""
        session = self.session
        if self.needs == "analysis":
            search = session.search
            return (
                session.candidate,
                session.analysis.notes,
                session.analysis.questions,
                search and (search.dataset, search.findings.ranking),
            )
        return (session.dataset, session.analysis.settings) if self.needs == "dataset" else (session.dataset,)

    def empty(self) -> Empty | None:
        session = self.session
        if self.needs == "nothing" or (self.needs == "analysis" and session.candidate is not None):
            return None
        if session.dataset is None:
            return Empty("No data yet", "Open a tutor's log, or try the example, to begin.", "Go to Start", "start")
        if self.needs == "dataset":
            return None
        if session.running:
            return Empty("Searching", "This fills in when the first collection is found.", "Watch the search", "search")
        text = "Check the set-up, then start the search."
        if any(analysis.search for analysis in session.analyses):
            text += " Your earlier results are kept: pick their analysis at the bottom left."
        return Empty("No results yet", text, "Go to Set-up", "setup")

    def compute(self, work: Callable[[], T], done: Callable[[T], object], key: str = "") -> None:
        """Run `work`, which must not touch widgets, off the window's thread. Only a key's latest call is answered."""
        if key not in self._workers:
            self._workers[key] = self.new_worker()
            self._workers[key].busy_changed.connect(self._show_working)
        self._workers[key].start(lambda job: work(), done)

    def new_worker(self) -> Worker:
        """For a long job with progress and Stop. Its errors appear in this panel, and it ends with the panel."""
        worker = Worker(self)
        worker.failed.connect(self.show_error)
        return worker

    @Slot(str)
    def show_error(self, message: str) -> None:
        """An empty message takes the banner away."""
        self.error.set_text(message)

    def prepare(self) -> None:
        """Make the widgets, if that is not done yet."""
        if not self._built:
            self._built = True
            self.build()

    def redraw(self) -> None:
        """Refresh, now or when next seen, although `inputs` are the same."""
        self._shown = None
        self._catch_up()

    def request(self, request: object) -> None:
        self._request = request
        self._catch_up()

    def cancel_work(self) -> None:
        for worker in self.findChildren(Worker):
            worker.cancel()

    def retire(self) -> None:
        """Delete the panel, once its threads have ended."""
        if any(worker.busy for worker in self.findChildren(Worker)):
            later(50, self, self.retire)
        else:
            self.deleteLater()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._catch_up()

    @Slot()
    def _show_working(self) -> None:
        if not any(worker.busy for worker in self._workers.values()):
            self._slow.stop()
            self._working.hide()
        elif not self._slow.isActive():
            self._slow.start()

    @Slot()
    def _catch_up(self) -> None:
        if not self.isVisible():
            return
        session, empty = self.session, self.empty()
        if self.needs == "analysis":
            self._show_standing()
        self._body.setVisible(empty is None)
        self._tools.setVisible(empty is None)
        self.empty_state.setVisible(empty is not None)
        if empty is not None:
            self._shown = None
            self.empty_state.set(empty.title, empty.text, empty.button, lambda: session.go(empty.stage))
            return
        try:
            self._draw()
        except Exception as error:
            self.show_error(explain(error))

    def _show_standing(self) -> None:
        session, provisional, outdated = self.session, "", ""
        if session.searching and session.search and self._stage.key != "search" and session.analysis.chosen is None:
            provisional = "The search is still running. This collection leads so far, and that may change."
        elif session.running and session.analysis.behind and not session.stale:
            provisional = "Your change will be answered after the checks that are running."
        elif session.answering and session.search:
            provisional = "Working out the answers to your change…"
        if session.stale:
            outdated = (
                "You have changed the data or the set-up. A new search keeps these results as their own analysis."
            )
        elif session.unanswered:
            outdated = f"These answers are from before your last change. {session.unanswered}"
        self.provisional.set_text(provisional)
        self.stale.set_text(outdated)
        self._search_again.setVisible(session.stale and session.dataset is not None)

    def _draw(self) -> None:
        self.prepare()
        inputs = (theme.current(), *self.inputs())
        if inputs != self._shown:
            self._shown = inputs
            if self.needs == "analysis":
                self.show_error("")
            self.refresh()
        request, self._request = self._request, None
        if request is not None:
            self.reveal(request)


def panel_class(stage: Stage) -> type[Panel]:
    """Imported on the first visit, so that the window opens without the heavy libraries."""
    return getattr(import_module(f"app.panels.{stage.key}.panel"), f"{stage.key.title()}Panel")
