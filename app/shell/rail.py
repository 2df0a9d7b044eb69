"""The list of stages at the window's left, showing which are done and which are out of date."""

from typing import Literal

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QRectF, QSignalBlocker, QSize, Qt, Slot
from PySide6.QtGui import QColor, QFont, QPainter, QPen
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from app.shell.switch import AnalysisSwitch
from app.state.session import Session
from app.state.stages import STAGES
from app.support import theme
from app.widgets.cards import ProgressStrip
from app.widgets.layout import STRETCH, column, row
from app.widgets.text import ElidedLabel, badge, label, logo, tooltip

StageState = Literal["waiting", "open", "running", "done", "stale"]
_WORDS = {"waiting": "Nothing here yet", "open": "Ready", "running": "Running", "done": "Done", "stale": "Out of date"}
_STATE = Qt.ItemDataRole.UserRole
_GROUP = Qt.ItemDataRole.UserRole + 1  # the first stage of a group carries its heading
_ROW, _HEADING = 28, 22


def state_of(stage: str, session: Session) -> StageState:
    search, busy = session.search, session.running
    if stage in ("start", "data"):
        return "open" if session.dataset is None else "done"
    if stage in ("setup", "search") and busy:
        return "done" if stage == "setup" else "running"
    if stage == "setup" and session.dataset is not None:
        return "open" if search is None or session.stale else "done"
    if search is None:
        return "waiting"
    if session.stale:
        return "stale"
    return "running" if session.searching or ((busy or session.answering) and stage == "findings") else "done"


class _Steps(QStyledItemDelegate):
    """Each state has a shape of its own, so that none relies on colour."""

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(100, _ROW + (_HEADING if index.data(_GROUP) else 0))

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        colours, state = theme.current(), index.data(_STATE)
        area = QRectF(option.rect).adjusted(0.5, option.rect.height() - _ROW + 1.5, -0.5, -1.5)
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        by_keyboard = QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_KeyboardFocusChange
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if group := index.data(_GROUP):
            self._heading(painter, option, group, colours)
        if selected or option.state & QStyle.StateFlag.State_MouseOver:
            fill = colours.accent_soft if selected else colours.subtle
            painter.setPen(QColor(colours.accent if option.state & by_keyboard == by_keyboard else fill))
            painter.setBrush(QColor(fill))
            painter.drawRoundedRect(area, 7, 7)
        font = QFont(option.font)
        font.setWeight(QFont.Weight.DemiBold if selected else QFont.Weight.Normal)
        painter.setFont(font)
        painter.setPen(QColor(colours.accent if selected else colours.muted if state == "waiting" else colours.text))
        painter.drawText(area.adjusted(36, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, index.data())
        painter.translate(area.left() + 18, area.center().y())
        self._mark(painter, state, colours)
        painter.restore()

    def _heading(self, painter: QPainter, option: QStyleOptionViewItem, group: str, colours: theme.Theme) -> None:
        font = QFont(option.font)
        font.setPixelSize(11)
        font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)
        painter.setPen(QColor(colours.muted))
        above = QRectF(option.rect).adjusted(10, 0, 0, -_ROW - 1)
        painter.drawText(above, Qt.AlignmentFlag.AlignBottom, group.upper())

    def _mark(self, painter: QPainter, state: StageState, colours: theme.Theme) -> None:
        solid = {"done": colours.good, "stale": colours.caution}.get(state)
        ring = QPen(QColor(solid or (colours.faint if state == "waiting" else colours.accent)), 1.5)
        if state == "waiting":
            ring.setDashPattern([1.0, 1.93])
        painter.setPen(ring)
        painter.setBrush(QColor(solid) if solid else Qt.BrushStyle.NoBrush)
        painter.drawEllipse(QPointF(), 7, 7)
        painter.setPen(QPen(QColor(colours.surface), 1.8, c=Qt.PenCapStyle.RoundCap))
        if state == "done":
            painter.drawPolyline([QPointF(-3.2, 0.3), QPointF(-1, 2.6), QPointF(3.2, -2.4)])
        elif state == "stale":
            painter.drawLine(QPointF(0, -3.6), QPointF(0, 0.6))
            painter.drawPoint(QPointF(0, 3.8))
        elif state == "running":
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.accent))
            painter.drawPie(QRectF(-4.5, -4.5, 9, 9), 90 * 16, -240 * 16)


class Rail(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.steps = QListWidget()
        self.steps.setAccessibleName("Stages")
        self.steps.setItemDelegate(_Steps(self.steps))
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        group = ""
        for stage in STAGES.values():
            QListWidgetItem(stage.title, self.steps).setData(_GROUP, "" if stage.group == group else stage.group)
            group = stage.group
        self.switch = AnalysisSwitch(session)
        self.steps.currentRowChanged.connect(self._chosen)

        self.progress = ProgressStrip(session.analyst, narrow=True)
        self.data_name = ElidedLabel(role="caption")
        self.simulated = badge("Simulated data", "caution")
        foot = column(self.progress, self.simulated, self.data_name)
        foot.setContentsMargins(6, 0, 6, 0)
        brand = row(logo(30), label("TacticLens", "heading"), STRETCH, spacing=6)
        self.setLayout(column(brand, (self.steps, 1), self.switch, foot, spacing=10))
        self.setContentsMargins(10, 14, 10, 12)
        self.setFixedWidth(168)
        session.changed.connect(self._refresh)
        self._refresh()

    def show_stage(self, key: str) -> None:
        with QSignalBlocker(self.steps):
            self.steps.setCurrentRow(list(STAGES).index(key))

    @Slot(int)
    def _chosen(self, index: int) -> None:
        if index >= 0:
            self._session.go(list(STAGES)[index])

    @Slot()
    def _refresh(self) -> None:
        session = self._session
        for index, stage in enumerate(STAGES.values()):
            item, state = self.steps.item(index), state_of(stage.key, session)
            item.setData(_STATE, state)
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, _WORDS[state])
            item.setToolTip(tooltip(f"{stage.purpose}.\n{_WORDS[state]}."))
        datasets = [session.dataset, session.search.dataset if session.search else None]
        self.simulated.setVisible(any(dataset and dataset.simulated for dataset in datasets))
        self.data_name.setText(session.dataset.name if session.dataset else "")
