"""The chosen collection: its predicted against actual outcomes, its regression, and its tactics."""

from PySide6.QtWidgets import QWidget

from app.figures.scatter import PredictedActual
from app.figures.view import FigureView
from app.panels.panel import Panel
from app.widgets.cards import Card
from app.widgets.controls import Segmented, button
from app.widgets.layout import STRETCH, column, row, scrolling
from app.widgets.results import ResultCard, by_tactic
from app.widgets.text import ElidedLabel, label
from core.answers.links import LinkAnswer, links_of
from core.answers.ranking import collection_name
from core.answers.regression import RegressionAnswer, regression_of
from core.explore.selection import Selection

IN_SAMPLE = "It was fitted to these same students. Findings tells how well new ones are predicted."


class ChosenView(QWidget):
    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self._panel, session = panel, panel.session
        self.heading = ElidedLabel(role="heading")
        self.see_tactics = button("See its tactics", lambda: session.go("tactics"), "primary")
        self.picture = FigureView("Predicted against actual", height=220)
        self.picture.activated.connect(lambda selection: session.go("students", selection))
        self.part = Segmented("Predicted", [("As fitted", False), ("From the last 20%", True)])
        self.part.chosen.connect(self._draw)
        self.picture.tools.addWidget(self.part)
        self.plot = Card("", self.picture, label(IN_SAMPLE, "caption", wrap=True))
        self.regression = ResultCard("Regression", most_rows=30)
        self.tactics = ResultCard("Tactics", most_rows=8)
        self.tactics.table.row_opened.connect(lambda tactic: session.go("tactics", Selection(tactic)))
        page = scrolling(column(self.plot, self.regression, self.tactics, STRETCH, spacing=12))
        self.setLayout(column(row((self.heading, 1), self.see_tactics), (page, 1)))
        self._asked: object = None
        self._fit: RegressionAnswer | None = None

    def refresh(self) -> None:
        analysis = self._panel.session.analysis
        search, candidate = analysis.search, analysis.candidate
        assert search
        assert candidate
        self.heading.setText(collection_name(search, candidate))
        for card in (self.plot, self.regression):
            card.setVisible(search.dataset.outcome is not None)
        asked = candidate, analysis.notes, search.dataset, search.evidence.stability
        if asked != self._asked:
            self._asked = asked
            self._panel.compute(
                lambda: (links_of(analysis.tactics()), regression_of(analysis.tactics())), self._show, "chosen"
            )

    def _show(self, found: tuple[LinkAnswer, RegressionAnswer | None]) -> None:
        links, self._fit = found
        self.tactics.show_table(links.overview, by_tactic(links.tactics.colours))
        if self._fit:
            self.part.setVisible(self._fit.test_predicted is not None)
            self.regression.show_table(self._fit.table, {0: {"stretch": True}})
            self._draw()

    def _draw(self) -> None:
        fit = self._fit
        if fit is None or (predicted := fit.tactics.predicted) is None:
            return
        whose = "for the students it was fitted to"
        if self.part.value() and fit.test_predicted is not None:
            predicted, whose = fit.test_predicted, "from the last 20% of each student’s work"
        students = fit.tactics.sequences.students
        self.picture.show_figure(
            PredictedActual(students, fit.outcome, predicted, whose, simulated=fit.tactics.simulated)
        )
