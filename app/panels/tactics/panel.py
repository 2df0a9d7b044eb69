"""The Tactics stage: a card for each tactic with a page of detail behind it, and all of them side by side."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import cast

from PySide6.QtWidgets import QStackedWidget

from app.panels.answer_view import AnswerView
from app.panels.panel import Panel
from app.panels.tactics.card import TacticCard
from app.panels.tactics.detail import Detail
from app.panels.tactics.own import OwnMenu
from app.panels.tactics.rename import RenameDialog
from app.panels.tactics.tables import fit_height, summary_columns
from app.state.edits import TacticPlace, write_note
from app.support.later import later
from app.widgets.answer_card import AnswerCard
from app.widgets.controls import Segmented
from app.widgets.layout import STRETCH, column, row, scrolling
from app.widgets.table import TableView
from core import apa
from core.answers.actions import ActionAnswer, ActionView
from core.answers.answer import Answer
from core.answers.links import LinkAnswer, links_of
from core.answers.own import own_of
from core.answers.ranking import collection_name
from core.explore.selection import Selection
from core.tactics.tactics import Tactics

VIEWS = ("Actions by position", "positions"), ("All sequences", "sequences"), ("Models", "models")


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
        self.view = Segmented("Show the tactics", [("One by one", False), ("Side by side", True)])
        self.view.chosen.connect(self._turn_page)
        self.tools.addLayout(row(self.view, self.own_menu))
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

    @cached_property
    def side_by_side(self) -> AnswerView:
        self.drawn_as = Segmented("Draw them as", VIEWS)
        view = AnswerView(self, "No tactics", self._side_by_side, self.drawn_as)
        self.drawn_as.chosen.connect(view.ask)
        self.pages.addWidget(view)
        return view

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
        self.view.set_value(False)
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
        if self.view.value():
            self.side_by_side.ask()
        elif self.pages.currentWidget() is not self.scroller:
            self.detail.show_tactics(tactics, self.detail.tactic.index)
        if self._wanted is not None:
            self.open_detail(self._wanted)
            self._wanted = None

    def _side_by_side(self) -> Callable[[Tactics], Answer]:
        return partial(ActionAnswer, view=cast(ActionView, self.drawn_as.value()))

    def _turn_page(self, is_side_by_side: bool) -> None:
        self.pages.setCurrentWidget(self.side_by_side if is_side_by_side else self.scroller)
        if is_side_by_side:
            self.side_by_side.ask()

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
