"""Symbols as coloured chips, for the PDF: their key, and a tactic's commonest sequences."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from app.figures import paint
from app.report.look import MOST_CHIPS
from app.report.pdf_table import PADDING, rule
from app.report.typeset import SMALL, WIDTH, Run, Strip, gap, layered, lines, stacked
from app.support import theme
from app.support.theme import PAPER
from core import apa
from core.report.blocks import Commonest
from core.sequences.alphabet import Alphabet

KEY_COLUMNS = 4


def key(alphabet: Alphabet) -> list[Strip]:
    colours, step = theme.symbol_colours(alphabet), WIDTH / KEY_COLUMNS

    def entry(number: int) -> Strip:
        symbol = alphabet.symbols[number]
        box = QRectF(number % KEY_COLUMNS * step, 0, paint.chip_width(symbol.letter), 15)
        name = lines([Run(symbol.name)], SMALL, PAPER.muted, box.right() + 5, step - box.width() - 10)
        chip = Strip(15, lambda painter: paint.chip(painter, box, colours[number], symbol.letter))
        return stacked([layered([chip, stacked(name)]), gap(4)])

    entries = [entry(number) for number in range(len(alphabet))]
    return [layered(entries[first : first + KEY_COLUMNS]) for first in range(0, len(entries), KEY_COLUMNS)]


def commonest(block: Commonest) -> Strip:
    colours, letters = theme.symbol_colours(block.alphabet), block.alphabet.letters

    def cells(first: Strip, times: str, share: str) -> Strip:
        numbers = [
            lines([Run(text)], 11, width=WIDTH - end, right=True)[0] for text, end in ((times, 185), (share, 125))
        ]
        return stacked([gap(1.5), layered([first, *numbers]), gap(1.5)])

    def chips(symbols: Sequence[int], share: float) -> Strip:
        def draw(painter: QPainter) -> None:
            painter.fillRect(QRectF(WIDTH - 110, 5, 105, 6), QColor(PAPER.subtle))
            painter.fillRect(QRectF(WIDTH - 110, 5, 105 * share, 6), QColor(theme.tactic_colour(block.tactic.colour)))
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
