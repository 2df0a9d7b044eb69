"""What the views of students have in common."""

from PySide6.QtWidgets import QWidget

from app.figures.base import Figure
from app.figures.view import FigureView
from app.panels.panel import Panel
from app.widgets.cards import Card
from app.widgets.results import lay_out_now
from app.widgets.text import label
from core.explore.selection import Selection
from core.tactics.tactics import Tactics


class View(QWidget):
    """One tab. It is filled only while it is the one on top, and its picture's marks lead to Sequences."""

    tactics: Tactics

    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self.panel = panel
        self._presented: Tactics | None = None
        self.picture = FigureView(height=250)
        self.picture.activated.connect(self.follow)
        self._caption = label(role="caption", wrap=True)
        self.plot = Card("", (self.picture, 1), self._caption)
        self.setContentsMargins(0, 10, 0, 0)

    def present(self, tactics: Tactics) -> None:
        if tactics is not self._presented:
            self.tactics = self._presented = tactics
            self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError

    def draw(self, figure: Figure) -> None:
        self.picture.heading.setText(figure.title)
        self.picture.show_figure(figure)
        self._caption.setText(figure.description)
        lay_out_now(self.picture)

    def follow(self, selection: Selection) -> None:
        self.panel.session.go("sequences", selection)
