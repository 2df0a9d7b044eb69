"""The switch between a study's analyses, below the stages so that its coming does not move them."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from app.state.session import Session
from app.widgets.controls import Choice, finish_typing
from app.widgets.layout import STRETCH, column, row
from app.widgets.text import label, tooltip


class AnalysisSwitch(QWidget):
    """It appears with the first results, so that a newcomer has nothing more to wonder about until then."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._listed: list[tuple[str, int]] = []
        self.choice = Choice("Analysis on show")
        self.choice.setMinimumContentsLength(4)
        self.choice.chosen.connect(self._switch)
        self.menu = QMenu(self, toolTipsVisible=True)
        self.more = QPushButton("Manage")
        self.more.setProperty("role", "link")
        self.more.setAccessibleName("Duplicate, rename, compare or delete analyses")
        self.more.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.more.setMenu(self.menu)
        self.setLayout(column(row(label("Analysis", "caption"), STRETCH, self.more), self.choice, spacing=0))
        self.setContentsMargins(4, 0, 4, 0)
        session.changed.connect(self._refresh)
        self._refresh()

    def offer(self, actions: Sequence[QAction]) -> None:
        self.menu.addActions(list(actions))

    @Slot(object)
    def _switch(self, number: int) -> None:
        finish_typing(self.window())
        self._session.switch(number)

    @Slot()
    def _refresh(self) -> None:
        session = self._session
        self.setVisible(len(session.analyses) > 1 or session.search is not None)
        if not session.analyses:
            return
        from core.answers.ranking import setting_name

        listed = [(analysis.title, analysis.number) for analysis in session.analyses]
        if listed != self._listed:
            self._listed = listed
            self.choice.set_options(listed)
        for place, analysis in enumerate(session.analyses):
            about = setting_name(analysis.search.coding) if analysis.search else "Not searched yet"
            self.choice.setItemData(place, tooltip(f"{analysis.title}\n{about}"), Qt.ItemDataRole.ToolTipRole)
        self.choice.set_value(session.study.current)
        self.choice.setToolTip(self.choice.currentData(Qt.ItemDataRole.ToolTipRole))
