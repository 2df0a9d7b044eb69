"""Text, chips, points and arrows for figures. Sizes are in pixels, whatever a screen's or a file's resolution."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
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
    QTextLayout,
    QTextOption,
    QTransform,
)

from app.figures.greys import FAINTEST_FILL, Hatched, stripes
from app.support.theme import ink, letter_font

SIZE = 11
LINE = SIZE + 2  # from one line of text to the next
SHAPES = ("o", "s", "t1", "d", "t", "+", "star", "x")  # pyqtgraph's names
DASHES = ((), (4, 2), (1, 1.5), (6, 1.5, 1, 1.5), (2, 3))  # lengths of dashes and gaps, in widths of the line


@cache
def _family() -> str:
    return QFontInfo(QGuiApplication.font()).family()


def font(size: int = SIZE, bold: bool = False) -> QFont:
    """A new one each time, since a font holds on to the glyphs of the thread that last used it."""
    chosen = QFont(_family())
    chosen.setPixelSize(size)
    chosen.setBold(bold)
    # Hinted text has other widths on screen than in a vector file.
    chosen.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return chosen


def width(words: str, size: int = SIZE, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold)).horizontalAdvance(words)


def height(lines: Sequence[str], size: int = SIZE) -> int:
    return len(lines) * (size + 2)


def elide(words: str, room: float, size: int = SIZE, bold: bool = False) -> str:
    return QFontMetricsF(font(size, bold)).elidedText(words, Qt.TextElideMode.ElideRight, room)


def wrap(words: str, room: float, size: int = SIZE, bold: bool = False) -> list[str]:
    """Lines that are no wider than `room`. A word is broken only if it would not fit on a line of its own."""
    words = " ".join(words.split())
    if width(words, size, bold) <= room:
        return [words] if words else []
    layout, option = QTextLayout(words, font(size, bold)), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    units, wrapped = words.encode("utf-16-le", "replace"), []  # which is what Qt counts
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(room)
        wrapped.append(units[2 * line.textStart() :][: 2 * line.textLength()].decode("utf-16-le").strip())
    layout.endLayout()
    return wrapped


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


def lines(
    painter: QPainter,
    at: QPointF,
    wrapped: Sequence[str],
    colour: str,
    *,
    size: int = SIZE,
    bold: bool = False,
    anchor: float = 0.5,
) -> None:
    """Like `text`, for several lines."""
    for place, line in enumerate(wrapped):
        down = QPointF(0, (place - (len(wrapped) - 1) / 2) * (size + 2))
        text(painter, at + down, line, colour, size=size, bold=bold, anchor=anchor)


def pen(colour: str, thickness: float, dash: int = 0) -> QPen:
    made = QPen(QColor(colour), thickness, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
    if pattern := DASHES[dash % len(DASHES)]:
        made.setDashPattern(pattern)
    return made


def shape(place: int) -> str:
    return SHAPES[place % len(SHAPES)]


def dot(painter: QPainter, at: QPointF, name: str, size: int, colour: QColor, edge: str) -> None:
    """`name` is one of SHAPES."""
    painter.setPen(QPen(QColor(edge), 0.8))
    painter.setBrush(colour)
    painter.drawPath(QTransform(size, 0, 0, size, at.x(), at.y()).map(Symbols[name]))


def fill(painter: QPainter, area: QPainterPath, colour: str) -> None:
    painter.fillPath(area, QColor(colour))
    for angle in colour.angles if isinstance(colour, Hatched) else ():
        painter.fillPath(area.intersected(stripes(area.boundingRect(), angle)), QColor(ink(colour)))


def fill_box(painter: QPainter, box: QRectF, colour: str) -> None:
    area = QPainterPath()
    area.addRect(box)
    fill(painter, area, colour)


def chip_width(letter: str) -> float:
    return max(16, width(letter, bold=True) + 6)


def chip(painter: QPainter, box: QRectF, colour: str, letter: str) -> None:
    """A block of colour that carries its letter if there is room."""
    area, rounding = QPainterPath(), 0 if isinstance(colour, Hatched) else 3
    area.addRoundedRect(box, rounding, rounding)
    fill(painter, area, colour)
    if colour == FAINTEST_FILL:
        painter.strokePath(area, pen("#aaaaaa", 0.8))
    letter_on(painter, box, colour, letter)


def letter_on(painter: QPainter, box: QRectF, colour: str, letter: str) -> None:
    """Write on a block of `colour`, as large as there is room for, if that can still be read."""
    sizes = range(int(min(SIZE, box.height())), 7, -1) if letter else ()
    if size := next((size for size in sizes if width(letter, size, True) + 1 <= box.width()), None):
        symbol(painter, box.center(), letter, colour, size)


def symbol(painter: QPainter, at: QPointF, letter: str, ground: str, size: int, is_letter: bool = True) -> None:
    """Centred on `at`, in the ink that reads best on the colour `ground`."""
    wide = width(letter, size, is_letter and not letter.islower())
    if isinstance(ground, Hatched):  # clear the stripes away
        painter.fillRect(QRectF(at.x() - wide / 2 - 0.5, at.y() - 0.42 * size, wide + 1, 0.84 * size), QColor(ground))
    painter.setFont(letter_font(font(size), letter) if is_letter else font(size))
    painter.setPen(QColor(ink(ground)))
    painter.drawText(QPointF(at.x() - wide / 2, at.y() + 0.35 * size), letter)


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
    painter.setPen(pen(colour, width, dashed))
    painter.drawPolyline(QPolygonF([point(each) for each in shaft]))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawPolygon(QPolygonF([point(each) for each in (tip, neck + side, neck - side)]))


def label(painter: QPainter, at: complex, words: str, colour: str, background: str) -> None:
    """Over whatever lies there."""
    wide = width(words) + 4
    painter.fillRect(QRectF(at.real - wide / 2, at.imag - 6, wide, 12), QColor(background))
    text(painter, point(at), words, colour)
