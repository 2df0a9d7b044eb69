"""The part of a surface that a figure, or one panel of it, is drawn in."""

import math
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from app.figures import paint
from app.figures.axis import Axis
from app.figures.key import FigureKey, KeyEntry
from app.figures.marks import Marks, boxes_of
from app.figures.plot import LABEL_SIZE, Plot
from app.figures.surface import Surface

T = TypeVar("T")
SMALL = 10


def columns_for(panels: int, width: float, least: float) -> int:
    """Of a grid whose panels are at least this wide, and whose last row is as full as it can be."""
    return math.ceil(panels / math.ceil(panels / max(1, width // least)))


class Canvas:
    """Add keys and footnotes first: on a screen they take their room from its `height`. On paper they go below it."""

    def __init__(self, surface: Surface, width: float, height: float) -> None:
        self.surface, self.theme, self.width, self.height = surface, surface.theme, width, height
        self._corner = QPointF()
        self._rows = 1  # of panels like this one, above each other
        self._foot = 0.0  # the height of its keys and footnotes
        self._parts: list[Plot | Canvas] = []

    @property
    def full_height(self) -> float:
        return self.height + self._foot

    def reuse(self, work: Callable[..., T], *arguments: Hashable) -> T:
        """`work(*arguments)`, not done again if the figure was last drawn with the same."""
        results, key = self.surface.results, (work, arguments)
        if key not in results:
            results[key] = work(*arguments)
        return results[key]

    def require(self, height: float) -> None:
        """Paper is made tall enough for this."""
        self.surface.lacking = max(self.surface.lacking, self._rows * (height - self.height))

    def panels(self, titles: Sequence[str], columns: int) -> list["Canvas"]:
        """A grid of canvases, each under its title."""
        rows = math.ceil(len(titles) / columns)
        width, height = self.width / columns, self.height / rows
        wrapped = [self.surface.lines(title, width - 12, bold=True, most=2) for title in titles]
        above = max(paint.height(title) + 6 * bool(title) for title in wrapped)
        panels = []
        for place, title in enumerate(wrapped):
            row, column = divmod(place, columns)
            panel = Canvas(self.surface, width, max(1, height - above))
            panel._corner, panel._rows = self._corner + QPointF(column * width, row * height + above), rows
            panel.write(QPointF(width / 2, -paint.height(title) / 2), title, self.theme.text, bold=True)
            panels.append(panel)
        self._parts += panels
        return panels

    def plot(self, x_label: str = "", y_label: str = "", grid: str = "y") -> Plot:
        """One that fills the canvas. `grid` holds the axes, x or y, whose ticks get grid lines."""
        area = QRectF(self._corner.x(), self._corner.y(), self.width, self.height)
        plot = Plot(self.surface, area, Axis(x_label, "x" in grid), Axis(y_label, "y" in grid))
        self._parts.append(plot)
        return plot

    def rows_plot(self, x_label: str, names: Sequence[str], grid: str = "x") -> Plot:
        """A plot with a named row at each of y = 0, 1, 2…, from the top down."""
        plot = self.plot(x_label, grid=grid)
        plot.y.span(len(names) - 0.5, -0.5)
        plot.y.name(names, range(len(names)))
        return plot

    def drawing(self, draw: Callable[[QPainter], None]) -> None:
        """Paint in the canvas's own pixels."""

        def moved(painter: QPainter) -> None:
            painter.translate(self._corner)
            draw(painter)

        self.surface.drawings.append(moved)

    def write(
        self,
        at: QPointF,
        lines: list[str],
        colour: str,
        size: int = paint.SIZE,
        bold: bool = False,
        anchor: float = 0.5,
    ) -> None:
        self.drawing(lambda painter: paint.lines(painter, at, lines, colour, size=size, bold=bold, anchor=anchor))

    def key(self, entries: Sequence[KeyEntry]) -> None:
        key = FigureKey(self.surface, entries, self.width, most=max(self.height / 2 - 4, 40))
        self._below(key.height + 6, key.paint, gap=4)

    def footnote(self, text: str) -> None:
        """Quiet lines at the bottom."""
        lines = self.surface.lines(text, self.width - 12, SMALL)
        at = QPointF(6, paint.height(lines, SMALL) / 2)
        self._below(
            paint.height(lines, SMALL) + 5,
            lambda painter: paint.lines(painter, at, lines, self.theme.muted, size=SMALL, anchor=0),
            gap=2,
        )

    def message(self, text: str) -> None:
        """In place of a picture, say why there is none."""
        lines = self.surface.lines(text, self.width - 12, LABEL_SIZE, most=3)
        self.write(QPointF(self.width / 2, self.height / 2), lines, self.theme.muted, LABEL_SIZE)

    def marks(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        tip: Callable[[int], str],
        target: Callable[[int], object] | None,
        width: ArrayLike = 0,
        height: ArrayLike = 0,
    ) -> None:
        """Say what can be pointed at: points, or boxes centred on x and y, in the canvas's pixels. See Marks."""
        shift = np.array([self._corner.x(), self._corner.y(), 0, 0])
        self.surface.marks.append(Marks(boxes_of(x, y, width, height), lambda boxes: boxes + shift, tip, target))

    def lay_out(self) -> None:
        """Call it once the figure has drawn itself."""
        for part in self._parts:
            if isinstance(part, Plot):
                self.require(part.lay_out())
            else:
                part.lay_out()

    def _below(self, height: float, draw: Callable[[QPainter], None], gap: float) -> None:
        """The first that is added is the lowest."""
        self._foot += height
        self.height = self.height if self.surface.is_paper else max(1, self.height - height)
        from_bottom = self._foot - gap

        def moved(painter: QPainter) -> None:
            painter.translate(0, self.full_height - from_bottom)
            draw(painter)

        self.drawing(moved)
