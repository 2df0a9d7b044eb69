"""How long each type of action takes, with τ as a line that can be dragged."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from app.figures import paint
from app.figures.base import Figure
from app.figures.canvas import Canvas
from app.figures.surface import Surface
from app.figures.view import FigureView
from app.support.theme import Theme, ink, mix, symbol_colours
from core.explore.preview import Durations, TypeDurations
from core.sequences.alphabet import Alphabet, Coding

ROW = 100  # the least height of one type
_SIDE, _HEAD, _HANDLE, _FOOT = 18, 22, 18, 22
_TICKS = {0.001: "1 ms", 0.01: "10 ms", 0.1: "0.1 s", 0.3: "0.3 s", 1: "1 s", 3: "3 s", 10: "10 s", 30: "30 s"}
_TICKS |= {60: "1 min", 180: "3 min", 600: "10 min", 3600: "1 h", 21600: "6 h", 86400: "1 day", 604800: "1 week"}


@dataclass(frozen=True, eq=False)
class Histograms(Figure):
    durations: Durations
    coding: Coding

    @property
    def title(self) -> str:
        return "How long actions take"

    @property
    def description(self) -> str:
        return "Each action type's durations on a log scale. Actions to the left of τ are short; at τ or later, long."

    def height_at(self, width: int) -> int:
        return 20 + 130 * len(self.durations.types)

    def x_of(self, seconds: float | np.ndarray, width: int) -> np.ndarray:
        return np.interp(np.log(seconds), np.log(self.durations.edges[[0, -1]]), [_SIDE, width - _SIDE])

    def seconds_at(self, x: float, width: int) -> float:
        """Rounded to what one would type."""
        seconds = np.exp(np.interp(x, [_SIDE, width - _SIDE], np.log(self.durations.edges[[0, -1]])))
        return max(0.01, round(float(f"{seconds:.2g}"), 2))

    def draw(self, canvas: Canvas) -> None:
        types = self.durations.types
        for durations, panel in zip(types, canvas.panels([""] * len(types), columns=1), strict=True):
            key = sum(paint.width(f"{band} 100%") + 30 for _, _, band in self.bands(durations, canvas.theme))
            name = canvas.surface.lines(durations.type.name, max(50, panel.width - key - 2 * _SIDE), 12, bold=True)
            above = paint.height(name[1:], 12)
            panel.require(ROW + above)
            panel.write(QPointF(_SIDE, 10 + above / 2), name, canvas.theme.text, 12, bold=True, anchor=0)
            area = QRectF(0, above, panel.width, panel.height - above)
            panel.drawing(partial(self._row, canvas.surface, area, durations))

    def bands(self, durations: TypeDurations, theme: Theme) -> list[tuple[str, str, str]]:
        """The colour, letter and name of what lies between one type's lines."""
        alphabet = Alphabet.of([each.type for each in self.durations.types], self.coding)
        coloured = zip(alphabet.symbols, symbol_colours(alphabet), strict=True)
        return [(colour, symbol.letter, symbol.band) for symbol, colour in coloured if symbol.type == durations.type]

    def handle_text(self, seconds: float) -> str:
        return f"τ = {seconds:g} s"

    def _row(self, surface: Surface, area: QRectF, durations: TypeDurations, painter: QPainter) -> None:
        theme = surface.theme
        bands = self.bands(durations, theme)
        if surface.is_grey:  # each row has its own key
            greys = (mix(theme.faint, theme.accent, step) for step in np.linspace(0, 1, len(bands)))
            bands = [(grey, letter, name) for grey, (_, letter, name) in zip(greys, bands, strict=True)]
        width, tau = int(area.width()), self.coding.tau_of(durations.type)
        plot = area.adjusted(_SIDE, _HEAD + _HANDLE, -_SIDE, -_FOOT)
        right, y = plot.right(), area.top() + 10
        for (colour, letter, band), share in reversed(list(zip(bands, durations.shares(tau), strict=True))):
            words = f"{band} {share:.0%}"
            right -= paint.width(f"{band} 100%")
            paint.text(painter, QPointF(right, y), words, theme.muted, anchor=0)
            right -= paint.chip_width(letter) + 4
            paint.chip(painter, QRectF(right, y - 8, paint.chip_width(letter), 16), colour, letter)
            right -= 8

        edges, cuts = self.x_of(self.durations.edges, width), self.x_of(np.array(tau), width)
        density = durations.counts / np.diff(edges)
        limits = [plot.left(), *cuts, plot.right()]
        for left, end, tall in zip(edges[:-1], edges[1:], plot.height() * density / (density.max() or 1), strict=True):
            for (colour, _, _), low, high in zip(bands, limits[:-1], limits[1:], strict=True):
                start, stop = round(max(left, low)), round(min(end - 1, high))
                if stop > start:
                    painter.fillRect(QRectF(start, plot.bottom() - tall, stop - start, tall), QColor(colour))
        self._axis(painter, theme, plot, width)
        self._lines(painter, theme, plot, tau, cuts)

    def _axis(self, painter: QPainter, theme: Theme, plot: QRectF, width: int) -> None:
        painter.fillRect(QRectF(plot.left(), plot.bottom(), plot.width(), 1), QColor(theme.faint))
        low, high = self.durations.edges[[0, -1]]
        free = 0.0
        for seconds, words in _TICKS.items():
            x = float(self.x_of(seconds, width))
            if low <= seconds <= high and x - paint.width(words) / 2 > free:
                painter.fillRect(QRectF(round(x), plot.bottom(), 1, 4), QColor(theme.faint))
                paint.text(painter, QPointF(x, plot.bottom() + 11), words, theme.muted)
                free = x + paint.width(words) / 2 + 8

    def _lines(self, painter: QPainter, theme: Theme, plot: QRectF, tau: tuple[float, ...], cuts: np.ndarray) -> None:
        for index, (seconds, x) in enumerate(zip(tau, cuts.tolist(), strict=True)):
            painter.setPen(QPen(QColor(theme.text), 2))
            painter.drawLine(QPointF(x, plot.top() - 4), QPointF(x, plot.bottom()))
            words = self.handle_text(seconds)
            size = paint.width(words, bold=True) + 14
            # Two handles face away from each other, so that they never overlap.
            left = x - size / 2 if len(tau) == 1 else (x - size + 1, x - 1)[index]
            handle = QRectF(min(max(left, 0), plot.right() + _SIDE - size), plot.top() - _HANDLE, size, 17)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.text))
            painter.drawRoundedRect(handle, 4, 4)
            paint.text(painter, handle.center(), words, ink(theme.text), bold=True)


