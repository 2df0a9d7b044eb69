"""A figure set for print: at a given width and size of lettering, and as tall as its text needs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QSizeF
from PySide6.QtGui import QPainter

from app.figures import paint
from app.figures.base import Figure
from app.figures.canvas import Canvas
from app.figures.surface import Surface
from app.support.theme import GREYSCALE, PAPER

UNITS_PER_INCH, CM_PER_INCH, POINTS_PER_INCH = 96, 2.54, 72
TITLE_SIZE = 13
NARROWEST = 260  # pixels of a figure, whose lettering is 11
SIMULATED = "Simulated data"


@dataclass(frozen=True)
class PrintStyle:
    width: float = 16  # cm
    points: float = 8  # the size of most of its lettering
    tallest: float = math.inf  # cm. Its labels and key may still make it taller
    greyscale: bool = False
    title: str = ""  # written above it
    reworded: Mapping[str, str] = field(default_factory=dict)


PRINT_SIZES = {
    "One column": PrintStyle(8.4, 7),
    "Two columns": PrintStyle(17.4, 8),
    "Slide": PrintStyle(25.4, 14, tallest=11),
}


def largest_points(width: float) -> float:
    """The largest lettering that leaves a figure of this many centimetres room for its picture."""
    return math.floor(10 * width / CM_PER_INCH * POINTS_PER_INCH * paint.SIZE / NARROWEST) / 10


class PrintedFigure:
    """It makes no widget, so any thread may draw and paint it. Its `size` is in units of which 96 make an inch."""

    def __init__(self, figure: Figure, style: PrintStyle) -> None:
        self.figure, self._style = figure, style
        self._scale = style.points * UNITS_PER_INCH / POINTS_PER_INCH / paint.SIZE
        pixels_per_cm = UNITS_PER_INCH / CM_PER_INCH / self._scale
        width = style.width * pixels_per_cm
        self._title = paint.wrap(style.title, width - 12, TITLE_SIZE, bold=True)
        self._above = paint.height(self._title, TITLE_SIZE) + 10 * bool(self._title)
        self._canvas = self._drawn(width, min(figure.height_at(int(width)), style.tallest * pixels_per_cm))
        for _ in range(3):  # more height can change what needs it, as where a label now fits on one line
            if self._canvas.surface.lacking > 0:
                self._canvas = self._drawn(width, math.ceil(self._canvas.height + self._canvas.surface.lacking))
        self.size = QSizeF(width, self._above + self._canvas.full_height) * self._scale

    @property
    def labels(self) -> list[str]:
        """Those that can be reworded."""
        return [label for label in self._canvas.surface.labels if label != SIMULATED]

    def paint(self, painter: QPainter) -> None:
        """With its top left corner at 0, 0."""
        painter.save()
        painter.scale(self._scale, self._scale)
        at = QPointF(6, self._above / 2)
        paint.lines(painter, at, self._title, self._canvas.theme.text, size=TITLE_SIZE, bold=True, anchor=0)
        painter.translate(0, self._above)
        self._canvas.surface.paint(painter)
        painter.restore()

    def _drawn(self, width: float, height: float) -> Canvas:
        surface = Surface(GREYSCALE if self._style.greyscale else PAPER, True, self._style.reworded)
        canvas = Canvas(surface, width, height)
        if self.figure.simulated:
            canvas.footnote(SIMULATED)
        self.figure.draw(canvas)
        canvas.lay_out()
        return canvas
