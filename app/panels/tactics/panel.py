"""The Tactics stage: a card for each tactic, and a page of detail behind each card."""

from functools import cached_property, partial

from PySide6.QtWidgets import QStackedWidget

from app.panels.panel import Panel
from app.panels.tactics.card import TacticCard
from app.panels.tactics.detail import Detail
from app.panels.tactics.own import OwnMenu
from app.panels.tactics.rename import RenameDialog
from app.panels.tactics.tables import fit_height, summary_columns
from app.state.edits import TacticPlace, write_note
from app.support.later import later
from app.widgets.answer_card import AnswerCard
from app.widgets.layout import STRETCH, column, scrolling
from app.widgets.table import TableView
from core import apa
from core.answers.links import LinkAnswer, links_of
from core.answers.own import own_of
from core.answers.ranking import collection_name
from core.explore.selection import Selection


class TacticsPanel(Panel):
    def build(self) -> None:
        self.links: LinkAnswer | None = None
        self._analysis = 0  # the number of the one that those are from
        self._wanted: int | None = None
        self.summary = TableView("All tactics")
        self.summary.clicked.connect(self._scroll_to)
        self.summary.row_opened.connect(self.open_detail)
        self.cards: list[TacticCard] = []
        self._cards = column(spacing=12)
        self.own_menu, self.own = OwnMenu(self), AnswerCard("Your own tactics")
        self.own.followed.connect(self._follow)
        self.tools.addWidget(self.own_menu)
        self.scroller = scrolling(column(self.summary, self.own, self._cards, STRETCH, spacing=12))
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
        search = self.session.search
        return *super().inputs(), search and (search.evidence.replication, search.leader, search.findings.outcomes)

    def refresh(self) -> None:
        analysis = self.session.analysis
        self.compute(lambda: links_of(analysis.tactics()), partial(self._show, analysis.number))

    def reveal(self, request: object) -> None:
        if isinstance(request, Selection) and request.tactic is not None:
            self._wanted = request.tactic
            self.refresh()

    def open_detail(self, index: int) -> None:
        assert self.links
        self.detail.show_tactics(self.links.tactics, index)
        self.pages.setCurrentWidget(self.detail)
        self.detail.tabs.setFocus()

    def _show(self, analysis: int, links: LinkAnswer) -> None:
        self._analysis, self.links, tactics = analysis, links, links.tactics
        sequences = f"{apa.counted(len(tactics.sequences), 'sequence')} at {tactics.search.coding.level} level"
        self.subtitle.setText(f"{collection_name(tactics.search, tactics.candidate)}, in {sequences}")
        self.own_menu.offer(tactics)
        self.compute(partial(own_of, tactics), self.own.show_answer, "own")
        self.summary.set_columns(summary_columns(links))
        fit_height(self.summary)
        for index, card in enumerate(self.cards):
            card.setVisible(index < len(tactics))
            if index < len(tactics):
                card.show_tactic(links, index)
        self._add_cards()
        if self.pages.currentWidget() is not self.scroller:
            self.detail.show_tactics(tactics, self.detail.tactic.index)
        if self._wanted is not None:
            self.open_detail(self._wanted)
            self._wanted = None

    def _add_cards(self) -> None:
        """A screenful at a time, so that the window never stalls."""
        assert self.links
        missing = range(len(self.cards), len(self.links.tactics))
        for index in missing[:2]:
            card = TacticCard(partial(self._rename, index), partial(self.open_detail, index))
            card.followed.connect(self._follow)
            self.cards.append(card)
            self._cards.addWidget(card)
            card.show_tactic(self.links, index)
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
        assert self.links
        place = TacticPlace(self._analysis, self.links.tactics.candidate.number, index)
        dialog = RenameDialog(self.links.tactics, index, self)
        dialog.accepted.connect(lambda: write_note(self.session, place, *dialog.written()))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