class HistogramView(FigureView):
    """Pressing anywhere on a type's histogram takes hold of its nearest line."""

    dragged = Signal(int, int, float)  # the action type, which of its lines, and the seconds
    released = Signal()

    def __init__(self, heading: str = "Drag the line to move τ") -> None:
        super().__init__(heading, ROW)
        self._held: tuple[int, int] | None = None
        self.sheet.installEventFilter(self)
        self.sheet.setCursor(Qt.CursorShape.SplitHCursor)
        self.sheet.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keyboard has the fields above it

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent) or not isinstance(figure := self.figure, Histograms):
            return False
        at, size = event.position(), self.sheet.size()
        if event.type() == QEvent.Type.MouseButtonPress and event.button() == Qt.MouseButton.LeftButton:
            types = figure.durations.types
            row = min(int(at.y() / size.height() * len(types)), len(types) - 1)
            lines = figure.x_of(np.array(figure.coding.tau_of(types[row].type)), size.width())
            self._held = (row, int(np.abs(lines - at.x()).argmin())) if len(lines) else None
        elif event.type() == QEvent.Type.MouseButtonRelease and self._held:
            self._held = None
            self.released.emit()
        if self._held:
            self.dragged.emit(*self._held, figure.seconds_at(at.x(), size.width()))
        return False
