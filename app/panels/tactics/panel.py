"""The Tactics stage: a card for each tactic, and a page of detail behind each card."""

from functools import cached_property, partial

from PySide6.QtWidgets import QStackedWidget

from app.panels.panel import Panel
from app.panels.tactics.card import TacticCard
from app.panels.tactics.detail import Detail
from app.panels.tactics.rename import RenameDialog
from app.panels.tactics.tables import fit_height, summary_columns
from app.support.later import later
from app.widgets.layout import STRETCH, column, scrolling
from app.widgets.table import TableView
from core.answers.overview import Overview, overview
from core.explore.selection import Selection
from core.study.model import TacticNote


class TacticsPanel(Panel):
    def build(self) -> None:
        self.overview: Overview | None = None
        self._wanted: int | None = None
        self.summary = TableView("All tactics")
        self.summary.clicked.connect(self._scroll_to)
        self.summary.row_opened.connect(self.open_detail)
        self.cards: list[TacticCard] = []
        self._cards = column(spacing=12)
        self.scroller = scrolling(column(self.summary, self._cards, STRETCH, spacing=12))
        self.pages = QStackedWidget()
        self.pages.addWidget(self.scroller)
        self.body.addWidget(self.pages)

    @cached_property
    def detail(self) -> Detail:
        detail = Detail(self.compute)
        detail.left.connect(self._leave_detail)
        detail.followed.connect(self._follow)
        self.pages.addWidget(detail)
        return detail

    def inputs(self) -> tuple[object, ...]:
        analysis = self.session.analysis
        return (*super().inputs(), analysis and (analysis.evidence, analysis.candidates[:1]))

    def refresh(self) -> None:
        session = self.session
        assert session.analysis
        assert session.candidate
        self.compute(partial(overview, session.analysis, session.candidate, session.study.notes), self._show)

    def reveal(self, request: object) -> None:
        if isinstance(request, Selection) and request.tactic is not None:
            self._wanted = request.tactic
            self.refresh()

    def open_detail(self, index: int) -> None:
        assert self.overview
        self.detail.show_tactics(self.overview, index)
        self.pages.setCurrentWidget(self.detail)
        self.detail.tabs.setFocus()

    def _show(self, shown: Overview) -> None:
        self.overview = shown
        self.subtitle.setText(shown.headline)
        self.summary.set_columns(summary_columns(shown))
        fit_height(self.summary)
        for index, card in enumerate(self.cards):
            card.setVisible(index < len(shown.tactics))
            if index < len(shown.tactics):
                card.show_tactic(shown, index)
        self._add_cards()
        if self.pages.currentWidget() is not self.scroller:
            self.detail.show_tactics(shown, self.detail.tactic.index)
        if self._wanted is not None:
            self.open_detail(self._wanted)
            self._wanted = None

    def _add_cards(self) -> None:
        """A screenful at a time, so that the window never stalls."""
        assert self.overview
        missing = range(len(self.cards), len(self.overview.tactics))
        for index in missing[:2]:
            card = TacticCard(index, partial(self._rename, index), partial(self.open_detail, index))
            card.followed.connect(self._follow)
            self.cards.append(card)
            self._cards.addWidget(card)
            card.show_tactic(self.overview, index)
        if missing[2:]:
            later(0, self, self._add_cards)

    def _scroll_to(self) -> None:
        index = self.summary.current_row()
        if index is not None and index < len(self.cards):
            self.scroller.verticalScrollBar().setValue(self.cards[index].y())

    def _leave_detail(self, index: int) -> None:
        self.pages.setCurrentWidget(self.scroller)
        self.cards[index].details.setFocus()
        self.scroller.ensureWidgetVisible(self.cards[index])

    def _follow(self, selection: Selection) -> None:
        self.session.go("sequences", selection)

    def _rename(self, index: int) -> None:
        assert self.overview
        number, dialog = self.overview.candidate.number, RenameDialog(self.overview.tactics, index, self)
        dialog.accepted.connect(lambda: self.session.set_note(TacticNote(number, index, *dialog.written())))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
