"""Sequences drawn as a row of chips, each with its symbol's colour and letter."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QLabel

from app.support import theme
from app.widgets.text import label

if TYPE_CHECKING:
    import numpy as np

    from core.sequences.alphabet import Alphabet
    from core.tactics.tactics import Tactic

CHIP = 18
_GAP = 2
_CENTRED = Qt.AlignmentFlag.AlignCenter


def chip_step(alphabet: Alphabet) -> int:
    """How far each chip is from the next."""
    return CHIP + 6 * (max(map(len, alphabet.letters)) - 1) + _GAP


def paint_chips(painter: QPainter, area: QRectF, symbols: np.ndarray, alphabet: Alphabet, muted: str) -> None:
    """As many chips as fit, then the number left over in the colour `muted`."""
    colours, step = theme.symbol_colours(alphabet), chip_step(alphabet)
    room = area.width() + _GAP
    shown = len(symbols) if len(symbols) * step <= room else max(0, int(room - 7 * len(f"+{len(symbols):,} ")) // step)
    font = QFont(painter.font())
    font.setPixelSize(12)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    chip = QRectF(area.left(), round(area.center().y() - CHIP / 2), step - _GAP, CHIP)
    for symbol in symbols[:shown].tolist():
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours[symbol]))
        painter.drawRoundedRect(chip, 4, 4)
        painter.setPen(QColor(theme.ink(colours[symbol])))
        painter.setFont(theme.letter_font(font, alphabet.letters[symbol]))
        painter.drawText(chip, _CENTRED, alphabet.letters[symbol])
        chip.translate(step, 0)
    if shown < len(symbols):
        painter.setFont(font)
        painter.setPen(QColor(muted))
        chip.adjust(2, 0, 60, 0)
        painter.drawText(chip, Qt.AlignmentFlag.AlignVCenter, f"+{len(symbols) - shown:,}")
    painter.restore()


def spell_out(symbols: np.ndarray, alphabet: Alphabet) -> str:
    """A sequence in words, for tooltips and screen readers."""
    words = ", ".join(alphabet.symbols[symbol].name for symbol in symbols[:20].tolist())
    return words if len(symbols) <= 20 else f"{words} and {len(symbols) - 20:,} more"


def number_chip(tactic: Tactic) -> QLabel:
    """A tactic's number on its colour."""
    colour = theme.tactic_colour(tactic.colour)
    chip = label(str(tactic.index + 1), "strong")
    chip.setAlignment(_CENTRED)
    chip.setFixedSize(CHIP, CHIP)
    chip.setStyleSheet(f"QLabel {{ background: {colour}; color: {theme.ink(colour)}; border-radius: 4px; }}")
    return chip
