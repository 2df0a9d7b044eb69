"""The ranking with the chosen collection beside it, and two collections side by side."""

from PySide6.QtWidgets import QTabWidget

from app.panels.collections.chosen import ChosenView
from app.panels.collections.comparison import ComparisonView
from app.panels.panel import Panel
from app.widgets.layout import holder, row
from app.widgets.results import ResultCard
from core.answers.ranking import ranking_table
from core.search.model import Candidate


class CollectionsPanel(Panel):
    def build(self) -> None:
        self.ranking = ResultCard("Ranking of collections")
        self.ranking.table.row_chosen.connect(lambda place: self.session.choose(self._listed[place].number))
        self.ranking.table.row_opened.connect(lambda _: self.session.go("tactics"))
        self.chosen, self.comparison = ChosenView(self), ComparisonView(self)
        ranked = holder(row(self.ranking, (self.chosen, 1), spacing=12))
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Views of the collections")
        for page, title in ((ranked, "Ranking"), (self.comparison, "Side by side")):
            page.setContentsMargins(0, 10, 0, 0)
            self.tabs.addTab(page, title)
        self.tabs.currentChanged.connect(self._show_chosen)
        self.body.addWidget(self.tabs)
        self._listed: tuple[Candidate, ...] = ()

    def inputs(self) -> tuple[object, ...]:
        analysis = self.session.study.results()[0]
        return *super().inputs(), analysis.candidates, analysis.evidence

    def refresh(self) -> None:
        analysis, candidate = self.session.study.results()
        table, header = self.ranking.table, self.ranking.table.horizontalHeader()
        if analysis.candidates is not self._listed:
            self._listed = analysis.candidates
            self.ranking.show_table(ranking_table(analysis))
            # As wide as its columns need, with room for a scroll bar.
            header.setStretchLastSection(False)
            self.ranking.setFixedWidth(max(300, header.length() + 46))
            header.setStretchLastSection(True)
        if table.current_row() != self._listed.index(candidate):
            table.select_row(self._listed.index(candidate))
        self._show_chosen()

    def _show_chosen(self) -> None:
        (self.comparison if self.tabs.currentWidget() is self.comparison else self.chosen).refresh()
