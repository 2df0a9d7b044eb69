"""The key below a figure."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from app.figures import paint
from app.figures.greys import Hatched
from app.figures.surface import Surface

ROW, MARGIN, SAMPLE = 20, 6, 30  # pixels


class KeyEntry(NamedTuple):
    colour: str
    letter: str  # or number, written on the colour
    name: str
    line: int | None = None  # if it stands for a line and not an area, its place in paint.SHAPES and paint.DASHES


class FigureKey:
    """Entries run on like words. On a screen, those beyond a height of `most` are only counted."""

    def __init__(self, surface: Surface, entries: Sequence[KeyEntry], width: float, most: float) -> None:
        self._surface = surface
        self._placed: list[tuple[QRectF, KeyEntry, list[str]]] = []
        x = top = self.height = 0.0
        for entry in entries:
            if entry.line is None:
                entry = entry._replace(colour=surface.fill(entry.colour))
                sample = paint.chip_width(entry.letter) + 12 * isinstance(entry.colour, Hatched)  # to show its stripes
            else:
                entry, sample = entry._replace(colour=surface.stroke(entry.colour)), SAMPLE
            name = surface.lines(entry.name, width - sample - 4 - 2 * MARGIN)
            whole = sample + 4 + max(map(paint.width, name), default=0)
            if x and x + whole > width - 2 * MARGIN:
                x, top = 0, self.height
            if top and not x and top + 2 * ROW > most and not surface.is_paper:
                rest = KeyEntry(surface.theme.surface, "…", f"and {len(entries) - len(self._placed)} more")
                self._place(QRectF(MARGIN, top + 2, 16, 16), rest, [rest.name])
                break
            self._place(QRectF(MARGIN + x, top + 2, sample, 16), entry, name)
            x += whole + 12

    def _place(self, box: QRectF, entry: KeyEntry, name: list[str]) -> None:
        self._placed.append((box, entry, name))
        self.height = max(self.height, box.top() - 2 + ROW + paint.height(name[1:]))

    def paint(self, painter: QPainter) -> None:
        theme = self._surface.theme
        for box, entry, name in self._placed:
            middle = box.center()
            if entry.line is None:
                paint.chip(painter, box, entry.colour, entry.letter)
            else:
                painter.setPen(paint.pen(entry.colour, 2, entry.line * self._surface.is_grey))
                painter.drawLine(QPointF(box.left(), middle.y()), QPointF(box.right(), middle.y()))
                paint.dot(painter, middle, paint.shape(entry.line), 8, QColor(entry.colour), theme.surface)
            at = QPointF(box.right() + 4, middle.y() + paint.height(name[1:]) / 2)
            paint.lines(painter, at, name, theme.muted, anchor=0)
