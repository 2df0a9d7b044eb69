"""The chosen collection: its tactics and how they split, its predicted against actual outcomes, and its regression."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from app.figures.of_answers import figure_of
from app.figures.scatter import prediction_figure
from app.figures.splits import Splits
from app.figures.view import FigureView
from app.panels.panel import Panel
from app.widgets.cards import Card
from app.widgets.controls import Segmented, allow, button
from app.widgets.layout import STRETCH, column, row, scrolling
from app.widgets.results import ResultCard, by_tactic
from app.widgets.text import ElidedLabel, label
from core.answers.links import LinkAnswer, links_of
from core.answers.ranking import collection_name
from core.answers.regression import RegressionAnswer, regression_of
from core.answers.splits import SplitAnswer, splits_of
from core.explore.selection import Selection
from core.study.model import Analysis
from core.wording import glossary

BRIEF = (glossary.TACTIC, glossary.SHARE, glossary.AGREEMENT)
IN_SAMPLE = "By the regression below, fitted to these same students. Findings tells how well new ones are predicted."


def _answers(analysis: Analysis) -> tuple[LinkAnswer, RegressionAnswer | None, SplitAnswer | None]:
    tactics = analysis.tactics()
    for step in tactics.search.ladder:  # named here, so that no tooltip has to wait for that
        analysis.tactics(step)
    return links_of(tactics), regression_of(tactics), splits_of(tactics, analysis.tactics)


class ChosenView(QWidget):
    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self._panel, session = panel, panel.session
        self.heading = ElidedLabel(role="heading")
        self.see_tactics = button("See its tactics", lambda: session.go("tactics"), "primary")
        tip = "Make these the tactics that Findings is about. They get their own checks, which allow for your choice."
        self.adopt = button("Adopt these tactics", self._adopt, tip=tip)
        self.splits = FigureView(Splits.title, height=250)
        self.splits.activated.connect(session.choose)
        self.splits_card = Card("", self.splits)
        self.picture = FigureView("Predicted against actual", height=220)
        self.picture.activated.connect(lambda selection: session.go("students", selection))
        self.part = Segmented("Predicted", [("As fitted", False), ("From the last 20%", True)])
        self.part.chosen.connect(self._draw)
        self.picture.tools.addWidget(self.part)
        self.plot = Card("", self.picture, label(IN_SAMPLE, "caption", wrap=True))
        self.plot.hide()
        self.regression = ResultCard("Regression", most_rows=30)
        self.tactics = ResultCard("Tactics", most_rows=8)
        self.tactics.table.row_opened.connect(lambda tactic: session.go("tactics", Selection(tactic)))
        page = scrolling(column(self.splits_card, self.tactics, self.plot, self.regression, STRETCH, spacing=12))
        self.setLayout(column(row((self.heading, 1), self.adopt, self.see_tactics), (page, 1)))
        self._asked: object = None
        self._fit: RegressionAnswer | None = None

    def refresh(self) -> None:
        analysis = self._panel.session.analysis
        search, candidate = analysis.search, analysis.candidate
        assert search
        assert candidate
        self.heading.setText(collection_name(search, candidate))
        self.regression.setVisible(search.dataset.outcome is not None)
        self.splits_card.setVisible(len(search.ladder) > 1)
        self.adopt.setVisible(candidate.rung is not None and candidate is not search.leader)
        allow(self.adopt, "Wait for the checks to finish." if self._panel.session.running else "")
        asked = candidate, analysis.notes, search.dataset, search.findings
        if asked != self._asked:
            self._asked = asked
            self._panel.compute(partial(_answers, analysis), self._show, "chosen")

    def _adopt(self) -> None:
        session = self._panel.session
        assert session.candidate
        session.set_settings(replace(session.analysis.settings, adopted=session.candidate.number))

    def _show(self, found: tuple[LinkAnswer, RegressionAnswer | None, SplitAnswer | None]) -> None:
        links, self._fit, splits = found
        self.splits.show_figure(figure_of(splits) if splits else None)
        table = links.overview  # the rest of it is on the Tactics stage, where the names have room beside it
        brief = tuple(each for each in table.columns if each.statistic in BRIEF)
        self.tactics.show_table(replace(table, columns=brief), by_tactic(links.tactics.colours))
        self.plot.setVisible(bool(self._fit and self._fit.terms))
        if self._fit:
            self.part.setVisible(self._fit.test_predicted is not None)
            self.regression.show_table(self._fit.table, {0: {"stretch": True}})
            self._draw()

    def _draw(self) -> None:
        fit = self._fit
        if fit is None:
            return
        predicted, whose = fit.predicted, "for the students it was fitted to"
        if self.part.value() and fit.test_predicted is not None:
            predicted, whose = fit.test_predicted, "from the last 20% of each student’s work"
        students = fit.tactics.sequences.students
        self.picture.show_figure(prediction_figure(students, fit.outcome, predicted, whose, fit.tactics.simulated))
