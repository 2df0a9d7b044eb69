"""The report as an A4 PDF of real text and vector figures. Qt's rich text sets the web page's own markup.

Each block is a document of its own. That lets a heading stay with what follows it, which Qt cannot do by itself.
"""

import math
from collections.abc import Sequence
from typing import Any

from markupsafe import Markup
from PySide6.QtCore import QBuffer, QPointF, QRectF, QSizeF
from PySide6.QtGui import QFont, QPageSize, QPainter, QPdfWriter, QTextDocument

from app.figures import paint
from app.figures.export import pdf_writer
from app.report.figures import Picture, Pictures
from app.report.html import templates
from app.support.theme import PAPER
from core.jobs import Job
from core.report.blocks import Block, Commonest, FigureSlot, Heading, Paragraph, Report, Section

LEFT, TOP, WIDTH, HEIGHT = 67, 52, 660, 1008  # of the text, on a page of 794 × 1123
FIGURE_WIDTH, FIGURE_HEIGHT = 605, 760
GAP = 8  # between two blocks

Part = QTextDocument | Picture


def pdf_bytes(report: Report, pictures: Pictures, job: Job) -> bytes:
    buffer = QBuffer()
    writer = pdf_writer(buffer, report.title, QPageSize(QPageSize.PageSizeId.A4))
    with QPainter(writer) as painter:
        pages, together = _Pages(writer, painter, report.footer), list[Part]()
        title = Markup('<p class="brand">TacticLens report</p><h1>{}</h1><p class="quiet">{}</p>')
        pages.add([_document(title.format(report.title, report.subtitle), writer)])
        for place, block in enumerate(report.blocks):
            job.report(place / len(report.blocks), "Setting the pages")
            together += _parts(block, pictures, writer)
            if not _keeps_with_next(block):
                pages.add(together)
                together = []
        pages.add(together)
    return bytes(buffer.data().data())


def _keeps_with_next(block: Block) -> bool:
    """A tactic's commonest sequences are read beside its model."""
    return isinstance(block, Section | Heading | Commonest) or (isinstance(block, Paragraph) and block.introduces)


def _parts(block: Block, pictures: Pictures, writer: QPdfWriter) -> list[Part]:
    markup: Any = templates().get_template("blocks.html").module
    if not isinstance(block, FigureSlot):
        return [_document(markup.block(block), writer)]
    if (picture := pictures.get(block)) is None:
        return []
    note = [_document(markup.note(picture.note), writer)] if picture.note else []
    return [_document(markup.caption("Figure", picture.number, picture.title), writer), picture, *note]


def _document(markup: str, writer: QPdfWriter) -> QTextDocument:
    document, font = QTextDocument(), paint.font(12)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    document.documentLayout().setPaintDevice(writer)
    document.setDefaultFont(font)
    document.setUseDesignMetrics(True)
    document.setDocumentMargin(0)
    document.setDefaultStyleSheet(templates().get_template("pdf.css").render())
    document.setHtml(markup)
    document.setPageSize(QSizeF(WIDTH, HEIGHT))
    return document


def _above(part: Part) -> float:
    """Qt leaves out the top margin of a document's first paragraph."""
    return GAP if isinstance(part, Picture) else max(GAP, part.firstBlock().blockFormat().topMargin())


def _height(part: Part) -> float:
    if isinstance(part, Picture):
        return part.size_within(FIGURE_WIDTH, FIGURE_HEIGHT)[1]
    layout, last = part.documentLayout(), part.lastBlock()
    boxes = [layout.frameBoundingRect(table) for table in part.rootFrame().childFrames()]
    if last.text():  # Qt ends a table with an empty paragraph
        boxes.append(layout.blockBoundingRect(last))
    return max((box.bottom() for box in boxes), default=0)


class _Pages:
    def __init__(self, writer: QPdfWriter, painter: QPainter, footer: str) -> None:
        self._writer, self._painter, self._footer = writer, painter, footer
        self._number, self._filled = 1, 0.0
        painter.translate(LEFT, TOP)
        self._write_footer()

    def add(self, parts: Sequence[Part]) -> None:
        """On this page if they fit, or else from the top of the next. Qt breaks a table that is longer than a page."""
        if self._filled and self._filled + sum(_above(part) + _height(part) for part in parts) > HEIGHT:
            self._turn()
        for part in parts:
            top = self._filled + _above(part) * bool(self._filled)
            if isinstance(part, Picture):
                self._draw(part, top)
            else:
                self._write(part, top)

    def _draw(self, picture: Picture, top: float) -> None:
        width, height = picture.size_within(FIGURE_WIDTH, FIGURE_HEIGHT)
        scale = width / picture.printed.size.width()
        self._painter.save()
        self._painter.translate((WIDTH - width) / 2, top)
        self._painter.scale(scale, scale)
        picture.printed.paint(self._painter)
        self._painter.restore()
        self._filled = top + height

    def _write(self, document: QTextDocument, top: float) -> None:
        if top + _height(document) > HEIGHT:  # its pages are shorter, by what stands above it on the first
            document.setPageSize(QSizeF(WIDTH, HEIGHT - top))
        room, height = document.pageSize().height(), _height(document)
        for page in range(math.ceil(height / room)):
            if page:
                self._turn()
                top = 0
            self._painter.save()
            self._painter.translate(0, top - page * room)
            document.drawContents(self._painter, QRectF(0, page * room, WIDTH, room))
            self._painter.restore()
            self._filled = top + height - page * room

    def _turn(self) -> None:
        self._writer.newPage()
        self._number, self._filled = self._number + 1, 0
        self._write_footer()

    def _write_footer(self) -> None:
        paint.text(self._painter, QPointF(0, HEIGHT + 24), self._footer, PAPER.muted, size=9, anchor=0)
        paint.text(self._painter, QPointF(WIDTH, HEIGHT + 24), str(self._number), PAPER.muted, size=9, anchor=1)
