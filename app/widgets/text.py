"""Labels and tooltips in which the user's text stays text. Left to itself, Qt would read it as HTML."""

import html
from typing import Literal

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from app.support.paths import RESOURCES

TextRole = Literal["body", "title", "heading", "strong", "value", "muted", "caption", "badge"]
Tone = Literal["info", "good", "caution", "bad"]


def tooltip(text: str) -> str:
    """Plain text, made safe for setToolTip. It also wraps."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def literal(text: str) -> str:
    """Text made safe for a button, tab or menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", role: TextRole = "body", wrap: bool = False, tip: str = "") -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    made.setToolTip(tooltip(tip))
    return made


def badge(text: str, tone: Tone = "info") -> QLabel:
    made = label(text, "badge")
    made.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    set_tone(made, tone)
    return made


def logo(size: int) -> QLabel:
    made = QLabel()
    made.setPixmap(QIcon(str(RESOURCES / "icon.svg")).pixmap(QSize(size, size)))
    return made


def set_tone(widget: QWidget, tone: Tone) -> None:
    if widget.property("tone") != tone:
        widget.setProperty("tone", tone)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


class ElidedLabel(QLabel):
    """One line that ends in … rather than widening the window. Its tooltip has the whole text."""

    def __init__(self, text: str = "", role: TextRole = "body") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)
