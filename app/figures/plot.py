"""Two axes, and the curves, bands and bars between them, as pyqtgraph's paths.

It makes none of pyqtgraph's items. Figures are drawn in workers too, and a graphics item that is made there while the
window's thread frees another corrupts PySide's list of objects.
"""

from collections.abc import Callable, Sequence

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from app.figures import paint
from app.figures.axis import Axis, Tick
from app.figures.marks import Marks, boxes_of
from app.figures.surface import Surface

TICK = 4  # pixels
LABEL_SIZE = 12
LEAST_HEIGHT = 80
CROWD = 200  # points
LAYERS = 16  # in a PDF, the points of one stroke do not darken each other


class Plot:
    """Set its axes' spans and add to it in any order. Its place in `area` is worked out afterwards."""

    def __init__(self, surface: Surface, area: QRectF, x: Axis, y: Axis) -> None:
        self.x, self.y = x, y
        self.indent = 0.0  # the least room at its left, to line it up with another plot
        self._surface, self._theme, self._area = surface, surface.theme, area
        self._inside = area
        surface.drawings.append(self._paint_axes)

    def line(self, x: ArrayLike, y: ArrayLike, colour: str, width: float = 2, dash: int = 0) -> None:
        """It has a gap wherever a value is missing. `dash` is a place in paint.DASHES."""
        pen = paint.pen(self._surface.stroke(colour), width, dash)

        def draw(painter: QPainter) -> None:
            painter.strokePath(pg.arrayToQPath(*self.to_pixels(x, y), connect="finite"), pen)

        self._surface.drawings.append(draw)

    def guide(self, x: ArrayLike, y: ArrayLike) -> None:
        """A dashed line to read the marks against."""
        self.line(x, y, self._theme.muted, 1.2, dash=1)

    def band(self, x: np.ndarray, low: np.ndarray, high: np.ndarray, colour: str) -> None:
        known, fill = np.isfinite(low + high), QColor(self._surface.stroke(colour))
        fill.setAlphaF(0.08 if self._surface.is_grey else 0.15)
        least, most = sorted((self.y.start, self.y.end))

        def draw(painter: QPainter) -> None:
            across, down = np.append(x[known], x[known][::-1]), np.append(low[known], high[known][::-1])
            painter.fillPath(pg.arrayToQPath(*self.to_pixels(across, down.clip(least, most))), fill)

        self._surface.drawings.append(draw)

    def dots(self, x: ArrayLike, y: ArrayLike, colour: str, shape: str = "o", size: int = 8) -> None:
        """Points that get smaller and fainter as they get more, so that a crowd keeps its shape."""
        fill = QColor(self._surface.stroke(colour))

        def draw(painter: QPainter) -> None:
            across, down = self.to_pixels(x, y)
            shown = np.isfinite(across + down)
            across, down = across[shown], down[shown]
            fill.setAlphaF(0.4 if len(across) > CROWD else 0.85)
            if len(across) > CROWD:  # a few strokes make an export many times smaller and quicker
                painter.setPen(QPen(fill, 4, c=Qt.PenCapStyle.RoundCap))
                for first in range(LAYERS):
                    painter.drawPoints(pg.functions.arrayToQPolygonF(across[first::LAYERS], down[first::LAYERS]))
                return
            for at in map(QPointF, across.tolist(), down.tolist()):
                paint.dot(painter, at, shape, size, fill, self._theme.surface)

        self._surface.drawings.append(draw)

    def blocks(
        self, x: ArrayLike, y: ArrayLike, width: ArrayLike, height: ArrayLike, colours: str | Sequence[str]
    ) -> None:
        """Bars or tiles centred on x and y, in one colour or in one each."""
        boxes = boxes_of(x, y, width, height)
        each = np.broadcast_to(np.array(colours), len(boxes))
        fills = {colour: self._surface.fill(colour) for colour in dict.fromkeys(each.tolist())}

        def draw(painter: QPainter) -> None:
            pixels = self.boxes_in_pixels(boxes)
            for colour, fill in fills.items():
                own = pixels[(each == colour) & (pixels[:, 2:] > 0).all(axis=1)]
                paint.fill(painter, _rectangles(*(own[:, :2] - own[:, 2:] / 2).T, *own[:, 2:].T), fill)

        self._surface.drawings.append(draw)

    def letters(
        self,
        x: ArrayLike,
        y: ArrayLike,
        width: ArrayLike,
        height: ArrayLike,
        colours: Sequence[str],
        letters: Sequence[str],
        on_every: bool = False,
    ) -> None:
        """Blocks with letters, where those fit. A letter is written once, on its largest block, unless `on_every`."""
        self.blocks(x, y, width, height, colours)
        boxes = boxes_of(x, y, width, height)
        by_size = np.argsort(boxes[:, 2] * boxes[:, 3], kind="stable")[:: 1 if on_every else -1].tolist()
        lettered = by_size if on_every else {letters[index]: index for index in reversed(by_size)}.values()

        def draw(painter: QPainter) -> None:
            pixels = self.boxes_in_pixels(boxes)
            for index in lettered:
                paint.letter_on(painter, _rectangle(pixels[index]), self._surface.fill(colours[index]), letters[index])

        self._surface.drawings.append(draw)

    def cells(self, kinds: np.ndarray, colours: Sequence[str]) -> None:
        """A grid that fills the plot, with its first row at the top. A kind is a place in `colours`, or -1 for none."""
        fills = [self._surface.fill(colour) for colour in colours]

        def draw(painter: QPainter) -> None:
            inside, (rows, columns) = self._inside, kinds.shape
            for kind, fill in enumerate(fills):
                # Each run down a column is one rectangle, and all are one shape, which has no seams.
                changes = np.diff(np.transpose(kinds == kind), axis=1, prepend=False, append=False)
                column, row = np.nonzero(changes)
                wide, tall = inside.width() / columns, inside.height() / rows
                left, top = inside.left() + wide * column[::2], inside.top() + tall * row[::2]
                paint.fill(painter, _rectangles(left, top, wide, tall * (row[1::2] - row[::2])), fill)

        self._surface.drawings.append(draw)

    def text(self, x: float, y: float, text: str, colour: str = "", anchor: float = 0.5) -> None:
        """One line, which begins at x with `anchor` 0, and ends there with 1."""

        def draw(painter: QPainter) -> None:
            across, down = self.to_pixels(x, y)
            at = QPointF(across[0] + 4 * (1 - 2 * anchor), down[0])
            paint.text(painter, at, text, colour or self._theme.text, anchor=anchor)

        self._surface.drawings.append(draw)

    def marks(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        tip: Callable[[int], str],
        target: Callable[[int], object],
        width: ArrayLike = 0,
        height: ArrayLike = 0,
    ) -> None:
        """Say what can be pointed at: points, or boxes centred on x and y. See Marks."""
        self._surface.marks.append(Marks(boxes_of(x, y, width, height), self.boxes_in_pixels, tip, target))

    def to_pixels(self, x: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        across, up = np.broadcast_arrays(np.atleast_1d(self.x.along(x)), self.y.along(y))
        return self._inside.left() + across * self._inside.width(), self._inside.bottom() - up * self._inside.height()

    def boxes_in_pixels(self, boxes: np.ndarray) -> np.ndarray:
        scale = self._inside.width() / (self.x.end - self.x.start), self._inside.height() / (self.y.end - self.y.start)
        return np.column_stack([*self.to_pixels(boxes[:, 0], boxes[:, 1]), boxes[:, 2:] * np.abs(scale)])

    def lay_out(self) -> float:
        """Make room for the axes. Returns the height that all their text would need."""
        area, lines = self._area, self._surface.lines
        self._x_label = lines(self.x.label, area.width() - 8, LABEL_SIZE, most=2)
        below = paint.height(self._x_label, LABEL_SIZE) + TICK + paint.LINE + 5
        height = max(1, area.height() - below - 8)
        self._y_label = lines(self.y.label, max(area.height() - 4, LEAST_HEIGHT), LABEL_SIZE, most=2)
        self._y_ticks = self._wrapped(self.y.ticks_within(height, is_level=False), height)
        widest = max((paint.width(line) for _, name in self._y_ticks for line in name), default=0)
        left = max(self.indent, paint.height(self._y_label, LABEL_SIZE) + widest + TICK + 9)
        width = max(1, area.width() - left - 18)
        self._x_ticks = self.x.ticks_within(width, is_level=True)
        overhangs = [
            paint.width(text) / 2 - width * (1 - float(self.x.along(value))) + 2 for value, text in self._x_ticks
        ]
        width = max(1, area.width() - left - max([8, *overhangs]))
        self._inside = QRectF(area.left() + left, area.top() + 8, width, height)
        return below + 8 + self._needed_inside()

    def _wrapped(self, ticks: list[Tick], height: float) -> list[tuple[float, list[str]]]:
        if not self.y.has_names:
            return [(value, [text]) for value, text in ticks]
        most = max(1, int(height / len(ticks) / paint.LINE))
        return [(value, self._surface.lines(name, 0.42 * self._area.width(), most=most)) for value, name in ticks]

    def _needed_inside(self) -> float:
        if not self.y.has_names:
            return LEAST_HEIGHT
        heights = np.array([paint.height(name) + 5 for _, name in self._y_ticks])
        return len(heights) * float(heights.max())

    def _paint_axes(self, painter: QPainter) -> None:
        theme, inside, area = self._theme, self._inside, self._area
        faint, grid = paint.pen(theme.faint, 1), paint.pen(theme.grid, 1)
        for value, text in self._x_ticks:
            x = round(self.to_pixels(value, 0)[0][0]) + 0.5
            ends = (inside.top(), inside.bottom()) if self.x.has_grid else (inside.bottom(), inside.bottom() + TICK)
            painter.setPen(grid if self.x.has_grid else faint)
            painter.drawLine(QPointF(x, ends[0]), QPointF(x, ends[1]))
            paint.text(painter, QPointF(x, inside.bottom() + TICK + 8), text, theme.muted)
        for value, name in self._y_ticks:
            y = round(self.to_pixels(0, value)[1][0]) + 0.5
            ends = (inside.left(), inside.right()) if self.y.has_grid else (inside.left() - TICK, inside.left())
            painter.setPen(grid if self.y.has_grid else faint)
            painter.drawLine(QPointF(ends[0], y), QPointF(ends[1], y))
            colour = theme.text if self.y.has_names else theme.muted
            paint.lines(painter, QPointF(inside.left() - TICK - 2, y), name, colour, anchor=1)
        painter.setPen(faint)
        painter.drawPolyline([inside.topLeft(), inside.bottomLeft(), inside.bottomRight()])

        middle = _centred(self._x_label, inside.center().x(), area.left(), area.right())
        at = QPointF(middle, area.bottom() - paint.height(self._x_label, LABEL_SIZE) / 2 - 1)
        paint.lines(painter, at, self._x_label, theme.text, size=LABEL_SIZE)
        middle = _centred(self._y_label, inside.center().y(), area.top(), area.bottom())
        painter.rotate(-90)
        at = QPointF(-middle, area.left() + paint.height(self._y_label, LABEL_SIZE) / 2 + 1)
        paint.lines(painter, at, self._y_label, theme.text, size=LABEL_SIZE)


def _centred(label: list[str], middle: float, low: float, high: float) -> float:
    """As near the `middle` as keeps the label between `low` and `high`."""
    half = max((paint.width(line, LABEL_SIZE) for line in label), default=0) / 2 + 1
    return min(max(middle, low + half), high - half)


def _rectangle(box: np.ndarray) -> QRectF:
    x, y, width, height = box.tolist()
    return QRectF(x - width / 2, y - height / 2, width, height)


def _rectangles(left: np.ndarray, top: np.ndarray, width: np.ndarray | float, height: np.ndarray) -> QPainterPath:
    """As one shape."""
    x, y = np.column_stack([left, left + width, left + width, left]), np.column_stack([top, top, *[top + height] * 2])
    shape = pg.arrayToQPath(x.ravel(), y.ravel(), np.tile([1, 1, 1, 0], len(left)))
    shape.setFillRule(Qt.FillRule.WindingFill)  # or two that overlap would cancel out
    return shape
