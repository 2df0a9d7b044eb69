"""A printed figure as PNG, PDF or SVG."""

from collections.abc import Callable

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from app.figures import paint
from app.figures.page import CM_PER_INCH, UNITS_PER_INCH, PrintedFigure
from app.support.fonts import choose_font, find_fonts
from app.support.theme import PAPER

DPI = 300


def ensure_application() -> None:
    """Drawing needs Qt running. With no window open, start it without a display, on the main thread."""
    if QApplication.instance() is None:
        find_fonts()
        QApplication(["tacticlens", "-platform", "offscreen"])
        choose_font()


def image(printed: PrintedFigure, dpi: float = DPI) -> QImage:
    scale = dpi / UNITS_PER_INCH
    picture = QImage((printed.size * scale).toSize(), QImage.Format.Format_RGB32)
    picture.setDevicePixelRatio(scale)
    _paint_on(printed, picture)
    picture.setDevicePixelRatio(1)
    picture.setDotsPerMeterX(round(100 * dpi / CM_PER_INCH))
    picture.setDotsPerMeterY(round(100 * dpi / CM_PER_INCH))
    return picture


def png_bytes(printed: PrintedFigure) -> bytes:
    buffer = QBuffer()
    image(printed).save(buffer, "PNG")  # type: ignore[call-overload]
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


def pdf_bytes(printed: PrintedFigure) -> bytes:
    buffer = QBuffer()
    page = QPageSize(printed.size / UNITS_PER_INCH, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    _paint_on(printed, pdf_writer(buffer, printed.figure.title, page))
    return bytes(buffer.data().data())


def svg_bytes(printed: PrintedFigure) -> bytes:
    buffer = QBuffer()
    generator = QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setTitle(printed.figure.title)
    generator.setDescription(printed.figure.description)
    generator.setResolution(UNITS_PER_INCH)
    generator.setSize(printed.size.toSize())
    generator.setViewBox(QRectF(QPointF(), printed.size))
    _paint_on(printed, generator)
    # The reader's computer may lack this one's font, and would then fall back on a serif.
    family = f'font-family="{paint.font().family()}'.encode()
    return bytes(buffer.data().data()).replace(family, family + b", Helvetica, Arial, sans-serif")


FORMATS: dict[str, tuple[str, Callable[[PrintedFigure], bytes]]] = {
    "png": (f"PNG at {DPI} dpi", png_bytes),
    "pdf": ("PDF", pdf_bytes),
    "svg": ("SVG", svg_bytes),
}


def _paint_on(printed: PrintedFigure, device: QPaintDevice) -> None:
    with QPainter(device) as painter:
        painter.fillRect(QRectF(QPointF(), printed.size).adjusted(0, 0, 1, 1), PAPER.surface)
        printed.paint(painter)
