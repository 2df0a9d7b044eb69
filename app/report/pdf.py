"""The report as an A4 PDF of real text and vector figures. It uses no widget, so any thread may write it."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QBuffer, QRectF, Qt
from PySide6.QtGui import QColor, QPageSize, QPainter, QPen, QPicture

from app.figures import paint
from app.figures.base import Figure
from app.figures.export import UNITS_PER_INCH, paint_on, pdf_writer
from app.report.look import TONES
from app.report.pdf_symbols import commonest, key
from app.report.pdf_table import rule, table_strips
from app.report.typeset import (
    BODY,
    SMALL,
    WIDTH,
    Run,
    Strip,
    gap,
    kept,
    layered,
    lines,
    paginate,
    place,
    stacked,
    styled,
)
from app.support import theme
from app.support.theme import PAPER
from core.jobs import Job
from core.report import blocks

LEFT, TOP, ROOM = 67, 52, 1008  # of a page of 794 × 1123
FIGURE_SCALE = 0.8  # brings a figure's lettering down to the size of the notes
TALLEST_FIGURE = 640


def recording(figure: Figure) -> bytes:
    """A figure's strokes, to be replayed on a page. Qt's SVG renderer would outline every filled shape there."""
    picture, buffer = QPicture(), QBuffer()
    paint_on(figure, picture)
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    picture.save(buffer)
    return bytes(buffer.data().data())


def pdf_bytes(report: blocks.Report, job: Job) -> bytes:
    """Its pictures must be recordings."""
    pages = paginate(_flow(report, job), ROOM)
    buffer = QBuffer()
    writer = pdf_writer(buffer, report.title, QPageSize(QPageSize.PageSizeId.A4))
    with QPainter(writer) as painter:
        painter.translate(LEFT, TOP)
        for number, page in enumerate(pages, 1):
            job.report(number / len(pages), "Setting the pages")
            if number > 1:
                writer.newPage()
            place(painter, stacked(page), 0)
            footer = lines([Run(report.footer)], 9, PAPER.muted)[0]
            count = lines([Run(f"{number} of {len(pages)}")], 9, PAPER.muted, right=True)[0]
            place(painter, layered([footer, count]), ROOM + 16)
    return bytes(buffer.data().data())


def _flow(report: blocks.Report, job: Job) -> Iterator[Strip]:
    """A check or a tactic stays on one page with its figures, where it could otherwise be read with another's."""
    yield from _title(report)
    under_heading = False
    for block, following in zip(report.blocks, [*report.blocks[1:], None], strict=True):
        job.check()
        if isinstance(block, blocks.Section | blocks.Heading):
            under_heading = isinstance(block, blocks.Heading)
        ends_part = isinstance(following, blocks.Section | blocks.Heading)
        introduces = isinstance(following, blocks.Key) or isinstance(block, blocks.Key)
        yield from kept(_strips(block)) if introduces or (under_heading and not ends_part) else _strips(block)


def _title(report: blocks.Report) -> list[Strip]:
    return [
        *lines([Run("TacticLens report", bold=True)], 11, PAPER.accent),
        *lines([Run(report.title, bold=True)], 24),
        *lines([Run(report.subtitle)], 11, PAPER.muted),
        gap(10),
    ]


def _strips(block: blocks.Block) -> list[Strip]:
    match block:
        case blocks.Section(title):
            return kept([gap(22), *lines([Run(title, bold=True)], 18), gap(2), rule(PAPER.accent, 1.5), gap(4)])
        case blocks.Heading():
            return [gap(18), _heading(block)]
        case blocks.Paragraph(text, lead, quiet):
            words = [*styled(lead, header=True, bold=True), Run(" " if lead else ""), *styled(text)]
            return [gap(5), *(lines(words, SMALL, PAPER.muted) if quiet else lines(words, BODY))]
        case blocks.Callout():
            return [gap(10), _callout(block)]
        case blocks.Tiles(figures):
            return [gap(10), _tiles(figures)]
        case blocks.Numbered(number, table):
            numeric = [column.statistic.numeric for column in table.columns]
            body = table_strips(table.header, table.rows, numeric)
            return [*_caption(f"Table {number}", table.title), *body, *_note(table.note)]
        case blocks.Key(alphabet):
            return [gap(8), *key(alphabet)]
        case blocks.Commonest():
            return [gap(8), commonest(block)]
        case blocks.Picture(number, title, note):
            return [stacked([*_caption(f"Figure {number}", title), _picture(block), *_note(note)])]
    raise TypeError(f"{block} was not drawn")


