"""The chosen collection: its predicted against actual outcomes, its regression, and its tactics."""

from PySide6.QtWidgets import QWidget

from app.figures.scatter import PredictedActual
from app.figures.view import FigureView
from app.panels.panel import Panel
from app.widgets.cards import Card
from app.widgets.controls import Segmented, button
from app.widgets.layout import STRETCH, column, row, scrolling
from app.widgets.results import BY_TACTIC, ResultCard
from app.widgets.text import ElidedLabel, label
from core.answers.overview import Overview, overview
from core.answers.ranking import collection_name, regression_table
from core.data.dataset import Dataset
from core.explore.selection import Selection
from core.search.model import Regression
from core.search.regression import regression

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
        self._found: tuple[Dataset, Regression] | None = None

    def refresh(self) -> None:
        study = self._panel.session.study
        analysis, candidate = study.results()
        dataset, outcome = analysis.dataset, analysis.dataset.outcome
        self.heading.setText(collection_name(analysis, candidate))
        for card in (self.plot, self.regression):
            card.setVisible(outcome is not None)
        if self._asked == (candidate, study.notes, analysis.evidence):
            return
        self._asked = candidate, study.notes, analysis.evidence

        def work() -> tuple[Overview, Regression | None]:
            fit = regression(candidate, analysis.sequences, outcome) if outcome else None
            return overview(analysis, candidate, study.notes), fit

        def show(found: tuple[Overview, Regression | None]) -> None:
            about, fit = found
            self.tactics.show_table(about.table, BY_TACTIC)
            if fit and outcome:
                self._found = dataset, fit
                self.part.setVisible(fit.test_predicted is not None)
                labels = [tactic.label for tactic in about.tactics]
                self.regression.show_table(regression_table(fit, labels, outcome.name), {0: {"stretch": True}})
                self._draw()

        self._panel.compute(work, show, "chosen")

    def _draw(self) -> None:
        if self._found is None:
            return
        dataset, fit = self._found
        assert dataset.outcome
        predicted, whose = fit.predicted, "for the students it was fitted to"
        if self.part.value() and fit.test_predicted is not None:
            predicted, whose = fit.test_predicted, "from the last 20% of each student’s work"
        self.picture.show_figure(
            PredictedActual(dataset.actions.students, dataset.outcome, predicted, whose, simulated=dataset.simulated)
        )
