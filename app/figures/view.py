"""A figure on screen, with its marks and its menu for copying and saving."""

from functools import partial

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
)
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QToolTip, QWidget

from app.figures import export
from app.figures.base import Figure
from app.figures.canvas import Canvas
from app.figures.marks import Mark, mark_after, mark_at
from app.figures.page import PrintStyle
from app.figures.print_dialog import PrintDialog
from app.figures.saving import copy_figure, save_figure
from app.figures.surface import Surface
from app.support import theme
from app.widgets.layout import STRETCH, column, row
from app.widgets.text import ElidedLabel, tooltip

KEY_ROOM = 44  # pixels, to add to the height of a figure that has a key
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
        self.menu.addAction("For a paper or a slide…", self.prepare_for_print)
        self.menu.addSeparator()
        self.menu.addAction("Copy picture", self.copy)
        for suffix, (name, _) in export.FORMATS.items():
            self.menu.addAction(f"Save as {name}…", partial(self.save, suffix))
        self.button = QPushButton("Export")
        self.button.setProperty("role", "link")
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.button.setToolTip("Copy this figure, or save it at the size that a journal wants")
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
        self.sheet.update()
        self.button.setVisible(figure is not None)
        title, description = (figure.title, figure.description) if figure else ("No figure", "")
        self.sheet.setAccessibleName(title)
        self.sheet.setAccessibleDescription(description)
        self.heading.setToolTip(tooltip(description))
        self.button.setAccessibleName(f"Export the figure: {title}")

    def prepare_for_print(self) -> None:
        if self.figure:
            # Dialogs belong to the window, since a new answer may replace this view while one is open.
            dialog = PrintDialog(self.window(), self.figure)
            dialog.exec()
            dialog.deleteLater()

    def copy(self) -> None:
        if self.figure:
            copy_figure(self.window(), self.figure, PrintStyle())

    def save(self, suffix: str) -> None:
        if self.figure:
            save_figure(self.window(), self.figure, PrintStyle(), [suffix])


class Sheet(QWidget):
    """The drawing itself. The arrow keys go from mark to mark, and Enter follows one."""

    def __init__(self, host: FigureView) -> None:
        super().__init__(host)
        self._host = host
        self.figure: Figure | None = None
        self._surface = Surface(theme.current())
        self._drawn: tuple[object, ...] = (None,)
        self._mark: Mark | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @property
    def surface(self) -> Surface:
        """What is on show, drawn again first if the figure, the theme or the size has changed."""
        wanted = (self.figure, theme.current(), self.size())
        if wanted != self._drawn:
            results = self._surface.results if self._drawn[-1] == self.size() else {}
            self._drawn, self._mark, self._surface = wanted, None, Surface(theme.current(), results=results)
            if self.figure:
                canvas = Canvas(self._surface, self.width(), self.height())
                self.figure.draw(canvas)
                canvas.lay_out()
        return self._surface

    def sizeHint(self) -> QSize:
        return QSize(320, self.minimumHeight())

    def paintEvent(self, event: QPaintEvent) -> None:
        surface, colours = self.surface, self.surface.theme
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.surface))
            surface.paint(painter)
            if self._mark:
                painter.setPen(QPen(QColor(colours.text), 1.5))
                painter.drawRoundedRect(self._mark.box, 4, 4)
            elif self.hasFocus() and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
                painter.setPen(QPen(QColor(colours.accent), 2))
                painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), 4, 4)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._point_at(mark_at(self.surface.marks, event.position()), event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._follow(mark_at(self.surface.marks, event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if event.matches(QKeySequence.StandardKey.Copy):
            self._host.copy()
        elif key in STEPS and (mark := mark_after(self.surface.marks, self._mark, STEPS[key])):
            self._point_at(mark, mark.box.center())
            self.setAccessibleDescription(mark.tip)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._follow(self._mark)
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.figure:
            self._host.menu.popup(event.globalPos())

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._point_at(None, QPointF())

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._point_at(None, QPointF())
        self.update()

    def _point_at(self, mark: Mark | None, where: QPointF) -> None:
        if mark == self._mark:
            return
        self._mark = mark
        self.update()
        clickable = mark and mark.marks.target
        self.setCursor(Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor)
        QToolTip.showText(self.mapToGlobal(where.toPoint()), tooltip(mark.tip) if mark else "", self)

    def _follow(self, mark: Mark | None) -> None:
        if mark and mark.marks.target:
            self._point_at(None, QPointF())
            self._host.activated.emit(mark.marks.target(mark.index))
