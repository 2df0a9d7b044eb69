"""Tick some of a list, name something, and look at rows."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import (
    QComboBox,
    QCompleter,
    QDoubleSpinBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from app.widgets.columns import ViewColumn
from app.widgets.controls import Choice, Options
from app.widgets.form_dialog import FormDialog
from app.widgets.layout import Item
from app.widgets.table import TableView


class _TickList(QListWidget):
    """A click anywhere on a line ticks it, and not only one on its box."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        item = self.itemAt(event.position().toPoint())
        before = item.checkState() if item else None
        super().mouseReleaseEvent(event)
        if item and item.checkState() == before:
            item.setCheckState(Qt.CheckState.Unchecked if before == Qt.CheckState.Checked else Qt.CheckState.Checked)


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
    if not FormDialog(parent, title, note, (*more, search, (listing, 1)), "Use").ask(440, 500):
        return None
    return tuple(value for value, item in items.items() if item.checkState() == Qt.CheckState.Checked)


def editable_choice(name: str, options: Iterable[str], text: str) -> QComboBox:
    field = Choice(name, ((option, option) for option in options))
    field.setEditable(True)
    field.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)  # or Return would add an option that has no value
    # Completed in place, the new name "Quiz" would become "Quiz sent", and merge with that.
    field.setCompleter(QCompleter(field))
    field.setCurrentText(text)
    return field


def ask_name(parent: QWidget, names: Sequence[str], current: str) -> str:
    """A name for an action type, or blank if the user cancelled."""
    field = editable_choice("Action type", names, current)
    note = "Type a new name, or choose a type to merge with. Labels with the same name are one type."
    return field.currentText().strip() if FormDialog(parent, "Merge or rename", note, [field], "Use").ask() else ""


def ask_text(parent: QWidget, title: str, note: str, current: str) -> str:
    """One line, or blank if the user cancelled."""
    field = QLineEdit(current, maxLength=60)
    field.setAccessibleName(title)
    field.selectAll()
    return " ".join(field.text().split()) if FormDialog(parent, title, note, [field], "Use").ask() else ""


def ask_number(parent: QWidget, title: str, note: str, usual: float) -> float | None:
    """A number above 0, or None if the user cancelled."""
    field = QDoubleSpinBox(minimum=0.01, maximum=1e6, value=usual)
    field.setAccessibleName(title)
    field.selectAll()
    return field.value() if FormDialog(parent, title, note, [field], "Use").ask() else None


def show_rows(parent: QWidget, title: str, note: str, columns: Sequence[ViewColumn], verb: str = "") -> bool:
    """Whether the user pressed the button that says `verb`."""
    table = TableView(title)
    table.set_columns(columns)
    return FormDialog(parent, title, note, [(table, 1)], verb, "Close").ask(900 if len(columns) > 2 else 460, 520)


def pick(parent: QWidget, title: str, options: Sequence[tuple[str, str, object]], verb: str) -> object:
    """`options` are (name, explanation, value), the default first. Returns the value chosen, or None."""
    choices = Options(title, options)
    return choices.value() if FormDialog(parent, title, "", [choices], verb).ask(500) else None
