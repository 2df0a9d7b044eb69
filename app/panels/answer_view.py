"""One question's page: its controls, the answer in a sentence, its figure, and its tables."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QTabWidget, QWidget

from app.figures.base import Figure
from app.figures.of_answers import figure_of
from app.figures.view import KEY_ROOM, FigureView
from app.panels.panel import Panel
from app.widgets.cards import Card, EmptyState
from app.widgets.layout import STRETCH, Item, column, row, scrolling
from app.widgets.results import ResultCard, lay_out_now
from app.widgets.text import label
from core.answers.answer import Answer
from core.errors import InputError
from core.explore.selection import Selection
from core.tactics.tactics import Tactics
from core.wording.table import ResultTable

Shown = tuple[Answer, str, tuple[ResultTable, ...]]


class AnswerView(QWidget):
    """`question` reads the controls, and gives the work to do off the window's thread, which may raise InputError."""

    def __init__(
        self, panel: Panel, lacking: str, question: Callable[[], Callable[[Tactics], Answer]], *controls: Item
    ) -> None:
        super().__init__()
        self._panel, self._lacking, self._question = panel, lacking, question
        self.answer: Answer | None = None
        self.shown: Callable[[Answer], object] = lambda answer: None
        self.remedy: tuple[str, Callable[[], object]] = "", lambda: None
        self.summary, self._caption = label(role="strong", wrap=True), label(role="caption", wrap=True)
        self.picture = FigureView()
        self.picture.activated.connect(self._follow)
        self._plot = Card("", (self.picture, 1), self._caption)
        self.cards: list[ResultCard] = []
        self.parts = column(self.summary, self._plot, spacing=10)
        self.page, self.nothing = scrolling(column(self.parts, STRETCH, spacing=0)), EmptyState()
        self.setLayout(column(*([row(*controls, STRETCH)] if controls else []), (self.page, 1), (self.nothing, 1)))
        self.setContentsMargins(0, 10, 0, 0)
        self.page.hide()

    def ask(self) -> None:
        analysis, question = self._panel.session.analysis, self._question()

        def work() -> Shown | str:
            try:
                answer = question(analysis.tactics())
            except InputError as error:
                return str(error)
            return answer, answer.summary, answer.tables

        self._panel.compute(work, self._show, self._lacking)

    def _show(self, found: Shown | str) -> None:
        self.page.setVisible(not isinstance(found, str))
        self.nothing.setVisible(isinstance(found, str))
        if isinstance(found, str):
            self.answer = None
            self.nothing.set(self._lacking, found, *self.remedy)
            return
        self.answer, summary, tables = found
        self.summary.setText(summary)
        self.summary.setVisible(bool(summary))
        self.draw(figure_of(self.answer))
        while len(self.cards) < len(tables):
            self.cards.append(card := ResultCard("Table", most_rows=14))
            card.table.row_opened.connect(partial(self._open, card))
            self.parts.addWidget(card)
        for place, card in enumerate(self.cards):
            card.setVisible(place < len(tables))
        for card, table in zip(self.cards, tables, strict=False):
            card.show_table(table)
        self.shown(self.answer)
        lay_out_now(self.picture)

    def draw(self, figure: Figure | None) -> None:
        self._plot.setVisible(figure is not None)
        if figure:
            self.picture.heading.setText(figure.title)
            self.picture.sheet.setFixedHeight(figure.height_at(self._panel.width() - 90) + KEY_ROOM)
            self._caption.setText(figure.description)
        self.picture.show_figure(figure)

    def _open(self, card: ResultCard, line: int) -> None:
        if card.result and card.result.behind:
            self._follow(card.result.behind(line))

    def _follow(self, selection: Selection) -> None:
        self._panel.session.go("sequences", selection)


class AnswerTabs(QTabWidget):
    """Only the view on top is asked, and again only when something has changed."""

    def __init__(self, name: str, views: Mapping[str, QWidget]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        for title, view in views.items():
            self.addTab(view, title)
        self._asked: set[AnswerView] = set()
        self.currentChanged.connect(self._ask)

    def refresh(self) -> None:
        self._asked.clear()
        self._ask()

    def _ask(self) -> None:
        view = self.currentWidget()
        if isinstance(view, AnswerView) and view not in self._asked:
            self._asked.add(view)
            view.ask()
