"""The chosen collection beside another, with where its sequences go."""

import numpy as np
from PySide6.QtWidgets import QWidget

from app.figures.flows import Flows
from app.figures.view import FigureView
from app.panels.panel import Panel
from app.support.theme import tactic_colour
from app.widgets.cards import Card
from app.widgets.controls import Choice
from app.widgets.layout import column, row, scrolling
from app.widgets.results import ResultCard
from app.widgets.text import label
from core.answers.flows import flow_table, flows, routes
from core.answers.ranking import collection_name
from core.explore.selection import Selection
from core.search.model import Candidate
from core.search.partition import partition
from core.tactics.tactics import tactics_of


class ComparisonView(QWidget):
    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self._panel = panel
        self.first, self.other = Choice("The chosen collection"), Choice("Collection to compare with")
        for choice in (self.first, self.other):
            choice.setMinimumContentsLength(22)
        self.first.chosen.connect(lambda candidate: panel.session.choose(candidate.number))
        self.other.chosen.connect(self.refresh)
        self.picture = FigureView("Two collections side by side", height=320)
        self.picture.tools.addLayout(row(self.first, label("against"), self.other))
        self.picture.activated.connect(self._follow)
        self.routes = ResultCard("Where the sequences go", most_rows=64)
        self.routes.table.row_opened.connect(lambda route: self._follow(self._routes[route]))
        self.setLayout(column(scrolling(column((Card("", (self.picture, 1)), 1), self.routes, spacing=12))))
        self._asked: object = None
        self._routes: list[tuple[int, int]] = []
        self._taken_by = np.arange(0)  # per pattern, the other collection's tactic

    def refresh(self) -> None:
        study = self._panel.session.study
        analysis, first = study.results()
        others = [candidate for candidate in analysis.candidates if candidate is not first] or [first]
        second: Candidate = next((candidate for candidate in others if candidate is self.other.value()), others[0])
        for choice, options, value in ((self.first, analysis.candidates, first), (self.other, others, second)):
            choice.set_options((collection_name(analysis, candidate), candidate) for candidate in options)
            choice.set_value(value)
        ranks = tuple(f"Rank {analysis.candidates.index(candidate) + 1}" for candidate in (first, second))
        if self._asked == (first, second, ranks, study.notes):
            return
        self._asked = first, second, ranks, study.notes

        def work() -> tuple[Flows, np.ndarray]:
            here, there = (partition(candidate.collection, analysis.sequences) for candidate in (first, second))
            left, right = (tactics_of(analysis, candidate, study.notes) for candidate in (first, second))
            figure = Flows(flows(here, there), left, right, (ranks[0], ranks[1]), simulated=analysis.dataset.simulated)
            return figure, there.of_pattern

        self._panel.compute(work, self._show, "comparison")

    def _show(self, found: tuple[Flows, np.ndarray]) -> None:
        figure, self._taken_by = found
        pairs = self._routes = routes(figure.flow)
        self.picture.show_figure(figure)
        self.routes.show_table(
            flow_table(figure.flow, *([tactic.label for tactic in side] for side in (figure.first, figure.second))),
            {
                0: {"stretch": True, "colour": lambda route: tactic_colour(pairs[route][0])},
                1: {"stretch": True, "colour": lambda route: tactic_colour(pairs[route][1])},
            },
        )

    def _follow(self, route: tuple[int | None, int | None]) -> None:
        source, destination = route
        figure, selection = self.picture.figure, Selection(source)
        if destination is not None and isinstance(figure, Flows):
            held = f"held by “{figure.second[destination].name}” at {figure.headings[1].lower()}"
            selection = Selection(source, patterns=np.flatnonzero(self._taken_by == destination), label=held)
        self._panel.session.go("sequences", selection)
