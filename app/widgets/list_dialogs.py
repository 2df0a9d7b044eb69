"""Tick some of a list, name something, and look at rows."""

from collections.abc import Collection, Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from app.widgets.columns import ViewColumn
from app.widgets.layout import Item, column
from app.widgets.table import TableView
from app.widgets.text import label

BoxRole = QDialogButtonBox.ButtonRole


class _TickList(QListWidget):
    """A click anywhere on a line ticks it, and not only one on its box."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        item = self.itemAt(event.position().toPoint())
        before = item.checkState() if item else None
        super().mouseReleaseEvent(event)
        if item and item.checkState() == before:
            item.setCheckState(Qt.CheckState.Unchecked if before == Qt.CheckState.Checked else Qt.CheckState.Checked)


def accepted(parent: QWidget, title: str, note: str, items: Sequence[Item], verb: str, size: tuple[int, int]) -> bool:
    """Show the items over a button that says `verb`, or only Close if it is blank."""
    dialog = QDialog(parent)
    dialog.setWindowTitle("TacticLens")
    buttons = QDialogButtonBox()
    buttons.addButton("Cancel" if verb == "Use" else "Close", BoxRole.RejectRole)
    if verb:
        buttons.addButton(verb, BoxRole.AcceptRole).setProperty("role", "primary")
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    headings = label(title, "heading", wrap=True), label(note, "muted", wrap=True)
    dialog.setLayout(column(*headings, *items, buttons, spacing=10))
    dialog.setContentsMargins(18, 16, 18, 14)
    width, height = size
    dialog.resize(width, max(height, dialog.heightForWidth(width)))
    is_accepted = bool(dialog.exec())
    dialog.deleteLater()
    return is_accepted


def tick(
    parent: QWidget, title: str, note: str, options: Mapping[str, str], ticked: Collection[str], *more: Item
) -> tuple[str, ...] | None:
    """The values that were ticked, among `options` of value and text; None if the user cancelled."""
    listing = _TickList()
    listing.setAccessibleName(title)
    items = {value: QListWidgetItem(text, listing) for value, text in options.items()}
    for value, item in items.items():
        item.setCheckState(Qt.CheckState.Checked if value in ticked else Qt.CheckState.Unchecked)

    def narrow(wanted: str) -> None:
        for item in items.values():
            item.setHidden(wanted.casefold() not in item.text().casefold())

    search = QLineEdit(placeholderText="Find", clearButtonEnabled=True)
    search.setAccessibleName("Find")
    search.textChanged.connect(narrow)
    if not accepted(parent, title, note, (*more, search, (listing, 1)), "Use", (440, 500)):
        return None
    return tuple(value for value, item in items.items() if item.checkState() == Qt.CheckState.Checked)


def ask_name(parent: QWidget, names: Sequence[str], current: str) -> str:
    """A name for an action type, or blank if the user cancelled."""
    field = QComboBox(editable=True)
    field.setAccessibleName("Action type")
    field.addItems(list(names))
    field.setCurrentText(current)
    note = "Type a new name, or choose a type to merge with. Labels with the same name are one type."
    return field.currentText().strip() if accepted(parent, "Merge or rename", note, [field], "Use", (400, 0)) else ""


def ask_text(parent: QWidget, title: str, note: str, current: str) -> str:
    """One line, or blank if the user cancelled."""
    field = QLineEdit(current, maxLength=60)
    field.setAccessibleName(title)
    field.selectAll()
    return field.text() if accepted(parent, title, note, [field], "Use", (400, 0)) else ""


def ask_number(parent: QWidget, title: str, note: str, usual: float) -> float | None:
    """A number above 0, or None if the user cancelled."""
    field = QDoubleSpinBox(minimum=0.01, maximum=1e6, value=usual)
    field.setAccessibleName(title)
    field.selectAll()
    return field.value() if accepted(parent, title, note, [field], "Use", (400, 0)) else None


def show_rows(parent: QWidget, title: str, note: str, columns: Sequence[ViewColumn], verb: str = "") -> bool:
    """Whether the user pressed the button that says `verb`."""
    table = TableView(title)
    table.set_columns(columns)
    return accepted(parent, title, note, [(table, 1)], verb, (900 if len(columns) > 2 else 460, 520))
