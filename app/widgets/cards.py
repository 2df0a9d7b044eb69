"""Cards, statistic tiles, banners and empty states."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QPushButton, QSizePolicy, QToolTip, QWidget

from app.support.worker import Progress, Worker
from app.widgets.controls import button
from app.widgets.layout import STRETCH, Item, column, row
from app.widgets.text import ElidedLabel, Tone, label, literal, set_tone, tooltip
from core.apa import MISSING


class Card(QFrame):
    """A titled surface. Add more to `body`, and buttons beside the title to `tools`."""

    def __init__(self, title: str = "", *items: Item, note: str = "") -> None:
        super().__init__()
        self.title = ElidedLabel(title, "heading")
        self.note = label(note, "muted", wrap=True)
        self.tools = row()
        self.body = column(*items)
        self.setLayout(column(row((self.title, 1), self.tools), self.note, (self.body, 1), spacing=6))
        self.setContentsMargins(14, 12, 14, 12)
        for text in (self.title, self.note):
            text.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.set_title(title)
        self.set_note(note)

    def set_title(self, title: str) -> None:
        self.title.setText(title)
        self.title.setVisible(bool(title))
        self.setAccessibleName(title)

    def set_note(self, note: str) -> None:
        self.note.setText(note)
        self.note.setVisible(bool(note))


class Tile(QFrame):
    """One statistic. It explains itself when pointed at or tabbed to."""

    def __init__(self, name: str, explanation: str, value: str = MISSING) -> None:
        super().__init__()
        self.name = ElidedLabel(name, "caption")
        self.name.setToolTip("")
        self.value = label(role="value")
        self.setLayout(column(self.name, self.value, spacing=0))
        self.setContentsMargins(14, 8, 14, 8)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setToolTip(tooltip(explanation))
        self.setAccessibleDescription(explanation)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.set_value(value)

    def set_value(self, value: str) -> None:
        self.value.setText(value)
        self.setAccessibleName(f"{self.name.text()}: {value}")

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), self.toolTip(), self)


class Banner(QFrame):
    """A message across a panel. It is hidden while it has no text."""

    def __init__(self, tone: Tone = "info", text: str = "") -> None:
        super().__init__()
        self.message = label(text, wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._mark = label(role="strong")
        self._row = row(self._mark, (self.message, 1), spacing=10)
        self.setLayout(self._row)
        self.setContentsMargins(12, 7, 8, 7)
        self.set_tone(tone)
        if not text:
            self.hide()

    def text(self) -> str:
        return self.message.text()

    def set_text(self, text: str) -> None:
        self.message.setText(text)
        self.setVisible(bool(text))

    def set_tone(self, tone: Tone) -> None:
        self._mark.setText({"info": "Note", "good": "✓", "caution": "Take care", "bad": "Problem"}[tone])
        set_tone(self, tone)
        set_tone(self._mark, tone)

    def add_button(self, text: str, clicked: Callable[[], object]) -> QPushButton:
        added = button(text, clicked)
        self._row.addWidget(added)
        return added


class EmptyState(QWidget):
    """Says why there is nothing here, and offers the next step."""

    def __init__(self, title: str = "", text: str = "") -> None:
        super().__init__()
        self.title, self.text = label(title, "heading", wrap=True), label(text, "muted", wrap=True)
        for line in (self.title, self.text):
            line.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self._clicked: Callable[[], object] = lambda: None
        self.button = button("", lambda: self._clicked(), "primary")
        self.button.hide()
        self.setLayout(column(STRETCH, self.title, self.text, row(STRETCH, self.button, STRETCH), STRETCH, spacing=10))

    def set(self, title: str, text: str, action: str = "", clicked: Callable[[], object] = lambda: None) -> None:
        self.title.setText(title)
        self.text.setText(text)
        self.button.setText(literal(action))
        self.button.setVisible(bool(action))
        self._clicked = clicked


class ProgressStrip(QWidget):
    """What a worker is doing, its time left, and Stop. It is hidden while the worker is idle."""

    def __init__(self, worker: Worker, narrow: bool = False) -> None:
        super().__init__()
        self.doing = ElidedLabel(role="caption" if narrow else "body")
        self.time_left = ElidedLabel(role="caption" if narrow else "muted")
        self.bar = QProgressBar(maximum=1000, textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.stop = button("Stop", worker.stop)
        if narrow:
            self.setLayout(column(self.doing, self.bar, self.time_left, self.stop, spacing=5))
        else:
            news = column(row((self.doing, 1), self.time_left), self.bar, spacing=5)
            self.setLayout(row((news, 1), self.stop, spacing=14))
        worker.progressed.connect(self._show_progress)
        worker.busy_changed.connect(self._show_busy)
        self._show_progress(Progress())
        if not worker.busy:
            self.hide()

    @Slot(bool)
    def _show_busy(self, busy: bool) -> None:
        self._show_progress(Progress())
        self.setVisible(busy)

    @Slot(Progress)
    def _show_progress(self, progress: Progress) -> None:
        self.doing.setText(progress.doing or "Starting")
        self.time_left.setText(progress.time_left)
        self.bar.setMaximum(1000 if progress.fraction else 0)  # with no maximum, it just shows life
        self.bar.setValue(round(1000 * progress.fraction))
