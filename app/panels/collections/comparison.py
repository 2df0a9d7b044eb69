"""The chosen collection beside another of its search, or beside the tactics of another analysis."""

from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from app.figures.of_answers import figure_of
from app.figures.view import FigureView
from app.panels.panel import Panel
from app.support.theme import tactic_colour
from app.widgets.cards import Card
from app.widgets.controls import Choice
from app.widgets.layout import column, row, scrolling
from app.widgets.results import ResultCard
from app.widgets.text import label
from core.answers.comparison import ComparisonAnswer, compare_tactics
from core.answers.ranking import collection_name, listed_candidates, setting_name


@dataclass(frozen=True)
class Side:
    """A collection to compare with."""

    analysis: int
    candidate: int | None = None  # None: the one on show there


class ComparisonView(QWidget):
    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self._panel = panel
        self.first, self.other = Choice("The chosen collection"), Choice("Collection or analysis to compare with")
        for choice in (self.first, self.other):
            choice.setMinimumContentsLength(22)
        self.first.chosen.connect(panel.session.choose)
        self.other.chosen.connect(self.compare_with)
        self.picture = FigureView("Side by side", height=320)
        self.picture.tools.addLayout(row(self.first, label("against"), self.other))
        self.picture.activated.connect(self._follow)
        self.routes = ResultCard("Where the sequences go", most_rows=64)
        self.routes.table.row_opened.connect(self._open)
        self.summary = label(role="strong", wrap=True)
        plot = Card("", (self.picture, 1))
        self.setLayout(column(scrolling(column(self.summary, (plot, 1), self.routes, spacing=12))))
        self._wanted: Side | None = None
        self._asked: object = None
        self._answer: ComparisonAnswer | None = None

    def compare_with(self, side: Side) -> None:
        self._wanted = side
        self.refresh()

    def refresh(self) -> None:
        study = self._panel.session.study
        analysis, search, first = study.analysis, study.analysis.search, study.analysis.candidate
        assert search
        assert first
        names = {candidate.number: collection_name(search, candidate) for candidate in listed_candidates(search)}
        sides = {
            Side(other.number): f"{other.title}: {setting_name(other.search.coding)}"
            for other in study.analyses
            if other.search and other is not analysis
        }
        sides |= {Side(analysis.number, number): name for number, name in names.items() if number != first.number}
        sides = sides or {Side(analysis.number, first.number): names[first.number]}
        side = self._wanted if self._wanted and self._wanted in sides else next(iter(sides))
        self.first.set_options((name, number) for number, name in names.items())
        self.first.set_value(first.number)
        self.other.set_options((name, each) for each, name in sides.items())
        self.other.set_value(side)

        other = study.numbered(side.analysis)
        assert other
        second = next((each for each in search.candidates if each.number == side.candidate), other.candidate)
        headings = (names[first.number], names[side.candidate]) if side.candidate else (analysis.title, other.title)
        asked = first, second, headings, analysis.notes, other.notes
        if asked != self._asked:
            self._asked, self._answer = asked, None
            self._panel.show_error("")
            self.summary.clear()
            self.picture.show_figure(None)
            self.routes.table.set_columns([])
            self._panel.compute(
                lambda: compare_tactics(analysis.tactics(), other.tactics(second), headings), self._show, "comparison"
            )

    def _show(self, answer: ComparisonAnswer) -> None:
        self._answer, routes = answer, answer.routes
        self.summary.setText(answer.summary)
        self.picture.show_figure(figure_of(answer))
        looks = {
            0: {"stretch": True, "colour": lambda route: tactic_colour(answer.tactics[routes[route][0]].colour)},
            1: {"stretch": True, "colour": lambda route: tactic_colour(answer.others[routes[route][1]].colour)},
        }
        self.routes.show_table(answer.table, looks)

    def _open(self, route: int) -> None:
        if self._answer:
            self._follow(self._answer.routes[route])

    def _follow(self, route: tuple[int | None, int | None]) -> None:
        if self._answer:
            self._panel.session.go("sequences", self._answer.selection(*route))
