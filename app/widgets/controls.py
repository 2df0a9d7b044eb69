"""Buttons and choices."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, TypeVar

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QIcon, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QButtonGroup,
    QComboBox,
    QDoubleSpinBox,
    QFrame,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QRadioButton,
    QSizePolicy,
    QSpinBox,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from app.support.paths import RESOURCES
from app.widgets.layout import column, holder, row
from app.widgets.text import label, literal, tooltip

Field = TypeVar("Field", bound=QAbstractSpinBox)
WIDEST_LIST = 560


def button(
    text: str, clicked: Callable[[], object], role: Literal["plain", "primary", "link"] = "plain", tip: str = ""
) -> QPushButton:
    made = QPushButton(literal(text))
    made.setProperty("role", role)
    made.setToolTip(tooltip(tip))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # the focus ring is for the keyboard
    if role == "link":
        made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.clicked.connect(lambda: clicked())
    return made


def steady(field: Field) -> Field:
    """A number field that reports a value once it is typed in full, and leaves the wheel to scroll the page."""
    field.setKeyboardTracking(False)
    field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    field.installEventFilter(_NoWheel(field))
    return field


def show_number(field: QSpinBox | QDoubleSpinBox, value: Any) -> None:
    """Without reporting it, as the user's own typing would."""
    with QSignalBlocker(field):
        field.setValue(value)


def allow(control: QWidget | QAction, why_not: str) -> None:
    """Enable a control or, given a reason, disable it and give that reason as its tooltip."""
    if control.toolTip() != control.property("reason"):
        # An action with no tooltip gives its text for one.
        control.setProperty("usual tip", "" if isinstance(control, QAction) else control.toolTip())
    control.setProperty("reason", tooltip(why_not) or None)
    control.setEnabled(not why_not)
    control.setToolTip(tooltip(why_not) or control.property("usual tip"))


class _NoWheel(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Wheel:
            return False
        event.ignore()
        return True


def finish_typing(window: QWidget) -> None:
    """A field hands over what was typed when it loses the focus, which a shortcut or a menu does not take from it."""
    field = window.focusWidget()
    if isinstance(field, QLineEdit | QAbstractSpinBox | QPlainTextEdit):
        field.clearFocus()
        field.setFocus()


class Choice(QComboBox):
    """A drop-down list of (text, value). `chosen` is emitted only when the user chooses."""

    chosen = Signal(object)

    def __init__(self, name: str, options: Iterable[tuple[str, object]] = ()) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(12)
        self.setMaxVisibleItems(16)
        self._values: list[object] = []
        self.set_options(options)
        self.activated.connect(self._activated)

    def set_options(self, options: Iterable[tuple[str, object]]) -> None:
        options = list(options)
        self._values = [value for _, value in options]
        self.clear()
        self.addItems([text for text, _ in options])

    def value(self) -> object:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def set_value(self, value: object) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 36, WIDEST_LIST))
        self.view().setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)  # the style would show none
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long text off in the middle of a letter."""
        if self.currentIndex() < 0 or self.isEditable():
            super().paintEvent(event)
            return
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        box, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(box, option, field, self).width()
        option.currentText = self.fontMetrics().elidedText(option.currentText, Qt.TextElideMode.ElideRight, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a page must not change a setting

    def _activated(self) -> None:
        self.chosen.emit(self.value())


class Segmented(QFrame):
    """A few (text, value) side by side, one of them on. `chosen` is emitted only when the user chooses."""

    chosen = Signal(object)

    def __init__(self, name: str, options: Iterable[tuple[str, object]]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self._group = QButtonGroup(self)
        self.buttons: dict[object, QPushButton] = {}
        for index, (text, value) in enumerate(options):
            option = self.buttons[value] = QPushButton(literal(text))
            option.setCheckable(True)
            option.setChecked(index == 0)
            option.setAutoDefault(False)
            option.setAccessibleName(f"{name}: {text}")
            self._group.addButton(option, index)
        self.setLayout(row(*self.buttons.values(), spacing=0))
        self.setContentsMargins(2, 2, 2, 2)
        self._group.idClicked.connect(self._clicked)

    def value(self) -> object:
        return list(self.buttons)[self._group.checkedId()]

    def set_value(self, value: object) -> None:
        self.buttons[value].setChecked(True)

    def _clicked(self) -> None:
        self.chosen.emit(self.value())


class Options(QWidget):
    """Radio buttons of (name, explanation, value). `chosen` is emitted only when the user chooses."""

    chosen = Signal(object)

    def __init__(self, name: str, options: Iterable[tuple[str, str, object]]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.buttons: dict[object, QRadioButton] = {}
        lines = column(spacing=2)
        for text, explanation, value in options:
            option = self.buttons[value] = QRadioButton(literal(text))
            option.setChecked(len(self.buttons) == 1)
            option.setAccessibleDescription(explanation)
            option.clicked.connect(self._clicked)
            note = label(explanation, "caption", wrap=True)
            note.setContentsMargins(23, 0, 0, 6)
            lines.addWidget(option)
            lines.addWidget(note)
        self.setLayout(lines)

    def value(self) -> object:
        return next(value for value, option in self.buttons.items() if option.isChecked())

    def set_value(self, value: object) -> None:
        self.buttons[value].setChecked(True)

    def _clicked(self) -> None:
        self.chosen.emit(self.value())


class Fold(QWidget):
    """A heading that opens to show more."""

    def __init__(self, title: str, content: QLayout) -> None:
        super().__init__()
        self.content = holder(content)
        self.toggle = QPushButton(literal(title))
        self.toggle.setProperty("role", "fold")
        self.toggle.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.toggle.clicked.connect(self._toggle)
        self.setLayout(column(self.toggle, self.content))
        self.set_open(False)

    def set_open(self, is_open: bool) -> None:
        self.content.setVisible(is_open)
        self.toggle.setIcon(QIcon(str(RESOURCES / ("down.svg" if is_open else "right.svg"))))
        self.toggle.setAccessibleDescription("Open" if is_open else "Folded away")

    def _toggle(self) -> None:
        self.set_open(self.content.isHidden())
