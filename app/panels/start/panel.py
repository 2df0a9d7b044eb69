"""Open a log, the example or a study, and get back what a crash left unsaved."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QPushButton, QSizePolicy

from app.panels.panel import Panel
from app.state.recovery import Leftover, leftovers
from app.support import preferences
from app.support.paths import RESOURCES
from app.widgets.cards import Banner, Card
from app.widgets.controls import button
from app.widgets.layout import STRETCH, clear, column, holder, row, scrolling
from app.widgets.messages import ButtonRole, ask
from app.widgets.text import ElidedLabel, label, logo

WAYS_IN = {
    "open-log": ("Open a log", "A DataShop, Moodle or other export, in CSV, Excel or SPSS, with scores or without."),
    "example": ("Try the example", "A simulated class of 21 students, with a tutor's log and two tests."),
    "open-study": ("Open a study", "Carry on from a study that you or a colleague saved."),
}


class WayIn(QPushButton):
    """A large button with a picture and an explanation."""

    def __init__(self, picture: str, title: str, explanation: str, clicked: Callable[[], object]) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setAccessibleDescription(explanation)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(164)
        icon = label()
        icon.setPixmap(QIcon(str(RESOURCES / f"{picture}.svg")).pixmap(QSize(36, 36)))
        words = column(icon, label(title, "heading"), label(explanation, "muted", wrap=True), STRETCH)
        words.setContentsMargins(18, 18, 16, 8)
        self.setLayout(words)
        self.clicked.connect(lambda: clicked())


class StartPanel(Panel):
    needs = "nothing"

    def build(self) -> None:
        self.header.hide()
        command = self.session.command
        self.ways_in = {name: WayIn(name, *words, partial(command, name)) for name, words in WAYS_IN.items()}
        self.offers = column()
        self.recent = Card("Recent studies")
        self.recent.tools.addWidget(button("Clear the list", self._forget, "link", "The studies themselves are kept."))
        purpose = "Find the tactics students use in a tutor's log, and how far to trust their link to learning."
        welcome = column(label("Welcome to TacticLens", "title"), label(purpose, "muted", wrap=True), spacing=2)
        tutorial = button("Take the ten-minute tutorial", partial(command, "tutorial"), "link")
        self.course = button(
            "Try the example of a course", partial(command, "course-example"), "link", "Twelve simulated weeks"
        )
        hint = label("You can also drop files anywhere on this window. Your data never leave this computer.", "muted")
        page = holder(
            column(
                STRETCH,
                row(logo(68), (welcome, 1), spacing=12),
                self.offers,
                row(*((way, 1) for way in self.ways_in.values()), spacing=12),
                column(hint, row(tutorial, self.course, STRETCH), spacing=4),
                self.recent,
                STRETCH,
                STRETCH,
                spacing=18,
            )
        )
        page.setMaximumWidth(820)
        self.body.addWidget(scrolling(row(STRETCH, (page, 100), STRETCH)))

    def inputs(self) -> tuple[object, ...]:
        return self.session.path, self.session.dataset is None

    def refresh(self) -> None:
        clear(self.offers)
        for leftover in leftovers():
            text = f"TacticLens closed before “{leftover.name}” was saved. A copy from {_when(leftover.file)} was kept."
            banner = Banner("info", text)
            banner.add_button("Recover", partial(self.session.command, "recover", leftover))
            banner.add_button("Discard", partial(self._discard, leftover))
            self.offers.addWidget(banner)
        if self.session.shared_tactics and not self.session.dataset:
            from app.panels.start.shared import SharedTactics

            self.offers.addWidget(SharedTactics(self.session.shared_tactics, partial(self.session.command, "apply")))
        self._list_recent()

    def _list_recent(self) -> None:
        # Whether they still exist is not looked up here: an absent network drive can take a minute to answer.
        paths = preferences.recent_studies()
        clear(self.recent.body)
        self.recent.body.setSpacing(0)
        self.recent.setVisible(bool(paths))
        for path in paths:
            name = self.fontMetrics().elidedText(path.stem, Qt.TextElideMode.ElideMiddle, 380)
            study = button(name, partial(self.session.command, "open", [path]), "link", str(path))
            self.recent.body.addLayout(row(study, (ElidedLabel(str(path.parent), "caption"), 1)))

    def _forget(self) -> None:
        preferences.set_recent_studies([])
        self._list_recent()

    def _discard(self, leftover: Leftover) -> None:
        question = f"Discard the unsaved copy of “{leftover.name}”?"
        if ask(self, question, "It cannot be brought back.", {"Discard": ButtonRole.DestructiveRole}):
            leftover.discard()
            self.refresh()


def _when(file: Path) -> str:
    return f"{datetime.fromtimestamp(file.stat().st_mtime):%d %B at %H:%M}".lstrip("0")
