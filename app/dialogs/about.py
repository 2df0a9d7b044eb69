"""The version, the method's source, and the licences of everything the application runs on."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QWidget

from app.support.licenses import Component, components
from app.widgets.columns import ViewColumn
from app.widgets.layout import column, row
from app.widgets.table import TableView
from app.widgets.text import label, logo
from app.widgets.waiting import wait_for
from core import __version__


class About(QDialog):
    def __init__(self, parent: QWidget, citation: str, parts: tuple[Component, ...]) -> None:
        super().__init__(parent)
        self.setWindowTitle("About TacticLens")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        source = label(f"It builds on the method of {citation}", "muted", wrap=True)
        source.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        words = column(
            label(f"TacticLens {__version__}", "title"),
            label("Free software under the MIT licence. It never uses the network: your data stay on this computer."),
            source,
            spacing=4,
        )
        self.text = QPlainTextEdit(parts[0].text, readOnly=True)
        self.text.setAccessibleName("Licence text")
        self.parts = TableView("Third-party software")
        self.parts.set_columns(
            [
                ViewColumn("Name", [part.name for part in parts]),
                ViewColumn("Version", [part.version for part in parts]),
                ViewColumn("Licence", [part.license for part in parts], stretch=True),
            ]
        )
        self.parts.select_row(0)
        self.parts.row_chosen.connect(lambda index: self.text.setPlainText(parts[index].text))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        licences = row((self.parts, 3), (self.text, 5))
        top = row(logo(72), (words, 1), spacing=14)
        self.setLayout(column(top, label("Third-party software", "heading"), (licences, 1), buttons, spacing=10))
        self.setContentsMargins(20, 18, 20, 16)
        self.resize(1080, 600)


def show_about(parent: QWidget) -> None:
    def gather(_job: object) -> tuple[str, tuple[Component, ...]]:
        from core.wording.references import CITATION, unstyled

        return unstyled(CITATION), components()

    if found := wait_for(parent, "Gathering the licences", "The licences could not be read", gather):
        About(parent, *found).open()
