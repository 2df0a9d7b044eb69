"""Watch the search fill its grid, and the checks that follow it."""

from functools import partial

from PySide6.QtCore import Slot

from app.figures.view import FigureView
from app.panels.panel import Empty, Panel
from app.panels.search.grid import SearchGrid
from app.state.stages import STAGES, landing
from app.widgets.cards import Banner, Card, ProgressStrip
from app.widgets.chips import CHIP, number_chip
from app.widgets.controls import button
from app.widgets.layout import STRETCH, clear, column, row, scrolling
from app.widgets.text import label
from core import apa
from core.analysis.model import Analysis
from core.search.ranking import ranking_of
from core.tactics.tactics import Tactic, tactics_of
from core.wording import glossary


class SearchPanel(Panel):
    def build(self) -> None:
        session = self.session
        self._named: tuple[object, ...] = ()
        self.again = button("Search again", partial(session.command, "search"))
        self.onward = button("", lambda: session.go(landing(session.study)), "primary")
        self.tools.addWidget(self.again)
        self.tools.addWidget(self.onward)
        self.progress = ProgressStrip(session.analyst)
        self.status = label(role="strong", wrap=True)
        self.notes = Banner("info")
        self.grid = FigureView("Collections found", 280)
        self.grid.activated.connect(self._explore)
        self.tactics = column(spacing=14)
        self.best = Card("", scrolling(column(self.tactics, STRETCH)))
        self.best.setFixedWidth(400)
        self.body.addWidget(Card("", self.status, self.progress))
        self.body.addWidget(self.notes)
        self.body.addLayout(row((Card("", self.grid), 1), self.best, spacing=12), 1)

    def empty(self) -> Empty | None:
        return None if self.session.analyst.busy else super().empty()

    def inputs(self) -> tuple[object, ...]:
        return self._analysis(), self.session.analyst.busy, self.session.study.notes

    def refresh(self) -> None:
        session, analysis, busy = self.session, self._analysis(), self.session.analyst.busy
        self.again.setVisible(not busy)
        self.onward.setVisible(analysis is not None)
        self.onward.setText(f"Go to {STAGES[landing(session.study)].title}" if analysis else "")
        self.status.setText(_status(analysis, busy))
        self.notes.set_text(" ".join(analysis.notes) if analysis else "")
        dataset = analysis.dataset if analysis else session.dataset
        settings = (analysis.settings if analysis else session.study.settings).search
        done = analysis is not None and analysis.search_done
        blank = "not needed" if done else "to come" if busy else "not reached"
        ranking = ranking_of(settings, bool(dataset and dataset.outcome))
        found = analysis.candidates if analysis else ()
        self.grid.show_figure(
            SearchGrid(settings, ranking, found, blank, simulated=bool(dataset and dataset.simulated))
        )
        self.best.set_title("The best collection" if done else "The best so far")
        if analysis is None:
            self._named = ()
            self._show_tactics(())
        elif self._named != (found[0], session.study.notes):
            self._named = found[0], session.study.notes
            self.compute(partial(tactics_of, analysis, found[0], session.study.notes), self._show_tactics)

    def _analysis(self) -> Analysis | None:
        """Not the last search's, while a new one has yet to find anything."""
        return None if self.session.awaiting_results else self.session.analysis

    def _show_tactics(self, tactics: tuple[Tactic, ...]) -> None:
        clear(self.tactics)
        for tactic in tactics:
            share = label(apa.share(tactic.share), "muted", tip=glossary.SHARE.meaning)
            name = row(number_chip(tactic.index), (label(tactic.name, "strong", wrap=True), 1), share)
            about = label(tactic.description, "caption", wrap=True)
            about.setIndent(CHIP + 8)
            self.tactics.addLayout(column(name, about, spacing=3))

    @Slot(object)
    def _explore(self, number: int) -> None:
        self.session.choose(number)
        self.session.go("collections")


def _status(analysis: Analysis | None, busy: bool) -> str:
    if analysis is None:
        return "Looking for the first collection of tactics."
    found = apa.counted(len(analysis.candidates), "collection")
    if not analysis.search_done:
        return (
            f"{found} so far, of at most {analysis.planned}." if busy else f"Stopped early, keeping the {found} found."
        )
    text = f"The search found {found} in {analysis.search_seconds or 0:,.1f} seconds."
    if not analysis.settings.evidence:
        return text
    if analysis.evidence and analysis.evidence.verdict:
        return f"{text} The checks are done."
    return text + (" You can explore while the checks run." if busy else " The checks were stopped before the end.")
