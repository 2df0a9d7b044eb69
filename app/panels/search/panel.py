"""Watch the search fill its grid, and the checks that follow it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Slot

from app.figures.base import Figure
from app.figures.view import FigureView
from app.panels.panel import Empty, Panel
from app.panels.search.grid import SearchGrid
from app.panels.search.ladder import SearchLadder
from app.widgets.cards import Banner, Card, ProgressStrip
from app.widgets.chips import CHIP, number_chip
from app.widgets.controls import button
from app.widgets.layout import STRETCH, clear, column, holder, row, scrolling
from app.widgets.text import label
from core import apa
from core.analysis.model import Search
from core.answers.ranking import collection_name
from core.search.methods import METHODS
from core.search.ranking import merit, ranking_of
from core.study.model import Analysis
from core.tactics.tactics import Tactic
from core.wording import glossary
from core.wording.methods import search_notes


class SearchPanel(Panel):
    def build(self) -> None:
        session = self.session
        self._named: tuple[object, ...] = ()
        self.again = button("Search again", partial(session.command, "search"))
        self.onward = button("Go to Findings", partial(session.go, "findings"), "primary")
        self.tools.addWidget(self.again)
        self.tools.addWidget(self.onward)
        self.progress = ProgressStrip(session.analyst)
        self._own_progress = holder(column(self.progress))  # the search may be another analysis's
        self.status = label(role="strong", wrap=True)
        self.notes = Banner("info")
        self.grid = FigureView("Collections found", 280)
        self.grid.activated.connect(self._explore)
        self.tactics = column(spacing=14)
        self.leader = Card("", scrolling(column(self.tactics, STRETCH)))
        self.leader.setFixedWidth(400)
        self.body.addWidget(Card("", self.status, self._own_progress))
        self.body.addWidget(self.notes)
        self.body.addLayout(row((Card("", self.grid), 1), self.leader, spacing=12), 1)

    def empty(self) -> Empty | None:
        return None if self.session.running else super().empty()

    def inputs(self) -> tuple[object, ...]:
        return self.session.search, self.session.running, self.session.analysis.notes

    def refresh(self) -> None:
        session, search, busy = self.session, self.session.search, self.session.running
        self.again.setVisible(not busy)
        self._own_progress.setVisible(busy)
        self.onward.setVisible(search is not None)
        self.status.setText(_status(search, busy))
        self.notes.set_text(" ".join(search_notes(search)) if search else "")
        self.leader.set_title(collection_name(search, search.leader) if search else "")
        self.grid.show_figure(_figure(session.analysis, busy))
        if search is None:
            self._named = ()
            self._show_tactics(())
        elif self._named != (search.leader, session.analysis.notes):
            self._named = search.leader, session.analysis.notes
            self.compute(partial(session.analysis.tactics, search.leader), self._show_tactics)

    def _show_tactics(self, tactics: Sequence[Tactic]) -> None:
        clear(self.tactics)
        for tactic in tactics:
            share = label(apa.share(tactic.share), "muted", tip=glossary.SHARE.meaning)
            name = row(number_chip(tactic), (label(tactic.name, "strong", wrap=True), 1), share)
            about = label(tactic.description, "caption", wrap=True)
            about.setIndent(CHIP + 8)
            self.tactics.addLayout(column(name, about, spacing=3))

    @Slot(object)
    def _explore(self, number: int) -> None:
        self.session.choose(number)
        self.session.go("collections")


def _figure(analysis: Analysis, busy: bool) -> Figure:
    search = analysis.search
    dataset, settings = (search.dataset, search.settings) if search else (analysis.dataset, analysis.settings)
    method, simulated = METHODS[settings.search.method], bool(dataset and dataset.simulated)
    ks, ns = method.grid(settings.search)
    if search.ladder if search else not method.sees_outcome:
        return SearchLadder(ks, search.ladder if search else (), simulated=simulated)
    found = search.candidates if search else ()
    ranking = search.findings.ranking if search else ranking_of(settings.search, True)
    merits = tuple(merit(each, search.fit_of(each), ranking) for each in found if search)
    return SearchGrid(ks, ns, ranking, found, merits, "to come" if busy else "not tried", simulated=simulated)


def _status(search: Search | None, busy: bool) -> str:
    if search is None:
        return "Looking for the first collection of tactics."
    found = apa.counted(len(search.candidates), "collection")
    if not search.finished:
        return f"{found} so far, of at most {search.planned}." if busy else f"Stopped early, keeping the {found} found."
    text = f"The search found {found} in {search.seconds:,.1f} seconds."
    if not search.settings.evidence:
        return text
    if search.findings.finished:
        return f"{text} The checks are done."
    return text + (" You can explore while the checks run." if busy else " The checks were stopped before the end.")
