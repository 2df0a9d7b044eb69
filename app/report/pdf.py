"""The report as an A4 PDF of real text and vector figures. It uses no widget, so any thread may write it."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPageSize, QPainter, QPdfWriter, QPen, QPicture

from app import theme
from app.figures import paint
from app.figures.base import Figure
from app.figures.export import UNITS_PER_INCH, paint_on
from app.report.look import MOST_CHIPS, TONES
from app.report.pdf_table import PADDING, rule, table_strips
from app.report.typeset import WIDTH, Run, Strip, gap, kept, layered, lines, paginate, place, stacked, styled
from app.theme import PAPER
from core import apa
from core.jobs import Job
from core.report import blocks

LEFT, TOP, ROOM = 67, 62, 985  # of a page of 794 × 1123
BODY, SMALL = 12, 10
FIGURE_SCALE = 0.84  # brings a figure's lettering down to the size of the notes
TALLEST_FIGURE = 640
KEPT_WHOLE = ROOM / 2  # a longer part is split rather than leave most of a page empty


def recording(figure: Figure) -> bytes:
    """A figure's strokes, to be replayed on a page. Qt's SVG renderer would outline every filled shape there."""
    picture, buffer = QPicture(), QBuffer()
    paint_on(figure, picture)
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    picture.save(buffer)
    return bytes(buffer.data().data())


def pdf_bytes(report: blocks.Report, job: Job) -> bytes:
    """Its pictures must be recordings."""
    parts = [_title(report)]
    for before, block in pairwise([None, *report.blocks]):
        job.check()
        if isinstance(block, blocks.Section | blocks.Heading):
            parts.append([])
        introduces = isinstance(before, blocks.Section) and isinstance(block, blocks.Paragraph)
        parts[-1] += kept(_strips(block)) if introduces else _strips(block)
    pages = paginate((strip for part in parts for strip in _whole(part)), ROOM)

    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(report.title)
    writer.setCreator("TacticLens")
    writer.setResolution(UNITS_PER_INCH)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        painter.translate(LEFT, TOP)
        for number, page in enumerate(pages, 1):
            job.report(number / len(pages), "Setting the pages")
            if number > 1:
                writer.newPage()
            place(painter, stacked(page), 0)
            footer = lines([Run(report.footer)], 9, PAPER.muted)[0]
            count = lines([Run(f"{number} of {len(pages)}")], 9, PAPER.muted, right=True)[0]
            place(painter, layered([footer, count]), ROOM + 22)
    return bytes(buffer.data().data())


def _whole(part: list[Strip]) -> list[Strip]:
    """A check or a tactic on one page with its figure."""
    return [*kept(part[:-1]), part[-1]] if stacked(part).height <= KEPT_WHOLE else part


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
        case blocks.Commonest():
            return [gap(8), _commonest(block)]
        case blocks.Picture(number, title, note):
            return [*_caption(f"Figure {number}", title), _picture(block), *_note(note)]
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
            paint.chip(painter, QRectF(0, 0, 21, 21), theme.tactic_colour(heading.tactic), str(heading.tactic + 1))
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


def _commonest(block: blocks.Commonest) -> Strip:
    colours, letters = theme.symbol_colours(block.alphabet), block.alphabet.letters

    def cells(first: Strip, times: str, share: str) -> Strip:
        numbers = [
            lines([Run(text)], 11, width=WIDTH - end, right=True)[0] for text, end in ((times, 185), (share, 125))
        ]
        return stacked([gap(1.5), layered([first, *numbers]), gap(1.5)])

    def chips(symbols: Sequence[int], share: float) -> Strip:
        def draw(painter: QPainter) -> None:
            painter.fillRect(QRectF(WIDTH - 110, 5, 105, 6), QColor(PAPER.subtle))
            painter.fillRect(QRectF(WIDTH - 110, 5, 105 * share, 6), QColor(theme.tactic_colour(block.tactic.index)))
            left = float(PADDING)
            for symbol in symbols[:MOST_CHIPS]:
                box = QRectF(left, 0, paint.chip_width(letters[symbol]), 16)
                paint.chip(painter, box, colours[symbol], letters[symbol])
                left = box.right() + 2
            if len(symbols) > MOST_CHIPS:
                more = f"+{apa.count(len(symbols) - MOST_CHIPS)}"
                paint.text(painter, QPointF(left + 3, 8), more, PAPER.muted, size=SMALL, anchor=0)

        return Strip(16, draw)

    header = cells(lines([Run(block.title)], 11, left=PADDING)[0], "Times", "Share")
    rows = [
        cells(chips(s.symbols.tolist(), s.share), apa.count(s.count), apa.share(s.share))
        for s in block.tactic.commonest
    ]
    return stacked([rule(), header, rule(), gap(2), *rows, gap(2), rule()])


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

    return Strip(height, draw, keep=True)
