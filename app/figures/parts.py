"""What the figures of results have in common."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPen

from app.figures.base import Canvas
from app.support.theme import tactic_colour
from core.tactics.tactics import Tactic

IN_FILE_ORDER = "The log has no times: early and late are by the order of its rows."
CROWD = 200  # points
LAYERS = 16  # in a PDF, the points of one stroke do not darken each other


def rows_plot(canvas: Canvas, x_label: str, labels: Sequence[str], grid: str = "x") -> Any:
    """A plot with a named row at each of y = 0, 1, 2…, from the top down."""
    plot = canvas.plot(x_label, grid=grid)
    canvas.categories(plot, "left", labels, 0.42 * canvas.width)
    plot.invertY()
    plot.setYRange(-0.5, len(labels) - 0.5, padding=0)
    return plot


def numbered_axis(plot: Any, count: int, width: int) -> None:
    """Number the positions x = 0, 1, 2… from 1, as many as there is room for."""
    step = 1 + 26 * count // max(1, width - 70)
    plot.getAxis("bottom").setTicks([[(place, str(place + 1)) for place in range(0, count, step)]])
    plot.setXRange(-0.5, count - 0.5, padding=0)


def tactic_legend(canvas: Canvas, tactics: Sequence[Tactic]) -> None:
    canvas.legend([(tactic_colour(tactic.colour), str(tactic.index + 1), tactic.name) for tactic in tactics])


def dots(canvas: Canvas, plot: Any, x: np.ndarray, y: np.ndarray, colour: str, shape: str = "o", size: int = 8) -> None:
    """Points that get smaller and fainter as they get more, so that a crowd keeps its shape."""
    shown = np.isfinite(x) & np.isfinite(y)
    x, y, fill = x[shown], y[shown], pg.mkColor(colour)
    if len(x) > CROWD:
        fill.setAlphaF(0.4)
        plot.addItem(_Crowd(x, y, size=4, brush=fill, pen=None))
    else:
        fill.setAlphaF(0.85)
        edge = pg.mkPen(canvas.theme.surface, width=0.8)
        plot.addItem(pg.ScatterPlotItem(x, y, symbol=shape, size=size, brush=fill, pen=edge))


def guide(canvas: Canvas, plot: Any, x: ArrayLike, y: ArrayLike) -> None:
    """A dashed line to read the marks against."""
    pen = pg.mkPen(canvas.theme.muted, width=1.2, style=Qt.PenStyle.DashLine)
    plot.addItem(pg.PlotCurveItem(np.asarray(x, float), np.asarray(y, float), pen=pen, antialias=True))


class _Crowd(pg.ScatterPlotItem):
    """All its points in a few strokes, which makes an export many times smaller and quicker."""

    def paint(self, painter: QPainter, *_: object) -> None:
        to_pixels, (x, y) = painter.worldTransform(), self.getData()
        painter.setWorldMatrixEnabled(False)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(self.opts["brush"], self.opts["size"], c=Qt.PenCapStyle.RoundCap))
        for first in range(LAYERS):
            painter.drawPoints(to_pixels.map(pg.functions.arrayToQPolygonF(x[first::LAYERS], y[first::LAYERS])))
        painter.setWorldMatrixEnabled(True)
