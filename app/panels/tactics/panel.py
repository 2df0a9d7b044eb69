"""The Tactics stage: a card for each tactic, and a page of detail behind each card."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget

from app.panel import Panel
from app.panels.tactics.card import TacticCard
from app.panels.tactics.detail import Detail
from app.panels.tactics.rename import RenameDialog
from app.theme import tactic_colour
from app.widgets.columns import Column
from app.widgets.layout import STRETCH, column, scrolling
from app.widgets.table import Table
from core.describe import glossary
from core.describe.overview import Overview, overview
from core.describe.selection import Selection
from core.study.model import TacticNote


class TacticsPanel(Panel):
    def build(self) -> None:
        self.overview: Overview | None = None
        self._wanted: int | None = None
        self.summary = Table("All tactics")
        self.summary.row_chosen.connect(self._scroll_to)
        self.summary.row_opened.connect(self.open_detail)
        self.cards: list[TacticCard] = []
        self._cards = column(spacing=12)
        self.scroller = scrolling(column(self.summary, self._cards, STRETCH, spacing=12))
        self.detail = Detail(self.compute)
        self.detail.left.connect(self._leave_detail)
        self.detail.followed.connect(self._follow)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.scroller)
        self.pages.addWidget(self.detail)
        self.body.addWidget(self.pages)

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
        self.pages.setCurrentWidget(self.detail)
        self.detail.choose(index)
        self.detail.tabs.setFocus()

    def _show(self, shown: Overview) -> None:
        self.overview = shown
        self.subtitle.setText(shown.headline)
        looks: dict[glossary.Statistic, dict] = {
            glossary.TACTIC: {"colour": tactic_colour, "stretch": True},
            glossary.SHARE: {"colour": tactic_colour, "bar": True},
        }
        self.summary.set_columns([Column.of(each, **looks.get(each.statistic, {})) for each in shown.table.columns])
        rows = self.summary.verticalHeader().length()
        self.summary.setFixedHeight(rows + self.summary.horizontalHeader().sizeHint().height() + 4)
        while len(self.cards) < len(shown.tactics):
            self._add_card(len(self.cards))
        for index, card in enumerate(self.cards):
            card.setVisible(index < len(shown.tactics))
            if index < len(shown.tactics):
                card.show_tactic(shown, index)
        self.detail.show_tactics(shown)
        if self._wanted is not None:
            self.open_detail(self._wanted)
            self._wanted = None

    def _add_card(self, index: int) -> None:
        card = TacticCard(index, partial(self._rename, index), partial(self.open_detail, index))
        card.followed.connect(self._follow)
        self.cards.append(card)
        self._cards.addWidget(card)

    def _scroll_to(self, index: int) -> None:
        # Arrowing through the table must not scroll it out of sight.
        if self.summary.underMouse():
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
