"""A figure on screen, with its marks and its menu for copying and saving."""

from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QMenu, QPushButton, QToolTip, QWidget

from app.figures import export
from app.figures.base import Canvas, Figure
from app.figures.marks import Mark, mark_after, mark_at
from app.support import theme
from app.widgets.file_dialogs import file_to_save
from app.widgets.layout import STRETCH, column, row
from app.widgets.messages import tell
from app.widgets.text import ElidedLabel, tooltip
from core.atomic import replacing
from core.errors import InputError

STEPS = {
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Down: 1,
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Up: -1,
    Qt.Key.Key_PageDown: 10,
    Qt.Key.Key_PageUp: -10,
}


class FigureView(QWidget):
    """Shows one figure at a time, under `heading` and at least `height` pixels tall."""

    activated = Signal(object)  # the target of a mark that was clicked

    def __init__(self, heading: str = "", height: int = 240) -> None:
        super().__init__()
        self.heading = ElidedLabel(heading, "strong")
        self.sheet = Sheet(self)
        self.sheet.setMinimumHeight(height)
        self.menu = QMenu(self)
        self.menu.addAction("Copy picture", self.copy)
        self.menu.addSeparator()
        for suffix, (name, _) in export.FORMATS.items():
            self.menu.addAction(f"Save as {name}…", partial(self.save, suffix))
        self.button = QPushButton("Export")
        self.button.setProperty("role", "link")
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.button.setToolTip("Copy this figure, or save it as PNG, PDF or SVG")
        self.button.setMenu(self.menu)
        self.tools = row(STRETCH)  # for controls beside the heading
        self.setLayout(column(row(self.heading, (self.tools, 1), self.button), (self.sheet, 1), spacing=2))
        self.show_figure(None)

    @property
    def figure(self) -> Figure | None:
        return self.sheet.figure

    def show_figure(self, figure: Figure | None) -> None:
        """It is drawn when it is first seen, so a figure out of sight costs nothing."""
        self.sheet.figure = figure
        self.sheet.viewport().update()
        self.button.setEnabled(figure is not None)
        title, description = (figure.title, figure.description) if figure else ("No figure", "")
        self.sheet.setAccessibleName(title)
        self.sheet.setAccessibleDescription(description)
        self.heading.setToolTip(tooltip(description))
        self.button.setAccessibleName(f"Export the figure: {title}")

    def copy(self) -> None:
        if self.figure:
            QApplication.clipboard().setImage(export.image(self.figure))

    def save(self, suffix: str) -> None:
        if self.figure is None:
            return
        name, render = export.FORMATS[suffix]
        path = file_to_save(self, "Save figure", self.figure.title, {f".{suffix}": name})
        if path is None:
            return
        try:
            with replacing(path) as draft:
                draft.write_bytes(render(self.figure))
        except InputError as error:
            tell(self, "The figure was not saved", str(error))


class Sheet(pg.GraphicsView):
    """The drawing itself. The arrow keys go from mark to mark, and Enter follows one."""

    def __init__(self, host: FigureView) -> None:
        self.figure: Figure | None = None
        self._canvas: Canvas | None = None
        self._drawn: object = None
        self._mark: Mark | None = None
        super().__init__(host, background=None)
        self._host = host

    @property
    def canvas(self) -> Canvas:
        """What is on show, drawn again first if the figure, the theme or the size has changed."""
        wanted = (self.figure, theme.current(), self.viewport().width(), self.viewport().height())
        if self._canvas is None or wanted != self._drawn:
            if self._canvas:
                self._canvas.close()
            self._drawn, self._mark = wanted, None
            replaced, self._canvas = self._canvas, Canvas(self, *wanted[1:])
            if self.figure:
                self._canvas.show(self.figure, replaced)
        return self._canvas

    def sizeHint(self) -> QSize:
        return QSize(320, self.minimumHeight())

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = self.canvas.theme
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._mark:
                painter.setPen(QPen(QColor(colours.text), 1.5))
                painter.drawRoundedRect(self._mark.box, 4, 4)
            elif self.hasFocus() and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
                painter.setPen(QPen(QColor(colours.accent), 2))
                painter.drawRoundedRect(self.viewport().rect().adjusted(1, 1, -1, -1), 4, 4)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._point_at(mark_at(self.canvas.all_marks, event.position()), event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._follow(mark_at(self.canvas.all_marks, event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if event.matches(QKeySequence.StandardKey.Copy):
            self._host.copy()
        elif key in STEPS and (mark := mark_after(self.canvas.all_marks, self._mark, STEPS[key])):
            self._point_at(mark, mark.box.center())
            self.setAccessibleDescription(mark.tip)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._follow(self._mark)
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the page scrolls instead

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.figure:
            self._host.menu.popup(event.globalPos())

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._point_at(None, QPointF())

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._point_at(None, QPointF())
        self.viewport().update()

    def _point_at(self, mark: Mark | None, where: QPointF) -> None:
        if mark == self._mark:
            return
        self._mark = mark
        self.viewport().update()
        clickable = mark and mark.marks.target
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor)
        QToolTip.showText(self.mapToGlobal(where.toPoint()), tooltip(mark.tip) if mark else "", self)

    def _follow(self, mark: Mark | None) -> None:
        if mark and mark.marks.target:
            self._point_at(None, QPointF())
            self._host.activated.emit(mark.marks.target(mark.index))
