"""Text and chips for figures. Sizes are in pixels, so that they do not depend on a screen's or a file's resolution."""

from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontInfo,
    QFontMetricsF,
    QGuiApplication,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
)

from app.support.theme import ink, letter_font

SIZE = 11


@cache
def font(size: int = SIZE, bold: bool = False) -> QFont:
    chosen = QFont(QFontInfo(QGuiApplication.font()).family())
    chosen.setPixelSize(size)
    chosen.setBold(bold)
    # Hinted text has other widths on screen than in a vector file.
    chosen.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return chosen


def width(words: str, size: int = SIZE, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold)).horizontalAdvance(words)


def elide(words: str, room: float, size: int = SIZE) -> str:
    """On one line, and cut short if need be."""
    return QFontMetricsF(font(size)).elidedText(" ".join(words.split()), Qt.TextElideMode.ElideRight, room)


def text(
    painter: QPainter,
    at: QPointF,
    words: str,
    colour: str,
    *,
    size: int = SIZE,
    bold: bool = False,
    anchor: float = 0.5,
) -> None:
    """One line, centred vertically on `at`. Its left end is there with `anchor` 0, and its right end with 1."""
    painter.setFont(font(size, bold))
    painter.setPen(QColor(colour))
    painter.drawText(QPointF(at.x() - anchor * width(words, size, bold), at.y() + 0.35 * size), words)


def chip_width(letter: str) -> float:
    return max(16, width(letter, bold=True) + 6)


def chip(painter: QPainter, box: QRectF, colour: str, letter: str) -> None:
    """A block of colour that carries its letter if there is room."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(box, 3, 3)
    letter_on(painter, box, colour, letter)


def letter_on(painter: QPainter, box: QRectF, colour: str, letter: str) -> None:
    """Write on a block of `colour`, if there is room."""
    size = int(min(SIZE, box.height()))
    if size >= 8 and width(letter, size, True) <= box.width():
        symbol(painter, box.center(), letter, ink(colour), size)


def symbol(painter: QPainter, at: QPointF, letter: str, colour: str, size: int) -> None:
    """Centred on `at`."""
    painter.setFont(letter_font(font(size), letter))
    painter.setPen(QColor(colour))
    painter.drawText(QPointF(at.x() - width(letter, size, not letter.islower()) / 2, at.y() + 0.35 * size), letter)


def ribbon(start: QPointF, end: QPointF, width: float) -> QPainterPath:
    down, bend = QPointF(0, max(width, 0.5)), QPointF((end.x() - start.x()) / 2, 0)
    path = QPainterPath(start)
    path.cubicTo(start + bend, end - bend, end)
    path.lineTo(end + down)
    path.cubicTo(end + down - bend, start + down + bend, start + down)
    path.closeSubpath()
    return path


def point(place: complex) -> QPointF:
    return QPointF(place.real, place.imag)


def arrow(painter: QPainter, points: np.ndarray, width: float, colour: str, dashed: bool = False) -> None:
    """Along points that are complex numbers, with its head at the last."""
    tip, head = points[-1], 6 + 1.1 * width
    left = np.append(np.abs(np.diff(points))[::-1].cumsum()[::-1], 0)  # the way still to go to the tip
    neck = complex(np.interp(-head, -left, points))
    side = 1j * (tip - neck) / (abs(tip - neck) or 1) * (2.2 + 0.75 * width)
    shaft = [*points[left > head], neck, neck + (tip - neck) / 10]
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    painter.setPen(QPen(QColor(colour), width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin))
    painter.drawPolyline(QPolygonF([point(each) for each in shaft]))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawPolygon(QPolygonF([point(each) for each in (tip, neck + side, neck - side)]))


def label(painter: QPainter, at: complex, words: str, colour: str, background: str) -> None:
    """Over whatever lies there."""
    wide = width(words) + 4
    painter.fillRect(QRectF(at.real - wide / 2, at.imag - 6, wide, 12), QColor(background))
    text(painter, point(at), words, colour)
