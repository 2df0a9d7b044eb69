"""Short questions and messages, in plain text."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from app.widgets.text import tooltip

ButtonRole = QMessageBox.ButtonRole


def ask(
    parent: QWidget, question: str, detail: str, answers: Mapping[str, ButtonRole], cancel: str = "Cancel"
) -> str | None:
    """The answer chosen, of which the first is the default; None for Cancel."""
    box = _box(parent, question, detail)
    buttons = {box.addButton(answer, role): answer for answer, role in answers.items()}
    box.setEscapeButton(box.addButton(cancel, ButtonRole.RejectRole))
    first = next(iter(buttons))
    first.setProperty("role", "primary")
    first.style().polish(first)
    box.setDefaultButton(first)
    box.exec()
    box.deleteLater()
    return next((answer for button, answer in buttons.items() if button is box.clickedButton()), None)


def tell(parent: QWidget, headline: str, detail: str) -> None:
    box = _box(parent, headline, detail)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def _box(parent: QWidget, headline: str, detail: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("TacticLens")
    box.setWindowModality(Qt.WindowModality.WindowModal)
    # The second text is read as HTML whatever the format on some systems, so both are escaped.
    box.setTextFormat(Qt.TextFormat.RichText)
    box.setText(tooltip(headline))
    box.setInformativeText(tooltip(detail))
    return box
