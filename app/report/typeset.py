"""Text as strips that can be stacked on pages. Lengths are in pixels, 96 to the inch."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QTextLayout, QTextOption

from app.figures import paint
from app.support.theme import PAPER
from core.report.blocks import runs

WIDTH = 660
BODY, SMALL = 12, 10
LEADING = 1.45


@dataclass(frozen=True)
class Strip:
    """As wide as the text, and never split between pages. It draws itself with its top left corner at 0, 0."""

    height: float
    draw: Callable[[QPainter], object] = lambda painter: None
    keep: bool = False  # on the same page as the next strip
    header: "Strip | None" = None  # drawn above it if it begins a page


@dataclass(frozen=True)
class Run:
    text: str
    bold: bool = False
    italic: bool = False


def styled(text: str, header: bool = False, bold: bool = False) -> list[Run]:
    return [Run(piece, bold, symbol) for piece, symbol in runs(text, header)]


def gap(height: float, keep: bool = True) -> Strip:
    return Strip(height, keep=keep)


def kept(strips: Iterable[Strip]) -> list[Strip]:
    return [replace(strip, keep=True) for strip in strips]


def lines(
    text: Sequence[Run], size: int, colour: str = PAPER.text, left: float = 0, width: float = WIDTH, right: bool = False
) -> list[Strip]:
    """A wrapped paragraph, which leaves no single line at the top or bottom of a page."""
    words = "".join(run.text for run in text).replace("\r", " ").replace("\t", " ").replace("\n", "\u2028")
    layout = QTextLayout(words, font(size))
    option = QTextOption(Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    layout.setTextOption(option)
    layout.setCacheEnabled(True)
    layout.setFormats(_formats(text))
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
    layout.endLayout()

    def strip(number: int) -> Strip:
        def draw(painter: QPainter) -> None:
            line = layout.lineAt(number)
            painter.setPen(QColor(colour))
            line.draw(painter, QPointF(left, 1.08 * size - line.ascent()))

        count = layout.lineCount()
        return Strip(LEADING * size, draw, keep=count > 1 and number in (0, count - 2))

    return [strip(number) for number in range(layout.lineCount())]


def font(size: int) -> QFont:
    unhinted = paint.font(size)
    unhinted.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return unhinted


def stacked(strips: Sequence[Strip]) -> Strip:
    def draw(painter: QPainter) -> None:
        top = 0.0
        for strip in strips:
            place(painter, strip, top)
            top += strip.height

    return Strip(_height(strips), draw)


def layered(strips: Sequence[Strip], keep: bool = False) -> Strip:
    """Drawn over each other, the first at the back."""

    def draw(painter: QPainter) -> None:
        for strip in strips:
            place(painter, strip, 0)

    return Strip(max(strip.height for strip in strips), draw, keep)


def place(painter: QPainter, strip: Strip, top: float) -> None:
    painter.save()
    painter.translate(0, top)
    strip.draw(painter)
    painter.restore()


def paginate(strips: Iterable[Strip], room: float) -> list[list[Strip]]:
    pages: list[list[Strip]] = [[]]
    for group in _groups(strips, room):
        if pages[-1] and _height([*pages[-1], *group]) > room:
            pages.append([group[0].header] if group[0].header else [])
        pages[-1] += group
    return pages


def _groups(strips: Iterable[Strip], room: float) -> Iterator[list[Strip]]:
    """Strips that stay together, as far as one page holds them."""
    group: list[Strip] = []
    for strip in strips:
        header = group[0].header if group else None
        if group and (not group[-1].keep or _height([header or gap(0), *group, strip]) > room):
            yield group
            group = []
        group.append(strip)
    yield group


def _height(strips: Iterable[Strip]) -> float:
    return sum(strip.height for strip in strips)


def _formats(text: Sequence[Run]) -> list[QTextLayout.FormatRange]:
    formats, start = [], 0
    for run in text:
        span = QTextLayout.FormatRange()
        span.start, span.length = start, len(run.text.encode("utf-16-le", "replace")) // 2  # as Qt counts
        span.format.setFontItalic(run.italic)
        span.format.setFontWeight(QFont.Weight.Bold if run.bold else QFont.Weight.Normal)
        formats.append(span)
        start += span.length
    return formats
