"""The user's own name for a tactic, and notes on it."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QPlainTextEdit, QWidget

from app.widgets.cards import Banner
from app.widgets.layout import column
from app.widgets.text import label
from core import apa
from core.tactics.tactics import Tactic

LONGEST_NAME = 120


class RenameDialog(QDialog):
    def __init__(self, tactics: Sequence[Tactic], index: int, parent: QWidget) -> None:
        super().__init__(parent)
        self._tactic = tactic = tactics[index]
        self._taken = {other.name.casefold(): other for other in tactics if other is not tactic}
        self.setWindowTitle(f"Tactic {index + 1}")
        self.name = QLineEdit(tactic.name, placeholderText=tactic.automatic_name, clearButtonEnabled=True)
        self.name.setAccessibleName("Name")
        self.name.selectAll()
        self.notes = QPlainTextEdit(tactic.notes, tabChangesFocus=True)
        self.notes.setAccessibleName("Notes")
        self.problem = Banner("bad")
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        hint = label("Used in every view, the report and exports. Clear it for the automatic name.", "caption")
        names = label("Name", "strong"), self.name, hint
        self.setLayout(column(*names, label("Notes", "strong"), self.notes, self.problem, self.buttons))
        self.setContentsMargins(16, 16, 16, 16)
        self.resize(520, 320)

    def written(self) -> tuple[str, str]:
        """The name, blank if it is the automatic one, and the notes."""
        name = " ".join(self.name.text().split())
        return "" if name == self._tactic.automatic_name else name, self.notes.toPlainText().strip()

    def accept(self) -> None:
        name = self.written()[0]
        if other := self._taken.get((name or self._tactic.automatic_name).casefold()):
            self.problem.set_text(
                f"Tactic {other.index + 1} is already called {apa.quoted(other.name)}. Choose another."
            )
        elif len(name) > LONGEST_NAME:
            self.problem.set_text(f"A name can have at most {LONGEST_NAME} characters. Put the rest in the notes.")
        else:
            super().accept()
