"""Which form the report takes, and which parts go in."""

import math
from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from app.support import preferences
from app.widgets.controls import Segmented, allow, button
from app.widgets.form_dialog import FormDialog
from app.widgets.layout import STRETCH, Item, row
from app.widgets.text import label
from core.report.parts import PARTS, ReportChoices

FORMS = {".docx": "Word", ".pdf": "PDF", ".html": "Web page"}


def choose_report(parent: QWidget, name_students: bool) -> tuple[str, ReportChoices] | None:
    """The file's ending and the choices, or None if the user cancelled. They are remembered for the next report."""
    form = Segmented("Form of the report", [(name, suffix) for suffix, name in FORMS.items()])
    form.set_value(remembered if (remembered := preferences.recall("report-form")) in FORMS else ".docx")
    greyscale = QCheckBox("Figures in greyscale")
    greyscale.setChecked(preferences.recall("figure-greyscale") == "yes")
    boxes, grid = {name: QCheckBox(caption) for name, caption in PARTS.items()}, QGridLayout()
    for place, (name, box) in enumerate(boxes.items()):
        box.setChecked(name not in preferences.recall("report-without").split())
        grid.addWidget(box, *reversed(divmod(place, math.ceil(len(PARTS) / 2))))

    def tick_all(is_ticked: bool) -> None:
        for box in boxes.values():
            box.setChecked(is_ticked)

    def ticked() -> frozenset[str]:
        return frozenset(name for name, box in boxes.items() if box.isChecked())

    links = (button(text, partial(tick_all, text == "All"), "link") for text in ("All", "None"))
    items: list[Item] = [row(form, STRETCH, greyscale), row(label("Parts", "strong"), *links, STRETCH), grid]
    title = "Make a report that names students" if name_students else "Make a report"
    dialog = FormDialog(parent, title, "A part that your data have nothing for is left out.", items, "Save…")

    def allow_saving() -> None:
        allow(dialog.go_on, "" if ticked() else "Tick at least one part.")

    for box in boxes.values():
        box.toggled.connect(allow_saving)
    if not dialog.ask(width=640):
        return None
    preferences.remember("report-form", str(form.value()))
    preferences.remember("report-without", " ".join(PARTS.keys() - ticked()))
    preferences.remember("figure-greyscale", "yes" if greyscale.isChecked() else "no")
    return str(form.value()), ReportChoices(ticked(), name_students, greyscale.isChecked())
