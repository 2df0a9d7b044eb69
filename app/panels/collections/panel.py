"""The search's collections with the chosen one beside them, and two collections side by side."""

from PySide6.QtWidgets import QTabWidget

from app.panels.collections.chosen import ChosenView
from app.panels.collections.comparison import ComparisonView, Side
from app.panels.panel import Panel
from app.state.stages import SideBySideWith
from app.widgets.layout import holder, row
from app.widgets.results import ResultCard
from core.analysis.model import Findings
from core.answers.ranking import listed_candidates, ranking_table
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
        for page, title in ((ranked, "All collections"), (self.comparison, "Side by side")):
            page.setContentsMargins(0, 10, 0, 0)
            self.tabs.addTab(page, title)
        self.tabs.currentChanged.connect(self._show_chosen)
        self.body.addWidget(self.tabs)
        self._listed: tuple[Candidate, ...] = ()
        self._findings: Findings | None = None

    def inputs(self) -> tuple[object, ...]:
        session = self.session
        others = [(analysis.title, analysis.candidate, analysis.notes) for analysis in session.analyses]
        return *super().inputs(), session.search and session.search.findings, others

    def reveal(self, request: object) -> None:
        if isinstance(request, SideBySideWith):
            self.comparison.compare_with(Side(request.analysis))
            self.tabs.setCurrentWidget(self.comparison)

    def refresh(self) -> None:
        search, candidate = self.session.search, self.session.candidate
        assert search
        assert candidate
        table, header = self.ranking.table, self.ranking.table.horizontalHeader()
        if (listed_candidates(search), search.findings) != (self._listed, self._findings):
            self._listed, self._findings = listed_candidates(search), search.findings
            self.ranking.show_table(ranking_table(search), looks={})
            # As wide as its columns need, with room for a scroll bar.
            header.setStretchLastSection(False)
            self.ranking.setFixedWidth(max(300, header.length() + 46))
            header.setStretchLastSection(True)
        if table.current_row() != self._listed.index(candidate):
            table.select_row(self._listed.index(candidate))
        self._show_chosen()

    def _show_chosen(self) -> None:
        (self.comparison if self.tabs.currentWidget() is self.comparison else self.chosen).refresh()
