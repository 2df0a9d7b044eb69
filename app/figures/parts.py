"""What the figures of results have in common."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt

from app.figures.base import Canvas
from app.theme import tactic_colour
from core.describe.names import Tactic


def rows_plot(canvas: Canvas, x_label: str, labels: Sequence[str], grid: str = "x") -> Any:
    """A plot with a named row at each of y = 0, 1, 2…, from the top down."""
    plot = canvas.plot(x_label, grid=grid)
    canvas.categories(plot, "left", labels, 0.42 * canvas.width)
    plot.invertY()
    plot.setYRange(-0.5, len(labels) - 0.5, padding=0)
    return plot


def tactic_legend(canvas: Canvas, tactics: Sequence[Tactic]) -> None:
    canvas.legend([(tactic_colour(tactic.index), str(tactic.index + 1), tactic.name) for tactic in tactics])


def dots(canvas: Canvas, plot: Any, x: np.ndarray, y: np.ndarray, colour: str, shape: str = "o") -> None:
    """Points that get smaller and fainter as they get more, so that a crowd keeps its shape."""
    shown = np.isfinite(x) & np.isfinite(y)
    fill, crowded = pg.mkColor(colour), shown.sum() > 200
    fill.setAlphaF(0.4 if crowded else 0.85)
    pen = None if crowded else pg.mkPen(canvas.theme.surface, width=0.8)
    plot.addItem(
        pg.ScatterPlotItem(
            x[shown], y[shown], symbol=shape, size=4 if crowded else 8 if shape == "o" else 11, brush=fill, pen=pen
        )
    )


def guide(canvas: Canvas, plot: Any, x: ArrayLike, y: ArrayLike) -> None:
    """A dashed line to read the marks against."""
    pen = pg.mkPen(canvas.theme.muted, width=1.2, style=Qt.PenStyle.DashLine)
    plot.addItem(pg.PlotCurveItem(np.asarray(x, float), np.asarray(y, float), pen=pen, antialias=True))