def _caption(label: str, title: str) -> list[Strip]:
    return kept([gap(12), *lines([Run(label, bold=True)], 11), *lines([Run(title, italic=True)], 11), gap(5)])


def _note(text: str) -> list[Strip]:
    note = lines([Run("Note. ", italic=True), *styled(text)], SMALL, PAPER.muted) if text else []
    return [gap(4), *kept(note), gap(2, keep=False)]


def _heading(heading: blocks.Heading) -> Strip:
    badge = paint.width(heading.badge, SMALL, True) + 20 if heading.badge else 0
    indent = 0 if heading.tactic is None else 29

    def draw(painter: QPainter) -> None:
        if heading.tactic is not None:
            paint.chip(
                painter, QRectF(0, 0, 21, 21), theme.tactic_colour(heading.tactic.colour), str(heading.tactic.index + 1)
            )
        if badge:
            ink, ground = TONES[heading.tone]
            box = QRectF(WIDTH - badge, 1, badge, 19)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(ground))
            painter.drawRoundedRect(box, 9.5, 9.5)
            paint.text(painter, box.center(), heading.badge, ink, size=SMALL, bold=True)

    title = lines([Run(heading.title, bold=True)], 14, left=indent, width=WIDTH - indent - badge - 10)
    return layered([Strip(22, draw), stacked(title)], keep=True)


def _callout(callout: blocks.Callout) -> Strip:
    ink, ground = TONES[callout.tone]
    headline = lines([Run(callout.headline, bold=True)], 14, ink, 18, WIDTH - 34)
    text = stacked([gap(11), *headline, gap(3), *lines(styled(callout.text), BODY, left=18, width=WIDTH - 34), gap(12)])

    def draw(painter: QPainter) -> None:
        painter.fillRect(QRectF(0, 0, WIDTH, text.height), QColor(ground))
        painter.fillRect(QRectF(0, 0, 3.5, text.height), QColor(ink))

    return layered([Strip(0, draw), text])


def _tiles(figures: Sequence[tuple[str, str]]) -> Strip:
    step = (WIDTH + 7) / len(figures)
    columns = []
    for column, (value, label) in enumerate(figures):
        left, width = column * step + 10, step - 24
        figure = lines([Run(value, bold=True)], 16, left=left, width=width)
        caption = lines(styled(label, header=True), SMALL, PAPER.muted, left, width)
        columns.append(stacked([gap(6), *figure, *caption, gap(7)]))
    text = layered(columns)

    def draw(painter: QPainter) -> None:
        painter.setPen(QPen(QColor(PAPER.border), 0.8))
        for column in range(len(figures)):
            painter.drawRoundedRect(QRectF(column * step, 0, step - 7, text.height), 5, 5)

    return layered([Strip(0, draw), text])


def _picture(picture: blocks.Picture) -> Strip:
    scale = min(FIGURE_SCALE, WIDTH / picture.size[0], TALLEST_FIGURE / picture.size[1])
    width, height = (scale * length for length in picture.size)

    def draw(painter: QPainter) -> None:
        strokes, buffer = QPicture(), QBuffer()
        buffer.setData(picture.drawing)
        buffer.open(QBuffer.OpenModeFlag.ReadOnly)
        strokes.load(buffer)
        # Qt takes a recording to be at the screen's resolution, and would rescale it.
        across, down = strokes.logicalDpiX() / UNITS_PER_INCH, strokes.logicalDpiY() / UNITS_PER_INCH
        painter.translate((WIDTH - width) / 2, 0)
        painter.scale(scale * across, scale * down)
        painter.drawPicture(0, 0, strokes)

    return Strip(height, draw)
