"""A dialog of a heading, a few fields and two buttons."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPushButton, QWidget

from app.widgets.layout import Item, column
from app.widgets.text import label, literal


class FormDialog(QDialog):
    """The button that says `verb` goes on. With no verb, there is only one to close it."""

    def __init__(
        self, parent: QWidget, title: str, note: str, items: Sequence[Item], verb: str, back: str = "Cancel"
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("TacticLens")
        buttons = QDialogButtonBox()
        buttons.addButton(back, QDialogButtonBox.ButtonRole.RejectRole)
        self.go_on = QPushButton(literal(verb))
        if verb:
            buttons.addButton(self.go_on, QDialogButtonBox.ButtonRole.AcceptRole)
            self.go_on.setProperty("role", "primary")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        notes = [label(note, "muted", wrap=True)] if note else []
        self.setLayout(column(label(title, "heading", wrap=True), *notes, *items, buttons, spacing=10))
        self.setContentsMargins(18, 16, 18, 14)
        self.go_on.setDefault(True)

    def ask(self, width: int = 400, height: int = 0) -> bool:
        """Whether the user went on. It is at least this large, and never too small for what it holds."""
        self.ensurePolished()  # its fields are larger once they have their style
        width = max(width, self.minimumSizeHint().width())
        self.setMinimumSize(width, max(self.heightForWidth(width), self.minimumSizeHint().height()))
        self.resize(width, max(height, self.minimumHeight()))
        is_accepted = bool(self.exec())
        self.deleteLater()
        return is_accepted
