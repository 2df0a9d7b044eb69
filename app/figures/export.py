"""A figure as PNG, PDF or SVG, on white whatever the theme. Call these in the main thread, which owns all widgets."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPainterPath, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication
from shiboken6 import Shiboken

from app.figures import paint
from app.figures.base import Canvas, Figure
from app.support.collector import no_collection
from app.support.theme import PAPER

DPI = 300
UNITS_PER_INCH = 96
METRES_PER_INCH = 0.0254


def ensure_application() -> None:
    """Drawing needs Qt running. With no window open, start it without a display."""
    if QApplication.instance() is None:
        if os.name == "nt":  # without a display, Qt finds no fonts there by itself
            os.environ.setdefault("QT_QPA_FONTDIR", os.environ["SYSTEMROOT"] + r"\Fonts")
        QApplication(["tacticlens", "-platform", "offscreen"])


def image(figure: Figure) -> QImage:
    ensure_application()
    scale = DPI / UNITS_PER_INCH
    picture = QImage(QSize(*figure.size) * scale, QImage.Format.Format_RGB32)
    picture.fill(PAPER.surface)
    picture.setDevicePixelRatio(scale)
    paint_on(figure, picture)
    picture.setDevicePixelRatio(1)
    picture.setDotsPerMeterX(round(DPI / METRES_PER_INCH))
    picture.setDotsPerMeterY(round(DPI / METRES_PER_INCH))
    return picture


def png_bytes(figure: Figure) -> bytes:
    buffer = QBuffer()
    image(figure).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def pdf_writer(buffer: QBuffer, title: str, page: QPageSize) -> QPdfWriter:
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("TacticLens")
    writer.setResolution(UNITS_PER_INCH)
    writer.setPageSize(page)
    writer.setPageMargins(QMarginsF())
    return writer


def pdf_bytes(figure: Figure) -> bytes:
    ensure_application()
    buffer, inches = QBuffer(), QSizeF(*figure.size) / UNITS_PER_INCH
    page = QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    writer = pdf_writer(buffer, figure.title, page)
    paint_on(figure, writer)
    return bytes(buffer.data().data())


def svg_bytes(figure: Figure) -> bytes:
    ensure_application()
    buffer = QBuffer()
    generator = QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setTitle(figure.title)
    generator.setDescription(figure.description)
    generator.setResolution(UNITS_PER_INCH)
    generator.setSize(QSize(*figure.size))
    generator.setViewBox(QRect(0, 0, *figure.size))
    paint_on(figure, generator)
    # The reader's computer may lack this one's font, and would then fall back on a serif.
    family = f'font-family="{paint.font().family()}'.encode()
    return bytes(buffer.data().data()).replace(family, family + b", Helvetica, Arial, sans-serif")


FORMATS: dict[str, tuple[str, Callable[[Figure], bytes]]] = {
    "png": (f"PNG at {DPI} dpi", png_bytes),
    "pdf": ("PDF", pdf_bytes),
    "svg": ("SVG", svg_bytes),
}


class _PagePainter(QPainter):
    """Gives lines a width on the page. pyqtgraph's are so many device pixels wide: hairlines at 300 dpi."""

    def drawPath(self, path: QPainterPath) -> None:
        pen = self.pen()
        self.save()
        if pen.isCosmetic():
            path = self.worldTransform().map(path)
            self.setWorldMatrixEnabled(False)
            pen.setCosmetic(False)
            pen.setWidthF(pen.widthF() or 1)
            self.setPen(pen)
        super().drawPath(path)
        self.restore()

    def drawLine(self, start: QPointF, end: QPointF) -> None:  # type: ignore[override]
        line = QPainterPath(start)
        line.lineTo(end)
        self.drawPath(line)


def paint_on(figure: Figure, device: QPaintDevice) -> None:
    with no_collection(), _drawn(figure) as view, _PagePainter(device) as painter:
        page = QRectF(0, 0, *figure.size)
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.fillRect(page, PAPER.surface)
        view.scene().render(painter, page, page)


@contextmanager
def _drawn(figure: Figure) -> Iterator[pg.GraphicsView]:
    view = pg.GraphicsView()
    view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    view.resize(*figure.size)
    view.show()
    canvas = Canvas(view, PAPER, *figure.size)
    try:
        if figure.simulated:
            canvas.footnote("Simulated data")
        canvas.show(figure)
        for item in view.scene().items():
            if hasattr(item, "setExportMode"):  # points are otherwise stamped from a bitmap
                item.setExportMode(True, {"antialias": True})
        yield view
    finally:
        canvas.close()
        Shiboken.delete(view)
