"""A plotting area with its two axes."""

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsGridLayout, QSizePolicy


class Plot(pg.GraphicsWidget):
    """In place of pyqtgraph's PlotItem, which spends most of its time on building a menu that is never shown."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.area = pg.ViewBox(self, enableMouse=False, enableMenu=False)
        self.axes = {side: _Axis(side, linkView=self.area, parent=self) for side in ("left", "bottom")}
        self.grid = QGraphicsGridLayout(self)
        self.grid.setContentsMargins(1, 1, 1, 1)
        self.grid.setSpacing(0)
        self.grid.addItem(self.axes["left"], 0, 0)
        self.grid.addItem(self.area, 0, 1)
        self.grid.addItem(self.axes["bottom"], 1, 1)
        self.grid.setRowStretchFactor(0, 1)
        self.grid.setColumnStretchFactor(1, 1)


class _Axis(pg.AxisItem):
    def boundingRect(self) -> QRectF:
        # With a grid, pyqtgraph leaves no room for the numbers at the two ends, and drops them.
        x, y = (0, 8) if self.orientation == "left" else (16, 0)
        return super().boundingRect().adjusted(-x, -y, x, y)

    def paint(self, painter: QPainter, *_: object) -> None:
        # pyqtgraph would play back a recording, which is scaled by the device's resolution and loses lines in SVG.
        painter.setFont(self.style["tickFont"])
        if specs := self.generateDrawSpecs(painter):
            self.drawPicture(painter, *specs)
