"""A table in APA style, as strips: rules above and below the header and at the end, and no others."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFontMetricsF

from app.report.typeset import WIDTH, Run, Strip, font, gap, layered, lines, stacked, styled
from app.support.theme import PAPER

SIZES = (11, 10, 9, 8, 7)
PADDING = 5
LONGEST_WORD = 110  # a longer one is broken rather than crowd out the other columns


def rule(colour: str = PAPER.text, weight: float = 0.8) -> Strip:
    return Strip(weight, lambda painter: painter.fillRect(QRectF(0, 0, WIDTH, weight), QColor(colour)))


def table_strips(header: Sequence[str], rows: Sequence[Sequence[str]], numeric: Sequence[bool]) -> list[Strip]:
    for size in SIZES:
        least, most = _widths(header, rows, numeric, size)
        if least.sum() <= WIDTH:
            break
    # Spare room first unwraps what can be unwrapped, and is then spread in proportion.
    widths = least + (most - least) * np.clip((WIDTH - least.sum()) / max((most - least).sum(), 1), 0, 1)
    widths *= WIDTH / widths.sum()
    lefts = np.cumsum(widths) - widths

    def row(cells: Sequence[list[Run]], at_bottom: bool = False) -> Strip:
        columns = [
            stacked(lines(cell, size, left=left + PADDING, width=width - 2 * PADDING, right=right))
            for cell, left, width, right in zip(cells, lefts, widths, numeric, strict=True)
        ]
        if at_bottom:
            height = max(column.height for column in columns)
            columns = [stacked([gap(height - column.height), column]) for column in columns]
        return stacked([gap(2), layered(columns), gap(2)])

    top = stacked([rule(), gap(1), row([styled(label, header=True) for label in header], True), gap(1), rule(), gap(2)])
    # A short table stays on one page; a long one keeps two rows at each end.
    body = [
        replace(row([[Run(cell)] for cell in cells]), header=top, keep=len(rows) <= 14 or not 1 <= i < len(rows) - 2)
        for i, cells in enumerate(rows)
    ]
    return [replace(top, keep=True), *body, gap(2), replace(rule(), keep=True)]


def _widths(
    header: Sequence[str], rows: Sequence[Sequence[str]], numeric: Sequence[bool], size: int
) -> tuple[np.ndarray, np.ndarray]:
    """What each column needs with its words wrapped, and without. Numbers are never wrapped."""
    measure = QFontMetricsF(font(size)).horizontalAdvance
    least, most = [], []
    for column, label in enumerate(header):
        cells = {row[column] for row in rows}
        words = " ".join([label, *(() if numeric[column] else cells)]).split()
        word = min(LONGEST_WORD, max(map(measure, words), default=0))
        cell = max(map(measure, cells), default=0)
        least.append(max(word, cell if numeric[column] else 0))
        most.append(max(cell, measure(label)))
    return np.array(least) + 2 * PADDING + 2, np.array(most) + 2 * PADDING + 2
