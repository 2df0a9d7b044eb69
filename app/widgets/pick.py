"""A question with a few explained answers."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from app.widgets.controls import Options
from app.widgets.layout import column
from app.widgets.text import label


def pick(parent: QWidget, title: str, options: Sequence[tuple[str, str, object]], accept: str) -> object:
    """`options` are (name, explanation, value), the default first. Returns the value chosen, or None."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    choices = Options(title, options)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    go_on = buttons.addButton(accept, QDialogButtonBox.ButtonRole.AcceptRole)
    go_on.setProperty("role", "primary")
    go_on.setDefault(True)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    dialog.setLayout(column(label(title, "heading"), choices, buttons, spacing=14))
    dialog.setContentsMargins(20, 18, 20, 16)
    dialog.setFixedSize(500, dialog.heightForWidth(500))
    accepted = dialog.exec()
    dialog.deleteLater()
    return choices.value() if accepted else None
