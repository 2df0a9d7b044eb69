"""A figure, and the canvas it is drawn on: the same code draws it for the screen and for export."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from shiboken6 import Shiboken

from app.figures import paint
from app.figures.marks import Marks, to_pixels
from app.support.theme import Theme, symbol_colours

if TYPE_CHECKING:
    from core.sequences.alphabet import Alphabet

T = TypeVar("T")
LEGEND_ROW = 20

pg.setConfigOption("antialias", True)


@dataclass(frozen=True, eq=False)
class Figure(ABC):
    """A picture as a value. All its text is plain."""

    simulated: bool = field(default=False, kw_only=True)  # an export then says so

    @property
    @abstractmethod
    def title(self) -> str:
        """Its caption, its accessible name, and the name of its file."""

    @property
    def description(self) -> str:
        """How to read it, in a sentence or two."""
        return ""

    @property
    def size(self) -> tuple[int, int]:
        """Its width and height when exported, at 96 to the inch."""
        return 620, 360

    def height_at(self, width: int) -> int:
        """How tall it should be on a screen that gives it this width."""
        return self.size[1]

    @abstractmethod
    def draw(self, canvas: "Canvas") -> None:
        """Called afresh whenever the size or the theme changes."""


class Canvas:
    """A sheet of a known size. Add legends first: they take their room from the bottom."""

    def __init__(self, view: pg.GraphicsView, theme: Theme, width: int, height: int) -> None:
        self.theme, self.width, self.height = theme, width, height
        self.all_marks: list[Marks] = []
        self._plots: list[pg.PlotItem] = []
        self._drawings: list[_Drawing] = []
        self._results: dict[Hashable, Any] = {}
        self._inherited: dict[Hashable, Any] = {}
        self._root = pg.GraphicsWidget()
        view.setBackground(theme.surface)
        view.setAntialiasing(True)
        view.addItem(self._root)
        self._grid = pg.GraphicsLayout(self._root)
        self._grid.setContentsMargins(2, 8, 16, 2)

    def reuse(self, work: Callable[..., T], *arguments: Hashable) -> T:
        """`work(*arguments)`, not done again if the canvas that this one replaces has done it."""
        key = work, arguments
        self._results[key] = self._inherited[key] if key in self._inherited else work(*arguments)
        return self._results[key]

    def plot(self, x_label: str = "", y_label: str = "", *, row: int = 0, column: int = 0, grid: str = "y") -> Any:
        """A pyqtgraph PlotItem in the theme's colours. `grid` holds the axes, x or y, whose ticks get grid lines."""
        plot = self._grid.addPlot(
            row, column, enableMenu=False, axisItems={side: _Axis(side) for side in ("left", "bottom")}
        )
        plot.setMouseEnabled(False, False)
        plot.hideButtons()
        for side, name, label in (("bottom", "x", x_label), ("left", "y", y_label)):
            axis = plot.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(self.theme.faint)
            axis.setTextPen(self.theme.muted)
            axis.setTickPen(self.theme.grid if name in grid else self.theme.faint)
            axis.setStyle(tickFont=paint.font(), tickLength=4, maxTickLevel=0, maxTextLevel=0, tickAlpha=255)
            axis.setStyle(hideOverlappingLabels=False)
            axis.setGrid(255 if name in grid else False)
            axis.setZValue(-1000)
            if label:
                room = self.width - 70 if name == "x" else self.height - 40
                axis.label.setFont(paint.font(12))
                axis.setLabel(escape(paint.elide(label, room, 12)), color=self.theme.text)
        self._plots.append(plot)
        return plot

    def categories(
        self, plot: Any, side: str, labels: Sequence[str], room: float, at: np.ndarray | None = None
    ) -> None:
        """Name the positions 0, 1, 2… of an axis, or those given, each in at most `room` pixels."""
        shown = [paint.elide(label, room) for label in labels]
        axis = plot.getAxis(side)
        axis.setTicks([list(zip(range(len(shown)) if at is None else at.tolist(), shown, strict=True))])
        axis.setTextPen(self.theme.text)
        if side == "left":
            axis.setWidth(max(map(paint.width, shown), default=0) + (28 if axis.label.isVisible() else 12))

    def percent(self, plot: Any, side: str) -> None:
        """Write an axis of fractions as percentages."""
        plot.getAxis(side).tickStrings = lambda values, *_: [f"{round(100 * value, 4):zg}%" for value in values]

    def text(
        self, plot: Any, x: float, y: float, text: str, anchor: tuple[float, float] = (0.5, 0.5), colour: str = ""
    ) -> None:
        item = pg.TextItem(text, colour or self.theme.text, anchor=anchor)
        item.setFont(paint.font())
        item.setPos(x, y)
        plot.addItem(item, ignoreBounds=True)

    def drawing(self, draw: Callable[[QPainter], None]) -> None:
        """Paint in the canvas's own pixels, above the plots."""
        self._drawings.append(_Drawing(self._root, QRectF(0, 0, self.width, self.height), draw))

    def blocks(
        self,
        plot: Any,
        x: ArrayLike,
        y: ArrayLike,
        width: ArrayLike,
        height: ArrayLike,
        colours: Sequence[str],
        letters: Sequence[str] = (),
    ) -> None:
        """Bars or tiles centred on x and y, each with its letter if that fits. They do not set the plot's range."""
        boxes = _boxes(x, y, width, height)

        def draw(painter: QPainter) -> None:
            for index, (left, top, wide, tall) in enumerate(to_pixels(plot.vb, boxes)):
                if wide > 0 and tall > 0:
                    box = QRectF(left - wide / 2, top - tall / 2, wide, tall)
                    painter.fillRect(box, QColor(colours[index]))
                    if letters:
                        paint.letter_on(painter, box, colours[index], letters[index])

        self.drawing(draw)

    def legend(self, entries: Sequence[tuple[str, str, str]]) -> None:
        """Entries are a colour, the letter or number written on it, and a name."""
        placed, x, y = [], 0.0, 0
        for colour, letter, name in entries:
            chip = paint.chip_width(letter)
            name = paint.elide(name, self.width - chip - 24)
            width = chip + 4 + paint.width(name)
            if x and x + width > self.width - 16:
                x, y = 0, y + LEGEND_ROW
            placed.append((QRectF(8 + x, y + 2, chip, 16), colour, letter, name))
            x += width + 12
        lowest = max(self.height // 2 // LEGEND_ROW - 1, 1) * LEGEND_ROW
        if y > lowest:  # it would crowd out the picture, whose tooltips name every mark anyway
            placed, y = [entry for entry in placed if entry[0].top() < lowest], lowest
            placed.append((QRectF(8, y + 2, 16, 16), self.theme.surface, "…", f"and {len(entries) - len(placed)} more"))
        top = self.height - y - LEGEND_ROW - 2

        def draw(painter: QPainter) -> None:
            painter.translate(0, top)
            for box, colour, letter, name in placed:
                paint.chip(painter, box, colour, letter)
                paint.text(painter, QPointF(box.right() + 4, box.center().y()), name, self.theme.muted, anchor=0)

        self.drawing(draw)
        self.height = top - 4

    def symbol_legend(self, alphabet: "Alphabet", shown: Sequence[int] | np.ndarray | None = None) -> None:
        """The key to an alphabet, or to those of its symbols that are `shown`."""
        colours, symbols = symbol_colours(alphabet), alphabet.symbols
        indices = range(len(alphabet)) if shown is None else shown
        self.legend([(colours[index], symbols[index].letter, symbols[index].name) for index in indices])

    def footnote(self, text: str) -> None:
        """A quiet line at the bottom."""
        at = QPointF(8, self.height - 9)
        text = paint.elide(text, self.width - 16, 10)
        self.drawing(lambda painter: paint.text(painter, at, text, self.theme.muted, size=10, anchor=0))
        self.height -= 18

    def message(self, text: str) -> None:
        """In place of a picture, say why there is none."""
        at = QPointF(self.width / 2, self.height / 2)
        self.drawing(lambda painter: paint.text(painter, at, text, self.theme.muted, size=12))

    def marks(
        self,
        plot: Any,
        x: ArrayLike,
        y: ArrayLike,
        *,
        tip: Callable[[int], str],
        target: Callable[[int], object] | None = None,
        width: ArrayLike = 0,
        height: ArrayLike = 0,
    ) -> None:
        """Say what can be pointed at: points or boxes centred on x and y, in `plot`'s units or, with None, in pixels.

        Each has a plain-text `tip`. Clicking it, or Enter, hands its `target` to the panel.
        """
        self.all_marks.append(Marks(plot.vb if plot else None, _boxes(x, y, width, height), tip, target))

    def show(self, figure: Figure, replaces: "Canvas | None" = None) -> None:
        self._inherited = replaces._results if replaces else {}
        figure.draw(self)
        self._inherited = {}
        self._grid.setGeometry(0, 0, self.width, self.height)
        # An axis learns how wide its numbers are only by being painted, and an export is painted just once.
        scratch = QImage(1, 1, QImage.Format.Format_RGB32)
        self._lay_out()
        with QPainter(scratch) as painter:
            for plot in self._plots:
                if plot.getAxis("left").isVisible():
                    plot.getAxis("left").generateDrawSpecs(painter)
        self._lay_out()

    def _lay_out(self) -> None:
        self._grid.layout.activate()
        for plot in self._plots:
            plot.layout.activate()
        self._root.scene().prepareForPaint()

    def close(self) -> None:
        """Free its items now. Garbage is freed at any moment, and `deleteLater` needs an event loop."""
        for plot in self._plots:
            Shiboken.delete(plot.ctrlMenu)
        self._root.scene().removeItem(self._root)
        Shiboken.delete(self._root)


def _boxes(*parts: ArrayLike) -> np.ndarray:
    return np.column_stack(np.broadcast_arrays(*map(np.atleast_1d, parts))).astype(float)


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


class _Drawing(pg.GraphicsObject):
    def __init__(self, parent: pg.GraphicsWidget, bounds: QRectF, draw: Callable[[QPainter], None]) -> None:
        self._bounds, self._draw = bounds, draw
        super().__init__(parent)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw(painter)
