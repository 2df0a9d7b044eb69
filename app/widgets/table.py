"""A sortable table that only ever looks at the rows on screen, so its length does not matter."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QContextMenuEvent, QFocusEvent, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QHeaderView,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from app.support import theme
from app.support.clipboard import copy_formatted
from app.widgets.chips import paint_chips, spell_out
from app.widgets.columns import ViewColumn, clipboard_text, latex_text
from app.widgets.text import literal, tooltip
from app.widgets.waiting import wait_for
from core.jobs import Job

Index = QModelIndex | QPersistentModelIndex
DataRole = Qt.ItemDataRole
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ASCENDING, _DESCENDING = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder
_PAD, _DOT, _BAR, _WIDEST = 8, 16, 64, 320
_COPIED_AT_ONCE = 5_000  # cells


class TableModel(QAbstractTableModel):
    columns: Sequence[ViewColumn] = ()
    alignments: Sequence[Qt.AlignmentFlag] = ()
    order = np.arange(0)  # the row of the columns that each line shows

    def show(self, columns: Sequence[ViewColumn], sort_by: int, descending: bool) -> None:
        self.beginResetModel()
        self.columns = columns
        self.alignments = [_RIGHT if column.numeric else _LEFT for column in columns]
        rows = len(columns[0].values) if columns else 0
        self.order = columns[sort_by].order(descending) if rows and sort_by >= 0 else np.arange(rows)
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.order)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = DataRole.DisplayRole) -> object:
        column, row = self.columns[index.column()], int(self.order[index.row()])
        if role == DataRole.DisplayRole:
            return column.cell(row)
        if role in (DataRole.ToolTipRole, DataRole.AccessibleTextRole):
            words = spell_out(column.chips[1](row), column.chips[0]) if column.chips else column.cell(row)
            return tooltip(words) if role == DataRole.ToolTipRole else words
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DataRole.DisplayRole) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        if role == DataRole.DisplayRole:
            return self.columns[section].title
        if role == DataRole.ToolTipRole:
            return tooltip(self.columns[section].tip or self.columns[section].title)
        return self.alignments[section] if role == DataRole.TextAlignmentRole else None


class _Cells(QStyledItemDelegate):
    """Paints a cell in one call from Qt, where the usual delegate would ask the model for seven roles."""

    def __init__(self, model: TableModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        column, row = self._model.columns[index.column()], int(self._model.order[index.row()])
        colours, cell = theme.current(), QRectF(option.rect)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(cell, QColor(colours.accent_soft))
        if column.shade:
            tint = QColor(column.shade)
            tint.setAlphaF(0.6 * (column.values[row] / column.largest) ** 2)
            painter.fillRect(cell, tint)
        painter.fillRect(QRectF(cell.left(), cell.bottom() - 1, cell.width(), 1), QColor(colours.grid))
        area = cell.adjusted(_PAD, 0, -_PAD, -1)
        if column.chips:
            paint_chips(painter, area, column.chips[1](row), column.chips[0], colours.muted)
            return
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if column.bar or column.colour:
            painter.setBrush(QColor(column.colour(row) if column.colour else colours.accent))
        if column.bar:
            share = min(1.0, float(np.nan_to_num(column.values[row] or 0)))
            length = max(0.0, area.width() - option.fontMetrics.horizontalAdvance(" > 99.9%")) * share
            painter.drawRoundedRect(QRectF(area.left(), area.center().y() - 4, length, 8), 2, 2)
        elif column.colour:
            painter.drawEllipse(QRectF(area.left(), area.center().y() - 5, 10, 10))
            area.adjust(_DOT, 0, 0, 0)
        painter.setPen(QColor(colours.text))
        text = option.fontMetrics.elidedText(column.cell(row), Qt.TextElideMode.ElideRight, int(area.width()) + 1)
        painter.drawText(area, self._model.alignments[index.column()] | Qt.TextFlag.TextSingleLine, text)
        painter.restore()


class TableView(QTableView):
    """A row is always an index into the columns' values, however the table is sorted."""

    row_chosen = Signal(int)  # the user clicked or arrowed to it
    row_opened = Signal(int)  # the user double-clicked it or pressed Enter

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._model = TableModel(self)
        self.title, self.note = name, ""  # for a copy that has a caption
        self._quiet = False
        self.setModel(self._model)
        self.setItemDelegate(_Cells(self._model))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(max(26, self.fontMetrics().height() + 10))
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setMinimumSectionSize(36)
        header.setSortIndicator(-1, _ASCENDING)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self._sort)
        self.doubleClicked.connect(self._open)

    @property
    def columns(self) -> Sequence[ViewColumn]:
        return self._model.columns

    def set_columns(self, columns: Sequence[ViewColumn]) -> None:
        """The user's sorting is kept while the titles stay the same."""
        header = self.horizontalHeader()
        same = [column.title for column in columns] == [column.title for column in self.columns]
        if not same:
            self._model.show((), -1, False)
            header.setSortIndicator(-1, _ASCENDING)
        self._show(columns)
        stretches = [bool(column.stretch or column.chips) for column in columns]
        header.setStretchLastSection(not any(stretches))
        for index, column in enumerate(columns):
            mode = QHeaderView.ResizeMode.Stretch if stretches[index] else QHeaderView.ResizeMode.Interactive
            header.setSectionResizeMode(index, mode)
            if not stretches[index]:
                header.resizeSection(index, self._width(column))

    def sort_by(self, column: int, descending: bool = False) -> None:
        self.horizontalHeader().setSortIndicator(column, _DESCENDING if descending else _ASCENDING)

    def rows(self) -> np.ndarray:
        """Every row, in the order shown."""
        return self._model.order

    def current_row(self) -> int | None:
        index = self.currentIndex()
        return int(self.rows()[index.row()]) if index.isValid() else None

    def select_row(self, row: int) -> None:
        """Unlike the user's choosing it, this does not emit `row_chosen`."""
        for line in np.flatnonzero(self.rows() == row):
            self._quiet = True
            self.setCurrentIndex(self._model.index(int(line), 0))
            self._quiet = False

    def select_rows(self, rows: Sequence[int]) -> None:
        """Likewise, with the first as the current one."""
        self.select_row(rows[0])
        selection = QItemSelection()
        for line in np.flatnonzero(np.isin(self.rows(), rows)).tolist():
            selection.select(self._model.index(line, 0), self._model.index(line, len(self.columns) - 1))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def copy(self, whole: bool = False, as_latex: bool = False) -> bool:
        """Copy the selected rows if there are several, else the whole table, for pasting into Word or Excel."""
        rows = self.selected_rows()
        rows = self.rows().tolist() if whole or len(rows) < 2 else rows
        write = partial(partial(latex_text, self.title, self.note) if as_latex else clipboard_text, self.columns, rows)
        if len(rows) * len(self.columns) <= _COPIED_AT_ONCE:
            texts: tuple[str, str] | None = write(Job())
        else:
            texts = wait_for(self, "Copying the table", "The table was not copied", write, stoppable=True)
        if texts:
            copy_formatted(*texts)
        return texts is not None

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and current.row() != previous.row() and not self._quiet:
            self.row_chosen.emit(int(self.rows()[current.row()]))

    def focusInEvent(self, event: QFocusEvent) -> None:
        # Qt would make the first row current, as though the user had chosen it.
        QAbstractScrollArea.focusInEvent(self, event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Copy table", lambda: self.copy(whole=True))
        menu.addAction("Copy as LaTeX", lambda: self.copy(whole=True, as_latex=True))
        if len(self.selected_rows()) > 1:
            menu.addAction("Copy selected rows", lambda: self.copy())
        sorting = menu.addMenu("Sort by")  # the header cannot be reached by keyboard
        header = self.horizontalHeader()
        for index, column in enumerate(self.columns):
            reverse = header.sortIndicatorSection() == index and header.sortIndicatorOrder() == _ASCENDING
            sorting.addAction(literal(column.title), partial(self.sort_by, index, reverse))
        menu.popup(event.globalPos())

    def selected_rows(self) -> list[int]:
        selection = self.selectionModel().selection()
        spans = sorted((span.top(), span.bottom() + 1) for span in map(selection.at, range(selection.count())))
        return [row for start, end in spans for row in self.rows()[start:end].tolist()]

    def _show(self, columns: Sequence[ViewColumn]) -> None:
        header = self.horizontalHeader()
        sort_by = header.sortIndicatorSection() if header.sortIndicatorSection() < len(columns) else -1
        self._model.show(columns, sort_by, header.sortIndicatorOrder() == _DESCENDING)

    def _sort(self) -> None:
        current = self.current_row()
        self._show(self.columns)
        if current is not None:
            self.select_row(current)
        self.scrollToTop()

    def _open(self) -> None:
        if (row := self.current_row()) is not None:
            self.row_opened.emit(row)

    def _width(self, column: ViewColumn) -> int:
        self.ensurePolished()
        measure, rows = self.fontMetrics().horizontalAdvance, len(column.values)
        sample = {*range(min(rows, 20)), *range(rows - 1, 0, -max(1, rows // 20))}
        widest = max((measure(column.cell(row)) for row in sample), default=0)
        extra = _BAR if column.bar else _DOT if column.colour else 0
        return min(_WIDEST, max(widest + extra, measure(column.title) + 6) + 2 * _PAD + 4)
